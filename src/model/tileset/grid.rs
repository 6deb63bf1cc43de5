//! The grid geometry of a sheet, and tile IDs.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::geometry::{CellPoint, CellSize, PixelOffset, PixelPoint, PixelRect, PixelSize};
use crate::message::{Localize, Translator};
use crate::model::serde_helpers::{deserialize_cell_size, deserialize_gap, is_default};

/// The column and row of a cell in a sheet. Sorts in row-major order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "(u16, u16)", into = "(u16, u16)")]
pub struct TileId {
    /// The zero-based row, from the top.
    pub row: u16,
    /// The zero-based column, from the left.
    pub column: u16,
}

impl TileId {
    /// Creates the ID of the cell at `column` and `row`.
    pub const fn new(column: u16, row: u16) -> Self {
        Self { row, column }
    }

    /// Converts `cell` to an ID. Returns `None` if a coordinate does not fit in a `u16`.
    pub fn from_cell(cell: CellPoint) -> Option<Self> {
        Some(cell.try_cast()?.to_tuple().into())
    }

    /// Converts the ID to cell coordinates in the sheet.
    pub fn to_cell(self) -> CellPoint {
        CellPoint::new(self.column.into(), self.row.into())
    }
}

impl From<(u16, u16)> for TileId {
    fn from((column, row): (u16, u16)) -> Self {
        Self { row, column }
    }
}

impl From<TileId> for (u16, u16) {
    fn from(id: TileId) -> Self {
        (id.column, id.row)
    }
}

impl fmt::Debug for TileId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.column, self.row)
    }
}

impl Localize for TileId {
    fn localize(&self, _: Translator<'_>) -> String {
        format!("{self:?}")
    }
}

/// The cell size, spacing and margin of a sheet, per axis, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Grid {
    /// The size of one cell, at least 1x1.
    #[serde(deserialize_with = "deserialize_cell_size")]
    pub cell: PixelSize,
    /// The gutter between cells.
    #[serde(default, deserialize_with = "deserialize_gap", skip_serializing_if = "is_default")]
    pub spacing: PixelOffset,
    /// The offset of the first cell from the image's top-left corner.
    #[serde(default, deserialize_with = "deserialize_gap", skip_serializing_if = "is_default")]
    pub margin: PixelOffset,
}

impl Grid {
    /// Creates a grid with no spacing or margin.
    pub fn from_cell_size(cell_size: PixelSize) -> Self {
        Self { cell: cell_size, spacing: PixelOffset::zero(), margin: PixelOffset::zero() }
    }

    /// Returns the distance between the origins of adjacent cells: cell size plus spacing.
    pub fn pitch(&self) -> PixelSize {
        self.cell + self.spacing.to_size()
    }

    /// Returns the number of full columns and rows that fit in `image_size`. No trailing margin or spacing is required.
    pub fn count_cells(&self, image_size: PixelSize) -> CellSize {
        let available = (image_size.to_vector() - self.margin + self.spacing).max(PixelOffset::zero());
        available.component_div(self.pitch().to_vector()).to_size().cast_unit()
    }

    /// Returns the pixel rectangle of `cell`, which must be within [`Self::count_cells`].
    pub fn cell_rect(&self, cell: CellPoint) -> PixelRect {
        let origin = self.margin + cell.to_vector().cast_unit().component_mul(self.pitch().to_vector());
        PixelRect::from_origin_and_size(origin.to_point(), self.cell)
    }

    /// Returns the cell that contains `pixel`. Spacing belongs to the preceding cell.
    pub fn cell_at(&self, pixel: PixelPoint) -> CellPoint {
        crate::geometry::cell_at(pixel - self.margin, self.pitch())
    }
}

#[cfg(test)]
mod tests {
    use euclid::{point2, size2, vec2};

    use super::*;

    #[test]
    fn cell_count_requires_no_trailing_spacing() {
        let grid = Grid { spacing: vec2(1, 1), ..Grid::from_cell_size(size2(16, 16)) };
        assert_eq!(grid.count_cells(size2(356, 339)), size2(21, 20));
        assert_eq!(grid.count_cells(size2(15, 16)), size2(0, 1));
    }

    #[test]
    fn margin_and_spacing_apply_per_axis() {
        let grid = Grid { cell: size2(16, 16), spacing: vec2(4, 0), margin: vec2(0, 3) };
        assert_eq!(grid.cell_rect(point2(2, 1)).min, point2(40, 19));
        assert_eq!(grid.cell_at(point2(59, 19)), point2(2, 1));
    }
}
