//! Tests autotile layouts against the conventions of their source tools, and layout detection.

use std::collections::BTreeSet;
use std::sync::Arc;

use euclid::{point2, size2, vec2};
use mapchip::bitmap::{Bitmap, Color};
use mapchip::compose::{Millis, Scene, View, compose};
use mapchip::geometry::{CellPoint, CellRect, CellSize, PixelPoint};
use mapchip::internal::autotile::{AutotileCandidate, TILE_ORDERS, detect_block_autotiles, detect_sheet_autotiles};
use mapchip::internal::{SubtileCoord, TerrainShape, iter_points};
use mapchip::model::*;
use mapchip::render::cpu::render;

const ORIGIN_TILE: TileId = TileId::new(0, 0);
const TILE_SIZE: i32 = 16;

fn has_neighbor(mask: u8, offset: (i32, i32)) -> bool {
    let bit = [[128, 1, 2], [64, 0, 4], [32, 16, 8]][(offset.1 + 1) as usize][(offset.0 + 1) as usize];
    mask & bit != 0
}

/// Returns the subtile for `quadrant` under `mask`, transcribed directly from each layout's published convention.
fn compute_reference_subtile(layout: &AutotileLayout, mask: u8, quadrant: usize) -> SubtileCoord {
    let (right, lower) = ((quadrant % 2) as i16, (quadrant / 2) as i16);
    let (dx, dy) = (i32::from(right) * 2 - 1, i32::from(lower) * 2 - 1);
    let [north, east, south, west] = [(0, -1), (1, 0), (0, 1), (-1, 0)].map(|offset| has_neighbor(mask, offset));
    let case = match (has_neighbor(mask, (0, dy)), has_neighbor(mask, (dx, 0)), has_neighbor(mask, (dx, dy))) {
        (false, false, _) => 0,
        (true, false, _) => 1,
        (false, true, _) => 2,
        (true, true, false) => 3,
        (true, true, true) => 4,
    };
    let select_subtile = |column: i16, row: i16| (2 * column + right, 2 * row + lower);
    let wall_x = [[0, 2][usize::from(west)], [3, 1][usize::from(east)]][quadrant % 2];
    let wall_y = [[0, 2][usize::from(north)], [3, 1][usize::from(south)]][quadrant / 2];
    let find_first_unconnected =
        |sides: [(bool, i16); 2], default| sides.iter().find(|side| !side.0).map_or(default, |side| side.1);
    match layout {
        AutotileLayout::Floor => [
            [(0, 2), (3, 2), (0, 5), (3, 5)],
            [(0, 4), (3, 4), (0, 3), (3, 3)],
            [(2, 2), (1, 2), (2, 5), (1, 5)],
            [(2, 0), (3, 0), (2, 1), (3, 1)],
            [(2, 4), (1, 4), (2, 3), (1, 3)],
        ][case as usize][quadrant],
        AutotileLayout::Wall => (wall_x, wall_y),
        AutotileLayout::Waterfall => (wall_x, lower),
        AutotileLayout::Shore(3) if case == 4 => select_subtile(-3, 4),
        AutotileLayout::Wolf | AutotileLayout::Shore(_) => select_subtile(0, case),
        AutotileLayout::DeepSea => select_subtile(0, case.min(1)),
        _ if case == 3 => select_subtile(2, 0),
        _ => select_subtile(
            find_first_unconnected([[(west, 0), (east, 2)], [(east, 2), (west, 0)]][quadrant % 2], 1),
            find_first_unconnected([[(north, 1), (south, 3)], [(south, 3), (north, 1)]][quadrant / 2], 2),
        ),
    }
}

#[test]
fn subtiles_match_reference_for_all_neighbor_masks() {
    use AutotileLayout::*;
    for layout in [Xp, Floor, Wall, Waterfall, Wolf, Shore(0), Shore(3), DeepSea] {
        for mask in 0..=255 {
            let expected =
                TerrainShape::Subtiles([0, 1, 2, 3].map(|quadrant| compute_reference_subtile(&layout, mask, quadrant)));
            assert_eq!(layout.resolve_shape(ORIGIN_TILE, NeighborMask(mask)), expected, "{layout:?} {mask}");
        }
    }
}

