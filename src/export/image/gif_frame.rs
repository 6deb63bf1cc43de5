//! Converts images to indexed GIF frames, as deltas from the previous frame where possible.

use std::borrow::Cow;

use gif::Frame;
use rustc_hash::FxHashMap;

use super::pixel_ops::PremultipliedBitmap;

/// NeuQuant speed, from 1 (best quality) to 30 (fastest). Used only for frames with more than 256 colours.
const QUANTIZER_SPEED: i32 = 10;
const TRANSPARENT: u32 = 0;

/// An image with 1-bit alpha: each pixel is [`TRANSPARENT`] or the packed bytes of an opaque colour.
pub struct GifImage {
    width: usize,
    pixels: Vec<u32>,
}

impl GifImage {
    pub fn new(image: &PremultipliedBitmap) -> Self {
        let pixels = image.pixels().iter().map(|pixel| pixel.straight());
        let pixels =
            pixels.map(
                |color| if color.a < 128 { TRANSPARENT } else { u32::from_ne_bytes([color.r, color.g, color.b, 255]) },
            );
        Self { width: image.size().width as usize, pixels: pixels.collect() }
    }

    pub fn to_full_frame(&self) -> Frame<'static> {
        self.to_indexed_frame(self.pixels.iter().copied()).unwrap_or_else(|| {
            let (mut bytes, empty_frame) = (bytemuck::cast_slice(&self.pixels).to_vec(), self.create_empty_frame());
            Frame::from_rgba_speed(empty_frame.width, empty_frame.height, &mut bytes, QUANTIZER_SPEED)
        })
    }

    /// Returns a frame of the pixels that differ from `previous`. Returns `None` if a pixel becomes transparent or the
    /// changes have more than 256 colours.
    pub fn to_delta_frame(&self, previous: &Self) -> Option<Frame<'static>> {
        let pairs = self.pixels.iter().zip(&previous.pixels);
        let has_cleared_pixel =
            pairs.clone().fold(false, |found, (&new, &old)| found | (new == TRANSPARENT && old != TRANSPARENT));
        (!has_cleared_pixel)
            .then(|| self.to_indexed_frame(pairs.map(|(&new, &old)| if new == old { TRANSPARENT } else { new })))?
    }

    fn create_empty_frame(&self) -> Frame<'static> {
        let height = self.pixels.len() / self.width.max(1);
        Frame { width: self.width as u16, height: height as u16, ..Frame::default() }
    }

    /// Builds a frame with an exact palette. Returns `None` if `pixels` has more than 256 colours.
    fn to_indexed_frame(&self, pixels: impl Iterator<Item = u32>) -> Option<Frame<'static>> {
        let (mut index_by_color, mut palette, mut last_lookup) = (FxHashMap::default(), Vec::new(), None);
        let mut indices = Vec::with_capacity(self.pixels.len());
        for pixel in pixels {
            let index = match last_lookup
                .filter(|&(color, _)| color == pixel)
                .map(|(_, index)| index)
                .or_else(|| index_by_color.get(&pixel).copied())
            {
                Some(index) => index,
                None => {
                    let index = u8::try_from(index_by_color.len()).ok()?;
                    palette.extend(&pixel.to_ne_bytes()[..3]);
                    *index_by_color.entry(pixel).or_insert(index)
                }
            };
            last_lookup = Some((pixel, index));
            indices.push(index);
        }
        let transparent = index_by_color.get(&TRANSPARENT).copied();
        Some(Frame { buffer: Cow::Owned(indices), palette: Some(palette), transparent, ..self.create_empty_frame() })
    }
}

/// Upscales `frame` by `scale` on both axes with nearest-neighbour sampling.
pub fn upscale_frame(frame: Frame<'static>, scale: u16) -> Frame<'static> {
    if scale == 1 {
        return frame;
    }
    let factor = usize::from(scale);
    let rows = frame.buffer.chunks(usize::from(frame.width).max(1)).flat_map(|row| std::iter::repeat_n(row, factor));
    let buffer = rows.flatten().flat_map(|&index| std::iter::repeat_n(index, factor)).collect();
    Frame { width: frame.width * scale, height: frame.height * scale, buffer, ..frame }
}
