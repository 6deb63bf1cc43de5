//! Export to Tiled maps and tilesets that render as in mapchip and import again without loss.

mod baked_sheets;
mod baked_tiles;
mod file;
mod gids;
mod groups;
mod json;
mod layers;
mod objects;
mod promotion;
mod properties;
mod tileset;
mod writer;

pub use file::TiledSyntax;
pub use writer::TiledWriter;
