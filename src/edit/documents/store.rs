//! The loaded documents and their saved state.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::bitmap::Bitmap;
use crate::edit::files::file_state::{DiskState, FileState};
use crate::format::{Fingerprint, is_native};
use crate::model::{AssetPath, Assets, Document, HasPaths};

/// A document snapshot with a revision number that is unique within the store.
#[derive(Clone, Debug)]
pub struct DocumentVersion {
    pub document: Document,
    pub revision: u64,
}

#[derive(Clone, Debug)]
struct StoreEntry {
    revision: u64,
    /// The version in the document's file, or `None` if it was never saved.
    saved: Option<DocumentVersion>,
    /// The file's fingerprint when `saved` was read or written.
    fingerprint: Option<Fingerprint>,
    /// The state of that file when its contents were last known to match `saved`.
    file_state: Option<FileState>,
    /// Whether another program has deleted the file.
    is_deleted: bool,
}

#[derive(Clone, Default)]
pub struct DocumentStore {
    assets: Assets,
    entries: BTreeMap<AssetPath, StoreEntry>,
    last_revision: u64,
}

impl DocumentStore {
    pub fn assets(&self) -> &Assets {
        &self.assets
    }

    pub fn contains(&self, path: &AssetPath) -> bool {
        self.entries.contains_key(path)
    }

    pub fn version(&self, path: &AssetPath) -> Option<DocumentVersion> {
        Some(DocumentVersion {
            document: self.assets.documents.get(path)?.clone(),
            revision: self.entries.get(path)?.revision,
        })
    }

    pub fn create_version(&mut self, document: Document) -> DocumentVersion {
        self.last_revision += 1;
        DocumentVersion { document, revision: self.last_revision }
    }

    /// Makes `version` the current version of `path`. A new path is marked as never saved.
    pub fn set_version(&mut self, path: &AssetPath, version: DocumentVersion) {
        let new_entry = StoreEntry { revision: 0, saved: None, fingerprint: None, file_state: None, is_deleted: false };
        self.entries.entry(path.clone()).or_insert(new_entry).revision = version.revision;
        self.assets.documents.insert(path.clone(), version.document);
    }

    /// Inserts a `document` that was just read from `path`, and marks it as saved.
    pub fn insert_loaded(&mut self, path: &AssetPath, document: Document, disk_state: DiskState) {
        let version = self.create_version(document);
        self.set_version(path, version.clone());
        self.mark_saved(path, version, disk_state);
    }

    pub fn set_image(&mut self, path: AssetPath, image: Arc<Bitmap>) {
        self.assets.images.insert(path, image);
    }

    pub fn add_missing_images(&mut self, images: BTreeMap<AssetPath, Arc<Bitmap>>) {
        self.assets.add_missing(Assets { images, ..Assets::default() });
    }

    pub fn retain_images(&mut self, is_used: impl Fn(&AssetPath) -> bool) {
        self.assets.images.retain(|path, _| is_used(path));
    }

    /// Returns the versions that were last read or saved.
    pub fn saved_documents(&self) -> impl Iterator<Item = &Document> {
        self.entries.values().filter_map(|entry| Some(&entry.saved.as_ref()?.document))
    }

    /// Records the current `state` of the file at `path`. If that changed, returns the version that the file last held.
    pub fn update_file_state(&mut self, path: &AssetPath, state: FileState) -> Option<DocumentVersion> {
        let entry = self.entries.get_mut(path)?;
        entry.saved.clone().filter(|_| entry.file_state.replace(state) != Some(state))
    }

