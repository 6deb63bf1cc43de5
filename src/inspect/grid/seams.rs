//! Seam strength: how likely each border between two lines is to separate unrelated images.

use super::line_profile::LineProfile;
use crate::bitmap::Bitmap;
use crate::inspect::mask::{find_runs, find_set_indices};

/// Smaller channel differences are treated as shading or compression noise.
const NOISE_THRESHOLD: u8 = 6;
/// Typical upper bound of the channel difference between JPEG blocks.
const JPEG_NOISE_THRESHOLD: u8 = 12;
/// Larger channel differences are clamped to this value.
const MAX_EDGE_STEP: u8 = 48;
/// Minimum length of a straight edge, in source pixels.
const MIN_STRAIGHT_RUN: usize = 6;
/// Number of borders on each side that form the baseline of a seam.
const BASELINE_RADIUS: usize = 4;
/// Approximate number of colour changes sampled per border.
const SAMPLES_PER_BORDER: usize = 320;

/// Log counts of adjacent colour pairs in the image. A rare pair suggests a border between different images.
pub struct ColorCooccurrence {
    pair_log_counts: Vec<u32>,
    color_log_counts: Vec<u32>,
}

impl ColorCooccurrence {
    const PAIR_BITS: u32 = 17;
    const COLOR_BITS: u32 = 13;

    pub fn from_planes(planes: [(&Bitmap<u32>, &LineProfile); 2]) -> Self {
        let mut cooccurrence =
            Self { pair_log_counts: vec![0; 1 << Self::PAIR_BITS], color_log_counts: vec![0; 1 << Self::COLOR_BITS] };
        for (plane, lines) in planes {
            let stride = compute_sample_stride(plane, lines);
            for (before, after) in plane.rows().zip(plane.rows().skip(1)) {
                // Count a run of the same pair once, so that a long seam does not make its own pair frequent.
                let mut is_new: Vec<bool> = before.iter().zip(after).map(|(a, b)| a != b).collect();
                let pairs = || before.iter().zip(after);
                for ((is_new, (a, b)), (last_a, last_b)) in
                    is_new[1..].iter_mut().zip(before[1..].iter().zip(&after[1..])).zip(pairs())
                {
                    *is_new &= (a != last_a) | (b != last_b);
                }
                for x in find_set_indices(&is_new).step_by(stride) {
                    let (a, b, pair_bucket) = Self::compute_buckets(before[x], after[x]);
                    cooccurrence.color_log_counts[a] += 1;
                    cooccurrence.color_log_counts[b] += 1;
                    cooccurrence.pair_log_counts[pair_bucket] += 1;
                }
            }
        }
        for count in cooccurrence.color_log_counts.iter_mut().chain(&mut cooccurrence.pair_log_counts) {
            *count = (*count | 1).ilog2();
        }
        cooccurrence
    }

    /// Returns the hash buckets of `a`, `b` and the pair. Similar colours share a bucket, so painted images also have
    /// frequent pairs.
    #[inline]
    fn compute_buckets(a: u32, b: u32) -> (usize, usize, usize) {
        let [a, b] = [a, b].map(|color| (color & 0x80f0_f0f0).wrapping_mul(0x9e37_79b1) >> (32 - Self::COLOR_BITS));
        let pair_bucket = (a.min(b) << Self::COLOR_BITS | a.max(b)).wrapping_mul(0x85eb_ca6b) >> (32 - Self::PAIR_BITS);
        (a as usize, b as usize, pair_bucket as usize)
    }

    /// Returns the surprisal of `a` next to `b` in bits, minus a baseline of 2 bits.
    #[inline]
    fn compute_surprisal(&self, a: u32, b: u32) -> u32 {
        let (a, b, pair_bucket) = Self::compute_buckets(a, b);
        self.color_log_counts[a].min(self.color_log_counts[b]).saturating_sub(self.pair_log_counts[pair_bucket] + 2)
    }
}

