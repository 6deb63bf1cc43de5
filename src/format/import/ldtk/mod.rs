//! The LDtk importer, which converts each level to a map.

mod fields;
mod level;
mod project;
mod schema;
mod sublayers;
mod tilesets;

pub use project::{import_external_level, import_project};