    /// Calls `update` on every path. A document becomes unsaved if the relative paths in its file are no longer valid.
    pub fn update_paths(&mut self, update: &mut dyn FnMut(&mut AssetPath)) {
        for (mut path, image) in std::mem::take(&mut self.assets.images) {
            update(&mut path);
            self.assets.images.insert(path, image);
        }
        for (mut path, mut document) in std::mem::take(&mut self.assets.documents) {
            update(&mut path);
            document.visit_paths_mut(update);
            self.assets.documents.insert(path, document);
        }
        for (old_path, mut entry) in std::mem::take(&mut self.entries) {
            let mut new_path = old_path.clone();
            update(&mut new_path);
            if let Some(saved) = &mut entry.saved {
                let mut is_outdated = false;
                saved.document.visit_paths_mut(&mut |reference| {
                    let old_relative_path = old_path.make_relative(reference);
                    update(reference);
                    is_outdated |= new_path.make_relative(reference) != old_relative_path;
                });
                if is_outdated && is_native(&new_path) {
                    self.last_revision += 1;
                    saved.revision = self.last_revision;
                }
            }
            self.entries.insert(new_path, entry);
        }
    }

    /// Records that the file at `path` contains `version`, which may be older than the current version.
    pub fn mark_saved(&mut self, path: &AssetPath, version: DocumentVersion, disk_state: DiskState) {
        if let Some(entry) = self.entries.get_mut(path) {
            (entry.saved, entry.fingerprint, entry.is_deleted) = (Some(version), disk_state.fingerprint, false);
            entry.file_state = disk_state.file_state;
        }
    }

    pub fn fingerprint(&self, path: &AssetPath) -> Option<Fingerprint> {
        self.entries.get(path)?.fingerprint
    }

    /// Sets the `fingerprint` observed when `path` was read or written, since the file may have changed since.
    pub fn set_fingerprint(&mut self, path: &AssetPath, fingerprint: Option<Fingerprint>) {
        if let Some(entry) = self.entries.get_mut(path) {
            entry.fingerprint = fingerprint;
        }
    }

    /// Sets the `is_deleted` flag of `path`. Returns `true` if it changed.
    pub fn set_deleted(&mut self, path: &AssetPath, is_deleted: bool) -> bool {
        let entry = self.entries.get_mut(path).filter(|entry| entry.fingerprint.is_some());
        entry.is_some_and(|entry| std::mem::replace(&mut entry.is_deleted, is_deleted) != is_deleted)
    }

    /// Returns `true` if the document at `path` has edits or its file was deleted.
    pub fn is_unsaved(&self, path: &AssetPath) -> bool {
        self.is_edited(path) || self.entries.get(path).is_some_and(|entry| entry.is_deleted)
    }

    /// Returns `true` if the document at `path` differs from the version last read or saved.
    pub fn is_edited(&self, path: &AssetPath) -> bool {
        self.entries
            .get(path)
            .is_some_and(|entry| entry.saved.as_ref().map(|saved| saved.revision) != Some(entry.revision))
    }

    pub fn has_file(&self, path: &AssetPath) -> bool {
        self.entries.get(path).is_some_and(|entry| entry.saved.is_some() && !entry.is_deleted)
    }

    pub fn unsaved_paths(&self) -> Vec<AssetPath> {
        self.entries.keys().filter(|path| self.is_unsaved(path)).cloned().collect()
    }

    /// Returns the paths of the documents that depend on `path`.
    pub fn find_dependents(&self, path: &AssetPath) -> Vec<AssetPath> {
        let dependents = self.assets.documents.iter().filter(|(_, document)| document.dependencies().contains(path));
        dependents.map(|(dependent, _)| dependent.clone()).collect()
    }

    /// Returns the paths of the documents whose current or saved version depends on `path`.
    pub fn find_dependents_including_saved(&self, path: &AssetPath) -> Vec<AssetPath> {
        let references_path =
            |entry: &StoreEntry| entry.saved.as_ref().is_some_and(|saved| saved.document.dependencies().contains(path));
        let saved_dependents =
            self.entries.iter().filter(|(_, entry)| references_path(entry)).map(|(dependent, _)| dependent.clone());
        self.find_dependents(path).into_iter().chain(saved_dependents).collect()
    }

    /// Restores the saved version of the document at `path`, if it has one.
    pub fn revert_to_saved(&mut self, path: &AssetPath) {
        if let Some(saved) = self.entries.get(path).and_then(|entry| entry.saved.clone()) {
            self.set_version(path, saved);
        }
    }

    pub fn remove_document(&mut self, path: &AssetPath) {
        self.entries.remove(path);
        self.assets.documents.remove(path);
    }
}
