//! The settings and the autosave in `tests/fixtures/format-1-state` were written by version 0.1, run in `/tmp/fixture`. They
//! must not be edited: every later version must load them without loss.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use crate::edit::test_support::{WaitForEditor, create_test_settings};
use crate::edit::{Action, Command, Editor, Prompt, RecoveryAction, RecoveryPrompt, Settings, ThemePreference};
use crate::format::tests::failure_injection::read_tree;
use crate::format::{Disk, document_to_ron, to_slash_path};
use crate::model::AssetPath;

const SAMPLE_DIRECTORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1-state");

#[test]
fn settings_load_with_all_values() {
    let text = fs::read_to_string(Path::new(SAMPLE_DIRECTORY).join("settings.ron")).unwrap();
    let settings: Settings = ron::from_str(&text).unwrap();
    assert_eq!(settings.last, Some(AssetPath::new("/tmp/fixture/game")));
    assert_eq!((settings.language.as_deref(), settings.theme), (Some("ja"), ThemePreference::Light));
    assert_eq!(settings.recent, [AssetPath::new("/tmp/fixture/game/cave.map.ron")]);
    assert_eq!(settings.shortcuts_for(Command::ToggleGrid), ["G"]);
    assert_eq!((settings.layout["window width"], settings.layout["window height"]), (1100.0, 700.0));
    assert_eq!(settings.trusted_exports, [AssetPath::new("/tmp/fixture/export")]);
}

#[test]
fn autosave_is_offered_and_restored() {
    let directory = tempfile::tempdir().unwrap();
    let root = Disk::locate(directory.path());
    for (path, bytes) in read_tree(Path::new(SAMPLE_DIRECTORY)) {
        let (Some(bytes), path) = (bytes, root.join(path.strip_prefix(SAMPLE_DIRECTORY).unwrap())) else { continue };
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        // The first line of an autosave contains the absolute path of the original file.
        match String::from_utf8(bytes) {
            Ok(text) => fs::write(path, text.replace("/tmp/fixture", &to_slash_path(&root))).unwrap(),
            Err(error) => fs::write(path, error.into_bytes()).unwrap(),
        }
    }
    let settings = Settings { state: Some(root.join("state/mapchip")), ..create_test_settings(&root) };
    let mut editor = Editor::new(settings, Arc::new(|| {}));
    editor.open_initial_paths(&[AssetPath::new(root.join("game"))]);
    editor.wait_for_jobs();
    editor.poll_background_work();
    let Some(Prompt::Recovery(RecoveryPrompt::Recover(orphans))) = editor.notifications.prompt.take() else {
        panic!("expected an offer")
    };
    editor.dispatch_action(Action::Recovery(RecoveryAction::Recover(orphans)));
    editor.wait_for_jobs();

    let path = AssetPath::new(root.join("game/town.map.ron"));
    let added_layer =
        "Tiles(name: \"レイヤー\", role: Ground, rows: {\n            0: \"\",\n            1: \"\",\n        }),";
    let original = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let expected = original.replace("Objects(", &format!("{added_layer}\n        Objects("));
    assert_eq!(document_to_ron(&path, &editor.assets().documents[&path]).unwrap(), expected);
    assert_eq!((editor.session.documents.store.unsaved_paths(), &editor.notifications.problems), (vec![path], &vec![]));
}
