//! Parses an Aseprite file and flattens the visible layers of each frame.
//!
//! Only the parser of `aseprite-loader` is used. Its renderer panics on corrupt files, and ignores tilemaps, cel
//! opacity and group visibility.

use aseprite_loader::binary::chunk::Chunk;
use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent};
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerFlags};
use aseprite_loader::binary::chunks::tileset::TilesetChunk;
use aseprite_loader::binary::color_depth::ColorDepth;
use aseprite_loader::binary::palette::create_palette;
use aseprite_loader::binary::raw_file::{RawFile, parse_raw_file};

use super::blend::blend_pixel;
use super::cel::{AsepriteError, PixelFormat, decode_cel};
use crate::bitmap::buffer::Bitmap;
use crate::bitmap::color::Color;
use crate::geometry::{PixelOffset, PixelRect, PixelSize, iter_points};

/// The layer flag that marks a reference layer.
const REFERENCE_LAYER_FLAG: u16 = 64;
/// The header flag that marks layer opacity values as valid.
const LAYER_OPACITY_FLAG: u32 = 1;

/// Returns `true` if `bytes` has the Aseprite magic number and is no other known image format.
pub fn is_aseprite(bytes: &[u8]) -> bool {
    bytes.get(4..6) == Some(&[0xe0, 0xa5]) && image::guess_format(bytes).is_err()
}

/// A parsed file.
pub struct AsepriteFile<'a>(RawFile<'a>);

impl<'a> AsepriteFile<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, AsepriteError> {
        let file = parse_raw_file(bytes).map_err(|_| AsepriteError::Corrupt)?;
        if file.frames.len() == usize::from(file.header.frames) { Ok(Self(file)) } else { Err(AsepriteError::Corrupt) }
    }

    /// Returns the sheet size in pixels. Frames are in one row, so that adding a frame does not move the others.
    pub fn sheet_size(&self) -> (u32, u32) {
        let header = &self.0.header;
        (u32::from(header.width) * u32::from(header.frames), header.height.into())
    }

    /// Renders all frames into one sheet. [`Self::sheet_size`] must be within the image limits.
    pub fn flatten(&self) -> Result<Bitmap, AsepriteError> {
        let (width, height) = self.sheet_size();
        let mut sheet = Bitmap::from_pixel(PixelSize::new(width as i32, height as i32), Color::CLEAR);
        let frame_area = PixelRect::from_size(PixelSize::new(self.0.header.width.into(), height as i32));
        let (layers, palette) = (self.visible_layers(), self.read_palette()?);
        for (index, frame) in (0..).zip(&self.0.frames) {
            let mut cels: Vec<&CelChunk> = frame.cels().collect();
            cels.sort_by_key(|cel| (i32::from(cel.layer_index) + i32::from(cel.z_index), cel.z_index));
            for cel in cels {
                let Some(layer) = layers.get(usize::from(cel.layer_index)).ok_or(AsepriteError::Corrupt)? else {
                    continue;
                };
                let mut pixel_format = PixelFormat { depth: self.0.header.color_depth, palette };
                pixel_format.palette[usize::from(self.0.header.transparent_index)].a =
                    if layer.flags.contains(LayerFlags::BACKGROUND) { 255 } else { 0 };
                let cel = self.resolve_linked_cel(cel)?;
                let cel_image = decode_cel(&cel.content, &pixel_format, self.find_tileset(layer))?;
                let layer_opacity = if self.0.header.flags & LAYER_OPACITY_FLAG == 0 { 255 } else { layer.opacity };
                let opacity = f32::from(layer_opacity) * f32::from(cel.opacity) / (255.0 * 255.0);
                let cel_offset = PixelOffset::new(cel.x.into(), cel.y.into());
                for position in
                    iter_points(frame_area.translate(-cel_offset).intersection_unchecked(&cel_image.bounds()))
                {
                    let target = (position + cel_offset + PixelOffset::new(index * frame_area.width(), 0)).to_usize();
                    let below = &mut sheet.pixels_mut()[target.y * width as usize + target.x];
                    *below =
                        blend_pixel(layer.blend_mode, *below, cel_image.get(position).unwrap_or(Color::CLEAR), opacity);
                }
            }
        }
        Ok(sheet)
    }

    fn first_frame_chunks(&self) -> impl Iterator<Item = &Chunk<'a>> {
        self.0.frames.iter().take(1).flat_map(|frame| &frame.chunks)
    }

    /// Returns all layers by index, with `None` for a layer that is hidden or in a hidden group.
    fn visible_layers(&self) -> Vec<Option<&LayerChunk<'a>>> {
        let mut hidden_level = None;
        let mut layers = Vec::new();
        for chunk in self.first_frame_chunks() {
            let Chunk::Layer(layer) = chunk else { continue };
            let is_visible =
                layer.flags.contains(LayerFlags::VISIBLE) && layer.flags.bits() & REFERENCE_LAYER_FLAG == 0;
            hidden_level =
                hidden_level.filter(|&level| layer.child_level > level).or((!is_visible).then_some(layer.child_level));
            layers.push(hidden_level.is_none().then_some(layer));
        }
        layers
    }

    fn read_palette(&self) -> Result<[Color; 256], AsepriteError> {
        if self.0.header.color_depth != ColorDepth::Indexed {
            return Ok([Color::CLEAR; 256]);
        }
        let palette = create_palette(&self.0.header, &self.0.frames).map_err(|_| AsepriteError::Corrupt)?;
        Ok(palette.colors.map(|color| Color::rgba(color.red, color.green, color.blue, color.alpha)))
    }

    fn find_tileset(&self, layer: &LayerChunk) -> Option<&TilesetChunk<'a>> {
        let id = layer.tileset_index?;
        self.first_frame_chunks().find_map(|chunk| match chunk {
            Chunk::Tileset(tileset) if tileset.id == id => Some(tileset),
            _ => None,
        })
    }

    fn resolve_linked_cel<'b>(&'b self, cel: &'b CelChunk) -> Result<&'b CelChunk<'b>, AsepriteError> {
        let CelContent::LinkedCel { frame_position } = cel.content else { return Ok(cel) };
        let frame = self.0.frames.get(usize::from(frame_position)).ok_or(AsepriteError::Corrupt)?;
        frame.cels().find(|other| other.layer_index == cel.layer_index).ok_or(AsepriteError::Corrupt)
    }
}
