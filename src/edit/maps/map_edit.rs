//! Map edits that panels and dialogs request.

use std::sync::Arc;

use rust_i18n::t;

use crate::bitmap::Color;
use crate::edit::documents::tabs::{EntityId, MapSelection};
use crate::format::import::postprocess::{CollisionSource, apply_collision, apply_roles};
use crate::geometry::{CellRect, PixelSize, cell_at};
use crate::model::limits::MAX_LAYERS;
use crate::model::ops::unique_name::generate_name_candidates;
use crate::model::{AssetPath, Assets, Character, Fields, Layer, LayerData, Map, Object, Role, Rule};

#[derive(Clone, Debug)]
pub enum MapEdit {
    /// Inserts the layer above the others of its role, with a unique name.
    AddLayer(Layer),
    RemoveLayer(usize),
    /// Replaces the properties of the layer at this index, keeping its cells and objects.
    SetLayer(usize, Layer),
    /// Sets the `role` of `layer` and moves it directly above the layer `above`, or to the bottom of the role if
    /// `None`.
    MoveLayer {
        layer: usize,
        role: Role,
        above: Option<usize>,
    },
    SetCharacter(usize, Character),
    SetObject {
        layer: usize,
        index: usize,
        object: Object,
    },
    RemoveEntity(EntityId),
    /// Hides or locks every layer of a group, or shows or unlocks them.
    SetGroup {
        name: String,
        hidden: Option<bool>,
        locked: Option<bool>,
    },
    /// Crops or extends the map to this rectangle, which may exceed the current bounds.
    SetBounds(CellRect),
    /// Like `SetBounds`, and also sets the tile size.
    Resize(CellRect, PixelSize),
    /// Generates `layer` from `source` by auto-layer rules. `None` removes the rules and keeps the cells.
    SetRuleSource {
        layer: usize,
        source: Option<usize>,
    },
    /// Assigns a role to each layer, and converts the collision sources to walls.
    MakePlayable(Vec<Role>, Vec<CollisionSource>),
    SetProperties {
        fill: Option<Color>,
        looping: (bool, bool),
        music: Option<AssetPath>,
        fields: Fields,
    },
}

/// Returns `base_name`, with a numeric suffix if `is_taken` rejects it.
pub fn find_unused_name(base_name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    generate_name_candidates(base_name, ' ').find(|name| !is_taken(name)).unwrap_or_default()
}

pub fn objects_mut(map: &mut Map, layer: usize) -> Option<&mut Vec<Object>> {
    map.layers.get_mut(layer)?.objects_mut()
}

/// Returns `true` if `layer` is in the group `name` or in one of its subgroups.
pub fn is_in_group(layer: &Layer, name: &str) -> bool {
    layer.group.strip_prefix(name).is_some_and(|suffix| suffix.is_empty() || suffix.starts_with('/'))
}

fn add_layer(map: &mut Map, selection: &mut MapSelection, mut layer: Layer) -> Option<()> {
    (map.layers.len() < MAX_LAYERS && layer.supports_role(layer.role)).then_some(())?;
    layer.name = find_unused_name(&layer.name, |name| map.layers.iter().any(|existing| existing.name == name));
    let insert_index = map.layers.iter().rposition(|existing| existing.role <= layer.role).map_or(0, |below| below + 1);
    map.layers.insert(insert_index, layer);
    (selection.layer, selection.entity) = (insert_index, None);
    Some(())
}

/// Makes an editable object layer on the current level the current layer, and adds one if there is none.
pub fn select_object_layer(map: &mut Map, selection: &mut MapSelection) -> Option<()> {
    let level = map.layers.get(selection.layer).map_or(0, |layer| layer.level);
    let is_editable = |layer: &Layer| {
        matches!(layer.data, LayerData::Objects(_)) && !layer.locked && !layer.hidden && layer.level == level
    };
    match [selection.layer]
        .into_iter()
        .chain(0..map.layers.len())
        .find(|&index| map.layers.get(index).is_some_and(is_editable))
    {
        Some(layer) => selection.layer = layer,
        None => add_layer(
            map,
            selection,
            Layer { level, ..Layer::new(t!("name.objects"), Role::Upright, LayerData::Objects(Arc::default())) },
        )?,
    }
    Some(())
}

