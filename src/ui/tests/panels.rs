//! Tests of the menus, layers panel, palette and properties panel.

use eframe::egui::{Key, Modifiers, Role as Widget};
use egui_kittest::kittest::Queryable;

use super::driver::UiDriver;
use crate::edit::{Action, Command, Menu};
use crate::model::{Facing, Layer, Role, Value};

fn find_layer<'a>(driver: &'a UiDriver, name: &str) -> &'a Layer {
    driver.map().layers.iter().find(|layer| layer.name == name).unwrap()
}

#[test]
fn browsing_panels_does_not_modify_documents() {
    let mut driver = UiDriver::new();
    for name in [
        "clouds",
        "grass",
        "Map settings",
        "Characters",
        "Objects",
        "Open forest.map.ron",
        "Open boy.character.ron",
        "Project settings",
        "Sounds",
    ] {
        driver.click_label(name);
    }
    assert_eq!(
        (
            driver.editor().session.documents.store.unsaved_paths(),
            driver.editor().session.documents.history.undo_label()
        ),
        (vec![], None)
    );
}

#[test]
fn menus_list_all_commands_and_shortcuts_are_valid() {
    let mut driver = UiDriver::new();
    for (menu, name) in Menu::ALL {
        driver.harness.get_all_by_label(&rust_i18n::t!(name)).next().unwrap().click();
        driver.wait_until_idle();
        for command in menu.command_groups().concat() {
            assert!(driver.contains_text(&rust_i18n::t!(command.translation_key())), "{command:?}");
        }
        driver.press_key(Modifiers::NONE, Key::Escape);
    }
    let keys: Vec<_> = Command::ALL.iter().flat_map(|command| command.default_shortcuts()).collect();
    assert!(keys.iter().all(|key| crate::ui::shortcuts::parse_shortcut(key).is_some()));
    assert_eq!(keys.iter().collect::<std::collections::BTreeSet<_>>().len(), keys.len(), "a key is used twice");
}

#[test]
fn layer_controls_add_edit_reorder_and_delete_layers() {
    let mut driver = UiDriver::new();
    driver.click_label("Add a layer");
    driver.click_label("New tile layer");
    // These characters are also tool shortcuts, which must not run while typing.
    driver.set_field_text(Widget::TextInput, "Name", "roofs b");
    driver.select_option("Role", "Foreground");
    driver.click_label("Hide roofs b");
    driver.click_label("Lock roofs b");
    driver.set_field_text(Widget::SpinButton, "Opacity", "40");
    driver.press_key(Modifiers::NONE, Key::Enter);
    let roofs = find_layer(&driver, "roofs b");
    assert_eq!((roofs.role, roofs.hidden, roofs.locked, roofs.opacity.to_alpha()), (Role::Foreground, true, true, 102));

    let [from, to] =
        ["roofs b", "plants"].map(|name| driver.harness.get_by_role_and_label(Widget::Button, name).rect());
    driver.drag_pointer(from.center(), to.center_top() + eframe::egui::vec2(0.0, 3.0));
    assert_eq!(find_layer(&driver, "roofs b").role, Role::Background);
    driver.click_label("Delete layer");
    assert!(!driver.contains_text("roofs b"));
    driver.press_key(Modifiers::COMMAND, Key::Z);
    assert!(driver.contains_text("roofs b"));
}

#[test]
fn palette_selection_is_stamped_on_map() {
    let mut driver = UiDriver::new();
    driver.click_label("grass");
    driver.drag_on_canvas(driver.app().panels.palette.transform, (5 * 16 + 8, 8), (6 * 16 + 8, 8));
    driver.drag_on_canvas(driver.app().panels.canvas.transform(), (20 * 16, 17 * 16), (20 * 16, 17 * 16));
    let get_tile_column = |x| {
        driver
            .map()
            .tile_table
            .get(find_layer(&driver, "grass").cells().unwrap().get((x, 17).into()))
            .unwrap()
            .tile
            .column
    };
    assert_eq!([get_tile_column(20), get_tile_column(21)], [5, 6]);
    assert!(driver.contains_text("not saved"));
}

#[test]
fn placed_character_accepts_facing_and_custom_property() {
    let mut driver = UiDriver::new();
    driver.click_label("Characters");
    driver.click_label("Place elder");
    driver.drag_on_canvas(
        driver.app().panels.canvas.transform(),
        (20 * 16 + 8, 17 * 16 + 8),
        (21 * 16 + 8, 17 * 16 + 8),
    );
    driver.click_label("Up");
    driver.click_label("Add a property");
    driver.click_label("Integer");
    driver.set_field_text(Widget::TextInput, "int", "9007199254740993");
    let elder = driver.map().characters.last().unwrap();
    assert_eq!((elder.name.as_str(), elder.at.to_tuple(), elder.facing), ("elder 2", (21, 17), Facing::Up));
    assert_eq!(elder.fields.0["int"], Value::Int(9_007_199_254_740_993));
}

#[test]
fn new_map_accepts_non_square_tiles_and_prompts_on_close() {
    let mut driver = UiDriver::new();
    driver.press_key(Modifiers::COMMAND, Key::N);
    driver.replace_text("village");
    assert!(driver.contains_text("A map with this name already exists"));
    driver.replace_text("cave");
    driver.set_field_text(Widget::SpinButton, "Tile size x", "20");
    driver.set_field_text(Widget::SpinButton, "Tile size y", "18");
    driver.press_key(Modifiers::NONE, Key::Enter);
    assert_eq!(driver.map().tile.to_tuple(), (20, 18));
    driver.click_label("Close cave.map.ron");
    assert!(driver.contains_text("Save the changes?"));
    driver.press_key(Modifiers::NONE, Key::Escape);
    assert_eq!(driver.editor().session.tabs.as_slice().len(), 2);
    driver.press_key(Modifiers::COMMAND, Key::W);
    driver.press_key(Modifiers::NONE, Key::Enter);
    assert!(driver.resolve_path("cave.map.ron").exists() && driver.editor().session.tabs.as_slice().len() == 1);
}

#[test]
fn parse_error_is_reported_and_empty_window_shows_welcome() {
    let mut driver = UiDriver::new();
    std::fs::write(driver.resolve_path("bad.map.ron"), "Map(version: 1,\n size: (1 1))").unwrap();
    driver.apply_action(Action::Open(driver.resolve_path("bad.map.ron")));
    assert!(driver.contains_text("bad.map.ron:2:"));
    driver.press_key(Modifiers::COMMAND, Key::W);
    assert!(driver.contains_text("Nothing is open"));
}
