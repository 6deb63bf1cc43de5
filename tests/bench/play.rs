//! Benchmarks the runtime's frame time and heap usage: `cargo bench --bench play`.

use std::error::Error;
use std::hint::black_box;
use std::sync::Arc;
use std::time::{Duration, Instant};

use euclid::{point2, size2};
use mapchip::bitmap::Premultiplied;
use mapchip::format::{Disk, load};
use mapchip::internal::{Recording, iter_points};
use mapchip::model::{
    Behavior, Cell, CellGrid, Character, DataKind, Document, Facing, Layer, LayerData, Object, Project, Role, Shape,
};
use mapchip::play::{Controls, Game, GridPosition, Setup, Start};
use mapchip::render::cpu::render_into;

#[global_allocator]
static ALLOCATOR: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

const NPC_COUNT: usize = 2000;
const ITERATIONS: usize = 600;

fn main() -> Result<(), Box<dyn Error>> {
    bench_frame_time("village", |_| true)?;
    bench_frame_time("village without clouds", |content| !matches!(content, LayerData::Image(_)))?;
    bench_heap_growth()
}

/// Creates a game on the sample village, tiled to 1920x1080 pixels, with `NPC_COUNT` NPCs that patrol continuously.
fn create_crowded_game(layer_filter: fn(&LayerData) -> bool) -> Result<Game, Box<dyn Error>> {
    let path = Disk::locate("maps/village.map.ron");
    let mut assets = load(&Disk, &path)?.whole()?;
    let village = assets.map(&path).ok_or("not a map")?.clone();
    let mut map = (*village).clone();
    map.size = size2(120, 67);
    map.layers.retain(|layer| {
        layer_filter(&layer.data) && !matches!(layer.data, LayerData::Objects(_) | LayerData::Data(..))
    });
    let cells = map.cell_bounds();
    for old in map.layers.iter_mut().filter_map(|layer| layer.cells_mut()) {
        let mut new = CellGrid::new(cells.size());
        for position in iter_points(cells) {
            new.set(position, old.get(point2(position.x % 36, position.y % 26)));
        }
        *old = new;
    }
    // A passability layer opens every cell so that all NPCs can move. Tile passability is still evaluated.
    let mut passable = CellGrid::new(cells.size());
    for position in iter_points(cells) {
        passable.set(position, Cell::from_number(2));
    }
    let (mut npcs, mut routes) = (Vec::new(), Vec::new());
    for (index, position) in iter_points(cells).skip(120).step_by(3).take(NPC_COUNT).enumerate() {
        let id = index.to_string();
        let shape = Shape::Route(vec![point2(40.0, 8.0), point2(8.0, 8.0)]);
        routes.push(Object { id: id.clone(), at: (position * 16).cast_unit().to_f64(), shape, ..Default::default() });
        let sheet = village.characters[index % village.characters.len()].sheet.clone();
        npcs.push(Character { behavior: Behavior::Route(id), ..Character::new("", sheet, position) });
    }
    for content in [LayerData::Data(DataKind::Passage, passable), LayerData::Objects(Arc::new(routes))] {
        map.layers.push(Layer::new("", Role::Ground, content));
    }
    map.characters = Arc::new(npcs);
    assets.documents.insert(path.clone(), Document::Map(Arc::new(map)));
    let project = Project { resolution: size2(1920, 1080), ..Project::default() };
    Ok(Game::new(Setup {
        assets,
        ..Setup::new(Disk, path.clone(), project, Start::At(path, GridPosition::default()))
    })?)
}

fn bench_frame_time(name: &str, layer_filter: fn(&LayerData) -> bool) -> Result<(), Box<dyn Error>> {
    let mut game = create_crowded_game(layer_filter)?;
    let [mut pixels, mut copy] = [(); 2].map(|()| vec![Premultiplied::CLEAR; 1920 * 1080]);
    let mut times: [Vec<Duration>; 5] = Default::default();
    for _ in 0..ITERATIONS {
        let start = Instant::now();
        game.tick(Controls::default())?;
        let tick_end = Instant::now();
        let frame = game.frame();
        let compose_end = Instant::now();
        render_into(&frame, frame.area, &mut pixels, 1920);
        let draw_end = Instant::now();
        black_box(&mut copy).copy_from_slice(&pixels);
        let durations =
            [draw_end - start, tick_end - start, compose_end - tick_end, draw_end - compose_end, draw_end.elapsed()];
        for (times, time) in times.iter_mut().zip(durations) {
            times.push(time);
        }
    }
    for times in times.iter_mut() {
        times.sort();
    }
    let [total, tick, compose, draw, copy] = times.each_ref().map(|times| times[ITERATIONS / 2].as_secs_f64() * 1000.0);
    let moving_count = game.world().field().list_characters().filter(|character| character.frame_index > 0).count();
    println!("{name}, 1920x1080, {moving_count} walking, {} draws; medians of {ITERATIONS}:", game.frame().draws.len());
    println!(
        "  {total:.2} ms (tick {tick:.2}, compose {compose:.2}, draw {draw:.2}), {:.1} times a copy of the frame",
        total / copy
    );
    println!("  99th percentile {:.2} ms", times[0][ITERATIONS * 99 / 100].as_secs_f64() * 1000.0);
    Ok(())
}

/// Measures heap growth while repeatedly entering and leaving the inn, composing one frame per tick.
fn bench_heap_growth() -> Result<(), Box<dyn Error>> {
    let mut game = Game::open("maps/village.map.ron")?;
    game.world_mut().go(&Disk::locate("maps/village.map.ron"), "inn-door", Some(Facing::Down))?;
    let (recording, mut heap_usage, mut transition_count): (Recording, _, _) =
        ("wait:1 up:13 wait:36 down:12 wait:38".parse()?, [0; 2], 0);
    for iteration in 1..=1000 {
        for controls in recording.iter_ticks() {
            let before = game.world().field().path().clone();
            game.tick(controls)?;
            transition_count += usize::from(before != *game.world().field().path());
            black_box(game.frame());
        }
        // The undrained sound queue reaches its capacity by iteration 200.
        heap_usage[usize::from(iteration > 200)] = ALLOCATOR.current_usage();
    }
    let [early, late] = heap_usage;
    println!(
        "heap after 20000 ticks: {early} bytes; after 100000 ticks and {transition_count} doors: {late}; ratio {:.4}",
        late as f64 / early as f64
    );
    Ok(())
}
