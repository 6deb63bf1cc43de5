//! The software renderer, used for export, thumbnails, the map overview and small games.

use std::num::NonZeroU16;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use crate::bitmap::{Bitmap, Coverage, PixelSource, Premultiplied, Sprite};
use crate::compose::{Draw, DrawList};
use crate::geometry::{PixelPoint, PixelRect, PixelSize, cell_origin, find_overlapping_cells, iter_points};

/// Below this pixel count, thread wake-up costs more than parallel rendering saves.
const MIN_PARALLEL_PIXELS: usize = 1 << 21;

/// Renders `list` to a new bitmap, in parallel if the area is large.
pub fn render(list: &DrawList<'_>) -> Bitmap<Premultiplied> {
    let mut bitmap = Bitmap::from_pixel(list.area.size(), Premultiplied::CLEAR);
    let PixelSize { width, height, .. } = bitmap.size();
    let chunk_count = if bitmap.pixels().len() < MIN_PARALLEL_PIXELS { 1 } else { rayon::current_num_threads() };
    let rows_per_chunk = (height as usize).div_ceil(chunk_count);
    bitmap.pixels_mut().par_chunks_mut((rows_per_chunk * width as usize).max(1)).enumerate().for_each(
        |(chunk_index, pixels)| {
            let mut area = list.area;
            area.min.y += (chunk_index * rows_per_chunk) as i32;
            render_into(list, area, pixels, width as usize);
        },
    );
    bitmap
}

/// Renders `area` of `list` on the calling thread. `pixels` starts at the top left of `area` and has a row stride of
/// `pitch` pixels. Output is clipped to the buffer.
pub fn render_into(list: &DrawList<'_>, area: PixelRect, pixels: &mut [Premultiplied], pitch: usize) {
    let width = (area.width().max(0) as usize).min(pitch);
    let Some(remaining) = pixels.len().checked_sub(width).filter(|_| width > 0) else { return };
    let height = (area.height().max(0) as usize).min(remaining / pitch + 1);
    let area = PixelRect::from_origin_and_size(area.min, PixelSize::new(width as i32, height as i32));
    if let Some(background) = list.background {
        for row in pixels.chunks_mut(pitch).take(height) {
            row[..width].fill(background);
        }
    }
    // The blit loops are compiled for each SIMD instruction set; this selects one at run time.
    dispatch!(Level::new(), _simd => blit_draws(&list.draws, area, pixels, pitch));
}

/// A caller-owned pixel buffer.
#[derive(Debug)]
pub struct Surface<'a> {
    /// The pixels in row-major order, starting at (0, 0).
    pub pixels: &'a mut [Premultiplied],
    /// The row stride in pixels.
    pub pitch: usize,
    /// The clip rectangle. Pixels outside it are not written.
    pub clip: PixelRect,
}

/// Renders `list` magnified by `scale`, with its top left at `position` on `surface`. Only the visible region is
/// computed.
pub fn render_scaled(list: &DrawList<'_>, surface: Surface<'_>, position: PixelPoint, scale: NonZeroU16) {
    let Surface { pixels, pitch, clip } = surface;
    // Scaled coordinates may overflow `i32`.
    let (position, scale) = (position.to_i64(), i64::from(scale.get()));
    let surface_size = euclid::size2(pitch.min(pixels.len()) as i64, pixels.len().div_ceil(pitch.max(1)) as i64);
    let scaled_bounds = euclid::Box2D::from_origin_and_size(position, list.area.size().to_i64() * scale);
    let Some(visible) =
        scaled_bounds.intersection(&clip.to_i64()).and_then(|clipped| clipped.intersection(&surface_size.into()))
    else {
        return;
    };
    let (first, last) = ((visible.min - position) / scale, (visible.max - position - euclid::vec2(1, 1)) / scale);
    let source_area = crate::geometry::rect_from_corners(list.area.min + first.to_i32(), list.area.min + last.to_i32());
    let width = source_area.width() as usize;
    let mut unscaled = vec![Premultiplied::CLEAR; source_area.size().to_usize().area()];
    render_into(list, source_area, &mut unscaled, width);
    let columns: Vec<_> = visible.x_range().map(|x| ((x - position.x) / scale - first.x) as usize).collect();
    for (y, row) in visible.y_range().zip(pixels.chunks_mut(pitch).skip(visible.min.y as usize)) {
        let source = &unscaled[((y - position.y) / scale - first.y) as usize * width..];
        for (pixel, &x) in row.iter_mut().skip(visible.min.x as usize).zip(&columns) {
            *pixel = source[x];
        }
    }
}

