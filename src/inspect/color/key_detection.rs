//! Colour key detection: finds the colour that represents transparency.

use super::palette::{Palette, Swatch, color_distance};
use crate::bitmap::{Bitmap, Color};
use crate::inspect::mask::find_transitions;

/// Number of candidates taken from the most frequent colours, and again from the most frequent key-like colours.
const CANDIDATE_COUNT: usize = 3;
/// Pixel sizes of an RPG Maker 2000 ChipSet and CharSet.
const RPG_MAKER_2000_SIZES: [(i32, i32); 2] = [(480, 256), (288, 256)];

/// Returns the most likely colour key of `bitmap`, or `None` if no colour qualifies.
///
/// `index_zero` is the first palette entry of an indexed image, which RPG Maker 2000 and other engines treat as
/// transparent.
pub fn detect_color_key(bitmap: &Bitmap, palette: &Palette, index_zero: Option<Color>) -> Option<Color> {
    let area = bitmap.pixels().len();
    // An image with alpha needs no key, so only magenta qualifies, and only if it covers more pixels than transparency
    // does. Smaller magenta areas mark unused tiles.
    let has_alpha = palette.has_alpha();
    let swatches = palette.swatches();
    let corner_color = bitmap.pixels().first().copied();
    let frequent_swatches = || swatches.iter().take_while(|swatch| swatch.count * 200 >= area);
    let saturated_swatches =
        frequent_swatches().filter(|swatch| compute_key_prior(swatch.color) > 0.0).take(CANDIDATE_COUNT);
    let top_swatches: Vec<&Swatch> = frequent_swatches().take(CANDIDATE_COUNT).chain(saturated_swatches).collect();
    let candidates = frequent_swatches().filter(|&swatch| {
        let color = swatch.color;
        let is_likely = top_swatches.contains(&swatch) || [index_zero, corner_color].contains(&Some(color));
        color.a == 255
            && swatch.count < area
            && if has_alpha { is_magenta(color) && swatch.count > palette.transparent_count() } else { is_likely }
    });
    // Encoders may put any colour at index 0, so it is weak evidence unless the image has an RPG Maker 2000 size.
    let index_zero_weight = if RPG_MAKER_2000_SIZES.contains(&bitmap.size().to_tuple()) { 4.0 } else { 1.5 };
    let scored = candidates.map(|&swatch| {
        let distribution = ColorDistribution::from_bitmap(bitmap, palette, swatch);
        let score = distribution.compute_score(swatch.color)
            + if index_zero == Some(swatch.color) { index_zero_weight } else { 0.0 };
        (swatch.color, score)
    });
    scored.filter(|&(_, score)| score > 0.0).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(color, _)| color)
}

fn is_magenta(color: Color) -> bool {
    color.r.min(color.b) >= 240 && color.g <= 16
}

/// Returns the prior, from 0 to 1, that `color` is a key. Keys are usually saturated colours that artwork avoids.
fn compute_key_prior(color: Color) -> f32 {
    let channels = [color.r, color.g, color.b];
    let (min, max) = channels.iter().fold((255, 0), |(min, max), &value| (value.min(min), value.max(max)));
    let is_rgb_cube_corner = channels.iter().all(|value| !(8..248).contains(value));
    let is_pink = color.r >= 200 && color.r.min(color.b).saturating_sub(color.g) >= 30;
    match () {
        () if is_magenta(color) => 1.0,
        () if is_rgb_cube_corner && max - min > 200 => 0.6,
        () if is_pink || (min == 0 && max >= 120) => 0.3,
        () => 0.0,
    }
}

/// The spatial distribution of one colour in an image. Ratios are from 0 to 1.
#[derive(Debug)]
struct ColorDistribution {
    /// Fraction of the image's border pixels that have the colour.
    border_ratio: f32,
    /// Fraction of the colour's pixels that are in rows or columns filled entirely with it.
    full_line_ratio: f32,
    /// Fraction of the pixels outside those lines that have the colour.
    coverage_outside_lines: f32,
    /// Number of separate bands of such lines.
    band_count: usize,
    /// Fraction of the colour's pixels whose left and upper neighbours also have it.
    interior_ratio: f32,
    /// Fraction of the other colours that are adjacent to it.
    adjacent_color_ratio: f32,
    /// Mean colour distance to the adjacent pixels.
    mean_contrast: f32,
    /// Number of other colours in the image.
    other_color_count: usize,
}

/// Statistics of the pixels adjacent to one colour.
struct AdjacencyStats {
    /// Bit set indexed by 24-bit RGB value.
    seen_colors: Vec<u64>,
    color_count: usize,
    pixel_count: usize,
    contrast_sum: usize,
}

