//! The cells of a layer, stored in copy-on-write chunks.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::chunk::{CHUNK_SIDE, chunk_bounds, par_iter_chunks, split_by_chunk};
use super::tile_ref::Cell;
use crate::geometry::{CellOffset, CellPoint, CellRect, CellSize, rect_from_corners};

const SIDE: usize = CHUNK_SIDE as usize;
/// The minimum number of bands per parallel task.
const MIN_BANDS_PER_TASK: usize = 2;

type Chunk = [[Cell; SIDE]; SIDE];
/// A row of chunks. `None` is an empty chunk.
type Band = Vec<Option<Arc<Chunk>>>;

static EMPTY_CHUNK: Chunk = [[Cell::EMPTY; SIDE]; SIDE];

/// A mutable rectangle of cells within one chunk.
pub(crate) struct ChunkRegion<'a> {
    pub area: CellRect,
    chunk: &'a mut Chunk,
}

impl ChunkRegion<'_> {
    /// Returns each mutable row with the position of its first cell.
    #[inline]
    pub fn rows_mut(&mut self) -> impl Iterator<Item = (CellPoint, &mut [Cell])> {
        let (area, first) = (self.area, self.area.min.to_usize());
        let rows = area.y_range().zip(&mut self.chunk[first.y % SIDE..]);
        rows.map(move |(y, row)| (CellPoint::new(area.min.x, y), &mut row[first.x % SIDE..][..area.width() as usize]))
    }
}

/// A copy-on-write grid of cells. Cloning is O(1), and a write copies only the affected chunk and band.
#[derive(Clone, Debug)]
pub struct CellGrid {
    size: CellSize,
    bands: Arc<Vec<Arc<Band>>>,
}

impl CellGrid {
    /// Creates a grid of empty cells.
    pub fn new(size: CellSize) -> Self {
        let chunk_count = |cells: i32| (cells.max(0) as usize).div_ceil(SIDE);
        let band = Arc::new(vec![None; chunk_count(size.width)]);
        Self { size, bands: Arc::new(vec![band; chunk_count(size.height)]) }
    }

