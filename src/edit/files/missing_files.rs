//! Relinking of documents to images, tilesets and character sheets that have moved.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::relocation::detection::create_relocation_prompt;
use super::sync::FileSync;
use crate::edit::commands::action::Prompt;
use crate::edit::commands::outcome::ActionResult;
use crate::edit::documents::store::DocumentStore;
use crate::edit::documents::workspace::Workspace;
use crate::edit::jobs::job_queue::JobKind;
use crate::edit::jobs::output::{EditorJobs, JobOutput};
use crate::edit::jobs::payloads::LocatedFiles;
use crate::edit::notifications::state::Notifications;
use crate::edit::notifications::status::StatusMessage;
use crate::edit::recovery::prompts::RecoveryPrompt;
use crate::error::EditorError;
use crate::format::{self, Disk, Error, FileKind, Loaded, SavePlan};
use crate::model::{AssetPath, Document};

fn list_references(document: &Document) -> impl Iterator<Item = AssetPath> {
    document.dependencies().into_iter().chain(document.image_paths().into_iter().cloned())
}

/// Returns the files that loaded documents reference but that are not loaded or no longer exist.
fn find_missing_files(store: &DocumentStore, files: &FileSync) -> BTreeSet<AssetPath> {
    let referenced = store.assets().documents.values().flat_map(list_references);
    // A file that was deleted on disk stays in memory.
    let is_loaded = |path: &AssetPath| {
        (store.contains(path) || store.assets().images.contains_key(path)) && !files.missing_files.contains(path)
    };
    referenced.filter(|path| !is_loaded(path)).collect()
}

/// Returns the prompt that asks for the first missing directory or file.
pub fn create_locate_prompt(store: &DocumentStore, files: &mut FileSync) -> Result<Prompt, StatusMessage> {
    if let Some(directory) = store.assets().documents.keys().find_map(|path| files.find_missing_ancestor(store, path)) {
        return Ok(create_relocation_prompt(store, files, directory, None));
    }
    let path = find_missing_files(store, files).pop_first().ok_or(StatusMessage::NothingMissing)?;
    Ok(Prompt::Recovery(RecoveryPrompt::LocateFile(path)))
}

/// Loads `chosen_path` as the replacement of `missing`. Files usually move together, so the other missing files of that
/// directory are searched for next to `chosen_path`.
pub fn locate_files(
    store: &DocumentStore,
    files: &FileSync,
    jobs: &mut EditorJobs,
    missing: AssetPath,
    chosen_path: AssetPath,
) -> ActionResult {
    if FileKind::from_path(&missing).is_some_and(|kind| FileKind::from_path(&chosen_path) != Some(kind)) {
        return Err(Error::new(&chosen_path, EditorError::WrongFileKind { missing_name: missing.name() }).into());
    }
    let mut siblings = find_missing_files(store, files);
    siblings.retain(|sibling| *sibling != missing && sibling.directory() == missing.directory());
    jobs.spawn_job(JobKind::Read, &chosen_path.clone(), move || {
        let loaded = load_asset(&chosen_path)?;
        let load_sibling = |old_path: AssetPath| {
            let candidate = chosen_path.resolve(old_path.name());
            Some((load_asset(&candidate).ok()?, (old_path, candidate)))
        };
        let (loaded_files, moves) =
            siblings.into_iter().filter_map(load_sibling).chain([(loaded, (missing, chosen_path.clone()))]).unzip();
        Ok(JobOutput::FilesLocated(LocatedFiles { chosen_path, loaded_files, moves }))
    });
    Ok(())
}

/// Replaces the references to the old paths of `located`, as one undo step.
pub fn relink_files(
    workspace: &mut Workspace<'_>,
    files: &mut FileSync,
    notifications: &mut Notifications,
    located: LocatedFiles,
) {
    let LocatedFiles { chosen_path, loaded_files, moves } = located;
    for (old_path, new_path) in &moves {
        files.clear_missing_file_error(notifications, old_path);
        files.watcher.watch_file(new_path);
    }
    for loaded in loaded_files {
        files.merge_loaded(&mut workspace.documents.store, notifications, loaded);
    }
    let plan = SavePlan { moves, ..SavePlan::default() };
    let mut dependents = Vec::new();
    for (path, document) in &workspace.assets().documents {
        if list_references(document).any(|reference| plan.moves.contains_key(&reference)) {
            let mut document = document.clone();
            plan.redirect_paths(&mut document);
            dependents.push((path.clone(), document));
        }
    }
    workspace.commit_separate_step("safety.step_locate", dependents);
    workspace.tools.update_references(&plan.moves);
    notifications.show_status(StatusMessage::FileLocated { name: chosen_path.name() });
}

fn load_asset(path: &AssetPath) -> Result<Loaded, Error> {
    if FileKind::from_path(path) != Some(FileKind::Image) {
        return format::load(&Disk, path);
    }
    let mut loaded = Loaded::default();
    loaded.assets.images.insert(path.clone(), Arc::new(format::load_image(&Disk, path)?));
    Ok(loaded)
}
