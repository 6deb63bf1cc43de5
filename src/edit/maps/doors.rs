//! Linking a door to a destination by clicking, and navigating to that destination.

use std::sync::Arc;

use super::map_edit::{add_object, objects_mut};
use super::navigation::navigate_to;
use crate::edit::commands::outcome::ActionResult;
use crate::edit::documents::tabs::EntityId;
use crate::edit::documents::workspace::Workspace;
use crate::edit::files::load::load_document;
use crate::edit::jobs::continuation::Continuation;
use crate::edit::jobs::output::EditorJobs;
use crate::edit::notifications::status::StatusMessage;
use crate::edit::preview::Preview;
use crate::edit::tools::Tool;
use crate::geometry::{PixelPoint, cell_at, cell_origin};
use crate::model::{Action, AssetPath, Document, Effect, Map, Object, Trigger};

/// Returns the object in `map` whose id is `id`.
pub fn find_object_by_id(map: &Map, id: &str) -> Option<EntityId> {
    let find_index = |layer: usize| map.layers[layer].objects().iter().position(|object| object.id == id);
    (0..map.layers.len()).find_map(|layer| Some(EntityId::Object { layer, index: find_index(layer)? }))
}

/// Returns the destination of `object`'s first `Go` action: the map (`None` for the same map) and the object id.
fn find_destination(object: &Object) -> Option<(Option<&AssetPath>, &str)> {
    object.actions.iter().find_map(|action| {
        if let Effect::Go { map, object, .. } = &action.effect { Some((map.as_ref(), object.as_str())) } else { None }
    })
}

/// Sets the destination of `object`'s first `Go` action to `id` in `target_map`, adding the action if there is none.
fn set_destination(object: &mut Object, target_map: Option<&AssetPath>, id: &str) {
    let go_effect = Effect::Go { map: target_map.cloned(), object: id.to_owned(), facing: None };
    match object.actions.iter_mut().find(|action| matches!(action.effect, Effect::Go { .. })) {
        Some(action) => action.effect = go_effect,
        None => object.actions.push(Action { when: Trigger::Touch, effect: go_effect, ..Action::default() }),
    }
}

fn object_mut(map: &mut Map, entity: EntityId) -> Option<&mut Object> {
    let EntityId::Object { layer, index } = entity else { return None };
    objects_mut(map, layer)?.get_mut(index)
}

/// Returns whether the `Go` action of `object` has a destination, or `None` if there is no such action.
pub fn is_door_linked(object: &Object) -> Option<bool> {
    find_destination(object).map(|(_, id)| !id.is_empty())
}

/// Makes the next click set the destination of the selected door.
pub fn start_door_link(workspace: &mut Workspace<'_>) {
    let door = workspace.tabs.active_path().cloned().zip(workspace.selected_object().map(|door| door.id.clone()));
    workspace.tools.select_tool(Tool::Move);
    workspace.tools.door_link_source = door;
}

/// Links the pending door to the `clicked` object, or to a new door at `pixel`, and returns the target's id. The target
/// is linked back unless it already has a destination. Both maps change in one undo step.
pub fn complete_door_link(
    workspace: &mut Workspace<'_>,
    clicked: Option<EntityId>,
    pixel: PixelPoint,
) -> Option<String> {
    let (active_path, map, selection) = workspace.require_active_map().ok()?;
    let (active_path, mut map, mut selection) = (active_path.clone(), Map::clone(map), selection.clone());
    let (source_path, source_id) = workspace.tools.door_link_source.clone()?;
    let target =
        match clicked.filter(|&entity| object_mut(&mut map, entity).is_some_and(|object| !object.id.is_empty())) {
            Some(target) => target,
            None => {
                let cell = Some(cell_at(pixel, map.tile)).filter(|&cell| map.cell_bounds().contains(cell))?;
                let object = Object {
                    kind: "door".into(),
                    at: cell_origin(cell, map.tile).to_f64(),
                    size: map.tile.to_f64(),
                    ..Object::default()
                };
                add_object(&mut map, &mut selection, object)?
            }
        };
    let is_cross_map = source_path != active_path;
    let target_object =
        object_mut(&mut map, target).filter(|target_object| is_cross_map || target_object.id != source_id)?;
    if find_destination(target_object).is_none_or(|(_, id)| id.is_empty()) {
        set_destination(target_object, is_cross_map.then_some(&source_path), &source_id);
    }
    let target_id = target_object.id.clone();
    let mut other_map = is_cross_map.then(|| workspace.assets().map(&source_path).map(|map| Map::clone(map))).flatten();
    let source_map = other_map.as_mut().unwrap_or(&mut map);
    set_destination(
        object_mut(source_map, find_object_by_id(source_map, &source_id)?)?,
        is_cross_map.then_some(&active_path),
        &target_id,
    );
    let maps = [(active_path, map)].into_iter().chain(other_map.map(|map| (source_path, map)));
    workspace.commit_separate_step("step.wire", maps.map(|(path, map)| (path, Document::Map(Arc::new(map)))).collect());
    workspace.update_selection(|current| (current.layer, current.entity) = (selection.layer, Some(target)));
    workspace.tools.door_link_source = None;
    Some(target_id)
}

/// Loads the destination map of the selected door, and then selects the destination object.
pub fn follow_door(workspace: &Workspace<'_>, jobs: &mut EditorJobs) -> ActionResult {
    let (active_path, ..) = workspace.require_active_map()?;
    let (target_map, id) = workspace.selected_object().and_then(find_destination).ok_or(StatusMessage::NoLinkedDoor)?;
    let continuation = Continuation::SelectDoor { id: id.to_owned() };
    load_document(&workspace.documents.store, jobs, target_map.unwrap_or(active_path), Some(continuation));
    Ok(())
}

/// Navigates to the object `id` in the loaded map at `path`.
pub fn select_door(workspace: &mut Workspace<'_>, preview: &mut Preview, path: &AssetPath, id: String) -> ActionResult {
    let entity = workspace.assets().map(path).and_then(|map| find_object_by_id(map, &id));
    navigate_to(workspace, preview, path, None, Some(entity.ok_or(StatusMessage::DoorTargetMissing { id })?))
}
