//! Copied cells with their characters and objects. A clip shares its source map, so copying takes constant time.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cell_selection::CellSelection;
use crate::edit::maps::map_edit::find_unused_name;
use crate::edit::tools::layer_access::is_editable_layer;
use crate::geometry::{CellOffset, cell_at, cell_origin};
use crate::model::limits::MAX_LAYERS;
use crate::model::ops::set_tile_size::TileSizeScale;
use crate::model::{AssetPath, Behavior, Cell, CellGrid, Character, Document, HasPaths, Layer, LayerData, Map, Object};

/// The cost of pasting one object or character, in painted cells.
const COST_PER_ENTITY: usize = 256;

#[derive(Clone, Debug)]
pub struct Clip {
    map: Arc<Map>,
    source_path: AssetPath,
    pub selection: CellSelection,
    /// The index of the copied layer. `None` copies all editable layers and the characters.
    layer: Option<usize>,
    /// Whether the clip was copied with the arrow tool and contains exactly one object or character.
    is_single_entity: bool,
}

/// Returns a name derived from `base_name` that is not in `used_names`, and inserts it.
fn reserve_unique_name(base_name: &str, used_names: &mut FxHashSet<String>) -> String {
    let name = find_unused_name(base_name, |name| used_names.contains(name));
    used_names.insert(name.clone());
    name
}

impl Clip {
    pub fn new(map: &Arc<Map>, source_path: &AssetPath, selection: &CellSelection, layer: Option<usize>) -> Self {
        Self {
            map: map.clone(),
            source_path: source_path.clone(),
            selection: selection.clone(),
            layer,
            is_single_entity: false,
        }
    }

    pub(crate) fn into_single_entity(self) -> Self {
        Self { is_single_entity: true, ..self }
    }

    pub fn is_single_entity(&self) -> bool {
        self.is_single_entity
    }

    /// Returns `true` if the selection contains no tile, object or character.
    pub fn is_empty(&self) -> bool {
        let has_content = |(_, layer): (_, &Layer)| {
            layer.objects().iter().any(|object| self.contains_object(object))
                || layer.grid().is_some_and(|grid| !self.selection.is_empty_in(grid))
        };
        !self.iter_layers().any(has_content)
            && !self.map.characters.iter().any(|character| self.contains_character(character))
    }

    /// Returns `false` if this is a single-layer clip and `layer` has another content type.
    pub fn is_compatible_with(&self, layer: &Layer) -> bool {
        let source = self.layer.and_then(|index| self.map.layers.get(index));
        source.is_none_or(|source| std::mem::discriminant(&source.data) == std::mem::discriminant(&layer.data))
    }

    /// Returns the tilesets and character sheets of the source map.
    pub fn dependencies(&self) -> Vec<AssetPath> {
        Document::Map(self.map.clone()).dependencies()
    }

    pub fn is_single_layer(&self) -> bool {
        self.layer.is_some()
    }

    /// Returns an upper bound on the cost of cutting or pasting the clip, in painted cells.
    pub fn estimate_cost(&self) -> usize {
        let cell_count = self.selection.bounds().size().to_usize().area();
        let layer_cost =
            |(_, layer): (_, &Layer)| layer.grid().map_or(layer.objects().len() * COST_PER_ENTITY, |_| cell_count);
        let character_cost = if self.layer.is_none() { self.map.characters.len() * COST_PER_ENTITY } else { 0 };
        self.iter_layers().map(layer_cost).fold(character_cost, usize::saturating_add)
    }

    fn iter_layers(&self) -> impl Iterator<Item = (usize, &Layer)> {
        self.map.layers.iter().enumerate().filter(move |&(index, layer)| {
            self.layer.map_or(is_editable_layer(layer), |layer_index| layer_index == index)
        })
    }

    fn contains_object(&self, object: &Object) -> bool {
        self.selection.contains(cell_at((object.at + object.size / 2.0).floor().to_i32(), self.map.tile))
    }

    fn contains_character(&self, character: &Character) -> bool {
        self.layer.is_none() && self.selection.contains(character.at)
    }

    /// Returns a copy of the source map without the copied cells and entities.
    pub fn remove_from_source(&self) -> Map {
        let mut map = Map::clone(&self.map);
        for (index, _) in self.iter_layers() {
            if let Some(grid) = map.layers[index].grid_mut() {
                self.selection.fill_grid(grid, Cell::EMPTY);
            }
            if let Some(objects) = map.layers[index].objects_mut() {
                objects.retain(|object| !self.contains_object(object));
            }
        }
        Arc::make_mut(&mut map.characters).retain(|character| !self.contains_character(character));
        map
    }

