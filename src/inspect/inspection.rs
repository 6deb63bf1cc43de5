//! Runs all analyses on one image.

use super::color::key_detection::detect_color_key;
use super::color::key_effects::ColorKeyEffects;
use super::color::palette::Palette;
use super::grid::{GridGuess, detect_grids};
use super::outline::Outline;
use super::tile_stats::{TileStats, compute_tile_stats};
use super::upscale::Upscale;
use crate::bitmap::{Bitmap, Color};
use crate::geometry::PixelSize;
use crate::model::Grid;

/// Minimum confidence of the best grid for an image to be classified as a sheet.
const MIN_SHEET_CONFIDENCE: f32 = 0.4;

/// Classification of an image, which indicates how reliable its best grid is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImageClass {
    /// A grid was detected.
    Sheet,
    /// No grid was detected, or several have similar scores.
    Unclear,
    /// No grid was detected, and the image is continuous-tone, like a photograph or a painting.
    Photograph,
    /// The image has a single colour.
    Blank,
}

/// The analysis results for one image. Sizes are in image pixels.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Inspection {
    /// The image's size.
    pub size: PixelSize,
    /// The image's classification, which indicates how reliable `grids` is.
    pub image_class: ImageClass,
    /// Candidate grids in descending order of confidence.
    pub grids: Vec<GridGuess>,
    /// The detected colour key and the effects of applying it.
    pub color_key: Option<ColorKeyEffects>,
    /// The detected integer upscaling.
    pub upscale: Upscale,
    /// The outline around the sprites, if one was detected.
    pub outline: Option<Outline>,
    /// The colour histogram.
    pub palette: Palette,
    /// Statistics for each cell of the best grid, in row-major order.
    pub tiles: Vec<TileStats>,
}

impl Inspection {
    /// Analyses `bitmap`. `index_zero` is the result of [`crate::bitmap::index_zero`] for its file.
    pub fn of(bitmap: &Bitmap, index_zero: Option<Color>) -> Self {
        let (palette, upscale) = rayon::join(|| Palette::from_bitmap(bitmap), || Upscale::from_bitmap(bitmap));
        let color_key = detect_color_key(bitmap, &palette, index_zero);
        let grids = detect_grids(bitmap, &palette, color_key);
        let best_guess =
            grids.first().copied().unwrap_or(GridGuess { grid: Grid::from_cell_size(bitmap.size()), confidence: 0.0 });
        let image_class = match () {
            () if palette.swatches().len() < 2 => ImageClass::Blank,
            () if best_guess.confidence >= MIN_SHEET_CONFIDENCE => ImageClass::Sheet,
            () if palette.is_continuous_tone() => ImageClass::Photograph,
            () => ImageClass::Unclear,
        };
        let (outline, (tiles, color_key)) = rayon::join(
            || Outline::from_bitmap(bitmap, &best_guess.grid, color_key),
            || {
                (
                    compute_tile_stats(bitmap, &best_guess.grid, color_key),
                    color_key
                        .map(|color_key| ColorKeyEffects::from_bitmap(bitmap, &palette, &best_guess.grid, color_key)),
                )
            },
        );
        Self { size: bitmap.size(), image_class, grids, color_key, upscale, outline, palette, tiles }
    }
}
