//! Reads image dimensions without decoding pixels.

use crate::bitmap::MAX_IMAGE_SIDE;
use crate::format::source::Source;
use crate::geometry::PixelSize;
use crate::model::AssetPath;

/// Returns the size of the image at `path`, or `None` if it is missing or invalid. That error is reported when the
/// image is loaded.
pub fn read_image_size(source: &dyn Source, path: &AssetPath) -> Option<PixelSize> {
    let bytes = source.read(path).ok()?;
    let reader = image::ImageReader::new(std::io::Cursor::new(&bytes)).with_guessed_format().ok()?;
    match reader.into_dimensions() {
        Ok((width, height)) => {
            (width.max(height) <= MAX_IMAGE_SIDE).then(|| PixelSize::new(width as i32, height as i32))
        }
        Err(_) => crate::bitmap::decode(&bytes).ok().map(|image| image.size()),
    }
}
