//! File access: opening, saving, watching, moving, importing and exporting.

pub(super) mod external_changes;
pub(super) mod file_state;
pub(super) mod import_export;
pub(super) mod load;
pub(super) mod missing_files;
pub(super) mod open;
pub(super) mod operations;
pub(super) mod relocation;
pub(super) mod save;
pub(super) mod sync;
pub(super) mod watcher;
