//! Tests of the local history, missing file and external change dialogs.

use std::fs;

use eframe::egui::{Key, Modifiers};

use super::driver::UiDriver;
use crate::edit::{Action, Command};

#[test]
fn local_history_restores_previous_version() {
    let mut driver = UiDriver::new();
    let layer_count = driver.map().layers.len();
    for command in [Command::AddLayer, Command::Save] {
        driver.apply_action(Action::RunCommand(command));
    }
    for name in ["File", "Local history…", "Restore"] {
        driver.click_label(name);
    }
    assert_eq!(
        (driver.map().layers.len(), driver.editor().session.documents.store.unsaved_paths().len()),
        (layer_count, 1)
    );
}

#[test]
#[cfg(target_os = "linux")]
fn locate_dialog_suggests_case_insensitive_match() {
    let mut driver = UiDriver::new();
    fs::rename(driver.resolve_path("interior.tileset.ron"), driver.resolve_path("Interior.TILESET.ron")).unwrap();
    driver.apply_action(Action::Open(driver.resolve_path("house.map.ron")));
    assert!(driver.contains_text("Interior.TILESET.ron differs only in letter case"));
    for name in ["Locate…", "Use this file"] {
        driver.click_label(name);
    }
    assert!(driver.map().tilesets.values().any(|path| *path == driver.resolve_path("Interior.TILESET.ron")));
    assert_eq!(driver.editor().notifications.problems, []);
}

#[test]
fn external_change_dialog_keeps_edits_on_enter() {
    let mut driver = UiDriver::new();
    let path = driver.resolve_path("village.map.ron");
    driver.apply_action(Action::RunCommand(Command::AddLayer));
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("\"grass\"", "\"lawn\"")).unwrap();
    driver.harness.event(eframe::egui::Event::WindowFocused(true));
    driver.wait_until_idle();
    assert!(driver.contains_text("village.map.ron changed on disk"));
    driver.press_key(Modifiers::NONE, Key::Enter);
    assert!(
        driver.editor().notifications.prompt.is_none() && driver.editor().session.documents.store.is_unsaved(&path)
    );
}
