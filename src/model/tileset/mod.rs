//! Tilesets: sheet grids, tile properties, terrains and passability.

pub(super) mod footprint;
pub(super) mod grid;
pub(super) mod passage;
pub(super) mod terrain;
pub(super) mod tile;
