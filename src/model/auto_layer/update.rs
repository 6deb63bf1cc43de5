//! Incremental updates of auto-layers from their source layers.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::evaluator::RuleEvaluator;
use super::rule::{Rule, Rules};
use crate::geometry::{CellPoint, CellRect, iter_points};
use crate::model::map::cell_grid::CellGrid;
use crate::model::map::chunk::{CHUNK_SIDE, split_by_chunk};
use crate::model::map::layer::{Layer, LayerData};
use crate::model::map::tile_map::Map;
use crate::model::ops::unique_name::generate_name_candidates;

impl Map {
    /// Returns the index of the source layer of `layer`, or `None` if it has no rules or the source is missing.
    pub fn find_rule_source(&self, layer: usize) -> Option<usize> {
        let rules = self.layers.get(layer).filter(|target_layer| target_layer.cells().is_some())?.rules.as_ref()?;
        let is_source = |other: &Layer| !other.id.is_empty() && other.id == rules.source && other.grid().is_some();
        self.layers.iter().position(is_source)
    }

    /// Makes `source` the rule source of `layer`, creating the rules and the source's ID if necessary.
    ///
    /// Returns `false` if `layer` is not a tile layer, `source` is not a tile or data layer, or the result would be a
    /// cycle.
    pub fn set_rule_source(&mut self, layer: usize, source: usize) -> bool {
        let (Some(target_layer), Some(source_layer)) = (self.layers.get(layer), self.layers.get(source)) else {
            return false;
        };
        if target_layer.cells().is_none()
            || source_layer.grid().is_none()
            || self.iter_source_chain(source).any(|dependency| dependency == layer)
        {
            return false;
        }
        let is_unique = |id: &String| !id.is_empty() && self.layers[..source].iter().all(|other| other.id != *id);
        if !is_unique(&source_layer.id) {
            // Skip IDs that rules still reference: reusing one would rebind those rules to this layer.
            let uses_id = |id: &String, other: &Layer| {
                other.id == *id || other.rules.as_ref().is_some_and(|rules| rules.source == *id)
            };
            let id = generate_name_candidates(&source_layer.name, ' ')
                .find(|id| !id.is_empty() && !self.layers.iter().any(|other| uses_id(id, other)));
            self.layers[source].id = id.unwrap_or_default();
        }
        let id = self.layers[source].id.clone();
        Arc::make_mut(self.layers[layer].rules.get_or_insert_default()).source = id;
        true
    }

    /// Creates a rule that matches every cell and has no outputs, with a seed that is unique within this map.
    pub fn create_rule(&self) -> Rule {
        let rules = self.layers.iter().flat_map(Layer::rule_list);
        Rule { seed: rules.map(|rule| rule.seed.wrapping_add(1)).max().unwrap_or(0), ..Rule::default() }
    }

    /// Updates all auto-layers.
    ///
    /// Given `previous`, an earlier up-to-date version of the map, only cells near the changes are re-evaluated, unless
    /// the rules or the map's size or looping also changed.
    pub fn follow_rules(&mut self, previous: Option<&Self>) {
        let to_sort_key = |layer| Some((self.iter_source_chain(layer).count(), layer, self.find_rule_source(layer)?));
        // A layer in a dependency cycle has an unbounded source chain, and is skipped.
        let mut order: Vec<_> =
            (0..self.layers.len()).filter_map(to_sort_key).filter(|entry| entry.0 <= self.layers.len()).collect();
        order.sort_unstable();
        for (_, layer, source) in order {
            self.update_auto_layer(layer, source, previous);
        }
    }

    /// Returns `layer` followed by its transitive sources, truncated to the layer count plus one in case of a cycle.
    fn iter_source_chain(&self, layer: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(layer), |&layer| self.find_rule_source(layer)).take(self.layers.len() + 1)
    }

    fn update_auto_layer(&mut self, layer: usize, source: usize, previous: Option<&Self>) -> Option<()> {
        let rules = self.layers[layer].rules.clone()?;
        let (source_cells, is_data_source) = (self.layers[source].grid()?.clone(), is_data_layer(&self.layers[source]));
        let mut cells = self.layers[layer].cells()?.clone();
        let regions =
            match previous.and_then(|previous| previous.find_previous_cells(self, layer, &rules, is_data_source)) {
                Some((old_cells, old_source_cells)) => {
                    let affected = source_cells
                        .diff_bounds(old_source_cells)
                        .into_iter()
                        .flat_map(|block| self.find_affected_areas(block));
                    merge_by_chunk(affected.chain(cells.diff_bounds(old_cells)), cells.bounds())
                }
                None => split_by_chunk(cells.bounds()).collect(),
            };
        let evaluator = (!regions.is_empty()).then(|| RuleEvaluator::new(self, &rules, is_data_source))?;
        cells.update_regions(&regions, |region| evaluator.evaluate_region(self, &source_cells, region));
        *self.layers[layer].cells_mut()? = cells;
        Some(())
    }

    /// Returns the output and source cells of `rules` in `self`, an earlier version of `current`, if they allow an
    /// incremental update.
    fn find_previous_cells(
        &self,
        current: &Self,
        layer: usize,
        rules: &Arc<Rules>,
        is_data_source: bool,
    ) -> Option<(&CellGrid, &CellGrid)> {
        let has_same_rules = |&index: &usize| {
            let layer_rules = self.layers.get(index).and_then(|layer| layer.rules.as_ref());
            layer_rules.is_some_and(|layer_rules| Arc::ptr_eq(layer_rules, rules) || layer_rules == rules)
        };
        let layer = std::iter::once(layer).chain(0..self.layers.len()).find(has_same_rules)?;
        let source = &self.layers[self.find_rule_source(layer)?];
        let is_compatible =
            (self.size, self.looping, is_data_layer(source)) == (current.size, current.looping, is_data_source);
        let is_acyclic = self.iter_source_chain(layer).count() <= self.layers.len();
        self.layers[layer].cells().zip(source.grid()).filter(|_| is_compatible && is_acyclic)
    }

    /// Returns the areas whose patterns overlap `block`, including wrapped areas on a looping map.
    fn find_affected_areas(&self, block: CellRect) -> impl Iterator<Item = CellRect> {
        let padded = block.inflate(Rule::RADIUS, Rule::RADIUS);
        let (x, y) = (i32::from(self.looping.0), i32::from(self.looping.1));
        let repeats = iter_points(CellRect::new((-x, -y).into(), (x + 1, y + 1).into()));
        let repeat_offset = |repeat: CellPoint| repeat.to_vector().component_mul(self.size.to_vector());
        repeats.filter_map(move |repeat| padded.translate(repeat_offset(repeat)).intersection(&self.cell_bounds()))
    }
}

fn is_data_layer(layer: &Layer) -> bool {
    matches!(layer.data, LayerData::Data(..))
}

/// Clips `areas` to `bounds` and returns their bounding rectangle within each chunk, in row-major order.
fn merge_by_chunk(areas: impl Iterator<Item = CellRect>, bounds: CellRect) -> Vec<CellRect> {
    let mut regions = FxHashMap::<_, CellRect>::default();
    for region in areas.flat_map(|area| split_by_chunk(area.intersection_unchecked(&bounds))) {
        regions
            .entry(region.min / CHUNK_SIDE)
            .and_modify(|existing| *existing = existing.union(&region))
            .or_insert(region);
    }
    let mut regions: Vec<_> = regions.into_values().collect();
    regions.sort_unstable_by_key(|region| (region.min / CHUNK_SIDE).yx().to_tuple());
    regions
}
