//! Packs a group of baked tiles into one image and builds its embedded tileset.

use super::baked_tiles::BakedTile;
use super::file::{TiledOutputFile, create_image_element};
use super::properties::add_extension_property;
use super::tileset::{build_tile_metadata, create_animation_element, create_tile_offset_element};
use crate::bitmap::{Bitmap, MAX_IMAGE_PIXELS, MAX_IMAGE_SIDE, Premultiplied};
use crate::error::ExportError;
use crate::export::image::pixel_ops::{PremultipliedBitmap, blit_image};
use crate::format::import::tiled::extensions::BakedTileSource;
use crate::format::import::tiled::syntax::element::Element;
use crate::format::relativize_paths;
use crate::geometry::{PixelPoint, PixelSize};
use crate::model::{AssetPath, TileId, Tileset};

/// Packs the frames of `group` in order. Returns an error if the sheet would exceed the image size limits.
pub fn build_baked_sheet(group: &[BakedTile], cell_size: PixelSize) -> Result<PremultipliedBitmap, ExportError> {
    let frames: Vec<_> = group.iter().flat_map(|baked_tile| &baked_tile.frames).collect();
    let columns = (frames.len() * cell_size.height as usize / cell_size.width as usize).isqrt().clamp(1, frames.len());
    let size = [columns * cell_size.width as usize, frames.len().div_ceil(columns) * cell_size.height as usize];
    if size[0].max(size[1]) > MAX_IMAGE_SIDE as usize || (size[0] * size[1]) as u64 > MAX_IMAGE_PIXELS {
        let [width, height] = size;
        return Err(ExportError::GeneratedSheetTooLarge {
            width,
            height,
            max_side: MAX_IMAGE_SIDE as usize,
            max_pixels: MAX_IMAGE_PIXELS,
        });
    }
    let mut sheet = Bitmap::from_pixel(size.map(|side| side as i32).into(), Premultiplied::CLEAR);
    for (index, (image, _)) in frames.into_iter().enumerate() {
        let (column, row) = ((index % columns) as i32, (index / columns) as i32);
        blit_image(
            &mut sheet,
            image,
            PixelPoint::new(column * cell_size.width, (row + 1) * cell_size.height - image.size().height),
        );
    }
    Ok(sheet)
}

/// Builds the embedded tileset for `group`, whose sheet of `size` is at `image_path`. `original` is the source tileset
/// and its output path.
pub fn build_baked_tileset(
    group: &[BakedTile],
    cell_size: PixelSize,
    (image_path, size): (&AssetPath, PixelSize),
    original: Option<(&Tileset, &AssetPath)>,
    file: TiledOutputFile<'_>,
) -> Element {
    let (columns, rows) = (size.width / cell_size.width, size.height / cell_size.height);
    let mut root = Element::new("tileset")
        .with_attribute("name", image_path.stem())
        .with_attribute("tilewidth", cell_size.width)
        .with_attribute("tileheight", cell_size.height);
    root = root.with_attribute("tilecount", columns * rows).with_attribute("columns", columns);
    if let Some((_, path)) = original {
        add_extension_property(&mut root, "stands_in_for", &file.path.make_relative(path));
    }
    let tileset = original.map_or_default(|(tileset, _)| relativize_paths(file.path, tileset));
    root = root.with_children(create_tile_offset_element(&tileset)).with_children([create_image_element(
        &file.format_relative_path(image_path),
        size,
        None,
    )]);
    let mut tile_id = 0;
    for BakedTile { origin, frames, .. } in group {
        let id =
            if let BakedTileSource::Tile(id) | BakedTileSource::Terrain(id) = *origin { id } else { TileId::default() };
        let mut tile =
            build_tile_metadata(tile_id, tileset.tile(id), &["image", "size", "frames", "terrain"], file.syntax);
        tile.attributes.retain(|(name, _)| name != "terrain");
        add_extension_property(&mut tile, "stands_for", origin);
        let frame_durations = (tile_id..).zip(frames.iter().map(|&(_, duration_ms)| duration_ms));
        root.children.push(tile.with_children((frames.len() > 1).then(|| create_animation_element(frame_durations))));
        tile_id += frames.len() as u32;
    }
    root
}
