use std::num::NonZeroU16;

use euclid::{point2, size2};
use image::AnimationDecoder;
use mapchip::bitmap::{Bitmap, Premultiplied};
use mapchip::export::{ImageRequest, OverwritePolicy, export_image};
use mapchip::internal::iter_points;
use mapchip::model::AssetPath;

use crate::support::documents::load_assets;
use crate::support::files::{create_temp_directory, get_fixture_path};
use crate::support::images::{read_premultiplied, render_map};

fn export_scene_image(scene: &str, output_path: &AssetPath, request: &ImageRequest) {
    let map_path = get_fixture_path(&format!("depth-scenes/{scene}.map.ron"));
    export_image(&load_assets(&map_path), &map_path, output_path, request, OverwritePolicy::Refuse, &|list| {
        Ok(mapchip::render::cpu::render(list))
    })
    .unwrap();
}

fn export_and_read_image(scene: &str, request: ImageRequest) -> Bitmap<Premultiplied> {
    let (_directory, temp_path) = create_temp_directory();
    export_scene_image(scene, &temp_path("a.png"), &request);
    read_premultiplied(&temp_path("a.png"))
}

#[test]
fn downscale_averages_blocks_including_partial_edges() {
    let region = Some(euclid::rect(0, 0, 47, 40).to_box2d());
    let full_image = export_and_read_image("tree", ImageRequest { region, ..Default::default() });
    let downscaled = export_and_read_image(
        "tree",
        ImageRequest { region, downscale_factor: NonZeroU16::new(3).unwrap(), ..Default::default() },
    );
    assert_eq!(downscaled.size(), size2(16, 14));
    for position in iter_points(downscaled.bounds()) {
        let block = iter_points(euclid::rect(position.x * 3, position.y * 3, 3, 3).to_box2d())
            .filter_map(|position| full_image.get(position));
        let green_values: Vec<_> = block.map(|pixel| f64::from(pixel.straight().g)).collect();
        assert_eq!(
            f64::from(downscaled.get(position).unwrap().straight().g),
            (green_values.iter().sum::<f64>() / green_values.len() as f64).round()
        );
    }
}

#[test]
fn single_layer_export_excludes_other_layers() {
    let export_layer =
        |index| export_and_read_image("tree", ImageRequest { layers: Some(vec![index]), ..Default::default() });
    let (ground, trees) = (export_layer(0), export_layer(1));
    assert!(ground.pixels().iter().all(|pixel| pixel.alpha() == 255));
    assert_eq!(trees.get(point2(0, 0)), Some(Premultiplied::CLEAR));
    assert!(trees.pixels().iter().any(|pixel| pixel.alpha() == 255));
}

#[test]
fn gif_contains_one_cycle_with_one_frame_per_change() {
    let (_directory, temp_path) = create_temp_directory();
    export_scene_image("water", &temp_path("a.gif"), &ImageRequest::default());
    let gif =
        image::codecs::gif::GifDecoder::new(std::io::Cursor::new(std::fs::read(temp_path("a.gif")).unwrap())).unwrap();
    let frames = gif.into_frames().collect_frames().unwrap();
    assert_eq!(frames.iter().map(|frame| frame.delay().numer_denom_ms()).collect::<Vec<_>>(), [(250, 1), (500, 1)]);
    let map_path = get_fixture_path("depth-scenes/water.map.ron");
    for (frame, time) in frames.iter().zip([0, 250]) {
        assert!(
            frame.buffer().as_raw()
                == bytemuck::cast_slice::<_, u8>(render_map(&load_assets(&map_path), &map_path, time).pixels())
        );
    }
}
