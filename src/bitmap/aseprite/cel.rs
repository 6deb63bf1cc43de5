//! Decoding of cels: the pixels of one layer in one frame.

use std::io::Read;

use aseprite_loader::binary::chunks::cel::CelContent;
use aseprite_loader::binary::chunks::tileset::TilesetChunk;
use aseprite_loader::binary::color_depth::ColorDepth;
use flate2::read::ZlibDecoder;

use crate::bitmap::buffer::Bitmap;
use crate::bitmap::color::Color;
use crate::geometry::{PixelPoint, PixelSize};
use crate::message::define_messages;

/// The maximum number of pixels in one cel or tileset.
const MAX_PIXELS: usize = 1 << 28;

define_messages! {
    /// An error from reading an Aseprite file.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum AsepriteError {
        Corrupt => "it is corrupt or truncated",
        UnknownColorDepth => "its colour depth is unknown",
        ExternalTileset => "its tileset is in another file",
        UnknownCelType => "it has a cel of an unknown type",
    }
}

impl std::error::Error for AsepriteError {}

/// The colour depth and palette used to decode a layer's pixels.
pub struct PixelFormat {
    pub depth: ColorDepth,
    pub palette: [Color; 256],
}

impl PixelFormat {
    fn decode_pixels(&self, data: &[u8], compressed: bool, count: usize) -> Result<Vec<Color>, AsepriteError> {
        let bytes_per_pixel = self.depth.pixel_size().ok_or(AsepriteError::UnknownColorDepth)?;
        let bytes = read_elements(data, compressed, count, bytes_per_pixel)?;
        let to_color = |pixel: &[u8]| match *pixel {
            [r, g, b, a] => Color { r, g, b, a },
            [grey, a] => Color::rgba(grey, grey, grey, a),
            _ => self.palette[usize::from(pixel[0])],
        };
        Ok(bytes.chunks_exact(bytes_per_pixel).map(to_color).collect())
    }
}

fn read_elements(data: &[u8], compressed: bool, count: usize, element_size: usize) -> Result<Vec<u8>, AsepriteError> {
    if count > MAX_PIXELS {
        return Err(AsepriteError::Corrupt);
    }
    let mut source: Box<dyn Read> = if compressed { Box::new(ZlibDecoder::new(data)) } else { Box::new(data) };
    let mut bytes = Vec::new();
    let result = source.by_ref().take((count * element_size) as u64).read_to_end(&mut bytes);
    result.is_ok_and(|length| length == count * element_size).then_some(bytes).ok_or(AsepriteError::Corrupt)
}

/// Decodes a cel that is not a linked cel. `tileset` is required for a tilemap layer.
pub fn decode_cel(
    content: &CelContent,
    pixel_format: &PixelFormat,
    tileset: Option<&TilesetChunk>,
) -> Result<Bitmap, AsepriteError> {
    match *content {
        CelContent::Image(ref image) => {
            let size = PixelSize::new(image.width.into(), image.height.into());
            Bitmap::from_pixels(size, pixel_format.decode_pixels(image.data, image.compressed, size.to_usize().area())?)
                .ok_or(AsepriteError::Corrupt)
        }
        CelContent::CompressedTilemap {
            width,
            height,
            bits_per_tile: 32,
            bitmask_tile_id: id_mask,
            // The parser has the names of these two masks swapped.
            bitmask_y_flip: flip_x_mask,
            bitmask_x_flip: flip_y_mask,
            bitmask_diagonal_flip: diagonal_mask,
            data,
        } => {
            let tileset = tileset.ok_or(AsepriteError::Corrupt)?;
            let tile_data = tileset.tiles.as_ref().ok_or(AsepriteError::ExternalTileset)?;
            let tile_size = PixelSize::new(tileset.width.into(), tileset.height.into()).to_usize();
            let tile_pixels = pixel_format.decode_pixels(
                tile_data.data,
                true,
                tile_size.area().saturating_mul(tileset.number_of_tiles as usize),
            )?;
            let (columns, rows) = (usize::from(width), usize::from(height));
            if (columns * rows).saturating_mul(tile_size.area()) > MAX_PIXELS {
                return Err(AsepriteError::Corrupt);
            }
            let cells = read_elements(data, true, columns * rows, 4)?;
            let size = euclid::size2(columns * tile_size.width, rows * tile_size.height)
                .try_cast()
                .ok_or(AsepriteError::Corrupt)?;
            Ok(Bitmap::from_fn(size, |position: PixelPoint| {
                let position = position.to_usize();
                let cell = u32::from_le_bytes(
                    cells.as_chunks().0[position.y / tile_size.height * columns + position.x / tile_size.width],
                );
                let flip_coordinate = |coordinate: usize, side: usize, mask: u32| {
                    if cell & mask == 0 { coordinate % side } else { side - 1 - coordinate % side }
                };
                let (x, y) = (
                    flip_coordinate(position.x, tile_size.width, flip_x_mask),
                    flip_coordinate(position.y, tile_size.height, flip_y_mask),
                );
                let (x, y) = if cell & diagonal_mask == 0 { (x, y) } else { (y, x) };
                let index = ((cell & id_mask) as usize)
                    .saturating_mul(tile_size.area())
                    .saturating_add(y * tile_size.width + x);
                tile_pixels
                    .get(index)
                    .copied()
                    .filter(|_| x < tile_size.width && y < tile_size.height)
                    .unwrap_or(Color::CLEAR)
            }))
        }
        _ => Err(AsepriteError::UnknownCelType),
    }
}
