//! Tilesets and per-tile properties, such as depth, passage and animation.

use std::collections::BTreeMap;
#[cfg(feature = "editor")]
use std::collections::BTreeSet;
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use super::grid::{Grid, TileId};
use super::passage::Passage;
use super::terrain::Terrain;
use crate::bitmap::Color;
#[cfg(feature = "editor")]
use crate::geometry::CellPoint;
use crate::geometry::{CellRect, CellSize, PixelOffset};
use crate::model::asset_path::{AssetPath, HasPaths};
use crate::model::properties::Fields;
use crate::model::serde_helpers::{deserialize_distance, deserialize_tile_cell_size, is_default};

/// A set of tiles, from one sheet or from a collection of images.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tileset {
    /// The sheet that contains the tiles. If `None`, each tile has its own image.
    pub sheet: Option<Sheet>,
    /// The colour that is treated as transparent.
    pub color_key: Option<Color>,
    /// The drawing offset of every tile, in pixels.
    pub offset: PixelOffset,
    /// The tiles that differ from the default.
    pub tiles: BTreeMap<TileId, Tile>,
    /// Custom properties.
    pub fields: Fields,
}

/// An image divided into a grid of cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    /// The image file.
    pub image: AssetPath,
    /// The grid geometry.
    pub grid: Grid,
}

/// The properties of one tile.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tile {
    /// A separate image that is used instead of a sheet cell.
    #[serde(skip_serializing_if = "is_default")]
    pub image: Option<TileImage>,
    /// The size in sheet cells. The cells of a multi-cell tile are drawn without spacing.
    #[serde(deserialize_with = "deserialize_tile_cell_size", skip_serializing_if = "is_single_cell")]
    pub size: CellSize,
    /// The draw order relative to characters.
    #[serde(skip_serializing_if = "is_default")]
    pub depth: Depth,
    /// The passability.
    #[serde(skip_serializing_if = "is_default")]
    pub passage: Passage,
    /// The cells that `passage` applies to, relative to the tile's top-left cell. Default: the bottom row.
    #[serde(skip_serializing_if = "is_default")]
    pub footprint: Vec<TileId>,
    /// The terrain anchored at this tile.
    #[serde(skip_serializing_if = "is_default")]
    pub terrain: Option<Terrain>,
    /// The animation frames, which loop from time 0.
    #[serde(skip_serializing_if = "is_default")]
    pub frames: Vec<Frame>,
    /// The relative weight for random brushes. Default: 1.
    #[serde(skip_serializing_if = "is_default_weight")]
    pub weight: u16,
    /// A user-defined type name for the game.
    #[serde(skip_serializing_if = "is_default")]
    pub kind: String,
    /// Custom properties.
    #[serde(skip_serializing_if = "is_default")]
    pub fields: Fields,
}

static DEFAULT_TILE: Tile = Tile {
    image: None,
    size: CellSize::new(1, 1),
    depth: Depth::Flat,
    passage: Passage::Open,
    footprint: Vec::new(),
    terrain: None,
    frames: Vec::new(),
    weight: 1,
    kind: String::new(),
    fields: Fields(BTreeMap::new()),
};

impl Default for Tile {
    fn default() -> Self {
        DEFAULT_TILE.clone()
    }
}

impl Tile {
    /// Returns the cells that the passage applies to: `footprint`, or the bottom row if that is empty.
    #[cfg(feature = "editor")]
    pub(crate) fn effective_footprint(&self) -> BTreeSet<TileId> {
        if self.footprint.is_empty() { self.bottom_row() } else { self.footprint.iter().copied().collect() }
    }

    /// Sets `passage` for `cells`, storing a footprint only if it differs from the default. Empty `cells` make the tile
    /// open.
    #[cfg(feature = "editor")]
    pub(crate) fn set_passage_and_footprint(&mut self, passage: Passage, cells: BTreeSet<TileId>) {
        self.passage = if cells.is_empty() { Passage::Open } else { passage };
        let is_needed = self.passage != Passage::Open && cells != self.bottom_row();
        self.footprint = cells.into_iter().filter(|_| is_needed).collect();
    }

    #[cfg(feature = "editor")]
    fn bottom_row(&self) -> BTreeSet<TileId> {
        (0..self.size.width).filter_map(|x| TileId::from_cell(CellPoint::new(x, self.size.height - 1))).collect()
    }
}

fn is_default_weight(weight: &u16) -> bool {
    *weight == DEFAULT_TILE.weight
}

fn is_single_cell(size: &CellSize) -> bool {
    *size == DEFAULT_TILE.size
}

