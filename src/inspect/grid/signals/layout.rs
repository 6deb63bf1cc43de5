//! Computes the signals of one candidate layout of one axis.

use super::borders::{find_gutters, measure_border_alignment, measure_crossings, measure_margins, measure_seams};
use super::extrusion::measure_extrusion;
use crate::inspect::grid::axis::{AxisProfile, RunningMean};
use crate::inspect::grid::layouts::AxisLayout;
use crate::inspect::grid::periodicity::Periodicity;
use crate::inspect::grid::weights::{Signal, SignalValues};

pub fn compute_signals(axis: &AxisProfile, layout: &AxisLayout) -> SignalValues {
    let mut signals = SignalValues::ZERO;
    for measure in [
        measure_dimensions,
        measure_grid_lines,
        measure_extrusion,
        measure_margins,
        measure_seams,
        measure_crossings,
        measure_border_alignment,
        measure_contents,
        measure_periodicity,
    ] {
        measure(axis, layout, &mut signals);
    }
    signals
}

/// Sets the signals for how common the layout's dimensions are and how they fit the image.
fn measure_dimensions(axis: &AxisProfile, layout: &AxisLayout, signals: &mut SignalValues) {
    let AxisLayout { cell, spacing, margin, count, remainder, .. } = *layout;
    let pixel_scale = axis.pixel_scale;
    let source_cell_size = if cell.is_multiple_of(pixel_scale) { cell / pixel_scale } else { cell };
    let log_size = (cell as f32 / pixel_scale as f32 / 24.0).ln();
    let log_width = |gap: usize| (gap as f32 / pixel_scale as f32).ln_1p();
    signals.set_values([
        (Signal::Small, log_size.min(0.0).powi(2)),
        (Signal::Large, log_size.max(0.0)),
        (Signal::CellCount, (count as f32).ln()),
        (Signal::Margin, log_width(margin)),
        (Signal::Spacing, log_width(spacing)),
        (Signal::Remainder, log_width(remainder)),
    ]);
    signals.set_values([
        (Signal::TwoCells, count == 2),
        (Signal::CommonSize, matches!(source_cell_size, 8 | 16 | 24 | 32 | 48 | 64 | 96 | 128)),
        (Signal::TileSize, matches!(source_cell_size, 16 | 32)),
        (Signal::Even, cell.is_multiple_of(2)),
        (Signal::StandardRemainder, layout.has_standard_remainder()),
        (Signal::FullCoverage, margin + spacing + remainder == 0),
    ]);
}

/// Sets the signals for the position of drawn grid lines relative to the cells.
fn measure_grid_lines(axis: &AxisProfile, layout: &AxisLayout, signals: &mut SignalValues) {
    let lines = &axis.lines;
    if lines.grid_lines.is_empty() {
        return;
    }
    let lines_in_cells: f32 = layout.cell_ranges().map(|cell| lines.grid_line_counts.sum_range(cell)).sum();
    // The line after the last cell must also be a grid line; otherwise the cell's end is undetermined.
    let end = lines.len().min(layout.end_offset() + 1);
    let gap_line_ratio =
        (lines.grid_line_counts.sum_range(0..end) - lines_in_cells) / (end - layout.count * layout.cell).max(1) as f32;
    signals.set_values([
        (Signal::GridLinesInCells, lines_in_cells / (lines.grid_line_counts.sum_range(0..lines.len()) + 1.0)),
        (Signal::PartialGridLines, f32::from(gap_line_ratio > 0.0 && gap_line_ratio < 1.0)),
        (Signal::CompleteGridLines, f32::from(lines_in_cells == 0.0 && gap_line_ratio == 1.0)),
    ]);
}

