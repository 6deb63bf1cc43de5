//! Phase-independent periodicity of an axis at each pitch.

use super::line_profile::LineProfile;
use crate::bitmap::Bitmap;

/// Minimum candidate pitch, in image pixels.
pub const MIN_PITCH: usize = 4;
/// Maximum candidate pitch, in source pixels. Longer pitches are tried only if they divide the image size.
const MAX_PITCH: usize = 384;
const JPEG_BLOCK_SIDE: usize = 8;
/// Approximate number of edges sampled for the autocorrelation.
const AUTOCORRELATION_SAMPLES: usize = 3000;

/// Returns `MAX_PITCH` in image pixels for `pixel_scale`, which is capped at 4.
pub fn compute_max_pitch(pixel_scale: usize) -> usize {
    MAX_PITCH * pixel_scale.min(4)
}

/// One periodicity metric, indexed by pitch.
pub struct Periodogram {
    values: Vec<f32>,
    max_value: f32,
}

impl Periodogram {
    fn new(values: Vec<f32>) -> Self {
        Self { max_value: values.iter().skip(MIN_PITCH).copied().fold(0.0, f32::max), values }
    }

    /// Zeroes the pitches up to the JPEG block size, at which any JPEG image is periodic.
    fn suppress_jpeg_pitches(mut self) -> Self {
        for value in self.values.iter_mut().take(JPEG_BLOCK_SIDE + 1) {
            *value = 0.0;
        }
        Self::new(self.values)
    }

    pub fn get_value(&self, pitch: usize) -> f32 {
        self.values.get(pitch).copied().unwrap_or(0.0)
    }

    /// Divides `value` by the maximum plus a small constant, so that a uniformly low periodogram stays low.
    pub fn normalize_value(&self, value: f32) -> f32 {
        value / (self.max_value + 0.03)
    }

    /// Returns the maximum value among the proper divisors of `pitch`.
    pub fn find_divisor_max(&self, pitch: usize) -> f32 {
        let divisor = (2..=(pitch / MIN_PITCH).min(16)).filter(|&divisor| pitch.is_multiple_of(divisor));
        divisor.map(|divisor| self.get_value(pitch / divisor)).fold(0.0, f32::max)
    }

    /// Returns how much the maximum value at 2, 3 or 4 times `pitch` exceeds the value at `pitch`, or 0.
    pub fn compute_multiple_gain(&self, pitch: usize) -> f32 {
        (2..=4).map(|factor| self.get_value(pitch * factor) - self.get_value(pitch)).fold(0.0, f32::max)
    }
}

pub struct Periodicity {
    /// Fraction of the seam variance that each pitch explains.
    pub seams: Periodogram,
    /// Fraction of the density variance that each pitch explains.
    pub density: Periodogram,
    /// Fraction of the edges that recur with the same colours one pitch later.
    pub autocorrelation: Periodogram,
    /// For each pitch, the number of lines that the foreground spans when all periods are superimposed.
    spans: Vec<usize>,
}

impl Periodicity {
    /// Measures the axis that runs along the rows of `plane`.
    pub fn from_profile(
        plane: &Bitmap<u32>,
        lines: &LineProfile,
        seams: &[f32],
        pixel_scale: usize,
        is_possibly_lossy: bool,
    ) -> Self {
        let max_pitch = compute_max_pitch(pixel_scale);
        let content = lines.find_content_range(0..lines.len()).unwrap_or_default();
        let seams = &seams[content.clone()];
        let density: Vec<f32> = lines.density[content].iter().map(|density| density.sqrt()).collect();
        let edge_count = lines.change_ratios.iter().sum::<f32>() * plane.size().height as f32;
        let periodograms = [
            compute_explained_variance(seams, max_pitch),
            compute_explained_variance(&density, max_pitch),
            compute_autocorrelation(plane, edge_count as usize, max_pitch),
        ];
        let [seams, density, autocorrelation] = periodograms
            .map(|periodogram| if is_possibly_lossy { periodogram.suppress_jpeg_pitches() } else { periodogram });
        Self {
            seams,
            density,
            autocorrelation,
            spans: (0..=max_pitch.min(lines.len())).map(|pitch| compute_folded_span(&lines.density, pitch)).collect(),
        }
    }

