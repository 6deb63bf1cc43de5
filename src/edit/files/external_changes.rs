//! Handling of changes that other programs make to open files.

use std::sync::Arc;

use super::file_state::{DiskState, FileState};
use super::load::load_document;
use super::sync::{FileSync, is_changed_externally};
use crate::bitmap::Bitmap;
use crate::edit::commands::action::Prompt;
use crate::edit::documents::store::DocumentStore;
use crate::edit::documents::tabs::Tabs;
use crate::edit::documents::workspace::Workspace;
use crate::edit::jobs::continuation::Continuation;
use crate::edit::jobs::job_queue::JobKind;
use crate::edit::jobs::output::{EditorJobs, JobOutput};
use crate::edit::notifications::state::Notifications;
use crate::edit::notifications::status::StatusMessage;
use crate::edit::project::index::ProjectIndex;
use crate::edit::recovery::prompts::RecoveryPrompt;
use crate::format::{self, Disk, Error, FileKind, Fingerprint, Loaded, Source, is_native};
use crate::model::{AssetPath, Assets};

/// Compares changed files with the loaded documents, and starts the jobs that reload them.
pub struct ChangeDetector<'a> {
    pub store: &'a mut DocumentStore,
    pub tabs: &'a Tabs,
    pub files: &'a mut FileSync,
    pub jobs: &'a mut EditorJobs,
    pub notifications: &'a mut Notifications,
}

impl ChangeDetector<'_> {
    /// Reloads changed files that have no unsaved edits, and defers a prompt for those that do. A changed file that is
    /// not loaded is invalidated in `index`.
    pub fn process_changes(&mut self, index: &mut ProjectIndex) {
        // The editor's own writes would be detected as external changes until the save completes.
        if self.jobs.is_writing() {
            return;
        }
        let changed_paths = self.files.watcher.take_changed_paths();
        let mut images = Vec::new();
        for path in &changed_paths {
            // The file list stays as it is while a directory is missing, since it may only have been moved.
            if self.files.find_missing_ancestor(self.store, path).is_none() {
                self.files.refresh_entry(path);
            }
            if self.store.contains(path) {
                self.handle_document_change(path.clone());
            } else if is_used_image(self.store.assets(), path) {
                images.push(path.clone());
            } else if path.is_file() && self.files.missing_files.contains(path) {
                load_document(self.store, self.jobs, path, Some(Continuation::ClearMissingFileError));
            } else if FileKind::from_path(path).is_some_and(|kind| kind != FileKind::Image) {
                index.invalidate_file(path);
            }
        }
        let mut changed_documents = changed_paths.iter().filter(|path| self.store.contains(path));
        if let Some(directory) = changed_documents.find_map(|path| self.files.find_missing_ancestor(self.store, path)) {
            self.notifications.show_status(StatusMessage::DirectoryMissing { name: directory.name() });
        }
        self.reload_images(images);
    }

    fn handle_document_change(&mut self, path: AssetPath) {
        let fingerprint = Disk.fingerprint(&path);
        // The open document may now be the only copy, so it counts as unsaved.
        let is_deleted = fingerprint.is_none() && is_native(&path) && self.tabs.find_index(&path).is_some();
        if self.store.set_deleted(&path, is_deleted) && is_deleted {
            self.notifications.show_status(StatusMessage::DeletedExternally { name: path.name() });
        }
        if fingerprint.is_some() {
            self.files.clear_missing_file_error(self.notifications, &path);
        } else if !is_deleted {
            self.report_deleted_dependency(&path);
        }
        if !is_changed_externally(self.store, &path) {
            return self.compare_document_contents(path);
        }
        if self.files.handled_changes.insert(path.clone(), fingerprint) == Some(fingerprint) {
            return;
        }
        let is_same_prompt = |prompt: &RecoveryPrompt| matches!(prompt, RecoveryPrompt::ExternalChange(prompt_path) if *prompt_path == path);
        let is_prompt_open =
            matches!(&self.notifications.prompt, Some(Prompt::Recovery(prompt)) if is_same_prompt(prompt));
        if !self.store.is_edited(&path) {
            reload_document(self.jobs, path, false);
        } else if !is_prompt_open && !self.notifications.deferred_prompts.iter().any(is_same_prompt) {
            self.notifications.deferred_prompts.push_back(RecoveryPrompt::ExternalChange(path));
        }
    }

    /// Reports a deleted tileset or character sheet that has no tab, since maps still draw its copy in memory.
    fn report_deleted_dependency(&mut self, path: &AssetPath) {
        let had_file =
            self.store.fingerprint(path).is_some() && self.files.find_missing_ancestor(self.store, path).is_none();
        if had_file
            && !self.store.find_dependents(path).is_empty()
            && let Err(error) = Disk.bytes(path)
        {
            self.files.report_missing_file(self.notifications, path.clone(), error);
        }
    }

    /// Detects a file that was replaced by one with the same size and modification time.
    fn compare_document_contents(&mut self, path: AssetPath) {
        let Some(saved) = FileState::read(&path).and_then(|state| self.store.update_file_state(&path, state)) else {
            return;
        };
        let fingerprint = self.store.fingerprint(&path);
        self.jobs.spawn_job(JobKind::Read, &path.clone(), move || {
            let loaded = format::load(&Disk, &path)?;
            // A saved map and the same map as parsed can number their tiles differently.
            let serialize = |document| format::document_to_ron(&path, document).ok();
            let current = loaded.assets.documents.get(&path);
            let is_different = current
                .is_some_and(|current| *current != saved.document && serialize(current) != serialize(&saved.document));
            Ok(JobOutput::ContentsCompared { path, fingerprint, is_different })
        });
    }

    /// Decodes `paths` again on one job. An unreadable image keeps its last pixels, and is reported.
    fn reload_images(&mut self, mut paths: Vec<AssetPath>) {
        // A moved project is reported once, not for each image. An image that never loaded is already reported.
        let is_project_missing =
            self.files.project_file().is_some_and(|file| self.files.find_missing_ancestor(self.store, file).is_some());
        paths.retain(|path| path.exists() || !is_project_missing && self.store.assets().images.contains_key(path));
        let Some(first_path) = paths.first().cloned() else { return };
        let old_images = self.store.assets().images.clone();
        self.jobs.spawn_job(JobKind::Read, &first_path, move || {
            // The editor's own writes are notified too, and yield `None`.
            let decode_if_changed = |path: AssetPath| {
                let is_changed = |image: &Bitmap| old_images.get(&path).is_none_or(|old_image| **old_image != *image);
                let result = format::load_image(&Disk, &path).map(|image| Some(image).filter(is_changed));
                (path, result)
            };
            Ok(JobOutput::ImagesReloaded(paths.into_iter().map(decode_if_changed).collect()))
        });
    }
}

