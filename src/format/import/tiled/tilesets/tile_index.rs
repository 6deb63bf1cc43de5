//! Maps Tiled's tile IDs and GID flag bits to tiles and flips.

use std::collections::{BTreeMap, BTreeSet};

use crate::format::import::tiled::extensions::BakedTileSource;
use crate::geometry::PixelSize;
use crate::model::{AssetPath, Flip, TileId};

/// The column count used to assign grid positions to the tiles of an image collection.
pub const COLLECTION_COLUMNS: u32 = 16;

const FLIP_BITS: [u32; 3] = [1 << 31, 1 << 30, 1 << 29];
/// The bits of a GID that identify the tile. Bit 28 is the rotation flag of hexagonal maps.
pub const GID_MASK: u32 = (1 << 28) - 1;

pub fn decode_flip(gid: u32) -> Flip {
    let [horizontal, vertical, diagonal] = FLIP_BITS.map(|bit| gid & bit != 0);
    Flip { horizontal, vertical, diagonal }
}

pub fn encode_flip(flip: Flip) -> u32 {
    FLIP_BITS
        .into_iter()
        .zip([flip.horizontal, flip.vertical, flip.diagonal])
        .map(|(bit, is_set)| bit * u32::from(is_set))
        .sum()
}

/// The data needed to resolve the local tile IDs of one Tiled tileset.
#[derive(Clone, Debug, Default)]
pub struct TileIndex {
    pub columns: u32,
    /// The number of cells in the sheet: 0 for an image collection, and `None` if the image could not be read.
    pub cell_count: Option<u32>,
    pub cell_size: PixelSize,
    /// The sizes of the tiles that have their own images.
    pub image_sizes: BTreeMap<u32, PixelSize>,
    /// The IDs of the top left cells of multi-cell tiles. Tiled draws only that cell for such an ID.
    pub corners: BTreeSet<u32>,
    /// The anchor of tile objects, as fractions of their size.
    pub anchor: (f64, f64),
    /// The source of each tile, if mapchip repacked this sheet.
    pub baked_tiles: BTreeMap<u32, BakedTileSource>,
    /// The original tileset of `baked_tiles`.
    pub original: Option<AssetPath>,
}

impl TileIndex {
    pub fn to_tile_id(&self, id: u32) -> Option<TileId> {
        let columns = self.columns.max(1);
        Some(TileId::new((id % columns).try_into().ok()?, (id / columns).try_into().ok()?))
    }

    pub fn contains(&self, id: u32) -> bool {
        self.cell_count.is_none_or(|count| id < count) || self.image_sizes.contains_key(&id)
    }

    pub fn tile_size(&self, id: u32) -> PixelSize {
        self.image_sizes.get(&id).copied().unwrap_or(self.cell_size)
    }
}
