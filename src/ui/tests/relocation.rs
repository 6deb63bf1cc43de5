//! Tests of the UI after the project directory is moved or the project is closed.

use std::sync::Arc;

use super::driver::UiDriver;
use crate::edit::test_support::WaitForEditor;
use crate::edit::{Action, Command};

#[test]
fn moved_project_dialog_suggests_new_location() {
    let mut driver = UiDriver::new();
    driver.apply_action(Action::RunCommand(Command::AddLayer));
    std::fs::rename(driver.resolve_path(""), driver.resolve_path("../levels")).unwrap();
    driver.apply_action(Action::RunCommand(Command::Save));
    assert!(driver.contains_text("“maps” was moved or deleted"));
    driver.click_label("Use this location");
    assert_eq!(driver.editor().active_document().unwrap().0, &driver.resolve_path("../levels/village.map.ron"));
    assert_eq!(driver.editor().session.documents.store.unsaved_paths(), []);
    assert!(!driver.resolve_path("").exists());
}

#[test]
fn switching_projects_frees_cached_images() {
    let mut driver = UiDriver::new();
    for command in [Command::ToggleMinimap, Command::CharacterTool, Command::ToggleWorldView] {
        driver.apply_action(Action::RunCommand(command));
    }
    driver.apply_action(Action::Open(driver.resolve_path("village.tileset.ron")));
    let images: Vec<_> = driver.editor().assets().images.values().map(Arc::downgrade).collect();
    assert!(images.len() > 1);
    driver.apply_action(Action::NewProject(driver.resolve_path("../other")));
    let editor = &mut driver.harness.state_mut().as_mut().unwrap().editor;
    editor.wait_until(|_| images.iter().all(|image| image.strong_count() == 0));
}