fn is_used_image(assets: &Assets, path: &AssetPath) -> bool {
    assets.images.contains_key(path)
        || FileKind::from_path(path) == Some(FileKind::Image)
            && assets.documents.values().any(|document| document.image_paths().contains(&path))
}

/// Removes the deferred prompts about external changes that no longer conflict with unsaved edits.
pub fn remove_resolved_conflicts(store: &DocumentStore, notifications: &mut Notifications) {
    notifications.deferred_prompts.retain(|prompt| match prompt {
        RecoveryPrompt::ExternalChange(path) => store.is_edited(path) && is_changed_externally(store, path),
        _ => true,
    });
}

/// Rechecks every file and renews the watches. Network drives send no notifications, and a directory that git recreated
/// is no longer watched.
pub fn rescan_files(store: &DocumentStore, files: &mut FileSync, jobs: &mut EditorJobs) {
    files.watcher.renew_watches();
    files.watcher.poll_files();
    if files.project_file().is_some_and(|file| file.is_file()) {
        files.rescan_directory(jobs);
    }
    for path in store.assets().documents.keys().chain(files.missing_files.iter().filter(|path| path.is_file())) {
        files.watcher.schedule_recheck(path);
    }
}

/// Treats the file at `path`, whose contents differ although it still has `fingerprint`, as changed externally.
pub fn mark_contents_changed(
    store: &mut DocumentStore,
    files: &mut FileSync,
    path: &AssetPath,
    fingerprint: Option<Fingerprint>,
) {
    if store.fingerprint(path) == fingerprint {
        store.set_fingerprint(path, None);
        files.schedule_recheck(store, path);
    }
}

/// Stores the reloaded `images`, and reports those that are unreadable.
pub fn update_images(
    store: &mut DocumentStore,
    files: &mut FileSync,
    index: &mut ProjectIndex,
    notifications: &mut Notifications,
    images: Vec<(AssetPath, Result<Option<Bitmap>, Error>)>,
) {
    for (path, result) in images {
        // The project may have been closed while the image was decoded.
        if !is_used_image(store.assets(), &path) {
            continue;
        }
        files.clear_missing_file_error(notifications, &path);
        match result {
            Ok(None) => {}
            Ok(Some(image)) => {
                notifications.show_status(StatusMessage::Reloaded { name: path.name() });
                store.set_image(path, Arc::new(image));
                index.invalidate_all();
            }
            Err(error) => files.report_missing_file(notifications, path, error),
        }
    }
}

/// Reloads the document at `path`. Unsaved edits are replaced only if `discard_edits` is `true`.
pub fn reload_document(jobs: &mut EditorJobs, path: AssetPath, discard_edits: bool) {
    jobs.spawn_job(JobKind::Read, &path.clone(), move || {
        let loaded = format::load(&Disk, &path)?;
        Ok(JobOutput::DocumentReloaded { path, loaded, discard_edits })
    });
}

/// Replaces the document at `path` with its version in `loaded`. Replacing unsaved edits is an undo step.
pub fn apply_reloaded_document(
    workspace: &mut Workspace<'_>,
    files: &mut FileSync,
    index: &mut ProjectIndex,
    notifications: &mut Notifications,
    path: &AssetPath,
    loaded: Loaded,
) {
    let Some(document) = loaded.assets.documents.get(path).filter(|_| workspace.documents.store.contains(path)) else {
        return;
    };
    for image in document.image_paths() {
        files.watcher.watch_file(image);
    }
    if workspace.documents.store.is_edited(path) {
        workspace.commit_separate_step("safety.step_reload", vec![(path.clone(), document.clone())]);
    } else if workspace.assets().documents.get(path) != Some(document) {
        let version = workspace.documents.store.create_version(document.clone());
        workspace.documents.history.remove_document(path);
        if document.sheet().is_some() {
            index.invalidate_all();
        }
        workspace.set_version(path, version);
    }
    let store = &mut workspace.documents.store;
    if let Some(version) = store.version(path) {
        store.mark_saved(path, version, DiskState::read(path));
    }
    if let Some(&fingerprint) = loaded.fingerprints.get(path) {
        store.set_fingerprint(path, Some(fingerprint));
    }
    notifications.show_status(StatusMessage::Reloaded { name: path.name() });
    files.merge_loaded(store, notifications, loaded);
}
