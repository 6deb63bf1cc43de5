//! Restoring documents from autosaves and the local history. They are restored as unsaved edits; no file is
//! overwritten.

use std::collections::BTreeSet;
use std::io;

use super::autosave_directory::OrphanedAutosave;
use super::prompts::RecoveryPrompt;
use crate::edit::commands::action::UndoLabel;
use crate::edit::commands::outcome::ActionResult;
use crate::edit::documents::workspace::Workspace;
use crate::edit::files::sync::FileSync;
use crate::edit::jobs::job_queue::JobKind;
use crate::edit::jobs::output::{EditorJobs, JobOutput};
use crate::edit::jobs::payloads::RestoredDocument;
use crate::edit::notifications::state::Notifications;
use crate::edit::notifications::status::StatusMessage;
use crate::edit::settings::Settings;
use crate::error::EditorError;
use crate::format::{self, Disk, Error, HistoryEntry, Loaded, LocalHistory, Source, is_native};
use crate::model::{AssetPath, Document};

/// A `Source` that reads from disk, but substitutes a history entry's contents for its original file.
struct HistorySource<'a>(&'a HistoryEntry);

impl Source for HistorySource<'_> {
    fn read(&self, path: &AssetPath) -> io::Result<Vec<u8>> {
        Disk.read(if *path == self.0.file { &self.0.backup_path } else { path })
    }
}

impl RestoredDocument {
    fn from_source(source: &dyn Source, from: &AssetPath, file: &AssetPath) -> Result<Self, Error> {
        let mut dependencies = format::load(source, from)?;
        let document =
            dependencies.assets.documents.remove(from).ok_or_else(|| Error::new(from, EditorError::NoDocument))?;
        let disk_version = format::load(&Disk, file).ok().map(|loaded| Loaded { errors: Vec::new(), ..loaded });
        Ok(Self { file: file.clone(), document, dependencies, disk_version })
    }
    /// Applies the document as an undo step named `label`, or as a new document if it is not loaded. Returns its path.
    pub fn apply_as_edit(
        self,
        workspace: &mut Workspace<'_>,
        files: &mut FileSync,
        notifications: &mut Notifications,
        label: UndoLabel,
    ) -> AssetPath {
        let Self { file, document, dependencies, disk_version } = self;
        for loaded in disk_version.into_iter().chain([dependencies]) {
            files.merge_loaded(&mut workspace.documents.store, notifications, loaded);
        }
        for path in document.image_paths().into_iter().chain([&file]) {
            files.watcher.watch_file(path);
        }
        if workspace.documents.store.contains(&file) {
            workspace.commit_separate_step(label, vec![(file.clone(), document)]);
        } else {
            workspace.documents.create_document(&file, document);
        }
        file
    }
}

/// Searches for orphaned autosaves and prompts to recover them. If `is_explicit` is `true`, also reports when there are
/// none.
pub fn find_autosaves(jobs: &mut EditorJobs, settings: &Settings, is_explicit: bool) {
    let create_output = move |orphans: Vec<OrphanedAutosave>| match (orphans.is_empty(), is_explicit) {
        (false, _) => JobOutput::DeferredPrompt(RecoveryPrompt::Recover(orphans)),
        (true, true) => JobOutput::Rejected(StatusMessage::NothingToRecover),
        (true, false) => JobOutput::Errors(Vec::new()),
    };
    match settings.autosave_directory() {
        Some(directory) => jobs.spawn_job(JobKind::Read, &AssetPath::new(&directory), move || {
            Ok(create_output(OrphanedAutosave::find_all(&directory)))
        }),
        None => jobs.push_output(create_output(Vec::new())),
    }
}

pub fn load_autosaves(jobs: &mut EditorJobs, orphans: Vec<OrphanedAutosave>) -> ActionResult {
    let job_path = orphans.first().ok_or(StatusMessage::NothingToRecover)?.header.file.clone();
    jobs.spawn_job(JobKind::Read, &job_path, move || {
        let paths: BTreeSet<_> = orphans.iter().map(|orphan| orphan.header.file.clone()).collect();
        let mut results = Vec::new();
        for orphan in orphans {
            let mut result = RestoredDocument::from_source(&Disk, &orphan.autosave_path, &orphan.header.file);
            if let Ok(restored) = &mut result {
                // A never-saved sheet is not missing if it is recovered in the same batch.
                restored
                    .dependencies
                    .errors
                    .retain(|error| error.missing_dependency().is_none_or(|path| !paths.contains(path)));
            }
            results.push((result, orphan));
        }
        // Restore maps last, so that a map is the active document afterwards.
        results
            .sort_by_key(|(result, _)| result.as_ref().is_ok_and(|result| matches!(result.document, Document::Map(_))));
        Ok(JobOutput::AutosavesLoaded(results))
    });
    Ok(())
}

/// Moves `orphans` to the local history.
pub fn archive_autosaves(jobs: &mut EditorJobs, settings: &Settings, orphans: Vec<OrphanedAutosave>) -> ActionResult {
    let job_path = orphans.first().ok_or(StatusMessage::NothingToRecover)?.header.file.clone();
    let history = settings.local_history().ok_or_else(|| Error::new(&job_path, EditorError::NoHistoryDirectory))?;
    jobs.spawn_job(JobKind::Write, &job_path, move || {
        let archive =
            |orphan: OrphanedAutosave| archive_autosave(&history, &orphan).map(|()| orphan.delete_files()).err();
        Ok(JobOutput::Errors(orphans.into_iter().filter_map(archive).collect()))
    });
    Ok(())
}

/// Prompts with the earlier versions of the `active` document, and the deleted files under the project directory `root`.
pub fn list_local_history(
    jobs: &mut EditorJobs,
    settings: &Settings,
    active: Option<AssetPath>,
    root: Option<AssetPath>,
) -> ActionResult {
    let (history, job_path) =
        (settings.local_history(), active.clone().or(root.clone()).ok_or(StatusMessage::NoProject)?);
    jobs.spawn_job(JobKind::Read, &job_path, move || {
        let entries = history.iter().flat_map(LocalHistory::versions);
        let (versions, mut deleted): (Vec<_>, Vec<_>) = entries.partition(|entry| Some(&entry.file) == active.as_ref());
        let mut seen = BTreeSet::new();
        deleted.retain(|HistoryEntry { file, .. }| {
            root.as_ref().is_some_and(|root| file.starts_with(root)) && seen.insert(file.clone()) && !file.exists()
        });
        Ok(JobOutput::DeferredPrompt(RecoveryPrompt::LocalHistory { versions, deleted }))
    });
    Ok(())
}

pub fn load_version(jobs: &mut EditorJobs, version: HistoryEntry) {
    jobs.spawn_job(JobKind::Read, &version.file.clone(), move || {
        let result = RestoredDocument::from_source(&HistorySource(&version), &version.file, &version.file);
        Ok(JobOutput::VersionLoaded { result, backup_path: version.backup_path })
    });
}

/// Stores an orphaned autosave in `history`. An imported document is stored under the name that saving it would
/// suggest.
fn archive_autosave(
    history: &LocalHistory,
    OrphanedAutosave { header, autosave_path, .. }: &OrphanedAutosave,
) -> Result<(), Error> {
    let file = if is_native(&header.file) { header.file.clone() } else { header.file.resolve(autosave_path.name()) };
    let text = Disk.text(autosave_path)?;
    let rebased_text =
        format::document_from_ron(autosave_path, &text).and_then(|document| format::document_to_ron(&file, &document));
    history.keep_bytes(&file, rebased_text.unwrap_or(text).as_bytes())
}
