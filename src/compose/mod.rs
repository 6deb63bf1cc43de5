//! Converts a map, characters, a camera and a time to an ordered draw list. All depth sorting is in this module.

mod attachment;
mod builder;
mod character;
mod depth;
mod draw_list;
mod scene;
mod sprites;

#[cfg(feature = "import")]
pub(crate) use attachment::find_host_tile;
pub use builder::{compose, compose_with};
pub use character::CharacterInstance;
#[cfg(feature = "import")]
pub(crate) use character::find_bush_at;
pub use depth::{DepthBand, DrawInfo, DrawSource};
pub use draw_list::{Draw, DrawList, Millis, View};
pub use scene::Scene;
pub(crate) use sprites::slice::slice_character_frame;

#[cfg(feature = "import")]
pub(crate) use internal::*;

/// Crate-private items that `mapchip::internal` also exposes to the integration tests.
pub(crate) mod internal {
    pub use super::builder::find_draws_at;
    pub use super::sprites::slice::{apply_color_key, slice_tile};
    pub use super::sprites::tile::TileSprite;
}
