//! Collision footprints: the map cells that a placed tile's passage applies to.

use super::passage::Passage;
use super::tile::{Tile, Tileset};
use crate::geometry::{
    CellRect, CellSize, PixelOffset, PixelRect, PixelSize, cell_to_pixel_rect, cells_to_pixel_rect,
    find_overlapping_cells,
};
use crate::model::assets::Assets;
use crate::model::map::tile_ref::{Flip, TileRef};

/// Returns the cell rectangles that the passage of `tile_ref` applies to, relative to the cell it is placed in.
///
/// An explicit footprint is flipped with the tile. Without one, an open tile uses every cell it covers, and any other
/// tile the cells under its bottom edge. `map_tile_size` is the map's cell size in pixels. Drawing offsets are ignored.
pub(crate) fn compute_footprint(assets: &Assets, tile_ref: &TileRef, map_tile_size: PixelSize) -> Vec<CellRect> {
    let single_cell = || vec![CellRect::from_size(CellSize::splat(1))];
    let Some(tileset) = assets.tileset(&tile_ref.tileset).filter(|_| !tile_ref.is_terrain()) else {
        return single_cell();
    };
    let tile = tileset.tile(tile_ref.tile);
    let Some((cell_size, image_size)) = measure_tile(assets, tileset, tile, tile_ref) else { return single_cell() };
    let full_rect = flip_rect(PixelRect::from_size(image_size), image_size, tile_ref.flip);
    let to_map_rect = |rect: PixelRect| rect.translate(PixelOffset::new(0, map_tile_size.height - full_rect.height()));
    if !tile.footprint.is_empty() {
        let cell_ids = tile.footprint.iter().filter(|id| CellRect::from_size(tile.size).contains(id.to_cell()));
        let rects = cell_ids.filter_map(|id| {
            let corner =
                id.to_cell().min((image_size.to_vector().component_div(cell_size.to_vector())).to_point().cast_unit());
            cell_to_pixel_rect(corner, cell_size).intersection(&PixelRect::from_size(image_size))
        });
        return rects
            .map(|rect| find_overlapping_cells(to_map_rect(flip_rect(rect, image_size, tile_ref.flip)), map_tile_size))
            .collect();
    }
    let mut rect = to_map_rect(full_rect);
    if tile.size == CellSize::splat(1) {
        // An image only slightly larger than a map cell does not occupy the adjacent cells.
        rect.max.x = (rect.max.x - map_tile_size.width / 2).max(1);
        rect.min.y = (rect.min.y + map_tile_size.height / 2).min(rect.max.y - 1);
    }
    if tile.passage != Passage::Open {
        rect.min.y = rect.max.y - 1;
    }
    vec![find_overlapping_cells(rect, map_tile_size)]
}

/// Returns the pixel sizes of one cell of the tile's block and of its full image.
fn measure_tile(assets: &Assets, tileset: &Tileset, tile: &Tile, tile_ref: &TileRef) -> Option<(PixelSize, PixelSize)> {
    if let Some(tile_image) = &tile.image {
        let source_size = assets.images.get(&tile_image.file)?.size();
        let image_size =
            tile_image.part.map_or(source_size, |(.., width, height)| PixelSize::new(width.into(), height.into()));
        let cell_size = image_size.to_vector().component_div(tile.size.to_vector().cast_unit()).to_size();
        return Some((cell_size.max(PixelSize::splat(1)), image_size.min(source_size)));
    }
    let sheet = tileset.sheet.as_ref()?;
    let size = tile.size.min(assets.sheet_dimensions(sheet)? - tile_ref.tile.to_cell().to_vector().to_size());
    (!size.is_empty())
        .then(|| (sheet.grid.cell, cells_to_pixel_rect(CellRect::from_size(size), sheet.grid.cell).size()))
}

/// Returns `rect` after applying `flip` to an image of `image_size`.
fn flip_rect(mut rect: PixelRect, mut image_size: PixelSize, flip: Flip) -> PixelRect {
    if flip.diagonal {
        (rect, image_size) = (PixelRect::new(rect.min.yx(), rect.max.yx()), image_size.to_vector().yx().to_size());
    }
    if flip.horizontal {
        (rect.min.x, rect.max.x) = (image_size.width - rect.max.x, image_size.width - rect.min.x);
    }
    if flip.vertical {
        (rect.min.y, rect.max.y) = (image_size.height - rect.max.y, image_size.height - rect.min.y);
    }
    rect
}
