//! Whole-map operations, such as resizing a map or replacing a tile.

mod remove_tileset;
mod rename_object;
pub(super) mod replace_tile;
mod resize;
pub(crate) mod set_tile_size;
pub(crate) mod unique_name;