/// The published neighbor-mask table of each tile order, indexed like `ORDERS`.
const REFERENCE_TABLES: [&str; 11] = [
    "16 20 84 80 213 92 116 87 28 125 124 112/17 21 85 81 29 127 253 113 31 119 -- 245/\
     1 5 69 65 23 223 247 209 95 255 221 241/0 4 68 64 117 71 197 93 7 199 215 193",
    "28 124 112 16 20 116 92 80 84 221 --/31 255 241 17 23 247 223 209 215 119 --/\
     7 199 193 1 29 253 127 113 125 93 117/4 68 64 0 5 197 71 65 69 87 213/-- -- -- -- 21 245 95 81 85 -- --",
    "0 4 92 124 116 80 0/16 20 87 223 241 21 64/29 117 85 71 221 125 112/31 253 113 28 127 247 209/\
     23 199 213 95 255 245 81/5 84 93 119 215 193 17/0 1 7 197 69 68 65",
    "20 68 92 112 28 124 116 80/21 84 87 221 127 255 241 17/29 117 85 95 247 215 209 1/\
     23 213 81 31 253 125 113 16/5 69 93 119 223 255 245 65/0 4 71 193 7 199 197 64",
    "255 127 253 125 247 119 245 117/223 95 221 93 215 87 213 85/31 29 23 21 124 116 92 84/\
     241 209 113 81 199 71 197 69/17 68 28 20 112 80 193 65/7 5 16 4 1 64 0 --",
    "4 6 14 12/5 7 15 13/1 3 11 9/0 2 10 8",
    "4 3 14 6/10 7 15 13/1 9 11 12/0 2 5 8",
    "0 1 2 3/4 5 6 7/8 9 10 11/12 13 14 15",
    "0 1 2 3/4 5 6 7/8 9 10 11/12 13 14 15",
    "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15",
    "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15",
];

#[test]
fn tiles_match_reference_for_all_neighbor_masks() {
    assert_eq!(TILE_ORDERS.len(), REFERENCE_TABLES.len());
    for (order, table) in TILE_ORDERS.iter().zip(REFERENCE_TABLES) {
        let rows: Vec<Vec<_>> = table.split('/').map(|row| row.split(' ').collect()).collect();
        let (anchor, layout) = order.create_layout(point2(2, 1)).unwrap();
        for mask in 0..=255 {
            let sides = [(0, -1), (1, 0), (0, 1), (-1, 0)].map(|offset| u8::from(has_neighbor(mask, offset)));
            let corners = [(1, -1), (1, 1), (-1, 1), (-1, -1)].map(|(x, y)| {
                u8::from(has_neighbor(mask, (x, y)) && has_neighbor(mask, (x, 0)) && has_neighbor(mask, (0, y)))
            });
            let weighted_sum =
                |bits: [u8; 4], weights: [u8; 4]| (0..4).map(|index| bits[index] * weights[index]).sum::<u8>();
            let expected = match layout {
                AutotileLayout::Edges(_) => weighted_sum(sides, [1, 2, 4, 8]),
                AutotileLayout::Corners(_) => weighted_sum(corners, [1, 2, 4, 8]),
                _ => weighted_sum(sides, [1, 4, 16, 64]) + weighted_sum(corners, [2, 8, 32, 128]),
            };
            let TerrainShape::Tile(tile) = layout.resolve_shape(anchor, NeighborMask(mask)) else { unreachable!() };
            let actual = rows[usize::from(tile.row) - 1][usize::from(tile.column) - 2];
            assert_eq!(actual, expected.to_string(), "{} {mask}", order.key);
        }
    }
}

/// Returns `true` if the pixel at `position` in a cell with neighbor mask `mask` is terrain rather than background.
fn is_terrain_pixel(layout: &AutotileLayout, mask: u8, position: PixelPoint) -> bool {
    let edge_direction = |coordinate: i32| i32::from(coordinate >= TILE_SIZE - 3) - i32::from(coordinate < 3);
    let half_direction = |coordinate: i32| if coordinate < TILE_SIZE / 2 { -1 } else { 1 };
    let is_connected = |(x, y): (i32, i32)| {
        [(x, 0), (0, y), (x, y)].iter().all(|&offset| offset == (0, 0) || has_neighbor(mask, offset))
    };
    match (layout, edge_direction(position.x), edge_direction(position.y)) {
        (AutotileLayout::Corners(_), ..) => is_connected((half_direction(position.x), half_direction(position.y))),
        (AutotileLayout::Edges(_), x, y) => x * y == 0 && is_connected((x, y)),
        (AutotileLayout::Wall, x, y) => is_connected((x, 0)) && is_connected((0, y)),
        (AutotileLayout::Waterfall, x, _) => is_connected((x, 0)),
        (_, x, y) => is_connected((x, y)),
    }
}