/// Gives `object` an id, and adds it to the layer that [`select_object_layer`] selects.
pub fn add_object(map: &mut Map, selection: &mut MapSelection, mut object: Object) -> Option<EntityId> {
    select_object_layer(map, selection)?;
    // The id includes the cell position, so doors added on different version control branches do not collide.
    let cell = cell_at(object.at.try_cast()?, map.tile);
    object.id = find_unused_name(&format!("{}-{}-{}", object.kind, cell.x, cell.y), |id| map.find_object(id).is_some());
    let objects = objects_mut(map, selection.layer)?;
    objects.push(object);
    Some(EntityId::Object { layer: selection.layer, index: objects.len() - 1 })
}

impl MapEdit {
    /// Returns the edit that moves `layer` one position up or down, crossing role boundaries, or `None` at the end of
    /// the list.
    pub fn shift_layer(map: &Map, layer: usize, is_upward: bool) -> Option<Self> {
        let moved_layer = map.layers.get(layer)?;
        let indices_with_role = |role| (0..map.layers.len()).filter(move |&index| map.layers[index].role == role);
        let roles = Role::ALL.into_iter().filter(|&role| moved_layer.supports_role(role));
        // All valid positions, from bottom to top.
        let positions: Vec<_> = roles
            .flat_map(|role| {
                std::iter::once(None)
                    .chain(indices_with_role(role).filter(|&other_index| other_index != layer).map(Some))
                    .map(move |above| (role, above))
            })
            .collect();
        let current_index = positions.iter().position(|&position| {
            position
                == (moved_layer.role, indices_with_role(moved_layer.role).rfind(|&other_index| other_index < layer))
        })?;
        let &(role, above) =
            positions.get(if is_upward { current_index + 1 } else { current_index.checked_sub(1)? })?;
        Some(Self::MoveLayer { layer, role, above })
    }

