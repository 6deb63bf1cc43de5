//! Detects sheets whose grid is ambiguous, and compares detected grids with the ground truth.

use euclid::{point2, vec2};
use mapchip::bitmap::Color;
use mapchip::geometry::{CellRect, PixelOffset, PixelPoint, PixelSize};
use mapchip::internal::iter_points;
use mapchip::model::Grid;

use crate::cell_block::CellBlock;
use crate::corpus::LabeledSheet;

/// Returns `true` if a packed grid of the same pitch fills the image and extracts the same sprites. Assumes blank
/// gutters.
///
/// A zero margin is not ambiguous, because artists pad both sides of a sprite.
pub fn has_packed_equivalent(grid: &Grid, size: PixelSize) -> bool {
    let (count, pitch) = (grid.count_cells(size).to_array(), grid.pitch().to_array());
    let (margin, spacing, size) = (grid.margin.to_array(), grid.spacing.to_array(), size.to_array());
    let is_packed = |axis: usize| margin[axis] <= spacing[axis] && count[axis] * pitch[axis] == size[axis];
    grid.margin != PixelOffset::zero() && (0..2).all(|axis| count[axis] == 1 || is_packed(axis))
}

/// Returns `true` if the outermost source pixels repeat on all four sides, as they would in smaller extruded cells.
pub fn has_extruded_equivalent(cells: &CellBlock) -> bool {
    let cell_bounds = cells.cell_bounds();
    let are_pixels_equal = |a: PixelPoint, b: PixelPoint| cells.images.iter().all(|image| image.get(a) == image.get(b));
    let is_pixel_scale = |&pixel_scale: &i32| {
        iter_points(cell_bounds).all(|position| are_pixels_equal(position, position / pixel_scale * pixel_scale))
    };
    let pixel_scale = (2..=16).rev().find(is_pixel_scale).unwrap_or(1);
    let inner = cell_bounds.inflate(-pixel_scale, -pixel_scale);
    cells.compute_content_bounds() == cell_bounds
        && !inner.is_empty()
        && iter_points(cell_bounds)
            .all(|position| are_pixels_equal(position, position.clamp(inner.min, inner.max - vec2(1, 1))))
}

/// Returns `true` if cells no larger than those of `grid` contain the same sprites at another pitch. Assumes blank
/// gutters.
pub fn has_shifted_equivalent(cells: &CellBlock, grid: &Grid, size: PixelSize) -> bool {
    (0..2).any(|axis| {
        let get_component = |pair: PixelOffset| pair.to_array()[axis];
        let (count, length) = (cells.count.to_array()[axis], size.to_array()[axis]);
        // The first and last non-blank line of each column or row of cells.
        let mut extents = vec![(i32::MAX, i32::MIN); count as usize];
        for (index, image) in (0..).zip(&cells.images) {
            let cell = point2(index % cells.count.width, index / cells.count.width);
            let extent = &mut extents[cell.to_array()[axis] as usize];
            for position in iter_points(image.bounds()).filter(|&position| image.get(position).unwrap().a > 0) {
                let line = get_component(grid.cell_rect(cell).min.to_vector() + position.to_vector());
                *extent = (extent.0.min(line), extent.1.max(line));
            }
        }
        let is_feasible_pitch = |pitch: i32| {
            let occupied_extents = || (0..).zip(&extents).filter(|(_, extent)| extent.0 <= extent.1);
            let margin = occupied_extents().map(|(index, extent)| extent.0 - index * pitch).min().unwrap();
            let end = occupied_extents().map(|(index, extent)| extent.1 + 1 - index * pitch).max().unwrap();
            let cell = end - margin;
            (0..pitch).contains(&margin)
                && cell <= get_component(grid.cell.to_vector()).min(pitch)
                && (length - end).div_euclid(pitch) + 1 == count
        };
        count > 1
            && (1..length).any(|pitch| pitch != get_component(grid.pitch().to_vector()) && is_feasible_pitch(pitch))
    })
}

/// Returns `true` if every cell of `guess` contains the same foreground pixels as the expected cell.
///
/// A guess that differs only in padding still counts as incorrect.
pub fn has_same_foreground(guess: &Grid, sheet: &LabeledSheet) -> bool {
    let (count, bitmap) = (guess.count_cells(sheet.bitmap.size()), &sheet.bitmap);
    let foreground_pixels =
        |area| iter_points(area).filter(|&position| bitmap.get(position).unwrap().keyed(sheet.key) != Color::CLEAR);
    count == sheet.grid.count_cells(bitmap.size())
        && iter_points(CellRect::from_size(count))
            .all(|cell| foreground_pixels(guess.cell_rect(cell)).eq(foreground_pixels(sheet.grid.cell_rect(cell))))
}

/// Returns `true` if `guess` produces exactly the expected cells. Ignores the spacing of an axis with one cell.
pub fn is_correct_grid(guess: &Grid, sheet: &LabeledSheet) -> bool {
    let normalize_grid = |grid: &Grid| {
        let count = grid.count_cells(sheet.bitmap.size());
        let spacing = [(count.width, grid.spacing.x), (count.height, grid.spacing.y)];
        (grid.cell, grid.margin, spacing.map(|(count, spacing)| (count > 1).then_some(spacing)))
    };
    normalize_grid(guess) == normalize_grid(&sheet.grid)
}
