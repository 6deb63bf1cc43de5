//! Reads a packed game without extracting it: a ZIP archive, standalone or appended to an executable.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use zip::ZipArchive;
use zip::result::ZipError;

use super::fs::file_names::to_slash_path;
use super::source::{Source, open_regular_file};
use crate::error::{Error, ErrorKind, FileSystemError, FormatError};
use crate::message::create_io_error;
use crate::model::AssetPath;

/// A packed game. Entry paths treat the pack as a directory, and paths outside it cannot be read.
#[derive(Debug)]
pub struct Pack {
    path: AssetPath,
    archive: Mutex<ZipArchive<BufReader<File>>>,
}

impl Pack {
    /// The ZIP archive comment, which forms the last bytes of the file.
    pub(crate) const SIGNATURE: &str = "mapchip pack 1";
    /// The project file in every pack.
    pub const PROJECT_FILE: &str = "project.ron";
    /// The licence notices in a standalone game.
    pub const NOTICES_FILE: &str = "NOTICES.txt";
    /// The maximum uncompressed size of one entry, in bytes.
    pub(crate) const MAX_ENTRY_BYTES: u64 = 1 << 30;

    /// Opens the pack at `path`.
    ///
    /// # Errors
    ///
    /// Returns an error if the file cannot be read or is not a valid ZIP archive.
    pub fn open(path: &AssetPath) -> Result<Self, Error> {
        let file = open_regular_file(path).map_err(|error| Error::new(path, ErrorKind::Read { source: error }))?;
        let archive = ZipArchive::new(BufReader::new(file))
            .map_err(|error| Error::new(path, FormatError::InvalidPack { reason: error.to_string() }))?;
        Ok(Self { path: path.clone(), archive: Mutex::new(archive) })
    }

    /// Returns the path of the current executable if a pack is appended to it.
    pub fn find_in_current_exe() -> Option<AssetPath> {
        let path = AssetPath::new(std::env::current_exe().ok()?);
        let (mut file, mut trailer) = (open_regular_file(&path).ok()?, [0; Self::SIGNATURE.len()]);
        file.seek(SeekFrom::End(-(trailer.len() as i64))).and_then(|_| file.read_exact(&mut trailer)).ok()?;
        (trailer == Self::SIGNATURE.as_bytes()).then_some(path)
    }

    /// Returns the path of the entry `name`.
    pub fn entry_path(&self, name: &str) -> AssetPath {
        AssetPath::new(self.path.join(name))
    }
}

impl Source for Pack {
    fn list(&self, directory: &Path) -> io::Result<Vec<AssetPath>> {
        let prefix = directory.strip_prefix(&self.path).map_err(|_| io::ErrorKind::NotFound)?;
        let archive = self.archive.lock().unwrap_or_else(PoisonError::into_inner);
        let get_child = |name: &str| {
            Some(AssetPath::new(directory.join(Path::new(name).strip_prefix(prefix).ok()?.iter().next()?)))
        };
        let children: BTreeSet<_> = archive.file_names().filter_map(|name| get_child(&name.ok()?)).collect();
        if children.is_empty() { Err(io::ErrorKind::NotFound.into()) } else { Ok(children.into_iter().collect()) }
    }

    fn read(&self, path: &AssetPath) -> io::Result<Vec<u8>> {
        let not_found_error = || create_io_error(io::ErrorKind::NotFound, FileSystemError::NotInPack);
        let corruption_error =
            |error: &dyn std::fmt::Display| FileSystemError::CorruptPack { reason: error.to_string() }.into_io_error();
        let name = path.strip_prefix(&self.path).map_err(|_| not_found_error())?;
        let mut archive = self.archive.lock().unwrap_or_else(PoisonError::into_inner);
        let file = match archive.by_name(&to_slash_path(name)) {
            Err(ZipError::FileNotFound) => return Err(not_found_error()),
            result => result.map_err(|error| corruption_error(&error))?,
        };
        let (size, mut bytes) = (file.size(), Vec::new());
        if size > Self::MAX_ENTRY_BYTES {
            return Err(FileSystemError::PackEntryTooLarge { size, max: Self::MAX_ENTRY_BYTES }.into_io_error());
        }
        // Reading past the declared size triggers checksum verification, and the limit bounds memory use if that size
        // is wrong.
        file.take(size + 1).read_to_end(&mut bytes).map_err(|error| corruption_error(&error))?;
        if bytes.len() as u64 == size {
            Ok(bytes)
        } else {
            Err(FileSystemError::PackEntrySize { actual: bytes.len(), expected: size }.into_io_error())
        }
    }
}
