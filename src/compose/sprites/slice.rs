//! Slices tile and character bitmaps from sheets.

use crate::bitmap::{Bitmap, Color, Premultiplied};
use crate::geometry::{CellOffset, CellSize, PixelOffset, PixelPoint, PixelRect, PixelSize};
use crate::model::{Assets, CharacterSheet, Flip, Sheet, SubtileCoord, TileId, Tileset};

pub type SpriteBitmap = Bitmap<Premultiplied>;

/// Returns `color` premultiplied, or transparent if it matches `key`.
#[inline]
pub fn apply_color_key(color: Color, key: Option<Color>) -> Premultiplied {
    color.keyed(key).to_premultiplied()
}

/// Copies `size` cells from `start` without spacing, clipped to the sheet. Returns `None` if `start` is out of bounds.
fn slice_cells(
    assets: &Assets,
    sheet: &Sheet,
    key: Option<Color>,
    start: TileId,
    size: CellSize,
) -> Option<SpriteBitmap> {
    let (image, grid) = (assets.images.get(&sheet.image)?, sheet.grid);
    let size = size.min(grid.count_cells(image.size()) - start.to_cell().to_vector().to_size());
    if size.is_empty() {
        return None;
    }
    let origin = grid.cell_rect(start.to_cell()).min;
    let size = PixelSize::new(size.width * grid.cell.width, size.height * grid.cell.height);
    let mut pixels = Vec::with_capacity(size.to_usize().area());
    for y in 0..size.height {
        let row = image.rows().nth((origin.y + y + y / grid.cell.height * grid.spacing.y) as usize)?;
        let cells =
            row[origin.x as usize..].chunks(grid.pitch().width as usize).take((size.width / grid.cell.width) as usize);
        for cell in cells {
            pixels.extend(cell[..grid.cell.width as usize].iter().map(|&color| apply_color_key(color, key)))
        }
    }
    Bitmap::from_pixels(size, pixels)
}

/// Returns the bitmap of the tile of `size` cells at `tile_id`, or `None` if `tileset` has no image there.
pub fn slice_tile(assets: &Assets, tileset: &Tileset, tile_id: TileId, size: CellSize) -> Option<SpriteBitmap> {
    let Some(tile_image) = &tileset.tile(tile_id).image else {
        return slice_cells(assets, tileset.sheet.as_ref()?, tileset.color_key, tile_id, size);
    };
    let (image, region) = assets.resolve_tile_image(tile_image)?;
    let mut pixels = Vec::with_capacity(region.size().to_usize().area());
    for row in image.rows().skip(region.min.y as usize).take(region.height() as usize) {
        pixels.extend(row[region.to_usize().x_range()].iter().map(|&color| apply_color_key(color, tileset.color_key)));
    }
    Bitmap::from_pixels(region.size(), pixels)
}

/// Assembles one cell from four `subtiles`, whose coordinates are relative to `start`.
pub fn assemble_subtiles(
    assets: &Assets,
    tileset: &Tileset,
    start: TileId,
    subtiles: [SubtileCoord; 4],
) -> Option<SpriteBitmap> {
    let cell_size = tileset.sheet.as_ref()?.grid.cell;
    let half_size = cell_size / 2;
    let slice_subtile = |(column, row): SubtileCoord| {
        let tile_id = TileId::from_cell(start.to_cell() + CellOffset::new((column >> 1).into(), (row >> 1).into()))?;
        let origin = PixelOffset::new(i32::from(column & 1) * half_size.width, i32::from(row & 1) * half_size.height);
        Some((slice_tile(assets, tileset, tile_id, CellSize::splat(1))?, origin))
    };
    let sources = subtiles.into_iter().map(slice_subtile).collect::<Option<Vec<_>>>()?;
    Some(Bitmap::from_fn(cell_size, |position| {
        let (is_right, is_lower) = (position.x >= half_size.width, position.y >= half_size.height);
        let (bitmap, origin) = &sources[usize::from(is_right) + 2 * usize::from(is_lower)];
        let local_position =
            position - PixelOffset::new(i32::from(is_right) * half_size.width, i32::from(is_lower) * half_size.height);
        // For an odd cell size, the second half is one pixel longer than the first.
        bitmap.get((local_position + *origin).min(bitmap.bounds().max - PixelOffset::one())).unwrap_or_default()
    }))
}

pub fn flip_bitmap(bitmap: SpriteBitmap, flip: Flip) -> SpriteBitmap {
    if flip == Flip::default() {
        return bitmap;
    }
    let size = if flip.diagonal { bitmap.size().to_vector().yx().to_size() } else { bitmap.size() };
    Bitmap::from_fn(size, |position| {
        let x = if flip.horizontal { size.width - 1 - position.x } else { position.x };
        let y = if flip.vertical { size.height - 1 - position.y } else { position.y };
        bitmap.get(if flip.diagonal { (y, x) } else { (x, y) }.into()).unwrap_or_default()
    })
}

/// Returns the bitmap of `frame`, or `None` if it is missing. An outline adds one pixel on every side.
pub(crate) fn slice_character_frame(
    assets: &Assets,
    character: &CharacterSheet,
    frame: TileId,
) -> Option<SpriteBitmap> {
    let bitmap = slice_cells(assets, &character.sheet, character.color_key, frame, CellSize::splat(1))?;
    let Some(outline) = character.outline else { return Some(bitmap) };
    let get_visible_pixel =
        |position: PixelPoint| bitmap.get(position - PixelOffset::one()).filter(|pixel| pixel.alpha() > 0);
    Some(Bitmap::from_fn(bitmap.size() + PixelSize::splat(2), |position| {
        let has_visible_neighbor = || {
            [(0, -1), (-1, 0), (1, 0), (0, 1)]
                .iter()
                .any(|&offset| get_visible_pixel(position + PixelOffset::from(offset)).is_some())
        };
        get_visible_pixel(position)
            .unwrap_or_else(|| if has_visible_neighbor() { outline.to_premultiplied() } else { Premultiplied::CLEAR })
    }))
}

/// Creates the crossed-box bitmap that is drawn for a missing image.
pub fn create_placeholder(size: PixelSize) -> SpriteBitmap {
    let inner = PixelRect::from_size(size).inflate(-1, -1);
    Bitmap::from_fn(size, |position| {
        let diagonal = position.y * size.width / size.height;
        let is_on_line = !inner.contains(position) || position.x == diagonal || position.x == size.width - 1 - diagonal;
        Color::rgba(255, 0, 200, if is_on_line { 255 } else { 70 }).to_premultiplied()
    })
}
