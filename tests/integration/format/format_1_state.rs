//! Backward compatibility tests for the save file and pack in `tests/fixtures/format-1-state`, which version 0.1 wrote from the
//! project in `game`. Never edit them: every later version must load them losslessly. The editor's unit tests cover the
//! other files there.

use std::process::Command;

use mapchip::format::{Disk, Pack, Source, document_to_ron, load, load_project};
use mapchip::model::AssetPath;
use serde_json::{Value, json};

use crate::support::files::get_fixture_path;
use crate::support::program::EXECUTABLE;

fn get_state_path(name: &str) -> AssetPath {
    get_fixture_path(&format!("format-1-state/{name}"))
}

#[test]
fn format_1_save_loads_in_project_and_pack() {
    for game in ["game", "game.zip"] {
        let directory = tempfile::tempdir().unwrap();
        let save_file = directory.path().join("game.save");
        std::fs::copy(get_state_path("game.save"), &save_file).unwrap();
        let mut command = Command::new(EXECUTABLE);
        command.arg("play").arg(&*get_state_path(game)).arg("--save").arg(&save_file);
        let output = command.args(["--keys", "action:1 wait:30", "--json"]).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let state: Value = serde_json::from_slice(&output.stdout).unwrap();
        let actual = ["scene", "map", "cell", "nudge", "facing", "level", "switches"].map(|key| &state[key]);
        assert_eq!(
            json!(actual),
            json!(["field", "cave.map.ron", [3, 1], [0, 0], "Right", 0, ["key", "鍵"]]),
            "{game}"
        );
    }
}

#[test]
fn format_1_pack_contains_full_project() {
    let pack = Pack::open(&get_state_path("game.zip")).unwrap();
    let project = load_project(&pack, &pack.entry_path(Pack::PROJECT_FILE)).unwrap();
    assert_eq!((&*project.name, project.start), ("Format 1", Some(pack.entry_path("town.map.ron"))));
    let read_map = |source: &dyn Source, path: &AssetPath| {
        let assets = load(source, path).unwrap().whole().unwrap();
        let texts = assets.documents.iter().map(|(path, document)| document_to_ron(path, document).unwrap());
        (texts.collect::<Vec<_>>(), assets.images.into_values().collect::<Vec<_>>())
    };
    for (name, document_count, image_count) in [("town.map.ron", 3, 2), ("cave.map.ron", 2, 1)] {
        let actual = read_map(&pack, &pack.entry_path(name));
        assert_eq!((actual.0.len(), actual.1.len()), (document_count, image_count), "{name}");
        assert!(actual == read_map(&Disk, &get_state_path(&format!("game/{name}"))), "{name}");
    }
}
