//! Constant-time lookup of a map's objects by `id`.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::diagnostic::DiagnosticTarget;
use super::name_index::NameIndex;
use crate::model::{Layer, Map, Object};

pub struct ObjectIndex {
    map: Arc<Map>,
    /// The layer index and object index of the first object with each `id`.
    positions: FxHashMap<String, (usize, usize)>,
    names: OnceLock<NameIndex>,
}

impl ObjectIndex {
    pub fn new(map: &Arc<Map>) -> Self {
        let mut positions = FxHashMap::default();
        for (layer_index, layer) in map.layers.iter().enumerate() {
            for (index, object) in layer.objects().iter().enumerate().filter(|(_, object)| !object.id.is_empty()) {
                positions.entry(object.id.clone()).or_insert((layer_index, index));
            }
        }
        Self { map: map.clone(), positions, names: OnceLock::new() }
    }

    pub fn get(&self, id: &str) -> Option<(DiagnosticTarget, &Layer, &Object)> {
        let &(layer_index, index) = self.positions.get(id)?;
        let layer = &self.map.layers[layer_index];
        Some((DiagnosticTarget::Object { layer: layer_index, index }, layer, &layer.objects()[index]))
    }

    pub fn find_near_match(&self, id: &str) -> Option<String> {
        let ids = || self.map.objects().map(|(_, object)| &object.id).filter(|id| !id.is_empty());
        self.names.get_or_init(|| NameIndex::new(ids())).find_near_match(id)
    }
}