    /// Concatenates `parts` from top to bottom into a grid of `size`. All parts must have its width, and all but the
    /// last a height that is a multiple of the chunk size.
    pub(crate) fn concat_vertical<'a>(size: CellSize, parts: impl Iterator<Item = &'a Self>) -> Self {
        Self { size, bands: Arc::new(parts.flat_map(|part| part.bands.iter().cloned()).collect()) }
    }

    /// Returns the grid's rectangle, with its origin at (0, 0).
    pub fn bounds(&self) -> CellRect {
        CellRect::from_size(self.size)
    }

    /// Returns the cell at `position`, or an empty cell if it is out of bounds.
    #[inline]
    pub fn get(&self, position: CellPoint) -> Cell {
        if !self.bounds().contains(position) {
            return Cell::EMPTY;
        }
        let (x, y) = (position.x as usize, position.y as usize);
        self.bands[y / SIDE][x / SIDE].as_ref().map_or(Cell::EMPTY, |chunk| chunk[y % SIDE][x % SIDE])
    }

    /// Sets the cell at `position`. Does nothing if it is out of bounds.
    pub fn set(&mut self, position: CellPoint, cell: Cell) {
        self.write_row(position, &[cell]);
    }

    /// Writes `cells` rightwards from `start`, clipped to the grid. Unchanged chunks stay shared.
    pub fn write_row(&mut self, start: CellPoint, cells: &[Cell]) {
        let y = start.y as usize;
        let new_cells = |(chunk, columns): &(usize, Range<usize>)| {
            &cells[((chunk * SIDE + columns.start) as i32 - start.x) as usize..][..columns.len()]
        };
        let differs = |band: &Band, span: &(usize, Range<usize>)| {
            !are_cells_equal(
                &band[span.0].as_deref().unwrap_or(&EMPTY_CHUNK)[y % SIDE][span.1.clone()],
                new_cells(span),
            )
        };
        let mut spans = self.split_row(start.y, start.x..start.x.saturating_add(cells.len() as i32));
        let Some(first) = spans.find(|span| differs(&self.bands[y / SIDE], span)) else { return };
        let band = self.band_mut(y / SIDE);
        for span in std::iter::once(first).chain(spans) {
            if differs(band, &span) {
                make_chunk_mut(&mut band[span.0])[y % SIDE][span.1.clone()].copy_from_slice(new_cells(&span));
            }
        }
    }

    /// Sets every cell of `area`, clipped to the grid, to `cell`. Fully covered chunks share one allocation.
    pub fn fill(&mut self, area: CellRect, cell: Cell) {
        let Some(area) = area.intersection(&self.bounds()) else { return };
        let (filled_row, mut shared) = ([cell; SIDE], None);
        for band in area.min.y as usize / SIDE..(area.max.y as usize).div_ceil(SIDE) {
            let rows = clip_to_chunk(band, area.to_usize().y_range());
            for (index, columns) in self.split_row(area.min.y, area.x_range()) {
                let old = self.bands[band][index].as_deref().unwrap_or(&EMPTY_CHUNK);
                if old[rows.clone()]
                    .iter()
                    .all(|row| are_cells_equal(&row[columns.clone()], &filled_row[columns.clone()]))
                {
                    continue;
                }
                let chunk = &mut self.band_mut(band)[index];
                if rows.len() * columns.len() == SIDE * SIDE {
                    *chunk =
                        (!cell.is_empty()).then(|| shared.get_or_insert_with(|| Arc::new([filled_row; SIDE])).clone());
                } else {
                    for row in make_chunk_mut(chunk)[rows.clone()].iter_mut() {
                        row[columns.clone()].fill(cell);
                    }
                }
            }
        }
    }

    /// Calls `update` on each of `regions` in parallel. Each region must be inside the grid and in a distinct chunk.
    /// Unchanged chunks stay shared, and consecutive equal chunks are deduplicated.
    pub(crate) fn update_regions(&mut self, regions: &[CellRect], update: impl Fn(&mut ChunkRegion<'_>) + Sync) {
        let update_chunk = |last: &mut Option<Arc<Chunk>>, &area: &CellRect| {
            let old = self.chunk_at(area.min).map_or(&EMPTY_CHUNK, |chunk| chunk);
            let mut new = *old;
            update(&mut ChunkRegion { area, chunk: &mut new });
            let equals = |other: &Chunk| are_cells_equal(new.as_flattened(), other.as_flattened());
            let intern_chunk = || {
                last.take_if(|last| !equals(last));
                last.get_or_insert_with(|| Arc::new(new)).clone()
            };
            (!equals(old)).then(|| (area.min, (!equals(&EMPTY_CHUNK)).then(intern_chunk)))
        };
        let changed: Vec<_> = par_iter_chunks(regions).map_init(|| None, update_chunk).collect();
        for (position, chunk) in changed.into_iter().flatten() {
            self.set_chunk(position, chunk);
        }
    }

    /// Copies `source`, translated by `offset` and clipped to the grid. Aligned full chunks are shared, not copied.
    pub(crate) fn copy_from(&mut self, source: &Self, offset: CellOffset) {
        let regions = split_by_chunk(source.bounds().translate(offset).intersection_unchecked(&self.bounds()));
        let is_aligned = offset.x % CHUNK_SIDE == 0 && offset.y % CHUNK_SIDE == 0;
        let (full_chunks, partial_chunks): (Vec<_>, _) =
            regions.partition(|region| is_aligned && region.area() == CHUNK_SIDE.pow(2));
        for region in full_chunks {
            self.set_chunk(region.min, source.chunk_at(region.min - offset).cloned());
        }
        self.update_regions(&partial_chunks, |region| {
            for (start, row) in region.rows_mut() {
                source.read_cells(start - offset, row);
            }
        });
    }

    /// Counts the cells that satisfy `predicate`, in parallel. `predicate` must be false for the empty cell, since
    /// empty chunks are skipped.
    pub(crate) fn count_matching(&self, predicate: impl Fn(Cell) -> bool + Sync) -> usize {
        let chunks: Vec<_> = self.bands.iter().flat_map(|band| band.iter().flatten()).collect();
        par_iter_chunks(&chunks).map(|chunk| chunk.as_flattened().iter().filter(|&&cell| predicate(cell)).count()).sum()
    }

    /// Replaces each cell with `mapping[cell.index()]`, in parallel. Cells with no entry are unchanged.
    pub(crate) fn remap_cells(&mut self, mapping: &[Cell]) {
        let remap = |cell: &Cell| *mapping.get(cell.index()).unwrap_or(cell);
        let needs_remap = |chunk: &Chunk| chunk.as_flattened().iter().any(|cell| remap(cell) != *cell);
        let remap_band = |band: &mut Arc<Band>| {
            for chunk in Arc::make_mut(band).iter_mut().flatten().filter(|chunk| needs_remap(chunk)) {
                for cell in Arc::make_mut(chunk).as_flattened_mut().iter_mut() {
                    *cell = remap(cell);
                }
            }
        };
        Arc::make_mut(&mut self.bands).par_iter_mut().with_min_len(MIN_BANDS_PER_TASK).for_each(remap_band);
    }

    /// Returns the 3x3 neighbourhood of `position`, by row and column, or `None` unless it lies within one allocated
    /// chunk.
    #[inline]
    pub(crate) fn get_neighborhood(&self, position: CellPoint) -> Option<[&[Cell; 3]; 3]> {
        self.bounds().inflate(-1, -1).contains(position).then_some(())?;
        let (x, y) = (position.x as usize - 1, position.y as usize - 1);
        let [upper, middle, lower] = self.bands[y / SIDE][x / SIDE].as_ref()?[y % SIDE..].first_chunk()?;
        Some([upper[x % SIDE..].first_chunk()?, middle[x % SIDE..].first_chunk()?, lower[x % SIDE..].first_chunk()?])
    }

    /// Returns the spans of row `y` within `columns` that lie in allocated chunks, each with its first column.
    #[inline]
    pub(crate) fn iter_row_spans(
        &self,
        y: i32,
        columns: Range<i32>,
    ) -> impl DoubleEndedIterator<Item = (i32, &[Cell])> {
        self.split_row(y, columns).filter_map(move |(chunk, columns)| {
            let cells = self.bands[y as usize / SIDE][chunk].as_ref()?;
            Some(((chunk * SIDE + columns.start) as i32, &cells[y as usize % SIDE][columns]))
        })
    }

    /// Returns the cells from `position`, which must be in bounds, to the right edge of its chunk. Cells beyond the
    /// grid's edge are empty.
    #[inline]
    pub(crate) fn chunk_row_from(&self, position: CellPoint) -> &[Cell] {
        &self.chunk_at(position).map_or(&EMPTY_CHUNK, |chunk| chunk)[position.y as usize % SIDE]
            [position.x as usize % SIDE..]
    }

    /// Copies the cells rightwards from `start` into `row`. Out-of-bounds cells are empty.
    #[inline]
    pub(crate) fn read_cells(&self, start: CellPoint, row: &mut [Cell]) {
        row.fill(Cell::EMPTY);
        for (x, cells) in self.iter_row_spans(start.y, start.x..start.x + row.len() as i32) {
            row[(x - start.x) as usize..][..cells.len()].copy_from_slice(cells);
        }
    }

    /// Copies row `y` into `row`, resizing it to the grid's width.
    pub(crate) fn read_row(&self, y: i32, row: &mut Vec<Cell>) {
        row.resize(self.size.width.max(0) as usize, Cell::EMPTY);
        self.read_cells(CellPoint::new(0, y), row);
    }

    /// Returns the non-empty cells and their positions in row-major order.
    pub fn iter_non_empty(&self) -> impl Iterator<Item = (CellPoint, Cell)> {
        let iter_row = move |y| {
            let cells = self.iter_row_spans(y, 0..self.size.width).flat_map(|(x, cells)| (x..).zip(cells));
            cells.filter(|(_, cell)| !cell.is_empty()).map(move |(x, &cell)| (CellPoint::new(x, y), cell))
        };
        (0..self.size.height).flat_map(iter_row)
    }

    /// Returns the rectangles of the chunks that differ from `other`, a grid of the same size. Shared chunks are
    /// skipped without being read.
    #[doc(hidden)]
    pub fn diff_chunks<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = CellRect> {
        let bands = (0..).zip(self.bands.iter().zip(other.bands.iter())).filter(|(_, (a, b))| !Arc::ptr_eq(a, b));
        bands.flat_map(|(y, (left, right))| {
            let differing = (0..).zip(left.iter().zip(right.iter())).filter(|(_, (a, b))| {
                let [a, b] = [a, b].map(|chunk| chunk.as_deref().unwrap_or(&EMPTY_CHUNK).as_flattened());
                !std::ptr::eq(a, b) && !are_cells_equal(a, b)
            });
            differing.map(move |(x, _)| chunk_bounds(CellPoint::new(x, y)))
        })
    }

    /// Returns the bounding rectangle of the differences within each chunk that differs from `other`, a grid of the
    /// same size.
    pub(crate) fn diff_bounds(&self, other: &Self) -> Vec<CellRect> {
        let diff_row = |start: CellPoint| {
            let (left, right) = (self.chunk_row_from(start), other.chunk_row_from(start));
            (!are_cells_equal(left, right)).then_some(())?;
            let (mut pairs, position_at) = (left.iter().zip(right), |x| start + CellOffset::new(x as i32, 0));
            Some(rect_from_corners(
                position_at(pairs.clone().position(|(a, b)| a != b)?),
                position_at(pairs.rposition(|(a, b)| a != b)?),
            ))
        };
        let diff_chunk = |chunk: &CellRect| {
            chunk
                .y_range()
                .filter_map(|y| diff_row(CellPoint::new(chunk.min.x, y)))
                .reduce(|bounds, row| bounds.union(&row))
        };
        par_iter_chunks(&self.diff_chunks(other).collect::<Vec<_>>()).filter_map(diff_chunk).collect()
    }

    /// Returns the number of bytes not shared with `other`, which may have any size.
    #[cfg(feature = "editor")]
    pub(crate) fn count_unshared_bytes(&self, other: &Self) -> usize {
        let count_band_bytes = |left: &Band, right: &[Option<Arc<Chunk>>]| {
            let is_shared = |x: usize, chunk| {
                right.get(x).and_then(Option::as_ref).is_some_and(|other_chunk| Arc::ptr_eq(chunk, other_chunk))
            };
            let unshared =
                left.iter().enumerate().filter(|(x, chunk)| chunk.as_ref().is_some_and(|chunk| !is_shared(*x, chunk)));
            unshared.count() * size_of::<Chunk>() + size_of_val(&left[..])
        };
        let bands = self.bands.iter().enumerate().map(|(y, left)| match other.bands.get(y) {
            Some(right) if Arc::ptr_eq(left, right) => 0,
            right => count_band_bytes(left, right.map_or(&[], |right| right)),
        });
        if Arc::ptr_eq(&self.bands, &other.bands) { 0 } else { bands.sum::<usize>() + size_of_val(&self.bands[..]) }
    }

    /// Returns the chunk that contains `position`, if it is allocated.
    #[inline]
    fn chunk_at(&self, position: CellPoint) -> Option<&Arc<Chunk>> {
        self.bands.get(position.y as usize / SIDE)?.get(position.x as usize / SIDE)?.as_ref()
    }

    fn set_chunk(&mut self, position: CellPoint, chunk: Option<Arc<Chunk>>) {
        self.band_mut(position.y as usize / SIDE)[position.x as usize / SIDE] = chunk;
    }

    fn band_mut(&mut self, index: usize) -> &mut Band {
        Arc::make_mut(&mut Arc::make_mut(&mut self.bands)[index])
    }

    /// Clips `columns` of row `y` to the grid and splits it into chunk indices and chunk-local column ranges.
    #[inline]
    fn split_row(&self, y: i32, columns: Range<i32>) -> impl DoubleEndedIterator<Item = (usize, Range<usize>)> + use<> {
        let (start, end) = (columns.start.max(0) as usize, columns.end.min(self.size.width).max(0) as usize);
        let chunks =
            if (0..self.size.height).contains(&y) && start < end { start / SIDE..end.div_ceil(SIDE) } else { 0..0 };
        chunks.map(move |chunk| (chunk, clip_to_chunk(chunk, start..end)))
    }
}

