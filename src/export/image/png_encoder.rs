//! Parallel PNG encoder that compresses horizontal bands independently.

use std::io::{self, Write};

use fearless_simd::{Level, dispatch};
use flate2::Compression;
use flate2::write::DeflateEncoder;
use zlib_rs::adler32::{adler32, adler32_combine};

use crate::bitmap::{Bitmap, Color, Premultiplied};

/// The lowest deflate level whose match search finds whole repeated tiles.
const COMPRESSION_LEVEL: u32 = 3;
const ZLIB_HEADER: [u8; 2] = [0x78, 0x5e];
const EMPTY_LAST_BLOCK: [u8; 2] = [0x03, 0x00];

/// A range of scanlines as byte-aligned deflate blocks, which can be concatenated with the next band.
pub struct CompressedBand {
    deflate_blocks: Vec<u8>,
    checksum: u32,
    uncompressed_length: u64,
}

impl CompressedBand {
    /// Compresses `image`, upscaled by `scale`. Omits the alpha channel if `is_opaque`.
    pub fn new(image: &Bitmap<Premultiplied>, scale: usize, is_opaque: bool) -> io::Result<Self> {
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::new(COMPRESSION_LEVEL));
        let (mut checksum, mut uncompressed_length) = (1, 0);
        // The leading 0 selects no filter, because filters hide the repeated byte sequences of tiled images.
        let mut scanline = vec![0; 1 + select_color_type(is_opaque).samples() * scale * image.size().width as usize];
        for row in image.rows() {
            let bytes = &mut scanline[1..];
            if is_opaque {
                dispatch!(Level::new(), _simd => write_scaled_row(row, bytes.as_chunks_mut().0, scale, to_rgb));
            } else if row.iter().fold(true, |is_binary_alpha, pixel| is_binary_alpha & matches!(pixel.alpha(), 0 | 255))
            {
                write_scaled_row(row, bytes.as_chunks_mut::<4>().0, scale, bytemuck::cast);
            } else {
                write_scaled_row(row, bytemuck::cast_slice_mut(bytes), scale, Premultiplied::straight);
            }
            for _ in 0..scale {
                encoder.write_all(&scanline)?;
                checksum = adler32(checksum, &scanline);
                uncompressed_length += scanline.len() as u64;
            }
        }
        Ok(Self { deflate_blocks: encoder.flush_finish()?, checksum, uncompressed_length })
    }
}

fn select_color_type(is_opaque: bool) -> png::ColorType {
    if is_opaque { png::ColorType::Rgb } else { png::ColorType::Rgba }
}

#[inline(always)]
fn to_rgb(pixel: Premultiplied) -> [u8; 3] {
    let Color { r, g, b, .. } = bytemuck::cast(pixel);
    [r, g, b]
}

/// Writes each pixel of `row` to `scanline` `scale` times, converted by `convert_pixel`.
#[inline(always)]
fn write_scaled_row<P: Copy>(
    row: &[Premultiplied],
    scanline: &mut [P],
    scale: usize,
    convert_pixel: impl Fn(Premultiplied) -> P,
) {
    // Scale 1 has no inner loop, so that the compiler vectorizes the common case.
    if scale == 1 {
        for (target, &pixel) in scanline.iter_mut().zip(row) {
            *target = convert_pixel(pixel);
        }
    } else {
        for (targets, &pixel) in scanline.chunks_exact_mut(scale).zip(row) {
            targets.fill(convert_pixel(pixel));
        }
    }
}

pub struct PngWriter<W: Write> {
    chunk_writer: png::Writer<W>,
    checksum: u32,
}

impl<W: Write> PngWriter<W> {
    pub fn new(output: W, width: u32, height: u32, is_opaque: bool) -> io::Result<Self> {
        let mut encoder = png::Encoder::new(output, width, height);
        encoder.set_color(select_color_type(is_opaque));
        let mut chunk_writer = encoder.write_header()?;
        chunk_writer.write_chunk(png::chunk::IDAT, &ZLIB_HEADER)?;
        Ok(Self { chunk_writer, checksum: 1 })
    }

    pub fn write_band(&mut self, band: &CompressedBand) -> io::Result<()> {
        self.checksum = adler32_combine(self.checksum, band.checksum, band.uncompressed_length);
        Ok(self.chunk_writer.write_chunk(png::chunk::IDAT, &band.deflate_blocks)?)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.chunk_writer
            .write_chunk(png::chunk::IDAT, &[&EMPTY_LAST_BLOCK[..], &self.checksum.to_be_bytes()].concat())?;
        Ok(self.chunk_writer.finish()?)
    }
}
