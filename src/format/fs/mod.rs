//! File system operations: atomic writes, transactions, local history, renaming and saving.

pub(super) mod atomic;
pub(super) mod file_names;
pub(super) mod local_history;
pub(super) mod rename;
pub(super) mod save;
mod temporary_file;
pub(super) mod transaction;
