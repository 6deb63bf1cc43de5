//! Detects the outline around sprites, and their bounds with and without it.

use super::color::palette::{Palette, Swatch, compute_luma, is_solid};
use super::components::fold_components;
use super::mask::{find_differences, find_transitions};
use super::tile_stats::is_valid_grid;
use crate::bitmap::{Bitmap, Color};
use crate::geometry::{PixelOffset, PixelPoint, PixelRect, iter_points};
use crate::model::Grid;

/// Maximum outline thickness in pixels. A wider band of one colour is treated as a fill.
const MAX_THICKNESS: usize = 12;
const MAX_OUTLINE_COLORS: usize = 8;
/// Minimum fraction of the edge samples that must have an outline colour.
const MIN_EDGE_COVERAGE: f32 = 0.7;
/// Minimum fraction of the edge samples that must have the modal thickness. The others run parallel to the outline.
const MIN_UNIFORM_RATIO: f32 = 0.35;
/// Approximate number of horizontal edge samples used to estimate the colours and the thickness.
const EDGE_SAMPLE_COUNT: usize = 20_000;
/// Maximum luma of each colour of a multi-colour outline.
const MAX_OUTLINE_LUMA: u8 = 100;

/// The bounds of one connected sprite in a sheet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SpriteBounds {
    /// Bounds including the outline.
    pub outer: PixelRect,
    /// Bounds excluding the outline.
    pub inner: PixelRect,
}

/// The outline around the sprites of a sheet.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outline {
    /// The most frequent outline colour.
    pub color: Color,
    /// All outline colours in descending order of frequency.
    pub colors: Vec<Color>,
    /// Thickness in image pixels.
    pub thickness: i32,
    /// Sprite edge pixels that do not have an outline colour.
    pub gaps: Vec<PixelPoint>,
    /// The bounds of every sprite, from top to bottom.
    pub sprites: Vec<SpriteBounds>,
    /// The sprite with the largest bounds.
    pub largest_sprite: SpriteBounds,
}

impl Outline {
    /// Detects the outline, or returns `None` if the sprites have none. `grid` separates sprites whose outlines touch.
    pub fn from_bitmap(bitmap: &Bitmap, grid: &Grid, key: Option<Color>) -> Option<Self> {
        let solid_mask = bitmap.map(|color| is_solid(color, key));
        let edge_samples = sample_edges(bitmap, &solid_mask);
        let edge_palette = Palette::from_pixels(&Vec::from_iter(edge_samples.iter().map(|sample| sample.color)));
        let has_coverage = |count: usize, min_ratio: f32| count as f32 >= min_ratio * edge_samples.len() as f32;

        let &Swatch { color, count } = edge_palette.swatches().first()?;
        let measure_depth = |sample: &EdgeSample, colors: &[Color]| sample.measure_depth(bitmap, key, colors);
        // A colour is part of the outline if it is dark, and darker than the pixels it encloses.
        let is_outline = |swatch: &&Swatch| {
            let inner_samples = edge_samples
                .iter()
                .filter(|sample| sample.color == swatch.color)
                .filter_map(|sample| measure_depth(sample, &[swatch.color]));
            let darker_count = inner_samples
                .filter(|&(_, inner_color)| compute_luma(inner_color) > compute_luma(swatch.color).saturating_add(16))
                .count();
            has_coverage(swatch.count, 0.03) && darker_count * 5 >= swatch.count * 3
        };
        let dark_swatches = edge_palette
            .swatches()
            .iter()
            .take(MAX_OUTLINE_COLORS)
            .filter(|swatch| compute_luma(swatch.color) <= MAX_OUTLINE_LUMA);
        let mut colors: Vec<Color> = dark_swatches.filter(is_outline).map(|swatch| swatch.color).collect();
        if has_coverage(count, MIN_EDGE_COVERAGE) && !colors.contains(&color) {
            colors.insert(0, color);
        }
        if !has_coverage(colors.iter().map(|&color| edge_palette.count_pixels(color)).sum(), MIN_EDGE_COVERAGE) {
            return None;
        }

        let mut depth_histogram = [0; MAX_THICKNESS + 1];
        for (depth, _) in edge_samples.iter().filter_map(|sample| measure_depth(sample, &colors)) {
            depth_histogram[depth] += 1;
        }
        let thickness = (1..=MAX_THICKNESS).rev().max_by_key(|&depth| depth_histogram[depth])?;
        if !has_coverage(depth_histogram[thickness], MIN_UNIFORM_RATIO) {
            return None;
        }

        let gaps = find_outline_gaps(bitmap, &solid_mask, &colors);
        let thickness = thickness as i32;
        let sprites = find_sprite_bounds(bitmap, grid, key, &colors, thickness);
        let largest_sprite = *sprites.iter().max_by_key(|sprite| (sprite.outer.area(), sprite.inner.area()))?;
        Some(Self { color: *colors.first()?, colors, thickness, gaps, sprites, largest_sprite })
    }
}

