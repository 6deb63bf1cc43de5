//! Tests of player, follower and NPC movement, and of the camera.

use std::collections::BTreeSet;
use std::sync::Arc;

use euclid::{point2, rect, size2};
use mapchip::format::MemorySource;
use mapchip::model::{AssetPath, Document, MovementSettings, Project, TileId, TileRef};
use mapchip::play::{Game, GridPosition, Setup, Start};

use crate::support::game::{
    create_setup, format_map, format_npc, format_object_layer, get_character_cells, play_and_observe, play_keys,
    start_game, start_game_with_project,
};

fn create_movement_project(free: bool, diagonal: bool) -> Project {
    Project { walking: MovementSettings { free, diagonal, ..MovementSettings::default() }, ..Project::default() }
}

fn get_player_pixel_position(game: &Game) -> (i32, i32) {
    let player = game.world().field().player();
    (player.at.x * 16 + player.pixel_offset.x, player.at.y * 16 + player.pixel_offset.y)
}

#[test]
fn tap_moves_one_cell_and_running_doubles_speed() {
    let (mut game, mut x_positions) = (start_game(&[&format_map("@.....", "", "")]), Vec::new());
    play_and_observe(&mut game, "right:1 wait:17", |game| x_positions.push(get_player_pixel_position(game).0));
    assert_eq!(x_positions, (1..=16).chain([16, 16]).collect::<Vec<_>>());
    assert_eq!(game.world().field().player().frame_index, 0);
    assert_eq!(play_keys(&mut game, "right+run:16"), (3, 0));
    assert_ne!(game.world().field().player().frame_index, 0);
}

#[test]
fn diagonal_movement_is_blocked_at_corners() {
    assert_eq!(play_keys(&mut start_game(&[&format_map("@./..", "", "")]), "down+right:23"), (1, 1));
    for free in [false, true] {
        assert_eq!(
            play_keys(
                &mut start_game_with_project(create_movement_project(free, true), &[&format_map("@#/#.", "", "")]),
                "down+right:99"
            ),
            (0, 0)
        );
    }
    assert_eq!(
        play_keys(&mut start_game(&[&format_map("@#/..", "", "")]), "down+right:16"),
        (0, 1),
        "it slides along the wall"
    );
    assert_eq!(
        play_keys(
            &mut start_game_with_project(create_movement_project(false, false), &[&format_map("@./..", "", "")]),
            "down+right:16"
        ),
        (1, 0)
    );
}

#[test]
fn blocked_side_stops_both_directions_in_both_modes() {
    for free in [false, true] {
        assert_eq!(
            play_keys(
                &mut start_game_with_project(create_movement_project(free, true), &[&format_map("@].", "", "")]),
                "right:99"
            ),
            (1, 0)
        );
        assert_eq!(
            play_keys(
                &mut start_game_with_project(create_movement_project(free, true), &[&format_map(".].@", "", "")]),
                "left:99"
            ),
            (2, 0)
        );
    }
}

#[test]
fn free_movement_stops_between_cells_and_aligns_to_gaps() {
    let mut game = start_game_with_project(create_movement_project(true, true), &[&format_map("@../#.#/...", "", "")]);
    play_keys(&mut game, "right:11 wait:30");
    assert_eq!(get_player_pixel_position(&game), (11, 0));
    assert_eq!(play_keys(&mut game, "down:60"), (1, 2));
}

#[test]
fn followers_trail_player_without_blocking() {
    let party = ["tall", "small", "small"].map(|name| AssetPath::new(format!("{name}.character.ron")));
    let mut game = start_game_with_project(
        Project { party: party.into(), ..Project::default() },
        &[&format_map("@.../..../....", "", "")],
    );
    play_keys(&mut game, "right+run:16 down+right:23 down:16");
    assert_eq!(get_character_cells(&game), [(2, 0), (3, 1), (3, 2)]);
    assert!(game.world().field().list_characters().all(|character| character.pixel_offset.to_tuple() == (0, 0)));
    assert_eq!(play_keys(&mut game, "up:16"), (3, 1));
}

