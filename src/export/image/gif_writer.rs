//! Writes a map's animation as a looping GIF.

use std::io::{self, Write};

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::gif_frame::{GifImage, upscale_frame};
use super::pixel_ops::downscale_image;
use super::png_writer::{ImageOptions, RenderFn};
use crate::compose::{Millis, Scene, View, compose};
use crate::error::ExportError;
use crate::format::{Error, write_atomically};
use crate::model::{AssetPath, Assets, LayerData, Map};

/// GIF delays are in units of 10 ms, and viewers slow down any frame shorter than 20 ms.
const DELAY_UNIT_MS: u64 = 10;
const MIN_FRAME_MS: u64 = 20;
const MAX_FRAME_MS: u64 = u16::MAX as u64 * DELAY_UNIT_MS;
/// Upper bound of the default duration, also used when an image layer scrolls.
const MAX_DEFAULT_DURATION_MS: u64 = 10_000;
const MAX_DURATION_MS: u64 = 600_000;
const MAX_GIF_SIDE: i32 = 8192;

/// Returns the least common multiple of the tile animation periods. Returns `MAX_DEFAULT_DURATION_MS` if that is
/// exceeded or a visible image layer scrolls.
pub fn compute_loop_duration(map: &Map, assets: &Assets) -> Millis {
    let tiles = map.tile_table.tile_refs().iter().chain(map.object_tile_refs());
    let tiles = tiles.filter_map(|tile_ref| Some(assets.tileset(&tile_ref.tileset)?.tile(tile_ref.tile)));
    let durations = tiles.map(|tile| tile.frames.iter().map(|frame| u64::from(frame.ms.get())).sum::<u64>());
    let bounded_lcm = |period: u64, duration: u64| {
        (1..=MAX_DEFAULT_DURATION_MS / period).map(|factor| factor * period).find(|candidate| candidate % duration == 0)
    };
    let has_scroll =
        |content: &LayerData| matches!(content, LayerData::Image(image_layer) if image_layer.scroll != (0.0, 0.0));
    let is_scrolling = map.layers.iter().any(|layer| !layer.hidden && has_scroll(&layer.data));
    let duration = durations.filter(|&duration| duration > 0).try_fold(1, bounded_lcm).filter(|_| !is_scrolling);
    Millis(duration.unwrap_or(MAX_DEFAULT_DURATION_MS))
}

/// Writes a GIF with one frame per visible change during `duration`, starting at `options.view.time`.
pub fn write_gif(
    path: &AssetPath,
    scene: &Scene,
    options: &ImageOptions,
    duration: Millis,
    render: RenderFn<'_>,
) -> Result<(), Error> {
    options.validate_size(MAX_GIF_SIDE).map_err(|error| Error::new(path, error))?;
    if !(1..=MAX_DURATION_MS).contains(&duration.0) {
        return Err(Error::new(path, ExportError::AnimationDuration { duration: duration.0, max: MAX_DURATION_MS }));
    }
    write_atomically(path, |output| {
        let (start, scale, mut elapsed) = (options.view.time.0, options.scale.get(), 0);
        let mut render_next_frame = || {
            if elapsed >= duration.0 {
                return Ok(None);
            }
            let draw_list = compose(scene, &View { time: Millis(start.saturating_add(elapsed)), ..options.view });
            let next_time = draw_list
                .next_change
                .map_or(duration.0, |next_time| next_time.0 - start)
                .min(duration.0)
                .next_multiple_of(DELAY_UNIT_MS);
            let frame_duration = next_time.saturating_sub(elapsed).clamp(MIN_FRAME_MS, MAX_FRAME_MS);
            elapsed += frame_duration;
            io::Result::Ok(Some((
                GifImage::new(&downscale_image(render(&draw_list)?, options.downscale_factor)),
                (frame_duration / DELAY_UNIT_MS) as u16,
            )))
        };
        let Some((mut image, mut delay)) = render_next_frame()? else { return Ok(()) };
        let mut frame = upscale_frame(image.to_full_frame(), scale);
        let mut encoder =
            Encoder::new(io::BufWriter::new(output), frame.width, frame.height, &[]).map_err(io::Error::other)?;
        encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
        loop {
            let next_frame = render_next_frame()?;
            // A frame's disposal method depends on the next frame, so that delta is encoded while this frame is
            // compressed.
            let encode_delta = || next_frame.as_ref().and_then(|(next_frame, _)| next_frame.to_delta_frame(&image));
            let ((), delta_frame) = rayon::join(|| frame.make_lzw_pre_encoded(), encode_delta);
            let dispose = if delta_frame.is_some() { DisposalMethod::Keep } else { DisposalMethod::Background };
            encoder.write_lzw_pre_encoded_frame(&Frame { delay, dispose, ..frame }).map_err(io::Error::other)?;
            let Some(next_frame) = next_frame else { return encoder.into_inner().map_err(io::Error::other)?.flush() };
            (image, delay) = next_frame;
            frame = upscale_frame(delta_frame.unwrap_or_else(|| image.to_full_frame()), scale);
        }
    })
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use image::AnimationDecoder;

    use super::*;
    use crate::bitmap::{Bitmap, Color};
    use crate::compose::DrawList;
    use crate::format::{Disk, load};

    #[test]
    fn delta_frames_decode_to_rendered_images() {
        let (map_path, directory) = (Disk::locate("maps/village.map.ron"), tempfile::tempdir().unwrap());
        let (assets, output_path) =
            (load(&Disk, &map_path).unwrap().whole().unwrap(), Disk::locate(directory.path().join("a.gif")));
        let scene = Scene::new(Arc::clone(assets.map(&map_path).unwrap()), &assets);
        // The sequence covers pixels that become opaque, change colour, stay the same and become transparent.
        let red_channel =
            |frame: usize, x: i32| [[0, 9, 0], [9, 9, 0], [9, 5, 0], [9, 5, 0], [0, 5, 7]][frame % 5][x as usize];
        let expected_color = |frame, x| {
            Some(red_channel(frame, x)).filter(|&red| red > 0).map_or(Color::CLEAR, |red| Color::rgba(red, 1, 2, 255))
        };
        let render_count = AtomicUsize::new(0);
        let render = |_: &DrawList<'_>| {
            let frame = render_count.fetch_add(1, Ordering::Relaxed);
            Ok(Bitmap::from_fn((3, 1).into(), |position| expected_color(frame, position.x).to_premultiplied()))
        };
        let options = ImageOptions {
            view: View::new(scene.map().bounds(), Millis(0)),
            scale: 2.try_into().unwrap(),
            downscale_factor: 1,
        };
        write_gif(&output_path, &scene, &options, Millis(3000), &render).unwrap();
        let decoder =
            image::codecs::gif::GifDecoder::new(io::Cursor::new(std::fs::read(&*output_path).unwrap())).unwrap();
        let frames = decoder.into_frames().collect_frames().unwrap();
        assert!(frames.len() > 5 && frames.len() == render_count.into_inner());
        for (frame_index, frame) in frames.iter().enumerate() {
            assert_eq!(frame.buffer().dimensions(), (6, 2));
            for (x, _, &image::Rgba([r, g, b, a])) in frame.buffer().enumerate_pixels() {
                assert_eq!(Color::rgba(r, g, b, a), expected_color(frame_index, x as i32 / 2), "frame {frame_index}");
            }
        }
    }
}
