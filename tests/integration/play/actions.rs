//! Tests of actions on signs, NPCs and doors, and of switches and events.

use mapchip::model::{AssetPath, Button, Facing, Project, Sounds};
use mapchip::play::{Controls, Game};

use crate::support::game::{
    create_setup, format_map, format_npc, format_object, format_object_layer, play_keys, start_game,
    start_game_with_project,
};

fn play_and_take_events(game: &mut Game, keys: &str) -> Vec<String> {
    play_keys(game, keys);
    game.world_mut().take_events()
}

#[test]
fn npc_behind_counter_faces_player_and_advances_dialog() {
    let actions = r#"actions: [(needs: ["met"], effect: Event("again")), (say: "a\n\nb", effect: Event("first"), sets: ["met"])]"#;
    let mut game = start_game(&[&format_map("@=.", "", &format_npc((2, 0), actions))]);
    assert!(play_and_take_events(&mut game, "right:5 action:30").is_empty(), "a held button turns no page");
    assert_eq!(game.scene(), Some("message"));
    assert_eq!(game.world().field().list_characters().last().unwrap().facing, Facing::Left);
    assert!(play_and_take_events(&mut game, "wait:1 action:1 wait:1").is_empty(), "there is a second page");
    assert_eq!(play_and_take_events(&mut game, "action:1 wait:1 action:1"), ["first", "again"]);
}

#[test]
fn wall_blocks_npc_interaction() {
    let mut game = start_game(&[&format_map("@#.", "", &format_npc((2, 0), r#"actions: [(effect: Event("heard"))]"#))]);
    assert!(play_and_take_events(&mut game, "right:5 action:1").is_empty());
}

#[test]
fn touch_triggers_once_per_entry_or_collision() {
    let format_touch_action = |name| format!("(when: Touch, effect: Event({name:?}))");
    let triggers = format_object_layer(&[
        format_object("", [1, 0, 2, 1], &format_touch_action("area")),
        format_object("", [3, 0, 1, 1], &format_touch_action("wall")),
    ]);
    let mut game = start_game(&[&format_map("@..#", &triggers, "")]);
    assert_eq!(play_and_take_events(&mut game, "right:99 wait:1 right:9"), ["area", "wall", "wall"]);
}

#[test]
fn wide_door_preserves_offset_and_triggers_at_map_edge() {
    let format_exit = |x, target_map| {
        let go_action = format!(r#"(when: Touch, effect: Go(map: Some("{target_map}.map.ron"), object: "edge"))"#);
        format_object_layer(&[
            format_object("edge", [x, 0, 1, 2], &go_action),
            format_object("", [0; 4], &format!("(when: Arrive, effect: Event(\"not {target_map}\"))")),
        ])
    };
    let sounds = Sounds { door: Some(AssetPath::new("door.wav")), ..Sounds::default() };
    let maps = [format_map("../@.", &format_exit(1, 1), ""), format_map(".../...", &format_exit(0, 0), "")];
    let mut game = start_game_with_project(Project { sounds, ..Project::default() }, &[&maps[0], &maps[1]]);
    assert_eq!(play_keys(&mut game, "right:17 wait:9"), (0, 1));
    assert_eq!(game.world().relative_map_path(), AssetPath::new("1.map.ron"));
    assert_eq!(play_keys(&mut game, "up:16 left:1 wait:9"), (1, 0));
    assert_eq!(play_and_take_events(&mut game, ""), ["not 1", "not 0", "not 1"]);
    assert_eq!(game.world_mut().take_sounds().len(), 2);
}

#[test]
fn door_in_wall_without_facing_exits_on_open_side() {
    let go_action = r#"(when: Touch, effect: Go(map: Some("1.map.ron"), object: "door"))"#;
    let inn = format_map("@.", &format_object_layer(&[format_object("exit", [1, 0, 1, 1], go_action)]), "");
    let town = format_map("###/###/...", &format_object_layer(&[format_object("door", [1, 1, 1, 1], "")]), "");
    let mut game = start_game(&[&inn, &town]);
    assert_eq!(play_keys(&mut game, "right:4 wait:30"), (1, 2));
    assert_eq!(game.world().field().player().facing, Facing::Down);
}

#[test]
fn switch_toggles_gate_passability() {
    let gate = r#"(at: (16.0, 0.0), size: (16.0, 16.0), shape: Tile((tileset: "a.tileset.ron", tile: (2, 0))),
        toggled_by: "open", actions: [(sets: ["open"])]),"#;
    let mut game = start_game(&[&format_map("@..", &format_object_layer(&[gate.into()]), "")]);
    assert_eq!(play_keys(&mut game, "right:40"), (0, 0));
    assert_eq!(play_keys(&mut game, "action:1 right:40"), (2, 0));
}

#[test]
fn invalid_action_target_is_reported_and_game_continues() {
    let cases = [
        (r#"Go(object: "lost")"#, r#"0.map.ron: object "door": leads to the object "lost", and 0.map.ron has none"#),
        (r#"Go(map: Some("lost.map.ron"), object: "a")"#, r#"0.map.ron: object "door": lost.map.ron: cannot be read"#),
        (r#"Scene("battle")"#, r#"0.map.ron: unknown scene "battle"; registered scenes: ending, field,"#),
    ];
    for (effect, expected_message) in cases {
        let mut game = start_game(&[&format_map(
            "@.",
            &format_object_layer(&[format_object("door", [0, 0, 1, 1], &format!("(effect: {effect})"))]),
            "",
        )]);
        let error = game.tick(Controls::holding([Button::Action])).unwrap_err().to_string();
        assert!(error.starts_with(expected_message), "{error}");
        assert_eq!(game.scene(), Some("message"));
        while game.scene() == Some("message") {
            play_keys(&mut game, "wait:1 action:1");
        }
        assert_eq!(play_keys(&mut game, "right:16"), (1, 0));
    }
}

#[test]
fn missing_player_is_reported() {
    let error = Game::new(create_setup(Project::default(), &[&format_map("..", "", "")])).err().unwrap();
    assert!(error.to_string().starts_with("0.map.ron: characters: there is no player"));
}

#[test]
fn empty_polygon_triggers_at_object_position() {
    let empty_polygon = r#"(at: (40.0, 8.0), shape: Polygon([]), actions: [(effect: Event("used"))]),"#;
    let mut game = start_game(&[&format_map("@..", &format_object_layer(&[empty_polygon.into()]), "")]);
    assert!(play_and_take_events(&mut game, "action:1").is_empty());
    assert_eq!(play_and_take_events(&mut game, "right:16 action:1"), ["used"]);
}
