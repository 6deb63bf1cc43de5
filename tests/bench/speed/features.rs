//! Benchmarks the editor window with many objects, tiles or maps.

use std::sync::Arc;

use eframe::egui::PointerButton;
use euclid::{point2, size2};
use mapchip::bench::{Action, Command};
use mapchip::bitmap::Bitmap;
use mapchip::export::write_bitmap;
use mapchip::format::save_document;
use mapchip::geometry::CellRect;
use mapchip::model::{Document, Map, Sheet, Tileset};

use crate::maps::BenchProject;
use crate::timing::{measure_ms, print_frame_stats};
use crate::window::HeadlessWindow;

pub fn bench_many_objects() {
    for count in [500, 5000] {
        let project = BenchProject::new();
        let map = project.add_objects(project.generate_map(256), count);
        let map = project.add_characters(map, count / 10, CellRect::from_size(size2(256, 256)));
        let object_cell = map.layers[4].objects()[0].at.to_i32().cast_unit() / 16;
        let mut window = HeadlessWindow::open(&project, &[project.save_map("town.map.ron", map)]).wait_for_thumbnails();
        window.apply_action(Action::SelectLayer(4));
        window.apply_zoom(Command::ZoomActual);
        print_frame_stats(&format!("{count} objects, panning"), &window.drag_in_circle(PointerButton::Middle));
        window.press_cell(object_cell + size2(1, 1));
        let step_times: Vec<_> =
            (0..100).map(|step| window.hover_cell(object_cell + size2(step % 9, step % 7))).collect();
        print_frame_stats(&format!("{count} objects, a step of dragging one"), &step_times);
        window.release_pointer();
        window.apply_zoom(Command::ZoomFit);
        print_frame_stats(&format!("{count} objects, all in view"), &window.drag_in_circle(PointerButton::Middle));
        window.apply_action(Action::SelectLayer(0));
        window.select_tile(project.grass_tile());
        print_frame_stats(
            &format!("{count} objects, painting beneath"),
            &window.drag_in_circle(PointerButton::Primary),
        );
        for command in [Command::ToggleAllLayers, Command::SelectAll, Command::Copy, Command::Paste] {
            window.run_command(command);
        }
        println!("{count} objects, pasting all: {:.1} ms", window.click_cell(point2(130, 130)));
    }
    let project = BenchProject::new();
    let mut window =
        HeadlessWindow::open(&project, &[project.save_map("palette.map.ron", create_map_with_huge_tileset(&project))])
            .wait_for_thumbnails();
    print_frame_stats("a palette of 10,000 tiles", &window.drag_in_circle(PointerButton::Middle));
}

pub fn bench_many_maps() {
    let project = BenchProject::new();
    let paths: Vec<_> =
        (0..500).map(|index| project.save_map(&format!("{index}.map.ron"), project.generate_map(40))).collect();
    let mut window = None;
    println!(
        "500 maps, to the first frame: {:.0} ms",
        measure_ms(|| window = Some(HeadlessWindow::open(&project, &paths[..1])))
    );
    let mut window = window.unwrap();
    println!(
        "500 maps, to the last thumbnail: {:.0} ms",
        measure_ms(|| window.wait_until(|editor| editor.session.index.map_index.maps.len() == 500))
    );
    print_frame_stats("500 maps, panning", &window.drag_in_circle(PointerButton::Middle));
    window.run_command(Command::ToggleWorldView);
    print_frame_stats("500 maps, the world view", &window.drag_in_circle(PointerButton::Middle));
}

/// Creates an empty map whose tileset is the village's sheet tiled to 100x100 tiles.
fn create_map_with_huge_tileset(project: &BenchProject) -> Map {
    let village = project.assets.tileset(&project.grass_tile().tileset).unwrap();
    let (sheet, image, path) =
        (village.sheet.as_ref().unwrap(), project.get_path("huge.png"), project.get_path("a.tileset.ron"));
    write_bitmap(&image, &tile_bitmap(&project.assets.images[&sheet.image], 1600)).unwrap();
    let tileset = Tileset { sheet: Some(Sheet { image, grid: sheet.grid }), ..Tileset::clone(village) };
    save_document(&path, &Document::Tileset(Arc::new(tileset))).unwrap();
    let mut map = Map::new(size2(64, 64), sheet.grid.cell);
    map.add_tileset(&path);
    map
}

pub fn tile_bitmap(image: &Bitmap, side: i32) -> Bitmap {
    let size = image.size();
    Bitmap::from_fn(size2(side, side), |position| {
        image.get(point2(position.x % size.width, position.y % size.height)).unwrap()
    })
}
