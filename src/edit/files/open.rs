//! Opening of projects, documents and images.

use super::load::{load_and_activate, load_document};
use super::sync::FileSync;
use crate::compose::Scene;
use crate::edit::commands::action::Action;
use crate::edit::commands::outcome::ActionResult;
use crate::edit::documents::close::require_all_saved;
use crate::edit::documents::store::DocumentStore;
use crate::edit::jobs::continuation::Continuation;
use crate::edit::jobs::job_queue::JobKind;
use crate::edit::jobs::output::{EditorJobs, JobOutput};
use crate::edit::jobs::payloads::{DetectedSheet, ProjectScan};
use crate::edit::notifications::state::Notifications;
use crate::edit::project::directory::ProjectDirectory;
use crate::edit::project::sample;
use crate::edit::settings::Settings;
use crate::edit::sheets::{create_sheet_document, detect_sheet_kind, inspect_image};
use crate::format::{self, Disk, FileKind};
use crate::model::AssetPath;

/// Starts the jobs that open files. It changes no document.
pub struct FileOpener<'a> {
    pub store: &'a DocumentStore,
    pub files: &'a mut FileSync,
    pub jobs: &'a mut EditorJobs,
    /// The current scene, whose sprites the next one reuses.
    pub scene: Option<&'a Scene>,
}

impl FileOpener<'_> {
    /// Opens a project or a document, or creates a sheet from an image.
    pub fn open_path(&mut self, path: &AssetPath) {
        let kind = FileKind::from_path(path);
        if path.is_dir() || kind == Some(FileKind::Project) {
            self.open_project(path, true);
        } else if kind == Some(FileKind::Image) {
            self.create_sheet(path, None, None);
        } else if self.store.contains(path) {
            self.activate_path(path, None);
        } else {
            self.open_document(path, None);
        }
    }

    /// Opens the document at `path` together with its project, and then runs `continuation`.
    pub fn open_document(&mut self, path: &AssetPath, continuation: Option<Continuation>) {
        if self.files.directory.as_ref().is_none_or(|directory| !path.starts_with(directory.root())) {
            self.open_project(path, false);
        }
        self.activate_path(path, continuation);
    }

    /// Loads and activates the document at `path` within the current project, and then runs `continuation`.
    pub fn activate_path(&mut self, path: &AssetPath, continuation: Option<Continuation>) {
        load_and_activate(self.store, self.jobs, self.scene, path, continuation);
    }

    /// Creates a tileset or character sheet from the image at `path`, and then runs `continuation`. If `kind` is `None`,
    /// it is detected from the pixels.
    pub fn create_sheet(&mut self, path: &AssetPath, kind: Option<FileKind>, continuation: Option<Continuation>) {
        if self.files.directory.is_none() {
            self.open_project(path, false);
        }
        self.files.watcher.watch_file(path);
        let image_path = path.clone();
        self.jobs.spawn_job(JobKind::Read, path, move || {
            let image = format::load_image(&Disk, &image_path)?;
            let inspection = inspect_image(&image_path, &image);
            let kind = kind.unwrap_or_else(|| detect_sheet_kind(&image_path, &inspection));
            let document = create_sheet_document(kind, &image_path, &inspection);
            Ok(JobOutput::SheetDetected(DetectedSheet { image_path, image, document, continuation }))
        });
    }

    /// Adds the tileset at `path` to the most recently active map. An image path creates a new tileset first.
    pub fn add_tileset(&mut self, path: &AssetPath) {
        let continuation = Some(Continuation::AddTilesetToMap);
        if FileKind::from_path(path) == Some(FileKind::Image) {
            self.create_sheet(path, Some(FileKind::Tileset), continuation);
        } else {
            load_document(self.store, self.jobs, path, continuation);
        }
    }

    fn open_project(&mut self, path: &AssetPath, is_explicit: bool) {
        let requested_path = path.clone();
        self.jobs.spawn_job(JobKind::Read, path, move || {
            let (directory, settings_error) = ProjectDirectory::from_path(&requested_path);
            // The palette lists every character sheet. Load errors are reported only when the sheet is opened or used.
            let characters = directory
                .files_of_kind(FileKind::Character)
                .filter_map(|sheet| format::load(&Disk, sheet).ok())
                .collect();
            Ok(JobOutput::ProjectScanned(ProjectScan {
                requested_path,
                is_explicit,
                directory,
                settings_error,
                characters,
            }))
        });
    }
}

/// Installs the sample project in `settings.sample_home`, and then opens it.
pub fn open_sample(jobs: &mut EditorJobs, settings: &Settings) {
    let install_directory = Disk::locate(&settings.sample_home);
    jobs.spawn_job(JobKind::Write, &install_directory.clone(), move || {
        sample::install_sample(&install_directory).map(JobOutput::SampleInstalled)
    });
}

impl ProjectScan {
    /// Returns `true` if the current project stays open: the requested file is missing, or belongs to no project.
    pub fn is_irrelevant(&self, files: &FileSync) -> bool {
        !self.is_explicit
            && (!self.requested_path.exists() || files.directory.is_some() && !self.directory.project_file.exists())
    }

    /// Returns whether the scanned project replaces the current session. If so, first prompts for unsaved changes.
    pub fn check_replacement(&self, store: &DocumentStore, files: &FileSync) -> ActionResult<bool> {
        let is_replacement =
            self.is_explicit && files.project_file().is_some_and(|current| *current != self.directory.project_file);
        if is_replacement {
            require_all_saved(store, || Action::Open(self.requested_path.clone()))?;
        }
        Ok(is_replacement)
    }

    /// Makes the scanned project the current one. Returns the map to activate.
    pub fn enter_project(
        self,
        store: &mut DocumentStore,
        files: &mut FileSync,
        notifications: &mut Notifications,
        settings: &mut Settings,
    ) -> Option<AssetPath> {
        let Self { requested_path, is_explicit, directory, settings_error, characters } = self;
        notifications.report_errors(settings_error);
        for mut loaded in characters {
            loaded.errors.clear();
            files.merge_loaded(store, notifications, loaded);
        }
        files.watcher.watch_file(&directory.project_file);
        let is_image = FileKind::from_path(&requested_path) == Some(FileKind::Image);
        let is_project = directory.project_file.exists() || is_image;
        settings.last = Some(if is_project { AssetPath::new(directory.root()) } else { requested_path });
        notifications.report_errors(settings.save().err());
        files.directory.insert(directory).initial_map().filter(|_| is_explicit).cloned()
    }
}
