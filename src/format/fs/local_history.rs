//! Backups of earlier file versions, stored outside the project directory.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::atomic::write_if_changed;
use super::temporary_file::has_contents;
use crate::error::{Error, ErrorKind};
use crate::format::source::{Disk, Source};
use crate::model::AssetPath;

/// The file in each version directory that stores the path of the original file.
const ORIGIN_FILE: &str = "origin.txt";

/// A directory of backups of overwritten and deleted files.
#[derive(Clone, Debug)]
pub struct LocalHistory {
    directory: PathBuf,
    /// The maximum total size in bytes. The most recently added version is retained regardless of its size.
    pub max_bytes: u64,
    /// The maximum number of versions per file.
    pub max_versions: usize,
}

/// One version in a [`LocalHistory`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HistoryEntry {
    /// The path of the original file.
    pub file: AssetPath,
    /// The path of the backup. Paths in its contents are relative to `file`.
    pub backup_path: AssetPath,
    /// The time at which the file was replaced or deleted.
    pub timestamp: SystemTime,
    /// The size of the backup in bytes.
    pub byte_count: u64,
}

impl LocalHistory {
    /// Creates a history in `directory`, which need not exist, limited to 256 MiB and 100 versions per file.
    pub fn new(directory: PathBuf) -> Self {
        Self { directory, max_bytes: 256 << 20, max_versions: 100 }
    }

    /// Backs up the current contents of `path`.
    ///
    /// # Errors
    ///
    /// Returns an error if the file cannot be read or the backup cannot be written.
    pub fn keep(&self, path: &AssetPath) -> Result<(), Error> {
        self.keep_bytes(path, &Disk.bytes(path)?)
    }

    /// Backs up the current contents of each of `paths`. None of these backups is evicted by this call.
    ///
    /// # Errors
    ///
    /// Returns an error if a file cannot be read or a backup cannot be written.
    pub fn keep_files<'a>(&self, paths: impl IntoIterator<Item = &'a AssetPath>) -> Result<(), Error> {
        let backup_paths = paths.into_iter().map(|path| self.add_version(path, &Disk.bytes(path)?));
        let backup_paths = backup_paths.collect::<Result<BTreeSet<_>, _>>()?;
        if !backup_paths.is_empty() {
            self.evict_versions(&backup_paths);
        }
        Ok(())
    }

    /// Backs up the file at `path`, then deletes it.
    ///
    /// # Errors
    ///
    /// Returns an error if either step fails. The file is not deleted without a backup.
    pub fn delete(&self, path: &AssetPath) -> Result<(), Error> {
        self.keep(path)?;
        std::fs::remove_file(path).map_err(|error| Error::new(path, ErrorKind::Write { source: error }))
    }

    /// Stores `bytes` as a version of `path`, unless they equal its newest version.
    ///
    /// # Errors
    ///
    /// Returns an error if the backup cannot be written.
    pub fn keep_bytes(&self, path: &AssetPath, bytes: &[u8]) -> Result<(), Error> {
        self.add_version(path, bytes).map(|backup_path| self.evict_versions(&BTreeSet::from([backup_path])))
    }

    /// Stores `bytes` as a version of `path` and returns the path of the backup.
    fn add_version(&self, path: &AssetPath, bytes: &[u8]) -> Result<AssetPath, Error> {
        let directory = self.directory.join(format!("{:016x}", rustc_hash::FxBuildHasher.hash_one(path)));
        let newest = read_versions(&directory).into_iter().next();
        if let Some(newest) = newest.as_ref().filter(|newest| has_contents(&newest.backup_path, bytes)) {
            return Ok(newest.backup_path.clone());
        }
        // Timestamps must increase even if the system clock moves backwards.
        let timestamp =
            newest.map_or(UNIX_EPOCH, |newest| newest.timestamp + Duration::from_micros(1)).max(SystemTime::now());
        let micros = timestamp.duration_since(UNIX_EPOCH).unwrap_or_default().as_micros();
        let backup_path = AssetPath::new(directory.join(format!("{micros}.ron")));
        write_if_changed(&backup_path.resolve(ORIGIN_FILE), path.to_string().as_bytes())?;
        write_if_changed(&backup_path, bytes)?;
        Ok(backup_path)
    }

    /// Returns every version of every file, newest first.
    pub fn versions(&self) -> Vec<HistoryEntry> {
        let mut versions: Vec<_> = self.list_versions_by_file().flatten().collect();
        versions.sort_by_key(|version| std::cmp::Reverse(version.timestamp));
        versions
    }

    fn list_versions_by_file(&self) -> impl Iterator<Item = Vec<HistoryEntry>> {
        Disk.list(&self.directory).into_iter().flatten().map(|directory| read_versions(&directory))
    }

    /// Deletes versions that exceed the limits, except `protected_paths`. The newest version of a file is evicted last,
    /// since it may be the only copy of a deleted map.
    fn evict_versions(&self, protected_paths: &BTreeSet<AssetPath>) {
        let mut eviction_order: Vec<_> =
            self.list_versions_by_file().flat_map(|versions| versions.into_iter().enumerate()).collect();
        eviction_order.sort_by_key(|(age, version)| (*age < self.max_versions, *age == 0, version.timestamp));
        let mut total_bytes: u64 = eviction_order.iter().map(|(_, version)| version.byte_count).sum();
        for (age, version) in
            eviction_order.iter().filter(|(_, version)| !protected_paths.contains(&version.backup_path))
        {
            if *age >= self.max_versions || total_bytes > self.max_bytes {
                total_bytes -= version.byte_count;
                // Another editor process may be evicting concurrently.
                let _ = std::fs::remove_file(&version.backup_path);
                if *age == 0 {
                    let _ = std::fs::remove_dir_all(version.backup_path.directory());
                }
            }
        }
    }
}

