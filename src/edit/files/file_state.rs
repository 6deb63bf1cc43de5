//! File metadata that detects changes missed by size and modification time, and a thread that polls it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::Metadata;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use crate::format::{Disk, Fingerprint, Source};
use crate::model::AssetPath;

const MIN_POLL_INTERVAL: Duration = Duration::from_millis(500);
/// The poller sleeps this many times as long as a scan took, which bounds its CPU share in a large project.
const POLL_BACKOFF_FACTOR: u32 = 100;

/// Identifies a file or directory across renames within one file system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileId {
    /// The device and inode numbers, on Unix.
    inode: Option<(u64, u64)>,
    /// Distinguishes a reused inode number, and is the only identifier on other systems.
    created: Option<SystemTime>,
}

impl FileId {
    /// Returns `None` unless `path` is a directory.
    pub fn from_directory(path: &Path) -> Option<Self> {
        path.metadata().ok().filter(Metadata::is_dir).map(|metadata| FileState::from(metadata).id)
    }

    /// Returns `false` if the file system provides neither inode numbers nor creation times.
    pub fn is_unique(self) -> bool {
        self.inode.is_some() || self.created.is_some()
    }
}

/// Changes when a file is written or replaced, even if its size and modification time are preserved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileState {
    id: FileId,
    length: u64,
    modified: Option<SystemTime>,
    /// The Unix `ctime` in seconds and nanoseconds, which no program can set.
    status_changed: Option<(i64, i64)>,
}

impl FileState {
    /// Reads the state of `path`, following symbolic links. Returns `None` if `path` does not exist.
    pub fn read(path: &Path) -> Option<Self> {
        path.metadata().ok().map(Self::from)
    }
}

impl From<Metadata> for FileState {
    fn from(metadata: Metadata) -> Self {
        #[cfg(unix)]
        let (inode, status_changed) = {
            use std::os::unix::fs::MetadataExt;
            (Some((metadata.dev(), metadata.ino())), Some((metadata.ctime(), metadata.ctime_nsec())))
        };
        #[cfg(not(unix))]
        let (inode, status_changed) = (None, None);
        let id = FileId { inode, created: metadata.created().ok() };
        Self { id, length: metadata.len(), modified: metadata.modified().ok(), status_changed }
    }
}

/// What was observed of a document's file when it was read or written. The default is a file that does not exist.
#[derive(Clone, Copy, Debug, Default)]
pub struct DiskState {
    pub fingerprint: Option<Fingerprint>,
    pub file_state: Option<FileState>,
}

impl DiskState {
    pub fn read(path: &AssetPath) -> Self {
        Self { fingerprint: Disk.fingerprint(path), file_state: FileState::read(path) }
    }
}

type StateMap = BTreeMap<AssetPath, Option<FileState>>;

/// The last observed state of each watched file, shared with the polling thread.
#[derive(Default)]
pub struct FileStateCache(Mutex<StateMap>);

impl FileStateCache {
    pub fn lock(&self) -> MutexGuard<'_, StateMap> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns the files that differ from their recorded states, with their current states.
    pub fn find_changes(&self) -> StateMap {
        // The lock is not held during I/O, which can block on a network drive.
        let mut states = self.lock().clone();
        states.retain(|path, state| std::mem::replace(state, FileState::read(path)) != *state);
        states
    }

    /// Calls `on_change` from a new thread with the changed files, until `self` is dropped.
    pub fn spawn_poller(self: &Arc<Self>, on_change: impl Fn(BTreeSet<AssetPath>) + Send + 'static) {
        let states = Arc::downgrade(self);
        std::thread::spawn(move || {
            let mut previous_changes = StateMap::new();
            loop {
                let start = Instant::now();
                let Some(changes) = states.upgrade().map(|states| states.find_changes()) else { return };
                let interval = MIN_POLL_INTERVAL.max(start.elapsed() * POLL_BACKOFF_FACTOR);
                // A file that is still being written differs between two scans.
                let stable = changes.iter().filter(|(path, state)| previous_changes.get(path) == Some(state));
                let paths: BTreeSet<_> = stable.map(|(path, _)| path.clone()).collect();
                if !paths.is_empty() {
                    on_change(paths);
                }
                previous_changes = changes;
                std::thread::sleep(interval);
            }
        });
    }
}
