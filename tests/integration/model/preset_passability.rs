//! Tests that water and walls are impassable in every terrain preset, and that ground is passable.

use std::sync::Arc;

use euclid::{point2, size2};
use mapchip::bitmap::{Bitmap, Color};
use mapchip::compose::Scene;
use mapchip::geometry::{CellPoint, CellRect, CellSize};
use mapchip::internal::autotile::{detect_block_autotiles, detect_sheet_autotiles};
use mapchip::internal::iter_points;
use mapchip::model::{AssetPath, Assets, Document, Grid, Map, Passage, Role, Sheet, TileId, TileRef, Tileset};
use mapchip::play::Passability;

/// Returns an opaque sheet of `size` cells, and a tileset on it with no settings.
fn create_sheet(name: &str, size: CellSize, cell_side: i32) -> (Assets, Tileset) {
    let image = Bitmap::from_fn(size2(size.width * cell_side, size.height * cell_side), |_| Color::WHITE);
    let sheet = Sheet { image: AssetPath::new(name), grid: Grid::from_cell_size(size2(cell_side, cell_side)) };
    let assets = Assets { images: [(sheet.image.clone(), Arc::new(image))].into(), ..Assets::default() };
    (assets, Tileset { sheet: Some(sheet), ..Tileset::default() })
}

/// Paints each cell of the sheet on a map, as a plain tile and as a terrain, and compares with `is_expected_solid`.
fn assert_passability(mut assets: Assets, tileset: Tileset, is_expected_solid: impl Fn(CellPoint) -> bool) {
    let (path, sheet) = (AssetPath::new("preset.tileset.ron"), tileset.sheet.clone().unwrap());
    let cells = CellRect::from_size(assets.sheet_dimensions(&sheet).unwrap());
    let plain_tiles = iter_points(cells).map(|cell| TileRef::new(path.clone(), TileId::from_cell(cell).unwrap()));
    let tiles: Vec<_> =
        plain_tiles.chain(tileset.terrains().map(|(id, _)| TileRef::new_terrain(path.clone(), id))).collect();
    assets.documents.insert(path, Document::Tileset(Arc::new(tileset)));
    let mut map = Map::new(size2(tiles.len() as i32, 1), sheet.grid.cell);
    map.layers.push(map.create_tile_layer("ground", Role::Ground));
    for (x, tile) in (0..).zip(&tiles) {
        let cell = map.intern_tile(tile);
        map.layers[0].cells_mut().unwrap().set(point2(x, 0), cell);
    }
    let passability = Passability::new(&Scene::new(Arc::new(map), &assets), &assets);
    for (x, tile) in (0..).zip(&tiles) {
        assert_eq!(
            !passability.get_passage(0, point2(x, 0)).is_walkable(),
            is_expected_solid(tile.tile.to_cell()),
            "{tile:?}"
        );
    }
}

fn check_sheet_preset(name: &str, size: (i32, i32), is_expected_solid: impl Fn(CellPoint) -> bool) {
    let (assets, mut tileset) = create_sheet(&format!("{name}.png"), size.into(), 16);
    let detection = detect_sheet_autotiles(&assets, &tileset).remove(0);
    assert_eq!(detection.key, format!("autotile.{name}"));
    detection.apply_to_tileset(&mut tileset);
    assert_passability(assets, tileset, is_expected_solid);
}

/// Applies the preset `name` to a block of `size` cells at (1, 1) of a larger sheet.
fn check_block_preset(name: &str, size: (i32, i32), is_expected_solid: bool) {
    let block = CellRect::from_origin_and_size(point2(1, 1), size.into());
    let (assets, mut tileset) = create_sheet("sheet.png", block.size() + size2(2, 2), 16);
    let detections = detect_block_autotiles(&assets, &tileset, block);
    detections
        .iter()
        .find(|detection| detection.key == format!("autotile.{name}"))
        .unwrap()
        .apply_to_tileset(&mut tileset);
    assert_passability(assets, tileset, |cell| is_expected_solid && block.contains(cell));
}

#[test]
fn chipset_blocks_water_only() {
    check_sheet_preset("chipset", (30, 16), |cell| cell.x < 6 && cell.y < 8);
}

#[test]
fn a1_blocks_water_and_waterfalls() {
    check_sheet_preset("a1", (16, 12), |_| true);
}

#[test]
fn a2_ground_is_walkable() {
    check_sheet_preset("a2", (16, 12), |_| false);
}

#[test]
fn a3_blocks_roofs_and_walls() {
    check_sheet_preset("a3", (16, 8), |_| true);
}

#[test]
fn a4_blocks_walls_and_wall_tops() {
    check_sheet_preset("a4", (16, 15), |_| true);
}

#[test]
fn rpg_maker_2000_water_is_impassable() {
    check_block_preset("water_2000", (6, 8), true);
    check_block_preset("water_2000", (3, 8), true);
}

#[test]
fn vx_water_is_impassable() {
    check_block_preset("floor_animated", (6, 3), true);
}

#[test]
fn vx_waterfall_is_impassable() {
    check_block_preset("waterfall", (2, 1), true);
    check_block_preset("waterfall", (2, 3), true);
}

#[test]
fn vx_wall_is_impassable() {
    check_block_preset("wall", (2, 2), true);
    check_block_preset("wall", (4, 4), true);
}

#[test]
fn xp_water_is_impassable() {
    check_block_preset("xp_animated", (12, 4), true);
}

#[test]
fn wolf_water_is_impassable() {
    check_block_preset("wolf_animated", (3, 5), true);
}

#[test]
fn ground_presets_are_walkable() {
    for (name, size) in [
        ("xp", (3, 4)),
        ("floor", (2, 3)),
        ("wolf", (1, 5)),
        ("patch", (3, 3)),
        ("strip", (4, 1)),
        ("edges", (4, 4)),
        ("blob_godot", (12, 4)),
    ] {
        check_block_preset(name, size, false);
    }
}

#[test]
fn preset_keeps_custom_passage() {
    let (assets, mut tileset) = create_sheet("a1.png", size2(16, 12), 16);
    tileset.update_tile(TileId::new(0, 0), |tile| tile.passage = Passage::Below);
    detect_sheet_autotiles(&assets, &tileset)[0].apply_to_tileset(&mut tileset);
    assert_eq!(tileset.tile(TileId::new(0, 0)).passage, Passage::Below);
}
