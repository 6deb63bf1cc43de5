//! The names of the quantities that have limits.

use crate::message::define_messages;

define_messages! {
    /// A quantity that has limits.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum Quantity {
        Field { name: String } => "{name}",
        MapSize => "a map's size in cells",
        StampSize => "a stamp's size in cells",
        TileSize => "the tile size in pixels",
        CellSize => "the cell size in pixels",
        TileSizeInCells => "a tile's size in cells",
        TileObjectSize => "the size of a tile object",
        GridSize => "the grid size",
        Size => "a size in pixels",
        Gap => "a spacing or margin",
        Offset => "an offset in pixels",
        CellOffset => "an offset in cells",
        Distance => "a distance in pixels",
        CellCoordinate => "a column or row",
        Position => "a position in pixels",
        TilePosition => "a tile's position in pixels",
        WorldPosition => "a position in the world",
        ResizeCorner => "a corner of the new area",
        Pivot => "a pivot",
        EntityBounds => "an entity's position and size",
        BackgroundCrop => "the background's crop rectangle",
        Factor => "a speed or factor",
        ParallaxFactor => "a parallax factor",
        Angle => "an angle",
        Opacity => "an opacity",
        Chance => "a probability",
        Resolution => "the resolution",
        FontSize => "a font's size",
        StepTicks => "the duration of a step in ticks",
        NestingDepth => "the depth of nesting",
        LayerCount => "the number of layers",
        PaintedCellCount => "the number of painted cells",
        StampCellCount => "the number of cells in stamps",
    }
}
