//! The documents in memory, their undo history and tabs, and their lifecycle.

pub(super) mod close;
pub(super) mod history;
mod memory_usage;
pub(super) mod state;
pub(super) mod store;
pub(super) mod tabs;
pub(super) mod workspace;
