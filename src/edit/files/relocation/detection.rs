//! Detecting that a directory with open files was moved or deleted, before a write recreates it.

use std::collections::BTreeSet;
use std::path::Path;

use super::types::{MissingDirectory, Relocation};
use crate::edit::commands::action::{Action, Prompt};
use crate::edit::commands::command::Command;
use crate::edit::documents::store::DocumentStore;
use crate::edit::files::file_state::FileId;
use crate::edit::files::sync::FileSync;
use crate::edit::recovery::prompts::{RecoveryAction, RecoveryPrompt};
use crate::format::Disk;
use crate::model::{AssetPath, Assets, Document};

/// Limits on the search for a moved directory, which runs on the UI thread.
const MAX_SEARCH_ENTRIES: usize = 20_000;
const MAX_SEARCH_DEPTH: usize = 3;

/// Returns the missing directory that `action` would recreate or read from. `active` is the path of the active tab.
/// Saves are checked by [`find_directory_blocking_save`].
pub fn find_blocking_directory(
    store: &DocumentStore,
    files: &FileSync,
    active: Option<&AssetPath>,
    action: &Action,
) -> Option<AssetPath> {
    let paths = match action {
        Action::Export { request, .. } => [Some(&request.output_path), None],
        Action::RunCommand(Command::Export) => {
            [active.and_then(|map| Some(&files.last_exports.get(map)?.output_path)), None]
        }
        Action::Pack { output_path: to, .. } => [files.project_file(), Some(to)],
        Action::Import { output_directory, .. } => {
            return files.find_missing_ancestor(store, &AssetPath::new(output_directory.join("project.ron")));
        }
        Action::MoveFile { from, to, .. } => [Some(from), Some(to)],
        Action::DeleteFile(path) | Action::Recovery(RecoveryAction::TrustExportDirectory { map: path, .. }) => {
            [Some(path), None]
        }
        Action::SaveDownscaledImage | Action::CopyImageIntoProject => [active, None],
        _ => return None,
    };
    paths.into_iter().flatten().find_map(|path| files.find_missing_ancestor(store, path))
}

/// Returns the missing directory that blocks saving the document `from` as `to`, along with `related_paths`.
pub fn find_directory_blocking_save(
    store: &DocumentStore,
    files: &FileSync,
    from: &AssetPath,
    to: &AssetPath,
    related_paths: &[AssetPath],
) -> Option<AssetPath> {
    // A copy that is saved elsewhere would reference its dependencies at paths that no longer exist.
    let dependencies = store.assets().documents.get(from).map_or_default(Document::dependencies);
    let source = || {
        let directory = files.find_missing_ancestor(store, from)?;
        dependencies.iter().any(|path| path.starts_with(&directory)).then_some(directory)
    };
    related_paths.iter().chain([to]).find_map(|path| files.find_missing_ancestor(store, path)).or_else(source)
}

/// Returns the prompt that asks for the new location of the directory `path`. `blocked_action` resumes afterwards.
pub fn create_relocation_prompt(
    store: &DocumentStore,
    files: &mut FileSync,
    path: AssetPath,
    blocked_action: Option<Action>,
) -> Prompt {
    let suggestion = files.watcher.directory_id(&path).and_then(|id| find_directory_by_id(&path, id));
    let suggestion =
        suggestion.filter(|to| files.plan_relocation(store.assets(), &path, to).is_some_and(|plan| !plan.writes_files));
    files.blocked_action = blocked_action.map(Box::new);
    Prompt::Recovery(RecoveryPrompt::DirectoryMoved(MissingDirectory { path, suggestion }))
}

impl FileSync {
    /// Returns how `destination` replaces the `missing` directory, or `None` if it holds only unrelated files.
    pub fn plan_relocation(&self, assets: &Assets, missing: &AssetPath, destination: &AssetPath) -> Option<Relocation> {
        if !destination.exists() || destination.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
            return Some(Relocation { from: missing.clone(), to: destination.clone(), writes_files: true });
        }
        let project_files = self.directory.iter().flat_map(|project| &project.files).map(|(_, path)| path);
        let files: BTreeSet<_> = project_files.chain(assets.documents.keys()).chain(assets.images.keys()).collect();
        let contains_project_file = |from: &Path| {
            let mut suffixes = files.iter().filter_map(|file| file.strip_prefix(from).ok());
            // Every project has a `project.ron`, so that name identifies none.
            suffixes.any(|suffix| !suffix.ends_with("project.ron") && destination.join(suffix).is_file())
        };
        // The user may choose the project directory although one of its ancestors is what moved.
        let project_ancestors = self.directory.iter().flat_map(|project| project.root().ancestors());
        let mut candidates = project_ancestors.filter(|path| path.starts_with(missing)).chain([&**missing]);
        let is_same_directory = FileId::from_directory(destination)
            .is_some_and(|id| id.is_unique() && self.watcher.directory_id(missing) == Some(id));
        let mut from =
            if is_same_directory { &**missing } else { candidates.find(|path| contains_project_file(path))? };
        let mut to = &**destination;
        while from != &**missing && from.file_name() == to.file_name() {
            (from, to) = from.parent().zip(to.parent())?;
        }
        Some(Relocation { from: AssetPath::new(from), to: AssetPath::new(to), writes_files: false })
    }
}

/// Searches around `old_path` for the directory with `id`, nearest first. Hidden directories such as the trash are skipped.
fn find_directory_by_id(old_path: &Path, id: FileId) -> Option<AssetPath> {
    let roots = old_path.ancestors().skip(1).take(2).filter(|_| id.is_unique());
    let searches = roots.flat_map(|root| (1..=MAX_SEARCH_DEPTH).map(move |depth| (root, depth)));
    let entries = searches.flat_map(|(root, depth)| {
        let is_searched = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_type().is_dir() || Disk::should_search(entry.path())
        };
        walkdir::WalkDir::new(root).max_depth(depth).into_iter().filter_entry(is_searched).flatten()
    });
    let mut directories = entries.take(MAX_SEARCH_ENTRIES).filter(|entry| entry.file_type().is_dir());
    directories.find(|entry| FileId::from_directory(entry.path()) == Some(id)).map(|entry| AssetPath::new(entry.path()))
}
