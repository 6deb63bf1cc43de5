//! Loads the documents and images that are reachable from a set of files.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::sync::Arc;

use rayon::prelude::*;

use super::reference::{Reference, list_door_references, list_image_references, list_sheet_references};
use super::traversal::walk_breadth_first;
use crate::error::{Error, ErrorKind};
use crate::format::file_kind::is_native;
use crate::format::loaded::Loaded;
use crate::format::read::{load_image, parse_document, read_documents};
use crate::format::source::Source;
use crate::model::{AssetPath, Document};

/// What a walk does about a document that cannot be loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorPolicy {
    /// Records the failure, and follows no further references.
    Stop,
    /// Continues, and records one failure for the file.
    OncePerFile,
    /// Continues, and records a failure for each document that refers to the file, unless an importer reported it.
    OncePerReferrer,
}

#[derive(Clone, Copy, Debug)]
pub struct WalkOptions {
    /// Whether to load the maps that doors lead to.
    pub follow_doors: bool,
    pub error_policy: ErrorPolicy,
}

/// Adds dependencies to a [`Loaded`]. Documents and images that it already has are neither read nor replaced.
pub struct DependencyWalker<'a> {
    source: &'a dyn Source,
    options: WalkOptions,
    pub loaded: Loaded,
    /// The loaded documents that are reachable from the roots.
    pub reachable_paths: BTreeSet<AssetPath>,
    /// The references that could not be loaded. The errors within imported files are in `loaded.errors` instead.
    pub failures: Vec<(Reference, Error)>,
}

impl<'a> DependencyWalker<'a> {
    pub fn new(source: &'a dyn Source, loaded: Loaded, options: WalkOptions) -> Self {
        Self { source, options, loaded, reachable_paths: BTreeSet::new(), failures: Vec::new() }
    }

    /// Loads `roots` and every document that they depend on. Decodes no image, except those that an importer needs.
    pub fn load_documents(&mut self, roots: impl IntoIterator<Item = AssetPath>) {
        let error_policy = self.options.error_policy;
        let get_key = |reference: &Reference| {
            let referrer = reference.referrer.as_ref().filter(|_| error_policy == ErrorPolicy::OncePerReferrer);
            (reference.path.clone(), referrer.map(|(path, _)| path.clone()))
        };
        walk_breadth_first(roots.into_iter().map(Reference::from_root), get_key, |level| {
            let imported_maps = self.read_level(&level);
            if error_policy == ErrorPolicy::Stop && !self.failures.is_empty() {
                return Vec::new();
            }
            let paths = level.into_iter().map(|reference| reference.path).chain(imported_maps);
            paths.flat_map(|path| self.visit_document(path)).collect()
        });
    }

    /// Decodes, in parallel, the images that the loaded documents at `paths` refer to.
    pub fn load_images(&mut self, paths: impl IntoIterator<Item = AssetPath>) {
        let (source, Loaded { assets, fingerprints, .. }) = (self.source, &mut self.loaded);
        let mut pending = BTreeMap::new();
        for (path, document) in paths.into_iter().filter_map(|path| assets.documents.get_key_value(&path)) {
            for reference in list_image_references(path, document) {
                if !assets.images.contains_key(&reference.path) {
                    pending.insert(reference.path.clone(), reference);
                }
            }
        }
        fingerprints.extend(pending.keys().filter_map(|path| Some((path.clone(), source.fingerprint(path)?))));
        let results: Vec<_> =
            pending.into_par_iter().map(|(path, reference)| (reference, load_image(source, &path))).collect();
        for (reference, result) in results {
            match result {
                Ok(image) => drop(assets.images.insert(reference.path, Arc::new(image))),
                Err(error) => self.failures.push((reference, error)),
            }
        }
    }

    /// Removes all failures, and returns each as an error in its referrer.
    pub fn take_errors(&mut self) -> Vec<Error> {
        self.failures.drain(..).map(|(reference, error)| reference.attach_referrer(error)).collect()
    }

