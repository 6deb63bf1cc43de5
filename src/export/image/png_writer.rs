//! Renders a map to a PNG in bands, so that memory usage is independent of the map's height.

use std::io::{self, Write};
use std::num::NonZeroU16;

use rayon::prelude::*;

use super::pixel_ops::downscale_image;
use super::png_encoder::{CompressedBand, PngWriter};
use crate::bitmap::{Bitmap, Coverage, MAX_IMAGE_PIXELS, Premultiplied};
use crate::compose::{DrawList, Scene, View, compose};
use crate::error::ExportError;
use crate::format::{Error, write_atomically};
use crate::geometry::{FineSize, PixelRect};
use crate::model::AssetPath;
use crate::render::cpu;

/// Maximum width or height of the output, in pixels.
const MAX_PNG_SIDE: i32 = 1 << 19;
/// Approximate output pixels per band: large enough to compress well, small enough to fit the CPU cache.
const BAND_PIXELS: usize = 1 << 18;
const BANDS_PER_THREAD: usize = 16;

/// A callback that renders a draw list to a bitmap, on the CPU or the GPU.
pub type RenderFn<'a> = &'a (dyn Fn(&DrawList<'_>) -> io::Result<Bitmap<Premultiplied>> + Sync);

/// The region to render and its scale factors.
#[derive(Clone, Copy, Debug)]
pub struct ImageOptions {
    /// The region and the animation time.
    pub view: View,
    /// Output pixels per map pixel, on each axis.
    pub scale: NonZeroU16,
    /// Side in pixels of each square that is averaged into one pixel.
    pub downscale_factor: usize,
}

impl ImageOptions {
    /// Returns the size after upscaling and before downscaling, which is the size that the limits apply to.
    fn upscaled_size(&self) -> FineSize {
        self.view.area.size().to_f64() * f64::from(self.scale.get())
    }

    /// Checks that each side of the upscaled image is from 1 to `max_side` pixels.
    pub fn validate_size(&self, max_side: i32) -> Result<(), ExportError> {
        let (width, height) = self.upscaled_size().to_tuple();
        if [width, height].iter().all(|side| (1.0..=f64::from(max_side)).contains(side)) {
            Ok(())
        } else {
            Err(ExportError::ImageSize { width, height, max: max_side })
        }
    }
}

/// Renders `scene` with `render` and writes it to `path` as a PNG.
pub fn write_png(path: &AssetPath, scene: &Scene, options: &ImageOptions, render: RenderFn<'_>) -> Result<(), Error> {
    let size = options.upscaled_size();
    options.validate_size(MAX_PNG_SIDE).map_err(|error| Error::new(path, error))?;
    let pixel_count = size.width * size.height.min(options.downscale_factor as f64);
    if pixel_count > MAX_IMAGE_PIXELS as f64 {
        return Err(Error::new(path, ExportError::DownscaleTooLarge { pixel_count, max: MAX_IMAGE_PIXELS }));
    }
    write_atomically(path, |output| write_bands(output, scene, options, render))
}

fn write_bands(output: &mut dyn Write, scene: &Scene, options: &ImageOptions, render: RenderFn<'_>) -> io::Result<()> {
    let (area, scale, downscale_factor) =
        (options.view.area, usize::from(options.scale.get()), options.downscale_factor);
    let size = area.size().to_usize().to_vector().map(|side| side.div_ceil(downscale_factor) * scale).to_size();
    let band_height =
        (BAND_PIXELS / (size.width * downscale_factor)).max(16).div_ceil(scale).next_multiple_of(downscale_factor);
    let compose_band = |&top: &i32| {
        let area =
            PixelRect::new((area.min.x, top).into(), (area.max.x, area.max.y.min(top + band_height as i32)).into());
        compose(scene, &View { area, ..options.view })
    };
    let band_tops: Vec<_> = area.y_range().step_by(band_height).collect();
    // Composing twice costs less than compressing an alpha channel, and the file is 20% smaller.
    let is_all_opaque = band_tops.par_iter().all(|top| is_opaque(&compose_band(top)));
    let encode_band = |top| {
        CompressedBand::new(&downscale_image(render(&compose_band(top))?, downscale_factor), scale, is_all_opaque)
    };
    let mut writer = PngWriter::new(io::BufWriter::new(output), size.width as u32, size.height as u32, is_all_opaque)?;
    for band_tops in band_tops.chunks(BANDS_PER_THREAD * rayon::current_num_threads()) {
        band_tops
            .par_iter()
            .map(encode_band)
            .collect::<io::Result<Vec<_>>>()?
            .iter()
            .try_for_each(|band| writer.write_band(band))?;
    }
    writer.finish()
}

fn is_opaque(draw_list: &DrawList<'_>) -> bool {
    draw_list.background.is_none_or(|fill| fill.alpha() == 255)
        || Coverage::from_alphas(cpu::render(draw_list).pixels().iter().map(|pixel| pixel.alpha())) == Coverage::Opaque
}