/// The image of a tile in an image collection tileset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TileImage {
    /// The image file.
    pub file: AssetPath,
    /// The source rectangle as x, y, width and height. Default: the full image.
    #[serde(default, skip_serializing_if = "is_default")]
    pub part: Option<(u16, u16, u16, u16)>,
}

/// A tile's draw order relative to characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Depth {
    /// Drawn with its layer.
    #[default]
    Flat,
    /// Y-sorted with characters by its foot line.
    Upright {
        /// The distance from the bottom edge of the cell down to the foot line, in pixels.
        #[serde(deserialize_with = "deserialize_distance")]
        foot: i32,
    },
    /// Drawn flat, and hides the lower rows of characters standing on it.
    Bush {
        /// The number of pixel rows to hide.
        rows: u16,
        /// The alpha of the hidden rows, from 0 to 255.
        alpha: u8,
    },
}

impl Depth {
    /// Returns the depth that keeps the same foot line for a tile placed `pixels` higher.
    pub(crate) fn with_foot_offset(self, pixels: i32) -> Self {
        if let Self::Upright { foot } = self { Self::Upright { foot: foot + pixels } } else { self }
    }
}

/// One frame of a tile animation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Frame {
    /// The frame's top-left cell in the sheet.
    pub at: TileId,
    /// The duration in milliseconds.
    pub ms: NonZeroU32,
}

impl Tileset {
    /// Returns the properties of tile `id`, or the defaults if it has no entry.
    pub fn tile(&self, id: TileId) -> &Tile {
        self.tiles.get(&id).unwrap_or(&DEFAULT_TILE)
    }

    /// Applies `update` to tile `id`, and stores the result only if it differs from the default.
    pub fn update_tile(&mut self, id: TileId, update: impl FnOnce(&mut Tile)) {
        let mut tile = self.tiles.remove(&id).unwrap_or_default();
        update(&mut tile);
        if tile != DEFAULT_TILE {
            self.tiles.insert(id, tile);
        }
    }

    /// Returns the rectangle of sheet cells that tile `id` covers.
    pub fn tile_bounds(&self, id: TileId) -> CellRect {
        CellRect::from_origin_and_size(id.to_cell(), self.tile(id).size)
    }

    /// Returns the multi-cell tiles, each with its rectangle of sheet cells.
    #[cfg(feature = "editor")]
    pub(crate) fn multi_cell_tiles(&self) -> impl Iterator<Item = (TileId, CellRect)> {
        self.tiles.iter().filter(|(_, tile)| !is_single_cell(&tile.size)).map(|(&id, _)| (id, self.tile_bounds(id)))
    }

    /// Expands `block` until it fully contains every multi-cell tile that it intersects.
    #[cfg(feature = "editor")]
    pub(crate) fn expand_to_whole_tiles(&self, mut block: CellRect) -> CellRect {
        while let Some((_, overlapping)) =
            self.multi_cell_tiles().find(|(_, cells)| cells.intersects(&block) && !block.contains_box(cells))
        {
            block = block.union(&overlapping);
        }
        block
    }

    /// Returns the multi-cell tile that covers `cell`, or otherwise the ID of `cell` itself.
    #[cfg(feature = "editor")]
    pub(crate) fn find_covering_tile(&self, cell: CellPoint) -> Option<TileId> {
        self.multi_cell_tiles().find(|(_, block)| block.contains(cell)).map(|(id, _)| id).or(TileId::from_cell(cell))
    }

    /// Returns the terrains, each with its anchor tile.
    pub fn terrains(&self) -> impl Iterator<Item = (TileId, &Terrain)> {
        self.tiles.iter().filter_map(|(&id, tile)| Some((id, tile.terrain.as_ref()?)))
    }

    /// Returns the paths of the sheet image and all per-tile images.
    pub fn image_paths(&self) -> impl Iterator<Item = &AssetPath> {
        let tile_images = self.tiles.values().filter_map(|tile| Some(&tile.image.as_ref()?.file));
        self.sheet.iter().map(|sheet| &sheet.image).chain(tile_images)
    }
}

impl HasPaths for Tileset {
    fn visit_paths_mut(&mut self, visit: &mut dyn FnMut(&mut AssetPath)) {
        for sheet in self.sheet.iter_mut() {
            visit(&mut sheet.image);
        }
        self.fields.visit_paths_mut(visit);
        for tile in self.tiles.values_mut() {
            for image in tile.image.iter_mut() {
                visit(&mut image.file);
            }
            tile.fields.visit_paths_mut(visit);
        }
    }
}
