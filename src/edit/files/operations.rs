//! Moving and deletion of the project's maps and sheets.

use std::collections::BTreeSet;

use super::file_state::DiskState;
use super::load::load_referencing_maps;
use super::sync::FileSync;
use crate::edit::commands::action::{Action, Prompt};
use crate::edit::commands::outcome::ActionResult;
use crate::edit::documents::close::require_all_saved;
use crate::edit::documents::state::Documents;
use crate::edit::documents::store::{DocumentStore, DocumentVersion};
use crate::edit::documents::workspace::Workspace;
use crate::edit::jobs::continuation::Continuation;
use crate::edit::jobs::job_queue::JobKind;
use crate::edit::jobs::output::{EditorJobs, JobOutput, LoadOutput};
use crate::edit::notifications::state::Notifications;
use crate::edit::notifications::status::StatusMessage;
use crate::edit::settings::Settings;
use crate::error::EditorError;
use crate::format::{Error, FileKind, Loaded, RenamePlan};
use crate::model::{AssetPath, Project};

/// Deletes the file at `path` once the maps that may reference it are loaded. Doors that lead to a deleted map are
/// reported as diagnostics, so a map needs no such check.
pub fn request_deletion(store: &DocumentStore, files: &FileSync, jobs: &mut EditorJobs, path: AssetPath) {
    if FileKind::from_path(&path) == Some(FileKind::Map) {
        jobs.push_output(JobOutput::DocumentsLoaded(LoadOutput::new(
            path,
            Loaded::default(),
            Some(Continuation::DeleteIfUnreferenced),
        )));
    } else {
        load_referencing_maps(store, files, jobs, &path, Continuation::DeleteIfUnreferenced);
    }
}

/// Returns a document that prevents the deletion of the sheet at `path`.
fn find_dependent(store: &DocumentStore, files: &FileSync, path: &AssetPath) -> Option<AssetPath> {
    let references_path = |project: &Project| project.party.contains(path) || project.new_map.tilesets.contains(path);
    let project_file = files.project_file().filter(|_| files.project(store.assets()).is_some_and(references_path));
    // Saved versions count too: a map's file keeps the reference until the map is saved.
    store.find_dependents_including_saved(path).into_iter().chain(project_file.cloned()).next()
}

/// Moves the file at `path` to the local history. A sheet that is still referenced is not deleted.
pub fn delete_file(
    store: &DocumentStore,
    files: &FileSync,
    jobs: &mut EditorJobs,
    settings: &Settings,
    path: AssetPath,
) -> ActionResult {
    if FileKind::from_path(&path) != Some(FileKind::Map)
        && let Some(dependent) = find_dependent(store, files, &path)
    {
        return Err(StatusMessage::FileInUse { dependent: dependent.name() }.into());
    }
    if store.is_unsaved(&path) {
        return Err(Prompt::UnsavedChanges {
            paths: vec![path.clone()],
            next_action: Box::new(Action::DeleteFile(path)),
        }
        .into());
    }
    let history = settings.local_history().ok_or_else(|| Error::new(&path, EditorError::NoHistoryDirectory))?;
    jobs.spawn_job(JobKind::Write, &path.clone(), move || {
        if path.exists() {
            history.delete(&path)?;
        }
        Ok(JobOutput::FileDeleted(path))
    });
    Ok(())
}

/// Unloads the document of the deleted file `path`. If it was edited during the deletion, it stays loaded.
pub fn unload_deleted_file(
    workspace: &mut Workspace<'_>,
    files: &mut FileSync,
    notifications: &mut Notifications,
    path: &AssetPath,
) {
    if !workspace.documents.store.is_unsaved(path) {
        workspace.tools.cancel_gesture();
        workspace.unload_document(path);
        files.refresh_entry(path);
        notifications.show_status(StatusMessage::FileDeleted { name: path.name() });
    }
}

/// Moves `from` to `to` and updates all references. This rewrites files, so it first prompts for unsaved changes.
pub fn move_file(
    store: &DocumentStore,
    files: &FileSync,
    jobs: &mut EditorJobs,
    settings: &Settings,
    from: AssetPath,
    to: AssetPath,
) -> ActionResult {
    require_all_saved(store, || Action::MoveFile { from: from.clone(), to: to.clone() })?;
    let project_files = files.directory.iter().flat_map(|directory| &directory.files).map(|(_, path)| path);
    let paths: BTreeSet<_> =
        project_files.chain(store.assets().documents.keys()).filter(|path| path.is_file()).cloned().collect();
    let saved_versions = paths.iter().filter_map(|path| Some((path.clone(), store.version(path)?))).collect();
    let history = settings.local_history();
    jobs.spawn_job(JobKind::Write, &to.clone(), move || {
        let plan = RenamePlan::new(&from, &to, &paths)?;
        history.map_or_else(|| plan.write(), |history| plan.write_with_history(&history))?;
        Ok(JobOutput::FileMoved { plan, saved_versions })
    });
    Ok(())
}

/// Applies `plan` to the loaded documents and the undo history. `saved_versions` holds the files' contents before the
/// move.
pub fn apply_rename_plan(
    workspace: &mut Workspace<'_>,
    files: &mut FileSync,
    notifications: &mut Notifications,
    plan: &RenamePlan,
    saved_versions: Vec<(AssetPath, DocumentVersion)>,
) {
    let Workspace { documents: Documents { store, history }, tabs, tools, .. } = workspace;
    let map_path = |path: &AssetPath| if *path == plan.from { plan.to.clone() } else { path.clone() };
    let update_references = |version: &mut DocumentVersion| {
        plan.redirect_paths(&version.document).map(|updated| version.document = updated).is_some()
    };
    tools.cancel_gesture();
    for change in history.changes_mut() {
        change.path = map_path(&change.path);
        for version in [&mut change.before, &mut change.after] {
            _ = update_references(version);
        }
    }
    for path in store.assets().documents.keys().cloned().collect::<Vec<_>>() {
        let Some(mut version) = store.version(&path) else { continue };
        if update_references(&mut version) || path == plan.from {
            store.set_version(&map_path(&path), version);
        }
    }
    for (path, mut version) in saved_versions {
        if update_references(&mut version) || path == plan.from {
            store.mark_saved(&map_path(&path), version, DiskState::read(&map_path(&path)));
        }
    }
    if let Some(image) = store.assets().images.get(&plan.from).cloned() {
        store.set_image(plan.to.clone(), image);
    }
    if let Some(directory) = &mut files.directory
        && let Some(project) = plan.redirect_paths(&directory.project)
    {
        directory.project = project;
    }
    store.remove_document(&plan.from);
    if let Some(tab) = tabs.get_mut(&plan.from) {
        tab.path = plan.to.clone();
    }
    tabs.last_map = tabs.last_map.as_ref().map(map_path);
    tools.update_references(&[(plan.from.clone(), plan.to.clone())].into());
    files.watcher.watch_file(&plan.to);
    files.refresh_entry(&plan.from);
    files.refresh_entry(&plan.to);
    for path in &plan.foreign_referrers {
        notifications.report_error(Error::new(path, EditorError::StaleReference { old_name: plan.from.name() }));
    }
}
