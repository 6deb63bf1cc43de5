//! Editing of a sheet's grid by dragging one of its lines.

use crate::geometry::FinePoint;
use crate::model::Grid;
use crate::model::limits::{GAP, SHEET_SIDE};

/// The state of a grid line drag.
#[derive(Clone, Copy, Debug)]
pub struct GridDrag {
    initial_grid: Grid,
    /// The axis along which the line moves: 0 for x, 1 for y.
    pub axis: usize,
    /// The index of the column or row that the line bounds.
    cell_index: i32,
    is_end_edge: bool,
}

impl GridDrag {
    /// Starts dragging the line nearest to `pointer`. Where two cell edges coincide, `prefers_start_edge` selects the
    /// next cell's start.
    pub fn from_pointer(grid: Grid, pointer: FinePoint, prefers_start_edge: bool) -> Self {
        let nearest_edges = |axis: usize| {
            let [margin, size, pitch] = [grid.margin.to_array(), grid.cell.to_array(), grid.pitch().to_array()]
                .map(|pair| f64::from(pair[axis]));
            let position = pointer.to_array()[axis] - margin;
            let nearest_edge = |offset: f64, is_end_edge: bool| {
                let cell_index = ((position - offset) / pitch).round().max(0.0);
                (
                    (position - offset - cell_index * pitch).abs(),
                    Self { initial_grid: grid, axis, cell_index: cell_index as i32, is_end_edge },
                )
            };
            if prefers_start_edge {
                [nearest_edge(0.0, false), nearest_edge(size, true)]
            } else {
                [nearest_edge(size, true), nearest_edge(0.0, false)]
            }
        };
        let ([first, second], [third, fourth]) = (nearest_edges(0), nearest_edges(1));
        [second, third, fourth]
            .into_iter()
            .fold(first, |best, candidate| if candidate.0 < best.0 { candidate } else { best })
            .1
    }

    /// Returns the grid with the line at the pixel nearest to `pointer`. The first line sets the margin, any other
    /// start edge sets the spacing, and an end edge sets the cell size.
    pub fn compute_grid(&self, pointer: FinePoint) -> Grid {
        let (axis, grid) = (self.axis, self.initial_grid);
        let [mut cell, mut spacing, mut margin] =
            [grid.cell.to_array(), grid.spacing.to_array(), grid.margin.to_array()];
        let (position, count) = (pointer.to_array()[axis] - f64::from(margin[axis]), f64::from(self.cell_index));
        let round_and_clamp = |length: f64, range: std::ops::RangeInclusive<i32>| {
            (length.round() as i32).clamp(*range.start(), *range.end())
        };
        match (self.cell_index, self.is_end_edge) {
            (_, true) => {
                cell[axis] = round_and_clamp((position - count * f64::from(spacing[axis])) / (count + 1.0), SHEET_SIDE)
            }
            (0, false) => margin[axis] = round_and_clamp(pointer.to_array()[axis], GAP),
            (_, false) => spacing[axis] = round_and_clamp(position / count - f64::from(cell[axis]), GAP),
        }
        Grid { cell: cell.into(), spacing: spacing.into(), margin: margin.into() }
    }
}

#[cfg(test)]
mod tests {
    use euclid::{point2, size2, vec2};

    use super::*;

    #[test]
    fn drag_changes_margin_cell_size_or_spacing_on_one_axis() {
        let grid = Grid::from_cell_size(size2(16, 16));
        let drag_line =
            |from, to, prefers_start_edge| GridDrag::from_pointer(grid, from, prefers_start_edge).compute_grid(to);
        assert_eq!(drag_line(point2(0.4, 8.0), point2(2.2, 40.0), false), Grid { margin: vec2(2, 0), ..grid });
        assert_eq!(drag_line(point2(8.0, 47.5), point2(0.0, 54.0), false), Grid::from_cell_size(size2(16, 18)));
        assert_eq!(drag_line(point2(32.0, 8.0), point2(40.0, 8.0), true), Grid { spacing: vec2(4, 0), ..grid });
    }
}
