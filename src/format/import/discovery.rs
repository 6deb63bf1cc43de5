//! Recursive search for map files in a directory.

use std::path::Path;

use super::importer::FileRole;
use super::importers::{IMPORTERS, classify_path};
use crate::error::{Error, ErrorKind};
use crate::format::source::{Disk, Source};
use crate::model::AssetPath;

/// Returns the map files in `directory` and its subdirectories. World files come first, so that their maps get world
/// positions. Skips hidden directories, directory symlinks, caches and LDtk backups.
///
/// # Errors
///
/// Returns an error if a directory cannot be listed.
pub fn find_map_files(directory: &Path) -> Result<Vec<AssetPath>, Error> {
    let (mut maps, mut pending_directories) = (Vec::new(), vec![AssetPath::new(directory)]);
    while let Some(directory) = pending_directories.pop() {
        for path in Disk.list(&directory).map_err(|error| Error::new(&directory, ErrorKind::Read { source: error }))? {
            if path.is_dir() {
                if Disk::should_search(&path) && !IMPORTERS.iter().any(|importer| importer.excludes_directory(&path)) {
                    pending_directories.push(path);
                }
            } else if is_map_file(&path) {
                maps.push(path);
            }
        }
    }
    maps.sort_by_cached_key(|path| (classify_path(path) != Some(FileRole::World), path.clone()));
    Ok(maps)
}

fn is_map_file(path: &AssetPath) -> bool {
    path.has_extension("map.ron")
        || IMPORTERS.iter().any(|importer| match importer.classify_path(path) {
            Some(FileRole::World | FileRole::Map) => true,
            Some(FileRole::Ambiguous) => importer.matches_contents(&Disk, path),
            Some(FileRole::ProjectMember | FileRole::Tileset) | None => false,
        })
}
