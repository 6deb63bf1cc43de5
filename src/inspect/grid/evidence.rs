//! Absolute evidence for a grid. Scores only rank grids relative to each other, even in a photograph that has none.

use super::axis::{AxisProfile, RunningMean};
use super::layouts::AxisLayout;
use super::signals::borders::find_gutters;
use crate::bitmap::{Bitmap, Color};
use crate::inspect::color::palette::{Palette, color_distance};
use crate::model::Grid;

const MIN_EVIDENCE: f32 = 0.05;
/// A colour distance that exceeds the typical difference between JPEG blocks.
const SHARP_STEP_THRESHOLD: u8 = 24;
/// If less than this fraction of the foreground crosses the borders, the cells contain separate sprites.
const MAX_SEPARATED_CROSSING: f32 = 0.03;
/// Threshold above which a seam counts as strong.
const STRONG_SEAM: f32 = 0.25;

/// Returns the evidence for `grid`, from `MIN_EVIDENCE` to 1. `axes` are its horizontal and vertical layouts.
pub fn compute_grid_evidence(
    bitmap: &Bitmap,
    palette: &Palette,
    grid: &Grid,
    axes: [(&AxisProfile, &AxisLayout); 2],
) -> f32 {
    let [horizontal, vertical] = axes.map(|(axis, layout)| {
        let [mut seams, mut strong_seams, mut crossing] = [RunningMean::default(); 3];
        for gutter in find_gutters(axis, layout) {
            let seam = axis.compute_gutter_seam(&gutter);
            seams.add_sample(seam);
            strong_seams.add_sample(f32::from(seam > STRONG_SEAM));
            crossing.add_sample(axis.lines.crossing_ratios[gutter.end] / axis.mean_density);
        }
        let certainty = (seams.sum / seams.count.max(1.0).sqrt() * 2.0).asinh();
        let seams = (strong_seams.shrunk_mean() * 2.0).min(1.0) * (certainty - 0.5).clamp(0.0, 1.0);
        let is_separated = layout.count > 1 && (layout.spacing > 0 || crossing.mean() < MAX_SEPARATED_CROSSING);
        (seams, if is_separated { 0.3 + 1.2 * axis.periodicity.density.get_value(layout.pitch()) } else { 0.0 })
    });
    // JPEG blocks are as periodic as tiles, but have much lower contrast.
    let sharpness =
        if palette.is_continuous_tone() { (compute_sharp_step_excess(bitmap, grid) * 10.0).min(1.0) } else { 1.0 };
    (horizontal.0.max(vertical.0) * sharpness.max(0.0)).max(horizontal.1).max(vertical.1).clamp(MIN_EVIDENCE, 1.0)
}

/// Returns the rate of sharp colour steps at cell borders minus the rate at 3/8 of the cell size.
fn compute_sharp_step_excess(bitmap: &Bitmap, grid: &Grid) -> f32 {
    let (pitch, margin, interior_offset) =
        (grid.pitch().to_usize(), grid.margin.to_usize(), grid.cell.to_usize() * 3 / 8);
    let is_sharp = |a: &Color, b: &Color| color_distance(*a, *b) > SHARP_STEP_THRESHOLD;
    let compute_sharp_ratio = |x: usize, y: usize| {
        let horizontal =
            bitmap.rows().flat_map(|row| row.iter().zip(&row[1..]).skip(x + pitch.width - 1).step_by(pitch.width));
        let rows = bitmap.rows().zip(bitmap.rows().skip(1)).skip(y + pitch.height - 1).step_by(pitch.height);
        let pairs = horizontal.chain(rows.flat_map(|(above, below)| above.iter().zip(below)));
        let (sharp_count, total) = pairs
            .fold((0, 1), |(sharp_count, total), (a, b)| (sharp_count + usize::from(is_sharp(a, b)), total + 1_usize));
        sharp_count as f32 / total as f32
    };
    compute_sharp_ratio(margin.x, margin.y)
        - compute_sharp_ratio(margin.x + interior_offset.width, margin.y + interior_offset.height)
}
