//! Per-cell statistics of a sheet: alpha coverage and duplicates.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::bitmap::{Bitmap, Color, Coverage};
use crate::geometry::{CellPoint, CellRect, CellSize, iter_points};
use crate::model::{Grid, TileId, limits};

/// Statistics of one cell of a sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TileStats {
    /// The cell's tile id.
    pub id: TileId,
    /// Whether the cell is empty, opaque, masked or translucent.
    pub coverage: Coverage,
    /// The first earlier cell with identical pixels. Always `None` for an empty cell.
    pub duplicate_of: Option<TileId>,
}

/// Returns the statistics of every complete cell of `grid`, in row-major order. The result is empty if `grid` exceeds
/// the model's limits.
pub fn compute_tile_stats(bitmap: &Bitmap, grid: &Grid, key: Option<Color>) -> Vec<TileStats> {
    let mut first_ids = FxHashMap::<Vec<u32>, TileId>::default();
    let compute_stats = |cell: CellPoint| {
        let id = TileId::from_cell(cell)?;
        let image = extract_cell_image(bitmap, grid, key, cell);
        let coverage = Coverage::from_alphas(image.pixels().iter().map(|color| color.a));
        let duplicate_of = match first_ids.entry(bytemuck::pod_collect_to_vec(image.pixels())) {
            Entry::Occupied(first) => (coverage != Coverage::Empty).then_some(*first.get()),
            Entry::Vacant(entry) => {
                entry.insert(id);
                None
            }
        };
        Some(TileStats { id, coverage, duplicate_of })
    };
    iter_points(CellRect::from_size(count_cells(bitmap, grid))).filter_map(compute_stats).collect()
}

/// Returns `true` if `grid` is within the model's limits, so that arithmetic on it cannot overflow. User input may be
/// outside them.
pub fn is_valid_grid(grid: &Grid) -> bool {
    let gaps = [grid.spacing.x, grid.spacing.y, grid.margin.x, grid.margin.y];
    grid.cell.to_array().iter().all(|side| limits::SHEET_SIDE.contains(side))
        && gaps.iter().all(|gap| limits::GAP.contains(gap))
}

pub fn count_cells(bitmap: &Bitmap, grid: &Grid) -> CellSize {
    if is_valid_grid(grid) { grid.count_cells(bitmap.size()) } else { CellSize::zero() }
}

/// Returns the pixels of `cell` with `key` applied. `cell` must be within the grid.
pub fn extract_cell_image(bitmap: &Bitmap, grid: &Grid, key: Option<Color>, cell: CellPoint) -> Bitmap {
    let area = grid.cell_rect(cell).to_usize();
    let mut image = Bitmap::from_pixel(grid.cell, Color::CLEAR);
    for (target, row) in image.pixels_mut().chunks_exact_mut(area.width()).zip(bitmap.rows().skip(area.min.y)) {
        for (target, &color) in target.iter_mut().zip(&row[area.x_range()]) {
            *target = color.keyed(key);
        }
    }
    image
}
