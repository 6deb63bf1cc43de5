//! Conversion of a map to a different tile size.

use std::sync::Arc;

use super::resize::{clamp_point, transform_point_fields};
use crate::geometry::{FinePoint, PixelSize};
use crate::model::limits::{self, OutOfRange, Quantity, TILE_SIDE};
use crate::model::map::object::{Object, Shape};
use crate::model::map::tile_map::Map;
use crate::model::properties::Fields;

/// Scales pixel coordinates from one tile size to another.
#[derive(Clone, Copy)]
pub struct TileSizeScale {
    pub from: PixelSize,
    pub to: PixelSize,
}

impl TileSizeScale {
    fn scale_point(self, position: FinePoint) -> FinePoint {
        if self.from == self.to {
            return position;
        }
        // Dividing last keeps cell corners exact.
        let (from, to) = (self.from.to_f64(), self.to.to_f64());
        clamp_point((position.x * to.width / from.width, position.y * to.height / from.height).into())
    }

    pub fn scale_fields(self, fields: &mut Fields) {
        transform_point_fields(fields, |position| self.scale_point(position));
    }

    pub fn scale_object(self, object: &mut Object) {
        object.at = self.scale_point(object.at);
        self.scale_fields(&mut object.fields);
        if let Shape::Polygon(points) | Shape::Route(points) = &mut object.shape {
            for point in points.iter_mut() {
                *point = self.scale_point(*point);
            }
        }
        if !matches!(object.shape, Shape::Tile(_) | Shape::Text(_)) {
            object.size = self.scale_point(object.size.to_vector().to_point()).to_vector().to_size();
        }
    }
}

impl Map {
    /// Returns a copy of the map with a cell size of `tile` pixels. Objects and point properties stay in their cells,
    /// and areas cover the same cells. Tile and text objects keep their size, so images are not stretched.
    ///
    /// # Errors
    ///
    /// Returns an error if a side of `tile` is not from 1 to 4096 pixels.
    pub fn with_tile_size(&self, tile: PixelSize) -> Result<Self, OutOfRange> {
        limits::check_range(Quantity::TileSize, tile.to_array(), TILE_SIDE)?;
        let mut map = Self { tile, ..self.clone() };
        if tile == self.tile {
            return Ok(map);
        }
        let scale = TileSizeScale { from: self.tile, to: tile };
        for layer in &mut map.layers {
            scale.scale_fields(&mut layer.fields);
            for object in layer.objects_mut().into_iter().flatten() {
                scale.scale_object(object);
            }
        }
        for character in Arc::make_mut(&mut map.characters).iter_mut() {
            scale.scale_fields(&mut character.fields);
        }
        scale.scale_fields(&mut map.fields);
        Ok(map)
    }
}