/// Returns the bounds of every sprite, given `outline_colors` and `thickness`. With no outline colours, the inner and
/// outer bounds are equal.
pub fn find_sprite_bounds(
    bitmap: &Bitmap,
    grid: &Grid,
    key: Option<Color>,
    outline_colors: &[Color],
    thickness: i32,
) -> Vec<SpriteBounds> {
    let is_outline = |position: PixelPoint| bitmap.get(position).is_some_and(|color| outline_colors.contains(&color));
    let has_cells = is_valid_grid(grid);
    // Outlines that meet at a cell border belong to different sprites. A multi-cell sprite stays connected by its
    // interior pixels.
    let is_separated = |a, b| {
        has_cells && (outline_colors.is_empty() || is_outline(a) && is_outline(b)) && grid.cell_at(a) != grid.cell_at(b)
    };
    let add_run = |sprite: &mut SpriteBounds, run: PixelRect| {
        sprite.outer = sprite.outer.union(&run);
        let mut body_pixels = iter_points(run).filter(|&position| !is_outline(position));
        if let Some(first) = body_pixels.next() {
            let body = PixelRect::new(first, body_pixels.next_back().unwrap_or(first) + PixelOffset::one());
            sprite.inner = sprite.inner.union(&body);
        }
    };
    let mut sprites = fold_components(&bitmap.map(|color| is_solid(color, key)), is_separated, add_run);
    sprites.retain(|sprite| !sprite.inner.is_empty());
    for SpriteBounds { outer, inner } in &mut sprites {
        // Pixels of the outline colour that are deeper than `thickness`, such as boots, belong to the sprite's body.
        let inset = thickness.clamp(0, outer.width().max(outer.height()));
        *inner = inner.union(&outer.inflate(-inset, -inset));
    }
    sprites
}

/// A transition from the background to a sprite.
struct EdgeSample {
    position: PixelPoint,
    inward_direction: PixelOffset,
    color: Color,
}

impl EdgeSample {
    /// Returns the number of consecutive inward pixels in `colors`, and the first other colour. Returns `None` if there
    /// is no such solid pixel within `MAX_THICKNESS`.
    fn measure_depth(&self, bitmap: &Bitmap, key: Option<Color>, colors: &[Color]) -> Option<(usize, Color)> {
        let inward_pixels =
            (0..=MAX_THICKNESS as i32).map_while(|depth| bitmap.get(self.position + self.inward_direction * depth));
        inward_pixels.take_while(|&color| is_solid(color, key)).enumerate().find(|(_, color)| !colors.contains(color))
    }
}

/// Returns the background-to-sprite transitions, evenly subsampled if there are many.
fn sample_edges(bitmap: &Bitmap, solid_mask: &Bitmap<bool>) -> Vec<EdgeSample> {
    let count = solid_mask.pixels().iter().zip(solid_mask.pixels().iter().skip(1)).filter(|(a, b)| a != b).count();
    // An odd stride alternates between the leading and trailing edges of sprites.
    let stride = (count / EDGE_SAMPLE_COUNT) | 1;
    let rows = (0..).zip(solid_mask.rows()).zip(solid_mask.rows().take(1).chain(solid_mask.rows()));
    let borders = rows.flat_map(|((y, row), above)| {
        let horizontal = find_transitions(row).map(move |x| (PixelPoint::new(x as i32, y), PixelOffset::new(1, 0)));
        horizontal
            .chain(find_differences(above, row).map(move |x| (PixelPoint::new(x as i32, y), PixelOffset::new(0, 1))))
    });
    let to_sample = |(border, direction): (PixelPoint, PixelOffset)| {
        let (position, inward_direction) =
            if solid_mask.get(border)? { (border, direction) } else { (border - direction, -direction) };
        Some(EdgeSample { position, inward_direction, color: bitmap.get(position)? })
    };
    borders.step_by(stride).filter_map(to_sample).collect()
}

/// Returns the solid pixels adjacent to the background whose colour is not in `colors`, in row-major order.
fn find_outline_gaps(bitmap: &Bitmap, solid_mask: &Bitmap<bool>, colors: &[Color]) -> Vec<PixelPoint> {
    let rows: Vec<&[bool]> = solid_mask.rows().collect();
    let mut gaps = Vec::new();
    for (y, (&row, pixels)) in rows.iter().zip(bitmap.rows()).enumerate() {
        let mut interior = row.to_vec();
        let mut intersect_with =
            |start: usize, neighbors: &[bool]| interior[start..].iter_mut().zip(neighbors).for_each(|(a, b)| *a &= b);
        intersect_with(0, rows[y.saturating_sub(1)]);
        intersect_with(0, rows.get(y + 1).unwrap_or(&row));
        intersect_with(0, &row[1..]);
        intersect_with(1, row);
        let gap_columns = find_differences(row, &interior).filter(|&x| !colors.contains(&pixels[x]));
        gaps.extend(gap_columns.map(|x| PixelPoint::new(x as i32, y as i32)));
    }
    gaps
}
