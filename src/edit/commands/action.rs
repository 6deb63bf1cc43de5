//! The actions that the UI sends to the editor and the prompts that the editor shows, as plain data.

use std::time::Duration;

use super::command::Command;
use crate::check::{Diagnostic, Fix};
use crate::edit::documents::tabs::EntityId;
use crate::edit::maps::map_edit::MapEdit;
use crate::edit::recovery::prompts::{RecoveryAction, RecoveryPrompt};
use crate::edit::settings::Settings;
use crate::edit::sheets::{ReshapeOperation, SheetEdit};
use crate::edit::tools::{Brush, Placement, PointerEvent, ScatterOptions};
use crate::export::ImageRequest;
use crate::format::FileKind;
use crate::model::{AssetPath, Document, MapTemplate, TileId};
use crate::play::Controls;

/// The translation key of an undo step's name.
pub type UndoLabel = &'static str;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportKind {
    Flat,
    Tiled,
    Image,
}

/// The parameters of a map export. The extension of `output_path` selects among the formats of `kind`.
#[derive(Clone, Debug)]
pub struct ExportRequest {
    pub kind: ExportKind,
    pub output_path: AssetPath,
    pub image_options: ImageRequest,
}

/// A request from the UI to the editor.
#[derive(Clone, Debug)]
pub enum Action {
    RunCommand(Command),
    /// Opens a project directory, a map, a tileset or a character sheet, or creates a sheet from an image.
    Open(AssetPath),
    /// Loads a document without activating it.
    Load(AssetPath),
    /// Cancels the running background edit or, if there is none, all read jobs.
    CancelJob,
    NewMap(AssetPath, MapTemplate),
    /// Creates a project in a directory and opens it.
    NewProject(AssetPath),
    /// Creates a tileset or a character sheet from an image.
    NewSheet(AssetPath, FileKind),
    /// Converts a newly created tileset to a character sheet, or the reverse.
    ToggleSheetKind(AssetPath),
    /// Creates a character sheet for each remaining character in the same image.
    AddRemainingCharacters(AssetPath),
    RemoveTileset(AssetPath),
    /// Adds a tileset to the active map. An image path creates a new tileset first.
    AddTileset(AssetPath),
    /// Adds an image as a layer.
    AddImageLayer(AssetPath),
    /// Saves each unsaved document in `paths`, and runs `next_action` only if all saves succeed.
    Save {
        paths: Vec<AssetPath>,
        next_action: Option<Box<Action>>,
    },
    /// Saves the document `from` as `to`. `overwrite` is `true` if the user has confirmed replacing the existing file.
    SaveAs {
        from: AssetPath,
        to: AssetPath,
        overwrite: bool,
        next_action: Option<Box<Action>>,
    },
    Discard {
        paths: Vec<AssetPath>,
        next_action: Box<Action>,
    },
    /// Converts another editor's map file or directory, `source`, to RON files in `output_directory`.
    Import {
        source: AssetPath,
        output_directory: AssetPath,
        overwrite: bool,
    },
    /// Exports the active map.
    Export {
        request: ExportRequest,
        overwrite: bool,
    },
    Pack {
        output_path: AssetPath,
        standalone: bool,
        overwrite: bool,
    },
    Close(AssetPath),
    Recovery(RecoveryAction),
    /// Opens a tileset and selects one of its tiles.
    ShowTile(AssetPath, TileId),
    /// Activates the tab of a loaded document, opening one if necessary.
    Activate(AssetPath),
    Duplicate(AssetPath),
    MoveFile {
        from: AssetPath,
        to: AssetPath,
    },
    /// Moves a map's or a sheet's file into the local history.
    DeleteFile(AssetPath),
    /// Opens a prompt.
    ShowPrompt(Box<Prompt>),
    RenameObject(String),
    SaveStamp(String),
    SelectStamp(String),
    /// Selects the search matches on the layer with this index.
    ShowUsages(AssetPath, usize),
    ReplaceUsages,
    CloseSearch,
    ShowDiagnostic(Diagnostic),
    ApplyFix(Fix),
    /// Undoes or redoes until this number of undo steps is applied.
    SeekHistory(usize),
    SetScatterOptions(ScatterOptions),
    /// Closes the open prompt.
    DismissPrompt,
    ClearProblems,
    UpdateSettings(Settings),
    /// Edits the active map.
    EditMap(MapEdit),
    /// Edits the tileset or character sheet at this path.
    ApplySheetEdit(AssetPath, SheetEdit),
    /// Replaces a document other than a map.
    ReplaceDocument {
        path: AssetPath,
        label: UndoLabel,
        document: Document,
    },
    /// Joins or splits tiles of a tileset, and updates every map in the project that uses it.
    ReshapeTiles(AssetPath, Vec<ReshapeOperation>),
    /// Writes a copy of the active sheet's upscaled image at its native resolution, and makes the sheet use it.
    SaveDownscaledImage,
    /// Copies the active sheet's image into the directory of the sheet's file, and makes the sheet use the copy.
    CopyImageIntoProject,
    /// Stops merging edits into the last undo step, as when a slider is released or a text field loses focus.
    EndUndoGroup,
    SelectLayer(usize),
    SelectEntity(EntityId),
    SelectTileset(AssetPath),
    SelectBrush(Brush),
    /// Sets the value to paint on data layers.
    SelectDataValue(u32),
    StartPlacement(Placement),
    Pointer(PointerEvent),
    /// Runs the playtest for the elapsed time, with the keyboard and pointer state.
    AdvancePlaytest(Duration, Controls),
}

impl Action {
    /// Returns `true` if the UI sends the action without a request from the user, so that it keeps the status message.
    pub fn is_passive(&self) -> bool {
        matches!(
            self,
            Self::EndUndoGroup
                | Self::AdvancePlaytest(..)
                | Self::Pointer(PointerEvent::Move(_) | PointerEvent::Leave | PointerEvent::Release)
        )
    }
}

/// A modal dialog that waits for user input.
#[derive(Clone, Debug)]
pub enum Prompt {
    NewProject,
    NewMap,
    /// Asks for the input file of this command.
    SelectFile(Command),
    SaveAs {
        from: AssetPath,
        next_action: Option<Box<Action>>,
    },
    /// Asks whether to overwrite `path`, which is an unrelated file or was changed by another program.
    ConfirmOverwrite {
        path: AssetPath,
        changed_externally: bool,
        next_action: Box<Action>,
    },
    UnsavedChanges {
        paths: Vec<AssetPath>,
        next_action: Box<Action>,
    },
    Recovery(RecoveryPrompt),
    Import,
    Export,
    Pack,
    /// Asks for the layer roles and collision sources of the active imported map.
    MakePlayable,
    Resize,
    /// Asks for a file's new path.
    MoveFile(AssetPath),
    DeleteFile(AssetPath),
    /// A searchable list of commands if `lists_commands` is `true`, otherwise of files.
    QuickPick {
        lists_commands: bool,
    },
    Shortcuts,
}
