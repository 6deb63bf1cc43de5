//! Renders, reads and compares images.

use std::path::Path;

use mapchip::bitmap::{Bitmap, Premultiplied, decode};
use mapchip::compose::{Millis, Scene, View, compose};
use mapchip::model::{AssetPath, Assets};

pub fn read_image(path: impl AsRef<Path>) -> Bitmap {
    decode(&std::fs::read(path).unwrap()).unwrap()
}

pub fn read_premultiplied(path: &AssetPath) -> Bitmap<Premultiplied> {
    read_image(path).map(|color| color.to_premultiplied())
}

pub fn render_map(assets: &Assets, path: &AssetPath, time_ms: u64) -> Bitmap<Premultiplied> {
    let map = assets.map(path).unwrap();
    mapchip::render::cpu::render(&compose(&Scene::new(map.clone(), assets), &View::new(map.bounds(), Millis(time_ms))))
}

/// Returns the number of pixels in which a channel differs by more than 4, the tolerance for blend rounding.
pub fn count_differing_pixels(left: &Bitmap<Premultiplied>, right: &Bitmap<Premultiplied>) -> usize {
    assert_eq!(left.size(), right.size());
    let get_channels = |pixel: &Premultiplied| bytemuck::cast::<_, [u8; 4]>(*pixel);
    let is_different =
        |&(a, b): &(_, _)| get_channels(a).into_iter().zip(get_channels(b)).any(|(a, b)| a.abs_diff(b) > 4);
    left.pixels().iter().zip(right.pixels()).filter(is_different).count()
}
