//! Reads the first palette entry of an indexed image, which is lost when decoding to RGBA.

use std::io::Cursor;

use image::codecs::bmp::BmpDecoder;
use image::{ImageFormat, guess_format};

use super::color::Color;
use super::tiff_fallback::read_tiff_palette;

/// Returns the colour at palette index 0, or `None` unless `bytes` is an indexed PNG, BMP, GIF or TIFF file.
pub fn index_zero(bytes: &[u8]) -> Option<Color> {
    let [r, g, b] = match guess_format(bytes).ok()? {
        ImageFormat::Png => {
            let reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
            let info = reader.info();
            *info.palette.as_ref().filter(|_| info.color_type == png::ColorType::Indexed)?.first_chunk()?
        }
        ImageFormat::Bmp => *BmpDecoder::new(Cursor::new(bytes)).ok()?.get_palette()?.first()?,
        ImageFormat::Gif => {
            let mut decoder = gif::Decoder::new(bytes).ok()?;
            decoder.next_frame_info().ok()?;
            *decoder.palette().ok()?.first_chunk()?
        }
        ImageFormat::Tiff => return read_tiff_palette(bytes)?.first().copied(),
        _ => return None,
    };
    Some(Color::rgb(r, g, b))
}
