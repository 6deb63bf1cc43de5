//! The measurements of one axis, shared by all its candidate layouts.

use std::ops::Range;

use super::line_profile::LineProfile;
use super::periodicity::Periodicity;

/// All measurements of one axis.
pub struct AxisProfile {
    pub lines: LineProfile,
    pub seams: Vec<f32>,
    pub periodicity: Periodicity,
    pub pixel_scale: usize,
    /// Sum of the energy of all seams.
    pub total_seam_energy: f32,
    /// Mean foreground density of the non-blank lines.
    pub mean_density: f32,
    /// Lengths of the runs of identical non-blank lines, in ascending order.
    run_lengths: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
pub struct RunningMean {
    pub sum: f32,
    pub count: f32,
}

impl RunningMean {
    pub fn add_sample(&mut self, value: f32) {
        *self = Self { sum: self.sum + value, count: self.count + 1.0 };
    }

    pub fn mean(self) -> f32 {
        self.sum / self.count.max(1.0)
    }

    /// Returns the mean shrunk towards zero, more strongly when there are few samples.
    pub fn shrunk_mean(self) -> f32 {
        self.sum / (self.count + 1.5)
    }
}

/// Returns the square of a positive `seam`, so that one strong seam outweighs many weak ones.
pub fn compute_seam_energy(seam: f32) -> f32 {
    seam.max(0.0).powi(2)
}

impl AxisProfile {
    pub fn new(lines: LineProfile, seams: Vec<f32>, periodicity: Periodicity, pixel_scale: usize) -> Self {
        let all_lines = 0..lines.len();
        let occupied_line_count = lines.len() as f32 - lines.blank_counts.sum_range(all_lines.clone());
        let mean_density = (lines.density_sums.sum_range(all_lines) / occupied_line_count.max(1.0)).max(f32::EPSILON);
        let mut run_lengths = lines.compute_run_lengths();
        run_lengths.sort_unstable();
        let total_seam_energy = seams.iter().copied().map(compute_seam_energy).sum();
        Self { lines, seams, periodicity, pixel_scale, total_seam_energy, mean_density, run_lengths }
    }

    /// Returns the mean seam strength of the two sides of `gutter`.
    pub fn compute_gutter_seam(&self, gutter: &Range<usize>) -> f32 {
        self.seams[gutter.start].midpoint(self.seams[gutter.end])
    }

    /// Returns the negative log probability that a run of identical lines has at least `length` lines.
    pub fn compute_run_surprisal(&self, length: usize) -> f32 {
        let longer_run_count = self.run_lengths.len() - self.run_lengths.partition_point(|&run| run < length);
        ((self.run_lengths.len() + 1) as f32 / (longer_run_count + 1) as f32).ln()
    }
}
