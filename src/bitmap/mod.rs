//! Colours, image decoding, and the sprites that renderers draw.

mod aseprite;
mod buffer;
mod color;
pub(crate) mod decode;
mod palette;
mod sprite;
mod tiff_fallback;

pub use aseprite::AsepriteError;
pub use buffer::Bitmap;
pub use color::{Color, ParseColorError, Premultiplied};
#[cfg(feature = "import")]
pub(crate) use decode::MAX_IMAGE_SIDE;
pub use decode::{DecodeError, decode};
pub(crate) use decode::{IMAGE_EXTENSIONS, MAX_IMAGE_PIXELS};
pub use palette::index_zero;
pub(crate) use sprite::PixelSource;
pub use sprite::{Coverage, Sprite, SpriteId};
