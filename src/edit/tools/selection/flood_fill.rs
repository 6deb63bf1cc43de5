//! Flood fill over chunked bit masks.

use std::collections::VecDeque;

use rayon::prelude::*;

use super::cell_selection::CellSelection;
use super::mask::{CellMask, ChunkBits, EMPTY_CHUNK_BITS, collect_chunk_bits, find_chunk_index, to_chunk_position};
use crate::geometry::{CellOffset, CellPoint, CellRect};
use crate::model::map::chunk::{chunk_bounds, find_overlapping_chunks, par_iter_chunks, split_by_chunk};
use crate::model::map::row_mask::{build_cell_mask, iter_set_bits};
use crate::model::{CHUNK_SIDE, CellGrid};

const LAST_INDEX: usize = CHUNK_SIDE as usize - 1;
/// Once a fill has scanned `1 / PARALLEL_SCAN_DIVISOR` of the chunks it is likely to reach most of them, so the rest
/// are scanned in parallel.
const PARALLEL_SCAN_DIVISOR: usize = 16;

/// Returns the cells in `bounds` that are 4-connected to `start` and have its value, or `None` if `start` is outside
/// `bounds`.
pub fn flood_fill(grid: &CellGrid, start: CellPoint, bounds: CellRect) -> Option<CellSelection> {
    let (start_value, chunk_range, chunk_rects) =
        (grid.get(start), find_overlapping_chunks(bounds), split_by_chunk(bounds).collect::<Vec<_>>());
    let start_index = find_chunk_index(chunk_range, to_chunk_position(start)).filter(|_| bounds.contains(start))?;
    let scan_chunk = |rect| {
        Box::new(collect_chunk_bits(rect, |start| {
            build_cell_mask(grid.chunk_row_from(start), |cell| cell == start_value)
        }))
    };
    // Per chunk: the matching cells that are not yet visited, and the seed cells where the fill enters next.
    let (mut unvisited, mut pending_seeds) =
        (vec![None; chunk_rects.len()], vec![None::<Box<ChunkBits>>; chunk_rects.len()]);
    let (mut visited, mut queue, mut scanned_count) =
        (vec![EMPTY_CHUNK_BITS; chunk_rects.len()], VecDeque::from([start_index]), 0);
    let local_start = (start - chunk_bounds(to_chunk_position(start)).min).to_usize();
    pending_seeds[start_index].insert(Box::new(EMPTY_CHUNK_BITS))[local_start.y] = 1 << local_start.x;
    while let Some(index) = queue.pop_front() {
        if unvisited[index].is_none() && scanned_count > chunk_rects.len() / PARALLEL_SCAN_DIVISOR {
            let chunks = par_iter_chunks(&chunk_rects).zip(&mut unvisited);
            chunks.for_each(|(&rect, unvisited): (_, &mut Option<_>)| {
                _ = unvisited.get_or_insert_with(|| scan_chunk(rect))
            });
        }
        scanned_count += usize::from(unvisited[index].is_none());
        let Some(seeds) = pending_seeds[index].take() else { continue };
        let filled = fill_chunk(unvisited[index].get_or_insert_with(|| scan_chunk(chunk_rects[index])), &seeds);
        for (bits, filled) in visited[index].iter_mut().zip(filled) {
            *bits |= filled;
        }
        for (offset, seeds) in
            compute_neighbor_seeds(&filled).into_iter().filter(|(_, seeds)| *seeds != EMPTY_CHUNK_BITS)
        {
            let Some(neighbor_index) =
                find_chunk_index(chunk_range, to_chunk_position(chunk_rects[index].min) + offset)
            else {
                continue;
            };
            queue.extend(pending_seeds[neighbor_index].is_none().then_some(neighbor_index));
            for (bits, filled) in
                pending_seeds[neighbor_index].get_or_insert_with(|| Box::new(EMPTY_CHUNK_BITS)).iter_mut().zip(seeds)
            {
                *bits |= filled;
            }
        }
    }
    CellSelection::from_mask(CellMask::new(bounds, visited))
}

/// Returns the offset of each neighboring chunk, with its cells that are adjacent to `cells`.
fn compute_neighbor_seeds(cells: &ChunkBits) -> [(CellOffset, ChunkBits); 4] {
    let (mut above, mut below) = (EMPTY_CHUNK_BITS, EMPTY_CHUNK_BITS);
    (above[LAST_INDEX], below[0]) = (cells[0], cells[LAST_INDEX]);
    let (left, right) = (cells.map(|row| row << LAST_INDEX), cells.map(|row| row >> LAST_INDEX));
    [((0, -1).into(), above), ((0, 1).into(), below), ((-1, 0).into(), left), ((1, 0).into(), right)]
}

/// Removes the cells connected to `seeds` from `unvisited`, and returns them.
fn fill_chunk(unvisited: &mut ChunkBits, seeds: &ChunkBits) -> ChunkBits {
    let mut filled: ChunkBits = std::array::from_fn(|row| seeds[row] & unvisited[row]);
    // One bit per row that must be processed again.
    let mut dirty_rows = filled.iter().rev().fold(0, |dirty_rows, &row| dirty_rows << 1 | u64::from(row != 0));
    while dirty_rows != 0 {
        for row in iter_set_bits(std::mem::take(&mut dirty_rows)) {
            let filled_row = |row_index: usize| filled.get(row_index).copied().unwrap_or(0);
            let seeds = (filled[row] | filled_row(row.wrapping_sub(1)) | filled_row(row + 1)) & unvisited[row];
            let runs = fill_right(unvisited[row], seeds) | fill_left(unvisited[row], seeds);
            (filled[row], unvisited[row]) = (filled[row] | runs, unvisited[row] & !runs);
            let changed_bit = u64::from(runs != 0) << row;
            dirty_rows = dirty_rows & !(1 << row) | changed_bit << 1 | changed_bit >> 1;
        }
    }
    filled
}

fn fill_left(unvisited: u64, seeds: u64) -> u64 {
    fill_right(unvisited.reverse_bits(), seeds.reverse_bits()).reverse_bits()
}

/// Extends each bit of `seeds` to the end of its run in `unvisited`. The carry of the addition propagates through
/// exactly those bits.
fn fill_right(unvisited: u64, seeds: u64) -> u64 {
    (unvisited.wrapping_add(seeds) ^ unvisited | seeds) & unvisited
}
