//! Benchmarks editing operations whose latency must not depend on the map size.

use std::path::Path;

use eframe::egui::PointerButton;
use euclid::{point2, size2};
use mapchip::bench::{Action, Command, ScatterOptions, Settings};
use mapchip::model::{Cell, Map, Role, TileId, TileRef};

use crate::maps::BenchProject;
use crate::timing::{measure_medians, measure_ms, print_frame_stats};
use crate::window::HeadlessWindow;

const MAX_MAP_SIDE: i32 = 4096;

pub fn bench_startup() {
    let project = BenchProject::new();
    println!("first start to the sample's first frame: {:.0} ms", measure_ms(|| HeadlessWindow::open(&project, &[])));
    let project = BenchProject::new();
    let path = project.save_map("large.map.ron", project.generate_map(MAX_MAP_SIDE));
    let megabytes = path.metadata().unwrap().len() >> 20;
    println!(
        "4096x4096x4, {megabytes} MB, to the first frame: {:.0} ms",
        measure_ms(|| HeadlessWindow::open(&project, &[path]))
    );
}

/// Opens a window with the terrain tool active on a layer that is a rule source.
fn open_terrain_window(project: &BenchProject, side: i32) -> HeadlessWindow {
    let path = project.save_map("ruled.map.ron", project.add_rules(project.generate_map(side)));
    let mut window = HeadlessWindow::open(project, &[path]).wait_for_thumbnails();
    window.run_command(Command::TerrainTool);
    window.apply_action(Action::SelectLayer(1));
    window
}

pub fn bench_frame_times() {
    let project = BenchProject::new();
    let mut window = open_terrain_window(&project, MAX_MAP_SIDE);
    let mut zoom = window.apply_zoom(Command::ZoomActual);
    for zoom_out_steps in [0, 1, 2, 3] {
        for _ in 0..zoom_out_steps {
            zoom = window.apply_zoom(Command::ZoomOut);
        }
        print_frame_stats(
            &format!("4096x4096 at 1:{}, panning", 1.0 / zoom),
            &window.drag_in_circle(PointerButton::Middle),
        );
        print_frame_stats(
            &format!("4096x4096 at 1:{}, painting", 1.0 / zoom),
            &window.drag_in_circle(PointerButton::Primary),
        );
    }
    window.apply_zoom(Command::ZoomActual);
    window.run_command(Command::ToggleMinimap);
    print_frame_stats("4096x4096 at 1:1 with the minimap, painting", &window.drag_in_circle(PointerButton::Primary));
}

pub fn bench_brush() {
    let mut windows = [64, MAX_MAP_SIDE].map(|side| open_terrain_window(&BenchProject::new(), side));
    for window in windows.iter_mut() {
        _ = window.press_cell(point2(2, 2));
    }
    // Alternate the direction on each row, so that every step enters a new cell.
    let get_step_cell =
        |step: i32| point2(if step / 60 % 2 == 0 { 2 + step % 60 } else { 61 - step % 60 }, 2 + step / 60);
    let [small, large] = measure_medians(3000, |step| {
        windows.each_mut().map(|window| window.hover_cell(get_step_cell(step as i32 + 1)) * 1e3)
    });
    println!(
        "a step with a terrain and rules: 64x64 {small:.1} µs, 4096x4096 {large:.1} µs, ratio {:.2}",
        large / small
    );
}

