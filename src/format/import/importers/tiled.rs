//! Detection of Tiled files.

#[cfg(feature = "import")]
use crate::error::Error;
#[cfg(feature = "import")]
use crate::format::import::context::ImportContext;
use crate::format::import::importer::{FileRole, Importer, classify_by_extension};
#[cfg(feature = "import")]
use crate::format::import::tiled::map::read_tiled_file;
#[cfg(feature = "import")]
use crate::format::import::tiled::world::read_world;
#[cfg(feature = "import")]
use crate::format::source::Source;
use crate::model::AssetPath;

const ROLES_BY_EXTENSION: [(&str, FileRole); 6] = [
    ("tmx", FileRole::Map),
    ("tmj", FileRole::Map),
    ("tsx", FileRole::Tileset),
    ("tsj", FileRole::Tileset),
    ("world", FileRole::World),
    ("json", FileRole::Ambiguous),
];

/// Imports Tiled maps, tilesets and worlds.
pub struct TiledImporter;

impl Importer for TiledImporter {
    fn classify_path(&self, path: &AssetPath) -> Option<FileRole> {
        classify_by_extension(path, &ROLES_BY_EXTENSION)
    }

    #[cfg(feature = "import")]
    fn matches_contents(&self, source: &dyn Source, path: &AssetPath) -> bool {
        source.text(path).is_ok_and(|text| text.contains("\"layers\"") && text.contains("\"tilesets\""))
    }

    /// Maps and templates can embed tilesets.
    #[cfg(feature = "import")]
    fn is_container(&self, path: &AssetPath) -> bool {
        ["tmx", "tmj", "json", "tx", "tj"].iter().any(|extension| path.has_extension(extension))
    }

    #[cfg(feature = "import")]
    fn import(&self, context: &mut ImportContext<'_>, path: &AssetPath) -> Result<(), Error> {
        let text = context.source.text(path)?;
        match self.classify_path(path) {
            Some(FileRole::World) => read_world(context, path, &text),
            _ => read_tiled_file(context, path, &text),
        }
    }
}
