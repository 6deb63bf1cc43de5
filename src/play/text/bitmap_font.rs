//! The built-in Japanese bitmap font: kana and common kanji.

use embedded_graphics_core::pixelcolor::BinaryColor;
use embedded_graphics_core::prelude::{DrawTarget, OriginDimensions, Pixel, Point, Size};
use u8g2_fonts::types::{FontColor, VerticalPosition};
use u8g2_fonts::{FontRenderer, fonts};

use super::font_face::Glyph;
use crate::bitmap::{Bitmap, Premultiplied, Sprite};
use crate::geometry::{PixelOffset, PixelPoint, PixelRect};

/// The bitmap fonts, each with its size in pixels.
const FONTS: [(i32, FontRenderer); 2] = [
    (12, FontRenderer::new::<fonts::u8g2_font_b12_t_japanese3>()),
    (16, FontRenderer::new::<fonts::u8g2_font_b16_t_japanese3>()),
];

/// A draw target that collects the set pixels, relative to the glyph origin.
struct PixelCollector(Vec<PixelPoint>);

impl OriginDimensions for PixelCollector {
    fn size(&self) -> Size {
        Size::new(32, 32)
    }
}

impl DrawTarget for PixelCollector {
    type Color = BinaryColor;
    type Error = std::convert::Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(&mut self, pixels: I) -> Result<(), Self::Error> {
        self.0.extend(pixels.into_iter().map(|Pixel(position, _)| PixelPoint::new(position.x, position.y)));
        Ok(())
    }
}

/// Rasterizes `ch` at the largest integer multiple of a built-in font size that is at most `size`, which keeps it
/// sharp. Returns `None` if the font lacks `ch`.
pub fn rasterize_glyph(ch: char, size: i32) -> Option<Glyph> {
    let (native_size, font) = FONTS
        .into_iter()
        .rev()
        .min_by_key(|(native_size, _)| if *native_size <= size { size % native_size } else { size + native_size })?;
    let (scale, mut collector, color) =
        ((size / native_size).max(1), PixelCollector(Vec::new()), FontColor::Transparent(BinaryColor::On));
    let metrics = font.render(ch, Point::zero(), VerticalPosition::Baseline, color, &mut collector).ok()?;
    let bounds = PixelRect::from_points(collector.0.iter().flat_map(|&pixel| [pixel, pixel + PixelOffset::one()]));
    let bitmap = Bitmap::from_fn(bounds.size() * scale, |position| {
        if collector.0.contains(&(position / scale + bounds.min.to_vector())) {
            Premultiplied::WHITE
        } else {
            Premultiplied::CLEAR
        }
    });
    Some(Glyph {
        sprite: Sprite::new(bitmap),
        offset: bounds.min.to_vector() * scale,
        advance: metrics.advance.x * scale,
    })
}
