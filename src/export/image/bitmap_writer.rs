//! Writes a bitmap as an RGBA PNG without colour conversion.

use crate::bitmap::Bitmap;
use crate::format::{Error, write_atomically};
use crate::model::AssetPath;

/// Writes `bitmap` to `path` atomically as a PNG.
///
/// # Errors
///
/// Returns an error if encoding or writing fails.
pub fn write_bitmap(path: &AssetPath, bitmap: &Bitmap) -> Result<(), Error> {
    write_atomically(path, |output| {
        let mut encoder = png::Encoder::new(output, bitmap.size().width as u32, bitmap.size().height as u32);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(bytemuck::cast_slice(bitmap.pixels()))?;
        Ok(writer.finish()?)
    })
}
