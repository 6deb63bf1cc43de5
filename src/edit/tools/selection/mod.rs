//! Cell selections: their representation, flood fill, copying and moving.

pub(super) mod cell_selection;
pub(super) mod clip;
pub(super) mod flood_fill;
mod grid_ops;
mod mask;
pub(super) mod select_tool;
