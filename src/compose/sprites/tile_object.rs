//! Tile objects as axis-aligned sprites. Only the regions that are drawn are scaled and rotated.

use std::sync::Arc;

use euclid::{Box2D, Rotation2D, Vector2D};
use rustc_hash::FxHashMap;

use super::resampled::{ResampledSprite, Transform};
use super::tile::TileSprite;
use crate::bitmap::{Bitmap, Coverage, PixelSource, Premultiplied, Sprite, SpriteId};
use crate::geometry::{FinePoint, PixelPoint, PixelSize};
use crate::model::{Assets, Object, Shape};

/// The maximum total pixel count of all frames for which eager rasterization is cheaper than a cache lookup per draw.
const MAX_EAGER_PIXELS: usize = 32 * 32;

/// The transformed sprite of a tile object, with its top left in map pixels.
#[derive(Debug)]
pub struct TileObjectSprite {
    /// The object's index in its layer.
    pub object: usize,
    pub position: PixelPoint,
    pub sprite: Arc<TileSprite>,
}

/// Builds a sprite for each visible tile object in `objects`. Objects that differ only by an integer translation share
/// one.
pub fn build_object_sprites(assets: &Assets, objects: &[Object], cell_size: PixelSize) -> Vec<TileObjectSprite> {
    let (mut transformed_cache, mut tile_cache, mut bitmaps) =
        (FxHashMap::default(), FxHashMap::default(), FxHashMap::default());
    let build_sprite = |(index, object): (usize, &Object)| {
        let (Shape::Tile(tile_ref), false) = (&object.shape, object.hidden) else { return None };
        let subpixel_offset = (object.at - object.at.floor()).to_point();
        let transform_key =
            [subpixel_offset.x, subpixel_offset.y, object.size.width, object.size.height, object.rotation]
                .map(f64::to_bits);
        let (top_left, sprite) = transformed_cache.entry((tile_ref.clone(), transform_key)).or_insert_with(|| {
            let load_tile =
                || TileSprite::from_tile(assets, tile_ref).unwrap_or_else(|| TileSprite::new_placeholder(cell_size));
            let tile = tile_cache.entry(tile_ref.clone()).or_insert_with(load_tile);
            let transform = compute_transform(tile, object, subpixel_offset);
            (transform.bounds.min, Arc::new(resample_frames(tile, transform, &mut bitmaps)))
        });
        Some(TileObjectSprite {
            object: index,
            position: object.at.floor().try_cast()? + top_left.to_vector(),
            sprite: sprite.clone(),
        })
    };
    objects.iter().enumerate().filter_map(build_sprite).collect()
}

fn compute_transform(tile: &TileSprite, object: &Object, pivot: FinePoint) -> Transform {
    let source_size = tile.compute_extent().size().to_f64();
    let size = if object.size.is_empty() { source_size } else { object.size };
    let scale = size.to_vector().component_div(source_size.to_vector());
    // The tileset offset scales with the object. Clamping keeps the corners within `i32` range.
    let offset = tile.offset.to_f64().component_mul(scale).clamp(Vector2D::splat(-1e8), Vector2D::splat(1e8));
    let rotation = Rotation2D::radians(object.rotation.to_radians());
    let corners = [(0.0, 0.0), (size.width, 0.0), (0.0, size.height), (size.width, size.height)];
    let corners = corners.map(|corner| pivot + rotation.transform_vector(Vector2D::from(corner) + offset));
    let bounds = Box2D::from_points(corners).round().to_i32();
    Transform { bounds, pivot, sin_cos: object.rotation.to_radians().sin_cos(), offset, size }
}

/// Applies `transform` to every frame of `tile`. `bitmaps` holds one copy of each frame for all the objects.
fn resample_frames(
    tile: &TileSprite,
    transform: Transform,
    bitmaps: &mut FxHashMap<SpriteId, Arc<Bitmap<Premultiplied>>>,
) -> TileSprite {
    let size = transform.bounds.size();
    let is_small = size.to_usize().area().saturating_mul(tile.frames().count()) <= MAX_EAGER_PIXELS;
    tile.map_frames(|frame| {
        let source = bitmaps.entry(frame.id()).or_insert_with(|| Arc::new(frame.bitmap().clone()));
        let resampled = ResampledSprite::new(source.clone(), transform);
        // The corners outside a rotated tile are transparent.
        let coverage = if frame.coverage() == Coverage::Opaque { Coverage::Masked } else { frame.coverage() };
        if is_small {
            Sprite::new(resampled.rasterize(size.into()))
        } else {
            Sprite::new_lazy(size, coverage, resampled)
        }
    })
}