    /// Returns `true` if a pitch within 1/8 of `pitch` has a smaller span, which means that sprites drift across the
    /// cells.
    pub fn has_drift(&self, pitch: usize) -> bool {
        let mut similar = self.spans.iter().enumerate().skip(pitch - pitch / 8).take(pitch / 8 * 2 + 1);
        self.spans
            .get(pitch)
            .is_some_and(|&current_span| similar.any(|(other_pitch, &span)| span < current_span.min(other_pitch)))
    }
}

/// Returns the sums of `values` grouped by index modulo `pitch`.
pub fn sum_by_phase(values: &[f32], pitch: usize) -> Vec<f32> {
    let mut sums = vec![0.0; pitch];
    for period in values.chunks(pitch) {
        for (sum, value) in sums.iter_mut().zip(period) {
            *sum += value;
        }
    }
    sums
}

fn compute_folded_span(density: &[f32], pitch: usize) -> usize {
    let two_periods = sum_by_phase(density, pitch.max(1)).repeat(2);
    pitch.saturating_sub(two_periods.split(|&density| density > 0.0).map(<[f32]>::len).max().unwrap_or(0))
}

/// Returns, for each pitch up to `max_pitch`, the adjusted R² of a model with one mean per phase.
fn compute_explained_variance(values: &[f32], max_pitch: usize) -> Periodogram {
    let length = values.len();
    let mean = values.iter().sum::<f32>() / length.max(1) as f32;
    let centered: Vec<f32> = values.iter().map(|value| value - mean).collect();
    let total = centered.iter().map(|value| value * value).sum::<f32>();
    let compute_r_squared = |pitch: usize| {
        if pitch < 2 || pitch * 3 > length * 2 || total < 1e-3 {
            return 0.0;
        }
        let count_periods = |phase: usize| (length - phase).div_ceil(pitch) as f32;
        let explained: f32 = sum_by_phase(&centered, pitch)
            .iter()
            .enumerate()
            .map(|(phase, sum)| sum * sum / count_periods(phase))
            .sum();
        (1.0 - (1.0 - explained / total) * (length - 1) as f32 / (length - pitch) as f32).max(0.0)
    };
    Periodogram::new((0..=max_pitch.min(length)).map(compute_r_squared).collect())
}

fn compute_autocorrelation(plane: &Bitmap<u32>, edge_count: usize, max_pitch: usize) -> Periodogram {
    let lags = max_pitch.min(plane.size().width as usize) + 1;
    let (mut matches, mut trials) = (vec![0_u32; lags], vec![0_u32; lags]);
    let stride = (edge_count / AUTOCORRELATION_SAMPLES) | 1;
    // Each row starts one pixel later, so that all columns are sampled equally.
    let starts =
        plane.rows().enumerate().flat_map(|(y, row)| (y % stride..row.len() - 1).step_by(stride).map(|x| &row[x..]));
    for pixels in starts.filter(|pixels| pixels[0] != pixels[1]) {
        for (((matches, trials), &a), &b) in matches.iter_mut().zip(&mut trials).zip(pixels).zip(&pixels[1..]) {
            *matches += u32::from((a == pixels[0]) & (b == pixels[1]));
            *trials += 1;
        }
    }
    // Additive smoothing lowers the estimate for long lags, which have few trials.
    let smoothing = trials[0] as f32 * 0.2 + 1.0;
    Periodogram::new(
        matches.iter().zip(&trials).map(|(&matches, &trials)| matches as f32 / (trials as f32 + smoothing)).collect(),
    )
}
