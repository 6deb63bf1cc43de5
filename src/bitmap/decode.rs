//! Decoding of image files to bitmaps.

use std::io::Cursor;

use image::error::ImageFormatHint;
use image::{ImageError, ImageReader, Limits};

use super::aseprite::{AsepriteError, AsepriteFile, is_aseprite};
use super::buffer::Bitmap;
use super::tiff_fallback::decode_tiff_fallback;
use crate::geometry::PixelSize;
use crate::message::{define_messages, localize_with_display};

/// The maximum side length of an image, in pixels.
pub(crate) const MAX_IMAGE_SIDE: u32 = 32768;
/// The maximum number of pixels in an image.
pub(crate) const MAX_IMAGE_PIXELS: u64 = 1 << 28;
/// The lowercase file extensions of the supported image formats.
pub(crate) const IMAGE_EXTENSIONS: &[&str] =
    &["png", "bmp", "gif", "jpg", "jpeg", "tif", "tiff", "webp", "ase", "aseprite"];

define_messages! {
    /// An error from decoding an image.
    #[derive(Debug)]
    #[non_exhaustive]
    pub enum DecodeError {
        UnknownFormat => "not a readable image (unknown format)",
        Unreadable { source: ImageError } => "not a readable image ({source})",
        Aseprite { source: AsepriteError } => "not a readable Aseprite file ({source})",
        Size { width: u32, height: u32, max_side: u32, max_pixels: u64 } =>
            "the image is {width}x{height}; the limits are 1 to {max_side} pixels a side and {max_pixels} in all",
    }
}

impl std::error::Error for DecodeError {}

localize_with_display!(ImageError);

impl From<ImageError> for DecodeError {
    fn from(source: ImageError) -> Self {
        match &source {
            ImageError::Unsupported(error) if error.format_hint() == ImageFormatHint::Unknown => Self::UnknownFormat,
            _ => Self::Unreadable { source },
        }
    }
}

impl From<AsepriteError> for DecodeError {
    fn from(source: AsepriteError) -> Self {
        Self::Aseprite { source }
    }
}

/// Decodes an image file, detecting the format from `bytes`.
///
/// An Aseprite file yields its frames in one row, with the visible layers flattened. Other animated formats yield their
/// first frame.
///
/// # Errors
///
/// Returns an error if the data is corrupt or unsupported, or if the image is empty or exceeds the size limits.
pub fn decode(bytes: &[u8]) -> Result<Bitmap, DecodeError> {
    if is_aseprite(bytes) {
        let file = AsepriteFile::parse(bytes)?;
        check_size(file.sheet_size())?;
        return Ok(file.flatten()?);
    }
    if let Some(bitmap) = decode_tiff_fallback(bytes, |size| check_size(size).is_ok()) {
        return Ok(bitmap);
    }
    let create_reader = || ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(ImageError::from);
    let (width, height) = create_reader()?.into_dimensions()?;
    check_size((width, height))?;
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_IMAGE_PIXELS * 16);
    let mut reader = create_reader()?;
    reader.limits(limits);
    let rgba = reader.decode()?.into_rgba8().into_raw();
    let pixels = bytemuck::try_cast_vec(rgba).unwrap_or_else(|(_, rgba)| bytemuck::pod_collect_to_vec(&rgba));
    Bitmap::from_pixels(PixelSize::new(width as i32, height as i32), pixels).ok_or(create_size_error(width, height))
}

fn check_size((width, height): (u32, u32)) -> Result<(), DecodeError> {
    if width.min(height) == 0 || width.max(height) > MAX_IMAGE_SIDE || u64::from(width * height) > MAX_IMAGE_PIXELS {
        return Err(create_size_error(width, height));
    }
    Ok(())
}

fn create_size_error(width: u32, height: u32) -> DecodeError {
    DecodeError::Size { width, height, max_side: MAX_IMAGE_SIDE, max_pixels: MAX_IMAGE_PIXELS }
}
