//! Tests of the project-level panels, forms and dialogs.

use eframe::egui::{Event, Key, Modifiers, Role};

use super::driver::UiDriver;
use crate::edit::Action;
use crate::model::{Condition, DataKind, Value};

fn run_command_by_name(driver: &mut UiDriver, query: &str) {
    driver.press_key(Modifiers::COMMAND | Modifiers::SHIFT, Key::P);
    driver.replace_text(query);
    driver.press_key(Modifiers::NONE, Key::Enter);
}

#[test]
fn quick_picker_runs_commands_and_history_reverts_them() {
    let mut driver = UiDriver::new();
    driver.press_key(Modifiers::COMMAND, Key::P);
    driver.replace_text("hou");
    driver.press_key(Modifiers::NONE, Key::Enter);
    run_command_by_name(&mut driver, "resize");
    driver.set_field_text(Role::SpinButton, "Left side", "3");
    driver.set_field_text(Role::SpinButton, "Tile size x", "24");
    driver.click_label("Apply");
    assert_eq!((driver.map().size.to_tuple(), driver.map().tile.to_tuple()), ((19, 12), (24, 16)));
    driver.press_key(Modifiers::COMMAND, Key::H);
    driver.click_label("0  start");
    assert_eq!((driver.map().size.to_tuple(), driver.map().tile.to_tuple()), ((16, 12), (16, 16)));
    assert_eq!(driver.editor().settings.recent[0].name(), "house.map.ron");
}

#[test]
fn shortcut_editor_rebinds_key() {
    let mut driver = UiDriver::new();
    driver.press_key(Modifiers::NONE, Key::F1);
    driver.click_label("Key for New map…");
    driver.press_key(Modifiers::NONE, Key::B);
    driver.press_key(Modifiers::NONE, Key::Escape);
    driver.press_key(Modifiers::NONE, Key::B);
    assert!(
        driver.contains_text("Tile size")
            && driver.editor().settings.shortcuts_for(crate::edit::Command::StampTool).is_empty()
    );
}

#[test]
fn object_type_properties_apply_to_new_objects() {
    let mut driver = UiDriver::new();
    run_command_by_name(&mut driver, "object types");
    driver.click_label("Add a type");
    driver.set_field_text(Role::TextInput, "Type", "chest");
    driver.click_label("Add a property");
    driver.select_option("Value type", "Enum");
    driver.select_option("Default", "b");
    driver.click_label("village.map.ron");
    driver.click_label("Objects");
    driver.click_label("chest");
    driver.drag_on_canvas(driver.app().panels.canvas.transform(), (330, 280), (330, 280));
    assert!(
        matches!(&driver.editor().session.selected_object().unwrap().fields.0["field"], Value::Choice { value, .. } if value == "b")
    );
    driver.press_key(Modifiers::COMMAND, Key::S);
    assert!(std::fs::read_to_string(driver.resolve_path("kinds.ron")).unwrap().contains("\"chest\""));
}

#[test]
fn rule_editor_creates_auto_layer_rule() {
    let mut driver = UiDriver::new();
    driver.click_label("plants");
    driver.click_label("Rules");
    driver.select_option("Input layer", "grass");
    driver.click_label("Add a rule");
    driver.drag_on_canvas(driver.app().panels.palette.transform, (8, 8), (8, 8));
    driver.click_label("0, 0: is ignored");
    driver.drag_on_canvas(driver.app().panels.palette.transform, (5 * 16 + 8, 8), (5 * 16 + 8, 8));
    driver.click_label("Add selected tiles");
    let layer = |name| driver.map().layers.iter().find(|layer| layer.name == name).unwrap();
    std::assert_matches!(layer("plants rules").rules.as_ref().unwrap().list[0].pattern[2][2], Condition::Is(_));
    assert!(layer("plants").cells().unwrap().iter_non_empty().count() > 50, "what was painted by hand stays");
    let find_cells_with_column = |name, column| {
        let matches_tile =
            |cell| driver.map().tile_table.get(cell).unwrap().tile == crate::model::TileId::new(column, 0);
        layer(name)
            .cells()
            .unwrap()
            .iter_non_empty()
            .filter(|&(_, cell)| matches_tile(cell))
            .map(|(position, _)| position)
            .collect::<Vec<_>>()
    };
    assert!(
        find_cells_with_column("plants rules", 5).len() > 50
            && find_cells_with_column("plants rules", 5) == find_cells_with_column("grass", 0)
    );
}

