//! Autosave files on disk. Each editor process has its own directory, and holds a lock on it while it runs.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use crate::edit::documents::store::DocumentVersion;
use crate::error::EditorError;
use crate::format::{Disk, Error, ErrorKind, Fingerprint, Source, document_to_ron, is_native, write_atomically};
use crate::model::{AssetPath, Document};

const LOCK_FILE_NAME: &str = "lock";
/// The prefix of an autosave's first line. The serialized [`AutosaveHeader`] follows it.
const HEADER_PREFIX: &str = "// Unsaved work on ";

/// The path of an autosave's document, and the fingerprint of the file that its edits are based on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AutosaveHeader {
    pub file: AssetPath,
    pub base: Option<Fingerprint>,
}

/// A snapshot of an unsaved document.
#[derive(Clone, Debug)]
pub struct DocumentSnapshot {
    pub header: AutosaveHeader,
    pub version: DocumentVersion,
}

/// The autosaves of one running editor. The directory exists only while a document is unsaved.
pub struct AutosaveDirectory {
    root: PathBuf,
    locked_directory: Option<(PathBuf, File)>,
    /// Maps each document's path to its autosave's path and the revision written there.
    autosaves: BTreeMap<AssetPath, (AssetPath, Option<u64>)>,
    next_id: u64,
}

impl AutosaveDirectory {
    pub fn new(root: PathBuf) -> Self {
        Self { root, locked_directory: None, autosaves: BTreeMap::new(), next_id: 0 }
    }

    pub fn is_up_to_date(&self, DocumentSnapshot { header, version }: &DocumentSnapshot) -> bool {
        self.autosaves.get(&header.file).is_some_and(|(_, revision)| *revision == Some(version.revision))
    }

    /// Writes the autosave of `snapshot`. Its relative paths resolve to the original assets, so it loads like any
    /// document.
    pub fn write_snapshot(&mut self, snapshot: &DocumentSnapshot) -> Result<(), Error> {
        let DocumentSnapshot { header, version } = snapshot;
        let autosave_path = match self.autosaves.get(&header.file) {
            Some((autosave_path, _)) => autosave_path.clone(),
            None => {
                let directory = self
                    .ensure_directory()
                    .map_err(|error| Error::new(&AssetPath::new(&self.root), ErrorKind::Write { source: error }))?;
                self.next_id += 1;
                // File names can collide and determine the file kind, so each autosave gets a numbered subdirectory.
                let autosave_path =
                    AssetPath::new(directory.join(self.next_id.to_string()).join(autosave_file_name(snapshot)));
                self.autosaves.insert(header.file.clone(), (autosave_path.clone(), None));
                autosave_path
            }
        };
        let header_line = ron::to_string(header)
            .map_err(|error| Error::new(&header.file, EditorError::Serialization { reason: error.to_string() }))?;
        let text = document_to_ron(&autosave_path, &version.document)?;
        write_atomically(&autosave_path, |file| write!(file, "{HEADER_PREFIX}{header_line}\n{text}"))?;
        self.autosaves.insert(header.file.clone(), (autosave_path, Some(version.revision)));
        Ok(())
    }

    /// Deletes the autosaves of documents that are not in `snapshots`, because they were saved or discarded.
    pub fn remove_stale(&mut self, snapshots: &[DocumentSnapshot]) {
        let stale =
            self.autosaves.extract_if(.., |path, _| !snapshots.iter().any(|snapshot| snapshot.header.file == *path));
        for (_, (autosave_path, _)) in stale {
            drop(fs::remove_dir_all(autosave_path.directory()));
        }
        if let Some((directory, lock)) = self.locked_directory.take_if(|_| self.autosaves.is_empty()) {
            drop(lock);
            let _ = fs::remove_dir_all(directory);
        }
    }

    fn ensure_directory(&mut self) -> io::Result<PathBuf> {
        if let Some((directory, _)) = &self.locked_directory {
            return Ok(directory.clone());
        }
        let timestamp = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos();
        let directory = Disk::locate(&self.root).join(format!("{timestamp}-{}", std::process::id()));
        fs::create_dir_all(&directory)?;
        let lock = File::create_new(directory.join(LOCK_FILE_NAME))?;
        // Autosaves are still written on a file system that does not support locks.
        let _ = lock.try_lock();
        Ok(self.locked_directory.insert((directory, lock)).0.clone())
    }
}

fn autosave_file_name(DocumentSnapshot { header, version }: &DocumentSnapshot) -> String {
    match version.document {
        _ if is_native(&header.file) => header.file.name(),
        Document::Map(_) => format!("{}.map.ron", header.file.stem()),
        _ => format!("{}.tileset.ron", header.file.stem()),
    }
}

/// An autosave of an editor that is no longer running. It holds its directory's lock, so no other editor can claim it.
#[derive(Clone, Debug)]
pub struct OrphanedAutosave {
    pub header: AutosaveHeader,
    pub autosave_path: AssetPath,
    pub modified: SystemTime,
    _lock: std::sync::Arc<File>,
}

impl OrphanedAutosave {
    /// Returns the orphaned autosaves under `root`, oldest first.
    pub fn find_all(root: &Path) -> Vec<Self> {
        let directories = Disk.list(&Disk::locate(root)).into_iter().flatten();
        let mut orphans: Vec<_> =
            directories.filter_map(|directory| Self::claim_directory(&directory)).flatten().collect();
        orphans.sort_by_key(|orphan| orphan.modified);
        orphans
    }

    fn claim_directory(directory: &Path) -> Option<Vec<Self>> {
        // An empty directory may belong to an editor that has just created it and has not locked it yet.
        list_autosaves(directory).next()?;
        let lock = File::options().append(true).create(true).open(directory.join(LOCK_FILE_NAME)).ok()?;
        if matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
            return None;
        }
        let lock = std::sync::Arc::new(lock);
        let read_orphan = |autosave_path: AssetPath| {
            let header_line = BufReader::new(File::open(&autosave_path).ok()?).lines().next()?.ok()?;
            let header = ron::from_str(header_line.strip_prefix(HEADER_PREFIX)?).ok()?;
            Some(Self {
                header,
                modified: autosave_path.metadata().ok()?.modified().ok()?,
                autosave_path,
                _lock: lock.clone(),
            })
        };
        Some(list_autosaves(directory).filter_map(read_orphan).collect())
    }

    /// Deletes the autosave, and also its editor's directory if no other autosave remains.
    pub fn delete_files(self) {
        let autosave_directory = self.autosave_path.directory().to_owned();
        let _ = fs::remove_dir_all(&autosave_directory);
        drop(self);
        if let Some(directory) =
            autosave_directory.parent().filter(|directory| list_autosaves(directory).next().is_none())
        {
            let _ = fs::remove_dir_all(directory);
        }
    }
}

fn list_autosaves(directory: &Path) -> impl Iterator<Item = AssetPath> + use<> {
    Disk.list(directory)
        .into_iter()
        .flatten()
        .flat_map(|subdirectory| Disk.list(&subdirectory).unwrap_or_default())
        .filter(is_native)
}
