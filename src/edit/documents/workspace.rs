//! The commit path through which every document change passes.

use std::sync::Arc;

use super::state::{Documents, apply_auto_layer_rules};
use super::store::DocumentVersion;
use super::tabs::{MapSelection, Tabs};
use crate::edit::commands::action::UndoLabel;
use crate::edit::notifications::status::StatusMessage;
use crate::edit::tools::{Tool, Tools};
use crate::edit::view_options::ViewOptions;
use crate::model::{AssetPath, Assets, Document, Map, Object};

/// Borrows the parts that must stay consistent when a document changes: a selection must not refer to a removed layer,
/// and a gesture must not be based on an old version.
pub struct Workspace<'a> {
    pub documents: &'a mut Documents,
    pub tabs: &'a mut Tabs,
    pub tools: &'a mut Tools,
    pub view_options: &'a mut ViewOptions,
}

impl Workspace<'_> {
    pub fn assets(&self) -> &Assets {
        self.documents.assets()
    }

    /// Returns the active map and its selection, or `None` if the active document is not a map.
    pub fn active_map(&self) -> Option<(&Arc<Map>, &MapSelection)> {
        self.tabs.active_map(self.assets())
    }

    /// Returns the active map with its path and selection.
    pub fn require_active_map(&self) -> Result<(&AssetPath, &Arc<Map>, &MapSelection), StatusMessage> {
        let (tab, (map, selection)) = self.tabs.active_tab().zip(self.active_map()).ok_or(StatusMessage::NoMap)?;
        Ok((&tab.path, map, selection))
    }

    pub fn selected_object(&self) -> Option<&Object> {
        self.tabs.selected_object(self.assets())
    }

    pub fn update_selection(&mut self, update: impl FnOnce(&mut MapSelection)) {
        if let Some(tab) = self.tabs.active_tab_mut() {
            update(&mut tab.selection);
        }
    }

    pub fn select_tool(&mut self, tool: Tool) {
        self.tools.select_tool(tool);
        if tool != Tool::Move {
            self.update_selection(|selection| selection.entity = None);
        }
    }

    /// Activates the tab of the loaded document at `path`, opening one if necessary.
    pub fn activate_document(&mut self, path: &AssetPath) -> Result<(), StatusMessage> {
        if !self.documents.store.contains(path) {
            return Err(StatusMessage::TargetMissing);
        }
        self.tools.cancel_gesture();
        self.view_options.show_world = false;
        self.tabs.activate_tab(path, self.documents.assets().map(path).map(Arc::as_ref));
        Ok(())
    }

    /// Closes the tab of `path`, and removes its document and undo steps.
    pub fn unload_document(&mut self, path: &AssetPath) {
        self.tabs.close_tab(path);
        self.documents.remove_document(path);
    }

    /// Applies auto-layer rules to `documents` and records them as one undo step named `label`.
    pub fn commit_documents(&mut self, label: UndoLabel, mut documents: Vec<(AssetPath, Document)>) {
        apply_auto_layer_rules(&mut documents, self.assets());
        self.commit_without_rules(label, documents);
    }

    /// Records `documents`, whose auto-layer rules are already applied, as one undo step named `label`. Returns `true`
    /// if a document changed.
    pub fn commit_without_rules(&mut self, label: UndoLabel, documents: Vec<(AssetPath, Document)>) -> bool {
        let replaced = self.documents.commit_step(label, documents);
        self.update_after_replacement(&replaced);
        !replaced.is_empty()
    }

    /// Like [`Self::commit_documents`], but the step never merges with adjacent steps.
    pub fn commit_separate_step(&mut self, label: UndoLabel, mut documents: Vec<(AssetPath, Document)>) {
        apply_auto_layer_rules(&mut documents, self.assets());
        self.commit_separate_step_without_rules(label, documents);
    }

    /// Like [`Self::commit_without_rules`], but the step never merges with adjacent steps.
    pub fn commit_separate_step_without_rules(&mut self, label: UndoLabel, documents: Vec<(AssetPath, Document)>) {
        self.documents.history.end_undo_group();
        self.commit_without_rules(label, documents);
        self.documents.history.end_undo_group();
    }

    /// Replaces the document at `path` without an undo step.
    pub fn set_version(&mut self, path: &AssetPath, version: DocumentVersion) {
        let old_version = self.documents.store.version(path);
        self.documents.store.set_version(path, version);
        self.update_after_replacement(old_version.map(|old_version| (path.clone(), old_version.document)).as_slice());
    }

    /// Undoes one step if `is_undo` is `true`, otherwise redoes one, and activates the step's document.
    pub fn undo_or_redo(&mut self, is_undo: bool) -> Result<(), StatusMessage> {
        let replaced = self.documents.undo_or_redo(is_undo);
        self.update_after_replacement(&replaced);
        let (path, _) = replaced.first().ok_or(if is_undo { StatusMessage::NoUndo } else { StatusMessage::NoRedo })?;
        self.activate_document(path)
    }

    /// Undoes or redoes until `target_count` steps are applied.
    pub fn seek_history(&mut self, target_count: usize) -> Result<(), StatusMessage> {
        let (_, applied_count) = self.documents.history.list_labels();
        for _ in 0..applied_count.abs_diff(target_count) {
            self.undo_or_redo(target_count < applied_count)?;
        }
        Ok(())
    }

    fn update_after_replacement(&mut self, replaced: &[(AssetPath, Document)]) {
        for (path, old_document) in replaced {
            if let (Some(tab), Document::Map(old_map), Some(new_map)) =
                (self.tabs.get_mut(path), old_document, self.documents.assets().map(path))
            {
                tab.selection.update_for_edit(old_map, new_map);
            }
            // The tool's pending edit is based on the old version.
            self.tools.cancel_gesture();
        }
    }
}
