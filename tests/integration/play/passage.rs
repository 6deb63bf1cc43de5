//! Tests of passability across layers and levels.

use mapchip::geometry::CellRect;
use mapchip::internal::iter_points;
use mapchip::model::{AssetPath, Facing, MovementSettings, Passage, Project};
use mapchip::play::{Game, GridPosition, Setup, Start};

use crate::support::game::{
    create_setup, format_map, format_npc, format_object, format_object_layer, format_tile_layer, get_character_cells,
    play_and_observe, play_keys, start_game, start_game_with_project,
};

/// Returns the resolved passability of `level` as an ASCII grid, and asserts that area and per-cell queries agree.
fn format_passability(map_text: &str, level: u8) -> String {
    let game = start_game(&[map_text]);
    let (passability, cells) = (game.world().field().passability(), game.world().field().scene().map().cell_bounds());
    let passages: Vec<_> = passability.list_passages(level, cells.inflate(3, 3)).collect();
    assert_eq!(
        passages,
        iter_points(cells).map(|cell| (cell, passability.get_passage(level, cell))).collect::<Vec<_>>()
    );
    assert_eq!(passability.list_passages(level, CellRect::zero()).count(), 0);
    let to_symbol = |&(_, passage): &(_, Passage)| match passage {
        Passage::Open => '.',
        Passage::Solid => '#',
        Passage::Counter => '=',
        Passage::Below => ' ',
        sides => ['v', '[', ']', '^'][Facing::ALL.iter().position(|&side| sides.blocks_side(side)).unwrap()],
    };
    passages
        .chunks(cells.width() as usize)
        .map(|row| row.iter().map(to_symbol).collect())
        .collect::<Vec<String>>()
        .join("/")
}

#[test]
fn only_floor_overrides_water_and_upright_solid_always_blocks() {
    let overlay_layers =
        format_tile_layer("role: Background", ".o_]_") + &format_tile_layer("role: Background, hidden: true", "_....");
    let ignored_layers = format_tile_layer("role: Background, opacity: 0.5", "....._")
        + &format_tile_layer("role: Foreground", "......_");
    assert_eq!(format_passability(&format_map("~~~~#~~@", &(overlay_layers + &ignored_layers), ""), 0), "##.]###.");
}

#[test]
fn hidden_data_layer_overrides_tile_passability() {
    let data = r#"Data(name: "walls", role: Ground, hidden: true, kind: Passage, rows: {0: "2 1 2 7"}),"#;
    assert_eq!(format_passability(&format_map("#.~~@", data, ""), 0), ".#.#.");
}

#[test]
fn flips_transform_footprints_and_blocked_sides() {
    assert_eq!(
        format_passability(&format_map("@............/............./p.q.b.d..T][v", "", ""), 0),
        "#..#........./......#....../....#....#][v"
    );
}

#[test]
fn footprint_wraps_on_looping_map() {
    let looping = format_map(".@../...A", "", "").replace("tile:", "looping: (true, false), tile:");
    assert_eq!(format_passability(&looping, 0), "..../.#.#");
}

/// Returns a map with a horizontal bridge on level 1 and stairs at both ends, above a vertical road.
fn format_bridge_map(layout: &str, npcs: &str) -> String {
    let stairs = [1, 5].map(|x| format_object("", [x, 1, 1, 1], "(effect: Stairs(1))"));
    format_map(
        layout,
        &(format_tile_layer("role: Background, level: 1", "./.._o_") + &format_object_layer(&stairs)),
        npcs,
    )
}

#[test]
fn upper_level_is_passable_only_on_its_tiles() {
    assert_eq!(format_passability(&format_bridge_map("@....../......./.......", ""), 1), "       /  ...  /       ");
}

#[test]
fn click_pathfinding_crosses_bridge() {
    let mut game = start_game(&[&format_bridge_map("###.###/@.~.~../###.###", "")]);
    let camera = game.world().field().camera().min;
    assert_eq!(play_keys(&mut game, &format!("click@{},{}:1 wait:200", 104 - camera.x, 24 - camera.y)), (6, 1));
    assert_eq!(game.world().field().player().level, 0);
}

#[test]
fn npc_below_bridge_does_not_block_player_above() {
    let mut game = start_game(&[&format_bridge_map("......./@....../.......", &format_npc((3, 1), ""))]);
    assert_eq!(play_keys(&mut game, "right:48 up:40 down:40"), (3, 1), "one cannot step off the side");
    assert_eq!((get_character_cells(&game), game.world().field().player().level), (vec![(3, 1), (3, 1)], 1));
    assert_eq!(play_keys(&mut game, "right:48"), (6, 1));
    assert_eq!(game.world().field().player().level, 0);
}

#[test]
fn npc_on_bridge_does_not_block_player_below() {
    let mut game = start_game(&[&format_bridge_map("...@.../......./.......", &format_npc((3, 1), "level: 1"))]);
    play_and_observe(&mut game, "down:16 left:60", |game| assert_eq!(game.world().field().player().level, 0));
    assert_eq!(play_keys(&mut game, ""), (2, 1), "from beneath, the stairs are a wall");
    assert_eq!(play_keys(&mut game, "right:16 down:16"), (3, 2));
}

#[test]
fn start_position_over_water_uses_bridge_level() {
    let start = Start::At(AssetPath::new("0.map.ron"), GridPosition { cell: (3, 1).into(), level: 0 });
    let river = format_bridge_map("...~.../...~.../...~...", "");
    let game = Game::new(Setup { start, ..create_setup(Project::default(), &[&river]) }).unwrap();
    assert_eq!(game.world().field().player().level, 1);
}

#[test]
fn blocked_start_position_moves_to_nearest_passable_cell() {
    let start = Start::At(AssetPath::new("0.map.ron"), GridPosition { cell: (2, 0).into(), level: 0 });
    let mut game =
        Game::new(Setup { start, ..create_setup(Project::default(), &[&format_map("####./###../.....", "", "")]) })
            .unwrap();
    assert_eq!(play_keys(&mut game, ""), (3, 1));
}

#[test]
fn stairs_change_level_in_free_movement() {
    let project =
        Project { walking: MovementSettings { free: true, ..MovementSettings::default() }, ..Project::default() };
    let mut game = start_game_with_project(project, &[&format_bridge_map("......./@....../.......", "")]);
    let mut walk = |keys| (play_keys(&mut game, keys), game.world().field().player().level);
    assert_eq!(["down:5 right:48 up:40", "right:60"].map(&mut walk), [((3, 1), 1), ((6, 1), 0)]);
}
