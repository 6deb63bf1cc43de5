//! Removal of an unused tileset from a map.

use std::sync::Arc;

use crate::model::asset_path::AssetPath;
use crate::model::auto_layer::rule::Rule;
use crate::model::map::layer::Layer;
use crate::model::map::tile_map::Map;
use crate::model::map::tile_ref::{Cell, TileRef};

impl Map {
    /// Returns a copy of the map without `tileset`, or `None` if a cell, object or rule uses it.
    pub fn without_tileset(&self, tileset: &AssetPath) -> Option<Self> {
        let is_from_tileset = |tile_ref: &TileRef| tile_ref.tileset == *tileset;
        let rules = self.layers.iter().flat_map(Layer::rule_list);
        let mut occupied_cells = self.layers.iter().filter_map(Layer::cells).flat_map(|cells| cells.iter_non_empty());
        let is_in_table = self.tile_table.tile_refs().iter().any(is_from_tileset);
        if self.object_tile_refs().chain(rules.flat_map(Rule::tile_refs)).any(is_from_tileset)
            || is_in_table && occupied_cells.any(|(_, cell)| self.tile_table.get(cell).is_some_and(is_from_tileset))
        {
            return None;
        }
        let mut map = self.clone();
        map.tilesets.retain(|_, path| path != tileset);
        // The tile table retains overwritten tiles. Rebuild it, since a file cannot reference tiles of a removed
        // tileset.
        if is_in_table {
            map.tile_table = Arc::default();
            let remap_cell = |tile_ref| if is_from_tileset(tile_ref) { Cell::EMPTY } else { map.intern_tile(tile_ref) };
            let cell_mapping: Vec<_> = self.tile_table.tile_refs().iter().map(remap_cell).collect();
            for grid in map.layers.iter_mut().filter_map(Layer::cells_mut) {
                grid.remap_cells(&cell_mapping);
            }
        }
        Some(map)
    }
}
