//! Search and replacement of a tile in a map.

use std::sync::Arc;

use crate::geometry::CellPoint;
use crate::model::auto_layer::rule::Rule;
use crate::model::map::layer::{Layer, LayerData};
use crate::model::map::object::{Object, Shape};
use crate::model::map::tile_map::Map;
use crate::model::map::tile_ref::{Cell, TileRef};

/// A location where a map references a tile. `layer` is an index into [`Map::layers`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the fields say no more than their names")]
pub enum TileUsage {
    /// A cell of a tile layer.
    Cell { layer: usize, position: CellPoint },
    /// A tile object.
    Object { layer: usize, index: usize },
    /// A condition or output of an auto-layer rule.
    Rule { layer: usize, index: usize },
}

fn object_uses_tile(object: &Object, tile_ref: &TileRef) -> bool {
    matches!(&object.shape, Shape::Tile(candidate) if candidate.is_same_tile(tile_ref))
}

fn rule_uses_tile(rule: &Rule, tile_ref: &TileRef) -> bool {
    rule.tile_refs().any(|candidate| candidate.is_same_tile(tile_ref))
}

impl Map {
    /// Returns every usage of `tile_ref`, ignoring flips, in layer order.
    #[doc(hidden)]
    pub fn find_tile_usages<'a>(&'a self, tile_ref: &'a TileRef) -> impl Iterator<Item = TileUsage> {
        let is_match = self.create_cell_matcher(tile_ref);
        self.layers.iter().enumerate().flat_map(move |(layer, map_layer)| {
            let cells = map_layer.cells().zip(is_match.clone()).into_iter();
            let cells =
                cells.flat_map(|(cells, is_match)| cells.iter_non_empty().filter(move |&(_, cell)| is_match(cell)));
            cells
                .map(move |(position, _)| TileUsage::Cell { layer, position })
                .chain(self.find_non_cell_usages(tile_ref, layer))
        })
    }

    /// Returns the number of usages of `tile_ref` per layer. Much faster than counting [`Self::find_tile_usages`].
    #[doc(hidden)]
    pub fn count_tile_usages(&self, tile_ref: &TileRef) -> Vec<usize> {
        let is_match = self.create_cell_matcher(tile_ref);
        let count_in_layer = |(layer, map_layer): (usize, &Layer)| {
            let cell_count =
                map_layer.cells().zip(is_match.as_ref()).map_or(0, |(cells, is_match)| cells.count_matching(is_match));
            cell_count + self.find_non_cell_usages(tile_ref, layer).count()
        };
        self.layers.iter().enumerate().map(count_in_layer).collect()
    }

    /// Returns a predicate that matches cells containing `tile_ref`, ignoring flips, or `None` if the tile table has no
    /// match.
    pub(crate) fn create_cell_matcher(&self, tile_ref: &TileRef) -> Option<impl Fn(Cell) -> bool + Clone + use<>> {
        // The last entry also covers the empty cell, which avoids an unpredictable branch.
        let match_table: Arc<[_]> = self
            .tile_table
            .tile_refs()
            .iter()
            .map(|candidate| candidate.is_same_tile(tile_ref))
            .chain([false])
            .collect();
        match_table.contains(&true).then_some(move |cell: Cell| match_table[cell.index().min(match_table.len() - 1)])
    }

    /// Returns the usages of `tile_ref` by the objects and rules of `layer`.
    pub(crate) fn find_non_cell_usages<'a>(
        &'a self,
        tile_ref: &'a TileRef,
        layer: usize,
    ) -> impl Iterator<Item = TileUsage> {
        let map_layer = &self.layers[layer];
        let objects =
            map_layer.objects().iter().enumerate().filter(move |(_, object)| object_uses_tile(object, tile_ref));
        let rules = map_layer.rule_list().iter().enumerate().filter(move |(_, rule)| rule_uses_tile(rule, tile_ref));
        objects
            .map(move |(index, _)| TileUsage::Object { layer, index })
            .chain(rules.map(move |(index, _)| TileUsage::Rule { layer, index }))
    }

    /// Replaces every usage of `old` with `new`, including on locked and hidden layers, and returns the number
    /// replaced.
    ///
    /// Tile objects cannot display a terrain, so they get its anchor tile. Call [`Self::follow_rules`] afterwards to
    /// update auto-layers.
    pub fn replace_tile(&mut self, old: &TileRef, new: &TileRef) -> usize {
        let counts = self.count_tile_usages(old);
        let count = counts.iter().sum();
        if count == 0 {
            return 0;
        }
        self.add_tileset(&new.tileset);
        let tile_table = self.tile_table.clone();
        let remap_cell = |(cell, existing): (Cell, &TileRef)| match existing.is_same_tile(old) {
            true => self.intern_tile(&existing.with_replacement(new)),
            false => cell,
        };
        let cell_mapping: Vec<_> = tile_table.entries().map(remap_cell).collect();
        let plain_tile = if new.is_terrain() { TileRef::new(new.tileset.clone(), new.tile) } else { new.clone() };
        for (layer, _) in self.layers.iter_mut().zip(counts).filter(|&(_, count)| count > 0) {
            if let Some(rules) =
                layer.rules.as_mut().filter(|rules| rules.list.iter().any(|rule| rule_uses_tile(rule, old)))
            {
                let tile_refs = Arc::make_mut(rules).list.iter_mut().flat_map(Rule::tile_refs_mut);
                for existing in tile_refs.filter(|existing| existing.is_same_tile(old)) {
                    *existing = existing.with_replacement(new);
                }
            }
            match &mut layer.data {
                LayerData::Tiles(grid) => grid.remap_cells(&cell_mapping),
                LayerData::Objects(objects) if objects.iter().any(|object| object_uses_tile(object, old)) => {
                    for object in Arc::make_mut(objects) {
                        match &mut object.shape {
                            Shape::Tile(existing) if existing.is_same_tile(old) => {
                                *existing = existing.with_replacement(&plain_tile)
                            }
                            _ => {}
                        }
                    }
                }
                _ => {}
            }
        }
        count
    }
}
