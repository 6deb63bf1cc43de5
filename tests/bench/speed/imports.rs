//! Benchmarks with generated inputs: LDtk projects, sheets for the inspector and image collections.

use std::sync::Arc;

use eframe::egui::PointerButton;
use euclid::{point2, size2};
use mapchip::bench::{Action, Command};
use mapchip::bitmap::Bitmap;
use mapchip::export::write_bitmap;
use mapchip::format::{Disk, load, save_document};
use mapchip::internal::iter_points;
use mapchip::model::{AssetPath, Document, Map, Role, TileId, TileImage, TileRef, Tileset};
use serde_json::json;

use crate::features::tile_bitmap;
use crate::maps::BenchProject;
use crate::timing::{measure_ms, print_frame_stats};
use crate::window::HeadlessWindow;

pub fn bench_ldtk_import() {
    for (level_count, side) in [(1, 100), (1, 1000), (10, 40), (500, 40)] {
        let bench_project = BenchProject::new();
        let path = write_ldtk_project(&bench_project, level_count, side);
        let time = measure_ms(|| load(&Disk, &path).unwrap().whole().unwrap());
        println!("{level_count} of {side}x{side}, {} MB: {time:.0} ms", path.metadata().unwrap().len() >> 20);
    }
}

/// Writes an LDtk project whose levels have an IntGrid layer with all four tile layers stacked in it, as LDtk
/// auto-layer rules produce.
fn write_ldtk_project(bench_project: &BenchProject, level_count: usize, side: i32) -> AssetPath {
    let (map, (image, pixels)) = (bench_project.generate_map(side), bench_project.sheet_image());
    let painted = map.layers.iter().flat_map(|layer| layer.cells().unwrap().iter_non_empty());
    let tiles = painted.map(|(position, cell)| {
        let tile = map.tile_table.get(cell).unwrap().tile.to_cell();
        format!(r#"{{"px":[{},{}],"src":[{},{}],"f":0}}"#, position.x * 16, position.y * 16, tile.x * 16, tile.y * 16)
    });
    let tiles = serde_json::value::RawValue::from_string(format!("[{}]", tiles.collect::<Vec<_>>().join(","))).unwrap();
    let int_grid: Vec<_> = iter_points(map.cell_bounds())
        .map(|position| map.layers[1].cells().unwrap().get(position).to_number())
        .collect();
    let layer = json!({
        "__identifier": "ground", "__type": "IntGrid", "__cWid": side, "__cHei": side, "__gridSize": 16,
        "__tilesetDefUid": 1, "intGridCsv": int_grid, "autoLayerTiles": "TILES",
    });
    let create_level = |index| json!({"identifier": format!("level{index}"), "pxWid": side * 16, "pxHei": side * 16, "layerInstances": [layer]});
    let (width, height) = pixels.size().to_tuple();
    let tileset = json!({
        "uid": 1, "identifier": "village", "relPath": image, "pxWid": width, "pxHei": height, "tileGridSize": 16,
        "__cWid": width / 16,
    });
    let project =
        json!({"defs": {"tilesets": [tileset]}, "levels": (0..level_count).map(create_level).collect::<Vec<_>>()});
    let path = bench_project.get_path("world.ldtk");
    std::fs::write(&*path, project.to_string().replace("\"TILES\"", tiles.get())).unwrap();
    path
}

pub fn bench_inspector() {
    for side in [320, 3200] {
        let bench_project = BenchProject::new();
        let (image, mut window) =
            (bench_project.get_path("sheet.png"), HeadlessWindow::open(&bench_project, &[]).wait_for_thumbnails());
        write_bitmap(&image, &tile_bitmap(bench_project.sheet_image().1, side)).unwrap();
        let mut max_frame_ms = 0.0;
        let display_ms = measure_ms(|| {
            max_frame_ms =
                window.apply_action(Action::Open(image)).max(window.wait_until(|editor| editor.active_map().is_none()))
        });
        let analysis_ms = measure_ms(|| {
            max_frame_ms =
                max_frame_ms.max(window.wait_until(|editor| editor.session.preview.sheet_analyzer.analysis.is_some()))
        });
        println!(
            "{side}x{side}: in view after {display_ms:.0} ms, measured {analysis_ms:.0} ms later, worst frame {max_frame_ms:.1} ms"
        );
        print_frame_stats(&format!("{side}x{side}, panning"), &window.drag_in_circle(PointerButton::Middle));
    }
}

pub fn bench_image_collection() {
    for count in [1000, 10_000] {
        let bench_project = BenchProject::new();
        let (tileset, map) = create_image_collection(&bench_project, count);
        let mut window = None;
        let startup_ms = measure_ms(|| window = Some(HeadlessWindow::open(&bench_project, std::slice::from_ref(&map))));
        let mut window = window.unwrap().wait_for_thumbnails();
        println!(
            "{count} images: to the first frame {startup_ms:.0} ms, worst frame on the way {:.1} ms",
            window.take_max_blocking_ms()
        );
        window.select_tile(TileRef::new(tileset.clone(), TileId::new(1, 0)));
        print_frame_stats(&format!("{count} images, painting"), &window.drag_in_circle(PointerButton::Primary));
        window.run_command(Command::MoveTool);
        window.run_command(Command::Play);
        print_frame_stats(&format!("{count} images, playing"), &window.drag_in_circle(PointerButton::Middle));
        window.run_command(Command::Play);
        window.apply_action(Action::Open(tileset));
        print_frame_stats(
            &format!("{count} images, in the tileset's tab"),
            &window.drag_in_circle(PointerButton::Middle),
        );
    }
}

/// Writes a tileset of `count` image files and a map that uses all of them. Returns the tileset and map paths.
fn create_image_collection(bench_project: &BenchProject, count: u16) -> (AssetPath, AssetPath) {
    let (path, sheet, mut tileset) =
        (bench_project.get_path("a.tileset.ron"), bench_project.sheet_image().1, Tileset::default());
    let mut map = Map::new(size2(100, 100), size2(16, 16));
    map.layers.push(map.create_tile_layer("things", Role::Ground));
    for (index, position) in (0..count).zip(iter_points(map.cell_bounds())) {
        let (file, source_origin) =
            (bench_project.get_path(&format!("images/{index}.png")), point2(position.x % 8, position.y % 8) * 16);
        if index < 64 {
            let image = Bitmap::from_fn(map.tile, |position| sheet.get(source_origin + position.to_vector()).unwrap());
            write_bitmap(&file, &image).unwrap();
        } else {
            std::fs::copy(&*bench_project.get_path(&format!("images/{}.png", index % 64)), &*file).unwrap();
        }
        tileset.update_tile(TileId::new(index, 0), |tile| tile.image = Some(TileImage { file, part: None }));
        let cell = map.intern_tile(&TileRef::new(path.clone(), TileId::new(index, 0)));
        map.layers[0].cells_mut().unwrap().set(position, cell);
    }
    save_document(&path, &Document::Tileset(Arc::new(tileset))).unwrap();
    (path, bench_project.save_map("things.map.ron", map))
}