/// Compares the slices as `u32`, which is vectorised, unlike comparing `Cell` values.
#[inline]
fn are_cells_equal(a: &[Cell], b: &[Cell]) -> bool {
    bytemuck::cast_slice::<_, u32>(a) == bytemuck::cast_slice::<_, u32>(b)
}

/// Returns the part of `range` within the chunk with index `chunk`, relative to the chunk's start.
#[inline]
fn clip_to_chunk(chunk: usize, range: Range<usize>) -> Range<usize> {
    range.start.saturating_sub(chunk * SIDE)..(range.end - chunk * SIDE).min(SIDE)
}

/// Returns the chunk for writing, allocating or copying it if necessary.
fn make_chunk_mut(chunk: &mut Option<Arc<Chunk>>) -> &mut Chunk {
    Arc::make_mut(chunk.get_or_insert_with(|| Arc::new(EMPTY_CHUNK)))
}

impl PartialEq for CellGrid {
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size && self.diff_chunks(other).next().is_none()
    }
}

#[cfg(test)]
mod tests {
    use euclid::{point2, size2};

    use super::*;
    use crate::model::{AssetPath, TileId, TileRef, TileTable};

    fn create_test_cell() -> Cell {
        TileTable::default().intern(TileRef::new(AssetPath::new("a"), TileId::new(0, 0)))
    }