/// Returns each border's log ratio to its neighbours, averaged over three metrics: isolated colour steps, long straight
/// edges and rare colour pairs.
pub fn compute_seams(
    plane: &Bitmap<u32>,
    lines: &LineProfile,
    cooccurrence: &ColorCooccurrence,
    pixel_scale: usize,
    is_possibly_lossy: bool,
) -> Vec<f32> {
    let noise = if is_possibly_lossy { JPEG_NOISE_THRESHOLD } else { 0 };
    let stride = compute_sample_stride(plane, lines);
    let rows: Vec<&[u32]> = plane.rows().collect();
    // Skip repeated lines, so that upscaled and extruded images score like the original.
    let borders: Vec<usize> = (1..lines.len()).filter(|&border| lines.change_ratios[border] > 0.0).collect();
    let compute_steps = |index: usize| match borders.get(index) {
        Some(&border) => rows[border - 1]
            .iter()
            .zip(rows[border])
            .map(|(&a, &b)| compute_color_step(a, b).saturating_sub(noise))
            .collect(),
        None => vec![0; plane.size().width as usize],
    };
    let (mut before, mut current) = (compute_steps(usize::MAX), compute_steps(0));
    let mut metrics = Vec::with_capacity(borders.len());
    for (index, &border) in borders.iter().enumerate() {
        let after = compute_steps(index + 1);
        let isolated_steps = (current.iter().zip(&before).zip(&after)).map(|((&current, &before), &after)| {
            u32::from(current.saturating_sub(before.max(after)).min(MAX_EDGE_STEP))
        });
        let threshold_mask = |threshold: u8| Vec::from_iter(current.iter().map(|&step| step > threshold));
        let (is_step, is_edge) = (threshold_mask(NOISE_THRESHOLD), threshold_mask(NOISE_THRESHOLD * 2));
        let straight_runs = find_runs(&is_edge)
            .map(|run| run.len())
            .map(|run| run * usize::from(run >= MIN_STRAIGHT_RUN * pixel_scale));
        let surprisals = find_set_indices(&is_step)
            .step_by(stride)
            .map(|x| cooccurrence.compute_surprisal(rows[border - 1][x], rows[border][x]));
        metrics.push([
            isolated_steps.sum::<u32>() as f32 / f32::from(MAX_EDGE_STEP),
            straight_runs.sum::<usize>() as f32,
            surprisals.sum::<u32>() as f32 * stride as f32,
        ]);
        (before, current) = (current, after);
    }

    let mut seams = vec![0.0; lines.len() + 1];
    for metric_index in 0..3 {
        let floor = 0.15 * metrics.iter().map(|metrics| metrics[metric_index]).sum::<f32>()
            / metrics.len().max(1) as f32
            + pixel_scale as f32;
        for (index, &border) in borders.iter().enumerate() {
            let window = index.saturating_sub(BASELINE_RADIUS)..metrics.len().min(index + BASELINE_RADIUS + 1);
            let neighbor_count = (window.len() - 1).max(1) as f32;
            let window_sum = metrics[window].iter().map(|metrics| (metrics[metric_index] + floor).ln()).sum::<f32>();
            let log_value = (metrics[index][metric_index] + floor).ln();
            seams[border] += (log_value - (window_sum - log_value) / neighbor_count).clamp(-0.5, 2.0) / 3.0;
        }
    }
    seams
}

/// Returns the stride that samples about `SAMPLES_PER_BORDER` colour changes per border.
fn compute_sample_stride(plane: &Bitmap<u32>, lines: &LineProfile) -> usize {
    let changes = lines.change_ratios.iter().sum::<f32>() / lines.len() as f32 * plane.size().width as f32;
    1 + changes as usize / SAMPLES_PER_BORDER
}

#[inline]
fn compute_color_step(a: u32, b: u32) -> u8 {
    let (a, b) = (a.to_le_bytes(), b.to_le_bytes());
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2])).max(a[3].abs_diff(b[3]))
}
