//! Conversions between cell and pixel coordinates, and iteration over rectangles and lines.

use euclid::{Box2D, Point2D, Vector2D};

use super::{CellOffset, CellPoint, CellRect, PixelOffset, PixelPoint, PixelRect, PixelSize};

/// Returns the cell that contains `pixel`, for cells of `tile_size`.
pub fn cell_at(pixel: PixelPoint, tile_size: PixelSize) -> CellPoint {
    CellPoint::new(pixel.x.div_euclid(tile_size.width), pixel.y.div_euclid(tile_size.height))
}

/// Returns the top-left pixel of `cell`.
pub fn cell_origin(cell: CellPoint, tile_size: PixelSize) -> PixelPoint {
    PixelPoint::new(cell.x * tile_size.width, cell.y * tile_size.height)
}

/// Returns the pixel rectangle that `cells` covers.
pub fn cells_to_pixel_rect(cells: CellRect, tile_size: PixelSize) -> PixelRect {
    PixelRect::new(cell_origin(cells.min, tile_size), cell_origin(cells.max, tile_size))
}

/// Returns the pixel rectangle of `cell`.
pub fn cell_to_pixel_rect(cell: CellPoint, tile_size: PixelSize) -> PixelRect {
    PixelRect::from_origin_and_size(cell_origin(cell, tile_size), tile_size)
}

/// Returns the rectangle of cells that overlap `area`.
pub fn find_overlapping_cells(area: PixelRect, tile_size: PixelSize) -> CellRect {
    let last = cell_at(area.max - PixelOffset::one(), tile_size);
    CellRect::new(cell_at(area.min, tile_size), last + CellOffset::one())
}

/// Returns the smallest rectangle that contains both `a` and `b`.
pub fn rect_from_corners<U>(a: Point2D<i32, U>, b: Point2D<i32, U>) -> Box2D<i32, U> {
    Box2D::new(a.min(b), a.max(b) + Vector2D::one())
}

/// Returns every point of `area` in row-major order.
pub fn iter_points<U>(area: Box2D<i32, U>) -> impl DoubleEndedIterator<Item = Point2D<i32, U>> {
    let columns = area.x_range();
    area.y_range().flat_map(move |y| columns.clone().map(move |x| Point2D::new(x, y)))
}

/// Returns the 8-connected cells of the line between `from` and `to`, including both endpoints.
pub fn rasterize_line(from: CellPoint, to: CellPoint) -> impl Iterator<Item = CellPoint> {
    let delta = to - from;
    let step_count = delta.x.abs().max(delta.y.abs());
    (0..=step_count)
        .map(move |step| from + (delta.to_f64() * f64::from(step) / f64::from(step_count.max(1))).round().to_i32())
}

#[cfg(test)]
mod tests {
    use euclid::{point2, size2};

    use super::*;

    #[test]
    fn negative_pixels_map_to_negative_cells() {
        assert_eq!(cell_at(point2(-1, -19), size2(20, 18)), point2(-1, -2));
        let overlapping = find_overlapping_cells(PixelRect::new(point2(-1, 0), point2(20, 19)), size2(20, 18));
        assert_eq!(overlapping, CellRect::new(point2(-1, 0), point2(1, 2)));
    }

    #[test]
    fn rasterized_line_is_contiguous() {
        let cells: Vec<_> = rasterize_line(point2(3, 9), point2(-8, 2)).collect();
        assert_eq!((cells[0], cells[11], cells.len()), (point2(3, 9), point2(-8, 2), 12));
        assert!(cells.windows(2).all(|pair| (pair[1] - pair[0]).square_length() <= 2));
    }
}
