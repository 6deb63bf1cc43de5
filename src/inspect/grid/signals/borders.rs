//! Signals from the borders between cells.

use std::ops::Range;

use crate::inspect::grid::axis::{AxisProfile, RunningMean, compute_seam_energy};
use crate::inspect::grid::layouts::AxisLayout;
use crate::inspect::grid::weights::{Signal, SignalValues};

/// Returns the gutters next to a non-blank cell, excluding extrusion. The ranges are empty if the spacing is 0.
pub fn find_gutters(axis: &AxisProfile, layout: &AxisLayout) -> impl Iterator<Item = Range<usize>> {
    let has_adjacent_content =
        |cell: &Range<usize>| axis.lines.find_content_range(cell.start - layout.pitch()..cell.end).is_some();
    let cells = layout.cell_ranges().skip(1).filter(has_adjacent_content);
    cells.map(|cell| cell.start - layout.spacing + layout.extrusion..cell.start - layout.extrusion)
}

/// Sets the signals for the lines before the first cell and after the last.
pub fn measure_margins(axis: &AxisProfile, layout: &AxisLayout, signals: &mut SignalValues) {
    let lines = &axis.lines;
    let (start, end) = (layout.margin.checked_sub(layout.extrusion), layout.end_offset() + layout.extrusion);
    let content = lines.find_content_range(0..lines.len()).unwrap_or_default();
    let relative_density = |line: usize| (lines.density[line] / axis.mean_density).min(1.0).sqrt();
    let first = (content.start > 0 && Some(content.start) == start).then(|| relative_density(content.start));
    let last = (content.end < lines.len() && content.end == end).then(|| relative_density(content.end - 1));
    let trailing_density = lines.density_sums.sum_range(end..lines.len());
    signals.set_values([
        (Signal::AlignedContent, first.into_iter().chain(last).sum()),
        (Signal::TrailingContent, (trailing_density / axis.mean_density / axis.pixel_scale as f32).ln_1p()),
    ]);
}

/// Returns the relative density of the sparser of the cells' two edges: about 1 for tiles and 0 for padded sprites.
fn compute_edge_fill(axis: &AxisProfile, layout: &AxisLayout) -> f32 {
    let lines = &axis.lines;
    let (first, last) = layout.cell_ranges().fold((0.0, 0.0), |(first, last), cell| {
        (first + lines.density[cell.start], last + lines.density[cell.end - 1])
    });
    let occupied_count =
        layout.cell_ranges().filter(|cell| lines.find_content_range(cell.clone()).is_some()).count().max(1);
    (f32::min(first, last) / occupied_count as f32 / axis.mean_density).min(1.0)
}

/// Sets the signals for the seams at cell borders, and at the borders of a finer grid.
pub fn measure_seams(axis: &AxisProfile, layout: &AxisLayout, signals: &mut SignalValues) {
    let lines = &axis.lines;
    let (mut seams, mut energy) = (RunningMean::default(), 0.0);
    let mut has_overflow = lines.find_content_range(0..layout.margin.saturating_sub(layout.extrusion)).is_some();
    for gutter in find_gutters(axis, layout) {
        let (left, right) = (axis.seams[gutter.start], axis.seams[gutter.end]);
        seams.add_sample(axis.compute_gutter_seam(&gutter));
        energy += compute_seam_energy(left) + if gutter.is_empty() { 0.0 } else { compute_seam_energy(right) };
        has_overflow |= lines.find_content_range(gutter).is_some();
    }
    let inner_seams = compute_inner_seams(axis, layout);
    // A sprite's silhouette also produces seams, but they are weak evidence of the cell border.
    let edge_fill = compute_edge_fill(axis, layout);
    signals.set_values([
        (Signal::Seams, seams.shrunk_mean() * edge_fill),
        (Signal::SeamEnergyRatio, (energy / (axis.total_seam_energy + 0.5)).sqrt()),
        (Signal::Overflow, has_overflow.into()),
        (Signal::InnerSeams, inner_seams),
        (Signal::InnerSeamsOfTiles, inner_seams * edge_fill),
    ]);
}

/// Sets the signals for foreground that crosses cell borders. `signals` must already contain the dimension and
/// extrusion signals.
pub fn measure_crossings(axis: &AxisProfile, layout: &AxisLayout, signals: &mut SignalValues) {
    let (mut max_crossing, mut seamless) = (0.0_f32, 0.0_f32);
    for border in find_gutters(axis, layout).map(|gutter| gutter.end) {
        let crossing = (axis.lines.crossing_ratios[border] / axis.mean_density).min(1.5).sqrt();
        max_crossing = max_crossing.max(crossing);
        seamless = seamless.max(crossing.min(1.0) * (1.0 - axis.seams[border]).clamp(0.0, 1.0));
    }
    let [max_crossing, seamless] =
        [max_crossing, seamless].map(|crossing| crossing / (1.0 + signals[Signal::ExtrusionSignificance]));
    signals.set_values([
        (Signal::Crossing, max_crossing),
        (Signal::ManyCrossings, max_crossing * signals[Signal::CellCount]),
        (Signal::SeamlessCrossing, seamless),
        (Signal::SeamlessTiles, seamless * signals[Signal::TileSize]),
    ]);
}

/// Sets the signal for whether a small shift of the borders would cross less foreground.
pub fn measure_border_alignment(axis: &AxisProfile, layout: &AxisLayout, signals: &mut SignalValues) {
    let (lines, pixel_scale) = (&axis.lines, axis.pixel_scale);
    let starts = || layout.cell_ranges().map(|cell| cell.start);
    if layout.spacing > 0 || layout.count < 2 {
        return;
    }
    let sum_crossings = |steps: isize| -> f32 {
        let shifted = starts().skip(1).map(|start| start.saturating_add_signed(steps * pixel_scale as isize));
        shifted.map(|border| lines.crossing_ratios[border.min(lines.len() - 1)]).sum()
    };
    let (current, minimum) = (sum_crossings(0), (-3..=3).map(sum_crossings).fold(f32::MAX, f32::min));
    signals.set_values([(Signal::BorderMisalignment, (current - minimum) / (current + 0.05 * axis.mean_density))]);
}

/// Returns the highest mean seam strength at the borders of a grid that subdivides `layout`.
fn compute_inner_seams(axis: &AxisProfile, layout: &AxisLayout) -> f32 {
    let pitch = layout.pitch();
    let compute_mean_seam = |divisor: usize| {
        let mut seams = RunningMean::default();
        for cell in layout.cell_ranges().filter(|cell| axis.lines.find_content_range(cell.clone()).is_some()) {
            for border in cell.step_by(pitch / divisor).skip(1) {
                seams.add_sample(axis.seams[border.saturating_sub(layout.extrusion)]);
            }
        }
        seams.shrunk_mean()
    };
    let divisors = [2, 3, 5, 7].into_iter().filter(|&divisor| pitch.is_multiple_of(divisor) && pitch >= 4 * divisor);
    divisors.map(compute_mean_seam).fold(0.0, f32::max)
}
