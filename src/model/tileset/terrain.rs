//! Terrains (autotiles): tiles whose image depends on their neighbours.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::grid::TileId;
use crate::geometry::{CellOffset, CellRect, CellSize};
use crate::model::serde_helpers::{deserialize_unique_keys, is_default};

/// A bitmask of the eight neighbours that connect to a cell. Bit 0 is north, and the bits proceed clockwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct NeighborMask(pub u8);

const EDGE_BITS: u8 = 0b0101_0101;

impl NeighborMask {
    /// The offset of each neighbour, indexed by bit.
    pub const OFFSETS: [(i32, i32); 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

    /// Builds a mask by calling `is_connected` with the offset of each neighbour.
    pub fn from_fn(mut is_connected: impl FnMut(CellOffset) -> bool) -> Self {
        Self(Self::OFFSETS.iter().rev().fold(0, |mask, &offset| mask << 1 | u8::from(is_connected(offset.into()))))
    }

    /// Returns the mask without the corner bits that lack an adjacent edge bit, which leaves 47 distinct masks.
    pub fn normalize(self) -> Self {
        Self(self.0 & (EDGE_BITS | self.0.rotate_left(1) & self.0.rotate_right(1)))
    }

    fn contains(self, offset: (i32, i32)) -> bool {
        Self::OFFSETS.iter().position(|&candidate| candidate == offset).is_some_and(|bit| self.0 >> bit & 1 == 1)
    }
}

/// An autotile definition. It is identified by an anchor tile, whose depth and passage it uses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Terrain {
    /// The display name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    /// The arrangement of its tiles in the sheet.
    pub layout: AutotileLayout,
    /// Other terrains of the tileset that it connects to without a border, e.g. a coast to the deep sea.
    #[serde(default, skip_serializing_if = "is_default")]
    pub joins: Vec<TileId>,
}

impl Terrain {
    /// Creates a terrain that connects only to itself.
    pub fn new(name: impl Into<String>, layout: AutotileLayout) -> Self {
        Self { name: name.into(), layout, joins: Vec::new() }
    }
}

/// Maps [`NeighborMask`] values to whole tiles.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct AutotileTable(#[serde(deserialize_with = "deserialize_unique_keys")] pub BTreeMap<u8, TileId>);

/// The arrangement of a terrain's tiles. A block starts at the anchor tile and moves with its animation frames.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AutotileLayout {
    /// The 3x4 block of RPG Maker XP, and of land in 2000.
    Xp,
    /// The 2x3 floor block of RPG Maker VX to MZ.
    Floor,
    /// The 2x2 wall block of RPG Maker VX to MZ.
    Wall,
    /// The 2x1 waterfall block of RPG Maker VX to MZ.
    Waterfall,
    /// The 1x5 block of WOLF RPG Editor.
    Wolf,
    /// A 1x4 coast of RPG Maker 2000. Its open water tile is in the row below, this many columns to the left.
    Shore(u8),
    /// The 1x2 deep sea of RPG Maker 2000: a corner tile and a centre tile.
    DeepSea,
    /// A 3x3 patch of corner, edge and centre tiles, with the optional cell offset of a 2x2 block of inner corners.
    Patch(Option<(i8, i8)>),
    /// Tiles selected by the four edges.
    Edges(AutotileTable),
    /// Tiles selected by the four corners. A corner is set when all cells around it are connected.
    Corners(AutotileTable),
    /// Tiles selected by both edges and corners.
    Blob(AutotileTable),
}

/// A column and row in half cells.
pub type SubtileCoord = (i16, i16);

/// The source of the image for one terrain cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TerrainShape {
    /// One tile of the sheet.
    Tile(TileId),
    /// The north-west, north-east, south-west and south-east subtiles, in half cells from the block's origin.
    Subtiles([SubtileCoord; 4]),
}

/// Subtile coordinates, indexed by quadrant and then by case: outer corner, vertical edge, horizontal edge, inner
/// corner, fill.
type SubtileTable = [[SubtileCoord; 5]; 4];