    /// Marks the document at `path` as reachable. Returns its references on the first visit.
    fn visit_document(&mut self, path: AssetPath) -> Vec<Reference> {
        let Some(document) = self.loaded.assets.documents.get(&path) else { return Vec::new() };
        if !self.reachable_paths.insert(path.clone()) {
            return Vec::new();
        }
        let mut references = list_sheet_references(&path, document);
        if let (Document::Map(map), true) = (document, self.options.follow_doors) {
            references.extend(list_door_references(&path, map));
        }
        references
    }

    /// Reads the documents of `level` that are not loaded. Returns the imported maps, since one file may have several.
    fn read_level(&mut self, level: &[Reference]) -> Vec<AssetPath> {
        let reported_paths = self.list_reported_paths();
        let is_reported = |reference: &Reference| {
            reported_paths.contains(&reference.path)
                && reference.referrer.as_ref().is_some_and(|(referrer, _)| !is_native(referrer))
        };
        let mut pending: Vec<_> = level.iter().filter(|reference| !is_reported(reference)).collect();
        pending.retain(|reference| !self.loaded.assets.documents.contains_key(&reference.path));
        let mut parse_errors = self.parse_native_files(&pending);
        pending.retain(|reference| !self.loaded.assets.documents.contains_key(&reference.path));

        // An error cannot be cloned, so a native file that failed is read again for each further referrer.
        let known_errors: Vec<_> = pending.iter().map(|reference| parse_errors.remove(&reference.path)).collect();
        let unread = pending.iter().zip(&known_errors).filter(|(_, error)| error.is_none());
        let mut imported = Loaded::default();
        imported.assets.images = mem::take(&mut self.loaded.assets.images);
        let files = unread.map(|(reference, _)| (&reference.path, reference.kind));
        let mut results = read_documents(self.source, files, &mut imported).into_iter();
        for (reference, known_error) in pending.into_iter().zip(known_errors) {
            if let Some(error) = known_error.or_else(|| results.next()?.err()) {
                self.failures.push((reference.clone(), error));
            }
        }
        self.merge_imported(imported)
    }

    /// Returns the dependencies that need no further failure for an imported referrer.
    fn list_reported_paths(&self) -> BTreeSet<AssetPath> {
        if self.options.error_policy != ErrorPolicy::OncePerReferrer {
            return BTreeSet::new();
        }
        let get_dependency = |error: &Error| match &*error.kind {
            ErrorKind::Dependency(dependency) => Some(dependency.file.clone()),
            _ => None,
        };
        self.loaded.errors.iter().filter_map(get_dependency).collect()
    }

    /// Parses each distinct native file of `references` in parallel. Returns the errors by path.
    fn parse_native_files(&mut self, references: &[&Reference]) -> BTreeMap<AssetPath, Error> {
        let source = self.source;
        let mut kinds = BTreeMap::new();
        for reference in references.iter().filter(|reference| is_native(&reference.path)) {
            kinds.entry(&reference.path).or_insert(reference.kind);
        }
        for &path in kinds.keys() {
            self.loaded.record_fingerprint(source, path);
        }
        let results: Vec<_> =
            kinds.into_par_iter().map(|(path, kind)| (path, parse_document(source, path, kind))).collect();
        let mut errors = BTreeMap::new();
        for (path, result) in results {
            match result {
                Ok(document) => self.loaded.insert_document(path, document),
                Err(error) => drop(errors.insert(path.clone(), error)),
            }
        }
        errors
    }

    /// Adds `imported` without replacing a loaded document, which may have unsaved edits. Returns its maps.
    fn merge_imported(&mut self, imported: Loaded) -> Vec<AssetPath> {
        let Loaded { assets, maps, errors, warnings, fingerprints } = imported;
        self.loaded.assets.images = assets.images;
        for (path, document) in assets.documents {
            self.loaded.assets.documents.entry(path).or_insert(document);
        }
        for (path, fingerprint) in fingerprints {
            self.loaded.fingerprints.entry(path).or_insert(fingerprint);
        }
        self.loaded.maps.extend(maps.iter().cloned());
        self.loaded.errors.extend(errors);
        self.loaded.warnings.extend(warnings);
        maps
    }
}
