//! Inks: brushes resolved to the cell values of one map, and how they are written to a layer.

use super::brush::Brush;
use crate::edit::tools::selection::cell_selection::CellSelection;
use crate::geometry::{CellPoint, CellSize};
use crate::model::auto_layer::random::{WeightedTable, hash_cell};
use crate::model::{Assets, AutotileLayout, Cell, CellGrid, Map, TileRef};

pub enum Ink {
    Solid(Cell),
    /// A terrain, and the cell values of the plain tiles in its autotile layout.
    Terrain(Cell, Vec<Cell>),
    /// A repeating pattern. `None` leaves a cell unchanged.
    Pattern(CellSize, Vec<Option<Cell>>),
    /// A weighted random choice of cell values, and the seed.
    Random(WeightedTable<Cell>, u64),
}

impl Ink {
    pub fn from_random_brush(brush: &Brush, seed: u64, map: &mut Map, assets: &Assets) -> Self {
        Self::Random(
            brush.weighted_tiles(assets).map(|(tile_ref, weight)| (map.intern_tile(tile_ref), weight)).collect(),
            seed,
        )
    }

    pub fn from_brush(brush: &Brush, map: &mut Map, assets: &Assets) -> Self {
        let size = brush.size();
        let mut cells = vec![None; size.to_usize().area()];
        for (position, tile_ref) in brush.positioned_tiles() {
            cells[(position.y * size.width + position.x) as usize] = Some(map.intern_tile(tile_ref));
        }
        let (&[Some(cell)], Some(tile_ref)) = (&cells[..], brush.tile_refs().next()) else {
            return Self::Pattern(size, cells);
        };
        match assets.terrain(tile_ref) {
            Some(terrain) => Self::Terrain(cell, find_terrain_member_cells(tile_ref, &terrain.layout, map)),
            None => Self::Solid(cell),
        }
    }

    /// Paints `cells` of `grid`. A pattern is aligned to `origin`.
    pub fn paint_cells(&self, grid: &mut CellGrid, cells: &CellSelection, origin: CellPoint) {
        match self {
            &Self::Solid(cell) => cells.fill_grid(grid, cell),
            Self::Terrain(terrain, member_cells) => {
                cells.fill_grid(grid, *terrain);
                // Converts adjacent plain tiles of this terrain (hand-placed or imported edges) to terrain, so that
                // they connect to the painted cells.
                let Some(border) = (!member_cells.is_empty()).then(|| cells.compute_border(grid.bounds())).flatten()
                else {
                    return;
                };
                border.update_runs(grid, |_, run| {
                    for cell in run.iter_mut().filter(|cell| member_cells.contains(cell)) {
                        *cell = *terrain;
                    }
                });
            }
            Self::Pattern(size, pattern) => cells.update_runs(grid, |start, run| {
                let (pattern_start, width) =
                    ((start - origin).to_point().rem_euclid(size).to_usize(), size.width as usize);
                let row = &pattern[pattern_start.y * width..][..width];
                let repeated = row[pattern_start.x..].iter().chain(row.iter().cycle());
                for (cell, value) in run.iter_mut().zip(repeated) {
                    *cell = value.unwrap_or(*cell);
                }
            }),
            Self::Random(options, seed) => cells.update_runs(grid, |start, run| {
                for (x, cell) in (start.x..).zip(run) {
                    *cell = *options.select(hash_cell(*seed, CellPoint::new(x, start.y)).1).unwrap_or(cell);
                }
            }),
        }
    }
}

fn find_terrain_member_cells(terrain: &TileRef, layout: &AutotileLayout, map: &Map) -> Vec<Cell> {
    let is_member = |tile_ref: &TileRef| {
        tile_ref.tileset == terrain.tileset
            && !tile_ref.is_terrain()
            && layout.contains_tile(terrain.tile, tile_ref.tile)
    };
    map.tile_table.entries().filter(|(_, tile_ref)| is_member(tile_ref)).map(|(cell, _)| cell).collect()
}