    /// Pastes the clip into `map`, the document at `path`, translated by `offset`. A single-layer clip goes to
    /// `current_layer`; otherwise each layer goes to the layer with the same name, which is created if missing. Empty
    /// cells leave `map` unchanged.
    pub fn paste_into(&self, map: &mut Map, path: &AssetPath, current_layer: usize, offset: CellOffset) {
        let (mut ids, mut names, rescaling) = (None, None, TileSizeScale { from: self.map.tile, to: map.tile });
        let (mut new_ids, mut pasted) = (FxHashMap::default(), Vec::new());
        for (index, source) in self.iter_layers() {
            let objects: Vec<_> = source.objects().iter().filter(|object| self.contains_object(object)).collect();
            if objects.is_empty() && source.grid().is_none_or(|grid| self.selection.is_empty_in(grid)) {
                continue;
            }
            let Some(target_layer) = self.find_or_add_target_layer(map, (index, source), current_layer) else {
                continue;
            };
            if let Some(grid) = source.grid() {
                self.paste_cells(grid, map, target_layer, offset);
            }
            for mut object in objects.into_iter().cloned() {
                rescaling.scale_object(&mut object);
                object.at += cell_origin(offset.to_point(), map.tile).to_f64().to_vector();
                if !object.id.is_empty() {
                    let ids =
                        ids.get_or_insert_with(|| map.objects().map(|(_, existing)| existing.id.clone()).collect());
                    let old_id = std::mem::take(&mut object.id);
                    object.id = reserve_unique_name(&old_id, ids);
                    new_ids.insert(old_id, object.id.clone());
                }
                pasted.push((target_layer, object));
            }
        }
        // Links to objects in the clip are redirected to their copies. Other links keep their original targets.
        let relink = &mut |target_path: &mut Option<AssetPath>, id: &mut String| {
            if let Some(new_id) = new_ids
                .get(id)
                .filter(|_| target_path.as_ref().is_none_or(|target_path| *target_path == self.source_path))
            {
                (*target_path, *id) = (None, new_id.clone());
            } else if *path != self.source_path {
                target_path.get_or_insert_with(|| self.source_path.clone());
            }
        };
        for (target_layer, mut object) in pasted {
            object.visit_links_mut(relink);
            if let Some(objects) = map.layers[target_layer].objects_mut() {
                objects.push(object);
            }
        }
        for mut character in self.map.characters.iter().filter(|character| self.contains_character(character)).cloned()
        {
            character.at = map.clamp_position(character.at + offset);
            rescaling.scale_fields(&mut character.fields);
            let names =
                names.get_or_insert_with(|| map.characters.iter().map(|existing| existing.name.clone()).collect());
            character.name = reserve_unique_name(&character.name, names);
            character.visit_links_mut(relink);
            // The game hides every character that marks the start position, so a second one would be invisible.
            if character.behavior == Behavior::Player && map.player().is_some() {
                character.behavior = Behavior::Stand;
            }
            Arc::make_mut(&mut map.characters).push(character);
        }
    }

    fn find_or_add_target_layer(
        &self,
        map: &mut Map,
        (index, source): (usize, &Layer),
        current_layer: usize,
    ) -> Option<usize> {
        let is_valid_target = |layer: &Layer| {
            std::mem::discriminant(&layer.data) == std::mem::discriminant(&source.data) && is_editable_layer(layer)
        };
        if self.layer.is_some() {
            return map.layers.get(current_layer).is_some_and(is_valid_target).then_some(current_layer);
        }
        let existing_index = [index].into_iter().chain(0..map.layers.len()).find(|&candidate_index| {
            map.layers.get(candidate_index).is_some_and(|layer| layer.name == source.name && is_valid_target(layer))
        });
        existing_index.or_else(|| {
            let content = match source.data {
                LayerData::Data(kind, _) => LayerData::Data(kind, CellGrid::new(map.size)),
                LayerData::Tiles(_) => LayerData::Tiles(CellGrid::new(map.size)),
                _ => LayerData::Objects(Arc::default()),
            };
            (map.layers.len() < MAX_LAYERS)
                .then(|| map.layers.push(Layer { data: content, id: String::new(), ..source.clone() }))?;
            Some(map.layers.len() - 1)
        })
    }

