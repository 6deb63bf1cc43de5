//! Resizing, cropping and translation of a map and its contents.

use std::sync::Arc;

use crate::geometry::{CellOffset, CellPoint, CellRect, FineOffset, FinePoint, FineRect, PixelOffset};
use crate::model::limits::{self, MAP_SIDE, OFFSET, OutOfRange, Quantity};
use crate::model::map::cell_grid::CellGrid;
use crate::model::map::layer::LayerData;
use crate::model::map::object::{Object, Shape};
use crate::model::map::tile_map::Map;
use crate::model::properties::{Fields, Value};

impl Map {
    /// Returns a copy of the map that covers `area`, which may extend beyond any edge. An `area` of the map's size
    /// translates it, and cells wrap around on looping axes.
    ///
    /// Cells outside `area` are dropped. Characters, objects, route vertices and point properties that would fall
    /// outside are clamped to the nearest edge. Call [`Self::follow_rules`] afterwards to update auto-layers.
    ///
    /// # Errors
    ///
    /// Returns an error if a corner or the size of `area` exceeds the limits.
    pub fn resize_to_area(&self, area: CellRect) -> Result<Self, OutOfRange> {
        let corners = area.min.to_array().into_iter().chain(area.max.to_array());
        limits::check_range(Quantity::ResizeCorner, corners, limits::CELL_COORDINATE)?;
        limits::check_range(Quantity::MapSize, area.size().to_array(), MAP_SIDE)?;
        let mut map = Self { size: area.size(), ..self.clone() };
        let wraps =
            (self.looping.0 && area.width() == self.size.width, self.looping.1 && area.height() == self.size.height);
        let translation = MapTranslation {
            offset: -area.min.to_vector(),
            wraps,
            old_map: self,
            new_map: &Self::new(map.size, map.tile),
        };
        for layer in map.layers.iter_mut() {
            translation.translate_fields(&mut layer.fields);
            if let Some(rules) = &mut layer.rules {
                let origin = clamp_offset((rules.origin + translation.offset).cast_unit().to_f64()).cast_unit();
                Arc::make_mut(rules).origin = origin;
            }
            match &mut layer.data {
                LayerData::Tiles(cells) | LayerData::Data(_, cells) => *cells = translation.translate_cells(cells),
                LayerData::Objects(objects) => {
                    for object in Arc::make_mut(objects).iter_mut() {
                        translation.translate_object(object);
                    }
                }
                // Scale by parallax, so that a screen-fixed image keeps its screen position.
                LayerData::Image(_) => {
                    layer.offset = clamp_offset(
                        layer.offset.to_f64() + translation.pixel_offset().component_mul(layer.parallax.0.into()),
                    )
                }
            }
        }
        for character in Arc::make_mut(&mut map.characters) {
            character.at = translation.translate_cell(character.at);
            translation.translate_fields(&mut character.fields);
        }
        translation.translate_fields(&mut map.fields);
        for (_, value) in map.fields.0.iter_mut().filter(|(name, _)| is_namespaced(name)) {
            // A namespaced point on the map is the map's origin in world coordinates.
            if let Value::Point(corner) = value {
                *corner = clamp_offset(corner.to_vector() - translation.pixel_offset()).to_point().to_f64();
            }
        }
        Ok(map)
    }
}

/// Returns `true` if `name` is another editor's metadata, such as `ldtk:pivot`, rather than a position on the map.
fn is_namespaced(name: &str) -> bool {
    name.contains(':')
}

fn clamp_offset(offset: FineOffset) -> PixelOffset {
    let clamp_component = |pixels: f64| (pixels.round() as i32).clamp(*OFFSET.start(), *OFFSET.end());
    PixelOffset::new(clamp_component(offset.x), clamp_component(offset.y))
}

struct MapTranslation<'a> {
    offset: CellOffset,
    wraps: (bool, bool),
    old_map: &'a Map,
    /// An empty map that only provides the new size.
    new_map: &'a Map,
}

