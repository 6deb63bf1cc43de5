//! Cut, copy, paste and deletion of the selected cells or the selected entity.

use super::map_edit::MapEdit;
use super::operations::{apply_map_edit, run_map_edit};
use super::tool_input::with_tool_context;
use crate::edit::commands::outcome::ActionResult;
use crate::edit::documents::tabs::EntityId;
use crate::edit::documents::workspace::Workspace;
use crate::edit::jobs::output::EditorJobs;
use crate::edit::notifications::state::Notifications;
use crate::edit::notifications::status::StatusMessage;
use crate::edit::preview::Preview;
use crate::edit::tools::{Clip, Tool, require_editable_layer};
use crate::geometry::cell_at;

/// Copies the selected object or character, or else the selected cells. An empty selection keeps the clipboard.
pub fn copy_selection(workspace: &mut Workspace<'_>, preview: &mut Preview) -> ActionResult {
    let clip = with_tool_context(workspace, preview, |tools, context| match context.selection.entity {
        Some(entity) => Clip::from_entity(context.map(), context.path, entity),
        None => tools.copy_selection(context).filter(|clip| !clip.is_empty()),
    })?;
    workspace.tools.clipboard = Some(clip.ok_or(StatusMessage::SelectionEmpty)?);
    Ok(())
}

/// Removes the selected character or object, or else clears the selected cells.
pub fn delete_selection(workspace: &mut Workspace<'_>, preview: &mut Preview, jobs: &mut EditorJobs) -> ActionResult {
    let (_, map, selection) = workspace.require_active_map()?;
    match selection.entity {
        Some(EntityId::Object { layer, .. }) if map.layers[layer].locked => {
            Err(StatusMessage::LayerLocked { name: map.layers[layer].name.clone() }.into())
        }
        Some(entity) => apply_map_edit(workspace, jobs, MapEdit::RemoveEntity(entity)),
        None => {
            if !workspace.tools.all_layers {
                require_editable_layer(map, selection)?;
            }
            let clip = with_tool_context(workspace, preview, |tools, context| tools.copy_selection(context))?;
            let clip = clip.filter(|clip| !clip.is_empty()).ok_or(StatusMessage::SelectionEmpty)?;
            run_map_edit(workspace, jobs, "step.delete", clip.estimate_cost(), move |_, _, _| {
                Some((clip.remove_from_source(), None))
            })
        }
    }
}

/// Pastes an object or character at the pointer and selects it. Cells follow the pointer until a click.
pub fn paste_clipboard(
    workspace: &mut Workspace<'_>,
    jobs: &mut EditorJobs,
    notifications: &mut Notifications,
) -> ActionResult {
    let (path, map, _) = workspace.require_active_map()?;
    let pointer_cell = workspace.tools.pointer.map(|pixel| cell_at(pixel, map.tile));
    let (path, pointer_cell) = (path.clone(), pointer_cell.filter(|&cell| map.cell_bounds().contains(cell)));
    let Some(clip) = workspace.tools.clipboard.clone().filter(Clip::is_single_entity) else {
        workspace.select_tool(Tool::Paste);
        notifications.show_status(StatusMessage::ClickToPaste);
        return Ok(());
    };
    workspace.select_tool(Tool::Move);
    run_map_edit(workspace, jobs, "step.paste", clip.estimate_cost(), move |old_map, selection, _| {
        let mut map = old_map.clone();
        clip.paste_entity(&mut map, &path, selection, pointer_cell).map(|()| (map, None))
    })
}
