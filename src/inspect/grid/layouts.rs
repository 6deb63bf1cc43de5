//! Enumerates the feasible layouts of one axis: those whose gutters are blank, grid lines or extruded cell edges.

use std::ops::Range;

use super::line_profile::LineProfile;
use super::periodicity::{MIN_PITCH, compute_max_pitch, sum_by_phase};

/// Maximum margin or spacing, in image pixels.
const MAX_GAP: usize = 64;
/// Maximum margin or spacing, in source pixels, that is accepted without adjacent foreground to confirm it.
const MAX_UNCONFIRMED_GAP: usize = 8;
/// Maximum density of a gutter relative to the mean line, which tolerates credit text and overflowing sprites.
const MAX_GUTTER_DENSITY: f32 = 0.12;
/// Limit on extruded candidates. Flat colour permits any extrusion at any pitch; real sheets seldom approach this
/// count.
const MAX_EXTRUDED_LAYOUTS: usize = 16_000;

/// The arrangement of cells along one axis, in image pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AxisLayout {
    pub cell: usize,
    pub spacing: usize,
    pub margin: usize,
    /// Number of spacing lines on each side of a cell that repeat its edge.
    pub extrusion: usize,
    pub count: usize,
    /// Number of lines after the last cell.
    pub remainder: usize,
}

impl AxisLayout {
    /// Creates a layout with as many cells as fit in `length`, which must fit at least one.
    fn new(length: usize, cell: usize, spacing: usize, margin: usize) -> Self {
        let (available, pitch) = (length + spacing - margin, cell + spacing);
        match available / pitch {
            1 => Self { cell, spacing: 0, margin, extrusion: 0, count: 1, remainder: length - margin - cell },
            count => Self { cell, spacing, margin, extrusion: 0, count, remainder: available % pitch },
        }
    }

    pub fn pitch(&self) -> usize {
        self.cell + self.spacing
    }

    pub fn cell_ranges(&self) -> impl Iterator<Item = Range<usize>> + Clone {
        (0..self.count).map(|index| self.margin + index * self.pitch()).map(|start| start..start + self.cell)
    }

    /// Returns the exclusive end of the last cell.
    pub fn end_offset(&self) -> usize {
        self.margin + self.count * self.pitch() - self.spacing
    }

    /// Returns `true` if `remainder` is a value that sheet packing tools produce.
    pub fn has_standard_remainder(&self) -> bool {
        [0, self.extrusion, self.margin, self.spacing, self.margin + self.spacing].contains(&self.remainder)
    }
}

/// Returns the candidate layouts of an axis.
pub fn enumerate_layouts(lines: &LineProfile, seams: &[f32], pixel_scale: usize) -> Vec<AxisLayout> {
    let length = lines.len();
    let content = lines.find_content_range(0..length).unwrap_or(0..length);
    let max_margin = (lines.run_ranges[content.start].end - 1).min(MAX_GAP);
    let max_unconfirmed_gap = MAX_UNCONFIRMED_GAP * pixel_scale.min(4);
    let mut candidates = enumerate_single_cell_layouts(lines, content.clone(), max_margin, max_unconfirmed_gap);
    let mut extruded_count = 0;
    for pitch in
        (MIN_PITCH..length).filter(|&pitch| pitch <= compute_max_pitch(pixel_scale) || length.is_multiple_of(pitch))
    {
        let folded = FoldedProfile::new(lines, pitch);
        for margin in 0..=max_margin.min(pitch - 1) {
            // With a smaller spacing, a second cell does not fit in the image.
            let min_spacing = (margin + 2 * pitch).saturating_sub(length);
            for spacing in min_spacing..=(pitch * 3 / 5).min(MAX_GAP) {
                let create_layout = || AxisLayout::new(length, pitch - spacing, spacing, margin);
                if folded
                    .is_plausible(margin, spacing, max_unconfirmed_gap, || create_layout().has_standard_remainder())
                {
                    let max_extrusion = if extruded_count < MAX_EXTRUDED_LAYOUTS { spacing / 2 } else { 0 };
                    // Only an extruded layout may have foreground in the margin.
                    let is_margin_valid = |&extrusion: &usize| extrusion > 0 || margin <= content.start;
                    if let Some(extrusion) =
                        folded.find_extrusion(margin, spacing, max_extrusion).filter(is_margin_valid)
                    {
                        candidates.push(AxisLayout { extrusion, ..create_layout() });
                        extruded_count += usize::from(extrusion > 0);
                    }
                }
            }
        }
        // A screenshot, or a sheet with a title, has foreground before its first complete cell.
        let strongest_seam = sum_by_phase(seams, pitch).into_iter().enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        let shifted_margin =
            strongest_seam.map(|(margin, _)| margin).filter(|&margin| margin > max_margin.min(content.start));
        candidates.extend(
            shifted_margin
                .filter(|margin| margin + 4 * pitch <= length)
                .map(|margin| AxisLayout::new(length, pitch, 0, margin)),
        );
    }
    for layout in infer_grid_line_layouts(lines) {
        candidates.extend((!candidates.contains(&layout)).then_some(layout));
    }
    candidates
}

