//! A set of cells of arbitrary shape.

use std::ops::Range;

use super::mask::CellMask;
use crate::geometry::{CellOffset, CellPoint, CellRect};
use crate::model::map::row_mask::{build_cell_mask, build_range_mask};
use crate::model::{Cell, CellGrid};

/// A non-empty set of cells. Operations return `None` instead of an empty set.
#[derive(Clone, Debug)]
pub struct CellSelection {
    /// The bounding rectangle.
    bounds: CellRect,
    /// `None` if every cell in `bounds` is selected.
    mask: Option<CellMask>,
}

fn make_row_rect(y: i32, columns: Range<i32>) -> CellRect {
    CellRect::new((columns.start, y).into(), (columns.end, y + 1).into())
}

impl CellSelection {
    /// Returns the union of `rects`, or `None` if it is empty. Uses one bit per cell of the bounding rectangle.
    pub fn from_rects(rects: impl IntoIterator<Item = CellRect>) -> Option<Self> {
        let mut rects: Vec<_> = rects.into_iter().filter(|area| !area.is_empty()).collect();
        rects.dedup();
        let bounds = rects.iter().copied().reduce(|combined, area| combined.union(&area))?;
        if rects.len() == 1 {
            Some(Self { bounds, mask: None })
        } else {
            Self::from_mask(CellMask::from_rects(bounds, &rects))
        }
    }

    /// Selects the cells of `grid` that satisfy `predicate`.
    pub fn from_predicate(grid: &CellGrid, predicate: impl Fn(Cell) -> bool + Sync) -> Option<Self> {
        Self::from_fn(grid.bounds(), |start| build_cell_mask(grid.chunk_row_from(start), &predicate))
    }

    pub(crate) fn from_mask(mask: CellMask) -> Option<Self> {
        let (bounds, count) = mask.compute_bounds_and_count();
        (count > 0).then(|| Self { bounds, mask: (count < bounds.size().to_usize().area()).then_some(mask) })
    }

    fn from_fn(area: CellRect, bits: impl Fn(CellPoint) -> u64 + Sync) -> Option<Self> {
        Self::from_mask(CellMask::from_fn(area, bits))
    }

    pub fn bounds(&self) -> CellRect {
        self.bounds
    }

    /// Returns `true` if every cell of the bounding rectangle is selected.
    pub fn is_rectangle(&self) -> bool {
        self.mask.is_none()
    }

    /// Returns one selection bit for each of the 64 cells from `start` rightwards. Bit 0 is `start`.
    #[inline]
    pub(crate) fn row_bits(&self, start: CellPoint) -> u64 {
        match &self.mask {
            Some(mask) => mask.row_bits(start),
            None if self.bounds.y_range().contains(&start.y) => {
                build_range_mask(self.bounds.min.x - start.x..self.bounds.max.x - start.x)
            }
            None => 0,
        }
    }

    pub fn contains(&self, cell: CellPoint) -> bool {
        self.row_bits(cell) & 1 == 1
    }

    /// Returns the selected cells in `area` as horizontal runs.
    pub fn iter_runs_in(&self, area: CellRect) -> impl Iterator<Item = CellRect> {
        let area = area.intersection(&self.bounds).unwrap_or_default();
        area.y_range().flat_map(move |y| self.scan_row(y, area.x_range(), true))
    }

    pub fn iter_runs(&self) -> impl Iterator<Item = CellRect> {
        self.iter_runs_in(self.bounds)
    }

    /// Returns the unselected runs in `row`, a rectangle of height 1.
    pub fn find_gaps(&self, row: CellRect) -> Vec<CellRect> {
        self.scan_row(row.min.y, row.x_range(), false).collect()
    }

    /// Returns the runs in `columns` of row `y` whose selection state equals `is_selected`.
    fn scan_row(&self, y: i32, mut columns: Range<i32>, is_selected: bool) -> impl Iterator<Item = CellRect> {
        let mut skip_until = move |is_selected: bool| {
            while !columns.is_empty() {
                let bits = self.row_bits(CellPoint::new(columns.start, y));
                let skipped_count = if is_selected { bits.trailing_zeros() } else { bits.trailing_ones() };
                columns.start = columns.end.min(columns.start + skipped_count as i32);
                if skipped_count < u64::BITS {
                    break;
                }
            }
            columns.start
        };
        std::iter::from_fn(move || {
            Some(make_row_rect(y, skip_until(is_selected)..skip_until(!is_selected))).filter(|run| !run.is_empty())
        })
    }

    pub fn union(&self, other: &Self) -> Option<Self> {
        Self::from_fn(self.bounds.union(&other.bounds), |start| self.row_bits(start) | other.row_bits(start))
    }

    pub fn difference(&self, other: &Self) -> Option<Self> {
        Self::from_fn(self.bounds, |start| self.row_bits(start) & !other.row_bits(start))
    }

    /// Returns the cells that are in both `self` and `other`.
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let area = self.bounds.intersection(&other.bounds)?;
        match &other.mask {
            None if self.is_rectangle() => Self::from_rects([area]),
            None if area == self.bounds => Some(self.clone()),
            _ => Self::from_fn(area, |start| self.row_bits(start) & other.row_bits(start)),
        }
    }

    /// Returns the selection translated by `offset` and clipped to `clip_rect`.
    pub fn translate(&self, offset: CellOffset, clip_rect: CellRect) -> Option<Self> {
        let translated =
            Self { bounds: self.bounds.translate(offset), mask: self.mask.as_ref().map(|mask| mask.translate(offset)) };
        translated.intersection(&Self::from_rects([clip_rect])?)
    }

    /// Returns the unselected cells in `clip_rect` that are 8-adjacent to the selection.
    pub fn compute_border(&self, clip_rect: CellRect) -> Option<Self> {
        let border_bits = |start: CellPoint| {
            let column_bits = |x| (-1..=1).fold(0, |bits, y| bits | self.row_bits(start + CellOffset::new(x, y)));
            (column_bits(-1) | column_bits(0) | column_bits(1)) & !self.row_bits(start)
        };
        Self::from_fn(self.bounds.inflate(1, 1).intersection(&clip_rect)?, border_bits)
    }
}

impl PartialEq for CellSelection {
    fn eq(&self, other: &Self) -> bool {
        self.bounds == other.bounds && self.iter_runs().eq(other.iter_runs())
    }
}

impl Eq for CellSelection {}
