//! The set of cells that an object covers.

use crate::geometry::{CellOffset, CellPoint, CellRect, FinePoint, FineRect, PixelSize, cell_at, rect_from_corners};
use crate::model::{Map, Object};

/// The cells whose centers are inside an object. It always includes the cell that contains the object's center.
#[derive(Clone, Debug)]
pub struct TriggerArea {
    pub bounds: CellRect,
    pub center: CellPoint,
    /// The object's polygon, in cell units.
    outline: Vec<FinePoint>,
}

impl TriggerArea {
    pub fn new(object: &Object, tile_size: PixelSize) -> Self {
        let to_cell_units = |point: FinePoint| {
            let scale_and_clamp = |pixels: f64, cell_length: i32| (pixels / f64::from(cell_length)).clamp(-1e5, 1e5);
            FinePoint::new(scale_and_clamp(point.x, tile_size.width), scale_and_clamp(point.y, tile_size.height))
        };
        let outline: Vec<_> = object.outline().into_iter().map(to_cell_units).collect();
        let bounds = object.bounds();
        let area = FineRect::new(to_cell_units(bounds.min), to_cell_units(bounds.max));
        let to_cell = |point: FinePoint| CellPoint::new(point.x as i32, point.y as i32);
        let center = to_cell(area.center().floor());
        let bounds = rect_from_corners(center, center);
        let bounds =
            CellRect::new(to_cell(area.min.round()).min(bounds.min), to_cell(area.max.round()).max(bounds.max));
        Self { bounds, center, outline }
    }

    pub fn contains(&self, cell: CellPoint) -> bool {
        let (x, y) = (f64::from(cell.x) + 0.5, f64::from(cell.y) + 0.5);
        let edges = self.outline.iter().zip(self.outline.iter().cycle().skip(1));
        let crosses_ray = |(a, b): &(&FinePoint, &FinePoint)| {
            (a.y >= y) != (b.y >= y) && x <= a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x)
        };
        self.bounds.contains(cell) && (cell == self.center || edges.filter(crosses_ray).count() % 2 == 1)
    }
}

/// Returns the arrival cell in `object` for a player who left at `offset` from the top left of the source object, so
/// that a multi-cell exit preserves the offset.
pub fn compute_arrival_cell(map: &Map, object: &Object, offset: CellOffset) -> CellPoint {
    let area = TriggerArea::new(object, map.tile);
    let cell = (area.bounds.min + offset).clamp(area.bounds.min, area.bounds.max - CellOffset::one());
    let cell = if area.contains(cell) { cell } else { area.center };
    map.clamp_position(map.wrap_position(cell))
}

/// Returns the cell of each vertex of `object`, in order.
pub fn list_vertex_cells(object: &Object, tile_size: PixelSize) -> Vec<CellPoint> {
    let to_pixel = |point: FinePoint| point.clamp(FinePoint::splat(-1e9), FinePoint::splat(1e9)).floor().try_cast();
    object.outline().into_iter().filter_map(|point| Some(cell_at(to_pixel(point)?, tile_size))).collect()
}