#[test]
fn wandering_npcs_are_bounded_disjoint_and_deterministic() {
    let npcs: String =
        [(1, 1), (2, 1), (1, 2), (3, 3)].map(|position| format_npc(position, "behavior: Wander(1)")).concat();
    let map_text = format_map("....../....../..@.../....../......", "", &npcs);
    let simulate = |seed| {
        let (mut game, mut history) =
            (Game::new(Setup { seed, ..create_setup(Project::default(), &[&map_text]) }).unwrap(), vec![]);
        play_and_observe(&mut game, &"left:40 up:40 right:40 down:40 ".repeat(20), |game| {
            history.push(get_character_cells(game))
        });
        history
    };
    let history = simulate(1);
    assert!(history.iter().all(|cells| cells.iter().collect::<BTreeSet<_>>().len() == 5));
    assert!(history.iter().all(|cells| (2..=4).contains(&cells[4].0) && (2..=4).contains(&cells[4].1)));
    assert!(history == simulate(1) && history != simulate(2));
}

#[test]
fn npc_reverses_at_route_ends() {
    let route = format_object_layer(&[
        r#"(id: "beat", at: (8.0, 8.0), shape: Route([(0.0, 0.0), (32.0, 0.0), (32.0, 16.0)]))"#.into(),
    ]);
    let mut game = start_game(&[&format_map(".../@..", &route, &format_npc((0, 0), "behavior: Route(\"beat\")"))]);
    let mut visited = Vec::new();
    play_and_observe(&mut game, "wait:224", |game| visited.push(get_character_cells(game)[1]));
    visited.dedup();
    assert_eq!(visited, [(0, 0), (1, 0), (2, 0), (2, 1), (2, 0), (1, 0), (0, 0), (1, 0)]);
}

#[test]
fn click_pathfinding_reaches_target_or_nearest_cell() {
    let project = Project { resolution: size2(80, 48), ..Project::default() };
    let mut game = start_game_with_project(project, &[&format_map("@#.#./.#.##/.....", "", "")]);
    assert_eq!(play_keys(&mut game, "click@40,8:1 wait:95"), (2, 0));
    assert_eq!(play_keys(&mut game, "click@8,40:1 wait:99 click@72,8:1 wait:200"), (4, 2));
}

#[test]
fn camera_tracks_player_clamps_to_edges_and_centers_small_map() {
    let project = Project { resolution: size2(64, 48), ..Project::default() };
    let mut game = start_game_with_project(project, &[&format_map("@.........", "", "")]);
    for (keys, left) in [("", 0), ("right:64", 40), ("right:200", 96)] {
        play_keys(&mut game, keys);
        assert_eq!(game.frame().area, rect(left, -16, 64, 48).to_box2d());
    }
}

#[test]
fn looping_map_wraps_player_with_continuous_camera() {
    let mut game = start_game(&[&format_map("@..", "", "").replace("tile:", "looping: (true, false), tile:")]);
    let mut left = game.frame().area.min.x;
    play_and_observe(&mut game, "left:112", |game| {
        assert_eq!(std::mem::replace(&mut left, game.frame().area.min.x), left + 1)
    });
    assert_eq!((play_keys(&mut game, "up:20"), left), ((2, 0), 8 - 160 - 112));
}

#[test]
fn in_memory_map_starts_at_given_cell_and_accepts_live_edits() {
    let path = AssetPath::new("0.map.ron");
    let mut assets = start_game(&[&format_map("@.....", "", "")]).world().assets().clone();
    let start_position = Start::At(path.clone(), GridPosition { cell: point2(1, 0), level: 0 });
    let empty_setup =
        Setup::new(MemorySource::default(), AssetPath::new("project.ron"), Project::default(), start_position);
    let mut game = Game::new(Setup { assets: assets.clone(), ..empty_setup }).unwrap();
    assert_eq!(play_keys(&mut game, "right:16"), (2, 0));

    let mut edited_map = (**assets.map(&path).unwrap()).clone();
    let sign = edited_map.intern_tile(&TileRef::new(AssetPath::new("a.tileset.ron"), TileId::new(2, 0)));
    edited_map.layers[1].cells_mut().unwrap().set(point2(4, 0), sign);
    assets.documents.insert(path, Document::Map(Arc::new(edited_map)));
    game.update_assets(&assets);
    assert_eq!(play_keys(&mut game, "right:99"), (3, 0));
}
