//! The data that the larger variants of `JobOutput` carry from a worker thread to the editor.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::continuation::Continuation;
use crate::bitmap::Bitmap;
use crate::edit::commands::action::{ExportRequest, UndoLabel};
use crate::edit::documents::tabs::{EntityId, MapSelection};
use crate::edit::notifications::problem::SharedMessage;
use crate::edit::notifications::status::StatusMessage;
use crate::edit::project::directory::ProjectDirectory;
use crate::edit::tools::CellSelection;
use crate::export::ExportWarning;
use crate::format::{Error, Loaded};
use crate::model::{AssetPath, Document, Map};

pub struct ExportOutput {
    pub output_path: AssetPath,
    pub warnings: Vec<ExportWarning>,
    /// The map and the request that the Export command repeats for it.
    pub last_export: Option<(AssetPath, ExportRequest)>,
}

pub struct ImportOutput {
    pub first_map: Option<AssetPath>,
    pub errors: Vec<Error>,
    pub import_warnings: Vec<SharedMessage>,
    pub warnings: Vec<ExportWarning>,
}

/// The missing files that were found in one directory.
pub struct LocatedFiles {
    /// The path that the user chose.
    pub chosen_path: AssetPath,
    pub loaded_files: Vec<Loaded>,
    /// Maps old paths to new paths.
    pub moves: BTreeMap<AssetPath, AssetPath>,
}

/// A new tileset or character sheet for the image at `image_path`.
pub struct DetectedSheet {
    pub image_path: AssetPath,
    pub image: Bitmap,
    pub document: Document,
    pub continuation: Option<Continuation>,
}

/// The project that contains `requested_path`.
pub struct ProjectScan {
    pub requested_path: AssetPath,
    /// Whether the user requested the project itself, not a file in it.
    pub is_explicit: bool,
    pub directory: ProjectDirectory,
    pub settings_error: Option<Error>,
    pub characters: Vec<Loaded>,
}

/// A computed edit of the active map, with its auto-layer rules applied.
pub struct PendingMapEdit {
    pub label: UndoLabel,
    pub map: Map,
    pub selection: MapSelection,
    pub message: Option<StatusMessage>,
}

/// The matches of a search on one layer.
pub struct UsageSelection {
    pub path: AssetPath,
    pub layer_index: usize,
    pub cells: Option<CellSelection>,
    pub object: Option<EntityId>,
}

/// A document loaded from an autosave or a history entry.
pub struct RestoredDocument {
    pub file: AssetPath,
    pub document: Document,
    /// The assets that `document` references.
    pub dependencies: Loaded,
    /// The current contents of `file`, if it can be loaded.
    pub disk_version: Option<Loaded>,
}

/// An image file that was written to replace the image of the sheet at `sheet_path`.
pub struct SheetImage {
    pub label: UndoLabel,
    pub sheet_path: AssetPath,
    pub image_path: AssetPath,
    pub image: Arc<Bitmap>,
    /// The divisor of the sheet's grid.
    pub downscale_factor: i32,
}
