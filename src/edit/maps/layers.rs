//! The commands that add, remove and reorder layers.

use std::sync::Arc;

use rust_i18n::t;

use super::map_edit::MapEdit;
use super::operations::apply_map_edit;
use crate::edit::commands::outcome::ActionResult;
use crate::edit::documents::workspace::Workspace;
use crate::edit::jobs::output::EditorJobs;
use crate::edit::notifications::status::StatusMessage;
use crate::model::{AssetPath, CellGrid, DataKind, ImageLayer, Layer, LayerData, Map, Role};

#[derive(Clone, Copy)]
pub enum LayerKind {
    Tiles,
    Objects,
    Passage,
}

/// Adds an empty layer of `kind` on the level and in the group of the current layer.
pub fn add_empty_layer(workspace: &Workspace<'_>, jobs: &mut EditorJobs, kind: LayerKind) -> ActionResult {
    let (_, map, selection) = workspace.require_active_map()?;
    let current_layer = map.layers.get(selection.layer);
    let (role, level) = current_layer.map_or((Role::Ground, 0), |layer| (layer.role, layer.level));
    let layer = match kind {
        LayerKind::Tiles => Layer::new(t!("name.layer"), role, LayerData::Tiles(CellGrid::new(map.size))),
        LayerKind::Objects => Layer::new(t!("name.objects"), Role::Upright, LayerData::Objects(Arc::default())),
        LayerKind::Passage => {
            Layer::new(t!("name.walls"), Role::Foreground, LayerData::Data(DataKind::Passage, CellGrid::new(map.size)))
        }
    };
    let group = current_layer.map_or_default(|layer| layer.group.clone());
    apply_map_edit(workspace, jobs, MapEdit::AddLayer(Layer { level, group, ..layer }))
}

/// Adds a layer that shows the loaded image at `image`.
pub fn add_image_layer(workspace: &Workspace<'_>, jobs: &mut EditorJobs, image: AssetPath) -> ActionResult {
    let name = image.stem();
    let image_layer = ImageLayer { image, color_key: None, wrap: Default::default(), scroll: (0.0, 0.0) };
    apply_map_edit(
        workspace,
        jobs,
        MapEdit::AddLayer(Layer::new(name, Role::Foreground, LayerData::Image(image_layer))),
    )
}

pub fn remove_current_layer(workspace: &Workspace<'_>, jobs: &mut EditorJobs) -> ActionResult {
    apply_map_edit(workspace, jobs, MapEdit::RemoveLayer(workspace.require_active_map()?.2.layer))
}

/// Returns the edit that moves `layer` one position up or down, or the reason why it cannot move.
pub fn plan_layer_shift(map: &Map, layer: usize, is_upward: bool) -> Result<MapEdit, StatusMessage> {
    if map.layers.is_empty() {
        return Err(StatusMessage::NoLayer);
    }
    MapEdit::shift_layer(map, layer, is_upward).ok_or(if is_upward {
        StatusMessage::TopLayer
    } else {
        StatusMessage::BottomLayer
    })
}

pub fn shift_current_layer(workspace: &Workspace<'_>, jobs: &mut EditorJobs, is_upward: bool) -> ActionResult {
    let (_, map, selection) = workspace.require_active_map()?;
    apply_map_edit(workspace, jobs, plan_layer_shift(map, selection.layer, is_upward)?)
}
