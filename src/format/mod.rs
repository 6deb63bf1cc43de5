//! File formats: loading, importing and atomic saving.

mod dependencies;
mod file_kind;
mod fs;
pub(crate) mod import;
mod limits;
pub(crate) mod load;
mod loaded;
mod native;
mod pack;
mod read;
mod source;
#[cfg(test)]
pub(crate) mod tests;
mod validate;
mod world_position;

#[cfg(feature = "export")]
pub(crate) use dependencies::walk_breadth_first;
pub(crate) use dependencies::{DependencyWalker, ErrorPolicy, WalkOptions};
pub use file_kind::FileKind;
#[cfg(feature = "export")]
pub(crate) use fs::atomic::write_atomically;
pub(crate) use fs::file_names::to_slash_path;
#[cfg(feature = "import")]
pub(crate) use fs::file_names::{FileNameAllocator, sanitize_file_name};
pub use fs::local_history::{HistoryEntry, LocalHistory};
pub use fs::save::{ForkedTileset, save_document};
pub use fs::transaction::Transaction;
pub use import::{ImportWarning, ImportWarningKind};
#[cfg(feature = "import")]
pub use load::load_all;
#[cfg(feature = "cli")]
pub(crate) use load::load_for_rendering;
pub use load::{load, load_project};
pub use loaded::Loaded;
#[cfg(feature = "import")]
pub(crate) use native::comments::merge_comments;
#[cfg(feature = "editor")]
pub(crate) use native::comments::restore_comments;
#[cfg(feature = "import")]
pub(crate) use native::relativize_paths;
pub use native::{document_from_ron, document_to_ron, project_to_ron};
pub use pack::Pack;
pub use read::load_image;
pub use source::{Disk, Fingerprint, MemorySource, Source};
pub(crate) use validate::{find_first_error, find_tile_ref_error};

pub use crate::error::{Error, ErrorKind, Expected, Location};

pub(crate) use internal::*;

/// Crate-private items that `mapchip::internal` also exposes to the integration tests.
pub(crate) mod internal {
    pub use super::file_kind::is_native;
    pub use super::fs::atomic::write_if_changed;
    pub use super::fs::rename::RenamePlan;
    pub use super::fs::save::SavePlan;
    #[cfg(feature = "import")]
    pub use super::import::discovery::find_map_files;
    pub use super::native::comments::transfer_comments;
    pub use super::world_position::WorldPosition;
}
