//! The outputs of the editor's jobs, as plain data.

use super::continuation::Continuation;
use super::job_queue::JobQueue;
use super::payloads::{
    DetectedSheet, ExportOutput, ImportOutput, LocatedFiles, PendingMapEdit, ProjectScan, RestoredDocument, SheetImage,
    UsageSelection,
};
use crate::bitmap::Bitmap;
use crate::compose::Scene;
use crate::edit::commands::action::{Action, UndoLabel};
use crate::edit::documents::store::DocumentVersion;
use crate::edit::files::save::completion::SaveOutput;
use crate::edit::notifications::status::StatusMessage;
use crate::edit::project::directory::ProjectDirectory;
use crate::edit::project::index::SearchResults;
use crate::edit::recovery::autosave_directory::OrphanedAutosave;
use crate::edit::recovery::prompts::RecoveryPrompt;
use crate::edit::tools::{ToolOutcome, Tools};
use crate::format::{Error, Fingerprint, Loaded, RenamePlan};
use crate::model::{AssetPath, Document, TileRef};

pub type EditorJobs = JobQueue<JobOutput>;

/// The output of a job. `Editor::apply_job_output` passes each variant to the function that applies it.
#[allow(clippy::large_enum_variant, reason = "only a few outputs exist at a time")]
pub enum JobOutput {
    /// An action that runs next, before any queued action.
    FollowUp(Action),
    /// The edit does not apply, for this reason.
    Rejected(StatusMessage),
    /// The errors of a job that continues after a failure.
    Errors(Vec<Error>),
    /// A prompt that opens when no other is open.
    DeferredPrompt(RecoveryPrompt),
    ProjectCreated {
        file: AssetPath,
        project: Document,
    },
    SampleInstalled(AssetPath),
    ProjectScanned(ProjectScan),
    DirectoryRescanned(ProjectDirectory),
    DocumentsLoaded(LoadOutput),
    SheetDetected(DetectedSheet),
    LayerImageLoaded(AssetPath, Bitmap),
    ContentsCompared {
        path: AssetPath,
        fingerprint: Option<Fingerprint>,
        is_different: bool,
    },
    /// Each image with its pixels, or `None` if they are unchanged.
    ImagesReloaded(Vec<(AssetPath, Result<Option<Bitmap>, Error>)>),
    DocumentReloaded {
        path: AssetPath,
        loaded: Loaded,
        discard_edits: bool,
    },
    FilesLocated(LocatedFiles),
    Saved(SaveOutput),
    Exported(ExportOutput),
    Imported(ImportOutput),
    /// An export or import failed. If its output exists, `retry` runs when the user confirms overwriting it.
    WriteFailed {
        error: Error,
        retry: Option<Action>,
    },
    FileDeleted(AssetPath),
    /// `saved_versions` holds the files' contents before the move.
    FileMoved {
        plan: RenamePlan,
        saved_versions: Vec<(AssetPath, DocumentVersion)>,
    },
    AutosavesLoaded(Vec<(Result<RestoredDocument, Error>, OrphanedAutosave)>),
    VersionLoaded {
        result: Result<RestoredDocument, Error>,
        backup_path: AssetPath,
    },
    SheetImageWritten(SheetImage),
    PointerHandled(Tools, ToolOutcome),
    MapEdited(PendingMapEdit),
    /// Documents, with their auto-layer rules applied, to commit as one undo step.
    DocumentsEdited(UndoLabel, Vec<(AssetPath, Document)>),
    UsagesFound(SearchResults),
    UsagesSelected(UsageSelection),
    UsagesReplaced {
        documents: Vec<(AssetPath, Document)>,
        usage_count: usize,
        new_tile: TileRef,
    },
}

/// The documents that were loaded for `path`.
pub struct LoadOutput {
    pub path: AssetPath,
    pub loaded: Loaded,
    /// Whether to activate the document at `path`.
    pub should_activate: bool,
    /// The scene of the map to activate, if the worker built it.
    pub scene: Option<Scene>,
    pub continuation: Option<Continuation>,
}

impl LoadOutput {
    pub fn new(path: AssetPath, loaded: Loaded, continuation: Option<Continuation>) -> Self {
        Self { path, loaded, should_activate: false, scene: None, continuation }
    }
}
