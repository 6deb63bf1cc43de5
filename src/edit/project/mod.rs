//! The open project: its directory, new documents, stamps, and the index that is derived from its documents.

pub(super) mod create;
pub(super) mod defaults;
pub(super) mod diagnostics;
pub(super) mod directory;
pub(super) mod index;
pub(super) mod map_index;
pub(super) mod sample;
pub(super) mod search;
pub(super) mod stamps;
