//! Selection of layers and entities, and navigation to a position in a map.

use crate::check::{Diagnostic, DiagnosticTarget};
use crate::edit::commands::outcome::ActionResult;
use crate::edit::documents::tabs::EntityId;
use crate::edit::documents::workspace::Workspace;
use crate::edit::notifications::status::StatusMessage;
use crate::edit::preview::Preview;
use crate::edit::tools::{CellSelection, Tool};
use crate::geometry::{CellPoint, cell_origin, rect_from_corners};
use crate::model::AssetPath;

/// Activates the loaded document at `path`. If it is a map, selects and centers `entity`, or else `cell`.
pub fn navigate_to(
    workspace: &mut Workspace<'_>,
    preview: &mut Preview,
    path: &AssetPath,
    cell: Option<CellPoint>,
    entity: Option<EntityId>,
) -> ActionResult {
    workspace.activate_document(path)?;
    let Some((map, _)) = workspace.active_map() else { return Ok(()) };
    let entity_position = |entity| match entity {
        EntityId::Character(index) => Some(cell_origin(map.characters.get(index)?.at, map.tile)),
        EntityId::Object { layer, index } => map.layers.get(layer)?.objects().get(index)?.at.try_cast(),
    };
    let entity = entity.filter(|&entity| entity_position(entity).is_some());
    let pixel = entity
        .and_then(entity_position)
        .or(cell.map(|cell| cell_origin(cell, map.tile)))
        .map(|pixel| pixel + map.tile / 2);
    let selected_cells = cell
        .filter(|&cell| entity.is_none() && map.cell_bounds().contains(cell))
        .map(|cell| rect_from_corners(cell, cell));
    if let Some(pixel) = pixel {
        preview.scroll_to(pixel);
    }
    workspace.tools.select_tool(Tool::Move);
    workspace.update_selection(|selection| {
        (selection.entity, selection.cells) = (entity, CellSelection::from_rects(selected_cells))
    });
    Ok(())
}

/// Navigates to the target of `diagnostic` in the loaded document at `path`.
pub fn show_diagnostic(
    workspace: &mut Workspace<'_>,
    preview: &mut Preview,
    path: &AssetPath,
    diagnostic: &Diagnostic,
) -> ActionResult {
    let entity = match diagnostic.target {
        DiagnosticTarget::Object { layer, index } => Some(EntityId::Object { layer, index }),
        DiagnosticTarget::Character(index) => Some(EntityId::Character(index)),
        DiagnosticTarget::File | DiagnosticTarget::Layer(_) => None,
    };
    navigate_to(workspace, preview, path, diagnostic.cell, entity)?;
    if let (DiagnosticTarget::Layer(layer), Some((map, _))) = (diagnostic.target, workspace.active_map()) {
        let layer = layer.min(map.layers.len().saturating_sub(1));
        workspace.update_selection(|selection| selection.layer = layer);
    }
    Ok(())
}

/// Selects `layer`, which may have been removed while the action was queued.
pub fn select_layer(workspace: &mut Workspace<'_>, layer: usize) -> ActionResult {
    workspace.require_active_map()?.1.layers.get(layer).ok_or(StatusMessage::TargetMissing)?;
    workspace.tools.cancel_gesture();
    workspace.update_selection(|selection| {
        (selection.layer, selection.is_layer_explicit, selection.entity) = (layer, true, None)
    });
    Ok(())
}

/// Selects `entity`, which may have been removed while the action was queued.
pub fn select_entity(workspace: &mut Workspace<'_>, entity: EntityId) -> ActionResult {
    let (_, map, _) = workspace.require_active_map()?;
    let exists = match entity {
        EntityId::Character(index) => index < map.characters.len(),
        EntityId::Object { layer, index } => map.layers.get(layer).is_some_and(|layer| index < layer.objects().len()),
    };
    if !exists {
        return Err(StatusMessage::TargetMissing.into());
    }
    workspace.select_tool(Tool::Move);
    workspace.update_selection(|selection| selection.entity = Some(entity));
    Ok(())
}
