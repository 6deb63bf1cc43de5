//! The entry point for exporting a map as an image.

use std::num::NonZeroU16;
use std::sync::Arc;

use super::gif_writer::{compute_loop_duration, write_gif};
use super::png_writer::{ImageOptions, RenderFn, write_png};
use crate::compose::{Millis, Scene, View};
use crate::error::ExportError;
use crate::export::input_map::get_input_map;
use crate::export::output::{OutputKind, OverwriteGuard, OverwritePolicy};
use crate::format::Error;
use crate::geometry::PixelRect;
use crate::model::{AssetPath, Assets, Map};

/// Parameters of an image export. The default is the whole map at time 0 and scale 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImageRequest {
    /// Region to render, in map pixels. `None` is the whole map.
    pub region: Option<PixelRect>,
    /// Animation time to render, or the start time of a GIF.
    pub time: Millis,
    /// Integer upscale factor.
    pub scale: NonZeroU16,
    /// Integer downscale factor. Pixels are averaged.
    pub downscale_factor: NonZeroU16,
    /// If set, only the layers with these indices are drawn, even if hidden, without the fill colour and characters.
    pub layers: Option<Vec<usize>>,
    /// Duration of a GIF. Default: one loop of the map's animations, up to 10 seconds.
    pub duration: Option<Millis>,
}

impl Default for ImageRequest {
    fn default() -> Self {
        let unit_scale = NonZeroU16::MIN;
        Self {
            region: None,
            time: Millis(0),
            scale: unit_scale,
            downscale_factor: unit_scale,
            layers: None,
            duration: None,
        }
    }
}

/// Renders the map at `source_path` to `output_path`: an animated GIF if the extension is `.gif`, otherwise a PNG.
/// `render` is called for each band or frame, so it can report progress and cancel by returning an error.
///
/// # Errors
///
/// Returns an error if `source_path` is not a map, the extension is unsupported, the image exceeds a limit,
/// `overwrite_policy` rejects an existing file, or rendering or writing fails.
pub fn export_image(
    assets: &Assets,
    source_path: &AssetPath,
    output_path: &AssetPath,
    request: &ImageRequest,
    overwrite_policy: OverwritePolicy,
    render: RenderFn<'_>,
) -> Result<(), Error> {
    let map = get_input_map(assets, source_path)?;
    if output_path.extension().is_some() && !output_path.has_extension("png") && !output_path.has_extension("gif") {
        return Err(Error::new(output_path, ExportError::UnsupportedExtension { extensions: vec![".png", ".gif"] }));
    }
    OverwriteGuard::new(source_path, overwrite_policy)
        .with_assets(assets)
        .authorize_write(output_path, OutputKind::Image)?;
    let map = request.layers.as_ref().map_or_else(|| map.clone(), |layers| Arc::new(isolate_layers(map, layers)));
    let view = View::new(request.region.unwrap_or(map.bounds()), request.time);
    let options = ImageOptions { view, scale: request.scale, downscale_factor: request.downscale_factor.get().into() };
    let scene = Scene::new(map.clone(), assets);
    if output_path.has_extension("gif") {
        write_gif(
            output_path,
            &scene,
            &options,
            request.duration.unwrap_or_else(|| compute_loop_duration(&map, assets)),
            render,
        )
    } else {
        write_png(output_path, &scene, &options, render)
    }
}

fn isolate_layers(map: &Map, layer_indices: &[usize]) -> Map {
    let mut map = Map { fill: None, characters: Arc::default(), ..map.clone() };
    for (index, layer) in map.layers.iter_mut().enumerate() {
        layer.hidden = !layer_indices.contains(&index);
    }
    map
}
