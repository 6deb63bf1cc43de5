//! Renaming of object IDs, and of all links that reference them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::unique_name::generate_name_candidates;
use crate::model::asset_path::AssetPath;
use crate::model::assets::Assets;
use crate::model::document::Document;
use crate::model::event::action::{Action, Effect};
use crate::model::event::character::{Behavior, Character};
use crate::model::map::layer::Layer;
use crate::model::map::object::Object;
use crate::model::map::tile_map::Map;
use crate::model::properties::{Fields, Value};

/// A callback that receives a link's optional map path and object ID.
type LinkVisitor<'a> = &'a mut dyn FnMut(&mut Option<AssetPath>, &mut String);

fn visit_value_links(value: &mut Value, visit: LinkVisitor<'_>) {
    value.visit_leaves_mut(&mut |value| {
        if let Value::Link { map, object } = value {
            visit(map, object);
        }
    });
}

fn visit_field_links(fields: &mut Fields, visit: LinkVisitor<'_>) {
    for value in fields.0.values_mut() {
        visit_value_links(value, visit);
    }
}

fn visit_action_links(actions: &mut [Action], visit: LinkVisitor<'_>) {
    for action in actions {
        if let Effect::Go { map, object, .. } = &mut action.effect {
            visit(map, object);
        }
    }
}

impl Object {
    /// Calls `visit` on each transfer action and link property.
    pub(crate) fn visit_links_mut(&mut self, visit: LinkVisitor<'_>) {
        visit_action_links(&mut self.actions, visit);
        visit_field_links(&mut self.fields, visit);
    }
}

impl Character {
    /// Calls `visit` on each transfer action, link property and route. A route is always on the character's own map.
    pub(crate) fn visit_links_mut(&mut self, visit: LinkVisitor<'_>) {
        visit_action_links(&mut self.actions, visit);
        visit_field_links(&mut self.fields, visit);
        if let Behavior::Route(id) = &mut self.behavior {
            visit(&mut None, id);
        }
    }
}

fn visit_map_links(map: &mut Map, visit: LinkVisitor<'_>) {
    visit_field_links(&mut map.fields, visit);
    for layer in map.layers.iter_mut() {
        visit_field_links(&mut layer.fields, visit);
    }
    for object in objects_mut(map) {
        object.visit_links_mut(visit);
    }
    for character in Arc::make_mut(&mut map.characters).iter_mut() {
        character.visit_links_mut(visit);
    }
}

fn objects_mut(map: &mut Map) -> impl Iterator<Item = &mut Object> {
    map.layers.iter_mut().filter_map(Layer::objects_mut).flatten()
}

fn collect_object_ids(map: &Map) -> BTreeSet<&str> {
    map.layers.iter().flat_map(Layer::objects).map(|object| object.id.as_str()).filter(|id| !id.is_empty()).collect()
}

impl Map {
    /// Returns a copy of the map at `source_path` for saving at `target_path`. Object IDs get the new file stem as a
    /// suffix, and links within the map are updated. Links to other maps are unchanged.
    pub fn duplicate_as(&self, source_path: &AssetPath, target_path: &AssetPath) -> Self {
        let (old_suffix, stem) = (format!("-{}", source_path.stem()), target_path.stem());
        let mut used_ids: BTreeSet<_> = collect_object_ids(self).into_iter().map(str::to_owned).collect();
        let generate_id = |old: &str| {
            // Strip the previous suffix, so that IDs do not grow with repeated duplication.
            let base_id = format!("{}-{stem}", old.strip_suffix(&old_suffix).unwrap_or(old));
            (
                old.to_owned(),
                generate_name_candidates(base_id, '-').find(|id| used_ids.insert(id.clone())).unwrap_or_default(),
            )
        };
        let id_mapping: BTreeMap<_, _> = collect_object_ids(self).into_iter().map(generate_id).collect();
        let rename = |id: &mut String| {
            if let Some(new_id) = id_mapping.get(id) {
                id.clone_from(new_id);
            }
        };
        let mut copy = self.clone();
        for object in objects_mut(&mut copy) {
            rename(&mut object.id);
        }
        visit_map_links(&mut copy, &mut |map, id| {
            if map.as_ref().is_none_or(|map| map == source_path) {
                *map = None;
                rename(id);
            }
        });
        copy
    }
}

impl Assets {
    /// Returns the documents that change when object `old` of the map at `path` is renamed to `new`: that map first,
    /// then those that link to the object. Returns `None` if the object does not exist, or `new` is empty or in use.
    pub fn plan_object_rename(&self, path: &AssetPath, old: &str, new: &str) -> Option<Vec<(AssetPath, Document)>> {
        let used_ids = collect_object_ids(self.map(path)?);
        (used_ids.contains(old) && !new.is_empty() && !used_ids.contains(new)).then_some(())?;
        let rename_in_document = |(document_path, document): (&AssetPath, &Document)| {
            let (mut document, mut is_changed) = (document.clone(), document_path == path);
            let visit = &mut |map: &mut Option<AssetPath>, id: &mut String| {
                if map.as_ref().unwrap_or(document_path) == path && id == old {
                    (*id, is_changed) = (new.to_owned(), true);
                }
            };
            match &mut document {
                Document::Map(map) => {
                    let map = Arc::make_mut(map);
                    for object in objects_mut(map) {
                        visit(&mut None, &mut object.id);
                    }
                    visit_map_links(map, visit);
                }
                Document::Tileset(tileset) => {
                    let tileset = Arc::make_mut(tileset);
                    visit_field_links(&mut tileset.fields, visit);
                    for tile in tileset.tiles.values_mut() {
                        visit_field_links(&mut tile.fields, visit);
                    }
                }
                Document::Project(project) => visit_field_links(&mut Arc::make_mut(project).fields, visit),
                Document::ObjectTypes(object_types) => {
                    for value in Arc::make_mut(object_types).defaults_mut() {
                        visit_value_links(value, visit);
                    }
                }
                Document::Character(_) | Document::Stamps(_) => {}
            }
            is_changed.then(|| (document_path.clone(), document))
        };
        let mut changed: Vec<_> = self.documents.iter().filter_map(rename_in_document).collect();
        changed.sort_by_key(|(document_path, _)| document_path != path);
        Some(changed)
    }
}
