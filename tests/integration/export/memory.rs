//! Tests the peak memory usage of an export.

use std::fs;

use mapchip::compose::Scene;
use mapchip::export::{OverwritePolicy, export_flat};
use mapchip::format::Disk;
use mapchip::model::Passage;
use mapchip::play::Passability;

use super::flat::flat_map;
use crate::support::documents::load_assets;
use crate::support::files::get_fixture_path;
use crate::support::memory::{measure_peak_bytes, run_in_child_process};

const MAP_SIDE: usize = 1500;

#[test]
fn sparse_flat_export_is_streamed_and_complete() {
    run_in_child_process(assert_flat_export_is_streamed);
}

fn assert_flat_export_is_streamed() {
    let directory = tempfile::tempdir().unwrap();
    let path = Disk::locate(directory.path().join("a.map.ron"));
    fs::copy(get_fixture_path("depth-scenes/town.png"), path.resolve("town.png")).unwrap();
    // A solid tile of 3x3 cells, whose footprint crosses block edges and the edges of the looping map.
    let tileset = r#"Tileset(version: 1, image: "town.png", grid: (cell: (16, 16)),
        tiles: {(0, 0): (size: (3, 3), passage: Solid)})"#;
    fs::write(path.resolve("town.tileset.ron"), tileset).unwrap();
    let map = format!(
        r#"Map(version: 1, size: ({MAP_SIDE}, {MAP_SIDE}), tile: (16, 16), looping: (true, true), tilesets: {{"a": "town.tileset.ron"}},
        layers: [Tiles(name: "ground", role: Ground, rows: {{0: ".*1499 a0.0", 640: ".*639 a0.0"}})])"#
    );
    fs::write(&path, map).unwrap();
    let assets = load_assets(&path);

    let output_path = path.resolve("flat.json");
    let peak_bytes = measure_peak_bytes(|| {
        export_flat(&assets, &path, &output_path, OverwritePolicy::Refuse).unwrap();
    });
    assert!(peak_bytes < MAP_SIDE * MAP_SIDE, "{peak_bytes} bytes is more than one for each cell");

    let flat: flat_map::FlatMap = serde_json::from_slice(&fs::read(&output_path).unwrap()).unwrap();
    let flat_map::Content::Tiles(tiles) = &flat.layers[0].content else { panic!("expected a tile layer") };
    assert_eq!(tiles.len(), MAP_SIDE * MAP_SIDE);
    assert_eq!((0..tiles.len()).filter(|&index| tiles[index] != 0).collect::<Vec<_>>(), [1499, 640 * MAP_SIDE + 639]);
    let map = assets.map(&path).unwrap();
    let expected = Passability::new(&Scene::new(map.clone(), &assets), &assets).list_passages(0, map.cell_bounds());
    let expected: Vec<_> = expected.map(|(_, passage)| passage == Passage::Solid).collect();
    assert!(expected.iter().filter(|&&is_solid| is_solid).count() > 2);
    assert!(flat.levels[0].passage.iter().map(|&bits| bits == 16).eq(expected));
}
