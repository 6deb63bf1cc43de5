//! The importer registry, which loading, directory search and file type detection all use.

mod ldtk;
mod tiled;

use crate::error::{Error, FormatError};
use crate::format::import::importer::{FileRole, Importer};
use crate::model::AssetPath;

/// All importers, in order of precedence. The last one also receives the files that no importer detects, so that a
/// corrupt file gets a syntax error with a position.
pub const IMPORTERS: [&dyn Importer; 2] = [&ldtk::LdtkImporter, &tiled::TiledImporter];

/// The extensions of RPG Maker's binary map files.
const RPG_MAKER_EXTENSIONS: [&str; 4] = ["lmu", "rxdata", "rvdata", "rvdata2"];

/// Returns the role of `path` in an imported format. A definite role takes precedence over [`FileRole::Ambiguous`].
pub fn classify_path(path: &AssetPath) -> Option<FileRole> {
    IMPORTERS.iter().filter_map(|importer| importer.classify_path(path)).min_by_key(|&role| role == FileRole::Ambiguous)
}

/// Returns an error if `path` is in a known format that has no importer.
pub fn ensure_supported_format(path: &AssetPath) -> Result<(), Error> {
    if RPG_MAKER_EXTENSIONS.iter().any(|extension| path.has_extension(extension)) && classify_path(path).is_none() {
        return Err(Error::new(path, FormatError::RpgMakerMap));
    }
    Ok(())
}
