//! Benchmarks a brush step with terrain and rules on small and large maps, and `check` on 500 maps.
#![allow(clippy::unwrap_used, reason = "a benchmark may panic")]

use std::sync::Arc;
use std::time::{Duration, Instant};

use euclid::{point2, size2};
use mapchip::format::{Disk, load, load_project, save_document};
use mapchip::model::*;

fn main() {
    let (small, large) = (measure_brush_step(64), measure_brush_step(4096));
    println!("brush step: 64x64 {small:.1?}, 4096x4096 {large:.1?}, ratio {:.2}", large.div_duration_f64(small));
    bench_check(500);
}

/// Returns the median duration of 2000 brush steps that paint water over grass, with rules for banks and for flowers on
/// 10% of the grass.
fn measure_brush_step(side: i32) -> Duration {
    let tileset = AssetPath::new("town.tileset.ron");
    let create_tile_ref = |column| TileRef::new(tileset.clone(), TileId::new(column, 0));
    let water = TileRef::new_terrain(tileset.clone(), TileId::new(0, 5));
    let mut map = Map::new(size2(side, side), size2(16, 16));
    map.layers = ["ground", "plants"].map(|name| map.create_tile_layer(name, Role::Ground)).into();
    let grass = vec![map.intern_tile(&create_tile_ref(0)); side as usize];
    for y in 0..side {
        map.layers[0].cells_mut().unwrap().write_row(point2(0, y), &grass);
    }
    let create_rule = |chance, row: usize, target: &TileRef, output_column| {
        let mut rule = Rule {
            chance,
            results: vec![RuleOutput { tile_ref: Some(create_tile_ref(output_column)), weight: 1 }],
            ..Rule::default()
        };
        rule.pattern[2][2] = Condition::Is(MatchTarget::Tile(create_tile_ref(0)));
        rule.pattern[row][2] = Condition::Is(MatchTarget::Tile(target.clone()));
        rule
    };
    map.set_rule_source(1, 0);
    Arc::make_mut(map.layers[1].rules.as_mut().unwrap()).list =
        vec![create_rule(1.0, 1, &water, 1), create_rule(0.1, 2, &create_tile_ref(0), 2)];
    let start = Instant::now();
    map.follow_rules(None);
    println!("all the rules of a {side}x{side} map: {:.1?}", start.elapsed());
    let measure_step = |index: i32| {
        let start = Instant::now();
        let mut next = map.clone();
        let cell = next.intern_tile(&water);
        next.layers[0].cells_mut().unwrap().set(point2(side / 2 - 25 + index % 50, side / 2 - 20 + index / 50), cell);
        next.follow_rules(Some(&map));
        map = next;
        start.elapsed()
    };
    let mut times: Vec<_> = (0..2000).map(measure_step).collect();
    times.sort();
    times[times.len() / 2]
}

/// Times `check` on `map_count` copies of the sample village, each with doors that target the next copy.
fn bench_check(map_count: usize) {
    let (directory, village) = (tempfile::tempdir().unwrap(), Disk::locate("maps/village.map.ron"));
    let files: Vec<_> =
        (0..map_count).map(|index| Disk::locate(directory.path().join(format!("{index}.map.ron")))).collect();
    let assets = load(&Disk, &village).unwrap().assets;
    for (file, next) in files.iter().zip(files.iter().cycle().skip(1)) {
        let mut map = Map::clone(assets.map(&village).unwrap());
        for layer in &mut map.layers {
            let LayerData::Objects(objects) = &mut layer.data else { continue };
            for action in Arc::make_mut(objects).iter_mut().flat_map(|object| &mut object.actions) {
                if let Effect::Go { map, object, facing } = &mut action.effect {
                    (*map, *object, *facing) = (Some(next.clone()), "inn-door".into(), Some(Facing::Down));
                }
            }
        }
        save_document(file, &Document::Map(Arc::new(map))).unwrap();
    }
    let file = village.resolve("project.ron");
    let project = Project { start: files.first().cloned(), ..load_project(&Disk, &file).unwrap() };
    let start = Instant::now();
    let diagnostics = mapchip::check::check(&Disk, &Assets::default(), Some((&file, &project)), &files);
    println!("checking {map_count} maps: {:.2?}, {} findings", start.elapsed(), diagnostics.len());
}