impl MapTranslation<'_> {
    fn pixel_offset(&self) -> FineOffset {
        self.offset.to_f64().cast_unit().component_mul(self.old_map.tile.to_f64().to_vector())
    }

    fn translate_cells(&self, old: &CellGrid) -> CellGrid {
        let (mut grid, size) = (CellGrid::new(self.new_map.size), self.new_map.size);
        let axis_offsets = |wraps: bool, offset: i32, length: i32| match wraps {
            true => vec![offset.rem_euclid(length), offset.rem_euclid(length) - length],
            false => vec![offset],
        };
        for y in axis_offsets(self.wraps.1, self.offset.y, size.height) {
            for x in axis_offsets(self.wraps.0, self.offset.x, size.width) {
                grid.copy_from(old, CellOffset::new(x, y));
            }
        }
        grid
    }

    fn translate_cell(&self, old: CellPoint) -> CellPoint {
        let (position, size) = (old + self.offset, self.new_map.size);
        let wrap_coordinate =
            |wraps: bool, coordinate: i32, length: i32| if wraps { coordinate.rem_euclid(length) } else { coordinate };
        let position = CellPoint::new(
            wrap_coordinate(self.wraps.0, position.x, size.width),
            wrap_coordinate(self.wraps.1, position.y, size.height),
        );
        match self.old_map.cell_bounds().contains(old) {
            true => self.new_map.clamp_position(position),
            false => position.clamp(
                CellPoint::splat(*limits::CELL_COORDINATE.start()),
                CellPoint::splat(*limits::CELL_COORDINATE.end()),
            ),
        }
    }

    /// Returns the displacement of an entity covering `bounds`: the map's offset, adjusted if the entity would end up
    /// entirely outside.
    fn compute_displacement(&self, bounds: FineRect) -> FineOffset {
        let (old, new, offset) = (self.old_map.bounds().to_f64(), self.new_map.bounds().to_f64(), self.pixel_offset());
        let displace_on_axis = |wraps: bool,
                                (min, max): (f64, f64),
                                offset: f64,
                                (old_length, new_length): (f64, f64),
                                cell_length: i32| {
            let overlaps = |delta: f64, length: f64| min + delta < length && (max + delta > 0.0 || min + delta >= 0.0);
            // A point on the far edge would be outside every cell.
            let max_start = new_length - if max > min { max - min } else { f64::from(cell_length) / 2.0 };
            match (overlaps(0.0, old_length), overlaps(offset, new_length)) {
                (true, false) if wraps => (min + offset).rem_euclid(new_length) - min,
                (true, false) => (min + offset).min(max_start).max(0.0) - min,
                _ => offset,
            }
        };
        let (tile_size, wraps) = (self.old_map.tile, self.wraps);
        let x =
            displace_on_axis(wraps.0, (bounds.min.x, bounds.max.x), offset.x, (old.max.x, new.max.x), tile_size.width);
        let y =
            displace_on_axis(wraps.1, (bounds.min.y, bounds.max.y), offset.y, (old.max.y, new.max.y), tile_size.height);
        FineOffset::new(x, y)
    }

    fn translate_point(&self, position: FinePoint) -> FinePoint {
        clamp_point(position + self.compute_displacement(FineRect::new(position, position)))
    }

    fn translate_object(&self, object: &mut Object) {
        let displacement = self.compute_displacement(object.bounds());
        // Each route vertex is clamped independently.
        let compute_correction =
            |vertex| object.to_local_offset(self.compute_displacement(FineRect::new(vertex, vertex)) - displacement);
        let corrections: Vec<_> = object.outline().into_iter().map(compute_correction).collect();
        if let (Shape::Route(points), (false, false)) = (&mut object.shape, self.wraps) {
            for (point, correction) in points.iter_mut().zip(corrections) {
                *point += correction;
            }
        }
        object.at = clamp_point(object.at + displacement);
        self.translate_fields(&mut object.fields);
    }

    fn translate_fields(&self, fields: &mut Fields) {
        transform_point_fields(fields, |position| self.translate_point(position));
    }
}

/// Applies `transform` to the point values in `fields`, skipping namespaced properties.
pub(crate) fn transform_point_fields(fields: &mut Fields, transform: impl Fn(FinePoint) -> FinePoint) {
    for (_, value) in fields.0.iter_mut().filter(|(name, _)| !is_namespaced(name)) {
        value.visit_leaves_mut(&mut |value| {
            if let Value::Point(position) = value {
                *position = transform(*position);
            }
        });
    }
}

pub(crate) fn clamp_point(position: FinePoint) -> FinePoint {
    position.clamp(FinePoint::splat((*OFFSET.start()).into()), FinePoint::splat((*OFFSET.end()).into()))
}