const FLOOR: SubtileTable = [
    [(0, 2), (0, 4), (2, 2), (2, 0), (2, 4)],
    [(3, 2), (3, 4), (1, 2), (3, 0), (1, 4)],
    [(0, 5), (0, 3), (2, 5), (2, 1), (2, 3)],
    [(3, 5), (3, 3), (1, 5), (3, 1), (1, 3)],
];
const WALL: SubtileTable = [
    [(0, 0), (0, 2), (2, 0), (2, 2), (2, 2)],
    [(3, 0), (3, 2), (1, 0), (1, 2), (1, 2)],
    [(0, 3), (0, 1), (2, 3), (2, 1), (2, 1)],
    [(3, 3), (3, 1), (1, 3), (1, 1), (1, 1)],
];
const WATERFALL: SubtileTable = [
    [(0, 0), (0, 0), (2, 0), (2, 0), (2, 0)],
    [(3, 0), (3, 0), (1, 0), (1, 0), (1, 0)],
    [(0, 1), (0, 1), (2, 1), (2, 1), (2, 1)],
    [(3, 1), (3, 1), (1, 1), (1, 1), (1, 1)],
];
/// The row of each case, for layouts that have one full cell per case.
const WOLF_ROWS: [i16; 5] = [0, 1, 2, 3, 4];
const DEEP_SEA_ROWS: [i16; 5] = [0, 1, 1, 1, 1];
/// The column or row within a 3x3 patch for a near and a far subtile, by case: unconnected on its own side, unconnected
/// only on the opposite side, connected on both.
const PATCH: [[i16; 3]; 2] = [[0, 2, 1], [2, 0, 1]];
const INNER_CORNER: usize = 3;
const FILL: usize = 4;

impl AutotileLayout {
    /// Returns the size of a block layout in cells, or `None` for a table layout.
    pub fn block_size(&self) -> Option<CellSize> {
        let size = match self {
            Self::Xp => (3, 4),
            Self::Patch(_) => (3, 3),
            Self::Floor => (2, 3),
            Self::Wall => (2, 2),
            Self::Waterfall => (2, 1),
            Self::Wolf => (1, 5),
            Self::Shore(_) => (1, 4),
            Self::DeepSea => (1, 2),
            Self::Edges(_) | Self::Corners(_) | Self::Blob(_) => return None,
        };
        Some(size.into())
    }

    /// Returns `true` if the editors that define this layout use it only for water or walls.
    pub(crate) fn is_solid_by_default(&self) -> bool {
        matches!(self, Self::Wall | Self::Waterfall | Self::Shore(_) | Self::DeepSea)
    }

    /// Returns the table of a table layout and the mask bits that it uses, or `None` for a block layout.
    #[doc(hidden)]
    pub fn table(&self) -> Option<(&AutotileTable, u8)> {
        match self {
            Self::Edges(table) => Some((table, EDGE_BITS)),
            Self::Corners(table) => Some((table, !EDGE_BITS)),
            Self::Blob(table) => Some((table, u8::MAX)),
            _ => None,
        }
    }

    /// Returns `true` if `tile` is part of the terrain anchored at `anchor`, so that it connects when placed as a plain
    /// tile.
    pub(crate) fn contains_tile(&self, anchor: TileId, tile: TileId) -> bool {
        // The tile with no corner bits contains only the background.
        let has_terrain = |mask: u8| mask != 0 || !matches!(self, Self::Corners(_));
        let is_in_table =
            |table: &AutotileTable| table.0.iter().any(|(&mask, &candidate)| candidate == tile && has_terrain(mask));
        let is_in_block = |size| CellRect::from_origin_and_size(anchor.to_cell(), size).contains(tile.to_cell());
        let is_open_water = |left: u8| tile.to_cell() - anchor.to_cell() == CellOffset::new(-i32::from(left), 4);
        let is_inner_corner = |(x, y): (i8, i8)| {
            let corner = anchor.to_cell() + CellOffset::new(x.into(), y.into());
            CellRect::from_origin_and_size(corner, CellSize::splat(2)).contains(tile.to_cell())
        };
        tile == anchor
            || matches!(*self, Self::Patch(Some(offset)) if is_inner_corner(offset))
            || matches!(*self, Self::Shore(left) if is_open_water(left))
            || self.table().is_some_and(|(table, _)| is_in_table(table))
            || self.block_size().is_some_and(is_in_block)
    }

    /// Returns the shape of a cell with `neighbors`. If a table lacks that mask, the entry with the fewest differing
    /// bits is used.
    #[doc(hidden)]
    pub fn resolve_shape(&self, anchor: TileId, neighbors: NeighborMask) -> TerrainShape {
        let Some((table, bits)) = self.table() else {
            return TerrainShape::Subtiles([0, 1, 2, 3].map(|quarter| self.resolve_subtile(quarter, neighbors)));
        };
        let nearest = table.0.iter().min_by_key(|&(mask, _)| ((mask ^ neighbors.normalize().0) & bits).count_ones());
        TerrainShape::Tile(nearest.map_or(anchor, |(_, &tile)| tile))
    }

