//! Cross-checks the compositor and the renderers on the village fixture.

use std::collections::HashSet;
use std::sync::Arc;

use mapchip::bitmap::{Bitmap, Color, Premultiplied, Sprite};
use mapchip::compose::{Draw, DrawList, Millis, Scene, View, compose};
use mapchip::geometry::PixelRect;
use mapchip::internal::{Overview, iter_points};
use mapchip::model::{AssetPath, Assets, Cell, ImageLayer, Layer, LayerData, Map, Role};
use mapchip::render::cpu;

use crate::support::documents::load_assets;
use crate::support::files::get_village_path;

fn load_village_map(name: &str) -> (Arc<Map>, Assets) {
    let path = get_village_path(&format!("{name}.map.ron"));
    let assets = load_assets(&path);
    (assets.map(&path).unwrap().clone(), assets)
}

/// Renders `list` by blending every draw at every pixel, with no fast path.
fn render_reference(list: &DrawList<'_>) -> Bitmap<Premultiplied> {
    let background = list.background.unwrap_or_default();
    Bitmap::from_fn(list.area.size(), |position| {
        list.draws.iter().fold(background, |destination, draw| {
            draw.sample_pixel(list.area.min + position.to_vector()).blend_over(destination)
        })
    })
}

#[test]
fn partial_view_matches_crop_of_full_render() {
    let mut rng = fastrand::Rng::with_seed(1);
    for name in ["village", "forest"] {
        let (map, assets) = load_village_map(name);
        let (scene, view) = (Scene::new(map.clone(), &assets), View::new(map.bounds(), Millis(12_345)));
        let full_image = cpu::render(&compose(&scene, &view));
        for _ in 0..40 {
            let area: PixelRect =
                euclid::rect(rng.i32(0..400), rng.i32(0..280), rng.i32(1..70), rng.i32(1..70)).to_box2d();
            let mut partial_view = view;
            partial_view.area = area;
            let list = compose(&scene, &partial_view);
            let expected =
                Bitmap::from_fn(area.size(), |position| full_image.get(area.min + position.to_vector()).unwrap());
            assert!(cpu::render(&list) == expected && render_reference(&list) == expected, "{name} {area:?}");
        }
    }
}

#[test]
fn overview_updates_after_edit() {
    let (map, assets) = load_village_map("village");
    let render_until_complete = |overview: &mut Overview, scene: &Scene| loop {
        let (sender, receiver) = std::sync::mpsc::channel();
        let rendered = cpu::render(&overview.build_draw_list(scene, map.bounds(), 1, move || sender.send(()).unwrap()));
        if receiver.recv().is_err() {
            break rendered;
        }
    };
    let (mut scene, mut overview) = (Scene::new(map.clone(), &assets), Overview::default());
    let before = render_until_complete(&mut overview, &scene);
    let full_image = cpu::render(&compose(&scene, &View::new(map.bounds(), Millis(0))));
    let get_source_pixels = |position: mapchip::geometry::PixelPoint| {
        [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| full_image.get(position * 2 + euclid::vec2(x, y)).unwrap())
    };
    assert!(
        iter_points(before.bounds())
            .all(|position| before.get(position) == Some(Premultiplied::average(get_source_pixels(position))))
    );

    let mut edited = Map::clone(&map);
    edited.layers[0].cells_mut().unwrap().set((20, 17).into(), Cell::EMPTY);
    scene.update(&Arc::new(edited), &assets);
    let after = render_until_complete(&mut overview, &scene);
    assert!(after != before && after == render_until_complete(&mut Overview::default(), &scene));

    // Swap the first two tile table entries while leaving the cell values unchanged.
    let (mut renumbered, tile_refs) =
        (Map { tile_table: Arc::default(), ..Map::clone(scene.map()) }, map.tile_table.tile_refs());
    for tile_ref in tile_refs[..2].iter().rev().chain(&tile_refs[2..]) {
        _ = renumbered.intern_tile(tile_ref);
    }
    scene.update(&Arc::new(renumbered), &assets);
    let swapped = render_until_complete(&mut overview, &scene);
    assert!(swapped != after && swapped == render_until_complete(&mut Overview::default(), &scene));

    let mut tile_layers_only = Map::clone(scene.map());
    tile_layers_only.layers.retain(|layer| layer.cells().is_some());
    for tile_size in [16, 20] {
        scene.update(&Arc::new(Map { tile: (tile_size, tile_size).into(), ..tile_layers_only.clone() }), &assets);
        assert!(
            render_until_complete(&mut overview, &scene) == render_until_complete(&mut Overview::default(), &scene),
            "{tile_size}"
        );
    }
}

