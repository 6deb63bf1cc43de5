//! Benchmarks whole-map edits: total duration, and the time for which each blocks the UI thread.

use euclid::{point2, size2};
use mapchip::bench::{Action, Command, MapEdit, ReshapeOperation};
use mapchip::geometry::CellRect;
use mapchip::model::{TileId, TileRef};

use crate::maps::BenchProject;
use crate::timing::{Timings, compute_median, print_scaling_table};
use crate::window::HeadlessWindow;

const ITERATIONS: usize = 3;

pub fn bench_tools() {
    let mut blocking_times = Vec::new();
    print_scaling_table([100, 1000, 4096], |side| {
        let times;
        (times, blocking_times) = measure_tools(side)
            .into_iter()
            .map(|(name, time, blocking_time)| ((name, time), (name, blocking_time)))
            .unzip();
        times
    });
    let blocking_times: Timings = blocking_times;
    println!("the longest that each holds the window on the largest:");
    for (name, time) in blocking_times {
        println!("{name:<32}{time:>10.2}");
    }
}

fn measure_tools(side: i32) -> Vec<(&'static str, f64, f64)> {
    let (project, mut times) = (BenchProject::new(), Vec::new());
    let map = project.add_rules(project.generate_map(side));
    let (center, full_area, mut rule_layer) = (map.cell_bounds().center(), map.cell_bounds(), map.layers[2].clone());
    std::sync::Arc::make_mut(rule_layer.rules.as_mut().unwrap()).list[1].seed += 1;
    let scenery = map.layers[3].cells().unwrap();
    let empty_cell = (side / 2..).map(|x| point2(x, x)).find(|&position| scenery.get(position).is_empty()).unwrap();
    let tree = map.tile_table.get(scenery.iter_non_empty().next().unwrap().1).unwrap().clone();
    let window = &mut HeadlessWindow::open(&project, &[project.save_map("town.map.ron", map)]).wait_for_thumbnails();
    let mut measure = |name, layer, operation: &dyn Fn(&mut HeadlessWindow) -> f64| {
        let samples = [(); ITERATIONS].map(|()| {
            window.apply_action(Action::SelectLayer(layer));
            window.take_max_blocking_ms();
            let time = operation(window);
            window.run_frame(Vec::new());
            let blocking_time = window.take_max_blocking_ms();
            for action in
                [Action::SeekHistory(0), Action::RunCommand(Command::MoveTool), Action::RunCommand(Command::Deselect)]
            {
                _ = window.apply_action(action);
            }
            (time, blocking_time)
        });
        times.push((
            name,
            compute_median(samples.map(|sample| sample.0)),
            samples.iter().map(|sample| sample.1).fold(0.0, f64::max),
        ));
    };
    let fill_rectangle = |window: &mut HeadlessWindow| {
        window.run_command(Command::TerrainTool);
        window.run_command(Command::RectangleTool)
            + window.press_cell(full_area.min)
            + window.hover_cell(full_area.max)
            + window.release_pointer()
    };
    let resize = |area: CellRect| {
        move |window: &mut HeadlessWindow| window.apply_action(Action::EditMap(MapEdit::SetBounds(area)))
    };
    measure("follow all rules", 0, &|window| {
        window.apply_action(Action::EditMap(MapEdit::SetLayer(2, rule_layer.clone())))
    });
    measure("terrain over all", 0, &fill_rectangle);
    measure("terrain over all, with rules", 1, &fill_rectangle);
    measure("wand between the scenery", 3, &|window| {
        window.run_command(Command::WandTool) + window.click_cell(empty_cell)
    });
    measure("select the same tile", 0, &|window| window.run_command(Command::SameTileTool) + window.click_cell(center));
    measure("cut all of a layer", 0, &|window| {
        window.run_command(Command::SelectAll) + window.run_command(Command::Cut)
    });
    measure("paste it", 3, &|window| window.run_command(Command::Paste) + window.click_cell(center + size2(3, 3)));
    measure("shift", 0, &resize(full_area.translate((5, 3).into())));
    measure("widen at the right", 0, &resize(CellRect::from_size(full_area.size() + size2(5, 0))));
    measure("pin all terrains of a layer", 1, &|window| {
        window.run_command(Command::SelectAll) + window.run_command(Command::PinTerrain)
    });
    measure("scatter across the map", 3, &|window| {
        window.select_tile(tree.clone());
        window.run_command(Command::ScatterTool)
            + window.press_cell(full_area.min)
            + window.hover_cell(full_area.max)
            + window.release_pointer()
    });
    measure("split a tree that it uses", 0, &|window| {
        let block = window.editor().assets().tileset(&tree.tileset).unwrap().tile_bounds(TileId::new(0, 9));
        window.apply_action(Action::ReshapeTiles(tree.tileset.clone(), vec![ReshapeOperation::Split(block)]))
            + window.wait_for_jobs()
    });
    measure("join two of its tiles", 0, &|window| {
        let block = CellRect::new(point2(5, 0), point2(7, 1));
        window.apply_action(Action::ReshapeTiles(tree.tileset.clone(), vec![ReshapeOperation::Join(block)]))
            + window.wait_for_jobs()
    });
    measure("find a tile", 0, &|window| {
        window.select_tile(project.grass_tile());
        window.run_command(Command::FindUsages) + window.wait_for_jobs()
    });
    measure("replace it, and find anew", 0, &|window| {
        window.select_tile(project.grass_tile());
        window.run_command(Command::FindUsages);
        window.wait_for_jobs();
        window.select_tile(TileRef { tile: TileId::new(1, 0), ..project.grass_tile() });
        window.apply_action(Action::ReplaceUsages) + window.wait_for_jobs()
    });
    times
}
