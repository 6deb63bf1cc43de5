//! Temporary files and the other file system primitives that transactions use.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use crate::error::FileSystemError;

/// A hidden file in the directory of a target file. It is deleted on drop, unless it was moved or persisted.
#[derive(Debug)]
pub struct TemporaryFile {
    path: PathBuf,
    is_owned: bool,
}

impl TemporaryFile {
    /// Calls `create` with unique sibling paths of `target` until it does not fail with `AlreadyExists`.
    fn create_sibling<T>(target: &Path, create: impl Fn(&Path) -> io::Result<T>) -> io::Result<(Self, T)> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        loop {
            // The target's name is omitted, since it may be at the length limit already.
            let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
            let path = target.with_file_name(format!(".mapchip-{}-{id}.tmp", get_process_id()));
            match create(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                result => return result.map(|value| (Self { path, is_owned: true }, value)),
            }
        }
    }

    /// Creates a sibling of `target` with the owner and permissions of `template`, passes it to `write`, then flushes
    /// and closes it.
    pub fn write_sibling(
        target: &Path,
        template: Option<&Metadata>,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Self> {
        let (temporary, file) = Self::create_sibling(target, |path| File::create_new(path))?;
        if let Some(template) = template {
            copy_permissions(template, &file)?;
        }
        let mut writer = BufWriter::new(file);
        write(&mut writer)?;
        writer.into_inner()?.sync_all()?;
        Ok(temporary)
    }

    /// Creates a backup of `target` without moving it: a hard link, or a copy if the file system does not support
    /// links.
    pub fn back_up_file(target: &Path) -> io::Result<Self> {
        Self::create_sibling(target, |path| fs::hard_link(target, path)).map(|(backup, ())| backup).or_else(|_| {
            let copy = |writer: &mut dyn Write| io::copy(&mut File::open(target)?, writer).map(drop);
            Self::write_sibling(target, Some(&target.metadata()?), copy)
        })
    }

    /// Renames `target` to a temporary name, so that its removal can be undone.
    pub fn detach_file(target: &Path) -> io::Result<Self> {
        let (backup, file) = Self::create_sibling(target, |path| File::create_new(path))?;
        drop(file);
        fs::rename(target, &backup.path).map(|()| backup)
    }

    /// Atomically replaces `target`.
    pub fn move_to(&mut self, target: &Path) -> io::Result<()> {
        fs::rename(&self.path, target).inspect(|()| self.is_owned = false)
    }

    /// Leaves the file on disk and returns its path.
    pub fn persist_file(mut self) -> PathBuf {
        self.is_owned = false;
        self.path.clone()
    }
}

impl Drop for TemporaryFile {
    fn drop(&mut self) {
        if self.is_owned
            && let Err(error) = fs::remove_file(&self.path)
        {
            log::warn!("cannot remove the temporary file {}: {error}", self.path.display());
        }
    }
}

/// Returns the process ID, or 0 on WebAssembly, where `std::process::id` panics.
fn get_process_id() -> u32 {
    if cfg!(target_family = "wasm") { 0 } else { std::process::id() }
}

fn copy_permissions(template: &Metadata, file: &File) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may change the owner, and only a member may set the group.
        let _ = fchown(file, Some(template.uid()), Some(template.gid()))
            .or_else(|_| fchown(file, None, Some(template.gid())));
    }
    // A file system with fixed permissions, such as FAT, may reject the call.
    if file.metadata()?.permissions() == template.permissions() {
        return Ok(());
    }
    file.set_permissions(template.permissions())
}

/// Returns the metadata of the file at `path`, if it exists. Fails for a device or a read-only file, which a rename
/// would replace although a direct write would not.
pub fn check_replaceable(path: &Path) -> io::Result<Option<Metadata>> {
    match path.metadata() {
        Ok(metadata) if !metadata.is_file() => Err(FileSystemError::NotRegularFile.into_io_error()),
        Ok(metadata) if metadata.permissions().readonly() => Err(FileSystemError::ReadOnly.into_io_error()),
        metadata => Ok(metadata.ok()),
    }
}

/// Returns `true` if the contents of `path` equal `bytes`. Compares in chunks to avoid a second copy in memory.
pub fn has_contents(path: &Path, bytes: &[u8]) -> bool {
    const CHUNK_SIZE: usize = 1 << 16;
    let has_length = path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() == bytes.len() as u64);
    has_length
        && File::open(path).is_ok_and(|mut file| {
            let mut buffer = vec![0; CHUNK_SIZE];
            bytes.chunks(CHUNK_SIZE).all(|chunk| {
                let buffer = &mut buffer[..chunk.len()];
                file.read_exact(buffer).is_ok() && buffer == chunk
            })
        })
}

/// Makes the renames in `directory` durable. Errors are ignored, since Windows and some network file systems do not
/// support this.
pub fn sync_directory(directory: &Path) {
    if let Err(error) = File::open(Path::new(".").join(directory)).and_then(|directory| directory.sync_all()) {
        log::debug!("cannot sync the directory {}: {error}", directory.display());
    }
}
