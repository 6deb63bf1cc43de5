//! Aseprite files, flattened to a sheet of their frames.

mod blend;
mod cel;
mod file;

pub use cel::AsepriteError;
pub use file::{AsepriteFile, is_aseprite};
