//! Tests of transaction atomicity and rollback.

use std::fs;

use super::failure_injection::{fail_each_write, read_tree};
use crate::format::{Disk, Error, Transaction};
use crate::model::AssetPath;

/// Creates a temporary directory with the files `a` and `b`.
fn create_test_directory() -> (tempfile::TempDir, AssetPath, AssetPath) {
    let directory = tempfile::tempdir().unwrap();
    let [a, b] = ["a", "b"].map(|name| Disk::locate(directory.path().join(name)));
    fs::write(&a, "old a").unwrap();
    fs::write(&b, "old b").unwrap();
    (directory, a, b)
}

fn stage_changes(a: &AssetPath, b: &AssetPath) -> Result<Transaction, Error> {
    let mut transaction = Transaction::new();
    transaction.write(a, b"new a")?;
    transaction.write_with(&a.resolve("x/y/c"), |writer| writer.write_all(b"new c"))?;
    transaction.remove(b)?;
    transaction.write(&a.resolve("d"), b"new d")?;
    Ok(transaction)
}

#[test]
fn failure_of_any_step_rolls_back() {
    let (directory, a, b) = create_test_directory();
    let commit = || stage_changes(&a, &b).and_then(Transaction::commit).is_ok();
    // 2 directories, 3 staged files, 3 backups, 3 renames and 1 removal.
    assert_eq!(fail_each_write(directory.path(), commit), 12);
    let contents: Vec<_> = read_tree(directory.path()).into_values().flatten().collect();
    assert_eq!(contents, [b"new a", b"new d", b"new c"]);
}

#[test]
fn drop_without_commit_changes_nothing() {
    let (directory, a, b) = create_test_directory();
    let original = read_tree(directory.path());
    let transaction = stage_changes(&a, &b).unwrap();
    assert_eq!(transaction.replaced_paths().collect::<Vec<_>>(), [&a, &b]);
    drop(transaction);
    assert_eq!(read_tree(directory.path()), original);
}

#[test]
fn file_made_read_only_after_staging_rolls_back() {
    let (directory, a, b) = create_test_directory();
    let original = read_tree(directory.path());
    let transaction = stage_changes(&a, &b).unwrap();
    let mut permissions = b.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&b, permissions).unwrap();
    assert_eq!(transaction.commit().unwrap_err().file, b);
    assert_eq!(read_tree(directory.path()), original);
    assert!(Transaction::new().write(&b, b"new b").unwrap_err().to_string().contains("read-only"));
}

#[test]
fn unchanged_file_is_skipped_unless_already_staged() {
    let (_directory, a, b) = create_test_directory();
    let mut transaction = Transaction::new();
    transaction.write(&a, b"old a").unwrap();
    assert_eq!(transaction.replaced_paths().count(), 0);
    transaction.remove(&b).unwrap();
    transaction.write(&b, b"old b").unwrap();
    transaction.commit().unwrap();
    assert_eq!(fs::read(&b).unwrap(), b"old b");
}

#[cfg(target_os = "linux")]
#[test]
fn staged_files_are_closed() {
    let (_directory, a, b) = create_test_directory();
    let _transaction = stage_changes(&a, &b).unwrap();
    let open_paths = fs::read_dir("/proc/self/fd").unwrap().filter_map(|entry| entry.ok()?.path().read_link().ok());
    assert_eq!(open_paths.filter(|path| path.starts_with(a.directory())).count(), 0);
}
