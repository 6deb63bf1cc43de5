//! The state that importers share while a set of files is loaded.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::warning::{ImportWarning, ImportWarningKind};
use crate::format::loaded::Loaded;
use crate::format::source::Source;
use crate::model::AssetPath;

/// The input, output and caches of an import.
pub struct ImportContext<'a> {
    pub source: &'a dyn Source,
    pub loaded: &'a mut Loaded,
    cache: BTreeMap<AssetPath, Arc<dyn Any + Send + Sync>>,
}

impl<'a> ImportContext<'a> {
    pub fn new(source: &'a dyn Source, loaded: &'a mut Loaded) -> Self {
        Self { source, loaded, cache: BTreeMap::new() }
    }

    /// Returns the value that was cached for the file `path`, or `None` if there is none of type `T`.
    pub fn get_cached<T: Any + Send + Sync>(&self, path: &AssetPath) -> Option<Arc<T>> {
        self.cache.get(path)?.clone().downcast().ok()
    }

    /// Caches `value` as the parsed form of `path`, so that a file shared by several maps, such as a tileset or a
    /// project database, is parsed once.
    pub fn insert_cached<T: Any + Send + Sync>(&mut self, path: &AssetPath, value: T) -> Arc<T> {
        let value = Arc::new(value);
        self.cache.insert(path.clone(), value.clone());
        value
    }

    /// Records that the import of `file` dropped the data that `kinds` describe.
    pub fn add_warnings(&mut self, file: &AssetPath, kinds: impl IntoIterator<Item = ImportWarningKind>) {
        self.loaded.warnings.extend(kinds.into_iter().map(|kind| ImportWarning { file: file.clone(), kind }));
    }
}
