//! Detection of file changes by other programs. System notifications are fast, and polling finds what they miss:
//! targets of symbolic links, replaced directories and network drives.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::file_state::{FileId, FileState, FileStateCache};
use crate::edit::jobs::job_queue::RepaintCallback;
use crate::model::AssetPath;

/// Image editors write a file in several chunks, so a change is reported after no events arrive for this interval.
const DEBOUNCE_INTERVAL: Duration = Duration::from_millis(150);

pub struct FileWatcher {
    /// `None` if the system watcher could not be created. Saving still checks for external changes.
    system_watcher: Option<RecommendedWatcher>,
    directories: BTreeSet<PathBuf>,
    notified_changes: Receiver<BTreeSet<AssetPath>>,
    file_states: Arc<FileStateCache>,
    /// The files that the polling thread found changed.
    polled_changes: Receiver<BTreeSet<AssetPath>>,
    /// The ancestors of watched files, as they were when they last existed.
    directory_ids: BTreeMap<PathBuf, FileId>,
    /// Files to report as changed although no notification arrived.
    pending_rechecks: BTreeSet<AssetPath>,
    repaint_callback: RepaintCallback,
}

impl FileWatcher {
    pub fn new(repaint_callback: RepaintCallback) -> Self {
        let ((event_sender, event_receiver), (batch_sender, notified_changes)) = (channel::<AssetPath>(), channel());
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let paths = event.into_iter().filter(|event| !event.kind.is_access()).flat_map(|event| event.paths);
            for path in paths {
                drop(event_sender.send(AssetPath::new(path)));
            }
        });
        let notify_ui = repaint_callback.clone();
        std::thread::spawn(move || {
            while let Ok(first) = event_receiver.recv() {
                // Bound the batch, so that a directory with continuous events, such as from a log file, is still
                // reported.
                let rest = std::iter::from_fn(|| event_receiver.recv_timeout(DEBOUNCE_INTERVAL).ok()).take(64);
                let _ = batch_sender.send(std::iter::once(first).chain(rest).collect());
                notify_ui();
            }
        });
        let (file_states, (sender, polled_changes)) = (Arc::<FileStateCache>::default(), channel());
        let request_repaint = repaint_callback.clone();
        file_states.spawn_poller(move |paths| {
            let _ = sender.send(paths);
            request_repaint();
        });
        let watcher = watcher.inspect_err(|error| log::warn!("cannot create a file watcher: {error}"));
        let (directories, directory_ids, pending_rechecks) = Default::default();
        Self {
            system_watcher: watcher.ok(),
            directories,
            notified_changes,
            file_states,
            polled_changes,
            directory_ids,
            pending_rechecks,
            repaint_callback,
        }
    }

    /// Returns the id that the directory `path` had, if it has contained a watched file.
    pub fn directory_id(&self, path: &Path) -> Option<FileId> {
        self.directory_ids.get(path).copied()
    }

    /// Stops watching `directory` and everything in it.
    pub fn remove_directory(&mut self, directory: &Path) {
        for path in self.directories.extract_if(.., |path| path.starts_with(directory)) {
            let _ = self.system_watcher.as_mut().map(|watcher| watcher.unwatch(&path));
        }
        self.directory_ids.retain(|path, _| !path.starts_with(directory));
        self.pending_rechecks.retain(|path| !path.starts_with(directory));
        self.file_states.lock().retain(|path, _| !path.starts_with(directory));
    }

    /// Watches `file` through its directory, since programs often save by replacing the file.
    pub fn watch_file(&mut self, file: &AssetPath) {
        self.file_states.lock().entry(file.clone()).or_insert_with(|| FileState::read(file));
        if !self.directories.contains(file.directory()) {
            self.watch_directory(file.directory().to_owned());
        }
    }

    /// Watches `directory`. If it does not exist, as for an embedded tileset, the watch is retried when another of its
    /// files is added.
    fn watch_directory(&mut self, directory: PathBuf) {
        let ids = directory.ancestors().filter_map(|path| Some((path.to_owned(), FileId::from_directory(path)?)));
        self.directory_ids.extend(ids);
        if self
            .system_watcher
            .as_mut()
            .is_some_and(|watcher| watcher.watch(&directory, RecursiveMode::NonRecursive).is_ok())
        {
            self.directories.insert(directory);
        }
    }

    /// Recreates every watch, since deleting and recreating a directory invalidates its watch.
    pub fn renew_watches(&mut self) {
        for directory in std::mem::take(&mut self.directories) {
            let _ = self.system_watcher.as_mut().map(|watcher| watcher.unwatch(&directory));
            self.watch_directory(directory);
        }
    }

    /// Includes `file` in the next result of [`Self::take_changed_paths`].
    pub fn schedule_recheck(&mut self, file: &AssetPath) {
        self.watch_file(file);
        self.pending_rechecks.insert(file.clone());
        (self.repaint_callback)();
    }

    /// Polls every watched file immediately.
    pub fn poll_files(&mut self) {
        self.pending_rechecks.extend(self.file_states.find_changes().into_keys());
        (self.repaint_callback)();
    }

    pub fn take_changed_paths(&mut self) -> BTreeSet<AssetPath> {
        let mut paths: BTreeSet<_> =
            self.notified_changes.try_iter().flatten().chain(std::mem::take(&mut self.pending_rechecks)).collect();
        let polled_paths: BTreeSet<_> = self.polled_changes.try_iter().flatten().collect();
        if !polled_paths.is_empty() {
            // The system did not report these changes, so a directory may have been replaced.
            self.renew_watches();
            for path in polled_paths.iter() {
                self.watch_file(path);
            }
        }
        let mut states = self.file_states.lock();
        paths.extend(polled_paths.into_iter().filter(|path| states.get(path) != Some(&FileState::read(path))));
        for path in &paths {
            if let Some(state) = states.get_mut(path) {
                *state = FileState::read(path);
            }
        }
        paths
    }
}
