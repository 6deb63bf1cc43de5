//! The result of loading a file.

use std::collections::BTreeMap;

use super::import::ImportWarning;
use super::source::{Fingerprint, Source};
use crate::error::Error;
use crate::model::{AssetPath, Assets, Document};

/// A document and those of its dependencies that could be loaded.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Loaded {
    /// The document itself, and its tilesets, character sheets and images.
    pub assets: Assets,
    /// The paths of the loaded maps, in file order. An LDtk level has the path `game.ldtk/NAME.ldtkl`.
    pub maps: Vec<AssetPath>,
    /// Non-fatal errors, such as missing dependencies. The documents can still be edited and saved.
    pub errors: Vec<Error>,
    /// The data that an import dropped.
    pub warnings: Vec<ImportWarning>,
    /// The fingerprint of each file, taken just before it was read so that every later change is detected.
    pub fingerprints: BTreeMap<AssetPath, Fingerprint>,
}

impl Loaded {
    /// Returns the maps that have no error in themselves or in a dependency.
    #[cfg(feature = "cli")]
    pub(crate) fn list_valid_maps(&self) -> Vec<AssetPath> {
        let has_error = |path: &AssetPath| self.errors.iter().any(|error| error.file == *path);
        let has_invalid_dependency =
            |map| self.assets.documents.get(map).is_some_and(|map| map.dependencies().iter().any(has_error));
        self.maps.iter().filter(|map| !has_error(map) && !has_invalid_dependency(map)).cloned().collect()
    }

    /// Returns the assets if loading was complete.
    ///
    /// # Errors
    ///
    /// Returns the first of `errors`, if there is one.
    pub fn whole(self) -> Result<Assets, Error> {
        self.errors.into_iter().next().map_or(Ok(self.assets), Err)
    }

    /// Records the fingerprint of `path`, which is about to be read.
    pub(super) fn record_fingerprint(&mut self, source: &dyn Source, path: &AssetPath) {
        if let Some(fingerprint) = source.fingerprint(path) {
            self.fingerprints.insert(path.clone(), fingerprint);
        }
    }

    pub(super) fn insert_document(&mut self, path: &AssetPath, document: Document) {
        if matches!(document, Document::Map(_)) {
            self.maps.push(path.clone());
        }
        self.assets.documents.insert(path.clone(), document);
    }
}
