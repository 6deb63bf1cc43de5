//! Reports the effects of applying a colour key to an image.

use super::palette::{Palette, Swatch, color_distance};
use crate::bitmap::{Bitmap, Color};
use crate::geometry::{PixelPoint, PixelRect};
use crate::inspect::components::fold_components;
use crate::model::Grid;

/// Maximum per-channel difference at which a colour looks the same as the key.
const MAX_SIMILAR_DISTANCE: u8 = 24;
/// An enclosed region larger than the cell area divided by this value is assumed to be intentional.
const HOLE_AREA_DIVISOR: i32 = 16;

/// A colour key and its possibly unintended effects.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ColorKeyEffects {
    /// The colour key.
    pub color: Color,
    /// Number of pixels that the key makes transparent.
    pub pixel_count: usize,
    /// Colours similar to the key that stay opaque, closest first.
    pub similar_colors: Vec<Swatch>,
    /// Bounds of small enclosed regions of the key colour, such as black eyes with a black key.
    pub holes: Vec<PixelRect>,
}

impl ColorKeyEffects {
    /// Computes the effects of using `color` as the key of `bitmap`. `palette` must be the palette of `bitmap`.
    pub fn from_bitmap(bitmap: &Bitmap, palette: &Palette, grid: &Grid, color: Color) -> Self {
        let is_cleared = |pixel: Color| (pixel.a > 0) & pixel.is_keyed_by(Some(color));
        let is_similar =
            |swatch: &Swatch| color_distance(swatch.color, color) <= MAX_SIMILAR_DISTANCE && !is_cleared(swatch.color);
        let mut similar_colors: Vec<_> = palette.swatches().iter().copied().filter(is_similar).collect();
        similar_colors.sort_by_key(|swatch| color_distance(swatch.color, color));

        // Outlines are 8-connected, so background regions must be 4-connected.
        let is_diagonal = |a: PixelPoint, b: PixelPoint| a.x != b.x && a.y != b.y;
        let regions =
            fold_components(&bitmap.map(is_cleared), is_diagonal, |(area, bounds): &mut (i32, PixelRect), run| {
                (*area, *bounds) = (*area + run.width(), bounds.union(&run));
            });
        let max_hole_area = (grid.cell.to_f64().area() as i32 / HOLE_AREA_DIVISOR).max(1);
        let interior = bitmap.bounds().inflate(-1, -1);
        let holes = regions.into_iter().filter(|&(area, _)| area <= max_hole_area).map(|(_, bounds)| bounds);
        Self {
            color,
            pixel_count: palette
                .swatches()
                .iter()
                .filter(|swatch| is_cleared(swatch.color))
                .map(|swatch| swatch.count)
                .sum(),
            similar_colors,
            holes: holes.filter(|hole| interior.contains_box(hole)).collect(),
        }
    }
}