pub fn bench_flood_fill() {
    let project = BenchProject::new();
    let mut map = project.generate_map(MAX_MAP_SIDE);
    map.layers.push(map.create_tile_layer("blank", Role::Ground));
    let mut window = HeadlessWindow::open(&project, &[project.save_map("large.map.ron", map)]).wait_for_thumbnails();
    let grass = project.grass_tile();
    let [first, second] = [0, 1].map(|column| TileRef::new(grass.tileset.clone(), TileId::new(column, 0)));
    let measure_fill = |window: &mut HeadlessWindow, layer, tile_ref: &TileRef| {
        window.apply_action(Action::SelectLayer(layer));
        window.select_tile(tile_ref.clone());
        window.run_command(Command::FillTool);
        let cells = window.editor().active_map().unwrap().0.layers[layer].cells().unwrap();
        let start = (0..MAX_MAP_SIDE)
            .map(|x| point2(x, x))
            .skip(100)
            .find(|&position| layer == 4 || cells.get(position).is_empty());
        window.click_cell(start.unwrap())
    };
    let [empty_layer_ms, full_layer_ms, undo_ms, gaps_ms] = measure_medians(5, |_| {
        let (empty_layer_ms, full_layer_ms) =
            (measure_fill(&mut window, 4, &first), measure_fill(&mut window, 4, &second));
        let undo_ms = window.run_command(Command::Undo).max(window.run_command(Command::Undo));
        let gaps_ms = measure_fill(&mut window, 3, &first);
        window.run_command(Command::Undo);
        [empty_layer_ms, full_layer_ms, undo_ms, gaps_ms]
    });
    println!(
        "4096x4096: an empty layer {empty_layer_ms:.1} ms, a full one {full_layer_ms:.1} ms, undo {undo_ms:.3} ms"
    );
    println!("all the gaps between the scenery: {gaps_ms:.1} ms");
    let (map, mut rng) = (Map::new(size2(MAX_MAP_SIDE, MAX_MAP_SIDE), size2(16, 16)), fastrand::Rng::with_seed(0));
    // Above a wall density of about 40% (the percolation threshold), no open region spans the map.
    for percent in [20, 38] {
        let mut map = map.clone();
        let (mut layer, wall) = (map.create_tile_layer("noise", Role::Ground), map.intern_tile(&second));
        for y in 0..MAX_MAP_SIDE {
            let row: Vec<_> = (0..MAX_MAP_SIDE)
                .map(|_| if rng.u8(..100) < percent && y != 100 { wall } else { Cell::EMPTY })
                .collect();
            layer.cells_mut().unwrap().write_row(point2(0, y), &row);
        }
        map.layers.push(layer);
        let mut window =
            HeadlessWindow::open(&project, &[project.save_map("large.map.ron", map)]).wait_for_thumbnails();
        let [time, _] =
            measure_medians(5, |_| [measure_fill(&mut window, 0, &first), window.run_command(Command::Undo)]);
        println!("between walls on {percent}% of the cells, at random: {time:.1} ms");
    }
    for side in [100, 512, MAX_MAP_SIDE] {
        let mut window = open_terrain_window(&project, side);
        window.run_command(Command::FillTool);
        print_frame_stats(&format!("{side}x{side} with rules, hovering with the fill"), &window.hover_in_circle());
        for command in [Command::SelectAll, Command::Copy, Command::Paste] {
            _ = window.run_command(command);
        }
        print_frame_stats(&format!("{side}x{side} with rules, hovering with all of it"), &window.hover_in_circle());
    }
}

pub fn bench_scatter() {
    for side in [100, MAX_MAP_SIDE] {
        let project = BenchProject::new();
        let map = project.add_objects(project.generate_map(side), if side == MAX_MAP_SIDE { 5000 } else { 50 });
        let tree =
            map.tile_table.get(map.layers[3].cells().unwrap().iter_non_empty().next().unwrap().1).unwrap().clone();
        let mut window = HeadlessWindow::open(&project, &[project.save_map("town.map.ron", map)]).wait_for_thumbnails();
        window.apply_action(Action::SelectLayer(3));
        window.select_tile(tree);
        window.run_command(Command::ScatterTool);
        for radius in [3, 16] {
            window.apply_action(Action::SetScatterOptions(ScatterOptions { radius, density: 50 }));
            print_frame_stats(&format!("{side}x{side}, radius {radius}, hovering"), &window.hover_in_circle());
            print_frame_stats(
                &format!("{side}x{side}, radius {radius}, planting"),
                &window.drag_in_circle(PointerButton::Primary),
            );
        }
    }
}

pub fn bench_play_test() {
    for (side, count) in [(100, 500), (MAX_MAP_SIDE, 5000)] {
        let project = BenchProject::new();
        let map = project.add_objects(project.generate_map(side), count);
        let cells = map.cell_bounds();
        let path = project.save_map("town.map.ron", project.add_characters(map, count / 10, cells));
        let mut window = HeadlessWindow::open(&project, &[path]).wait_for_thumbnails();
        let start = window.run_command(Command::Play) + window.run_frame(Vec::new());
        assert!(window.editor().session.playtest.is_active());
        println!("{side}x{side}, {count} objects: to the game's first frame {start:.1} ms");
        print_frame_stats("walking after the pointer", &window.drag_in_circle(PointerButton::Primary));
        window.run_command(Command::TerrainTool);
        print_frame_stats("painting in the game", &window.drag_in_circle(PointerButton::Primary));
    }
}

pub fn bench_autosave() {
    for side in [100, 1000, MAX_MAP_SIDE] {
        let project = BenchProject::new();
        let state_directory = tempfile::tempdir().unwrap();
        let path = project.save_map("town.map.ron", project.generate_map(side));
        let settings = Settings { state: Some(state_directory.path().to_owned()), ..project.create_settings() };
        let mut window = HeadlessWindow::with_settings(settings, &[path]).wait_for_thumbnails();
        window.run_command(Command::TerrainTool);
        window.apply_action(Action::SelectLayer(1));
        window.click_cell(point2(2, 2));
        let mut max_frame_ms = 0.0;
        let autosave_ms =
            measure_ms(|| max_frame_ms = window.wait_until(|_| contains_file(state_directory.path(), "town.map.ron")));
        println!(
            "{side}x{side}: from an edit to its copy {autosave_ms:.0} ms, worst frame on the way {max_frame_ms:.1} ms"
        );
    }
}

fn contains_file(directory: &Path, name: &str) -> bool {
    let mut entries = directory.read_dir().into_iter().flatten().flatten();
    entries.any(|entry| entry.file_name() == name || contains_file(&entry.path(), name))
}
