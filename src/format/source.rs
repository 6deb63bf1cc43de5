//! The `Source` trait for reading files, with implementations for the file system and for memory.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

use crate::error::{Error, ErrorKind, FileSystemError, FormatError};
use crate::message::create_io_error;
use crate::model::AssetPath;

/// The maximum number of ancestor directories that are searched for a case-insensitive match of a missing file.
const MAX_CASE_SEARCH_DEPTH: usize = 16;

/// The modification time and length of a file, used to detect changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    modified: (u64, u32),
    length: u64,
}

/// A read-only file provider: a directory, an archive or an in-memory map.
pub trait Source: Send + Sync {
    /// Reads the entire file at `path`.
    ///
    /// # Errors
    ///
    /// Returns an error if the file is missing or unreadable.
    fn read(&self, path: &AssetPath) -> io::Result<Vec<u8>>;

    /// Returns the sorted entries of `directory`.
    ///
    /// # Errors
    ///
    /// Returns an error if the directory cannot be read, or `Unsupported` if the source cannot list directories.
    fn list(&self, _directory: &Path) -> io::Result<Vec<AssetPath>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Returns the fingerprint of `path`, or `None` if the file does not exist or the source is immutable.
    fn fingerprint(&self, _path: &AssetPath) -> Option<Fingerprint> {
        None
    }

    /// Returns an existing path that differs from `path` only in case, which Windows and macOS would treat as the same
    /// file.
    fn near_match(&self, path: &AssetPath) -> Option<AssetPath> {
        let mut ancestors = path.ancestors().skip(1).take(MAX_CASE_SEARCH_DEPTH);
        let existing_ancestor = ancestors.find(|directory| self.list(directory).is_ok())?;
        let find_child = |directory: AssetPath, component: &std::ffi::OsStr| {
            let expected_name = component.to_string_lossy().to_lowercase();
            self.list(&directory).ok()?.into_iter().find(|entry| entry.name().to_lowercase() == expected_name)
        };
        path.strip_prefix(existing_ancestor)
            .ok()?
            .iter()
            .try_fold(AssetPath::new(existing_ancestor), find_child)
            .filter(|similar_path| similar_path != path)
    }

    /// Reads the entire file at `path`.
    ///
    /// # Errors
    ///
    /// Returns an error that includes `path` and any case-insensitive match if the file cannot be read.
    fn bytes(&self, path: &AssetPath) -> Result<Vec<u8>, Error> {
        self.read(path).map_err(|error| {
            let similar_path = (error.kind() == io::ErrorKind::NotFound).then(|| self.near_match(path)).flatten();
            let source = match similar_path {
                Some(similar_path) => create_io_error(error.kind(), FileSystemError::CaseMismatch { similar_path }),
                None => error,
            };
            Error::new(path, ErrorKind::Read { source })
        })
    }

    /// Reads the file at `path` as text, in UTF-8 unless a byte-order mark specifies another encoding.
    ///
    /// # Errors
    ///
    /// Returns an error if the file is unreadable, blank or not validly encoded.
    fn text(&self, path: &AssetPath) -> Result<String, Error> {
        let bytes = self.bytes(path)?;
        let text = match encoding_rs::Encoding::for_bom(&bytes) {
            Some((encoding, bom_length)) => {
                encoding.decode_without_bom_handling_and_without_replacement(&bytes[bom_length..]).map(Cow::into_owned)
            }
            // Reuses the buffer, so that the text of a large map is not copied.
            None => String::from_utf8(bytes).ok(),
        };
        match text {
            Some(text) if text.trim().is_empty() => Err(Error::new(path, FormatError::Empty)),
            text => text.ok_or_else(|| Error::new(path, ErrorKind::Encoding)),
        }
    }
}

/// The local file system.
#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl Disk {
    /// Returns `true` if a project file search should enter `directory`. Excludes hidden directories, symlinks and
    /// caches such as Cargo's.
    pub(crate) fn should_search(directory: &Path) -> bool {
        let is_hidden = directory.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        !is_hidden && !directory.is_symlink() && !directory.join("CACHEDIR.TAG").exists()
    }

    /// Returns the canonical form of a user-supplied `path`: absolute, with directory symlinks resolved.
    pub fn locate(path: impl AsRef<Path>) -> AssetPath {
        let path = std::path::absolute(&path).unwrap_or_else(|_| path.as_ref().to_owned());
        let ancestors = path.ancestors().skip(usize::from(!path.is_dir()));
        let mut canonical_paths = ancestors.filter_map(|directory| {
            Some(dunce::canonicalize(directory).ok()?.join(path.strip_prefix(directory).ok()?))
        });
        AssetPath::new(canonical_paths.next().as_ref().unwrap_or(&path))
    }
}

/// Opens `path` for reading. Rejects devices and pipes, which may never reach end of file.
pub fn open_regular_file(path: &AssetPath) -> io::Result<File> {
    if path.metadata()?.is_file() { File::open(path) } else { Err(FileSystemError::NotRegularFile.into_io_error()) }
}

impl Source for Disk {
    fn read(&self, path: &AssetPath) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        open_regular_file(path)?.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn fingerprint(&self, path: &AssetPath) -> Option<Fingerprint> {
        let metadata = path.metadata().ok()?;
        let time = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
        Some(Fingerprint { modified: (time.as_secs(), time.subsec_nanos()), length: metadata.len() })
    }

    fn list(&self, directory: &Path) -> io::Result<Vec<AssetPath>> {
        let entries = Path::new(".").join(directory).read_dir()?.map(|entry| Ok(AssetPath::new(entry?.path())));
        let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        Ok(paths)
    }
}

/// In-memory file contents, keyed by path.
#[derive(Clone, Debug, Default)]
pub struct MemorySource(pub BTreeMap<AssetPath, Vec<u8>>);

impl Source for MemorySource {
    fn read(&self, path: &AssetPath) -> io::Result<Vec<u8>> {
        self.0.get(path).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn list(&self, directory: &Path) -> io::Result<Vec<AssetPath>> {
        Ok(self.0.keys().filter(|path| path.directory() == directory).cloned().collect())
    }
}
