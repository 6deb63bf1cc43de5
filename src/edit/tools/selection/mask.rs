//! A chunked bit mask with one bit per cell.

use std::sync::Arc;

use rayon::prelude::*;

use crate::geometry::{CellOffset, CellPoint, CellRect, iter_points};
use crate::model::CHUNK_SIDE;
use crate::model::map::chunk::{chunk_bounds, find_overlapping_chunks, par_iter_chunks, split_by_chunk};
use crate::model::map::row_mask::build_range_mask;

/// One word per row of a chunk.
pub type ChunkBits = [u64; CHUNK_SIDE as usize];

pub const EMPTY_CHUNK_BITS: ChunkBits = [0; CHUNK_SIDE as usize];

#[derive(Clone, Debug)]
pub struct CellMask {
    /// The range of chunk coordinates, before `offset` is applied.
    chunk_range: CellRect,
    chunks: Arc<Vec<ChunkBits>>,
    offset: CellOffset,
}

/// Returns the row-major index of `chunk_position` in `chunk_range`, or `None` if it is outside.
#[inline]
pub fn find_chunk_index(chunk_range: CellRect, chunk_position: CellPoint) -> Option<usize> {
    chunk_range.contains(chunk_position).then(|| {
        ((chunk_position.y - chunk_range.min.y) * chunk_range.width() + chunk_position.x - chunk_range.min.x) as usize
    })
}

/// Returns the coordinates of the chunk that contains `cell`.
#[inline]
pub fn to_chunk_position(cell: CellPoint) -> CellPoint {
    cell.map(|coordinate| coordinate >> CHUNK_SIDE.ilog2())
}

impl CellMask {
    /// Creates a mask from the `chunks` that intersect `area`, in row-major order.
    pub fn new(area: CellRect, chunks: Vec<ChunkBits>) -> Self {
        Self { chunk_range: find_overlapping_chunks(area), chunks: Arc::new(chunks), offset: CellOffset::zero() }
    }

    /// Creates a mask by calling `bits` in parallel with the first cell of each chunk row. Bits outside `area` are
    /// cleared.
    pub fn from_fn(area: CellRect, bits: impl Fn(CellPoint) -> u64 + Sync) -> Self {
        let chunk_rects: Vec<_> = split_by_chunk(area).collect();
        Self::new(area, par_iter_chunks(&chunk_rects).map(|&rect| collect_chunk_bits(rect, &bits)).collect())
    }

    /// Creates the union of `rects`, which must all be inside `bounds`.
    pub fn from_rects(bounds: CellRect, rects: &[CellRect]) -> Self {
        let chunk_range = find_overlapping_chunks(bounds);
        let mut chunks = vec![EMPTY_CHUNK_BITS; chunk_range.area() as usize];
        for rect in rects.iter().flat_map(|&area| split_by_chunk(area)) {
            let Some(index) = find_chunk_index(chunk_range, to_chunk_position(rect.min)) else { continue };
            let local_rect = rect.translate(-chunk_bounds(to_chunk_position(rect.min)).min.to_vector());
            for word in chunks[index][local_rect.to_usize().y_range()].iter_mut() {
                *word |= build_range_mask(local_rect.x_range());
            }
        }
        Self::new(bounds, chunks)
    }

    pub fn translate(&self, offset: CellOffset) -> Self {
        Self { offset: self.offset + offset, ..self.clone() }
    }

    /// Returns the bits of the 64 cells from `start` rightwards.
    #[inline]
    pub fn row_bits(&self, start: CellPoint) -> u64 {
        let (start, chunk_position) = (start - self.offset, to_chunk_position(start - self.offset));
        let (shift, row) = (start.x & (CHUNK_SIDE - 1), (start.y & (CHUNK_SIDE - 1)) as usize);
        let word_at = |chunk_position| {
            find_chunk_index(self.chunk_range, chunk_position).map_or(0, |index| self.chunks[index][row])
        };
        match shift {
            0 => word_at(chunk_position),
            _ => {
                word_at(chunk_position) >> shift
                    | word_at(chunk_position + CellOffset::new(1, 0)) << (CHUNK_SIDE - shift)
            }
        }
    }

    /// Returns the bounding rectangle and the number of the set cells.
    pub fn compute_bounds_and_count(&self) -> (CellRect, usize) {
        let chunks = iter_points(self.chunk_range).zip(self.chunks.iter());
        let extents = chunks.filter_map(|(chunk_position, words)| {
            let (columns, is_used) = (words.iter().fold(0, |combined, word| combined | word), |word: &u64| *word != 0);
            let min = CellPoint::new(columns.trailing_zeros() as i32, words.iter().position(is_used)? as i32);
            let max = CellPoint::new(
                CHUNK_SIDE - columns.leading_zeros() as i32,
                words.iter().rposition(is_used)? as i32 + 1,
            );
            let count: u32 = words.iter().map(|word| word.count_ones()).sum();
            Some((
                CellRect::new(min, max).translate(chunk_bounds(chunk_position).min.to_vector() + self.offset),
                count as usize,
            ))
        });
        extents.fold((CellRect::zero(), 0), |(combined, sum), (rect, count)| (combined.union(&rect), sum + count))
    }
}

/// Calls `bits` for each row of `rect`, which must be inside one chunk, and clears the bits outside `rect`.
#[inline]
pub fn collect_chunk_bits(rect: CellRect, bits: impl Fn(CellPoint) -> u64) -> ChunkBits {
    let (origin, mut words) = (chunk_bounds(to_chunk_position(rect.min)).min, EMPTY_CHUNK_BITS);
    let columns = build_range_mask(rect.min.x - origin.x..rect.max.x - origin.x);
    for y in rect.y_range() {
        words[(y - origin.y) as usize] = bits(CellPoint::new(origin.x, y)) & columns;
    }
    words
}