    #[test]
    fn write_row_clips_to_grid_bounds() {
        let mut grid = CellGrid::new(size2(70, 3));
        for y in [-1, 1, 3] {
            grid.write_row(point2(-5, y), &[create_test_cell(); 100]);
        }
        let positions: Vec<_> = grid.iter_non_empty().map(|(position, _)| position).collect();
        assert_eq!(positions, (0..70).map(|x| point2(x, 1)).collect::<Vec<_>>());
    }

    #[test]
    fn fill_covers_area_at_any_chunk_alignment() {
        for (min, max) in [((-5, -5), (300, 200)), ((1, 63), (193, 129)), ((64, 0), (128, 64)), ((65, 0), (127, 199))] {
            let (area, mut grid) = (CellRect::new(min.into(), max.into()), CellGrid::new(size2(200, 140)));
            grid.fill(area, create_test_cell());
            let expected = crate::geometry::iter_points(grid.bounds()).filter(|&position| area.contains(position));
            assert!(grid.iter_non_empty().map(|(position, _)| position).eq(expected), "{area:?}");
            let count = grid.iter_non_empty().count();
            grid.set(point2(80, 63), Cell::EMPTY);
            assert_eq!(grid.iter_non_empty().count(), count - 1);
        }
    }

    #[test]
    fn snapshot_is_unchanged_and_diff_reports_modified_chunk() {
        let snapshot = CellGrid::new(size2(4096, 4096));
        let mut grid = snapshot.clone();
        grid.set(point2(100, 40), create_test_cell());
        assert!(snapshot.get(point2(100, 40)).is_empty());
        assert_eq!(grid.diff_chunks(&snapshot).collect::<Vec<_>>(), [CellRect::new(point2(64, 0), point2(128, 64))]);
        grid.set(point2(100, 40), Cell::EMPTY);
        assert_eq!(grid, snapshot);
    }
}
