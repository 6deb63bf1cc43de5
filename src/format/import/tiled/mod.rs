//! The Tiled importer: maps, tilesets, templates and worlds, in XML and JSON.

pub mod extensions;
mod gid_table;
pub mod layers;
pub mod map;
pub mod properties;
pub mod relink;
pub mod syntax;
pub mod tilesets;
pub mod world;
