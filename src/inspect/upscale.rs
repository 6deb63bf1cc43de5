//! Detects and reverses integer upscaling of pixel art.

use crate::bitmap::{Bitmap, Color};
use crate::geometry::{PixelOffset, PixelPoint, PixelSize};

const MAX_FACTOR: usize = 16;
/// Maximum fraction of colour changes inside a block, such as a cursor or a caption in a screenshot.
const MAX_OUTLIER_RATIO: f64 = 0.02;
/// With fewer changed lines, a few flat shapes could align by chance.
const MIN_CHANGED_LINES: usize = 6;

/// The integer upscaling applied to an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Upscale {
    /// Side of one source pixel in image pixels; 1 if the image is not upscaled.
    pub factor: i32,
    /// Offset of the first complete source pixel. Less than `factor`, and zero unless the image was cropped.
    pub phase: PixelOffset,
}

impl Upscale {
    /// No upscaling.
    pub const NONE: Self = Self { factor: 1, phase: PixelOffset::new(0, 0) };

    /// Finds the largest factor for which each block of `bitmap` has a single colour.
    pub fn from_bitmap(bitmap: &Bitmap) -> Self {
        let [columns, rows] = count_line_changes(bitmap);
        let changed_line_count = columns.iter().chain(&rows).filter(|&&count| count > 0).count();
        let try_factor = |factor: usize| {
            let phase = PixelOffset::new(find_phase(&columns, factor)?, find_phase(&rows, factor)?);
            let count_adjacent_changes = |changes: &[u32]| {
                changes.iter().zip(changes.iter().skip(factor)).filter(|(a, b)| **a > 0 && **b > 0).count()
            };
            (count_adjacent_changes(&columns) + count_adjacent_changes(&rows) >= changed_line_count / 3)
                .then_some(Self { factor: factor as i32, phase })
        };
        (2..=MAX_FACTOR)
            .rev()
            .filter(|_| changed_line_count >= MIN_CHANGED_LINES)
            .find_map(try_factor)
            .unwrap_or(Self::NONE)
    }

    /// Returns the size that [`Self::downscale_bitmap`] produces for an image of `size`.
    pub fn compute_original_size(&self, size: PixelSize) -> PixelSize {
        let factor = self.factor.max(1);
        (size + self.compute_crop_offset().to_size() + PixelSize::splat(factor - 1)) / factor
    }

    /// Returns `bitmap` at its original resolution. Source pixels that are partly cropped are kept.
    pub fn downscale_bitmap(&self, bitmap: &Bitmap) -> Bitmap {
        let factor = self.factor.max(1);
        let center_offset = PixelOffset::splat(factor / 2) - self.compute_crop_offset();
        let last = bitmap.bounds().max - PixelOffset::one();
        Bitmap::from_fn(self.compute_original_size(bitmap.size()), |position| {
            bitmap.get((position * factor + center_offset).clamp(PixelPoint::zero(), last)).unwrap_or(Color::CLEAR)
        })
    }

    /// Returns how many image pixels of the first source pixel were cropped, on each axis.
    fn compute_crop_offset(&self) -> PixelOffset {
        self.phase.map(|phase| (-phase).rem_euclid(self.factor.max(1)))
    }
}

/// Counts, for each column and each row, the pixels that differ from the previous line.
fn count_line_changes(bitmap: &Bitmap) -> [Vec<u32>; 2] {
    let to_bits = |color: Color| bytemuck::cast::<_, u32>(color.keyed(None));
    let count_difference = |a: Color, b: Color| u32::from(to_bits(a) != to_bits(b));
    let mut columns = vec![0; bitmap.size().width as usize];
    for row in bitmap.rows() {
        for ((count, &left), &right) in columns.iter_mut().skip(1).zip(row).zip(&row[1..]) {
            *count += count_difference(left, right);
        }
    }
    let pairs = bitmap.rows().zip(bitmap.rows().skip(1));
    let rows = pairs.map(|(above, below)| above.iter().zip(below).map(|(&a, &b)| count_difference(a, b)).sum());
    [columns, std::iter::once(0).chain(rows).collect()]
}

/// Returns the offset modulo `factor` at which nearly all `changes` occur, or `None` if there is none.
fn find_phase(changes: &[u32], factor: usize) -> Option<i32> {
    let sum_at_phase =
        |phase: usize| changes.iter().skip(phase).step_by(factor).map(|&count| f64::from(count)).sum::<f64>();
    let total: f64 = (0..factor).map(sum_at_phase).sum();
    (0..factor).find(|&phase| sum_at_phase(phase) >= total * (1.0 - MAX_OUTLIER_RATIO)).map(|phase| phase as i32)
}
