//! Terrain pinning: freezes the current autotile shape of terrain cells, or unfreezes it.

use crate::edit::tools::selection::cell_selection::CellSelection;
use crate::geometry::CellPoint;
use crate::model::{Assets, Cell, CellGrid, Map, NeighborMask, TileRef, TileRefKind};

/// The number of possible neighbor masks.
const NEIGHBOR_MASK_COUNT: usize = 256;

pub struct PinResult {
    pub map: Map,
    /// The number of terrain cells in the selection.
    pub cell_count: usize,
    pub is_unpin: bool,
}

/// Pins the terrain in `cells` of `layer`, or unpins it if all of it is pinned. Returns `None` if `layer` is not a tile
/// layer.
pub fn toggle_terrain_pins(original: &Map, layer: usize, cells: &CellSelection, assets: &Assets) -> Option<PinResult> {
    let (mut grid, mut map, tile_refs) =
        (original.layers.get(layer)?.cells()?.clone(), original.clone(), original.tile_table.tile_refs());
    let counts = cells.count_by_class(&grid, tile_refs.len(), |_, cell| cell.index());
    let terrains: Vec<_> =
        (0..tile_refs.len()).filter(|&index| counts[index] > 0 && tile_refs[index].is_terrain()).collect();
    let is_unpin = terrains.iter().all(|&index| tile_refs[index].form != TileRefKind::Terrain);
    if is_unpin {
        let mut unpinned_cells = vec![None; tile_refs.len()];
        for &index in &terrains {
            unpinned_cells[index] =
                Some(map.intern_tile(&TileRef { form: TileRefKind::Terrain, ..tile_refs[index].clone() }));
        }
        replace_by_class(&mut grid, cells, &unpinned_cells, |_, cell| cell.index());
    } else {
        pin_terrain_cells(&mut map, &mut grid, cells, &terrains, assets);
    }
    *map.layers[layer].cells_mut()? = grid;
    Some(PinResult { map, cell_count: terrains.iter().map(|&index| counts[index]).sum(), is_unpin })
}

/// Pins the unpinned terrain in `cells`. `terrains` are indices into the map's tile table.
fn pin_terrain_cells(map: &mut Map, grid: &mut CellGrid, cells: &CellSelection, terrains: &[usize], assets: &Assets) {
    let (original, old_grid) = (map.clone(), grid.clone());
    let mut unpinned_terrains = vec![None; original.tile_table.tile_refs().len()];
    for (terrain_index, &index) in terrains.iter().enumerate() {
        let tile_ref = &original.tile_table.tile_refs()[index];
        unpinned_terrains[index] = assets
            .terrain(tile_ref)
            .filter(|_| tile_ref.form == TileRefKind::Terrain)
            .map(|terrain| (terrain_index, terrain));
    }
    let classify = |position, cell: Cell| match unpinned_terrains.get(cell.index()) {
        Some(&Some((terrain_index, terrain))) => {
            terrain_index * NEIGHBOR_MASK_COUNT
                + usize::from(original.compute_neighbor_mask(&old_grid, position, terrain).normalize().0)
        }
        _ => usize::MAX,
    };
    // Adds only the shapes that occur to the tile table.
    let pinned =
        cells.count_by_class(grid, terrains.len() * NEIGHBOR_MASK_COUNT, classify).into_iter().enumerate().map(
            |(class, count)| {
                let (tile_ref, kind) = (
                    &original.tile_table.tile_refs()[terrains[class / NEIGHBOR_MASK_COUNT]],
                    TileRefKind::Pinned(NeighborMask(class as u8)),
                );
                (count > 0).then(|| map.intern_tile(&TileRef { form: kind, ..tile_ref.clone() }))
            },
        );
    replace_by_class(grid, cells, &pinned.collect::<Vec<_>>(), classify);
}

/// Sets each of `cells` to `replacements[classify(position, cell)]`, if that entry exists and is `Some`.
fn replace_by_class(
    grid: &mut CellGrid,
    cells: &CellSelection,
    replacements: &[Option<Cell>],
    classify: impl Fn(CellPoint, Cell) -> usize + Sync,
) {
    cells.update_runs(grid, |start, run| {
        for (x, cell) in (start.x..).zip(run) {
            *cell = replacements.get(classify(CellPoint::new(x, start.y), *cell)).copied().flatten().unwrap_or(*cell);
        }
    });
}