    fn resolve_subtile(&self, quarter: usize, neighbors: NeighborMask) -> SubtileCoord {
        let (right, lower) = (quarter % 2, quarter / 2);
        let (dx, dy) = (right as i32 * 2 - 1, lower as i32 * 2 - 1);
        let (is_horizontal_connected, is_vertical_connected) =
            (neighbors.contains((dx, 0)), neighbors.contains((0, dy)));
        let case = match (is_vertical_connected, is_horizontal_connected) {
            (true, true) => INNER_CORNER + usize::from(neighbors.contains((dx, dy))),
            _ => usize::from(is_vertical_connected) + 2 * usize::from(is_horizontal_connected),
        };
        let subtile_in_cell = |column: i16, row: i16| (2 * column + right as i16, 2 * row + lower as i16);
        let patch_index = |far: usize, is_near_connected: bool, is_opposite_connected: bool| {
            PATCH[far][usize::from(is_near_connected) + usize::from(is_near_connected && is_opposite_connected)]
        };
        let (column, row) = (
            patch_index(right, is_horizontal_connected, neighbors.contains((-dx, 0))),
            patch_index(lower, is_vertical_connected, neighbors.contains((0, -dy))),
        );
        match *self {
            Self::Floor => FLOOR[quarter][case],
            Self::Wall => WALL[quarter][case],
            Self::Waterfall => WATERFALL[quarter][case],
            Self::Shore(left) if case == FILL => subtile_in_cell(-i16::from(left), WOLF_ROWS[case]),
            Self::Wolf | Self::Shore(_) => subtile_in_cell(0, WOLF_ROWS[case]),
            Self::DeepSea => subtile_in_cell(0, DEEP_SEA_ROWS[case]),
            Self::Patch(Some((x, y))) if case == INNER_CORNER => {
                subtile_in_cell(i16::from(x) + 1 - right as i16, i16::from(y) + 1 - lower as i16)
            }
            Self::Patch(_) => subtile_in_cell(column, row),
            _ if case == INNER_CORNER => subtile_in_cell(2, 0),
            _ => subtile_in_cell(column, 1 + row),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ANCHOR: TileId = TileId::new(0, 0);

    #[test]
    fn neighbor_masks_normalize_to_47_cases() {
        let cases: std::collections::BTreeSet<_> = (0..=255).map(|mask| NeighborMask(mask).normalize()).collect();
        assert_eq!(cases.len(), 47);
    }

    #[test]
    fn block_layouts_select_same_subtiles_as_source_editors() {
        let (isolated, surrounded, north_and_south, no_north_east) = (0, 255, 17, 253);
        for (layout, mask, expected) in [
            (AutotileLayout::Xp, isolated, [(0, 2), (5, 2), (0, 7), (5, 7)]),
            (AutotileLayout::Xp, no_north_east, [(2, 4), (5, 0), (2, 5), (3, 5)]),
            (AutotileLayout::Xp, 31, [(0, 4), (1, 4), (0, 5), (1, 5)]),
            (AutotileLayout::Floor, surrounded, [(2, 4), (1, 4), (2, 3), (1, 3)]),
            (AutotileLayout::Floor, north_and_south, [(0, 4), (3, 4), (0, 3), (3, 3)]),
            (AutotileLayout::Wall, north_and_south, [(0, 2), (3, 2), (0, 1), (3, 1)]),
            (AutotileLayout::Waterfall, surrounded, [(2, 0), (1, 0), (2, 1), (1, 1)]),
            (AutotileLayout::Patch(None), isolated, [(0, 0), (5, 0), (0, 5), (5, 5)]),
            (AutotileLayout::Patch(None), no_north_east, [(2, 2), (3, 2), (2, 3), (3, 3)]),
            (AutotileLayout::Patch(Some((-2, 1))), no_north_east, [(2, 2), (-3, 4), (2, 3), (3, 3)]),
            (AutotileLayout::Wolf, no_north_east, [(0, 8), (1, 6), (0, 9), (1, 9)]),
            (AutotileLayout::Wolf, north_and_south, [(0, 2), (1, 2), (0, 3), (1, 3)]),
        ] {
            assert_eq!(
                layout.resolve_shape(ANCHOR, NeighborMask(mask)),
                TerrainShape::Subtiles(expected),
                "{layout:?} {mask}"
            );
        }
    }

    #[test]
    fn corner_bit_requires_both_adjacent_edges() {
        let layout = AutotileLayout::Corners(AutotileTable([(0, TileId::new(1, 0)), (2, TileId::new(2, 0))].into()));
        assert_eq!(layout.resolve_shape(ANCHOR, NeighborMask(1 + 2 + 4)), TerrainShape::Tile(TileId::new(2, 0)));
        assert_eq!(layout.resolve_shape(ANCHOR, NeighborMask(1 + 2)), TerrainShape::Tile(TileId::new(1, 0)));
        assert!(layout.contains_tile(ANCHOR, TileId::new(2, 0)) && !layout.contains_tile(ANCHOR, TileId::new(1, 0)));
    }
}
