//! The state that keeps the documents in memory consistent with their files.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::file_state::DiskState;
use super::watcher::FileWatcher;
use crate::bitmap::Bitmap;
use crate::edit::commands::action::{Action, ExportRequest};
use crate::edit::documents::store::DocumentStore;
use crate::edit::jobs::job_queue::{JobKind, RepaintCallback};
use crate::edit::jobs::output::{EditorJobs, JobOutput};
use crate::edit::notifications::problem::{Problem, SharedMessage};
use crate::edit::notifications::state::Notifications;
use crate::edit::project::directory::ProjectDirectory;
use crate::format::{Disk, Error, FileKind, Fingerprint, Loaded, Source, is_native};
use crate::model::{AssetPath, Assets, Document, ObjectTypes, Project, Stamps};

/// The paths of `project.ron`, `kinds.ron` and `stamps.ron`, which may not exist.
pub struct ConfigPaths {
    pub project: AssetPath,
    pub object_types: AssetPath,
    pub stamps: AssetPath,
}

impl ConfigPaths {
    pub fn into_array(self) -> [AssetPath; 3] {
        [self.project, self.object_types, self.stamps]
    }
}

pub struct FileSync {
    pub directory: Option<ProjectDirectory>,
    /// The referenced files that were reported as missing or unreadable.
    pub missing_files: BTreeSet<AssetPath>,
    /// The most recent export request of each map.
    pub last_exports: BTreeMap<AssetPath, ExportRequest>,
    pub(in crate::edit) watcher: FileWatcher,
    /// The path of the project whose settings, object types and stamps are loaded.
    pub(in crate::edit) loaded_project_file: Option<AssetPath>,
    /// The fingerprint of the last handled external change to each file, so that no change prompts twice.
    pub(super) handled_changes: BTreeMap<AssetPath, Option<Fingerprint>>,
    /// The files that the current save has prompted to overwrite, with their fingerprints at that time.
    pub(super) confirmed_overwrites: Vec<(AssetPath, Option<Fingerprint>)>,
    /// The action that resumes when the prompt for a moved directory is answered.
    pub(super) blocked_action: Option<Box<Action>>,
}

/// Returns `true` if the file at `path` exists and its fingerprint differs from the one recorded in `store`.
pub fn is_changed_externally(store: &DocumentStore, path: &AssetPath) -> bool {
    store.contains(path)
        && Disk.fingerprint(path).is_some_and(|fingerprint| store.fingerprint(path) != Some(fingerprint))
}

impl FileSync {
    pub fn new(repaint_callback: RepaintCallback) -> Self {
        Self {
            directory: None,
            missing_files: BTreeSet::new(),
            last_exports: BTreeMap::new(),
            watcher: FileWatcher::new(repaint_callback),
            loaded_project_file: None,
            handled_changes: BTreeMap::new(),
            confirmed_overwrites: Vec::new(),
            blocked_action: None,
        }
    }

    pub fn project_file(&self) -> Option<&AssetPath> {
        self.directory.as_ref().map(|directory| &directory.project_file)
    }

    pub fn project_root(&self) -> Option<AssetPath> {
        self.directory.as_ref().map(|directory| AssetPath::new(directory.root()))
    }

    pub fn config_paths(&self) -> Option<ConfigPaths> {
        let file = self.project_file()?;
        Some(ConfigPaths {
            project: file.clone(),
            object_types: file.resolve(ObjectTypes::FILE_NAME),
            stamps: file.resolve(Stamps::FILE_NAME),
        })
    }

    /// Returns the project settings, including their unsaved edits in `assets`.
    pub fn project<'a>(&'a self, assets: &'a Assets) -> Option<&'a Project> {
        let directory = self.directory.as_ref()?;
        match assets.documents.get(&directory.project_file) {
            Some(Document::Project(edited)) => Some(edited),
            _ => Some(&directory.project),
        }
    }

    /// Returns the project's files of `kind`, including the documents in `store` that have no file and imported maps.
    pub fn list_files<'a>(&'a self, store: &'a DocumentStore, kind: FileKind) -> BTreeSet<&'a AssetPath> {
        let unlisted = store.assets().documents.keys().filter(|path| {
            (!store.has_file(path) || kind == FileKind::Map && !is_native(path))
                && FileKind::from_path(path) == Some(kind)
        });
        self.directory.iter().flat_map(|directory| directory.files_of_kind(kind)).chain(unlisted).collect()
    }

