//! A map and its layers, cells and objects.

pub(super) mod cell_grid;
pub(crate) mod chunk;
pub(super) mod layer;
pub(super) mod object;
pub(crate) mod row_mask;
pub(super) mod tile_map;
pub(super) mod tile_ref;
