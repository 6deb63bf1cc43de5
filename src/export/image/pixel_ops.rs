//! Blitting and downscaling of premultiplied bitmaps.

use crate::bitmap::{Bitmap, Premultiplied};
use crate::geometry::PixelSize;

pub type PremultipliedBitmap = Bitmap<Premultiplied>;

/// Copies `image` into `target` with its top-left corner at `position`. Does nothing if it does not fit.
#[cfg(feature = "import")]
pub fn blit_image(
    target: &mut PremultipliedBitmap,
    image: &PremultipliedBitmap,
    position: crate::geometry::PixelPoint,
) {
    if !target.bounds().contains_box(&image.bounds().translate(position.to_vector())) {
        return;
    }
    let width = target.size().width as usize;
    for (row, target_row) in image.rows().zip(target.pixels_mut().chunks_mut(width.max(1)).skip(position.y as usize)) {
        target_row[position.x as usize..][..row.len()].copy_from_slice(row);
    }
}

/// Downscales `image` with a box filter: each `factor` by `factor` square is averaged into one pixel.
pub fn downscale_image(image: PremultipliedBitmap, factor: usize) -> PremultipliedBitmap {
    if factor == 1 {
        return image;
    }
    let (width, height) = image.size().to_usize().to_tuple();
    let size = PixelSize::new(width.div_ceil(factor) as i32, height.div_ceil(factor) as i32);
    let mut downscaled = Bitmap::from_pixel(size, Premultiplied::CLEAR);
    // Summing columns first gives long inner loops, which the compiler vectorizes.
    let mut column_sums = vec![[0_u32; 4]; width];
    let strips = image.pixels().chunks((width * factor).max(1));
    for (row, strip) in downscaled.pixels_mut().chunks_mut(size.width.max(1) as usize).zip(strips) {
        column_sums.fill([0; 4]);
        for source_row in strip.chunks(width) {
            let channels = column_sums.as_flattened_mut().iter_mut().zip(bytemuck::cast_slice::<_, u8>(source_row));
            for (sum, &channel) in channels {
                *sum += u32::from(channel);
            }
        }
        for (pixel, column_sums) in row.iter_mut().zip(column_sums.chunks(factor)) {
            let count = (column_sums.len() * (strip.len() / width)) as u64;
            let sum_channel = |channel: usize| column_sums.iter().map(|column| u64::from(column[channel])).sum::<u64>();
            *pixel = bytemuck::cast([0, 1, 2, 3].map(|channel| ((sum_channel(channel) + count / 2) / count) as u8));
        }
    }
    downscaled
}
