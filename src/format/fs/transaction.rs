//! All-or-nothing changes to multiple files.

use std::collections::BTreeSet;
use std::fs::{self, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::temporary_file::{TemporaryFile, check_replaceable, has_contents, sync_directory};
use crate::error::{Error, ErrorKind, FileSystemError};
#[cfg(test)]
use crate::format::tests::failure_injection::inject_failure;
use crate::model::AssetPath;

/// Writes and removals that take effect together on [`Self::commit`]. Dropping it uncommitted changes nothing.
///
/// New contents are staged beside their targets and flushed. Steps apply in the order of the calls, each atomically,
/// so a caller that stages a file before those that refer to it leaves no dangling reference even on a power failure.
#[derive(Debug, Default)]
pub struct Transaction {
    steps: Vec<Step>,
    /// The `target` of every step.
    targets: BTreeSet<PathBuf>,
    /// Ordered with parents first.
    created_directories: Vec<PathBuf>,
}

#[derive(Debug)]
struct Step {
    /// The path that the caller passed, before symlink resolution.
    path: AssetPath,
    /// The directory entry that changes.
    target: PathBuf,
    /// `None` removes `target`.
    contents: Option<TemporaryFile>,
}

impl Transaction {
    /// Creates an empty transaction.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stages `bytes` for `path` as [`Self::write_with`] does, unless the file already has these contents.
    ///
    /// # Errors
    ///
    /// Returns an error if the file cannot be staged.
    pub fn write(&mut self, path: &AssetPath, bytes: &[u8]) -> Result<(), Error> {
        if has_contents(path, bytes) && !self.targets.contains(&resolve_symlinks(path)) {
            return Ok(());
        }
        self.write_with(path, |writer| writer.write_all(bytes))
    }

    /// Stages the output of `write` for `path`. Creates missing directories, follows symlinks and preserves
    /// permissions.
    ///
    /// # Errors
    ///
    /// Returns an error if `path` is read-only or not a regular file, or if `write` fails.
    pub fn write_with(
        &mut self,
        path: &AssetPath,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        check_replaceable(path)
            .and_then(|metadata| self.stage_file(path, resolve_symlinks(path), metadata.as_ref(), write))
            .map_err(|error| Error::new(path, ErrorKind::Write { source: error }))
    }

    /// Stages `bytes` as a new file with the permissions of `template`. `path` is not canonicalized, so its case is
    /// preserved when it replaces a file that an earlier step removes.
    pub(crate) fn create_file(&mut self, path: &AssetPath, template: &AssetPath, bytes: &[u8]) -> Result<(), Error> {
        self.stage_file(path, path.to_path_buf(), template.metadata().ok().as_ref(), |writer| writer.write_all(bytes))
            .map_err(|error| Error::new(path, ErrorKind::Write { source: error }))
    }

    /// Stages the removal of the file at `path`, if it exists. A symlink is removed, not its target.
    ///
    /// # Errors
    ///
    /// Returns an error if `path` is read-only or not a regular file.
    pub fn remove(&mut self, path: &AssetPath) -> Result<(), Error> {
        check_replaceable(path).map_err(|error| Error::new(path, ErrorKind::Write { source: error }))?;
        let target = if path.is_symlink() { path.to_path_buf() } else { resolve_symlinks(path) };
        self.add_step(Step { path: path.clone(), target, contents: None });
        Ok(())
    }

    /// Returns the existing files that [`Self::commit`] will replace or remove.
    pub fn replaced_paths(&self) -> impl Iterator<Item = &AssetPath> {
        self.steps.iter().map(|step| &step.path).filter(|path| path.is_file())
    }

    /// Applies every step in order.
    ///
    /// # Errors
    ///
    /// Returns an error if a step fails, after rolling back the earlier steps and removing the created directories.
    pub fn commit(mut self) -> Result<(), Error> {
        let mut steps = std::mem::take(&mut self.steps);
        let (step_count, mut backups) = (steps.len(), Vec::new());
        for index in 0..step_count {
            // Nothing can fail after the last step, so a single write needs no backup.
            match steps[index].apply_change(index + 1 < step_count) {
                Ok(backup) => backups.push(backup),
                Err(error) => {
                    let applied = steps.iter().zip(backups).rev();
                    let error = applied.fold(error, |error, (step, backup)| step.undo_change(backup, error));
                    return Err(Error::new(&steps[index].path, ErrorKind::Write { source: error }));
                }
            }
        }
        let created_directories = std::mem::take(&mut self.created_directories);
        let entries = self.targets.iter().chain(&created_directories);
        for directory in entries.filter_map(|entry| entry.parent()).collect::<BTreeSet<_>>() {
            sync_directory(directory);
        }
        Ok(())
    }

    fn stage_file(
        &mut self,
        path: &AssetPath,
        target: PathBuf,
        template: Option<&Metadata>,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        self.create_directories(path.directory())?;
        let contents = TemporaryFile::write_sibling(&target, template, |writer| {
            write(writer)?;
            inject_failure(&target)
        })?;
        self.add_step(Step { path: path.clone(), target, contents: Some(contents) });
        Ok(())
    }

    fn add_step(&mut self, step: Step) {
        self.targets.insert(step.target.clone());
        self.steps.push(step);
    }

    fn create_directories(&mut self, directory: &Path) -> io::Result<()> {
        let is_missing = |ancestor: &&Path| !ancestor.as_os_str().is_empty() && !ancestor.is_dir();
        for missing in directory.ancestors().take_while(is_missing).collect::<Vec<_>>().into_iter().rev() {
            inject_failure(missing)?;
            match fs::create_dir(missing) {
                Ok(()) => self.created_directories.push(missing.to_owned()),
                // Another thread or process created it meanwhile.
                Err(_) if missing.is_dir() => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

impl Drop for Transaction {
    fn drop(&mut self) {
        // Delete the staged files first, since only empty directories can be removed.
        self.steps.clear();
        for directory in self.created_directories.iter().rev() {
            if let Err(error) = fs::remove_dir(directory) {
                log::debug!("cannot remove the directory {}: {error}", directory.display());
            }
        }
    }
}

impl Step {
    /// Applies this step. Returns the backup of the previous file, if one was made.
    fn apply_change(&mut self, needs_backup: bool) -> io::Result<Option<TemporaryFile>> {
        inject_failure(&self.target)?;
        // The file may have become read-only, or a directory, since it was staged.
        check_replaceable(&self.target)?;
        let exists = self.target.symlink_metadata().is_ok();
        let Some(contents) = &mut self.contents else {
            return exists.then(|| TemporaryFile::detach_file(&self.target)).transpose();
        };
        let backup = (exists && needs_backup).then(|| TemporaryFile::back_up_file(&self.target)).transpose()?;
        inject_failure(&self.target)?;
        contents.move_to(&self.target).map(|()| backup)
    }

    /// Rolls back this step. Returns `source`, extended with the path of `backup` if it cannot be restored.
    fn undo_change(&self, backup: Option<TemporaryFile>, source: io::Error) -> io::Error {
        let Some(mut backup) = backup else {
            if self.contents.is_some()
                && let Err(error) = fs::remove_file(&self.target)
            {
                log::warn!("cannot remove {} during rollback: {error}", self.path);
            }
            return source;
        };
        match backup.move_to(&self.target) {
            Ok(()) => source,
            Err(error) => {
                log::warn!("cannot restore {}: {error}", self.path);
                FileSystemError::RollbackFailed { source, path: self.path.clone(), backup: backup.persist_file() }
                    .into_io_error()
            }
        }
    }
}

fn resolve_symlinks(path: &AssetPath) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_path_buf())
}

/// Marks an operation that tests can make fail.
#[cfg(not(test))]
fn inject_failure(_path: &Path) -> io::Result<()> {
    Ok(())
}
