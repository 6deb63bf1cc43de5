//! Tests that every control that adds an input field gives it keyboard focus.

use eframe::egui::accesskit::Role;
use eframe::egui::{Event, Key, Modifiers};
use egui_kittest::kittest::{NodeT, Queryable};

use super::driver::UiDriver;
use crate::edit::{Action, Command, EntityId};
use crate::model::TileId;

/// E, G and K are the shortcuts of tools.
const INPUT_TEXT: &str = "keg";

/// Sends what a keyboard sends for `text`, a key and a text event for each character, in a single frame.
fn type_keys(driver: &mut UiDriver, text: &str) {
    for ch in text.chars().map(String::from) {
        let (key, modifiers) = (Key::from_name(&ch).unwrap(), Modifiers::NONE);
        let key_event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        driver.harness.input_mut().events.extend([key_event(true), Event::Text(ch), key_event(false)]);
    }
    driver.wait_until_idle();
}

/// Types `text`, and asserts that it replaces the content of the field `expected_label` and runs no shortcut.
#[track_caller]
fn assert_receives_text(driver: &mut UiDriver, expected_label: &str, text: &str) {
    let old_tool = driver.editor().tools.tool;
    type_keys(driver, text);
    assert_eq!(driver.editor().tools.tool, old_tool, "{expected_label}: a shortcut ran");
    let field = driver.harness.get_by(|node| node.is_focused());
    assert_eq!(field.accesskit_node().label().as_deref(), Some(expected_label));
    assert_eq!(field.value().as_deref(), Some(text), "{expected_label}");
}

/// Returns a driver with a new character selected, in a window that is tall enough to need no scrolling.
fn create_driver_with_character() -> UiDriver {
    let mut driver = UiDriver::with_size_and_language([1280.0, 3000.0], "en");
    driver.click_label("Characters");
    driver.click_label("Place elder");
    driver.drag_on_canvas(driver.app().panels.canvas.transform(), (328, 280), (328, 280));
    driver
}

#[test]
fn action_controls_focus_new_fields() {
    let mut driver = create_driver_with_character();
    driver.click_label("Add an action");
    assert_receives_text(&mut driver, "Message", INPUT_TEXT);
    for effect in ["Change scene", "Send event"] {
        driver.select_option("Effect", effect);
        assert_receives_text(&mut driver, "Name", INPUT_TEXT);
    }
    driver.select_option("Effect", "Stairs");
    assert_receives_text(&mut driver, "Upper level", "2");
    driver.click_label("Switches");
    assert_receives_text(&mut driver, "Required switches", INPUT_TEXT);
    driver.click_label("Add an action");
    assert_receives_text(&mut driver, "Message", "second");
    let actions = &driver.map().characters.last().unwrap().actions;
    assert_eq!(actions.iter().map(|action| action.say.as_str()).collect::<Vec<_>>(), [INPUT_TEXT, "second"]);
}

#[test]
fn behavior_choice_focuses_new_field() {
    let mut driver = create_driver_with_character();
    driver.select_option("Movement", "Follow a route");
    assert_receives_text(&mut driver, "Object", INPUT_TEXT);
    driver.select_option("Movement", "Random");
    assert_receives_text(&mut driver, "Radius (cells)", "5");
}

#[test]
fn new_field_receives_input_of_next_frame() {
    let mut driver = create_driver_with_character();
    driver.harness.get_by_label("Add an action").click();
    driver.harness.step();
    assert_receives_text(&mut driver, "Message", INPUT_TEXT);
}

