//! Atomic file writes: readers see either the old or the new contents, never a partial file.

#[cfg(any(test, feature = "export"))]
use std::io::{self, Write};

use super::transaction::Transaction;
use crate::error::Error;
use crate::model::AssetPath;

/// Passes a temporary file to `write`, flushes it and renames it to `path`. Creates missing directories, follows
/// symlinks and preserves permissions.
///
/// # Errors
///
/// Returns an error if `write` fails or `path` cannot be replaced.
#[cfg(any(test, feature = "export"))]
pub(crate) fn write_atomically(
    path: &AssetPath,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    let mut transaction = Transaction::new();
    transaction.write_with(path, write)?;
    transaction.commit()
}

/// Writes `bytes` to `path` atomically, unless the file already has these contents.
///
/// # Errors
///
/// Returns an error if `path` cannot be written.
pub fn write_if_changed(path: &AssetPath, bytes: &[u8]) -> Result<(), Error> {
    let mut transaction = Transaction::new();
    transaction.write(path, bytes)?;
    transaction.commit()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn failed_write_preserves_original_and_removes_temporary_file() {
        let directory = tempfile::tempdir().unwrap();
        let path = AssetPath::new(directory.path().join("a.ron"));
        write_if_changed(&path, b"old").unwrap();
        let error = write_atomically(&path, |file| file.write_all(b"ne").and(Err(io::ErrorKind::StorageFull.into())));
        assert!(error.unwrap_err().to_string().contains("a.ron: cannot be written"));
        assert_eq!(std::fs::read(&path).unwrap(), b"old");
        assert_eq!(directory.path().read_dir().unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn write_preserves_symlinks_and_permissions() {
        use std::os::unix::fs::PermissionsExt;
        let directory = tempfile::tempdir().unwrap();
        let (target, link) = (directory.path().join("real"), directory.path().join("link"));
        std::fs::write(&target, "old").unwrap();
        std::fs::set_permissions(&target, PermissionsExt::from_mode(0o640)).unwrap();
        std::os::unix::fs::symlink(&target, &link).unwrap();
        write_if_changed(&AssetPath::new(&link), b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(std::fs::read(&target).unwrap(), b"new");
        assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }
}