/// Returns the layouts with one cell. `content` spans the first to the last non-blank line.
fn enumerate_single_cell_layouts(
    lines: &LineProfile,
    content: Range<usize>,
    max_margin: usize,
    max_unconfirmed_gap: usize,
) -> Vec<AxisLayout> {
    let length = lines.len();
    let create_layout = |cell: Range<usize>| AxisLayout::new(length, cell.len(), length, cell.start);
    let mut candidates = vec![create_layout(0..length)];
    for margin in 1..=max_margin.min(length / 3) {
        candidates.extend([create_layout(margin..length - margin), create_layout(margin..length)]);
    }
    for cell in [content.clone(), 0..content.end.next_multiple_of(16).min(length)] {
        candidates.extend(Some(create_layout(cell)).filter(|layout| !candidates.contains(layout)));
    }
    let repeated_lines = (lines.run_ranges[content.start].end - content.start)
        .min(content.end - lines.run_ranges[content.end - 1].start)
        - 1;
    for extrusion in 1..=repeated_lines.min(max_unconfirmed_gap).min(content.len() / 3) {
        let layout = create_layout(content.start + extrusion..content.end - extrusion);
        candidates.retain(|&other| other != layout);
        candidates.push(AxisLayout { extrusion, ..layout });
    }
    candidates
}

/// Returns the layouts that drawn grid lines imply, regardless of the sheet's other content.
///
/// The first interval between grid lines is one cell, or several packed cells if it is the only interval.
fn infer_grid_line_layouts(lines: &LineProfile) -> Vec<AxisLayout> {
    let length = lines.len();
    let margin = lines.grid_lines.first().filter(|band| band.start == 0).map_or(0, |band| band.end);
    let Some(gutter) = lines.grid_lines.iter().find(|band| band.start > 0) else { return Vec::new() };
    let available = gutter.start - margin;
    let packed = (MIN_PITCH..available).filter(|&cell| gutter.end == length && available.is_multiple_of(cell));
    let mut candidates: Vec<_> = packed.map(|cell| AxisLayout::new(length, cell, 0, margin)).collect();
    candidates.extend((available >= MIN_PITCH).then(|| AxisLayout::new(length, available, gutter.len(), margin)));
    candidates
}

/// A line profile summed modulo `pitch`. The vectors hold two periods, so that a gutter can wrap around.
struct FoldedProfile {
    pitch: usize,
    /// For each phase, the number of following lines that are blank in every period.
    blank_runs: Vec<usize>,
    /// The summed density at each phase.
    density: Vec<f32>,
    /// For each phase, the number of following lines that equal their predecessor in every period.
    repeated_runs: Vec<usize>,
}

impl FoldedProfile {
    fn new(lines: &LineProfile, pitch: usize) -> Self {
        let compute_runs_below = |sums: &[f32], ratio: f32| {
            let limit = ratio * sums.iter().sum::<f32>() / pitch as f32;
            let mut runs = vec![0; 2 * pitch + 1];
            for (phase, &sum) in (0..2 * pitch).rev().zip(sums.iter().rev().cycle()) {
                runs[phase] = if sum <= limit { runs[phase + 1] + 1 } else { 0 };
            }
            runs
        };
        let density = sum_by_phase(&lines.density, pitch);
        Self {
            pitch,
            blank_runs: compute_runs_below(&density, MAX_GUTTER_DENSITY),
            repeated_runs: compute_runs_below(&sum_by_phase(&lines.change_ratios, pitch), 0.0),
            density: density.repeat(2),
        }
    }

    /// Returns the smallest extrusion that leaves the gutters blank, or else the smallest that leaves them under
    /// `MAX_GUTTER_DENSITY`. Returns `None` if neither exists.
    fn find_extrusion(&self, margin: usize, spacing: usize, max_extrusion: usize) -> Option<usize> {
        let (start, end_offset) = (margin + self.pitch - spacing, margin + self.pitch);
        let mut feasible = (0..=self.repeated_runs[start].min(max_extrusion)).filter(|&extrusion| {
            self.repeated_runs[end_offset + 1 - extrusion] >= extrusion
                && self.blank_runs[start + extrusion] >= spacing - 2 * extrusion
        });
        let smallest = feasible.next()?;
        // The extruded copies of a sprite's few edge pixels can be under the density tolerance.
        let is_clean = |&extrusion: &usize| {
            self.density[start + extrusion..end_offset - extrusion].iter().all(|&density| density == 0.0)
        };
        std::iter::once(smallest).chain(feasible).find(is_clean).or(Some(smallest))
    }

    /// Returns `true` if the foreground or the image size supports the layout. This prunes the many feasible layouts of
    /// padded sprites.
    fn is_plausible(
        &self,
        margin: usize,
        spacing: usize,
        max_unconfirmed_gap: usize,
        has_standard_remainder: impl Fn() -> bool,
    ) -> bool {
        let cell = self.pitch - spacing;
        let (starts_in_content, ends_in_content) = (self.density[margin] > 0.0, self.density[margin + cell - 1] > 0.0);
        let is_narrow = margin.max(spacing) <= max_unconfirmed_gap;
        let is_conventional = cell.is_multiple_of(8) && (is_narrow || [0, spacing, spacing / 2].contains(&margin));
        margin + spacing == 0
            || (starts_in_content && (ends_in_content || spacing == 0))
            || (is_conventional && (starts_in_content || ends_in_content))
            || ((is_narrow || is_conventional) && has_standard_remainder())
    }
}
