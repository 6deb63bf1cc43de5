//! Copying and pasting one object or character.

use std::sync::Arc;

use crate::edit::documents::tabs::{EntityId, MapSelection};
use crate::edit::maps::map_edit::select_object_layer;
use crate::edit::tools::selection::cell_selection::CellSelection;
use crate::edit::tools::selection::clip::Clip;
use crate::geometry::{CellOffset, CellPoint, cell_at, rect_from_corners};
use crate::model::{AssetPath, Layer, LayerData, Map, Object, Role};

/// The maximum distance, in cells, that a pasted entity is shifted to avoid overlapping another.
const MAX_PASTE_OFFSET: i32 = 8;

/// Returns the cell that contains the centre of `object`.
fn find_center_cell(object: &Object, map: &Map) -> CellPoint {
    cell_at((object.at + object.size / 2.0).floor().to_i32(), map.tile)
}

impl Clip {
    /// Copies `entity` from `source`, the map at `path`. Returns `None` if there is no such entity.
    pub fn from_entity(source: &Map, path: &AssetPath, entity: EntityId) -> Option<Self> {
        let mut map = Map::new(source.size, source.tile);
        let (cell, layer_index) = match entity {
            EntityId::Character(index) => {
                let character = source.characters.get(index)?;
                map.characters = Arc::new(vec![character.clone()]);
                (character.at, None)
            }
            EntityId::Object { layer, index } => {
                let object = source.layers.get(layer)?.objects().get(index)?;
                map.layers = vec![Layer::new("", Role::Upright, LayerData::Objects(Arc::new(vec![object.clone()])))];
                (find_center_cell(object, source), Some(0))
            }
        };
        let selection = CellSelection::from_rects([rect_from_corners(cell, cell)])?;
        Some(Self::new(&Arc::new(map), path, &selection, layer_index).into_single_entity())
    }

    /// Adds the entity to `map` at `cell`, or else at its original cell, and selects it in `map_selection`. Returns
    /// `None` if it needs an object layer and none can be added.
    pub fn paste_entity(
        &self,
        map: &mut Map,
        path: &AssetPath,
        map_selection: &mut MapSelection,
        cell: Option<CellPoint>,
    ) -> Option<()> {
        let (source_cell, is_object) = (self.selection.bounds().min, self.is_single_layer());
        let mut target_cell = map.clamp_position(cell.unwrap_or(source_cell));
        // A copy directly on top of another entity would be invisible, so it moves to the next free cell in the row.
        let is_occupied = |cell: CellPoint| match is_object {
            true => map.objects().any(|(_, object)| find_center_cell(object, map) == cell),
            false => map.characters.iter().any(|character| character.at == cell),
        };
        let offsets = (0..MAX_PASTE_OFFSET).chain((-MAX_PASTE_OFFSET..0).rev());
        let mut candidates = offsets.map(|offset| target_cell + CellOffset::new(offset, 0));
        target_cell =
            candidates.find(|&cell| map.cell_bounds().contains(cell) && !is_occupied(cell)).unwrap_or(target_cell);
        if is_object {
            select_object_layer(map, map_selection)?;
        }
        self.paste_into(map, path, map_selection.layer, target_cell - source_cell);
        map_selection.entity = Some(match is_object {
            true => EntityId::Object {
                layer: map_selection.layer,
                index: map.layers[map_selection.layer].objects().len().checked_sub(1)?,
            },
            false => EntityId::Character(map.characters.len().checked_sub(1)?),
        });
        Some(())
    }
}
