//! Imports Tiled tilesets: tile IDs, collision shapes, Wang sets and export origins.

mod collision;
pub mod origin;
pub(super) mod reader;
pub mod tile_index;
mod wang;
