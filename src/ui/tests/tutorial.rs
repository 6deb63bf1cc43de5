//! Tests of the tutorial workflow, from an unconfigured sheet image to a playable map with an upright tree.

use eframe::egui::{Event, Key, Modifiers};

use super::driver::UiDriver;
use crate::edit::Action;
use crate::model::{Depth, Role};

#[test]
fn tutorial_creates_playable_map_in_eleven_actions() {
    let mut driver = UiDriver::new();
    driver.apply_action(Action::NewProject(driver.resolve_path("../game")));
    assert!(driver.contains_text("Start with a tileset image"));
    // Sheet editor coordinates include the spacing between cells; palette coordinates do not.
    let (crown, root, oak, grass) = ((8, 9 * 17 + 8), (2 * 18 + 8, 11 * 17 + 8), (8, 9 * 16 + 8), (8, 8));
    let actions: [&dyn Fn(&mut UiDriver); 11] = [
        &|driver| driver.apply_action(Action::Open(driver.resolve_path("../assets/art/village.png"))),
        &|driver| driver.drag_on_canvas(driver.app().panels.sheet_editor.transform(), crown, root),
        &|driver| driver.click_label("Join and y-sort"),
        &|driver| driver.click_label("Use on a map"),
        &|driver| driver.press_key(Modifiers::NONE, Key::Enter),
        &|driver| driver.drag_on_canvas(driver.app().panels.palette.transform, grass, grass),
        &|driver| driver.click_label("Fill the ground layer"),
        &|driver| driver.drag_on_canvas(driver.app().panels.palette.transform, oak, oak),
        &|driver| driver.drag_on_canvas(driver.app().panels.canvas.transform(), (15 * 16, 10 * 16), (15 * 16, 10 * 16)),
        &|driver| driver.press_key(Modifiers::NONE, Key::F5),
        &|driver| {
            let (key, modifiers) = (Key::ArrowUp, Modifiers::NONE);
            driver.harness.event(Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers });
            driver.wait_until_idle();
        },
    ];
    for action in actions.iter() {
        action(&mut driver);
    }
    let map = driver.map();
    let get_painted_cells =
        |role| map.layers.iter().find(|layer| layer.role == role).unwrap().cells().unwrap().iter_non_empty();
    assert_eq!(get_painted_cells(Role::Ground).count(), 30 * 20);
    let (position, cell) = get_painted_cells(Role::Upright).next().unwrap();
    let tree = map.tile_table.get(cell).unwrap();
    let tile = driver.editor().assets().tileset(&tree.tileset).unwrap().tile(tree.tile);
    assert_eq!((tile.size.to_tuple(), tile.depth), ((3, 3), Depth::Upright { foot: 0 }));
    let map_state = driver.editor().session.playtest.game().unwrap().world().field();
    let is_walkable = |x, y| map_state.passability().get_passage(0, position + euclid::vec2(x, y)).is_walkable();
    assert_eq!(
        [is_walkable(0, 0), is_walkable(1, 0), is_walkable(2, 0), is_walkable(1, -1)],
        [true, false, true, true],
        "only the trunk blocks"
    );
}

#[test]
fn pack_prompt_has_no_discard_button() {
    let mut driver = UiDriver::new();
    driver.apply_action(Action::RunCommand(crate::edit::Command::AddLayer));
    for name in ["File", "Pack the game…", "Pack"] {
        driver.click_label(name);
    }
    assert!(driver.contains_text("Save the changes?") && !driver.contains_text("Don’t save"));
}
