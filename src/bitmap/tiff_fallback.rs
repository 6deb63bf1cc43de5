//! Decoding of the TIFF variants that the `image` crate rejects: indexed, and greyscale with alpha.

use std::io::Cursor;

use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::Tag;

use super::buffer::Bitmap;
use super::color::Color;
use crate::geometry::PixelSize;

/// Returns the palette, or `None` unless `bytes` is an indexed TIFF file.
pub fn read_tiff_palette(bytes: &[u8]) -> Option<Vec<Color>> {
    let mut decoder = Decoder::new(Cursor::new(bytes)).ok()?;
    let planes = decoder.get_tag_u16_vec(Tag::ColorMap).ok()?;
    let count = planes.len() / 3;
    let channel = |plane: usize, index: usize| (planes[plane * count + index] >> 8) as u8;
    Some((0..count).map(|index| Color::rgb(channel(0, index), channel(1, index), channel(2, index))).collect())
}

/// Decodes an indexed or greyscale-alpha TIFF file. Returns `None` for any other data, or if `is_size_allowed` rejects
/// the size.
pub fn decode_tiff_fallback(bytes: &[u8], is_size_allowed: impl Fn((u32, u32)) -> bool) -> Option<Bitmap> {
    let palette = read_tiff_palette(bytes);
    let patched = if palette.is_some() { Some(patch_to_grayscale(bytes)?) } else { None };
    let mut decoder = Decoder::new(Cursor::new(patched.as_deref().unwrap_or(bytes))).ok()?;
    let (width, height) = decoder.dimensions().ok().filter(|&size| is_size_allowed(size))?;
    let color_type = decoder.colortype().ok()?;
    let pixels = match (color_type, palette) {
        (ColorType::Gray(bits @ (1 | 2 | 4 | 8)), Some(palette)) => {
            let DecodingResult::U8(samples) = decoder.read_image().ok()? else { return None };
            let (width, bits) = (width as usize, usize::from(bits));
            let read_index = |row: &[u8], x: usize| usize::from(row[x * bits / 8] << (x * bits % 8) >> (8 - bits));
            let rows = samples.chunks_exact((width * bits).div_ceil(8));
            let indices = rows.flat_map(|row| (0..width).map(move |x| read_index(row, x)));
            indices.map(|index| palette.get(index).copied()).collect::<Option<_>>()?
        }
        (ColorType::Multiband { bit_depth: 8, num_samples: 2 }, None) => {
            let DecodingResult::U8(samples) = decoder.read_image().ok()? else { return None };
            samples.as_chunks().0.iter().map(|&[grey, alpha]| Color::rgba(grey, grey, grey, alpha)).collect()
        }
        _ => return None,
    };
    Bitmap::from_pixels(PixelSize::new(width as i32, height as i32), pixels)
}

/// Returns a copy tagged as greyscale, since the `tiff` crate does not otherwise expose palette indices.
fn patch_to_grayscale(bytes: &[u8]) -> Option<Vec<u8>> {
    const IFD_ENTRY_SIZE: usize = 12;
    const IFD_VALUE_OFFSET: usize = 8;
    let is_big_endian = bytes.starts_with(b"MM");
    let read_uint = |offset: usize, length: usize| {
        let field_bytes = bytes.get(offset..)?.get(..length)?.iter();
        let append = |value: usize, &byte: &u8| value << 8 | usize::from(byte);
        Some(if is_big_endian { field_bytes.fold(0, append) } else { field_bytes.rfold(0, append) })
    };
    let ifd_offset = read_uint(4, 4)?;
    let mut entries = (0..read_uint(ifd_offset, 2)?).map(|index| ifd_offset + 2 + index * IFD_ENTRY_SIZE);
    let entry = entries.find(|&entry| read_uint(entry, 2) == Some(Tag::PhotometricInterpretation.to_u16().into()))?;
    let mut copy = bytes.to_vec();
    *copy.get_mut(entry + IFD_VALUE_OFFSET + usize::from(is_big_endian))? = 1;
    Some(copy)
}