/// Creates a sheet that draws each terrain according to its layout, in its indexed color with added noise.
fn create_terrain_sheet(cells: CellSize, terrains: &[(TileId, AutotileLayout, usize)]) -> Bitmap {
    let mut rng = fastrand::Rng::with_seed(5);
    let mut image = Bitmap::from_pixel((cells * TILE_SIZE).cast_unit(), Color::rgb(40, 150, 40));
    for ((start, layout, color_index), mask) in
        terrains.iter().flat_map(|terrain| (0..=255).map(move |mask| (terrain, mask)))
    {
        let (start, subtiles) = match layout.resolve_shape(*start, NeighborMask(mask)) {
            TerrainShape::Tile(tile) => (tile, [(0, 0), (1, 0), (0, 1), (1, 1)]),
            TerrainShape::Subtiles(subtiles) => (*start, subtiles),
        };
        for position in iter_points(euclid::Box2D::from_size(size2(TILE_SIZE, TILE_SIZE))) {
            let (x, y) = subtiles[(position.x / 8 + position.y / 8 * 2) as usize];
            let destination = start.to_cell() * TILE_SIZE
                + vec2(i32::from(x) * 8 + position.x % 8, i32::from(y) * 8 + position.y % 8);
            let terrain_color = [(200, 170, 90), (30, 40, 200), (130, 20, 120)][color_index % 3];
            let (r, g, b) = if is_terrain_pixel(layout, mask, position) { terrain_color } else { (40, 150, 40) };
            let noise_value = rng.u8(..24);
            image.pixels_mut()[(destination.y * cells.width * TILE_SIZE + destination.x) as usize] =
                Color::rgb(r + noise_value, g + noise_value, b + noise_value);
        }
    }
    image
}

fn create_tileset(name: &str, image: Bitmap) -> (Assets, Tileset) {
    let sheet = Sheet { image: AssetPath::new(name), grid: Grid::from_cell_size(size2(TILE_SIZE, TILE_SIZE)) };
    let assets = Assets { images: [(sheet.image.clone(), Arc::new(image))].into(), ..Assets::default() };
    (assets, Tileset { sheet: Some(sheet), ..Tileset::default() })
}

fn detect_best_match(cells: CellSize, terrains: &[(TileId, AutotileLayout, usize)]) -> AutotileCandidate {
    let (assets, tileset) = create_tileset("a.png", create_terrain_sheet(cells, terrains));
    detect_block_autotiles(&assets, &tileset, CellRect::from_size(cells)).remove(0)
}

#[test]
fn detection_distinguishes_layouts_of_equal_size() {
    for order in TILE_ORDERS {
        let (anchor, layout) = order.create_layout(CellPoint::zero()).unwrap();
        assert_eq!(detect_best_match(order.size(), &[(anchor, layout, 0)]).key, order.key);
    }
}

#[test]
fn patch_detection_locates_adjacent_inner_corners() {
    let corner = TileId::new(3, 3);
    for hole in [Some((-2, 0)), Some((-2, 1)), Some((3, 0)), Some((0, 3)), None] {
        let (assets, tileset) =
            create_tileset("a.png", create_terrain_sheet(size2(9, 9), &[(corner, AutotileLayout::Patch(hole), 0)]));
        let full_block = CellRect::new(point2(1, 3), point2(6, 6));
        let blocks = [CellRect::new(point2(3, 3), point2(6, 6))].into_iter();
        for block in blocks.chain(hole.filter(|&(x, _)| x < 0).map(|_| full_block)) {
            let part = detect_block_autotiles(&assets, &tileset, block).remove(0).parts.remove(0);
            assert_eq!((part.tile, part.terrain.unwrap().layout), (corner, AutotileLayout::Patch(hole)));
        }
    }
}