#[inline(always)]
fn blit_draws(draws: &[Draw<'_>], area: PixelRect, pixels: &mut [Premultiplied], pitch: usize) {
    for draw in draws {
        let Some(draw) = draw.clipped(area) else { continue };
        if let Some(source) = draw.sprite.source() {
            blit_lazy_sprite(&draw, source, area, pixels, pitch);
            continue;
        }
        let offset = draw.target.min - area.min;
        let pixels = &mut pixels[offset.y as usize * pitch + offset.x as usize..];
        let tint = draw.tint;
        // The blend function is selected outside the loop, so that each is monomorphized into a branch-free loop.
        match draw.sprite.coverage() {
            Coverage::Empty => {}
            _ if tint != Premultiplied::WHITE => blit_sprite(&draw, pixels, pitch, |source, destination| {
                source.multiply_tint(tint).blend_over(destination)
            }),
            Coverage::Opaque => blit_sprite(&draw, pixels, pitch, |source, _| source),
            Coverage::Masked => {
                blit_sprite(
                    &draw,
                    pixels,
                    pitch,
                    |source, destination| if source == Premultiplied::CLEAR { destination } else { source },
                )
            }
            Coverage::Blended => blit_sprite(&draw, pixels, pitch, Premultiplied::blend_over),
        }
    }
}

/// Blits the blocks of a lazy sprite that `draw` covers. `draw` must already be clipped to `area`.
#[inline(never)]
fn blit_lazy_sprite(
    draw: &Draw<'_>,
    source: &dyn PixelSource,
    area: PixelRect,
    pixels: &mut [Premultiplied],
    pitch: usize,
) {
    let to_target = draw.target.min - draw.source;
    let Some(visible) = draw.target.translate(-to_target).intersection(&draw.sprite.size().into()) else { return };
    for index in iter_points(find_overlapping_cells(visible, Sprite::BLOCK_SIZE)) {
        let block = source.load_block(index);
        let block_draw =
            Draw { tint: draw.tint, ..Draw::new(&block, cell_origin(index, Sprite::BLOCK_SIZE) + to_target) };
        dispatch!(Level::new(), _simd => blit_draws(block_draw.clipped(draw.target).as_slice(), area, pixels, pitch));
    }
}

#[inline(always)]
fn blit_sprite(
    draw: &Draw<'_>,
    pixels: &mut [Premultiplied],
    pitch: usize,
    blend: impl Fn(Premultiplied, Premultiplied) -> Premultiplied,
) {
    let (bitmap, size) = (draw.sprite.bitmap(), draw.target.size());
    if !bitmap.bounds().contains_box(&PixelRect::from_origin_and_size(draw.source, size)) {
        return;
    }
    let (width, sprite_pitch) = (size.width as usize, bitmap.size().width as usize);
    let sprite = &bitmap.pixels()[draw.source.y as usize * sprite_pitch + draw.source.x as usize..];
    let (source, destination, height) = ((sprite, sprite_pitch), (pixels, pitch), size.height as usize);
    // A constant width lets the compiler unroll each row for the common tile sizes.
    match width {
        16 => blend_rows(source, destination, (16, height), blend),
        32 => blend_rows(source, destination, (32, height), blend),
        48 => blend_rows(source, destination, (48, height), blend),
        _ => blend_rows(source, destination, (width, height), blend),
    }
}

#[inline(always)]
fn blend_rows(
    (sprite, sprite_pitch): (&[Premultiplied], usize),
    (pixels, pitch): (&mut [Premultiplied], usize),
    (width, height): (usize, usize),
    blend: impl Fn(Premultiplied, Premultiplied) -> Premultiplied,
) {
    /// A fixed chunk length lets the compiler vectorize a tile row without a loop.
    const LANES: usize = 16;
    for row in 0..height {
        let (source, source_remainder) = sprite[row * sprite_pitch..][..width].as_chunks::<LANES>();
        let (destination, destination_remainder) = pixels[row * pitch..][..width].as_chunks_mut::<LANES>();
        for (source, destination) in source.iter().zip(destination) {
            let (source, mut lanes) = (*source, *destination);
            for lane in 0..LANES {
                lanes[lane] = blend(source[lane], lanes[lane]);
            }
            *destination = lanes;
        }
        for (source, destination) in source_remainder.iter().zip(destination_remainder) {
            *destination = blend(*source, *destination);
        }
    }
}
