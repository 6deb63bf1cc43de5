//! Rewriting every path in memory after a directory has moved, so that edits, undo history and tabs are preserved.

use std::collections::{BTreeMap, BTreeSet};

use super::types::Relocation;
use crate::edit::commands::action::Action;
use crate::edit::commands::outcome::ActionResult;
use crate::edit::documents::state::Documents;
use crate::edit::documents::store::DocumentStore;
use crate::edit::documents::workspace::Workspace;
use crate::edit::files::sync::FileSync;
use crate::edit::jobs::job_queue::JobKind;
use crate::edit::jobs::output::{EditorJobs, JobOutput};
use crate::edit::notifications::state::Notifications;
use crate::edit::notifications::status::StatusMessage;
use crate::edit::recovery::prompts::RecoveryAction;
use crate::edit::settings::Settings;
use crate::error::EditorError;
use crate::export::write_bitmap;
use crate::format::{Error, ErrorKind, is_native};
use crate::model::{AssetPath, Document, HasPaths};

/// Applies `relocation` to every path in `workspace`, `files` and `settings`.
pub fn relocate_directory(
    workspace: &mut Workspace<'_>,
    files: &mut FileSync,
    notifications: &mut Notifications,
    settings: &mut Settings,
    relocation: &Relocation,
) -> ActionResult {
    if let Err(error) = close_duplicates(workspace, relocation) {
        files.blocked_action = None;
        return Err(error.into());
    }
    let moves = rebase_paths(workspace, files, settings, relocation);
    notifications.report_errors(settings.save().err());
    watch_new_location(&mut workspace.documents.store, files, relocation);
    for old_path in moves.keys() {
        files.clear_missing_file_error(notifications, old_path);
    }
    notifications.show_status(StatusMessage::DirectoryRelocated { path: relocation.to.clone() });
    Ok(())
}

/// Resumes the action that the missing directory blocked, with the paths of `relocation`.
pub fn resume_blocked_action(
    store: &DocumentStore,
    files: &mut FileSync,
    jobs: &mut EditorJobs,
    relocation: &Relocation,
) {
    let mut blocked_action = files.blocked_action.take();
    if let Some(action) = &mut blocked_action {
        rebase_action(action, relocation);
    }
    if relocation.writes_files {
        write_open_files(store, jobs, &relocation.to, blocked_action);
    } else if let Some(action) = blocked_action {
        jobs.push_output(JobOutput::FollowUp(*action));
    }
}

/// Closes the documents that were opened a second time from the new location, unless one has edits.
fn close_duplicates(workspace: &mut Workspace<'_>, relocation: &Relocation) -> Result<(), Error> {
    let store = &workspace.documents.store;
    let moved = store.assets().documents.keys().filter(|path| path.starts_with(&relocation.from));
    let duplicates: Vec<_> = moved
        .map(|path| relocation.map_path(path))
        .filter(|path| relocation.from != relocation.to && store.contains(path))
        .collect();
    if let Some(path) = duplicates.iter().find(|path| store.is_edited(path)) {
        return Err(Error::new(path, EditorError::OpenInEditor));
    }
    for path in &duplicates {
        workspace.unload_document(path);
    }
    Ok(())
}

/// Rewrites the paths that are under `relocation.from`, and returns a map from their old to their new values.
fn rebase_paths(
    workspace: &mut Workspace<'_>,
    files: &mut FileSync,
    settings: &mut Settings,
    relocation: &Relocation,
) -> BTreeMap<AssetPath, AssetPath> {
    let Workspace { documents: Documents { store, history }, tabs, tools, .. } = workspace;
    let mut moves = BTreeMap::new();
    let rebase = &mut |path: &mut AssetPath| {
        if path.starts_with(&relocation.from) {
            *path = moves.entry(path.clone()).or_insert_with(|| relocation.map_path(path)).clone();
        }
    };
    store.update_paths(rebase);
    for change in history.changes_mut() {
        rebase(&mut change.path);
        change.before.document.visit_paths_mut(rebase);
        change.after.document.visit_paths_mut(rebase);
    }
    tabs.update_paths(rebase);
    if let Some(directory) = &mut files.directory {
        rebase(&mut directory.project_file);
        directory.project.visit_paths_mut(rebase);
        directory.files = directory.files.iter().map(|(kind, path)| (*kind, relocation.map_path(path))).collect();
    }
    for (mut map, mut request) in std::mem::take(&mut files.last_exports) {
        rebase(&mut map);
        rebase(&mut request.output_path);
        files.last_exports.insert(map, request);
    }
    for path in settings.last.iter_mut().chain(&mut settings.recent).chain(&mut files.loaded_project_file) {
        rebase(path);
    }
    tools.cancel_gesture();
    tools.update_references(&moves);
    moves
}

fn watch_new_location(store: &mut DocumentStore, files: &mut FileSync, relocation: &Relocation) {
    files.watcher.remove_directory(&relocation.from);
    let documents = &store.assets().documents;
    let images = documents.values().flat_map(Document::image_paths);
    let paths: BTreeSet<_> =
        documents.keys().chain(images).filter(|path| path.starts_with(&relocation.to)).cloned().collect();
    for path in &paths {
        store.set_deleted(path, is_native(path) && !path.exists());
        // The file may have been modified at its new location, where it was not watched.
        files.watcher.schedule_recheck(path);
    }
}

/// Writes the PNG images and the documents in memory that belong in `directory`, and then runs `next_action`.
fn write_open_files(
    store: &DocumentStore,
    jobs: &mut EditorJobs,
    directory: &AssetPath,
    next_action: Option<Box<Action>>,
) {
    let mut images = store.assets().images.clone();
    images.retain(|path, _| path.starts_with(directory) && path.has_extension("png"));
    let mut paths = store.unsaved_paths();
    paths.retain(|path| path.starts_with(directory) && is_native(path));
    jobs.spawn_job(JobKind::Write, directory, move || {
        for path in &paths {
            std::fs::create_dir_all(path.directory())
                .map_err(|source| Error::new(path, ErrorKind::Write { source }))?;
        }
        for (path, image) in images.iter().filter(|(path, _)| !path.exists()) {
            write_bitmap(path, image)?;
        }
        Ok(JobOutput::FollowUp(Action::Save { paths, next_action }))
    });
}

/// Rewrites the paths in `action` and in the actions that are chained to it.
fn rebase_action(action: &mut Action, relocation: &Relocation) {
    let (paths, next_action): (Vec<&mut AssetPath>, _) = match action {
        Action::Save { paths, next_action, .. } => (paths.iter_mut().collect(), next_action.as_mut()),
        Action::SaveAs { from, to, next_action, .. } => (vec![from, to], next_action.as_mut()),
        Action::MoveFile { from, to, .. }
        | Action::Import { source: from, output_directory: to, .. }
        | Action::Recovery(RecoveryAction::TrustExportDirectory { directory: from, map: to }) => (vec![from, to], None),
        Action::Export { request, .. } => (vec![&mut request.output_path], None),
        Action::Pack { output_path: path, .. }
        | Action::Open(path)
        | Action::Close(path)
        | Action::DeleteFile(path) => (vec![path], None),
        _ => return,
    };
    for path in paths {
        *path = relocation.map_path(path);
    }
    if let Some(action) = next_action {
        rebase_action(action, relocation);
    }
}
