//! The project-wide undo history. Steps are labelled snapshots, so edits need no inverse operation.

use std::collections::{BTreeMap, VecDeque};

use super::memory_usage::estimate_unshared_bytes;
use super::store::DocumentVersion;
use crate::edit::commands::action::UndoLabel;
use crate::model::AssetPath;

/// Snapshots share unchanged data, so most steps use only a few kilobytes.
const MAX_UNDO_STEPS: usize = 1000;
/// The oldest steps are evicted above this memory usage. The newest step is always kept.
const MAX_UNDO_BYTES: usize = 512 << 20;

#[derive(Clone, Debug)]
pub struct DocumentChange {
    pub path: AssetPath,
    pub before: DocumentVersion,
    pub after: DocumentVersion,
}

/// One undo step. Its first change belongs to the document that was active.
#[derive(Clone, Debug)]
pub struct UndoStep {
    pub label: UndoLabel,
    pub changes: Vec<DocumentChange>,
}

impl UndoStep {
    fn paths(&self) -> impl Iterator<Item = &AssetPath> {
        self.changes.iter().map(|change| &change.path)
    }
}

#[derive(Clone)]
pub struct UndoHistory {
    undo_stack: VecDeque<UndoStep>,
    /// The memory usage of each change in bytes, keyed by the revision that it produced.
    memory_usage: BTreeMap<u64, usize>,
    pub max_bytes: usize,
    redo_stack: Vec<UndoStep>,
    /// Whether a new edit may merge into the last step, as while a slider is dragged or a name is typed.
    is_group_open: bool,
}

impl Default for UndoHistory {
    fn default() -> Self {
        Self {
            undo_stack: VecDeque::new(),
            memory_usage: BTreeMap::new(),
            max_bytes: MAX_UNDO_BYTES,
            redo_stack: Vec::new(),
            is_group_open: false,
        }
    }
}

impl UndoHistory {
    pub fn record_step(&mut self, step: UndoStep) {
        self.redo_stack.clear();
        match self.undo_stack.back_mut() {
            Some(last) if self.is_group_open && last.label == step.label && last.paths().eq(step.paths()) => {
                for (last, next) in last.changes.iter_mut().zip(step.changes) {
                    last.after = next.after;
                }
            }
            _ => self.undo_stack.push_back(step),
        }
        self.evict_oldest_steps();
        self.is_group_open = true;
    }

    fn evict_oldest_steps(&mut self) {
        let cached_usage = std::mem::take(&mut self.memory_usage);
        let mut measure_change = |DocumentChange { before, after, .. }: &DocumentChange| {
            let bytes = cached_usage.get(&after.revision).copied();
            *self
                .memory_usage
                .entry(after.revision)
                .or_insert(bytes.unwrap_or_else(|| estimate_unshared_bytes(&before.document, &after.document)))
        };
        let totals = self.undo_stack.iter().rev().scan(0, |total, step| {
            *total += step.changes.iter().map(&mut measure_change).sum::<usize>();
            Some(*total)
        });
        let retained_count = totals.take(MAX_UNDO_STEPS).take_while(|&total| total <= self.max_bytes).count().max(1);
        self.undo_stack.drain(..self.undo_stack.len().saturating_sub(retained_count));
    }

    /// Prevents later edits from merging into the last step.
    pub fn end_undo_group(&mut self) {
        self.is_group_open = false;
    }

    pub fn undo(&mut self) -> Option<UndoStep> {
        self.end_undo_group();
        self.undo_stack.pop_back().inspect(|step| self.redo_stack.push(step.clone()))
    }

    pub fn redo(&mut self) -> Option<UndoStep> {
        self.end_undo_group();
        self.redo_stack.pop().inspect(|step| self.undo_stack.push_back(step.clone()))
    }

    /// Returns the labels of all steps, oldest first, and the number of applied steps.
    pub fn list_labels(&self) -> (Vec<UndoLabel>, usize) {
        (
            self.undo_stack.iter().chain(self.redo_stack.iter().rev()).map(|step| step.label).collect(),
            self.undo_stack.len(),
        )
    }

    pub fn undo_label(&self) -> Option<UndoLabel> {
        self.undo_stack.back().map(|step| step.label)
    }

    pub fn redo_label(&self) -> Option<UndoLabel> {
        self.redo_stack.last().map(|step| step.label)
    }

    /// Returns `path` and every document that shares an undo step with it. The result is empty if no step changed
    /// `path`.
    pub fn find_related_paths(&self, path: &AssetPath) -> Vec<AssetPath> {
        let steps = self
            .undo_stack
            .iter()
            .chain(&self.redo_stack)
            .filter(|step| step.paths().any(|changed_path| changed_path == path));
        steps.flat_map(UndoStep::paths).cloned().collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    pub fn remove_document(&mut self, path: &AssetPath) {
        let retain_step = |step: &mut UndoStep| {
            step.changes.retain(|change| change.path != *path);
            !step.changes.is_empty()
        };
        self.undo_stack.retain_mut(retain_step);
        self.redo_stack.retain_mut(retain_step);
        self.end_undo_group();
    }

    pub fn changes_mut(&mut self) -> impl Iterator<Item = &mut DocumentChange> {
        self.undo_stack.iter_mut().chain(&mut self.redo_stack).flat_map(|step| &mut step.changes)
    }
}
