//! The native RON format. Each file type has a serde struct that is separate from the model type.

mod cells;
pub(super) mod comments;
mod diagnose;
mod fragment;
mod layer;
mod map;
mod object_types;
mod project;
mod reader;
mod ron_error;
mod rules;
mod serialization;
mod sheets;
mod stamps;
pub mod syntax;
mod writer;

#[cfg(feature = "import")]
pub use cells::rows::TilesetAliases;
pub use map::read_map;
pub use project::{project_to_ron, read_project};
pub use reader::document_from_ron;
#[cfg(feature = "import")]
pub use ron_error::downcast_error;
#[cfg(feature = "import")]
pub use rules::RuleRecord;
#[cfg(feature = "import")]
pub use serialization::{relativize_paths, resolve_paths};
pub use sheets::{read_character, read_tileset};
pub use writer::document_to_ron;
