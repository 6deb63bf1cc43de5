//! The colour histogram of an image, and colour metrics.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::bitmap::{Bitmap, Color};

/// Pixels with a lower alpha are treated as invisible residue from soft brushes.
pub const MIN_VISIBLE_ALPHA: u8 = 8;
/// Above this many colours the hash table no longer fits the CPU cache, and sorting the pixels is faster.
const MAX_HASHED_COLORS: usize = 1 << 12;

/// One colour of an image and its pixel count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Swatch {
    /// The colour. Fully transparent pixels are normalized to [`Color::CLEAR`].
    pub color: Color,
    /// Number of pixels with this colour.
    pub count: usize,
}

/// The colours of an image in descending order of frequency.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Palette {
    swatches: Vec<Swatch>,
    transparent_count: usize,
    pixel_count: usize,
}

impl Palette {
    /// Counts the colours of `bitmap`.
    pub fn from_bitmap(bitmap: &Bitmap) -> Self {
        Self::from_pixels(bitmap.pixels())
    }

    pub(crate) fn from_pixels(pixels: &[Color]) -> Self {
        let to_bits = |color: &Color| bytemuck::cast::<_, u32>(color.keyed(None));
        let to_swatch = |(bits, count)| Swatch { color: bytemuck::cast::<u32, _>(bits), count };
        let mut counts = FxHashMap::<u32, usize>::default();
        let fits_hash_table = pixels.chunk_by(|a, b| a == b).all(|run| {
            *counts.entry(to_bits(&run[0])).or_default() += run.len();
            counts.len() <= MAX_HASHED_COLORS
        });
        let mut swatches: Vec<Swatch>;
        if fits_hash_table {
            swatches = counts.into_iter().map(to_swatch).collect();
            swatches.sort_unstable_by_key(|swatch| (Reverse(swatch.count), to_bits(&swatch.color)));
        } else {
            let sorted = radix_sort(pixels.iter().map(to_bits).collect());
            let count_runs = || sorted.chunk_by(|a, b| a == b).map(|run| to_swatch((run[0], run.len())));
            // In noise or a photograph most colours occur once, and those are already sorted.
            swatches = count_runs().filter(|swatch| swatch.count > 1).collect();
            swatches.sort_by_key(|swatch| Reverse(swatch.count));
            swatches.extend(count_runs().filter(|swatch| swatch.count == 1));
        }
        let frequent_swatches = swatches.iter().take_while(|swatch| swatch.count * 200 > pixels.len());
        let transparent_count =
            frequent_swatches.filter(|swatch| swatch.color.a < MIN_VISIBLE_ALPHA).map(|swatch| swatch.count).sum();
        Self { swatches, transparent_count, pixel_count: pixels.len() }
    }

    /// Returns the colours in descending order of frequency.
    pub fn swatches(&self) -> &[Swatch] {
        &self.swatches
    }

    /// Returns the number of pixels that have `color`.
    pub fn count_pixels(&self, color: Color) -> usize {
        self.swatches.iter().find(|swatch| swatch.color == color).map_or(0, |swatch| swatch.count)
    }

    /// Returns `true` if a transparent colour covers more than 0.5% of the image.
    pub(crate) fn has_alpha(&self) -> bool {
        self.transparent_count > 0
    }

    /// Returns the number of transparent pixels, ignoring colours that cover at most 0.5% of the image.
    pub(crate) fn transparent_count(&self) -> usize {
        self.transparent_count
    }

    /// Returns `true` if the image is opaque and has as many colours as a photograph, a painting or a JPEG file.
    pub(crate) fn is_continuous_tone(&self) -> bool {
        let is_grey = self.swatches.iter().all(|Swatch { color, .. }| color.r == color.g && color.g == color.b);
        self.swatches.len() > if is_grey { 48 } else { 3000 } && !self.has_alpha()
    }

    /// Returns `true` if the image may have JPEG artifacts. The colour count threshold is lower for small images.
    pub(crate) fn is_possibly_lossy(&self) -> bool {
        self.is_continuous_tone() || (self.swatches.len() > (self.pixel_count / 8).max(256) && !self.has_alpha())
    }
}

/// Sorts `values` in linear time with a least-significant-byte radix sort.
fn radix_sort(mut values: Vec<u32>) -> Vec<u32> {
    let mut scratch = vec![0; values.len()];
    let varying_bits = values.iter().fold(0, |varying_bits, value| varying_bits | (value ^ values[0]));
    for shift in [0, 8, 16, 24].into_iter().filter(|shift| varying_bits >> shift & 0xff != 0) {
        let digit = |value: u32| usize::from((value >> shift) as u8);
        let mut offsets = [0; 256];
        for &value in values.iter() {
            offsets[digit(value)] += 1;
        }
        offsets.iter_mut().fold(0, |start, offset| start + std::mem::replace(offset, start));
        for &value in &values {
            scratch[offsets[digit(value)]] = value;
            offsets[digit(value)] += 1;
        }
        std::mem::swap(&mut values, &mut scratch);
    }
    values
}

/// Returns the maximum per-channel difference between `a` and `b`.
#[inline]
pub fn color_distance(a: Color, b: Color) -> u8 {
    a.r.abs_diff(b.r).max(a.g.abs_diff(b.g)).max(a.b.abs_diff(b.b)).max(a.a.abs_diff(b.a))
}

/// Returns `true` if `color` is at least half opaque after applying `key`, which excludes backgrounds and shadows.
#[inline]
pub fn is_solid(color: Color, key: Option<Color>) -> bool {
    color.keyed(key).a >= 128
}

/// Returns the BT.601 luma of `color`.
pub fn compute_luma(color: Color) -> u8 {
    ((77 * u32::from(color.r) + 150 * u32::from(color.g) + 29 * u32::from(color.b)) >> 8) as u8
}
