//! Renders synthetic sheets from blocks of cells.

use euclid::{point2, vec2};
use image::ExtendedColorType;
use image::codecs::jpeg::JpegEncoder;
use mapchip::bitmap::{Bitmap, Color, decode};
use mapchip::geometry::{CellRect, PixelOffset};
use mapchip::model::Grid;

use crate::cell_block::CellBlock;

/// The layout of a synthetic sheet. `remainder` is the space in pixels after the last cell.
pub struct SheetLayout {
    pub grid: Grid,
    pub extrusion: i32,
    pub remainder: PixelOffset,
}

/// Renders `cells` as a sheet. `key` replaces transparency, and `line_color` fills the gutters.
pub fn render_sheet(
    cells: &CellBlock,
    &SheetLayout { grid, extrusion, remainder }: &SheetLayout,
    key: Option<Color>,
    line_color: Option<Color>,
) -> Bitmap {
    let size = grid.cell_rect(point2(cells.count.width - 1, cells.count.height - 1)).max + remainder;
    Bitmap::from_fn(size.to_vector().to_size(), |position| {
        let cell = grid.cell_at(position + PixelOffset::splat(extrusion));
        let area = grid.cell_rect(cell);
        if !CellRect::from_size(cells.count).contains(cell) || !area.inflate(extrusion, extrusion).contains(position) {
            return line_color.or(key).unwrap_or(Color::CLEAR);
        }
        let local_position = position.clamp(area.min, area.max - vec2(1, 1)) - area.min;
        let color =
            cells.images[(cell.y * cells.count.width + cell.x) as usize].get(local_position.to_point()).unwrap();
        key.filter(|_| color.a == 0).unwrap_or(color)
    })
}

/// Encodes `bitmap` as JPEG at `quality` and decodes it, which discards alpha.
pub fn round_trip_jpeg(bitmap: &Bitmap, quality: u8) -> Bitmap {
    let rgb: Vec<u8> = bitmap.pixels().iter().flat_map(|color| [color.r, color.g, color.b]).collect();
    let (mut bytes, size) = (Vec::new(), bitmap.size().to_u32());
    JpegEncoder::new_with_quality(&mut bytes, quality)
        .encode(&rgb, size.width, size.height, ExtendedColorType::Rgb8)
        .unwrap();
    decode(&bytes).unwrap()
}