    fn paste_cells(&self, source: &CellGrid, map: &mut Map, target_layer: usize, offset: CellOffset) -> Option<()> {
        let destination = self.selection.translate(offset, map.cell_bounds())?;
        // Data values, and tiles that share the target's tile table, are copied as they are. Otherwise only the tiles
        // that are pasted inside the map are added to its table.
        let shares_tile_table = Arc::ptr_eq(&self.map.tile_table, &map.tile_table) && self.map.tilesets == map.tilesets;
        let mut values = Vec::new();
        if map.layers[target_layer].cells().is_some() && !shares_tile_table {
            let tile_refs = self.map.tile_table.tile_refs();
            let counts =
                destination
                    .translate(-offset, source.bounds())?
                    .count_by_class(source, tile_refs.len(), |_, cell| cell.index());
            let to_target_cell = |(tile_ref, count)| if count > 0 { map.intern_tile(tile_ref) } else { Cell::EMPTY };
            values = tile_refs.iter().zip(counts).map(to_target_cell).collect();
        }
        destination.update_runs(map.layers[target_layer].grid_mut()?, |start, run| {
            let source_start = start - offset;
            for (x, cells) in source.iter_row_spans(source_start.y, source_start.x..source_start.x + run.len() as i32) {
                let pairs = run[(x - source_start.x) as usize..].iter_mut().zip(cells);
                for (existing, pasted) in pairs {
                    *existing =
                        if pasted.is_empty() { *existing } else { *values.get(pasted.index()).unwrap_or(pasted) }
                }
            }
        });
        Some(())
    }
}

impl HasPaths for Clip {
    fn visit_paths_mut(&mut self, update: &mut dyn FnMut(&mut AssetPath)) {
        Arc::make_mut(&mut self.map).visit_paths_mut(update);
        update(&mut self.source_path);
    }
}

#[cfg(test)]
mod tests {
    use euclid::{point2, size2, vec2};

    use super::*;
    use crate::model::{Role, Shape, Value};

    #[test]
    fn paste_rescales_entities_to_target_tile_size() {
        let path = AssetPath::new("town.map.ron");
        let create_test_map = |tile: (i32, i32), offset: (f64, f64)| {
            let to_pixels = |x: f64, y: f64| point2(x * f64::from(tile.0), y * f64::from(tile.1));
            let position = to_pixels(2.0 + offset.0, 1.0 + offset.1);
            let door = Object { at: position, size: to_pixels(2.0, 1.0).to_vector().to_size(), ..Object::default() };
            let route = Object {
                at: position,
                shape: Shape::Route(vec![to_pixels(0.0, 0.0), to_pixels(3.0, 1.0)]),
                ..Object::default()
            };
            let mut guard =
                Character::new("guard", AssetPath::new("guard.character.ron"), cell_at(position.to_i32(), tile.into()));
            guard.fields.0.insert("post".into(), Value::Point(to_pixels(4.0, 5.0)));
            let layers = vec![Layer::new("things", Role::Background, LayerData::Objects(Arc::new(vec![door, route])))];
            Map { layers, characters: Arc::new(vec![guard]), ..Map::new(size2(9, 9), tile.into()) }
        };
        let source = Arc::new(create_test_map((16, 16), (0.0, 0.0)));
        let clip = Clip::new(&source, &path, &CellSelection::from_rects([source.cell_bounds()]).unwrap(), None);
        let (mut map, expected) = (Map::new(size2(9, 9), size2(48, 24)), create_test_map((48, 24), (1.0, 3.0)));
        clip.paste_into(&mut map, &path, 0, vec2(1, 3));
        assert_eq!(map.layers[0].objects(), expected.layers[0].objects());
        assert_eq!(map.characters, expected.characters);
    }

    #[test]
    fn paste_relinks_entities_copied_together() {
        let (path, other_path) = (AssetPath::new("town.map.ron"), AssetPath::new("other.map.ron"));
        let link = |map: Option<&AssetPath>, object: &str| Value::Link { map: map.cloned(), object: object.into() };
        let mut guard = Character::new("guard", AssetPath::new("guard.character.ron"), point2(2, 1));
        guard.behavior = Behavior::Route("beat".into());
        guard.fields.0.extend([("post".into(), link(None, "beat")), ("home".into(), link(None, "far-away"))]);
        let route = LayerData::Objects(Arc::new(vec![Object { id: "beat".into(), ..Object::default() }]));
        let (layers, characters) = (vec![Layer::new("things", Role::Background, route)], Arc::new(vec![guard]));
        let mut map = Map { layers, characters, ..Map::new(size2(9, 9), size2(16, 16)) };
        let clip =
            Clip::new(&Arc::new(map.clone()), &path, &CellSelection::from_rects([map.cell_bounds()]).unwrap(), None);

        for (target_path, id, expected_home_map) in [(&path, "beat 2", None), (&other_path, "beat 3", Some(&path))] {
            clip.paste_into(&mut map, target_path, 0, vec2(3, 3));
            let copy = map.characters.last().unwrap();
            assert!(map.find_object(id).is_some());
            assert_eq!(copy.behavior, Behavior::Route(id.into()));
            assert_eq!(copy.fields.0["post"], link(None, id));
            assert_eq!(copy.fields.0["home"], link(expected_home_map, "far-away"));
        }
    }
}
