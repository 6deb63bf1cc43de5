//! The scaled and rotated sprite of a tile object, rasterized on demand.

use std::sync::Arc;

use super::block_cache::BlockCache;
use crate::bitmap::{Bitmap, PixelSource, Premultiplied, Sprite};
use crate::geometry::{CellPoint, FineOffset, FinePoint, FineSize, PixelPoint, PixelRect, cell_to_pixel_rect};

/// The transform from a tile's sprite to map pixels.
#[derive(Clone, Copy, Debug)]
pub struct Transform {
    /// The bounding box of the transformed sprite.
    pub bounds: PixelRect,
    /// The center of rotation.
    pub pivot: FinePoint,
    /// The sine and cosine of the rotation.
    pub sin_cos: (f64, f64),
    /// The offset from `pivot` to the top left of the scaled sprite, before rotation.
    pub offset: FineOffset,
    /// The scaled size in pixels.
    pub size: FineSize,
}

/// A nearest-neighbor resampling of `source`. A pixel's value is independent of the requested area.
#[derive(Debug)]
pub struct ResampledSprite {
    source: Arc<Bitmap<Premultiplied>>,
    transform: Transform,
    cache: BlockCache,
}

impl ResampledSprite {
    pub fn new(source: Arc<Bitmap<Premultiplied>>, transform: Transform) -> Self {
        Self { source, transform, cache: BlockCache::default() }
    }

    /// Returns the source pixel under the center of the output pixel (`x`, `y`). It may be outside the source.
    #[inline]
    fn map_to_source(&self, x: i32, y: i32) -> PixelPoint {
        let Transform { bounds, pivot, sin_cos: (sin, cos), offset, size } = self.transform;
        let (x, y) = (f64::from(bounds.min.x + x) + 0.5 - pivot.x, f64::from(bounds.min.y + y) + 0.5 - pivot.y);
        let column = (x * cos + y * sin - offset.x) / size.width * f64::from(self.source.size().width);
        let row = (y * cos - x * sin - offset.y) / size.height * f64::from(self.source.size().height);
        // Truncation equals `floor` for these values, and avoids a library call on baseline x86-64.
        let to_index = |value: f64| if value >= 0.0 { value as i32 } else { -1 };
        PixelPoint::new(to_index(column), to_index(row))
    }
}

impl PixelSource for ResampledSprite {
    fn rasterize(&self, area: PixelRect) -> Bitmap<Premultiplied> {
        let sample = |point| self.source.get(point).unwrap_or_default();
        if self.transform.sin_cos.0 != 0.0 || area.is_empty() {
            return Bitmap::from_fn(area.size(), |position| {
                sample(self.map_to_source(area.min.x + position.x, area.min.y + position.y))
            });
        }
        // Without rotation the axes are independent, and consecutive rows often sample the same source row.
        let columns: Vec<_> = area.x_range().map(|x| self.map_to_source(x, 0).x).collect();
        let mut bitmap = Bitmap::from_pixel(area.size(), Premultiplied::CLEAR);
        let (mut row, mut row_index) = (Vec::new(), None);
        for (y, output) in area.y_range().zip(bitmap.pixels_mut().chunks_exact_mut(columns.len())) {
            let source_y = self.map_to_source(0, y).y;
            if row_index.replace(source_y) != Some(source_y) {
                row.clear();
                row.extend(columns.iter().map(|&source_x| sample(PixelPoint::new(source_x, source_y))));
            }
            output.copy_from_slice(&row);
        }
        bitmap
    }

    fn load_block(&self, index: CellPoint) -> Arc<Sprite> {
        let area =
            cell_to_pixel_rect(index, Sprite::BLOCK_SIZE).intersection_unchecked(&self.transform.bounds.size().into());
        self.cache.get_or_insert_with(index, || Sprite::new(self.rasterize(area)))
    }
}
