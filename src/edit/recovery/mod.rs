//! Autosave, crash recovery and restoring from the local history.

pub(super) mod autosave;
pub(super) mod autosave_directory;
pub(super) mod prompts;
pub(super) mod restore;
pub(super) mod state;
