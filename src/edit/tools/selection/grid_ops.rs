//! Reads and updates the selected cells of a grid, in parallel by chunk.

use std::ops::Range;

use rayon::prelude::*;

use super::cell_selection::CellSelection;
use crate::geometry::{CellOffset, CellPoint, CellRect};
use crate::model::map::chunk::{par_iter_chunks, split_by_chunk};
use crate::model::map::row_mask::{build_cell_mask, build_range_mask, iter_set_bits};
use crate::model::{Cell, CellGrid};

impl CellSelection {
    pub fn fill_grid(&self, grid: &mut CellGrid, cell: Cell) {
        if self.is_rectangle() {
            return grid.fill(self.bounds(), cell);
        }
        grid.update_regions(&self.collect_chunk_rects(grid), |rect| {
            for (start, row) in rect.rows_mut() {
                set_masked_cells(row, self.row_bits(start), cell);
            }
        });
    }

    /// Calls `update` with the start position and the cells of each horizontal run of selected cells.
    pub fn update_runs(&self, grid: &mut CellGrid, update: impl Fn(CellPoint, &mut [Cell]) + Sync) {
        grid.update_regions(&self.collect_chunk_rects(grid), |rect| {
            for (start, row) in rect.rows_mut() {
                for run in iter_bit_runs(self.row_bits(start) & build_range_mask(0..row.len() as i32)) {
                    update(start + CellOffset::new(run.start as i32, 0), &mut row[run]);
                }
            }
        });
    }

    /// Counts the selected cells per class that `classify` returns. Classes of `class_count` or more are ignored.
    pub fn count_by_class(
        &self,
        grid: &CellGrid,
        class_count: usize,
        classify: impl Fn(CellPoint, Cell) -> usize + Sync,
    ) -> Vec<usize> {
        let count_chunk = |mut counts: Vec<usize>, rect: &CellRect| {
            for start in rect.y_range().map(|y| CellPoint::new(rect.min.x, y)) {
                let row = grid.chunk_row_from(start);
                for run in iter_bit_runs(self.row_bits(start) & build_range_mask(0..rect.width())) {
                    for (x, &cell) in (start.x + run.start as i32..).zip(&row[run]) {
                        if let Some(count) = counts.get_mut(classify(CellPoint::new(x, start.y), cell)) {
                            *count += 1;
                        }
                    }
                }
            }
            counts
        };
        let add_counts = |left: Vec<usize>, right: Vec<usize>| {
            left.into_iter().zip(right).map(|(left, right)| left + right).collect()
        };
        par_iter_chunks(&self.collect_chunk_rects(grid))
            .fold(|| vec![0; class_count], count_chunk)
            .reduce(|| vec![0; class_count], add_counts)
    }

    pub fn is_empty_in(&self, grid: &CellGrid) -> bool {
        let non_empty_bits =
            |start| build_cell_mask(grid.chunk_row_from(start), |cell| !cell.is_empty()) & self.row_bits(start);
        self.collect_chunk_rects(grid)
            .iter()
            .all(|rect| rect.y_range().all(|y| non_empty_bits(CellPoint::new(rect.min.x, y)) == 0))
    }

    fn collect_chunk_rects(&self, grid: &CellGrid) -> Vec<CellRect> {
        let has_selected_cell =
            |rect: &CellRect| rect.y_range().any(|y| self.row_bits(CellPoint::new(rect.min.x, y)) != 0);
        split_by_chunk(self.bounds().intersection_unchecked(&grid.bounds())).filter(has_selected_cell).collect()
    }
}

/// Writes `value` to each of the first 64 `cells` whose bit is set in `bits`.
#[inline]
fn set_masked_cells(cells: &mut [Cell], bits: u64, value: Cell) {
    // A lookup in a table of masks is auto-vectorized; a shift by the index is not.
    let bit_masks: [u32; 32] = std::array::from_fn(|index| 1 << index);
    for (half, bits) in cells.chunks_mut(32).zip([bits as u32, (bits >> 32) as u32]) {
        for (cell, bit_mask) in half.iter_mut().zip(&bit_masks) {
            let keep_mask = u32::from(bits & bit_mask == 0).wrapping_neg();
            *cell = Cell::from_number(cell.to_number() & keep_mask | value.to_number() & !keep_mask);
        }
    }
}

/// Returns the index range of each run of set bits, least significant first.
#[inline]
fn iter_bit_runs(bits: u64) -> impl Iterator<Item = Range<usize>> {
    iter_set_bits(bits & !(bits << 1)).zip(iter_set_bits(bits & !(bits >> 1))).map(|(first, last)| first..last + 1)
}
