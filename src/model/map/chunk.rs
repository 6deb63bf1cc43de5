//! Chunk coordinates, and parallel iteration over chunks.

use rayon::prelude::*;

use crate::geometry::{CellPoint, CellRect, CellSize, find_overlapping_cells, iter_points};

/// The side length of a chunk, in cells.
pub(crate) const CHUNK_SIDE: i32 = 64;
/// The minimum number of chunks per parallel task. Smaller tasks cost more to schedule than they save.
const MIN_CHUNKS_PER_TASK: usize = 24;

/// Returns the cell rectangle of the chunk at `chunk_position`, given in chunk coordinates.
pub fn chunk_bounds(chunk_position: CellPoint) -> CellRect {
    CellRect::from_origin_and_size(chunk_position * CHUNK_SIDE, CellSize::splat(CHUNK_SIDE))
}

/// Returns the range of chunks that overlap `area`, in chunk coordinates.
pub fn find_overlapping_chunks(area: CellRect) -> CellRect {
    if area.is_empty() {
        CellRect::zero()
    } else {
        find_overlapping_cells(area.cast_unit(), euclid::Size2D::splat(CHUNK_SIDE))
    }
}

/// Splits `area` at chunk boundaries, in row-major order.
pub fn split_by_chunk(area: CellRect) -> impl Iterator<Item = CellRect> {
    iter_points(find_overlapping_chunks(area))
        .map(move |chunk_position| chunk_bounds(chunk_position).intersection_unchecked(&area))
}

/// Returns a parallel iterator over `regions`, each about one chunk of work. Short slices stay on one thread.
pub fn par_iter_chunks<T: Sync>(regions: &[T]) -> impl IndexedParallelIterator<Item = &T> {
    regions.par_iter().with_min_len(MIN_CHUNKS_PER_TASK)
}
