//! Image analysis of sprite sheets and tilesets.
//!
//! [`Inspection::of`] runs every analysis. The other functions repeat one analysis for a grid or a colour key that the
//! user selected. All are pure and may run on any thread.
//!
//! ```
//! use mapchip::bitmap::{decode, index_zero};
//! use mapchip::inspect::Inspection;
//!
//! let bytes = std::fs::read("assets/art/hero.png")?;
//! let found = Inspection::of(&decode(&bytes)?, index_zero(&bytes));
//! assert_eq!(found.grids[0].grid.pitch().to_tuple(), (20, 18));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod autotile;
mod color;
mod components;
mod grid;
mod inspection;
mod mask;
mod outline;
mod suggestions;
mod tile_stats;
pub(crate) mod training;
mod upscale;

pub use color::key_effects::ColorKeyEffects;
pub use color::palette::{Palette, Swatch};
pub use grid::{GridGuess, detect_grids};
pub use inspection::{ImageClass, Inspection};
pub use outline::{Outline, SpriteBounds};
pub use suggestions::{ObjectCategory, UprightSuggestion, suggest};
pub use tile_stats::TileStats;
pub use upscale::Upscale;

#[cfg(feature = "editor")]
pub(crate) use internal::*;

/// Crate-private items that `mapchip::internal` also exposes to the integration tests.
pub(crate) mod internal {
    pub use super::color::key_detection::detect_color_key;
    pub use super::outline::find_sprite_bounds;
    pub use super::tile_stats::compute_tile_stats;
}
