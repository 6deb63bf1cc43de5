//! The queue of actions that wait while a long edit is computed on a worker thread.

use std::collections::VecDeque;
use std::sync::Arc;

use super::job_queue::spawn_worker;
use crate::edit::commands::action::Action;
use crate::edit::documents::workspace::Workspace;
use crate::edit::maps::map_edit::MapEdit;
use crate::edit::tools::{PointerEvent, Tools};
use crate::model::Map;

#[derive(Default)]
pub struct ActionQueue {
    /// Actions that the current action or a completed job requested. They run before `pending_actions`.
    pub follow_up_actions: VecDeque<Action>,
    /// The dispatched actions that have not run yet, in order, each with the id of the tab that was active.
    pending_actions: VecDeque<(Action, Option<u64>)>,
    /// Large maps, retained so that the last `Arc` is dropped on a worker thread, not the UI thread.
    retained_maps: Vec<Arc<Map>>,
}

impl ActionQueue {
    /// Retains the active map and the map of the pending edit, until [`Self::free_unused_maps`] finds no other
    /// reference to them.
    pub fn retain_active_maps(&mut self, workspace: &Workspace<'_>) {
        let pending_map = workspace.tools.pending_edit().map(|pending_edit| &pending_edit.map);
        for map in workspace.active_map().map(|(map, _)| map).into_iter().chain(pending_map) {
            if !self.retained_maps.iter().any(|retained| Arc::ptr_eq(retained, map)) {
                self.retained_maps.push(map.clone());
            }
        }
    }

    pub fn free_unused_maps(&mut self) {
        let unused: Vec<_> = self.retained_maps.extract_if(.., |map| Arc::strong_count(map) == 1).collect();
        if !unused.is_empty() {
            spawn_worker(move || drop(unused));
        }
    }

    /// Queues `action`, which was dispatched while the tab `active_tab_id` was active.
    pub fn push_action(&mut self, action: Action, active_tab_id: Option<u64>) {
        self.pending_actions.push_back((action, active_tab_id));
    }

    /// Removes and returns the next action, with `false` if it edits the map of a tab other than `active_tab_id`. An
    /// action that the following one supersedes is merged into it.
    pub fn pop_action(&mut self, tools: &Tools, active_tab_id: Option<u64>) -> Option<(Action, bool)> {
        if let Some(action) = self.follow_up_actions.pop_front() {
            return Some((action, true));
        }
        loop {
            let (action, tab_id) = self.pending_actions.pop_front()?;
            if !self.pending_actions.front().is_some_and(|(later, _)| supersedes_action(later, &action, tools)) {
                let has_target = tab_id == active_tab_id || !targets_active_map(&action);
                return Some((action, has_target));
            }
        }
    }

    /// Removes every queued action.
    pub fn clear_actions(&mut self) {
        self.follow_up_actions.clear();
        self.pending_actions.clear();
    }
}

/// Returns `true` if `later` makes `earlier` redundant. This keeps the queue from growing without bound during a drag.
fn supersedes_action(later: &Action, earlier: &Action, tools: &Tools) -> bool {
    match (later, earlier) {
        (Action::Pointer(PointerEvent::Move(_)), Action::Pointer(PointerEvent::Move(_))) => {
            !tools.needs_every_move_event()
        }
        (Action::EditMap(MapEdit::SetLayer(later_index, _)), Action::EditMap(MapEdit::SetLayer(earlier_index, _))) => {
            later_index == earlier_index
        }
        _ => false,
    }
}

fn targets_active_map(action: &Action) -> bool {
    matches!(action, Action::EditMap(_) | Action::Pointer(_) | Action::SelectLayer(_) | Action::SelectEntity(_))
}

/// Returns `true` if `action` can run during a background edit, because it affects no document, tool or selection.
pub fn can_bypass_queue(action: &Action) -> bool {
    matches!(
        action,
        Action::CancelJob
            | Action::DismissPrompt
            | Action::ClearProblems
            | Action::UpdateSettings(_)
            | Action::AdvancePlaytest(..)
    )
}

/// Returns `true` if `action` contains a modified copy of document data. During a background edit that copy is stale
/// and would revert the edit, so the action is rejected.
pub fn contains_document_snapshot(action: &Action) -> bool {
    matches!(
        action,
        Action::ReplaceDocument { .. } | Action::EditMap(MapEdit::SetCharacter(..) | MapEdit::SetObject { .. })
    )
}
