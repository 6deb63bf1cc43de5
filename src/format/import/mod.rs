//! Importers for the file formats of other editors, and their shared helpers.
//!
//! Each format implements the `Importer` trait and is listed in `importers`. File types are detected in every build;
//! the parsers require the Cargo feature `import`.

#[cfg(feature = "import")]
pub(super) mod context;
#[cfg(feature = "import")]
pub(super) mod discovery;
#[cfg(feature = "import")]
pub(super) mod dispatch;
#[cfg(feature = "import")]
mod embedded;
#[cfg(feature = "import")]
mod image_size;
pub(super) mod importer;
pub(super) mod importers;
#[cfg(feature = "import")]
mod json;
#[cfg(feature = "import")]
mod ldtk;
pub mod postprocess;
#[cfg(feature = "import")]
pub(crate) mod tiled;
mod warning;

pub use warning::{ImportWarning, ImportWarningKind};
