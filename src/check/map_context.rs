//! The per-map data that the checks share, and a uniform view of characters and objects.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::diagnostic::DiagnosticTarget;
use super::object_index::ObjectIndex;
use crate::geometry::{CellOffset, CellPoint, cell_at, cell_origin, iter_points};
use crate::model::{Action, AssetPath, Assets, Character, Fields, LayerData, Map, Object};
use crate::play::{CollisionMap, GridPosition, TriggerArea};

/// A borrowed view of a character or an object.
pub struct MapEntity<'a> {
    pub target: DiagnosticTarget,
    pub name: &'a str,
    /// The position of the character, or of the object's center.
    pub position: GridPosition,
    pub actions: &'a [Action],
    pub fields: &'a Fields,
    pub object: Option<&'a Object>,
}

/// Returns the position that `character` occupies, including its pixel offset and map wrapping.
pub fn get_character_position(map: &Map, character: &Character) -> GridPosition {
    let cell = cell_at(cell_origin(character.at, map.tile) + character.nudge + map.tile / 2, map.tile);
    GridPosition { cell: map.wrap_position(cell), level: character.level }
}

pub fn list_entities(map: &Map) -> impl Iterator<Item = MapEntity<'_>> {
    let objects = map.layers.iter().enumerate().flat_map(move |(layer, map_layer)| {
        map_layer.objects().iter().enumerate().map(move |(index, object)| MapEntity {
            target: DiagnosticTarget::Object { layer, index },
            name: [&object.id, &object.name, &object.kind]
                .into_iter()
                .find(|name| !name.is_empty())
                .unwrap_or(&map_layer.name),
            position: GridPosition { cell: TriggerArea::new(object, map.tile).center, level: map_layer.level },
            actions: &object.actions,
            fields: &object.fields,
            object: Some(object),
        })
    });
    objects.chain(map.characters.iter().enumerate().map(move |(index, character)| MapEntity {
        target: DiagnosticTarget::Character(index),
        name: &character.name,
        position: get_character_position(map, character),
        actions: &character.actions,
        fields: &character.fields,
        object: None,
    }))
}

impl MapEntity<'_> {
    /// Returns the covered positions within one cell of the map's bounds, each with its offset from the entity's top
    /// left.
    pub fn list_covered_positions(&self, map: &Map) -> Vec<(GridPosition, CellOffset)> {
        let Some(area) = self.object.map(|object| TriggerArea::new(object, map.tile)) else {
            return vec![(self.position, CellOffset::zero())];
        };
        let clipped_bounds = area.bounds.intersection(&map.cell_bounds().inflate(1, 1)).unwrap_or_default();
        let to_entry = |cell: CellPoint| (GridPosition { cell, ..self.position }, cell - area.bounds.min);
        iter_points(clipped_bounds).filter(|&cell| area.contains(cell)).map(to_entry).collect()
    }
}

pub struct MapContext {
    pub path: AssetPath,
    pub map: Arc<Map>,
    pub objects: ObjectIndex,
    /// The collision map under the most permissive switch state.
    pub collision: CollisionMap,
}

impl MapContext {
    /// Builds the context of `map`, reusing the sprite cache of `previous`.
    pub fn new(path: &AssetPath, map: &Arc<Map>, assets: &Assets, previous: Option<&Self>) -> Self {
        let switches: BTreeSet<_> =
            list_entities(map).flat_map(|entity| entity.actions).flat_map(|action| action.needs.clone()).collect();
        let mut passable_map = Map::clone(map);
        for layer in passable_map
            .layers
            .iter_mut()
            .filter(|layer| layer.objects().iter().any(|object| !object.toggled_by.is_empty()))
        {
            let LayerData::Objects(objects) = &mut layer.data else { continue };
            // An object that a switch can hide never counts as an obstacle.
            for object in Arc::make_mut(objects).iter_mut() {
                object.hidden |= !std::mem::take(&mut object.toggled_by).is_empty();
            }
        }
        let mut collision = CollisionMap::new(
            &Arc::new(passable_map),
            assets,
            &switches,
            previous.map(|context| context.collision.scene()),
        );
        collision.passability.precompute_all();
        Self { path: path.clone(), map: map.clone(), objects: ObjectIndex::new(map), collision }
    }

    pub fn is_walkable(&self, position: GridPosition) -> bool {
        self.collision.get_passage(position).is_walkable()
    }
}