#[test]
fn detection_distinguishes_animation_frames_from_adjacent_terrains() {
    for (layout, key) in [
        (AutotileLayout::Xp, "autotile.xp"),
        (AutotileLayout::Floor, "autotile.floor"),
        (AutotileLayout::Wolf, "autotile.wolf"),
    ] {
        let size = layout.block_size().unwrap();
        for count in [1, 2, 3, 4] {
            let create_terrain_row = |color_count: usize| -> Vec<_> {
                (0..count)
                    .map(|index| {
                        (TileId::new(index * size.width as u16, 0), layout.clone(), usize::from(index) % color_count)
                    })
                    .collect()
            };
            let cells = size2(size.width * i32::from(count), size.height);
            let (same_color, distinct_colors) =
                (detect_best_match(cells, &create_terrain_row(1)), detect_best_match(cells, &create_terrain_row(3)));
            assert_eq!(same_color.key, if count == 1 { key.to_owned() } else { format!("{key}_animated") }, "{count}");
            assert_eq!((distinct_colors.key, distinct_colors.parts.len()), (key, count.into()));
        }
    }
    assert_eq!(detect_best_match(size2(2, 2), &[(ORIGIN_TILE, AutotileLayout::Wall, 0)]).key, "autotile.wall");
    let waterfall = [0, 1, 2].map(|row| (TileId::new(0, row), AutotileLayout::Waterfall, 1));
    assert_eq!(detect_best_match(size2(2, 3), &waterfall).key, "autotile.waterfall");
}

fn create_noise_image(width: i32, height: i32) -> Bitmap {
    let mut rng = fastrand::Rng::with_seed(1);
    Bitmap::from_fn(size2(width, height), |_| Color::rgb(rng.u8(..), rng.u8(..), rng.u8(..)))
}

#[test]
fn standard_sheets_are_detected_by_name_and_size() {
    for (name, (width, height), key, tile_size, terrains, animated) in [
        ("World.png", (480, 256), "autotile.chipset", 16, 15, 6),
        ("Outside_A1.png", (512, 384), "autotile.a1", 32, 16, 14),
        ("TileA2.png", (256, 192), "autotile.a2", 16, 32, 0),
        ("roofs.png", (768, 384), "autotile.a3", 48, 32, 0),
        ("Inside_A4.png", (256, 240), "autotile.a4", 16, 48, 0),
        ("road.png", (96, 128), "autotile.xp", 32, 1, 0),
        ("sea.png", (288, 128), "autotile.xp_animated", 32, 1, 1),
        ("flower.png", (160, 32), "autotile.strip", 32, 0, 1),
        ("grass.png", (40, 200), "autotile.wolf", 40, 1, 0),
        ("pond.png", (48, 80), "autotile.wolf_animated", 16, 1, 1),
    ] {
        let (assets, mut tileset) = create_tileset(name, create_noise_image(width, height));
        let detection = detect_sheet_autotiles(&assets, &tileset).remove(0);
        detection.apply_to_tileset(&mut tileset);
        let animated_count = tileset.tiles.values().filter(|tile| !tile.frames.is_empty()).count();
        assert_eq!(
            (detection.key, detection.grid.cell.width, tileset.terrains().count(), animated_count),
            (key, tile_size, terrains, animated)
        );
        let frames = tileset.tiles.values().flat_map(|tile| &tile.frames);
        assert!(frames.into_iter().all(|frame| assets.has_tile(&tileset, frame.at)));
    }
    let solid_tiles = Bitmap::from_fn(size2(512, 384), |position| {
        Color::rgb((position.x / 32 * 97) as u8, (position.y / 32 * 89) as u8, 0)
    });
    let (assets, tileset) = create_tileset("plain tiles.png", solid_tiles);
    assert_eq!(detect_sheet_autotiles(&assets, &tileset), []);
    let (assets, tileset) = create_tileset("town.png", create_noise_image(320, 208));
    assert_eq!(detect_sheet_autotiles(&assets, &tileset), []);
    assert_eq!(detect_block_autotiles(&assets, &tileset, CellRect::new(point2(18, 0), point2(21, 4))), []);
}

#[test]
fn empty_slots_produce_no_terrains() {
    let image =
        Bitmap::from_fn(
            size2(512, 384),
            |position| if position.x < 128 && position.y < 96 { Color::WHITE } else { Color::CLEAR },
        );
    let (assets, tileset) = create_tileset("A2.png", image);
    assert_eq!(detect_sheet_autotiles(&assets, &tileset)[0].parts.len(), 2);
}

