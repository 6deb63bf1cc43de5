//! Golden-image tests of depth sorting on the CPU and GPU renderers.

use std::process::Command;

use mapchip::bitmap::Bitmap;

use crate::support::files::get_fixture_path;
use crate::support::images::read_image;
use crate::support::program::EXECUTABLE;

/// The scenes with partial alpha, where renderers may differ by rounding.
const BLENDED_SCENES: [&str; 3] = ["party", "layer-roles", "oblong"];

fn render_scene(scene: &str, flags: &str) -> Bitmap {
    let directory = tempfile::tempdir().unwrap();
    let (map, output_path) = (format!("tests/fixtures/depth-scenes/{scene}.map.ron"), directory.path().join("out.png"));
    let status =
        Command::new(EXECUTABLE).args(["render", &map, "-o"]).arg(&output_path).args(flags.split_whitespace()).status();
    assert!(status.unwrap().success(), "{scene}");
    read_image(&output_path)
}

fn assert_scenes_match_expected(renderer: &str) {
    let cases: Vec<_> = include_str!("../../fixtures/depth-scenes/cases.tsv")
        .lines()
        .skip(1)
        .filter_map(|line| line.split_once('\t'))
        .collect();
    assert_eq!(cases.len(), 17);
    for (scene, flags) in cases {
        let actual = render_scene(scene, &format!("{flags} --renderer {renderer}"));
        let expected = read_image(get_fixture_path(&format!("depth-scenes/expected/{scene}.png")));
        assert_eq!(actual.size(), expected.size(), "{scene}");
        let get_channels = |image: &Bitmap| {
            image.pixels().iter().flat_map(|color| [color.r, color.g, color.b, color.a]).collect::<Vec<_>>()
        };
        let max_difference =
            get_channels(&actual).into_iter().zip(get_channels(&expected)).map(|(a, b)| a.abs_diff(b)).max().unwrap();
        assert!(
            max_difference <= if BLENDED_SCENES.contains(&scene) { 2 } else { 0 },
            "{scene} is off by {max_difference}"
        );
    }
}

#[test]
fn cpu_renderer_matches_expected_images() {
    assert_scenes_match_expected("cpu");
}

#[test]
#[cfg(feature = "gpu")]
#[ignore = "needs a graphics adapter"]
fn gpu_renderer_matches_expected_images() {
    assert_scenes_match_expected("gpu");
}

#[test]
fn scaled_region_matches_upscaled_crop() {
    let (full_image, region_image) = (render_scene("arch", ""), render_scene("arch", "--region 21,9,50,41 --scale 3"));
    assert_eq!(
        region_image,
        Bitmap::from_fn((150, 123).into(), |position| full_image.get(position / 3 + euclid::vec2(21, 9)).unwrap())
    );
}
