//! Tests of the `mapchip play` and `mapchip pack` commands.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::{Value, json};

use crate::support::program::{get_stderr, run_mapchip};

const PLAYTHROUGH_KEYS: &str = include_str!("../../fixtures/sample.keys");

fn parse_state(output: &Output) -> Value {
    assert!(output.status.success(), "{}", get_stderr(output));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn run_play_command(path: &str, keys: &str) -> Value {
    parse_state(&run_mapchip(&["play", path, "--keys", keys, "--json"]))
}

fn join_path(directory: &tempfile::TempDir, name: &str) -> String {
    directory.path().join(name).to_str().unwrap().to_owned()
}

#[test]
fn player_is_blocked_by_sign_and_passes_behind_tree() {
    let final_state = run_play_command("tests/fixtures/depth-scenes/walk.map.ron", "down:200");
    let expected = json!(["walk.map.ron", "field", [5, 5], [0, 0], "Down", [-64, -48, 320, 240]]);
    assert_eq!(json!(["map", "scene", "cell", "nudge", "facing", "camera"].map(|key| &final_state[key])), expected);
    assert_eq!(run_play_command("tests/fixtures/depth-scenes/walk.map.ron", "right:200")["cell"], json!([11, 2]));
    assert_eq!(run_mapchip(&["play", "maps", "--keys", "jump:1"]).status.code(), Some(2));
}

#[test]
fn sample_playthrough_is_identical_from_directory_and_pack() {
    let directory = tempfile::tempdir().unwrap();
    let [pack, second_pack, screenshot] = ["game.zip", "again.zip", "shot.png"].map(|name| join_path(&directory, name));
    assert!(
        get_stderr(&run_mapchip(&["pack", "maps", "-o", &pack]))
            .lines()
            .any(|line| line.starts_with("from outside") && line.ends_with("hero.png"))
    );
    run_mapchip(&["pack", "maps/project.ron", "-o", &second_pack]);
    assert!(std::fs::read(&pack).unwrap() == std::fs::read(&second_pack).unwrap());
    let [unpacked, packed] = ["maps", &pack].map(|game| {
        let final_state = parse_state(&run_mapchip(&[
            "play",
            game,
            "--keys",
            PLAYTHROUGH_KEYS,
            "--json",
            "--screenshot",
            &screenshot,
        ]));
        (final_state, std::fs::read(&screenshot).unwrap())
    });
    assert_eq!(
        json!([unpacked.0["scene"], unpacked.0["map"], unpacked.0["level"]]),
        json!(["ending", "forest.map.ron", 1])
    );
    assert!(unpacked == packed);
    assert_eq!(directory.path().read_dir().unwrap().count(), 3, "nothing is unpacked or saved");
}

#[test]
fn tower_stays_locked_without_key() {
    let final_state = run_play_command("maps", &PLAYTHROUGH_KEYS.replace("up:24 action:1 wait:1 action:1", "up:24"));
    assert_eq!(
        json!([final_state["scene"], final_state["cell"], final_state["switches"]]),
        json!(["field", [24, 7], []])
    );
}

#[test]
fn standalone_game_runs_in_empty_directory() {
    let (build_directory, run_directory) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let [build_path, game] = [&build_directory, &run_directory].map(|directory| join_path(directory, "game.exe"));
    let pack_output = run_mapchip(&["pack", "maps", "-o", &build_path, "--standalone"]);
    assert_eq!(get_stderr(&pack_output).contains("the game will be silent"), !cfg!(feature = "audio"));
    std::fs::rename(&build_path, &game).unwrap();
    let run_game =
        |arguments: &[&str]| Command::new(&game).args(arguments).current_dir(&run_directory).output().unwrap();
    assert_eq!(parse_state(&run_game(&["--keys", PLAYTHROUGH_KEYS, "--json"]))["scene"], "ending");
    let notices = String::from_utf8(run_game(&["--licences"]).stdout).unwrap();
    assert!(notices.contains("== zip ") && notices.contains("Source Foundry") && notices.contains("Apache License"));
    assert_eq!(notices.contains("== rodio "), cfg!(feature = "audio"));
    assert_eq!(run_directory.path().read_dir().unwrap().count(), 1);
}

#[test]
fn corrupt_pack_is_reported() {
    let directory = tempfile::tempdir().unwrap();
    let pack = join_path(&directory, "game.zip");
    run_mapchip(&["pack", "tests/fixtures/village/maps", "-o", &pack]);
    let valid_bytes = std::fs::read(&pack).unwrap();
    let mut corrupt_bytes = valid_bytes.clone();
    corrupt_bytes[valid_bytes.windows(15).position(|name| name == b"village.map.ron").unwrap() + 500] ^= 0x55;
    for bytes in [&valid_bytes[..valid_bytes.len() / 2], &corrupt_bytes, b""] {
        std::fs::write(&pack, bytes).unwrap();
        let output = run_mapchip(&["play", &pack, "--keys", "wait:1"]);
        assert_eq!(output.status.code(), Some(1));
        assert!(
            get_stderr(&output).contains("game.zip") && get_stderr(&output).contains("damaged"),
            "{}",
            get_stderr(&output)
        );
    }
}

#[test]
fn pack_cannot_read_external_files() {
    let directory = tempfile::tempdir().unwrap();
    let (pack, external_path) = (
        join_path(&directory, "game.zip"),
        std::path::absolute("tests/fixtures/village/maps/village.map.ron").unwrap(),
    );
    let mut zip = zip::ZipWriter::new(std::fs::File::create(&pack).unwrap());
    zip.start_file("project.ron", zip::write::SimpleFileOptions::DEFAULT).unwrap();
    std::io::Write::write_all(&mut zip, format!("Project(version: 1, start: Some({external_path:?}))").as_bytes())
        .unwrap();
    zip.finish().unwrap();
    assert!(get_stderr(&run_mapchip(&["play", &pack, "--keys", "wait:1"])).contains("it is not in the pack"));
}

#[test]
fn dangling_door_fails_play_and_pack() {
    let directory = tempfile::tempdir().unwrap();
    let sheet = std::path::absolute("tests/fixtures/village/maps/hero.character.ron").unwrap();
    let map = format!(
        r#"Map(version: 1, size: (1, 1), tile: (16, 16), characters: [(name: "", sheet: {sheet:?}, at: (0, 0), behavior: Player)],
        layers: [Objects(name: "", role: Ground, objects: [(id: "door", actions: [(effect: Go(object: "lost"))])])])"#
    );
    std::fs::write(join_path(&directory, "a.map.ron"), map).unwrap();
    std::fs::write(join_path(&directory, "project.ron"), r#"Project(version: 1, start: Some("a.map.ron"))"#).unwrap();
    let [project, pack] = ["", "game.zip"].map(|name| join_path(&directory, name));
    for output in [
        run_mapchip(&["pack", &project, "-o", &pack]),
        run_mapchip(&["play", &project, "--keys", "action:1 wait:1 action:1"]),
    ] {
        assert_eq!(output.status.code(), Some(1));
        assert!(get_stderr(&output).contains(r#"a.map.ron: object "door": leads to the object "lost""#));
    }
    assert!(!Path::new(&pack).exists());
}
