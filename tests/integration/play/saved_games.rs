//! Tests that loading a saved game restores its state, including after the project has changed.

use std::fs;
use std::path::{Path, PathBuf};

use mapchip::format::Disk;
use mapchip::model::{AssetPath, MovementSettings, Project};
use mapchip::play::{Game, Setup};
use tempfile::TempDir;

use crate::support::game::{
    self, format_map, format_npc, format_object, format_object_layer, format_tile_layer, get_character_cells, play_keys,
};

/// A project on disk whose save file is outside the project directory.
struct TestProject {
    directory: PathBuf,
    save_file: AssetPath,
}

impl TestProject {
    fn new(root: &TempDir, name: &str, maps: &[&str]) -> Self {
        let project =
            Self { directory: root.path().join(name), save_file: Disk::locate(root.path().join("slot.save")) };
        fs::create_dir(&project.directory).unwrap();
        let source = game::create_setup(Project::default(), maps).source;
        for path in source.list(Path::new("")).unwrap() {
            fs::write(project.directory.join(&path), source.read(&path).unwrap()).unwrap();
        }
        project.write_settings(name, "0.map.ron");
        project
    }

    fn write_file(&self, name: &str, text: &str) {
        fs::write(self.directory.join(name), text).unwrap();
    }

    fn write_settings(&self, name: &str, start: &str) {
        self.write_file("project.ron", &format!("Project(version: 1, name: {name:?}, start: Some({start:?}))"));
    }

    /// Starts a new game in the map scene.
    fn launch_game(&self) -> Game {
        let setup = Setup::open(&self.directory).unwrap();
        let mut game = Game::new(Setup { save_file: Some(self.save_file.clone()), ..setup }).unwrap();
        game.change_scene(mapchip::play::Next::Switch("field".into())).unwrap();
        game
    }

    fn play_and_save(&self, keys: &str) {
        let mut game = self.launch_game();
        play_keys(&mut game, keys);
        game.world_mut().save().unwrap();
    }

    fn continue_game(&self) -> Result<Game, String> {
        let mut game = self.launch_game();
        game.world_mut().load_saved_game().map_err(|error| error.to_string())?;
        Ok(game)
    }
}

fn format_character_states(game: &Game) -> Vec<String> {
    let characters = game.world().field().list_characters();
    characters
        .map(|character| {
            format!("{:?} {:?} {:?} {}", character.at, character.pixel_offset, character.facing, character.level)
        })
        .collect()
}

fn get_player_cell(game: &Game) -> (i32, i32) {
    game.world().field().player().at.to_tuple()
}

