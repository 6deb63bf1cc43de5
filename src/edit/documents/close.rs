//! Closing documents, discarding their changes, and unloading what is no longer referenced.

use std::collections::BTreeSet;

use super::state::Documents;
use super::store::DocumentStore;
use super::tabs::MapSelection;
use super::workspace::Workspace;
use crate::edit::commands::action::{Action, Prompt};
use crate::edit::commands::outcome::ActionResult;
use crate::edit::files::sync::FileSync;
use crate::edit::project::directory::ProjectDirectory;
use crate::model::{AssetPath, Document};

/// Asks to save the unsaved documents in `store`, if there are any. `create_next_action` gives the action to resume.
pub fn require_all_saved(store: &DocumentStore, create_next_action: impl FnOnce() -> Action) -> ActionResult {
    let paths = store.unsaved_paths();
    if paths.is_empty() {
        return Ok(());
    }
    Err(Prompt::UnsavedChanges { paths, next_action: Box::new(create_next_action()) }.into())
}

/// Closes the tab of `path`, after a prompt for the unsaved changes that would be lost.
pub fn close_document(workspace: &mut Workspace<'_>, path: &AssetPath) -> ActionResult {
    let Documents { store, history } = &mut *workspace.documents;
    // A never-saved sheet that another map references stays loaded without a tab, and is saved or discarded with that
    // map.
    let is_retained = |candidate: &AssetPath| {
        !store.has_file(candidate) && store.find_dependents(candidate).iter().any(|dependent| dependent != path)
    };
    let dependencies = store.assets().documents.get(path).map_or_default(Document::dependencies);
    let orphans = dependencies
        .into_iter()
        .filter(|dependency| !store.has_file(dependency) && workspace.tabs.find_index(dependency).is_none());
    let affected_paths = history.find_related_paths(path).into_iter().chain([path.clone()]).chain(orphans);
    let unsaved_paths: BTreeSet<_> =
        affected_paths.filter(|candidate| store.is_unsaved(candidate) && !is_retained(candidate)).collect();
    if !unsaved_paths.is_empty() {
        let next_action = Box::new(Action::Close(path.clone()));
        return Err(Prompt::UnsavedChanges { paths: unsaved_paths.into_iter().collect(), next_action }.into());
    }
    workspace.tools.cancel_gesture();
    workspace.tabs.close_tab(path);
    if store.assets().map(path).is_some() && history.find_related_paths(path).is_empty() {
        store.remove_document(path);
    }
    Ok(())
}

pub fn discard_changes(workspace: &mut Workspace<'_>, files: &mut FileSync, paths: &[AssetPath]) {
    workspace.tools.cancel_gesture();
    let Documents { store, history } = &mut *workspace.documents;
    for path in paths {
        history.remove_document(path);
        store.revert_to_saved(path);
        files.schedule_recheck(store, path);
        if !store.has_file(path) {
            store.remove_document(path);
            workspace.tabs.close_tab(path);
        }
        if let Some((tab, map)) = workspace.tabs.get_mut(path).zip(store.assets().map(path)) {
            tab.selection = MapSelection::for_map(map);
        }
    }
}

/// Frees the projects other than `current_project` that are no longer in use, and the unreferenced images. Returns
/// `true` if a project was freed.
pub fn unload_unused_assets(workspace: &mut Workspace<'_>, current_project: Option<&ProjectDirectory>) -> bool {
    let unused_documents =
        current_project.map_or_default(|current| find_documents_of_unused_projects(workspace, current));
    for path in &unused_documents {
        workspace.unload_document(path);
    }
    workspace.documents.free_unused_images();
    !unused_documents.is_empty()
}

/// Returns the documents of previously opened projects that are no longer in use. They stay loaded when opening a
/// single file switches projects.
fn find_documents_of_unused_projects(workspace: &Workspace<'_>, current: &ProjectDirectory) -> Vec<AssetPath> {
    let documents = &workspace.assets().documents;
    let is_project = |path: &&AssetPath| matches!(documents.get(path), Some(Document::Project(_)));
    let mut unused = Vec::new();
    for project_file in documents.keys().filter(is_project).filter(|path| **path != current.project_file) {
        let is_member =
            |path: &AssetPath| path.starts_with(project_file.directory()) && !path.starts_with(current.root());
        let is_used = |(path, document): (&AssetPath, &Document)| match is_member(path) {
            true => workspace.tabs.find_index(path).is_some() || workspace.documents.store.is_unsaved(path),
            false => document.dependencies().iter().any(is_member),
        };
        if !documents.iter().any(is_used) && !workspace.tools.referenced_paths().iter().any(is_member) {
            unused.extend(documents.keys().filter(|path| is_member(path)).cloned());
        }
    }
    unused
}
