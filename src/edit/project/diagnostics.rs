//! Project diagnostics. They are computed by the same code as `mapchip check`, and only while their panel is visible.

use crate::check::{Diagnostic, check};
use crate::edit::documents::store::DocumentStore;
use crate::edit::files::sync::FileSync;
use crate::edit::jobs::job_queue::{JobKind, JobQueue, RepaintCallback};
use crate::format::{Disk, FileKind, is_native};
use crate::model::AssetPath;

pub struct DiagnosticCache {
    /// `None` until the first check has finished.
    pub results: Option<Vec<Diagnostic>>,
    /// The cache key: each checked file with its revision if it is loaded, and the number of loaded images.
    checked_inputs: (Vec<(AssetPath, Option<u64>)>, usize),
    pub jobs: JobQueue<Vec<Diagnostic>>,
}

impl DiagnosticCache {
    pub fn new(repaint_callback: RepaintCallback) -> Self {
        Self { results: None, checked_inputs: Default::default(), jobs: JobQueue::new(repaint_callback) }
    }

    pub fn invalidate_results(&mut self) {
        self.checked_inputs = Default::default();
    }

    /// Stores the result of a completed check, and starts another if `is_visible` is `true` and a file has changed.
    pub fn update_results(&mut self, store: &DocumentStore, files: &FileSync, is_visible: bool) {
        self.results = self.jobs.take_output().or(self.results.take());
        if !is_visible {
            return self.invalidate_results();
        }
        if self.jobs.is_running() {
            return;
        }
        let kinds = [FileKind::Map, FileKind::Tileset, FileKind::Character, FileKind::Project];
        let paths = kinds.into_iter().flat_map(|kind| files.list_files(store, kind));
        let paths: Vec<_> = paths.filter(|path| is_native(path) || store.contains(path)).cloned().collect();
        let revisions = paths.iter().map(|path| (path.clone(), store.version(path).map(|version| version.revision)));
        let inputs = (revisions.collect::<Vec<_>>(), store.assets().images.len());
        if inputs == self.checked_inputs {
            return;
        }
        self.checked_inputs = inputs;
        let assets = store.assets().clone();
        let project = files.project_file().cloned().zip(files.project(&assets).cloned());
        let job_path = files.project_file().cloned().unwrap_or_else(|| AssetPath::new(""));
        self.jobs.spawn_job(JobKind::Read, &job_path, move || {
            Ok(check(&Disk, &assets, project.as_ref().map(|(file, project)| (file, project)), &paths))
        });
    }
}
