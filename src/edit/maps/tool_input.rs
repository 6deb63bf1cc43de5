//! Routing of pointer input to the tools, and committing their edits to the active map.

use super::doors::{complete_door_link, is_door_linked, start_door_link};
use super::operations::commit_map;
use crate::edit::commands::outcome::ActionResult;
use crate::edit::documents::workspace::Workspace;
use crate::edit::jobs::output::{EditorJobs, JobOutput};
use crate::edit::notifications::state::Notifications;
use crate::edit::notifications::status::StatusMessage;
use crate::edit::preview::Preview;
use crate::edit::tools::{GestureKind, PendingEdit, PointerEvent, ToolContext, ToolOutcome, Tools};
use crate::geometry::cell_at;

/// Calls `callback` with the tools and the active map, excluding any pending edit.
pub fn with_tool_context<R>(
    workspace: &mut Workspace<'_>,
    preview: &mut Preview,
    callback: impl FnOnce(&mut Tools, &ToolContext<'_>) -> R,
) -> ActionResult<R> {
    let (assets, tab) = (workspace.documents.assets(), workspace.tabs.active_tab().ok_or(StatusMessage::NoMap)?);
    let scene = preview.update_scene(assets.map(&tab.path).ok_or(StatusMessage::NoMap)?, assets);
    Ok(callback(workspace.tools, &ToolContext { scene, assets, path: &tab.path, selection: &tab.selection }))
}

/// Passes `event` to the active tool, on a worker thread if its estimated cost is high.
pub fn handle_pointer(
    workspace: &mut Workspace<'_>,
    preview: &mut Preview,
    jobs: &mut EditorJobs,
    notifications: &mut Notifications,
    event: PointerEvent,
) -> ActionResult {
    let outcome = with_tool_context(workspace, preview, |tools, context| {
        let cost = tools.estimate_cost(event, context);
        if cost <= jobs.max_sync_cost {
            return Some(tools.handle_pointer(event, context));
        }
        let (mut tools, scene) = (tools.clone(), context.scene.clone());
        let (path, selection) = (context.path.clone(), context.selection.clone());
        jobs.run_edit(context.assets, context.path, cost, move |assets| {
            let outcome =
                tools.handle_pointer(event, &ToolContext { scene: &scene, assets, path: &path, selection: &selection });
            JobOutput::PointerHandled(tools, outcome)
        });
        None
    })?;
    outcome.map_or(Ok(()), |outcome| apply_tool_outcome(workspace, notifications, outcome))
}

/// Completes the drag in progress, if any, on the UI thread.
pub fn finish_drag(
    workspace: &mut Workspace<'_>,
    preview: &mut Preview,
    notifications: &mut Notifications,
) -> ActionResult {
    if !workspace.tools.is_dragging() {
        return Ok(());
    }
    let outcome =
        with_tool_context(workspace, preview, |tools, context| tools.handle_pointer(PointerEvent::Release, context))?;
    apply_tool_outcome(workspace, notifications, outcome)
}

pub fn apply_tool_outcome(
    workspace: &mut Workspace<'_>,
    notifications: &mut Notifications,
    outcome: ToolOutcome,
) -> ActionResult {
    match outcome {
        ToolOutcome::NoChange => {}
        ToolOutcome::Rejected(message) => return Err(message.into()),
        ToolOutcome::SetSelection(new_selection) => workspace.update_selection(|selection| *selection = new_selection),
        ToolOutcome::LinkDoor(entity, pixel) => {
            let id = complete_door_link(workspace, entity, pixel).ok_or(StatusMessage::InvalidDoorTarget)?;
            notifications.show_status(StatusMessage::DoorLinked { id });
        }
        ToolOutcome::Commit(PendingEdit { kind, label, map, selection }) => {
            workspace.documents.history.end_undo_group();
            let is_changed = commit_map(workspace, label, map, selection)?;
            workspace.documents.history.end_undo_group();
            if kind == GestureKind::Place && workspace.selected_object().and_then(is_door_linked) == Some(false) {
                start_door_link(workspace);
            }
            // A click that selects an entity is a move by zero pixels.
            if !is_changed
                && kind != GestureKind::Move
                && let Some(reason) = explain_unchanged_stroke(workspace)
            {
                return Err(reason.into());
            }
        }
    }
    Ok(())
}

/// Returns the status message for a click or drag that left the map unchanged.
fn explain_unchanged_stroke(workspace: &Workspace<'_>) -> Option<StatusMessage> {
    let ((map, selection), pixel) = (workspace.active_map()?, workspace.tools.pointer?);
    let layer = map.layers.get(selection.layer)?;
    let cell = cell_at(pixel - layer.offset, map.tile);
    Some(match &selection.cells {
        _ if !map.cell_bounds().contains(cell) => StatusMessage::OutsideMap,
        Some(cells) if !cells.contains(cell) => StatusMessage::OutsideSelection,
        _ => StatusMessage::LayerUnchanged { name: layer.name.clone() },
    })
}