    /// Updates the file list after `path` was written, created or deleted.
    pub fn refresh_entry(&mut self, path: &AssetPath) {
        if let Some(directory) = &mut self.directory {
            directory.refresh_entry(path);
        }
    }

    /// Rebuilds the project's file list in the background, for use after bulk writes.
    pub fn rescan_directory(&self, jobs: &mut EditorJobs) {
        if let Some(root) = self.project_root() {
            jobs.spawn_job(JobKind::Read, &root.clone(), move || {
                Ok(JobOutput::DirectoryRescanned(ProjectDirectory::from_path(&root).0))
            });
        }
    }

    /// Replaces the file list with that of `scanned`, unless another project was opened during the scan.
    pub fn update_file_list(&mut self, scanned: ProjectDirectory) {
        if let Some(directory) =
            self.directory.as_mut().filter(|directory| directory.project_file == scanned.project_file)
        {
            directory.files = scanned.files;
        }
    }

    /// Schedules the document at `path` to be compared with its file in the next frame, even if that change was already
    /// handled.
    pub fn schedule_recheck(&mut self, store: &DocumentStore, path: &AssetPath) {
        if is_changed_externally(store, path) {
            self.handled_changes.remove(path);
            self.watcher.schedule_recheck(path);
        }
    }

    /// Adds `image`, which is the file at `path`, to `store`, and watches the file.
    pub fn add_image(&mut self, store: &mut DocumentStore, path: &AssetPath, image: Arc<Bitmap>) {
        self.watcher.watch_file(path);
        store.set_image(path.clone(), image);
    }

    /// Adds the documents and images in `loaded` to `store`, and reports its errors and warnings. Those already loaded
    /// are kept, since they may have edits.
    pub fn merge_loaded(&mut self, store: &mut DocumentStore, notifications: &mut Notifications, loaded: Loaded) {
        for (path, document) in loaded.assets.documents {
            if !store.contains(&path) {
                // Watch missing images too, since they may be restored.
                for file in document.image_paths().into_iter().chain([&path]) {
                    self.watcher.watch_file(file);
                }
                store.insert_loaded(&path, document, DiskState::read(&path));
                if let Some(&fingerprint) = loaded.fingerprints.get(&path) {
                    store.set_fingerprint(&path, Some(fingerprint));
                    self.schedule_recheck(store, &path);
                }
            }
        }
        // An image file may have been modified since it was decoded.
        for path in loaded.assets.images.keys().filter(|path| !store.assets().images.contains_key(path)) {
            if loaded.fingerprints.get(path).is_some_and(|&fingerprint| Disk.fingerprint(path) != Some(fingerprint)) {
                self.watcher.schedule_recheck(path);
            }
        }
        store.add_missing_images(loaded.assets.images);
        for error in loaded.errors {
            match error.missing_dependency().cloned() {
                Some(path) => {
                    self.watcher.watch_file(&path);
                    self.report_missing_file(notifications, path, error);
                }
                None => notifications.report_error(error),
            }
        }
        notifications.report_import_warnings(loaded.warnings);
    }

    /// Reports `error`, and records that the file at `path` caused it, so that the UI can offer to locate the file.
    pub fn report_missing_file(&mut self, notifications: &mut Notifications, path: AssetPath, error: Error) {
        self.missing_files.insert(path.clone());
        notifications.add_problem(Problem {
            is_error: true,
            message: SharedMessage::new(error),
            missing_file: Some(path),
        });
    }

    pub fn clear_missing_file_error(&mut self, notifications: &mut Notifications, path: &AssetPath) {
        notifications.problems.retain(|problem| problem.missing_file.as_ref() != Some(path));
        self.missing_files.remove(path);
    }

    /// Returns the outermost ancestor of `file` that existed earlier and does not now.
    pub fn find_missing_ancestor(&self, store: &DocumentStore, file: &AssetPath) -> Option<AssetPath> {
        // A recovered document has a fingerprint, although this process never saw its directory.
        let had_file = is_native(file) && store.fingerprint(file).is_some();
        let missing = file.ancestors().skip(1).take_while(|path| !path.as_os_str().is_empty() && !path.exists());
        missing.filter(|path| had_file || self.watcher.directory_id(path).is_some()).last().map(AssetPath::new)
    }
}
