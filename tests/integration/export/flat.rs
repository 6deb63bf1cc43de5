use std::collections::BTreeMap;

use mapchip::bitmap::{Bitmap, Color};
use mapchip::export::{OverwritePolicy, export_flat};
use mapchip::model::AssetPath;

#[path = "../../../docs/examples/flat_draw.rs"]
mod flat_draw;
#[allow(dead_code, reason = "a game reads more of it than drawing does")]
#[path = "../../../docs/examples/flat_map.rs"]
pub(super) mod flat_map;

use flat_map::{Content, FlatMap, Value};

use crate::support::documents::load_assets;
use crate::support::files::{create_temp_directory, get_fixture_path, get_import_path};
use crate::support::images::{count_differing_pixels, render_map};
use crate::support::interchange::list_native_maps;
use crate::support::program::run_file_command;

fn read_flat_map(path: &AssetPath) -> FlatMap {
    let text = std::fs::read_to_string(path).unwrap();
    if path.has_extension("json") { serde_json::from_str(&text).unwrap() } else { ron::from_str(&text).unwrap() }
}

#[test]
fn example_renderer_matches_cpu_renderer() {
    for map_path in [list_native_maps(), ["square.tmx", "caves.ldtk/Mouth.ldtkl"].map(get_import_path).into()].concat()
    {
        let ((_directory, temp_path), assets) = (create_temp_directory(), load_assets(&map_path));
        for (name, time) in [("flat.ron", 0), ("flat.json", 1300)] {
            export_flat(&assets, &map_path, &temp_path(name), OverwritePolicy::Refuse).unwrap();
            let flat = read_flat_map(&temp_path(name));
            let images: Vec<_> =
                flat.images.iter().map(|name| image::open(temp_path(name)).unwrap().into_rgba8()).collect();
            let rendered = flat_draw::draw(&flat, &images, time);
            let colors: Vec<Color> = bytemuck::pod_collect_to_vec(rendered.as_raw());
            let rendered =
                Bitmap::from_pixels(euclid::size2(rendered.width(), rendered.height()).to_i32(), colors).unwrap();
            assert_eq!(
                count_differing_pixels(&rendered.map(Color::to_premultiplied), &render_map(&assets, &map_path, time)),
                0,
                "{map_path} as {name}"
            );
        }
    }
}

#[test]
fn flat_export_contains_passability_objects_and_text() {
    let (_directory, temp_path) = create_temp_directory();
    for output_path in ["flat.ron", "flat.json"].map(&temp_path) {
        assert_eq!(run_file_command("export", &get_import_path("square.tmx"), &output_path, &[]).0, 0);
        let flat = read_flat_map(&output_path);
        assert_eq!(flat.levels[0].passage[..4], [0, 16, 1, 0]);
        assert_eq!(flat.fields["motto"], Value::Text("\"A <b> &\n町\"".into()));
        let Content::Objects(objects) = &flat.layers[3].content else { panic!() };
        let object_types: BTreeMap<_, _> =
            objects.iter().map(|object| (&*object.about.name, &*object.about.kind)).collect();
        assert_eq!((object_types["chest"], object_types["門 \"east\" <&>"]), ("loot", "collision"));
    }
}

#[test]
fn flat_export_does_not_overwrite_map() {
    let (_directory, temp_path) = create_temp_directory();
    std::fs::write(temp_path("other.map.ron"), "mine").unwrap();
    let (status, _) =
        run_file_command("export", &get_fixture_path("depth-scenes/tree.map.ron"), &temp_path("other.map.ron"), &[]);
    assert_eq!((status, std::fs::read(temp_path("other.map.ron")).unwrap()), (1, b"mine".to_vec()));
}