#[test]
fn new_custom_property_focuses_name_field() {
    let mut driver = create_driver_with_character();
    let types = ["Text", "Integer", "Number", "Boolean", "Colour", "Point", "File", "Object reference", "List"];
    for (index, type_name) in types.into_iter().enumerate() {
        // These names sort after the default names, so each new row is inserted above the others.
        let name = format!("z{INPUT_TEXT}{index}");
        driver.click_label("Add a property");
        let options = driver.harness.get_all_by_role_and_label(Role::Button, type_name);
        options.last().unwrap().click();
        driver.wait_until_idle();
        assert_receives_text(&mut driver, "Property name", &name);
        driver.press_key(Modifiers::NONE, Key::Enter);
        assert!(driver.map().characters.last().unwrap().fields.0.contains_key(&name), "{type_name}");
    }
    for (type_name, text) in [("Text", INPUT_TEXT), ("Integer", "12")] {
        driver.click_label("Add an item");
        driver.click_label(type_name);
        assert_receives_text(&mut driver, "zkeg8", text);
    }
}

#[test]
fn object_type_controls_focus_new_fields() {
    let mut driver = UiDriver::new();
    driver.apply_action(Action::RunCommand(Command::EditObjectTypes));
    for name in ["keg", "egg"] {
        driver.click_label("Add a type");
        assert_receives_text(&mut driver, "Type", name);
    }
    driver.click_label("Add a property");
    assert_receives_text(&mut driver, "Property name", INPUT_TEXT);
    driver.select_option("Value type", "Enum");
    assert_receives_text(&mut driver, "Values", INPUT_TEXT);
}

#[test]
fn new_stamp_focuses_name_field() {
    let mut driver = UiDriver::new();
    driver.drag_on_canvas(driver.app().panels.palette.transform, (8, 8), (8, 8));
    driver.click_label("Stamps");
    for name in ["keg", "egg"] {
        driver.click_label("Save the brush as a stamp");
        assert_receives_text(&mut driver, &rust_i18n::t!("stamps.name"), name);
    }
}

#[test]
fn placed_sign_and_trigger_focus_text_field() {
    let mut driver = UiDriver::new();
    driver.click_label("Objects");
    for (object, x, field) in [("Sign: shows a message", 328, "Message"), ("Trigger: a scene or an event", 360, "Name")]
    {
        driver.click_label(object);
        driver.drag_on_canvas(driver.app().panels.canvas.transform(), (x, 280), (x, 280));
        assert_receives_text(&mut driver, field, INPUT_TEXT);
    }
}

#[test]
fn optional_color_focuses_hex_field() {
    let mut driver = UiDriver::new();
    driver.click_label("Enable: Tint");
    assert_receives_text(&mut driver, "Tint", "eebbee");
}

#[test]
fn new_terrain_focuses_name_field() {
    let mut driver = UiDriver::new();
    driver.apply_action(Action::ShowTile(driver.resolve_path("village.tileset.ron"), TileId::new(5, 0)));
    driver.harness.state_mut().as_mut().unwrap().panels.sheet_editor.pending_selection =
        Some((driver.resolve_path("village.tileset.ron"), TileId::new(5, 0)));
    driver.wait_until_idle();
    driver.select_option("Autotile", "VX to MZ wall (2 × 2)");
    assert_receives_text(&mut driver, "Name", INPUT_TEXT);
    let tileset = driver.editor().assets().tileset(&driver.resolve_path("village.tileset.ron")).unwrap();
    assert_eq!(tileset.tile(TileId::new(5, 0)).passage, crate::model::Passage::Solid);
}

#[test]
fn undo_removes_new_item_before_any_typing() {
    let mut driver = create_driver_with_character();
    driver.click_label("Add an action");
    driver.press_key(Modifiers::COMMAND, Key::Z);
    assert_eq!(driver.map().characters.last().unwrap().actions, []);
}

#[test]
fn play_shortcut_works_in_text_field() {
    let mut driver = create_driver_with_character();
    driver.click_label("Add an action");
    type_keys(&mut driver, INPUT_TEXT);
    driver.press_key(Modifiers::NONE, Key::F5);
    assert!(driver.editor().session.playtest.game().is_some());
    assert!(!driver.harness.ctx.text_edit_focused());
}

#[test]
fn selecting_existing_character_focuses_nothing() {
    let mut driver = UiDriver::new();
    driver.apply_action(Action::SelectEntity(EntityId::Character(1)));
    assert!(!driver.harness.ctx.text_edit_focused());
}
