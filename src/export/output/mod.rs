//! The overwrite policy shared by all exporters, and transactional multi-file output.

#[cfg(feature = "import")]
mod batch;
mod policy;
mod project_usage;
mod recognition;
mod references;
#[cfg(feature = "import")]
mod tiled_checksum;

#[cfg(feature = "import")]
pub use batch::{ExportReport, OutputBatch};
pub use policy::{OverwriteGuard, OverwritePolicy};
pub use recognition::OutputKind;