#[test]
fn clipboard_events_cut_and_paste_cells() {
    let mut driver = UiDriver::new();
    driver.press_key(Modifiers::COMMAND, Key::A);
    for event in [Event::Cut, Event::Paste("mapchip cells".into())] {
        driver.harness.event(event);
        driver.wait_until_idle();
    }
    assert_eq!(
        (driver.editor().session.documents.history.undo_label(), driver.editor().tools.tool),
        (Some("step.delete"), crate::edit::tools::Tool::Paste)
    );
}

#[test]
fn tiled_export_is_reimported_and_made_playable() {
    let mut driver = UiDriver::new();
    driver.press_key(Modifiers::COMMAND, Key::E);
    driver.select_option("Format", "Tiled map (TMX)");
    driver.click_label("Export");
    std::fs::remove_file(driver.resolve_path("export/village.tmx")).unwrap();
    driver.press_key(Modifiers::COMMAND, Key::E);
    run_command_by_name(&mut driver, "import");
    driver.replace_text("export/village.tmx");
    driver.press_key(Modifiers::NONE, Key::Enter);
    assert_eq!(driver.editor().active_document().unwrap().0, &driver.resolve_path("village/village.map.ron"));
    driver.click_label("Layer “plants”");
    driver.click_label("Apply");
    assert!(
        driver
            .map()
            .layers
            .iter()
            .any(|layer| matches!(layer.data, crate::model::LayerData::Data(DataKind::Passage, _)))
    );
    assert_eq!(driver.editor().session.documents.history.undo_label(), Some("step.make_playable"));
}

#[test]
fn project_exports_on_save_and_packs() {
    let mut driver = UiDriver::new();
    driver.click_label("Project settings");
    driver.set_field_text(Role::TextInput, "Output folder", "flat");
    driver.click_label("village.map.ron");
    driver.press_key(Modifiers::COMMAND, Key::S);
    assert!(driver.resolve_path("flat/village.ron").exists());
    assert!(
        std::fs::read_to_string(driver.resolve_path("project.ron")).unwrap().contains("export_on_save: Some(\"flat\")")
    );
    driver.apply_action(Action::Pack {
        output_path: driver.resolve_path("game.zip"),
        standalone: false,
        overwrite: false,
    });
    assert!(crate::play::Game::open(driver.resolve_path("game.zip")).is_ok());
}

#[test]
fn terrain_suggestion_converts_selected_block() {
    let mut driver = UiDriver::new();
    driver.apply_action(Action::Open(driver.resolve_path("../assets/art/village.png")));
    driver.drag_on_canvas(driver.app().panels.sheet_editor.transform(), (9, 26), (45, 77));
    driver.click_label("XP or 2000 autotile");
    let tileset = driver.editor().assets().tileset(driver.editor().active_document().unwrap().0).unwrap();
    assert_eq!(tileset.terrains().map(|(id, _)| id).collect::<Vec<_>>(), [crate::model::TileId::new(0, 1)]);
}

#[test]
fn diagnostic_appears_after_edit_and_click_selects_object() {
    let mut driver = UiDriver::new();
    driver.press_key(Modifiers::NONE, Key::F8);
    assert!(driver.contains_text("No problems found."));
    driver.drag_on_canvas(driver.app().panels.canvas.transform(), (17 * 16 + 8, 7 * 16 + 8), (17 * 16 + 8, 7 * 16 + 8));
    driver.press_key(Modifiers::NONE, Key::Delete);
    let broken_door = driver
        .editor()
        .session
        .index
        .diagnostics
        .results
        .iter()
        .flatten()
        .find(|diagnostic| matches!(diagnostic.kind, crate::check::DiagnosticKind::DanglingDoor { .. }))
        .unwrap();
    let (_, target) = broken_door.kind.format_report_fields();
    driver.click_label(&format!("house:  \"door\" leads to {target}, which is missing or cannot be loaded"));
    assert_eq!(
        (
            driver.editor().active_document().unwrap().0.stem(),
            driver.editor().session.selected_object().unwrap().id.as_str()
        ),
        ("house".into(), "door")
    );
}

#[test]
fn hiding_group_hides_all_its_layers() {
    let mut driver = UiDriver::new();
    for name in ["paths", "grass"] {
        driver.click_label(name);
        driver.set_field_text(Role::TextInput, "Group", "land");
    }
    driver.click_label("Hide land");
    assert_eq!(
        driver.map().layers.iter().filter(|layer| layer.hidden).map(|layer| &*layer.name).collect::<Vec<_>>(),
        ["grass", "paths"]
    );
}