/// Sets the signals for the position of the foreground within the cells.
fn measure_contents(axis: &AxisProfile, layout: &AxisLayout, signals: &mut SignalValues) {
    let (lines, size) = (&axis.lines, layout.cell as f32);
    let [mut split, mut center, mut center_squared, mut fill_ratio, mut misaligned] = [RunningMean::default(); 5];
    let (mut leading_padding, mut trailing_padding) = (layout.cell, layout.cell);
    // A single-colour line at a cell's edge is content, not a grid line, if the adjacent gutter is blank or extruded.
    let first_gutter = layout.margin + layout.cell..layout.margin + layout.pitch();
    let has_no_grid_lines =
        layout.extrusion > 0 || (layout.spacing > 0 && lines.grid_line_counts.sum_range(first_gutter) == 0.0);
    let is_uniform_content = |line: usize| has_no_grid_lines && lines.grid_line_counts.sum_range(line..line + 1) > 0.0;
    let (mut empty_cell_count, mut empty_run) = (0.0, 0.0);
    for cell in layout.cell_ranges() {
        let Some(content) = lines.find_content_range(cell.clone()) else {
            empty_run += 1.0;
            continue;
        };
        empty_cell_count += std::mem::take(&mut empty_run);
        leading_padding =
            leading_padding.min(if is_uniform_content(cell.start) { 0 } else { content.start - cell.start });
        trailing_padding =
            trailing_padding.min(if is_uniform_content(cell.end - 1) { 0 } else { cell.end - content.end });
        split.add_sample(f32::from(lines.blank_counts.sum_range(content.clone()) > 0.0));
        let offset = (content.start + content.end) as f32 / 2.0 - (cell.start + cell.end) as f32 / 2.0;
        center.add_sample(offset / size);
        center_squared.add_sample((offset / size).powi(2));
        fill_ratio.add_sample(content.len() as f32 / size);
        let near_start = content.start.max(cell.start + 1)..cell.end.min(content.start + 2 * axis.pixel_scale + 1);
        let first_change = near_start.into_iter().find(|&border| lines.change_ratios[border] > 0.0);
        misaligned.add_sample(f32::from(
            first_change.is_some_and(|border| !(border - cell.start).is_multiple_of(axis.pixel_scale)),
        ));
    }
    signals.set_values([
        (Signal::Split, split.mean()),
        (Signal::EmptyCells, empty_cell_count / layout.count as f32),
        (Signal::FillRatio, fill_ratio.mean()),
        (Signal::CenterDispersion, (center_squared.mean() - center.mean().powi(2)).max(0.0).sqrt().sqrt()),
        (Signal::Tight, f32::from(leading_padding + trailing_padding == 0)),
        (Signal::Padded, f32::from(leading_padding.min(trailing_padding) > 0)),
        (
            Signal::PaddingAsymmetry,
            leading_padding.abs_diff(trailing_padding) as f32
                / (leading_padding + trailing_padding + axis.pixel_scale) as f32,
        ),
        (Signal::SplitsSourcePixels, misaligned.mean()),
    ]);
}

/// Sets the signals for the periodicity of the axis at the layout's pitch.
fn measure_periodicity(axis: &AxisProfile, layout: &AxisLayout, signals: &mut SignalValues) {
    let pitch = layout.pitch();
    let Periodicity { seams, density, autocorrelation, .. } = &axis.periodicity;
    let (divisor_density, multiple_gain) = (
        density.find_divisor_max(pitch),
        autocorrelation.normalize_value(autocorrelation.compute_multiple_gain(pitch)),
    );
    let min_seam = find_gutters(axis, layout).map(|gutter| axis.compute_gutter_seam(&gutter)).reduce(f32::min);
    signals.set_values([
        (Signal::Drift, f32::from(axis.periodicity.has_drift(pitch))),
        (Signal::SeamPeriodicity, seams.normalize_value(seams.get_value(pitch)) * (1.0 - 1.0 / layout.count as f32)),
        (Signal::DensityPeriodicity, (density.get_value(pitch) - divisor_density).max(0.0)),
        (Signal::DivisorDensityPeriodicity, divisor_density),
        (Signal::Autocorrelation, autocorrelation.normalize_value(autocorrelation.get_value(pitch)).sqrt()),
        (Signal::DivisorAutocorrelation, autocorrelation.normalize_value(autocorrelation.find_divisor_max(pitch))),
        (Signal::MultipleAutocorrelation, multiple_gain),
        (Signal::MultipleAutocorrelationWithSeams, multiple_gain * min_seam.unwrap_or(0.0)),
    ]);
}
