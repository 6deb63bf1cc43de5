//! Test support: fails the file operations of a transaction one at a time.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{fs, io};

/// The number of operations that succeed before the injected failure, per directory. Not thread-local, since the editor
/// writes on job threads.
static COUNTDOWNS: Mutex<BTreeMap<PathBuf, usize>> = Mutex::new(BTreeMap::new());

/// Fails if the countdown of a directory above `path` has reached zero.
pub fn inject_failure(path: &Path) -> io::Result<()> {
    let mut countdowns = COUNTDOWNS.lock().unwrap();
    let Some((directory, remaining)) = countdowns.iter_mut().find(|(directory, _)| path.starts_with(directory)) else {
        return Ok(());
    };
    if *remaining > 0 {
        *remaining -= 1;
        return Ok(());
    }
    let directory = directory.clone();
    countdowns.remove(&directory);
    Err(io::ErrorKind::StorageFull.into())
}

/// Returns every entry under `directory`, including hidden ones, with the contents of each file.
pub fn read_tree(directory: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let mut tree = BTreeMap::new();
    for path in directory.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            tree.extend(read_tree(&path));
        }
        tree.insert(path.clone(), fs::read(path).ok());
    }
    tree
}

/// Runs `operation`, which returns whether it succeeded, with the first file operation below `directory` failing, then
/// the second, and so on until none fails. Asserts that each failure is reported and leaves `directory` unchanged.
/// Returns the number of failures.
pub fn fail_each_write(directory: &Path, mut operation: impl FnMut() -> bool) -> usize {
    let directory = dunce::canonicalize(directory).unwrap();
    let original = read_tree(&directory);
    let mut failure_count = 0;
    loop {
        COUNTDOWNS.lock().unwrap().insert(directory.clone(), failure_count);
        let has_succeeded = operation();
        let was_injected = COUNTDOWNS.lock().unwrap().remove(&directory).is_none();
        assert_eq!(has_succeeded, !was_injected, "result with fault index {failure_count}");
        let actual = read_tree(&directory);
        if has_succeeded {
            assert!(actual != original, "the operation changed no file");
            assert!(!actual.keys().any(|path| path.extension() == Some("tmp".as_ref())), "a temporary file remains");
            return failure_count;
        }
        let changed: Vec<_> =
            actual.keys().chain(original.keys()).filter(|path| actual.get(*path) != original.get(*path)).collect();
        assert!(changed.is_empty(), "fault index {failure_count} changed {changed:?}");
        failure_count += 1;
    }
}
