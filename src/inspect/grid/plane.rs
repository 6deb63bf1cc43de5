//! The input of grid detection: packed pixels with a zero background, transposable so that either axis is row-major.

use crate::bitmap::{Bitmap, Color};
use crate::geometry::PixelSize;
use crate::inspect::color::palette::{MIN_VISIBLE_ALPHA, Palette};

/// The value of a background pixel.
pub const BACKGROUND: u32 = 0;

/// Packs the colours of `bitmap`. Transparent pixels, `key` and a dominant background colour become [`BACKGROUND`].
pub fn build_plane(bitmap: &Bitmap, palette: &Palette, key: Option<Color>) -> Bitmap<u32> {
    let area = bitmap.pixels().len();
    let dominant_swatch = palette.swatches().first().filter(|swatch| !palette.has_alpha() && swatch.count * 3 > area);
    let background_color = key.or(dominant_swatch.map(|swatch| swatch.color));
    bitmap.map(
        |color| if color.a < MIN_VISIBLE_ALPHA { BACKGROUND } else { bytemuck::cast(color.keyed(background_color)) },
    )
}

/// Returns `plane` with its rows and columns swapped.
pub fn transpose_plane(plane: &Bitmap<u32>) -> Bitmap<u32> {
    // Processing bands of rows keeps both reads and writes in the CPU cache.
    const BAND_HEIGHT: usize = 16;
    let (width, height) = plane.size().to_usize().to_tuple();
    let mut transposed = Bitmap::from_pixel(PixelSize::new(plane.size().height, plane.size().width), BACKGROUND);
    for (band, rows) in plane.pixels().chunks((width * BAND_HEIGHT).max(1)).enumerate() {
        for (x, column) in transposed.pixels_mut().chunks_exact_mut(height).enumerate() {
            for (target, row) in column[band * BAND_HEIGHT..].iter_mut().zip(rows.chunks_exact(width)) {
                *target = row[x];
            }
        }
    }
    transposed
}