    /// Returns the translation key of the edit's undo label.
    pub fn label(&self) -> &'static str {
        match self {
            Self::AddLayer(_) => "step.add_layer",
            Self::RemoveLayer(_) => "step.remove_layer",
            Self::SetLayer(..) => "step.change_layer",
            Self::MoveLayer { .. } => "step.move_layer",
            Self::SetCharacter(..) => "step.change_character",
            Self::SetObject { .. } => "step.change_object",
            Self::MakePlayable(..) => "step.make_playable",
            Self::SetBounds(_) | Self::Resize(..) => "step.resize",
            Self::SetRuleSource { .. } | Self::SetGroup { .. } => "step.change_layer",
            Self::RemoveEntity(_) => "step.remove",
            Self::SetProperties { .. } => "step.change_map",
        }
    }

    /// Returns an upper bound on the number of cells that the edit and the auto-layer rules can change.
    pub fn estimate_cost(&self, map: &Map) -> usize {
        let has_rules = map.layers.iter().any(|layer| layer.rules.is_some());
        let affects_all_cells = match self {
            Self::SetBounds(area) | Self::Resize(area, _) => {
                return map.cell_count().max(area.to_f64().area() as usize);
            }
            Self::SetRuleSource { .. } | Self::MakePlayable(..) => true,
            Self::SetLayer(index, new_layer) => map
                .layers
                .get(*index)
                .is_some_and(|old_layer| (&old_layer.rules, &old_layer.id) != (&new_layer.rules, &new_layer.id)),
            Self::SetProperties { looping, .. } => has_rules && *looping != map.looping,
            _ => false,
        };
        if affects_all_cells { map.cell_count() } else { 0 }
    }

    /// Applies the edit. Returns `None` if it is invalid for `map`, which may then be partially modified.
    pub fn apply(self, map: &mut Map, selection: &mut MapSelection, assets: &Assets) -> Option<()> {
        match self {
            Self::AddLayer(layer) => add_layer(map, selection, layer)?,
            Self::RemoveLayer(index) => {
                map.layers.get(index)?;
                map.layers.remove(index);
                (selection.layer, selection.entity) =
                    (selection.layer.saturating_sub(usize::from(index <= selection.layer)), None);
            }
            Self::SetLayer(index, mut layer) => {
                let old_layer = map.layers.get_mut(index).filter(|_| layer.supports_role(layer.role))?;
                match (&mut layer.data, &old_layer.data) {
                    (LayerData::Image(_), LayerData::Image(_)) => {}
                    (LayerData::Data(_, cells), LayerData::Data(_, existing)) => *cells = existing.clone(),
                    (content, existing) => *content = existing.clone(),
                }
                let tilesets: Vec<_> = layer
                    .rules
                    .iter()
                    .flat_map(|rules| &rules.list)
                    .flat_map(Rule::tile_refs)
                    .map(|tile_ref| tile_ref.tileset.clone())
                    .collect();
                *old_layer = layer;
                for path in tilesets.iter() {
                    map.add_tileset(path);
                }
            }
            Self::MoveLayer { layer, role, above } => {
                map.layers.get(layer).filter(|moved_layer| moved_layer.supports_role(role) && above != Some(layer))?;
                let moved_layer = Layer { role, ..map.layers.remove(layer) };
                let insert_index = match above {
                    Some(below) => (below + usize::from(below < layer)).min(map.layers.len()),
                    None => map.layers.iter().position(|existing| existing.role >= role).unwrap_or(map.layers.len()),
                };
                map.layers.insert(insert_index, moved_layer);
                (selection.layer, selection.entity) = (insert_index, None);
            }
            Self::SetCharacter(index, character) => *Arc::make_mut(&mut map.characters).get_mut(index)? = character,
            Self::SetObject { layer, index, object } => *objects_mut(map, layer)?.get_mut(index)? = object,
            Self::MakePlayable(roles, sources) => {
                apply_roles(map, &roles);
                apply_collision(map, assets, &sources).ok()?;
            }
            Self::SetGroup { name, hidden, locked } => {
                for layer in map.layers.iter_mut().filter(|layer| is_in_group(layer, &name)) {
                    (layer.hidden, layer.locked) = (hidden.unwrap_or(layer.hidden), locked.unwrap_or(layer.locked));
                }
            }
            Self::SetBounds(area) => (*map, selection.cells) = (map.resize_to_area(area).ok()?, None),
            Self::Resize(area, tile_size) => {
                Self::SetBounds(area).apply(map, selection, assets)?;
                *map = map.with_tile_size(tile_size).ok()?;
            }
            Self::SetRuleSource { mut layer, mut source } if source.is_some() => {
                // Rules would overwrite manually painted cells, so they get a new layer above this one.
                let old_layer = map.layers.get(layer)?;
                if old_layer.rules.is_none() && old_layer.cells()?.iter_non_empty().next().is_some() {
                    let new_layer = Layer {
                        level: old_layer.level,
                        ..map.create_tile_layer(format!("{} rules", old_layer.name), old_layer.role)
                    };
                    add_layer(map, selection, new_layer)?;
                    (layer, source) =
                        (selection.layer, source.map(|source| source + usize::from(source >= selection.layer)));
                }
                map.set_rule_source(layer, source?).then_some(())?;
            }
            Self::SetRuleSource { layer, .. } => map.layers.get_mut(layer)?.rules = None,
            Self::RemoveEntity(entity) => {
                match entity {
                    EntityId::Character(index) => remove_item(Arc::make_mut(&mut map.characters), index),
                    EntityId::Object { layer, index } => remove_item(objects_mut(map, layer)?, index),
                }?;
                selection.entity = None;
            }
            Self::SetProperties { fill, looping, music, fields } => {
                (map.fill, map.looping, map.music, map.fields) = (fill, looping, music, fields)
            }
        }
        Some(())
    }
}

fn remove_item<T>(items: &mut Vec<T>, index: usize) -> Option<()> {
    (index < items.len()).then(|| drop(items.remove(index)))
}
