//! The `mapchip render` subcommand.

use std::num::NonZeroU16;
use std::path::PathBuf;

use super::common::{CommandResult, MapArgs, OverwriteArgs};
use super::error::{CommandError, RegionError};
use super::progress::Progress;
use crate::compose::Millis;
use crate::export::{ImageRequest, RenderFn, export_image};
use crate::format::{Disk, load_for_rendering};
use crate::geometry::PixelRect;
use crate::model::{AssetPath, Map, limits};
use crate::render::cpu;

/// The minimum output size for a progress bar. Smaller images finish too quickly to need one.
const MIN_PIXELS_FOR_PROGRESS: f64 = (1 << 28) as f64;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    map: MapArgs,
    /// The output file, PNG or animated GIF
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// The region to render, in map pixels [default: the whole map]
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_region, allow_hyphen_values = true)]
    region: Option<PixelRect>,
    /// The time for animation and scrolling, in milliseconds
    #[arg(long, value_name = "MS", default_value_t = 0)]
    time: u64,
    /// Scale up by an integer factor
    #[arg(long, value_name = "N", default_value = "1")]
    scale: NonZeroU16,
    /// Scale down by an integer factor, for an overview
    #[arg(long, value_name = "N", default_value = "1", conflicts_with = "scale")]
    reduce: NonZeroU16,
    /// Render only layers with this name, without the background colour or characters; may be repeated
    #[arg(long, value_name = "NAME")]
    layer: Vec<String>,
    /// The duration of a GIF [default: one animation loop, up to 10 seconds]
    #[arg(long, value_name = "MS")]
    length: Option<u64>,
    /// The rendering backend
    #[arg(long, value_enum, default_value = "cpu")]
    renderer: Renderer,
    #[command(flatten)]
    overwrite: OverwriteArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Renderer {
    Cpu,
    #[cfg(feature = "gpu")]
    Gpu,
}

fn parse_region(text: &str) -> Result<PixelRect, RegionError> {
    let numbers: Result<Vec<i32>, _> = text.split(',').map(|number| number.trim().parse()).collect();
    let Ok(&[x, y, width, height]) = numbers.as_deref() else { return Err(RegionError::Syntax) };
    let (min_offset, max) = limits::OFFSET.into_inner();
    for (component, value, min) in [('X', x, min_offset), ('Y', y, min_offset), ('W', width, 1), ('H', height, 1)] {
        if !(min..=max).contains(&value) {
            return Err(RegionError::OutOfRange { component, value, min, max });
        }
    }
    Ok(euclid::rect(x, y, width, height).to_box2d())
}

fn find_layer_indices(names: &[String], map: &Map, path: &AssetPath) -> Result<Vec<usize>, CommandError> {
    let layer_names: Vec<_> = map.layers.iter().map(|layer| layer.name.clone()).collect();
    match names.iter().find(|name| !layer_names.contains(name)) {
        Some(name) => {
            Err(CommandError::UnknownLayer { path: path.clone(), name: name.clone(), available: layer_names })
        }
        None => Ok((0..layer_names.len()).filter(|&index| names.contains(&layer_names[index])).collect()),
    }
}

pub fn run_command(args: &Args) -> CommandResult {
    let output = Disk::locate(&args.output);
    let (path, assets) = args.map.load_map(load_for_rendering)?;
    let map_to_filter = assets.map(&path).filter(|_| !args.layer.is_empty());
    let request = ImageRequest {
        region: args.region,
        time: Millis(args.time),
        scale: args.scale,
        downscale_factor: args.reduce,
        layers: map_to_filter.map(|map| find_layer_indices(&args.layer, map, &path)).transpose()?,
        duration: args.length.map(Millis),
    };
    let count_pixels = |area: PixelRect| area.size().cast::<u64>().area();
    let total_pixels = args.region.or(assets.map(&path).map(|map| map.bounds())).map_or(0, count_pixels);
    let shows_progress = total_pixels as f64 * f64::from(args.scale.get()).powi(2) >= MIN_PIXELS_FOR_PROGRESS;
    let progress = shows_progress.then(|| Progress::new(total_pixels));
    let write = |render: RenderFn<'_>| {
        export_image(&assets, &path, &output, &request, args.overwrite.to_overwrite_policy(), &|list| {
            let bitmap = render(list)?;
            if let Some(progress) = &progress {
                progress.increment(count_pixels(list.area));
            }
            Ok(bitmap)
        })
    };
    match args.renderer {
        Renderer::Cpu => write(&|list| Ok(cpu::render(list)))?,
        #[cfg(feature = "gpu")]
        Renderer::Gpu => {
            let gpu = std::sync::Mutex::new(crate::render::gpu::HeadlessRenderer::new()?);
            write(&|list| {
                gpu.lock()
                    .unwrap_or_else(std::sync::PoisonError::into_inner)
                    .render(list)
                    .map_err(std::io::Error::other)
            })?;
        }
    }
    Ok(())
}
