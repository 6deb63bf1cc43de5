//! Loads, depth-sorts and renders top-down RPG maps.
//!
//! ```
//! let bitmap = mapchip::render_map("maps/village.map.ron")?;
//! assert!(bitmap.pixels().iter().all(|pixel| pixel.alpha() == 255));
//! # Ok::<(), mapchip::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Read and write files | [`mod@format`], which gives the plain data of [`model`] |
//! | Load and draw a map in one call | [`render_map`] |
//! | Draw a region or an animation frame | [`compose`] for an ordered draw list, then [`render`] or a renderer of your own |
//! | Run a game | [`play`] |
//! | Analyse a sheet; validate a project; write images and packs | [`inspect`]; [`check`]; `export`, with the feature of that name |
//!
//! With `default-features = false`, the crate has no windowing or GPU dependencies.
//!
//! The separate steps of [`render_map`] are:
//!
//! ```
//! use mapchip::compose::{Millis, Scene, View, compose};
//! use mapchip::format::{Disk, load};
//!
//! let path = Disk::locate("maps/village.map.ron");
//! let assets = load(&Disk, &path)?.whole()?;
//! let map = assets.map(&path).ok_or("not a map")?;
//! let scene = Scene::new(map.clone(), &assets);
//! let bitmap = mapchip::render::cpu::render(&compose(&scene, &View::new(map.bounds(), Millis(0))));
//! assert_eq!(bitmap.size(), map.bounds().size());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod bitmap;
pub mod check;
#[cfg(feature = "cli")]
pub mod cli;
pub mod compose;
#[cfg(feature = "editor")]
#[doc(hidden)]
mod edit;
pub mod error;
#[cfg(feature = "export")]
pub mod export;
pub mod format;
pub mod geometry;
pub mod inspect;
#[doc(hidden)]
pub mod internal;
mod message;
pub mod model;
pub mod play;
pub mod render;
#[cfg(feature = "editor")]
#[doc(hidden)]
mod ui;

pub use error::Error;

/// Loads the map at `path` and its dependencies, and renders the entire map at time zero. For a file that contains
/// several maps, it renders the first.
///
/// ```
/// let bitmap = mapchip::render_map("maps/house.map.ron")?;
/// let rgba = bitmap.map(|pixel| pixel.straight());
/// assert_eq!(rgba.size(), bitmap.size());
/// # Ok::<(), mapchip::Error>(())
/// ```
///
/// # Errors
///
/// Returns an error if `path` or one of its dependencies cannot be loaded, if `path` is not a map, or if the map has
/// too many pixels for one bitmap. [`compose`] can draw a map of any size, one region at a time.
pub fn render_map(path: impl AsRef<std::path::Path>) -> Result<bitmap::Bitmap<bitmap::Premultiplied>, Error> {
    use crate::compose::{Millis, Scene, View, compose};
    use bitmap::MAX_IMAGE_PIXELS;
    use error::ExportError;

    let path = format::Disk::locate(path);
    let loaded = format::load(&format::Disk, &path)?;
    let map_path = loaded.maps.first().cloned();
    let assets = loaded.whole()?;
    let map = map_path.and_then(|map_path| assets.map(&map_path));
    let map = map.ok_or_else(|| Error::new(&path, ExportError::NotAMap))?;
    let (width, height) = map.bounds().size().to_tuple();
    if u64::from(width.unsigned_abs()) * u64::from(height.unsigned_abs()) > MAX_IMAGE_PIXELS {
        return Err(Error::new(&path, ExportError::BitmapTooLarge { width, height, max_pixels: MAX_IMAGE_PIXELS }));
    }
    let scene = Scene::new(map.clone(), &assets);
    Ok(render::cpu::render(&compose(&scene, &View::new(map.bounds(), Millis(0)))))
}

/// Editor internals for the benchmarks. Not part of the public API.
#[cfg(feature = "editor")]
#[doc(hidden)]
pub mod bench {
    pub use crate::edit::sheets::ReshapeOperation;
    pub use crate::edit::tools::{Brush, PointerEvent, PressKind, ScatterOptions};
    pub use crate::edit::{Action, Command, Editor, MapEdit, Settings};
    pub use crate::ui::{App, Gpu};
}

// Only an example uses this crate, but a dev-dependency cannot be optional.
#[cfg(feature = "macroquad-example")]
use macroquad as _;

/// Runs the manual's Rust examples as doctests.
#[cfg(doctest)]
#[doc = include_str!("../docs/runtime.md")]
mod manual {}

#[cfg(feature = "editor")]
rust_i18n::i18n!("assets/locales", fallback = "en");
