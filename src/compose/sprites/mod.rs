//! Sprites prepared from tilesets, character sheets, image layers and tile objects.

mod block_cache;
pub(super) mod character_sheet;
pub(super) mod image_layer;
mod resampled;
pub(super) mod slice;
pub(super) mod tile;
pub(super) mod tile_object;
