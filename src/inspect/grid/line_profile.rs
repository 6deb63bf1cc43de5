//! Per-line statistics of one axis.
//!
//! Line `i` is a row of the plane. Border `i` lies between lines `i - 1` and `i`.

use std::ops::Range;

use super::plane::BACKGROUND;
use crate::bitmap::Bitmap;
use crate::inspect::mask::find_runs;

/// Prefix sums, for range sums in constant time.
pub struct PrefixSums(Vec<f64>);

impl PrefixSums {
    pub fn new(values: impl Iterator<Item = f32>) -> Self {
        let sums = values.scan(0.0, |sum, value| {
            *sum += f64::from(value);
            Some(*sum)
        });
        Self(std::iter::once(0.0).chain(sums).collect())
    }

    /// Returns the sum over `range`, clamped to the number of values.
    pub fn sum_range(&self, range: Range<usize>) -> f32 {
        let prefix_sum = |index: usize| self.0[index.min(self.0.len() - 1)];
        (prefix_sum(range.end) - prefix_sum(range.start)) as f32
    }
}

pub struct LineProfile {
    /// Fraction of foreground pixels in each line. Zero for a grid line.
    pub density: Vec<f32>,
    pub density_sums: PrefixSums,
    /// Prefix counts of the blank lines.
    pub blank_counts: PrefixSums,
    /// Ranges of consecutive drawn grid lines.
    pub grid_lines: Vec<Range<usize>>,
    /// Prefix counts of the grid lines.
    pub grid_line_counts: PrefixSums,
    /// Fraction of each border with foreground on both sides.
    pub crossing_ratios: Vec<f32>,
    /// Fraction of each border where the colour changes.
    pub change_ratios: Vec<f32>,
    /// For each line, the run of identical lines that contains it.
    pub run_ranges: Vec<Range<usize>>,
    /// For each line, the index of the first non-blank line at or after it.
    next_content: Vec<usize>,
    /// For each border, the exclusive end of the last non-blank line before it.
    previous_content: Vec<usize>,
}

impl LineProfile {
    /// Profiles the rows of `plane`. `grid_line_rows` and `grid_line_columns` mark its drawn grid lines.
    pub fn from_plane(plane: &Bitmap<u32>, grid_line_rows: &[bool], grid_line_columns: &[bool]) -> Self {
        let line_length = plane.size().width as f32;
        let compute_overlap = |a: &[u32], b: &[u32]| {
            let pixels = a.iter().zip(b).zip(grid_line_columns);
            pixels
                .map(|((&a, &b), &is_grid_line)| u32::from((a != BACKGROUND) & (b != BACKGROUND) & !is_grid_line))
                .sum::<u32>() as f32
                / line_length
        };
        let density: Vec<f32> = plane
            .rows()
            .zip(grid_line_rows)
            .map(|(line, &is_grid_line)| if is_grid_line { 0.0 } else { compute_overlap(line, line) })
            .collect();
        let (mut crossing_ratios, mut change_ratios) = (vec![0.0], vec![0.0]);
        for ((prefix_sum, after), density) in plane.rows().zip(plane.rows().skip(1)).zip(density.windows(2)) {
            crossing_ratios.push(compute_overlap(prefix_sum, after).min(density[0]).min(density[1]));
            change_ratios
                .push(prefix_sum.iter().zip(after).map(|(a, b)| u32::from(a != b)).sum::<u32>() as f32 / line_length);
        }
        let mut next_content = vec![density.len(); density.len() + 1];
        let mut previous_content = vec![0; density.len() + 1];
        for (forward, backward) in (0..density.len()).zip((0..density.len()).rev()) {
            next_content[backward] = if density[backward] > 0.0 { backward } else { next_content[backward + 1] };
            previous_content[forward + 1] =
                if density[forward] > 0.0 { forward + 1 } else { previous_content[forward] };
        }
        let mut run_ranges = Vec::with_capacity(density.len());
        for length in change_ratios.chunk_by(|_, &ratio| ratio == 0.0).map(<[f32]>::len) {
            run_ranges.extend(std::iter::repeat_n(run_ranges.len()..run_ranges.len() + length, length));
        }
        let density_sums = PrefixSums::new(density.iter().copied());
        let blank_counts = PrefixSums::new(density.iter().map(|&density| f32::from(density == 0.0)));
        let grid_line_counts = PrefixSums::new(grid_line_rows.iter().map(|&is_grid_line| f32::from(is_grid_line)));
        Self {
            density,
            density_sums,
            blank_counts,
            grid_lines: find_runs(grid_line_rows).collect(),
            grid_line_counts,
            crossing_ratios,
            change_ratios,
            run_ranges,
            next_content,
            previous_content,
        }
    }

    pub fn len(&self) -> usize {
        self.density.len()
    }

    /// Trims the blank lines from both ends of `range`. Returns `None` if all its lines are blank.
    pub fn find_content_range(&self, range: Range<usize>) -> Option<Range<usize>> {
        let content = *self.next_content.get(range.start)?..*self.previous_content.get(range.end)?;
        (!content.is_empty()).then_some(content)
    }

    /// Returns the lengths of the runs of identical non-blank lines.
    pub fn compute_run_lengths(&self) -> Vec<usize> {
        let starts: Vec<usize> = (1..self.len()).filter(|&border| self.change_ratios[border] > 0.0).collect();
        starts
            .array_windows()
            .filter(|&&[start, _]| self.density[start] > 0.0)
            .map(|[start, end]| end - start)
            .collect()
    }
}

/// Returns the side of one source pixel in image pixels. Unlike `Upscale::from_bitmap`, it tolerates gutters added
/// after upscaling.
pub fn detect_pixel_scale(axes: [&LineProfile; 2]) -> usize {
    let run_lengths: Vec<usize> = axes.into_iter().flat_map(LineProfile::compute_run_lengths).collect();
    let compute_ratio = |predicate: &dyn Fn(usize) -> bool| {
        run_lengths.iter().filter(|&&run| predicate(run)).count() as f32 / run_lengths.len() as f32
    };
    let is_matching_scale =
        |&scale: &usize| compute_ratio(&|run| run < scale) < 0.05 && compute_ratio(&|run| run == scale) > 0.4;
    (2..=16).rev().find(is_matching_scale).unwrap_or(1)
}
