//! Loads the documents and images of a project, reading each file once.

use std::collections::{BTreeMap, BTreeSet};

use super::cause::ErrorCause;
use crate::format::{DependencyWalker, ErrorPolicy, Loaded, Source, WalkOptions, is_native};
use crate::model::{AssetPath, Assets};

pub struct LoadedProject {
    pub assets: Assets,
    /// The load error of each document or image that could not be read.
    pub errors: BTreeMap<AssetPath, ErrorCause>,
    /// The paths of the maps imported from other editors' formats.
    pub imported: BTreeSet<AssetPath>,
}

impl LoadedProject {
    /// Loads `requested`, their dependencies, and every map reachable through doors. Entries of `cached` take
    /// precedence over files.
    pub fn load(source: &dyn Source, cached: &Assets, requested: impl IntoIterator<Item = AssetPath>) -> Self {
        let options = WalkOptions { follow_doors: true, error_policy: ErrorPolicy::OncePerFile };
        let mut walker = DependencyWalker::new(source, Loaded { assets: cached.clone(), ..Loaded::default() }, options);
        walker.load_documents(requested);
        walker.load_images(walker.reachable_paths.clone());
        let Loaded { assets, maps, errors: import_errors, .. } = walker.loaded;
        let mut errors = BTreeMap::new();
        for error in walker.failures.into_iter().map(|(_, error)| error).chain(import_errors) {
            // Errors in documents that did load are detected again later, with cell positions.
            if !assets.documents.contains_key(&error.file) {
                errors.entry(error.file.clone()).or_insert_with(|| error.into());
            }
        }
        Self { assets, errors, imported: maps.into_iter().filter(|path| !is_native(path)).collect() }
    }
}
