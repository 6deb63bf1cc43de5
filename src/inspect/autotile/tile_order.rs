//! Known tile arrangements of 47-tile and 16-tile autotile sets.

use std::collections::BTreeMap;

use crate::geometry::{CellPoint, CellRect, CellSize, iter_points};
use crate::model::{AutotileLayout, AutotileTable, TileId};

/// An arrangement of whole tiles in a block, with the neighbour mask of each tile.
#[derive(Debug)]
pub struct TileOrder {
    /// The translation key of its name.
    pub key: &'static str,
    mask_kind: MaskKind,
    columns: usize,
    masks: &'static [i16],
}

/// The neighbours that the bits of a mask represent, clockwise from the top.
#[derive(Clone, Copy, Debug)]
enum MaskKind {
    Blob,
    Edges,
    Corners,
}

const UNUSED: i16 = -1;
const SEQUENTIAL_MASKS: &[i16] = &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// All known tile arrangements.
#[rustfmt::skip]
pub const TILE_ORDERS: &[TileOrder] = &[
    TileOrder { key: "autotile.blob_godot", mask_kind: MaskKind::Blob, columns: 12, masks: &[
        16, 20, 84, 80, 213,  92, 116,  87, 28, 125,    124, 112,
        17, 21, 85, 81,  29, 127, 253, 113, 31, 119, UNUSED, 245,
         1,  5, 69, 65,  23, 223, 247, 209, 95, 255,    221, 241,
         0,  4, 68, 64, 117,  71, 197,  93,  7, 199,    215, 193,
    ] },
    TileOrder { key: "autotile.blob_tilesetter", mask_kind: MaskKind::Blob, columns: 11, masks: &[
            28,    124,    112,     16, 20, 116,  92,  80,  84,    221, UNUSED,
            31,    255,    241,     17, 23, 247, 223, 209, 215,    119, UNUSED,
             7,    199,    193,      1, 29, 253, 127, 113, 125,     93,    117,
             4,     68,     64,      0,  5, 197,  71,  65,  69,     87,    213,
        UNUSED, UNUSED, UNUSED, UNUSED, 21, 245,  95,  81,  85, UNUSED, UNUSED,
    ] },
    TileOrder { key: "autotile.blob_square", mask_kind: MaskKind::Blob, columns: 7, masks: &[
         0,   4,  92, 124, 116,  80,   0,
        16,  20,  87, 223, 241,  21,  64,
        29, 117,  85,  71, 221, 125, 112,
        31, 253, 113,  28, 127, 247, 209,
        23, 199, 213,  95, 255, 245,  81,
         5,  84,  93, 119, 215, 193,  17,
         0,   1,   7, 197,  69,  68,  65,
    ] },
    TileOrder { key: "autotile.blob_packed", mask_kind: MaskKind::Blob, columns: 8, masks: &[
        20,  68, 92, 112,  28, 124, 116, 80,
        21,  84, 87, 221, 127, 255, 241, 17,
        29, 117, 85,  95, 247, 215, 209,  1,
        23, 213, 81,  31, 253, 125, 113, 16,
         5,  69, 93, 119, 223, 255, 245, 65,
         0,   4, 71, 193,   7, 199, 197, 64,
    ] },
    TileOrder { key: "autotile.blob_rpg_maker", mask_kind: MaskKind::Blob, columns: 8, masks: &[
        255, 127, 253, 125, 247, 119, 245,    117,
        223,  95, 221,  93, 215,  87, 213,     85,
         31,  29,  23,  21, 124, 116,  92,     84,
        241, 209, 113,  81, 199,  71, 197,     69,
         17,  68,  28,  20, 112,  80, 193,     65,
          7,   5,  16,   4,   1,  64,   0, UNUSED,
    ] },
    TileOrder { key: "autotile.edges", mask_kind: MaskKind::Edges, columns: 4, masks: &[
        4, 6, 14, 12,
        5, 7, 15, 13,
        1, 3, 11,  9,
        0, 2, 10,  8,
    ] },
    TileOrder { key: "autotile.corners", mask_kind: MaskKind::Corners, columns: 4, masks: &[
         4, 3, 14,  6,
        10, 7, 15, 13,
         1, 9, 11, 12,
         0, 2,  5,  8,
    ] },
    TileOrder { key: "autotile.edges_by_mask", mask_kind: MaskKind::Edges, columns: 4, masks: SEQUENTIAL_MASKS },
    TileOrder { key: "autotile.corners_by_mask", mask_kind: MaskKind::Corners, columns: 4, masks: SEQUENTIAL_MASKS },
    TileOrder { key: "autotile.edges_by_mask", mask_kind: MaskKind::Edges, columns: 16, masks: SEQUENTIAL_MASKS },
    TileOrder { key: "autotile.corners_by_mask", mask_kind: MaskKind::Corners, columns: 16, masks: SEQUENTIAL_MASKS },
];

impl TileOrder {
    /// Returns the block size in cells.
    pub fn size(&self) -> CellSize {
        CellSize::new(self.columns as i32, (self.masks.len() / self.columns) as i32)
    }

    /// Returns the anchor tile, which is connected on all sides, and the layout of a block at `origin`. Returns `None`
    /// if a cell has no valid tile ID.
    pub fn create_layout(&self, origin: CellPoint) -> Option<(TileId, AutotileLayout)> {
        let spread_bits = |mask: u8| (0..4).map(|bit| (mask >> bit & 1) << (2 * bit)).sum::<u8>();
        let mut table = BTreeMap::new();
        for (cell, &mask) in iter_points(CellRect::from_origin_and_size(origin, self.size())).zip(self.masks) {
            let Ok(mask) = u8::try_from(mask) else { continue };
            let neighbor_mask = match self.mask_kind {
                MaskKind::Blob => mask,
                MaskKind::Edges => spread_bits(mask),
                MaskKind::Corners => spread_bits(mask) << 1,
            };
            table.entry(neighbor_mask).or_insert(TileId::from_cell(cell)?);
        }
        let anchor = *table.values().next_back()?;
        let layout = match self.mask_kind {
            MaskKind::Blob => AutotileLayout::Blob,
            MaskKind::Edges => AutotileLayout::Edges,
            MaskKind::Corners => AutotileLayout::Corners,
        };
        Some((anchor, layout(AutotileTable(table))))
    }
}
