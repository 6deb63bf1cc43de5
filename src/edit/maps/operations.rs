//! Edits of the active map that commands and panels request. An expensive one runs on a worker thread.

use std::sync::Arc;

use super::map_edit::MapEdit;
use crate::edit::commands::action::UndoLabel;
use crate::edit::commands::outcome::ActionResult;
use crate::edit::documents::tabs::MapSelection;
use crate::edit::documents::workspace::Workspace;
use crate::edit::jobs::output::{EditorJobs, JobOutput};
use crate::edit::jobs::payloads::PendingMapEdit;
use crate::edit::notifications::state::Notifications;
use crate::edit::notifications::status::StatusMessage;
use crate::edit::tools::{CellSelection, require_paintable_layer, toggle_terrain_pins};
use crate::geometry::{cell_at, rect_from_corners};
use crate::model::{Assets, Document, Map};

/// Computes `edit` on the active map, for an undo step named `label`. `edit` returns `None` if it does not apply. `cost`
/// is the estimated number of cells.
pub fn run_map_edit(
    workspace: &Workspace<'_>,
    jobs: &mut EditorJobs,
    label: UndoLabel,
    cost: usize,
    edit: impl FnOnce(&Map, &mut MapSelection, &Assets) -> Option<(Map, Option<StatusMessage>)> + Send + 'static,
) -> ActionResult {
    let (path, old_map, selection) = workspace.require_active_map()?;
    let (old_map, mut selection) = (old_map.clone(), selection.clone());
    jobs.run_edit(workspace.assets(), path, cost, move |assets| {
        let Some((mut map, message)) = edit(&old_map, &mut selection, assets) else {
            return JobOutput::Rejected(StatusMessage::EditRejected);
        };
        map.follow_rules(Some(&old_map));
        JobOutput::MapEdited(PendingMapEdit { label, map, selection, message })
    });
    Ok(())
}

/// Commits the result of [`run_map_edit`].
pub fn commit_map_edit(
    workspace: &mut Workspace<'_>,
    notifications: &mut Notifications,
    edit: PendingMapEdit,
) -> ActionResult {
    commit_map(workspace, edit.label, Arc::new(edit.map), edit.selection)?;
    if let Some(message) = edit.message {
        notifications.show_status(message);
    }
    Ok(())
}

/// Replaces the active map with `map`, whose rules are already applied. Returns `true` if it differs.
pub fn commit_map(
    workspace: &mut Workspace<'_>,
    label: UndoLabel,
    map: Arc<Map>,
    new_selection: MapSelection,
) -> ActionResult<bool> {
    let path = workspace.require_active_map()?.0.clone();
    let is_changed = workspace.commit_without_rules(label, vec![(path, Document::Map(map))]);
    workspace.update_selection(|selection| *selection = new_selection);
    Ok(is_changed)
}

pub fn apply_map_edit(workspace: &Workspace<'_>, jobs: &mut EditorJobs, edit: MapEdit) -> ActionResult {
    let cost = edit.estimate_cost(workspace.require_active_map()?.1);
    run_map_edit(workspace, jobs, edit.label(), cost, |old_map, selection, assets| {
        let mut map = old_map.clone();
        edit.apply(&mut map, selection, assets).map(|()| (map, None))
    })
}

pub fn crop_to_selection(workspace: &Workspace<'_>, jobs: &mut EditorJobs) -> ActionResult {
    let cells = workspace.require_active_map()?.2.cells.as_ref().ok_or(StatusMessage::CellSelectionRequired)?;
    apply_map_edit(workspace, jobs, MapEdit::SetBounds(cells.bounds()))
}

/// Pins the current shape of the terrain in the selected cells, or else in the cell under the pointer. If all are
/// pinned, unpins them.
pub fn pin_or_unpin_terrain(workspace: &Workspace<'_>, jobs: &mut EditorJobs) -> ActionResult {
    let (_, map, selection) = workspace.require_active_map()?;
    let layer = require_paintable_layer(map, selection)?;
    if layer.cells().is_none() {
        return Err(StatusMessage::NotTileLayer { name: layer.name.clone() }.into());
    }
    let pointer_cell = workspace.tools.pointer.map(|pixel| cell_at(pixel - layer.offset, map.tile));
    let select_pointer_cell = || CellSelection::from_rects(pointer_cell.map(|cell| rect_from_corners(cell, cell)));
    let cells = selection.cells.clone().or_else(select_pointer_cell).ok_or(StatusMessage::CellSelectionRequired)?;
    let cost = cells.bounds().size().to_usize().area();
    run_map_edit(workspace, jobs, "step.pin", cost, move |old_map, selection, assets| {
        let result = toggle_terrain_pins(old_map, selection.layer, &cells, assets)?;
        let count = result.cell_count;
        let message = if result.is_unpin && count > 0 {
            StatusMessage::TerrainUnpinned { count }
        } else {
            StatusMessage::TerrainPinned { count }
        };
        Some((result.map, Some(message)))
    })
}
