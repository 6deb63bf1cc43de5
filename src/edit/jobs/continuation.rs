//! The steps that follow a load, as plain data.

use crate::check::{Diagnostic, Fix};
use crate::edit::sheets::ReshapeOperation;
use crate::model::TileRef;

/// What to do with the file that a load job was started for, once it is loaded.
pub enum Continuation {
    ClearMissingFileError,
    Duplicate,
    AddTilesetToMap,
    PromptMakePlayable,
    ReportRestored,
    ShowDiagnostic(Box<Diagnostic>),
    ApplyFix(Fix),
    SelectDoor { id: String },
    DeleteIfUnreferenced,
    FindUsages(TileRef),
    ReplaceUsages { old_tile: TileRef, new_tile: TileRef },
    RenameObject { old_id: String, new_id: String },
    ReshapeTiles(Vec<ReshapeOperation>),
}
