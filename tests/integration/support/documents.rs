//! Loads documents from disk and from strings.

use std::sync::Arc;

use mapchip::format::{Disk, Error, Loaded, MemorySource, document_to_ron, load};
use mapchip::model::{AssetPath, Assets, Document, Map};

use super::files::read_fixture;

/// Loads `path` from disk and asserts that no dependency is missing.
pub fn load_assets(path: &AssetPath) -> Assets {
    load(&Disk, path).unwrap().whole().unwrap()
}

pub fn load_map(path: &AssetPath) -> Arc<Map> {
    load_assets(path).map(path).unwrap().clone()
}

/// Loads the first of `files` from an in-memory source that also has `town.png` (7 columns and 4 rows of 16 px tiles).
pub fn load_from_memory(files: &[(&str, impl AsRef<[u8]>)]) -> Result<Loaded, Error> {
    let entries = files.iter().map(|(name, contents)| (AssetPath::new(name), contents.as_ref().to_vec()));
    let image = (AssetPath::new("town.png"), read_fixture("depth-scenes/town.png"));
    load(&MemorySource(entries.chain([image]).collect()), &AssetPath::new(files[0].0))
}

/// Loads `text` as the file `path`, without its dependencies.
pub fn load_text(path: &AssetPath, text: &str) -> Result<Loaded, Error> {
    load(&MemorySource([(path.clone(), text.into())].into()), path)
}

pub fn load_map_text(path: &AssetPath, text: &str) -> Result<Map, Error> {
    Ok(Map::clone(load_text(path, text)?.assets.map(path).unwrap()))
}

pub fn map_to_ron(path: &AssetPath, map: &Map) -> String {
    document_to_ron(path, &Document::Map(Arc::new(map.clone()))).unwrap()
}