#[test]
fn arrive_actions_do_not_rerun_after_load() {
    let actions = r#"(when: Arrive, sets: ["intro"], effect: Event("arrived"))"#;
    let triggers = [
        format_object("", [0, 0, 1, 1], actions),
        format_object("", [2, 0, 1, 1], r#"(when: Touch, clears: ["intro"])"#),
    ];
    let root = TempDir::new().unwrap();
    let project = TestProject::new(&root, "a", &[&format_map("@...", &format_object_layer(&triggers), "")]);
    project.play_and_save("wait:2 right:32 wait:2");
    let mut game = project.continue_game().unwrap();
    assert_eq!(play_keys(&mut game, "wait:10"), (2, 0));
    assert_eq!((game.world().switches().len(), game.world_mut().take_events().len()), (0, 0));
}

#[test]
fn pending_actions_run_once_after_load() {
    let triggers = [
        format_object("", [0, 0, 1, 1], r#"(when: Arrive, effect: Event("arrived"))"#),
        format_object("", [1, 0, 1, 1], r#"(when: Touch, effect: Event("trap"))"#),
    ];
    let root = TempDir::new().unwrap();
    let project = TestProject::new(&root, "a", &[&format_map("@...", &format_object_layer(&triggers), "")]);
    for (keys, expected) in [("menu:1", "arrived"), ("wait:2 right:4", "trap")] {
        project.play_and_save(keys);
        let mut game = project.continue_game().unwrap();
        play_keys(&mut game, "wait:30");
        assert_eq!(game.world_mut().take_events(), [expected]);
    }
}

#[test]
fn restored_followers_and_npcs_move_deterministically() {
    let npcs = format_npc((6, 0), "") + &format_npc((2, 4), "behavior: Wander(1)");
    let map_text = format_map("@......./......../......../......../......../........", "", &npcs);
    for free in [false, true] {
        let directory = TempDir::new().unwrap();
        let launch_game = || {
            let party = ["tall", "small", "small"].map(|name| AssetPath::new(format!("{name}.character.ron"))).into();
            let project = Project {
                party,
                walking: MovementSettings { free, ..MovementSettings::default() },
                ..Project::default()
            };
            let save_file = Some(AssetPath::new(directory.path().join("game.save")));
            Game::new(Setup { save_file, ..game::create_setup(project, &[&map_text]) }).unwrap()
        };
        let (mut original, mut restored) = (launch_game(), launch_game());
        play_keys(&mut original, "right:48 down:16 right:21 wait:400");
        while original.world().field().list_characters().last().unwrap().frame_index != 0 {
            play_keys(&mut original, "wait:1");
        }
        original.world_mut().save().unwrap();
        restored.world_mut().load_saved_game().unwrap();
        assert_eq!(format_character_states(&restored), format_character_states(&original));
        assert_ne!(get_character_cells(&restored)[0], get_player_cell(&restored));
        for game in [&mut original, &mut restored] {
            _ = play_keys(game, "wait:300 right:16");
        }
        assert_eq!(get_character_cells(&restored), get_character_cells(&original));
    }
}

#[test]
fn blocked_saved_position_moves_to_nearest_passable_cell() {
    let root = TempDir::new().unwrap();
    let project = TestProject::new(&root, "a", &[&format_map("@......", "", "")]);
    project.play_and_save("right:64 wait:2");
    for (edited_map, expected) in [
        (format_map("@......", "", ""), (4, 0)),
        (format_map("@...##.", "", ""), (3, 0)),
        (format_map("@.###..", "", ""), (1, 0)),
        (format_map("@.#...#", "", ""), (1, 0)),
        (format_map("@..", "", ""), (2, 0)),
        (format_map("@......", "", &format_npc((4, 0), "")), (3, 0)),
    ] {
        project.write_file("0.map.ron", &edited_map);
        assert_eq!(get_player_cell(&project.continue_game().unwrap()), expected, "{edited_map}");
    }
}

#[test]
fn legacy_save_loads_and_missing_level_falls_back() {
    let root = TempDir::new().unwrap();
    let project =
        TestProject::new(&root, "a", &[&format_map("@...", &format_tile_layer("role: Ground, level: 1", "..__"), "")]);
    for (x, level, expected_level) in [(1, 0, 0), (1, 200, 0), (2, 1, 1), (2, 0, 0)] {
        let position = format!("(at: ({x}, 0), nudge: (0, 0), facing: Left, level: {level})");
        fs::write(&project.save_file, format!(r#"(map: "0.map.ron", place: {position}, switches: ["key"])"#)).unwrap();
        let game = project.continue_game().unwrap();
        assert_eq!(format_character_states(&game), [format!("({x}, 0) (0, 0) Left {expected_level}")]);
        assert!(game.world().switches().contains("key"));
    }
}

#[test]
fn save_resolves_renamed_map_but_not_duplicate_of_deleted_map() {
    let (root, map_text) = (TempDir::new().unwrap(), format_map("@.../..#./....", "", ""));
    let project = TestProject::new(&root, "a", &[&map_text, &map_text]);
    project.play_and_save("right:32 wait:2");
    fs::remove_file(project.directory.join("0.map.ron")).unwrap();
    project.write_settings("a", "1.map.ron");
    assert!(project.continue_game().err().unwrap().contains("0.map.ron, which this game does not have"));

    fs::create_dir(project.directory.join("towns")).unwrap();
    let edited =
        format_map("@.../.##./....", "", "").replace("\"a.tileset", "\"../a.tileset").replace("\"tall.", "\"../tall.");
    project.write_file("towns/port.map.ron", &edited);
    let game = project.continue_game().unwrap();
    assert_eq!(
        (game.world().relative_map_path(), get_player_cell(&game)),
        (AssetPath::new("towns/port.map.ron"), (2, 0))
    );
}

#[test]
fn save_of_different_game_is_not_loaded_or_overwritten() {
    let (root, map_text) = (TempDir::new().unwrap(), format_map("@...", "", ""));
    let [first, second] = ["first", "second"].map(|name| TestProject::new(&root, name, &[&map_text]));
    first.play_and_save("right:16 wait:2");
    let bytes = fs::read(&first.save_file).unwrap();
    assert!(second.continue_game().err().unwrap().contains("is a saved game of another game (\"first\""));
    assert!(second.launch_game().world_mut().save().unwrap_err().to_string().contains("another game"));
    assert_eq!(fs::read(&first.save_file).unwrap(), bytes);
}

#[test]
fn save_loads_after_project_rename_or_move() {
    let root = TempDir::new().unwrap();
    let mut project = TestProject::new(&root, "a", &[&format_map("@...", "", "")]);
    project.play_and_save("right:16 wait:2");
    for (directory, name) in [("a", "New title"), ("b", "a"), ("c", "New title")] {
        fs::rename(&project.directory, root.path().join(directory)).unwrap();
        project.directory = root.path().join(directory);
        project.write_settings(name, "0.map.ron");
        assert_eq!(get_player_cell(&project.continue_game().unwrap()), (1, 0), "{directory} {name}");
    }
}

#[test]
fn save_loads_in_pack_with_renamed_map() {
    let root = TempDir::new().unwrap();
    let mut project = TestProject::new(&root, "a", &[&format_map("@...", "", "")]);
    project.play_and_save("right:16 wait:2");
    fs::rename(project.directory.join("0.map.ron"), project.directory.join("port.map.ron")).unwrap();
    project.write_settings("a", "port.map.ron");
    let pack = Disk::locate(root.path().join("game.zip"));
    mapchip::export::write_pack(
        &Disk::locate(project.directory.join("project.ron")),
        &pack,
        None,
        mapchip::export::OverwritePolicy::Refuse,
    )
    .unwrap();
    project.directory = pack.to_path_buf();
    assert_eq!(get_player_cell(&project.continue_game().unwrap()), (1, 0));
}

#[test]
fn map_rename_updates_legacy_save() {
    let root = TempDir::new().unwrap();
    let mut project = TestProject::new(&root, "a", &[&format_map("@...", "", "")]);
    let [save_file, project_file, from, to] = ["game.save", "project.ron", "0.map.ron", "port.map.ron"]
        .map(|name| Disk::locate(project.directory.join(name)));
    let position = "(at: (2, 0), nudge: (0, 0), facing: Left, level: 0)";
    project.write_file(
        "game.save",
        &format!("(\n    map: \"0.map.ron\",\n    place: {position},\n    switches: [],\n)\n"),
    );
    project.save_file = save_file;
    mapchip::internal::RenamePlan::new(&from, &to, [&project_file]).unwrap().write().unwrap();
    assert_eq!(get_player_cell(&project.continue_game().unwrap()), (2, 0));
}