fn create_chipset_map() -> (Assets, Map, Vec<TileRef>) {
    let (mut assets, mut tileset) = create_tileset("World.png", create_noise_image(480, 256));
    detect_sheet_autotiles(&assets, &tileset)[0].apply_to_tileset(&mut tileset);
    let path = AssetPath::new("world.tileset.ron");
    let tile_refs = tileset.terrains().map(|(id, _)| TileRef::new_terrain(path.clone(), id)).collect();
    assets.documents.insert(path, Document::Tileset(Arc::new(tileset)));
    let mut map = Map::new(size2(9, 9), size2(TILE_SIZE, TILE_SIZE));
    map.layers.push(map.create_tile_layer("ground", Role::Ground));
    (assets, map, tile_refs)
}

fn paint_and_render<'a>(
    assets: &Assets,
    map: &Map,
    placements: impl IntoIterator<Item = (CellPoint, &'a TileRef)>,
) -> Vec<Color> {
    let mut map = map.clone();
    for (position, tile_ref) in placements {
        let cell = map.intern_tile(tile_ref);
        map.layers[0].cells_mut().unwrap().set(position, cell);
    }
    let view = View::new(map.bounds(), Millis(400));
    render(&compose(&Scene::new(Arc::new(map), assets), &view)).pixels().iter().map(|pixel| pixel.straight()).collect()
}

#[test]
fn rendering_is_independent_of_paint_order() {
    let (assets, map, tile_refs) = create_chipset_map();
    let mut rng = fastrand::Rng::with_seed(7);
    let mut placements: Vec<_> =
        iter_points(map.cell_bounds()).map(|position| (position, &tile_refs[rng.usize(..3)])).collect();
    let mut images = BTreeSet::new();
    for _ in 0..4 {
        rng.shuffle(&mut placements);
        images.insert(paint_and_render(&assets, &map, placements.iter().copied()));
    }
    assert_eq!(images.len(), 1);
}

#[test]
fn pinned_cell_keeps_shape_and_connects_to_neighbors() {
    let (assets, mut map, tile_refs) = create_chipset_map();
    let (land, middle, east) = (&tile_refs[2], point2(4, 4), point2(5, 4));
    let get_cell_pixels = |rendered: &[Color], position: CellPoint| -> Vec<_> {
        let pixels = iter_points(CellRect::from_origin_and_size(position * TILE_SIZE, size2(TILE_SIZE, TILE_SIZE)));
        pixels.map(|position| rendered[(position.y * 9 * TILE_SIZE + position.x) as usize]).collect()
    };
    let (isolated, connected) = (
        paint_and_render(&assets, &map, [(middle, land)]),
        paint_and_render(&assets, &map, [(middle, land), (east, land)]),
    );
    let cell = map.intern_tile(land);
    map.layers[0].cells_mut().unwrap().set(middle, cell);
    let neighbor_mask =
        map.compute_neighbor_mask(map.layers[0].cells().unwrap(), middle, assets.terrain(land).unwrap());
    let pinned = TileRef { form: TileRefKind::Pinned(neighbor_mask), ..land.clone() };
    let rendered = paint_and_render(&assets, &map, [(middle, &pinned), (east, land)]);
    assert!(
        get_cell_pixels(&rendered, middle) == get_cell_pixels(&isolated, middle)
            && get_cell_pixels(&rendered, middle) != get_cell_pixels(&connected, middle)
    );
    assert!(get_cell_pixels(&rendered, east) == get_cell_pixels(&connected, east));
    assert_eq!(assets.terrain(&TileRef { form: TileRefKind::Tile, ..pinned }), None);
}

#[test]
fn adjacent_shore_terrains_render_sea_without_border() {
    let (assets, map, tile_refs) = create_chipset_map();
    let rendered = paint_and_render(
        &assets,
        &map,
        iter_points(map.cell_bounds()).map(|position| (position, &tile_refs[usize::from(position.x > 3)])),
    );
    let sheet = assets.images.values().next().unwrap();
    for position in iter_points(map.bounds()) {
        let sea_frame_pixel = point2(TILE_SIZE + position.x % TILE_SIZE, 4 * TILE_SIZE + position.y % TILE_SIZE);
        assert_eq!(
            Some(rendered[(position.y * 9 * TILE_SIZE + position.x) as usize]),
            sheet.get(sea_frame_pixel),
            "{position:?}"
        );
    }
}
