//! The documents and their undo history: commit, undo and redo. Nothing here accesses the disk.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::history::{DocumentChange, UndoHistory, UndoStep};
use super::store::DocumentStore;
use crate::edit::commands::action::UndoLabel;
use crate::edit::sheets::CharacterPreset;
use crate::format;
use crate::model::{AssetPath, Assets, CharacterSheet, Document};

/// The path and the previous contents of each document that an operation replaced.
pub type ReplacedDocuments = Vec<(AssetPath, Document)>;

#[derive(Clone, Default)]
pub struct Documents {
    pub store: DocumentStore,
    pub history: UndoHistory,
}

impl Documents {
    /// Records `documents` as one undo step named `label`. Unchanged documents are skipped.
    pub fn commit_step(&mut self, label: UndoLabel, documents: Vec<(AssetPath, Document)>) -> ReplacedDocuments {
        let (mut changes, mut replaced) = (Vec::new(), Vec::new());
        for (path, document) in documents {
            let Some(before) = self.store.version(&path).filter(|before| before.document != document) else { continue };
            let after = self.store.create_version(document);
            self.store.set_version(&path, after.clone());
            replaced.push((path.clone(), before.document.clone()));
            changes.push(DocumentChange { path, before, after });
        }
        if !changes.is_empty() {
            self.history.record_step(UndoStep { label, changes });
        }
        replaced
    }

    /// Undoes one step if `is_undo` is `true`, otherwise redoes one. The document that was active comes first.
    pub fn undo_or_redo(&mut self, is_undo: bool) -> ReplacedDocuments {
        let step = if is_undo { self.history.undo() } else { self.history.redo() };
        let mut replaced = Vec::new();
        for DocumentChange { path, before, after } in step.map_or_default(|step| step.changes) {
            let (old_version, new_version) = if is_undo { (after, before) } else { (before, after) };
            let old_version = self.store.version(&path).unwrap_or(old_version);
            self.store.set_version(&path, new_version);
            replaced.push((path, old_version.document));
        }
        replaced
    }

    /// Adds `document` at `path` as never saved.
    pub fn create_document(&mut self, path: &AssetPath, document: Document) {
        let version = self.store.create_version(document);
        self.store.set_version(path, version);
    }

    /// Removes the document at `path` and its changes in the undo history.
    pub fn remove_document(&mut self, path: &AssetPath) {
        self.history.remove_document(path);
        self.store.remove_document(path);
    }

    /// Frees the images that no document or undo step references.
    pub fn free_unused_images(&mut self) {
        let versions = self.history.changes_mut().flat_map(|change| [&change.before.document, &change.after.document]);
        let documents = versions.chain(self.store.assets().documents.values()).chain(self.store.saved_documents());
        let used_images: BTreeSet<_> = documents.flat_map(Document::image_paths).cloned().collect();
        self.store.retain_images(|path| used_images.contains(path));
    }

    /// Returns `true` if the sheet at `path` has no file, dependents or undo steps, so that its kind can still change.
    pub fn can_toggle_sheet_kind(&self, path: &AssetPath) -> bool {
        let has_sheet = self.assets().documents.get(path).and_then(Document::sheet).is_some();
        has_sheet
            && format::is_native(path)
            && !self.store.has_file(path)
            && self.store.find_dependents(path).is_empty()
            && self.history.find_related_paths(path).is_empty()
    }

    /// Returns the other characters in the image of the character sheet at `path` that are not in the project yet.
    pub fn find_remaining_characters(&self, path: &AssetPath) -> Vec<CharacterSheet> {
        let assets = self.assets();
        let Some(character) = assets.character(path) else { return Vec::new() };
        let Some(size) = assets.images.get(&character.sheet.image).map(|image| image.size()) else { return Vec::new() };
        let Some((preset, _)) = CharacterPreset::find_matching(character, size) else { return Vec::new() };
        let loaded_characters = || assets.documents.keys().filter_map(|path| assets.character(path));
        let candidates = (0..preset.character_count(&character.sheet.image))
            .map(|index| preset.apply_to_copy(character, size, index));
        candidates
            .filter(|candidate| {
                !loaded_characters()
                    .any(|existing| (&existing.sheet, &existing.walk) == (&candidate.sheet, &candidate.walk))
            })
            .collect()
    }

    pub fn assets(&self) -> &Assets {
        self.store.assets()
    }
}

/// Reapplies the auto-layer rules of each map in `documents`, relative to its previous version in `assets`.
pub fn apply_auto_layer_rules(documents: &mut [(AssetPath, Document)], assets: &Assets) {
    for (path, document) in documents {
        if let (Document::Map(map), Some(old_map)) = (document, assets.map(path))
            && map.layers.iter().any(|layer| layer.rules.is_some())
        {
            Arc::make_mut(map).follow_rules(Some(old_map));
        }
    }
}
