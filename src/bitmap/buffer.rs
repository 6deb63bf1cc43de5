//! A two-dimensional pixel buffer.

use super::color::Color;
use crate::geometry::{PixelPoint, PixelRect, PixelSize};

/// A pixel buffer in row-major order, with no padding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bitmap<P = Color> {
    size: PixelSize,
    pixels: Vec<P>,
}

impl<P: Copy> Bitmap<P> {
    /// Creates a bitmap of `size` filled with `pixel`. Negative dimensions are clamped to 0.
    pub fn from_pixel(size: PixelSize, pixel: P) -> Self {
        let size = size.max(PixelSize::zero());
        Self { size, pixels: vec![pixel; size.to_usize().area()] }
    }

    /// Creates a bitmap of `size` by calling `pixel_at` with each position.
    pub fn from_fn(size: PixelSize, mut pixel_at: impl FnMut(PixelPoint) -> P) -> Self {
        let size = size.max(PixelSize::zero());
        let mut pixels = Vec::with_capacity(size.to_usize().area());
        for y in 0..size.height {
            pixels.extend((0..size.width).map(|x| pixel_at(PixelPoint::new(x, y))));
        }
        Self { size, pixels }
    }

    /// Wraps `pixels`. Returns `None` if their count does not match `size`.
    pub fn from_pixels(size: PixelSize, pixels: Vec<P>) -> Option<Self> {
        (size.try_cast::<usize>()?.area() == pixels.len()).then_some(Self { size, pixels })
    }

    /// Returns the size in pixels.
    pub fn size(&self) -> PixelSize {
        self.size
    }

    /// Returns the bitmap's rectangle, with its origin at (0, 0).
    pub fn bounds(&self) -> PixelRect {
        PixelRect::from_size(self.size)
    }

    /// Returns the pixels in row-major order.
    pub fn pixels(&self) -> &[P] {
        &self.pixels
    }

    /// Returns the mutable pixels in row-major order.
    pub fn pixels_mut(&mut self) -> &mut [P] {
        &mut self.pixels
    }

    /// Returns the rows from top to bottom.
    pub fn rows(&self) -> std::slice::ChunksExact<'_, P> {
        self.pixels.chunks_exact(self.size.width.max(1) as usize)
    }

    /// Returns the pixel at `position`, or `None` if it is out of bounds.
    #[inline]
    pub fn get(&self, position: PixelPoint) -> Option<P> {
        self.bounds()
            .contains(position)
            .then(|| self.pixels[position.y as usize * self.size.width as usize + position.x as usize])
    }

    /// Returns a bitmap of the same size with `convert` applied to every pixel.
    pub fn map<Q>(&self, convert: impl FnMut(P) -> Q) -> Bitmap<Q> {
        Bitmap { size: self.size, pixels: self.pixels.iter().copied().map(convert).collect() }
    }
}
