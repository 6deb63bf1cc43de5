//! Errors in the names and contents of native files, and in file system operations.

use std::io;
use std::path::PathBuf;

use super::expected::Expected;
use crate::message::{Quoted, create_io_error, define_messages};
use crate::model::{AssetPath, TileId};

define_messages! {
    /// The reason that a file cannot be loaded, saved or renamed.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum FormatError {
        Empty => "is empty",
        UnknownFileType => "is not a map, tileset or character file",
        RpgMakerMap => "RPG Maker's own map files are not supported; its sheets can be added as tilesets",
        ImportDisabled => "is another editor's file; reading it needs the feature `import`",
        InvalidPack { reason: String } => "is not a pack, or is damaged ({reason})",
        VersionZero => "expected a version of 1 or more, found 0",
        WrongDocumentType { expected: &'static str, found: String, file_name: &'static str } =>
            "expected `{expected}`, found `{found}`; such a file is named {file_name}",
        WrongStructName { expected: &'static str, found: String } => "expected `{expected}`, found `{found}`",
        UnexpectedEnd => "unexpected end of file",
        UnclosedComment => "expected `*/` at the end of the block comment",
        TrailingCharacters => "unexpected text after the end of the document",
        InvalidEscape => "invalid escape sequence in a string",
        DuplicateField { name: &'static str } => "the field `{name}` appears twice",
        Syntax { expected: Expected } => "expected {expected}",
        Ron { reason: String } => "invalid RON: {reason}",
        InvalidTilesetAlias => "a tileset alias must have only the letters a to z",
        UprightImageLayer => "an image layer cannot be Upright, since it has no foot line",
        RequiresField { name: &'static str } => "requires the field `{name}`",
        NoWalkFrames => "needs at least one frame",
        ReservedName => "cannot be renamed: this file name is reserved",
        RenameForeignFile => "is another editor's file; rename it there",
        ExtensionMismatch { original: String } => "expected the same extension as {original}",
        DestinationExists => "exists already",
    }
}

impl std::error::Error for FormatError {}

define_messages! {
    /// An error in the rows of a layer or stamp, or in an auto-layer rule.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum CellError {
        InvalidToken { token: Quoted } =>
            "{token} is not a cell; write a tileset's name, a column, a dot and a row, as in \"town2.0\"",
        InvalidNumber { token: Quoted } => "{token} is not a number",
        UnknownAlias { token: Quoted, alias: Quoted } => "{token} needs a tileset called {alias} in `tilesets`",
        InvalidMask { token: Quoted } => "{token} needs a number from 0 to 255 after `p`",
        InvalidFlip { token: Quoted } => "{token}: flips are the letters h, v and d, in that order",
        InvalidRunLength { token: Quoted } => "{token} needs a count of 1 or more after `*`",
        InvalidWeight { token: Quoted, max: u16 } => "{token} needs a weight from 0 to {max} after `*`",
        RowTooLong { column_count: i32 } => "the row is longer than the map's {column_count} columns",
        TooManyRows { row_count: i32 } => "the map has only {row_count} rows",
        UnlistedTileset { tileset: AssetPath } => "{tileset} is used but is not among the map's tilesets",
        InvalidPattern => "`when` must be 1, 3 or 5 rows of as many tokens, with `/` between the rows",
        MissingRuleSource => "rules need a `source`: the `id` of the layer that they read",
        InRule { number: u32, source: Box<CellError> } => "rule {number}: {source}",
    }
}

impl std::error::Error for CellError {}

define_messages! {
    /// The reason that a reference to a tile cannot be drawn.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum TileRefError {
        OutsideSheet { tile: TileId, image: String, column_count: i32, row_count: i32 } =>
            "cell {tile} is outside {image}, which has {column_count} columns and {row_count} rows",
        NotTerrain { tile: TileId, tileset: String } => "tile {tile} of {tileset} is not a terrain",
        MissingTile { tile: TileId, tileset: String } => "{tileset} has no tile {tile}",
    }
}

impl std::error::Error for TileRefError {}

define_messages! {
    /// The payload of an [`io::Error`] that this crate creates.
    #[derive(Debug)]
    pub(crate) enum FileSystemError {
        NotRegularFile => "it is not a regular file",
        ReadOnly => "it is read-only",
        CaseMismatch { similar_path: AssetPath } =>
            "there is no such file, but {similar_path} differs only in letter case",
        NotInPack => "it is not in the pack",
        CorruptPack { reason: String } => "the pack is damaged ({reason})",
        PackEntryTooLarge { size: u64, max: u64 } => "it has {size} bytes, and the limit is {max}",
        PackEntrySize { actual: usize, expected: u64 } =>
            "the pack is damaged (the entry has {actual} bytes; expected {expected})",
        RollbackFailed { source: io::Error, path: AssetPath, backup: PathBuf } =>
            "{source}; {path} could not be restored, and its previous version is {backup}",
    }
}

impl std::error::Error for FileSystemError {}

impl FileSystemError {
    /// Wraps this message in an I/O error of the kind `Other`.
    pub(crate) fn into_io_error(self) -> io::Error {
        create_io_error(io::ErrorKind::Other, self)
    }
}
