//! The reasons why a file cannot be read, written or used.

use std::io;

use super::Error;
use super::editor::EditorError;
use super::expected::Expected;
use super::format::{CellError, FormatError, TileRefError};
use crate::bitmap::DecodeError;
use crate::message::define_messages;
use crate::model::limits::OutOfRange;
use crate::model::{AssetPath, ValueError};

define_messages! {
    /// The reason for an [`Error`].
    #[derive(Debug)]
    #[non_exhaustive]
    pub enum ErrorKind {
        Read { source: io::Error } => "cannot be read: {source}",
        /// The previous file, if there was one, is intact.
        Write { source: io::Error } => "cannot be written: {source}",
        AlreadyExists => "exists already; --force replaces it",
        InUse { referrer: AssetPath } => "is used by {referrer}, and is never overwritten",
        InUseByProject => "is used by the project, and is never overwritten",
        Encoding => "is not text in UTF-8, or in UTF-16 with a byte-order mark",
        MergeConflict => "contains an unresolved git merge conflict",
        Mismatch { expected: Expected, found: String, example: String } =>
            "expected {expected}, found `{found}`; example: `{example}`",
        UnsupportedVersion { version: u64 } => "is in format version {version}, which needs a newer mapchip",
        /// An error of a game's own scene or source, in its own words.
        Custom { message: String } => "{message}",
        @wraps
        /// A file cannot be loaded, saved or renamed.
        Format(FormatError),
        /// A row or rule is invalid.
        Cell(CellError),
        /// A referenced tile does not exist.
        TileRef(TileRefError),
        /// A value is invalid.
        Value(ValueError),
        /// A number is outside its limits.
        OutOfRange(OutOfRange),
        /// The file is not a usable image.
        Image(DecodeError),
        /// An export or a conversion failed.
        Export(super::ExportError),
        /// A file of another editor is invalid or not supported.
        Import(super::ImportError),
        /// A game cannot start or continue.
        Play(super::PlayError),
        /// A saved game cannot be loaded or replaced.
        SavedGame(super::SavedGameError),
        /// A file that this file refers to cannot be used.
        Dependency(Error),
        /// The editor did not complete an operation on the file.
        Editor(EditorError),
    }
}

impl From<String> for ErrorKind {
    fn from(message: String) -> Self {
        Self::Custom { message }
    }
}

impl From<&str> for ErrorKind {
    fn from(message: &str) -> Self {
        message.to_owned().into()
    }
}
