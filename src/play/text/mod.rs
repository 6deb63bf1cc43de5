//! Text and panels emitted as draw commands, so that every renderer supports them.

mod bitmap_font;
mod font_cache;
mod font_face;
mod painter;

pub use font_cache::FontCache;
pub use painter::Painter;
