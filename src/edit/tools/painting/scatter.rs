//! The scatter tool: places tiles at random so that their footprints overlap neither each other nor impassable cells.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::brush::Brush;
use crate::edit::tools::types::ToolContext;
use crate::geometry::{CellOffset, CellPoint, CellRect, find_overlapping_cells, iter_points, rect_from_corners};
use crate::model::auto_layer::random::{WeightedTable, hash_cell};
use crate::model::{Assets, Cell, CellGrid, Map, Passage, TileRef};
use crate::play::Passability;

/// The scatter tool's settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScatterOptions {
    /// The brush radius in cells.
    pub radius: i32,
    /// The percentage of cells where a placement is attempted.
    pub density: u8,
}

impl Default for ScatterOptions {
    fn default() -> Self {
        Self { radius: 3, density: 25 }
    }
}

#[derive(Clone)]
pub struct Scatter {
    options: ScatterOptions,
    seed: u64,
    candidates: Arc<WeightedTable<(Cell, Vec<CellOffset>)>>,
    passability: Arc<Passability>,
    /// The area around the previous center whose existing tiles are recorded in `occupied_cells`.
    scanned_rect: CellRect,
    footprint_cache: FxHashMap<Cell, Vec<CellOffset>>,
    attempted_cells: FxHashSet<CellPoint>,
    /// The cells covered by the footprints of existing and newly placed tiles.
    occupied_cells: FxHashSet<CellPoint>,
}

/// Returns the offsets, from the anchor cell, of the bottom row and the footprint of `tile_ref`.
fn compute_footprint(assets: &Assets, tile_ref: &TileRef) -> Vec<CellOffset> {
    let Some(tile) = assets.tile(tile_ref) else {
        return vec![CellOffset::zero()];
    };
    let width = if tile_ref.flip.diagonal { tile.size.height } else { tile.size.width };
    let footprint_cells = tile
        .footprint
        .iter()
        .filter(|_| !tile_ref.flip.diagonal && !tile_ref.flip.vertical)
        .map(|local| local.to_cell());
    let offsets = footprint_cells.map(|local| {
        CellOffset::new(
            if tile_ref.flip.horizontal { width - 1 - local.x } else { local.x },
            local.y + 1 - tile.size.height,
        )
    });
    (0..width).map(|x| CellOffset::new(x, 0)).chain(offsets).collect()
}

impl Scatter {
    pub fn new(brush: &Brush, options: ScatterOptions, seed: u64, map: &mut Map, context: &ToolContext<'_>) -> Self {
        let candidates = brush
            .weighted_tiles(context.assets)
            .map(|(tile_ref, weight)| {
                ((map.intern_tile(tile_ref), compute_footprint(context.assets, tile_ref)), weight)
            })
            .collect();
        Self {
            options,
            seed,
            candidates: Arc::new(candidates),
            passability: Arc::new(Passability::new(context.scene, context.assets)),
            scanned_rect: CellRect::zero(),
            footprint_cache: FxHashMap::default(),
            attempted_cells: FxHashSet::default(),
            occupied_cells: FxHashSet::default(),
        }
    }

    pub fn compute_bounds(&self, center: CellPoint) -> CellRect {
        rect_from_corners(center, center).inflate(self.options.radius, self.options.radius)
    }

    /// Attempts to place tiles in the cells around `center` that this stroke has not attempted yet.
    pub fn place_tiles(&mut self, grid: &mut CellGrid, center: CellPoint, context: &ToolContext<'_>) {
        let (map, radius) = (context.map(), self.options.radius);
        let (layer, max_tile_size) = (
            &map.layers[context.selection.layer],
            find_overlapping_cells(context.scene.tile_extent(), map.tile).size(),
        );
        let scan_rect = self.compute_bounds(center).inflate(2 * max_tile_size.width + 8, 2 * max_tile_size.height + 8);
        let scanned_rect = std::mem::replace(&mut self.scanned_rect, scan_rect);
        for position in iter_points(scan_rect.intersection_unchecked(&map.cell_bounds()))
            .filter(|&position| !scanned_rect.contains(position))
        {
            let cell = layer.cells().map_or(Cell::EMPTY, |cells| cells.get(position));
            let Some(tile_ref) = map.tile_table.get(cell) else { continue };
            let footprint =
                self.footprint_cache.entry(cell).or_insert_with(|| compute_footprint(context.assets, tile_ref));
            self.occupied_cells.extend(footprint.iter().map(|&offset| position + offset));
        }
        for position in iter_points(self.compute_bounds(center))
            .filter(|&position| (position - center).square_length() <= radius * (radius + 1))
        {
            let (density_roll, tile_roll) = hash_cell(self.seed, position);
            let is_chosen = density_roll % 100 < self.options.density.into() && self.attempted_cells.insert(position);
            let Some((cell, footprint)) = is_chosen.then(|| self.candidates.select(tile_roll)).flatten() else {
                continue;
            };
            let anchor = position - CellOffset::new(footprint.iter().map(|offset| offset.x).max().unwrap_or(0) / 2, 0);
            let is_free = |position: CellPoint| {
                context.can_paint(position)
                    && !self.occupied_cells.contains(&position)
                    && self.passability.get_passage(layer.level, position) == Passage::Open
            };
            if footprint.iter().all(|&offset| is_free(anchor + offset)) {
                self.occupied_cells.extend(footprint.iter().map(|&offset| anchor + offset));
                grid.set(anchor, *cell);
            }
        }
    }
}
