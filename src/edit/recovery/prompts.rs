//! The prompts and actions that protect against data loss.

use super::autosave_directory::OrphanedAutosave;
use crate::edit::files::relocation::types::{MissingDirectory, Relocation};
use crate::format::HistoryEntry;
use crate::model::AssetPath;

#[derive(Clone, Debug)]
pub enum RecoveryPrompt {
    /// Offers to recover the autosaves of editors that exited without saving.
    Recover(Vec<OrphanedAutosave>),
    /// Lists earlier versions of the active document, and the project's deleted files.
    LocalHistory { versions: Vec<HistoryEntry>, deleted: Vec<HistoryEntry> },
    /// Another program changed a file whose document has unsaved edits.
    ExternalChange(AssetPath),
    /// Asks for the new path of a directory with open files.
    DirectoryMoved(MissingDirectory),
    /// Asks for the new path of a missing file.
    LocateFile(AssetPath),
    /// Asks whether `map` may be exported on save to `directory`, which is outside the project.
    UntrustedExport { directory: AssetPath, map: AssetPath },
}

#[derive(Clone, Debug)]
pub enum RecoveryAction {
    Recover(Vec<OrphanedAutosave>),
    /// Moves the autosaves to the local history without recovering them.
    Archive(Vec<OrphanedAutosave>),
    Restore(HistoryEntry),
    /// Replaces the unsaved edits with the file's contents, as an undoable step.
    Reload(AssetPath),
    RelinkFile {
        missing: AssetPath,
        new_path: AssetPath,
    },
    /// Replaces a directory prefix in every path, and then resumes the action that was blocked.
    Relocate(Relocation),
    TrustExportDirectory {
        directory: AssetPath,
        map: AssetPath,
    },
    /// Rechecks every file, to find changes that produced no notification.
    RescanFiles,
}