impl AdjacencyStats {
    fn new() -> Self {
        Self { seen_colors: vec![0; (1 << 24) / 64], color_count: 0, pixel_count: 0, contrast_sum: 0 }
    }

    fn add_neighbor(&mut self, color: Color, neighbor: Color) {
        let rgb = u32::from_le_bytes([neighbor.r, neighbor.g, neighbor.b, 0]) as usize;
        let (word, bit) = (&mut self.seen_colors[rgb / 64], 1 << (rgb % 64));
        self.color_count += usize::from(*word & bit == 0);
        *word |= bit;
        self.pixel_count += 1;
        self.contrast_sum += usize::from(color_distance(color, neighbor));
    }
}

impl ColorDistribution {
    fn from_bitmap(bitmap: &Bitmap, palette: &Palette, Swatch { color, count }: Swatch) -> Self {
        let (width, height) = bitmap.size().to_usize().to_tuple();
        let (mut column_counts, mut row_counts, mut interior_count) = (vec![0_u32; width], Vec::new(), 0);
        let mut previous_mask = vec![true; width];
        let mut adjacency = AdjacencyStats::new();
        for row in bitmap.rows() {
            let mask: Vec<bool> = row.iter().map(|&pixel| pixel.is_keyed_by(Some(color)) & (pixel.a == 255)).collect();
            for (count, &is_match) in column_counts.iter_mut().zip(&mask) {
                *count += u32::from(is_match);
            }
            row_counts.push(mask.iter().map(|&is_match| u32::from(is_match)).sum::<u32>());
            let neighborhoods = mask.iter().zip(&mask[1..]).zip(&previous_mask[1..]);
            interior_count +=
                neighborhoods.map(|((&left, &is_match), &up)| u32::from(left & is_match & up)).sum::<u32>() as usize;
            interior_count += usize::from(mask[0] & previous_mask[0]);
            for x in find_transitions(&mask) {
                adjacency.add_neighbor(color, row[x - usize::from(mask[x])]);
            }
            previous_mask = mask;
        }
        let count_full_lines =
            |counts: &[u32], line_length: usize| counts.iter().filter(|&&count| count == line_length as u32).count();
        let count_bands = |counts: &[u32], line_length: usize| {
            counts.chunk_by(|a, b| a == b).filter(|run| run[0] == line_length as u32).count()
        };
        let sum_first_and_last = |counts: &[u32]| counts.first().into_iter().chain(counts.last()).sum::<u32>() as usize;
        let (columns, rows) = (count_full_lines(&column_counts, height), count_full_lines(&row_counts, width));
        let full_line_pixels = columns * height + rows * width - columns * rows;
        let ratio = |part: usize, total: usize| part as f32 / total.max(1) as f32;
        let other_color_count = palette.swatches().len() - 1;
        Self {
            border_ratio: ratio(
                sum_first_and_last(&column_counts) + sum_first_and_last(&row_counts),
                2 * (width + height),
            ),
            full_line_ratio: ratio(full_line_pixels, count),
            coverage_outside_lines: ratio(count - full_line_pixels, width * height - full_line_pixels),
            band_count: count_bands(&column_counts, height) + count_bands(&row_counts, width),
            interior_ratio: ratio(interior_count, count),
            adjacent_color_ratio: ratio(adjacency.color_count, other_color_count),
            mean_contrast: ratio(adjacency.contrast_sum, adjacency.pixel_count * 255),
            other_color_count,
        }
    }

    /// Returns a positive score if `color` is more likely a key than part of the artwork.
    fn compute_score(&self, color: Color) -> f32 {
        let ramp = |value: f32, start: f32, end: f32| ((value - start) / (end - start)).clamp(0.0, 1.0);
        // A background both separates the sprites and surrounds them. Grid lines only separate, and water only
        // surrounds.
        let separation = ramp(self.band_count as f32, 0.0, 3.0)
            * ramp(self.border_ratio, 0.5, 0.8).max(ramp(self.full_line_ratio, 0.15, 0.3));
        let enclosure = ramp(self.coverage_outside_lines, 0.0, 0.04);
        let is_two_color = self.other_color_count < 2;
        -4.0 + 6.0 * compute_key_prior(color)
            + 3.5 * separation * enclosure
            + 1.5 * ramp(self.border_ratio, 0.2, 0.9)
            + 1.0 * ramp(self.adjacent_color_ratio, 0.1, 0.6)
            + 1.5 * ramp(self.mean_contrast, 0.25, 0.6)
            - 3.0 * (1.0 - ramp(self.interior_ratio.max(self.full_line_ratio), 0.2, 0.55))
            - 2.0 * f32::from(is_two_color)
    }
}
