//! Matches a saved game to its project and map.
//!
//! A project has no identifier, and its name, directory and maps can all change. A saved game therefore records all
//! three, and belongs to a project if enough of them match.

use std::path::Path;
use std::sync::Arc;

use super::data::{SaveData, SaveOrigin};
use super::signature::{MapSignature, Similarity, hash_bytes};
use crate::error::SavedGameError;
use crate::format::{Disk, FileKind, Source, document_from_ron, is_native, to_slash_path};
use crate::model::{AssetPath, Document, Map};
use crate::play::asset_cache::AssetCache;

/// The minimum number of shared map paths that identifies a project. Fewer can be a coincidence.
const MIN_SHARED_MAP_PATHS: usize = 3;

/// The asset cache, project file path and name of the running game.
pub struct ProjectFiles<'a> {
    pub cache: &'a mut AssetCache,
    pub project_file: &'a AssetPath,
    pub name: &'a str,
}

impl ProjectFiles<'_> {
    /// Returns the origin to record in a game saved on `map`.
    pub fn describe_origin(&self, map: &Map) -> SaveOrigin {
        SaveOrigin {
            name: self.name.into(),
            location: self.get_location(),
            map_signature: MapSignature::new(map),
            map_paths: self.list_maps().iter().map(|path| self.hash_path(path)).collect(),
        }
    }

    /// Returns the current path of the map that `save_data` was saved on, following renames.
    pub fn resolve_map(&mut self, save_data: &SaveData) -> Result<AssetPath, SavedGameError> {
        let (saved_path, paths) = (self.project_file.resolve(&save_data.map), self.list_maps());
        let exists = self.cache.assets.map(&saved_path).is_some() || self.cache.source.read(&saved_path).is_ok();
        let Some(origin) = &save_data.origin else {
            let same_name_match =
                find_unique_max(paths.iter().filter(|path| path.name() == saved_path.name()).map(|path| ((), path)));
            let path = if exists { Some(saved_path) } else { same_name_match.map(|(_, path)| path.clone()) };
            return path.ok_or_else(|| SavedGameError::UnknownGame { map: save_data.map.clone() });
        };
        let map = if exists { self.cache.load_map(&saved_path).ok() } else { None };
        let similarity = map.map_or_default(|map| origin.map_signature.compute_similarity(&map));
        let mut best_match = exists.then(|| (similarity, saved_path.clone()));
        if !similarity.is_similar() {
            // A different map at the saved path is preferred over a renamed map, unless the renamed map is identical.
            let renamed = self.find_renamed_map(origin, &saved_path, &paths);
            best_match = renamed.filter(|(similarity, _)| !exists || similarity.is_identical).or(best_match);
        }
        let shared_count = paths.iter().filter(|path| origin.map_paths.contains(&self.hash_path(path))).count();
        let has_same_content = best_match.as_ref().is_some_and(|(similarity, _)| similarity.is_similar())
            || shared_count >= MIN_SHARED_MAP_PATHS.max(origin.map_paths.len().div_ceil(2));
        let has_moved = || !Path::new(&origin.location).exists();
        let is_same_game = match (origin.location == self.get_location(), origin.name == self.name) {
            (true, true) => true,
            (true, false) => has_same_content || best_match.is_some(),
            (false, true) => has_same_content || !self.name.is_empty() && has_moved(),
            (false, false) => has_same_content && has_moved(),
        };
        if !is_same_game {
            return Err(SavedGameError::OtherGame { name: (&origin.name).into(), location: origin.location.clone() });
        }
        best_match.map(|(_, path)| path).ok_or_else(|| SavedGameError::MissingMap { map: save_data.map.clone() })
    }

    /// Returns an error unless `existing` is known to belong to this game.
    pub fn check_replaceable(&mut self, existing: &SaveData) -> Result<(), SavedGameError> {
        match self.resolve_map(existing) {
            Ok(_) | Err(SavedGameError::MissingMap { .. }) => Ok(()),
            Err(mismatch) => Err(mismatch),
        }
    }

    /// Returns the best match among the maps whose paths did not exist at save time, or `None` on a tie.
    fn find_renamed_map(
        &self,
        origin: &SaveOrigin,
        saved_path: &AssetPath,
        paths: &[AssetPath],
    ) -> Option<(Similarity, AssetPath)> {
        let new_paths = paths.iter().filter(|path| !origin.map_paths.contains(&self.hash_path(path)));
        let candidates = new_paths.filter_map(|path| {
            let similarity = origin.map_signature.compute_similarity(&*read_map(&*self.cache.source, path)?);
            let has_same_name = path.name() == saved_path.name();
            (similarity.is_similar() || has_same_name).then_some(((similarity, has_same_name), path))
        });
        find_unique_max(candidates).map(|((similarity, _), path)| (similarity, path.clone()))
    }

    /// Returns the paths of the native map files under the project directory.
    fn list_maps(&self) -> Vec<AssetPath> {
        let (mut maps, mut directories) = (Vec::new(), vec![AssetPath::new(self.project_file.directory())]);
        while let Some(directory) = directories.pop() {
            for path in self.cache.source.list(&directory).unwrap_or_default() {
                match FileKind::from_path(&path) {
                    Some(FileKind::Map) if is_native(&path) => maps.push(path),
                    None if Disk::should_search(&path) => directories.push(path),
                    _ => {}
                }
            }
        }
        maps
    }

    fn get_location(&self) -> String {
        to_slash_path(self.project_file.directory())
    }

    fn hash_path(&self, path: &AssetPath) -> u32 {
        hash_bytes(to_slash_path(&self.project_file.make_relative(path)).as_bytes())
    }
}

/// Parses the map at `path` without loading its dependencies.
fn read_map(source: &dyn Source, path: &AssetPath) -> Option<Arc<Map>> {
    let Document::Map(map) = document_from_ron(path, &source.text(path).ok()?).ok()? else { return None };
    Some(map)
}

/// Returns the entry with the greatest key, or `None` if that key is not unique.
fn find_unique_max<K: Ord, V>(entries: impl Iterator<Item = (K, V)>) -> Option<(K, V)> {
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by(|left, right| left.0.cmp(&right.0));
    entries.pop().filter(|best| entries.last().is_none_or(|next| next.0 < best.0))
}
