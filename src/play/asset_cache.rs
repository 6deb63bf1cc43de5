//! The cache of a running game's documents and images.

use std::sync::Arc;

use crate::error::{Context, Error, Location, PlayError};
use crate::format::{Source, load};
use crate::model::{AssetPath, Assets, Document, Map};

/// Loads files on demand and never evicts them, so memory is bounded by the project size and each map loads once.
pub struct AssetCache {
    pub source: Box<dyn Source>,
    pub assets: Assets,
}

impl AssetCache {
    /// Loads the document at `path` and its dependencies, unless it is cached. Cached entries are never replaced.
    pub fn load_document(&mut self, path: &AssetPath) -> Result<(), Error> {
        if !self.assets.documents.contains_key(path) {
            self.assets.add_missing(load(&*self.source, path)?.whole()?);
        }
        Ok(())
    }

    pub fn load_map(&mut self, path: &AssetPath) -> Result<Arc<Map>, Error> {
        self.load_document(path)?;
        self.assets.map(path).cloned().ok_or_else(|| Error::new(path, PlayError::NotAMap))
    }

    /// Replaces cached entries with those of `updated`. Returns `true` if any changed.
    pub fn merge_assets(&mut self, updated: &Assets) -> bool {
        let mut has_changed = false;
        for (path, new) in &updated.documents {
            let old = self.assets.documents.insert(path.clone(), new.clone());
            has_changed |= !match (&old, new) {
                (Some(Document::Map(old)), Document::Map(new)) => Arc::ptr_eq(old, new),
                (Some(Document::Tileset(old)), Document::Tileset(new)) => Arc::ptr_eq(old, new),
                (Some(Document::Character(old)), Document::Character(new)) => Arc::ptr_eq(old, new),
                (_, Document::Project(_) | Document::ObjectTypes(_) | Document::Stamps(_)) => true,
                _ => false,
            };
        }
        // Fast path: one linear scan detects that no image changed, whereas thousands of lookups would take a full
        // frame.
        let mut cached_images = self.assets.images.iter();
        if updated.images.iter().all(|new| cached_images.any(|old| Arc::ptr_eq(old.1, new.1) && old.0 == new.0)) {
            return has_changed;
        }
        for (path, new) in &updated.images {
            has_changed |=
                self.assets.images.insert(path.clone(), new.clone()).is_none_or(|old| !Arc::ptr_eq(&old, new));
        }
        has_changed
    }
}

/// Creates the error for `owner`, on the map `from`, whose target `object` does not exist on the map `to`.
pub fn create_missing_object_error(
    from: &AssetPath,
    owner: &(impl Clone + Into<Context>),
    to: &AssetPath,
    object: &str,
) -> Error {
    let kind = PlayError::MissingObject { id: object.into(), map_name: to.name() };
    Error::with_location(from, Location::from_context(owner.clone()), kind)
}
