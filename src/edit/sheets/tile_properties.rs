//! Painting of tile properties on a sheet.

use std::collections::BTreeSet;

use crate::geometry::{CellPoint, CellRect, iter_points};
use crate::model::{Depth, Fields, Passage, TileId, Tileset};

/// The property change that a stroke applies to each tile that it crosses.
#[derive(Clone, Debug, PartialEq)]
pub enum TilePropertyEdit {
    Depth(Depth),
    Passage(Passage),
    /// Adds the cell to its tile's footprint if `true`, otherwise removes it.
    Footprint(bool),
    SetFields(Fields),
    /// Removes the custom properties with these names, regardless of their values.
    RemoveFields(Fields),
}

/// Returns the ids of the tiles that intersect `rect`.
pub fn find_tiles_in_rect(tileset: &Tileset, rect: CellRect) -> BTreeSet<TileId> {
    let joined: Vec<_> = tileset.multi_cell_tiles().filter(|(_, cells)| cells.intersects(&rect)).collect();
    let tile_at =
        |cell| joined.iter().find(|(_, cells)| cells.contains(cell)).map(|(id, _)| *id).or(TileId::from_cell(cell));
    iter_points(rect).filter_map(tile_at).collect()
}

impl TilePropertyEdit {
    /// Applies the change to the tile that covers `cell`.
    pub fn apply(&self, tileset: &mut Tileset, cell: CellPoint) {
        let Some(id) = tileset.find_covering_tile(cell) else { return };
        tileset.update_tile(id, |tile| match self {
            // Preserve the foot line of a tile that is already upright, since it may have been set manually.
            Self::Depth(Depth::Upright { .. }) if matches!(tile.depth, Depth::Upright { .. }) => {}
            Self::Depth(depth) => tile.depth = *depth,
            Self::Passage(passage) => tile.passage = *passage,
            Self::Footprint(is_included) => {
                let mut cells =
                    if tile.passage == Passage::Open { BTreeSet::new() } else { tile.effective_footprint() };
                let relative_id = TileId::from_cell(cell - id.to_cell().to_vector());
                cells.retain(|&existing| Some(existing) != relative_id);
                cells.extend(relative_id.filter(|_| *is_included));
                tile.set_passage_and_footprint(
                    if tile.passage == Passage::Open { Passage::Solid } else { tile.passage },
                    cells,
                );
            }
            Self::SetFields(fields) => tile.fields.0.extend(fields.0.clone()),
            Self::RemoveFields(fields) => tile.fields.0.retain(|name, _| !fields.0.contains_key(name)),
        });
    }
}
