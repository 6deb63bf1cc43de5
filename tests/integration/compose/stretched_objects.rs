//! Tests the rendered pixels and the memory usage of scaled and rotated tile objects.

use mapchip::bitmap::{Bitmap, Premultiplied};
use mapchip::compose::{DrawList, Millis, Scene, View, compose};
use mapchip::geometry::{PixelPoint, PixelRect, PixelSize};
use mapchip::internal::{TileSprite, find_draws_at};
use mapchip::model::{AssetPath, Assets, Document, Shape};
use mapchip::render::cpu;

use crate::support::documents::load_from_memory;
use crate::support::memory::{measure_peak_bytes, run_in_child_process};

const TILESET: &str = r##"Tileset(version: 1, image: "town.png", color_key: Some("#000000"),
    grid: (cell: (16, 16), spacing: (4, 2), margin: (2, 1)))"##;

fn format_object(position: (f64, f64), size: (f64, f64), rotation: f64, flip: &str) -> String {
    let shape = format!(r#"Tile((tileset: "town.tileset.ron", tile: (0, 1), flip: "{flip}"))"#);
    format!("(at: {position:?}, size: {size:?}, rotation: {rotation:?}, shape: {shape}),")
}

fn load_scene(objects: &str) -> (Scene, Assets) {
    let layer = format!(r#"Objects(name: "objects", role: Ground, objects: [{objects}])"#);
    let map = format!("Map(version: 1, size: (1024, 1024), tile: (16, 16), layers: [{layer}])");
    let path = AssetPath::new("a.map.ron");
    let assets =
        load_from_memory(&[("a.map.ron", map.as_str()), ("town.tileset.ron", TILESET)]).unwrap().whole().unwrap();
    let Document::Map(map) = &assets.documents[&path] else { unreachable!() };
    (Scene::new(map.clone(), &assets), assets)
}

fn create_view(x: i32, y: i32, side: i32) -> View {
    View::new(PixelRect::from_origin_and_size(PixelPoint::new(x, y), PixelSize::splat(side)), Millis(0))
}

/// Samples the scene's only object directly from its tile.
fn render_reference(scene: &Scene, assets: &Assets, list: &DrawList<'_>) -> Bitmap<Premultiplied> {
    let object = &scene.map().layers[0].objects()[0];
    let Shape::Tile(tile_ref) = &object.shape else { unreachable!() };
    let tile_sprite = TileSprite::from_tile(assets, tile_ref).unwrap();
    let (tile, (sin, cos)) = (tile_sprite.frame_at(Millis(0)).0.bitmap(), object.rotation.to_radians().sin_cos());
    Bitmap::from_fn(list.area.size(), |offset| {
        let pixel = list.area.min + offset.to_vector();
        let center = pixel.to_f64() + euclid::vec2(0.5, 0.5) - object.at;
        let column = (center.x * cos + center.y * sin) / object.size.width * 16.0;
        let row = (center.y * cos - center.x * sin) / object.size.height * 16.0;
        let source = tile.get(PixelPoint::new(column.floor() as i32, row.floor() as i32));
        source.filter(|_| list.draws[0].target.contains(pixel)).unwrap_or_default()
    })
}

fn assert_matches_reference(mut render: impl FnMut(&DrawList<'_>) -> Bitmap<Premultiplied>) {
    for (size, rotation, flip) in [
        ((20.0, 30.0), 0.0, ""),
        ((300.0, 170.5), 0.0, "h"),
        ((300.0, 170.5), 30.0, "vd"),
        ((129.0, 257.0), 90.0, "hv"),
        ((260.0, 260.0), -135.0, ""),
        ((8192.0, 8000.0), 0.0, "v"),
        ((8192.0, 8192.0), 17.0, "d"),
    ] {
        let (scene, assets) = load_scene(&format_object((500.25, 400.5), size, rotation, flip));
        let target = compose(&scene, &create_view(0, 0, 2048)).draws[0].target;
        let list = compose(&scene, &create_view(target.center().x - 150, target.center().y - 150, 300));
        let expected = render_reference(&scene, &assets, &list);
        assert!(expected.pixels().iter().any(|pixel| pixel.alpha() > 0), "{size:?} {rotation}: blank");
        assert!(render(&list) == expected, "{size:?} {rotation}: first frame");
        assert!(render(&list) == expected, "{size:?} {rotation}: cached frame");
    }
}

#[test]
fn cpu_renderer_matches_reference_sampling() {
    assert_matches_reference(cpu::render);
}

#[test]
#[cfg(feature = "gpu")]
#[ignore = "needs a GPU or a software adapter"]
fn gpu_renderer_matches_reference_sampling() {
    let mut gpu = mapchip::render::gpu::HeadlessRenderer::new().unwrap();
    assert_matches_reference(|list| gpu.render(list).unwrap());
}

#[test]
fn full_bitmap_of_lazy_sprite_matches_rendered_blocks() {
    let (scene, _) = load_scene(&format_object((200.0, 10.0), (200.0, 150.0), 30.0, "h"));
    let draw = compose(&scene, &create_view(0, 0, 512)).draws[0];
    assert!(cpu::render(&DrawList::new(draw.target, vec![draw])) == *draw.sprite.bitmap());
}

fn assert_peak_memory_below(limit_mib: usize, operation: impl FnOnce()) {
    run_in_child_process(|| {
        let peak_mib = measure_peak_bytes(operation) >> 20;
        assert!(peak_mib < limit_mib, "{peak_mib} MiB");
    });
}

#[test]
fn memory_is_proportional_to_visible_pixels() {
    let huge_objects =
        (0..8).map(|index| format_object((0.0, 0.0), (8000.0 + f64::from(index), 8192.0), index.into(), ""));
    let offscreen_objects =
        (0..1000).map(|index| format_object((9000.0, 0.0), (500.0 + f64::from(index) / 8.0, 500.0), 0.0, "h"));
    let objects: String = huge_objects.chain(offscreen_objects).collect();
    assert_peak_memory_below(12, || {
        let ((scene, _), view) = (load_scene(&objects), create_view(3900, 3900, 256));
        let list = compose(&scene, &view);
        assert_eq!(list.draws.len(), 8);
        cpu::render(&list);
        find_draws_at(&scene, &view, [], view.area.min);
    });
}

#[test]
fn block_cache_is_bounded_while_scrolling() {
    assert_peak_memory_below(96, || {
        let (scene, _) = load_scene(&format_object((0.0, 0.0), (8192.0, 8192.0), 0.0, ""));
        // 36 views of 4 MiB each.
        for index in 0..36 {
            cpu::render(&compose(&scene, &create_view(index % 6 * 1024, index / 6 * 1024, 1024)));
        }
    });
}