#[test]
fn scene_update_rebuilds_only_changed_sheet_sprites() {
    let (map, assets) = load_village_map("village");
    let view = View::new(map.bounds(), Millis(0));
    let collect_sprite_ids =
        |scene: &Scene| compose(scene, &view).draws.iter().map(|draw| draw.sprite.id()).collect::<HashSet<_>>();
    let original_scene = Scene::new(map.clone(), &assets);
    for (path, image) in &assets.images {
        let (mut with_modified_image, mut without_image) = (assets.clone(), assets.clone());
        with_modified_image.images.insert(path.clone(), Arc::new(image.map(|color| Color { g: color.g / 2, ..color })));
        without_image.images.remove(path);
        let mut scene = original_scene.clone();
        for (step, assets) in [&with_modified_image, &without_image, &assets].into_iter().enumerate() {
            scene.update(&map, assets);
            let rebuilt_scene = Scene::new(map.clone(), assets);
            assert!(
                cpu::render(&compose(&scene, &view)) == cpu::render(&compose(&rebuilt_scene, &view)),
                "{path}, {step}"
            );
            assert!(!collect_sprite_ids(&scene).is_disjoint(&collect_sprite_ids(&original_scene)), "{path}, {step}");
        }
    }
}

#[test]
fn image_layer_renders_after_image_rename() {
    let image = Arc::new(Bitmap::from_pixel((16, 16).into(), Color::WHITE));
    let create_map = |name| {
        let (path, mut map) = (AssetPath::new(name), Map::new((1, 1).into(), (16, 16).into()));
        let image_layer =
            ImageLayer { image: path.clone(), color_key: None, wrap: Default::default(), scroll: (0.0, 0.0) };
        map.layers.push(Layer::new("sky", Role::Ground, LayerData::Image(image_layer)));
        (Arc::new(map), Assets { images: [(path, image.clone())].into(), ..Assets::default() })
    };
    let [(old, old_assets), (new, new_assets)] = ["sky.png", "clouds.png"].map(create_map);
    let mut scene = Scene::new(old, &old_assets);
    scene.update(&new, &new_assets);
    assert_eq!(compose(&scene, &View::new(new.bounds(), Millis(0))).draws.len(), 1);
}

/// Creates a sprite with more pixels than the initial atlas, and taller than the maximum texture size.
fn create_huge_sprite() -> Sprite {
    Sprite::new(Bitmap::from_fn((1100, 9000).into(), |position| {
        Color::rgb(position.x as u8, position.y as u8, (position.x / 256 + position.y / 256 * 5) as u8)
            .to_premultiplied()
    }))
}

#[test]
fn parallel_render_of_large_sprite_is_complete() {
    let sprite = create_huge_sprite();
    let list = DrawList::new(sprite.bitmap().bounds(), vec![Draw::new(&sprite, (0, 0).into())]);
    assert!(cpu::render(&list) == *sprite.bitmap());
}

#[test]
#[cfg(feature = "gpu")]
#[ignore = "needs a graphics adapter"]
fn gpu_renders_sprite_larger_than_atlas() {
    let sprite = create_huge_sprite();
    // Draw strips from across the whole sprite, so that one render pass needs all of its blocks.
    let create_strip_draw = |index: i32| Draw {
        target: euclid::rect(0, index * 10, 1100, 10).to_box2d(),
        source: (0, index * 450).into(),
        ..Draw::new(&sprite, (0, 0).into())
    };
    let list = DrawList::new(euclid::rect(-3, -2, 1110, 210).to_box2d(), (0..20).map(create_strip_draw).collect());
    let mut gpu = mapchip::render::gpu::HeadlessRenderer::new().unwrap();
    for _ in 0..3 {
        assert!(gpu.render(&list).unwrap() == cpu::render(&list));
    }
}
