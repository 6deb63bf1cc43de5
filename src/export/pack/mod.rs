//! Game packaging: a project as a ZIP archive or a standalone executable.

mod contents;
#[cfg(feature = "cli")]
mod notices;
#[cfg(feature = "cli")]
mod notices_schema;
pub(super) mod writer;
