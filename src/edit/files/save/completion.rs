//! The update of documents, tabs and undo steps after a save.

use std::collections::BTreeMap;

use crate::edit::commands::action::Action;
use crate::edit::commands::outcome::ActionResult;
use crate::edit::documents::store::DocumentVersion;
use crate::edit::documents::workspace::Workspace;
use crate::edit::files::file_state::DiskState;
use crate::edit::files::sync::FileSync;
use crate::edit::notifications::problem::ProblemContext;
use crate::edit::notifications::state::Notifications;
use crate::edit::notifications::status::StatusMessage;
use crate::format::{Disk, Error, Fingerprint, Loaded, SavePlan, Source, is_native};
use crate::model::{AssetPath, Document};

pub struct SaveOutput {
    /// The path to which the main document was saved.
    pub path: AssetPath,
    pub result: Result<SavePlan, Error>,
    /// The version of each saved document, with its path before the save.
    pub versions: Vec<(DocumentVersion, AssetPath)>,
    /// The saved map as read back, if the save relinked it to other files.
    pub relinked: Option<Loaded>,
    pub written_fingerprints: BTreeMap<AssetPath, Option<Fingerprint>>,
    pub history_errors: Vec<Error>,
    pub next_action: Option<Box<Action>>,
}

/// Marks the documents of `output` as saved, and returns the action to run next.
pub fn complete_save(
    workspace: &mut Workspace<'_>,
    files: &mut FileSync,
    notifications: &mut Notifications,
    output: SaveOutput,
) -> ActionResult<Option<Action>> {
    notifications
        .report_errors(output.history_errors.into_iter().map(|source| ProblemContext::HistoryBackupFailed { source }));
    let mut plan = output.result?;
    for path in plan.relinks.keys() {
        files.clear_missing_file_error(notifications, path);
    }
    notifications.report_warnings(std::mem::take(&mut plan.forked_tilesets));
    workspace.tools.update_references(&plan.relinks);
    apply_save_plan(workspace, files, plan, &output.path, output.versions);
    let store = &mut workspace.documents.store;
    if let Some(loaded) = output.relinked {
        files.merge_loaded(store, notifications, loaded);
    }
    // Record the fingerprints from the time of the write, since another program may have modified a file since.
    for (path, fingerprint) in output.written_fingerprints {
        if store.fingerprint(&path) == Disk.fingerprint(&path) {
            store.set_fingerprint(&path, fingerprint);
        }
    }
    notifications.show_status(StatusMessage::Saved { name: output.path.name() });
    Ok(output.next_action.map(|action| *action))
}

fn apply_save_plan(
    workspace: &mut Workspace<'_>,
    files: &mut FileSync,
    mut plan: SavePlan,
    main_path: &AssetPath,
    mut versions: Vec<(DocumentVersion, AssetPath)>,
) {
    versions.retain(|(_, path)| !plan.relinks.contains_key(path));
    plan.moves.retain(|old_path, new_path| old_path != new_path);
    let mut already_loaded = Vec::new();
    for (old_path, new_path) in &plan.moves {
        // An imported tileset may resolve to one that is already loaded and may have edits.
        if new_path != main_path && workspace.documents.store.contains(new_path) {
            already_loaded.push(old_path);
            workspace.documents.history.remove_document(old_path);
            workspace.tabs.close_tab(old_path);
        } else {
            rename_document(workspace, old_path, new_path);
        }
        workspace.documents.store.remove_document(old_path);
    }
    let written_paths: Vec<_> = versions.iter().map(|(_, path)| plan.moves.get(path).unwrap_or(path).clone()).collect();
    update_references(workspace, &plan, &written_paths);
    for ((mut version, _), path) in
        versions.into_iter().zip(written_paths).filter(|((_, old_path), _)| !already_loaded.contains(&old_path))
    {
        if !plan.moves.is_empty() {
            plan.redirect_paths(&mut version.document);
        }
        workspace.documents.store.mark_saved(&path, version, DiskState::read(&path));
        files.watcher.watch_file(&path);
        files.refresh_entry(&path);
    }
}

fn rename_document(workspace: &mut Workspace<'_>, old_path: &AssetPath, new_path: &AssetPath) {
    workspace.documents.history.remove_document(new_path);
    if let Some(version) = workspace.documents.store.version(old_path) {
        workspace.documents.store.set_version(new_path, version);
    }
    let tab = workspace.tabs.get_mut(old_path).map(|tab| &mut tab.path);
    let changes = workspace.documents.history.changes_mut().map(|change| &mut change.path);
    for path in tab.into_iter().chain(changes).filter(|path| *path == old_path) {
        *path = new_path.clone();
    }
    if workspace.tabs.last_map.as_ref() == Some(old_path) {
        workspace.tabs.last_map = Some(new_path.clone());
    }
}

/// Applies the moves in `plan` to the references in all loaded documents and undo steps.
fn update_references(workspace: &mut Workspace<'_>, plan: &SavePlan, written_paths: &[AssetPath]) {
    let is_affected = |path: &AssetPath, document: &Document| {
        plan.moves.values().any(|new_path| new_path == path)
            || document.dependencies().iter().any(|dependency| plan.moves.contains_key(dependency))
    };
    for change in workspace.documents.history.changes_mut() {
        let versions = [&mut change.before, &mut change.after].into_iter();
        for version in versions.filter(|version| is_affected(&change.path, &version.document)) {
            plan.redirect_paths(&mut version.document);
        }
    }
    let documents = workspace.assets().documents.iter().filter(|(path, document)| is_affected(path, document));
    for path in documents.map(|(path, _)| path.clone()).collect::<Vec<_>>() {
        let Some(mut version) = workspace.documents.store.version(&path) else { continue };
        plan.redirect_paths(&mut version.document);
        // The document's file still references the old path, so mark it as unsaved.
        let version = if is_native(&path) && !written_paths.contains(&path) {
            workspace.documents.store.create_version(version.document)
        } else {
            version
        };
        workspace.set_version(&path, version);
    }
    workspace.tools.update_references(&plan.moves);
}
