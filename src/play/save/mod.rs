//! Saved games: their format, their storage, and matching them to a game and map.

mod data;
mod origin;
mod signature;
mod slot;
pub(super) mod snapshot;
mod storage;

pub use data::{PendingAction, SaveData};
pub use origin::ProjectFiles;
pub use slot::SaveSlot;
pub use storage::{FileSaveStorage, SaveStorage};