/// Returns the versions in `directory`, newest first.
fn read_versions(directory: &Path) -> Vec<HistoryEntry> {
    let Ok(file) = std::fs::read_to_string(directory.join(ORIGIN_FILE)).map(AssetPath::new) else { return Vec::new() };
    let read_entry = |backup_path: AssetPath| {
        let timestamp =
            UNIX_EPOCH.checked_add(Duration::from_micros(backup_path.name().strip_suffix(".ron")?.parse().ok()?))?;
        Some(HistoryEntry {
            file: file.clone(),
            byte_count: backup_path.metadata().ok()?.len(),
            backup_path,
            timestamp,
        })
    };
    let mut versions: Vec<_> = Disk.list(directory).into_iter().flatten().filter_map(read_entry).collect();
    versions.sort_by_key(|version| std::cmp::Reverse(version.timestamp));
    versions
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_version_contents(history: &LocalHistory) -> Vec<String> {
        history.versions().iter().map(|version| Disk.text(&version.backup_path).unwrap()).collect()
    }

    #[test]
    fn eviction_removes_old_versions_before_deleted_files() {
        let directory = tempfile::tempdir().unwrap();
        let mut history = LocalHistory { max_versions: 3, ..LocalHistory::new(directory.path().join("history")) };
        let [deleted_path, edited_path] =
            ["gone.map.ron", "busy.map.ron"].map(|name| AssetPath::new(directory.path().join(name)));
        std::fs::write(&deleted_path, "g").unwrap();
        history.delete(&deleted_path).unwrap();
        assert!(!deleted_path.exists());
        for text in ["1", "2", "3", "4", "4"].iter() {
            history.keep_bytes(&edited_path, text.as_bytes()).unwrap();
        }
        assert_eq!(read_version_contents(&history), ["4", "3", "2", "g"]);
        history.max_bytes = 3;
        history.keep_bytes(&edited_path, b"5").unwrap();
        assert_eq!(read_version_contents(&history), ["5", "4", "g"]);
        history.keep_bytes(&edited_path, b"large").unwrap();
        assert_eq!(read_version_contents(&history), ["large"]);
    }

    #[test]
    fn failed_backup_prevents_deletion() {
        let directory = tempfile::tempdir().unwrap();
        let map = AssetPath::new(directory.path().join("a.map.ron"));
        std::fs::write(&map, "a").unwrap();
        assert!(LocalHistory::new(map.join("history")).delete(&map).is_err());
        assert!(map.exists());
    }
}
