//! Tests of playtesting and the draw order inspector in the map canvas.

use eframe::egui::{Key, Modifiers};

use super::driver::UiDriver;
use crate::geometry::FinePoint;
use crate::play::MapState;

fn get_map_state(driver: &UiDriver) -> &MapState {
    driver.editor().session.playtest.game().unwrap().world().field()
}

fn start_playtest_at(driver: &mut UiDriver, (x, y): (i32, i32)) {
    let transform = driver.app().panels.canvas.transform().unwrap();
    driver.harness.hover_at(transform.to_screen(FinePoint::new(f64::from(x * 16 + 8), f64::from(y * 16 + 8))));
    driver.wait_until_idle();
    driver.press_key(Modifiers::NONE, Key::F5);
}

fn hold_key(driver: &mut UiDriver, key: Key, frame_count: usize) {
    driver.harness.key_down(key);
    driver.harness.run_steps(frame_count);
    driver.harness.key_up(key);
    driver.wait_until_idle();
}

#[test]
fn playtest_starts_at_pointer_and_collides_with_new_tiles() {
    let mut driver = UiDriver::new();
    start_playtest_at(&mut driver, (19, 17));
    assert_eq!(get_map_state(&driver).player().at.to_tuple(), (19, 17));
    driver.drag_on_canvas(driver.app().panels.palette.transform, (5 * 16 + 8, 12 * 16 + 8), (5 * 16 + 8, 12 * 16 + 8));
    driver.drag_on_canvas(
        driver.app().panels.canvas.transform(),
        (22 * 16 + 8, 17 * 16 + 8),
        (22 * 16 + 8, 17 * 16 + 8),
    );
    // D moves the player right, and must not toggle random painting.
    hold_key(&mut driver, Key::D, 20);
    assert_eq!((get_map_state(&driver).player().at.to_tuple(), driver.editor().tools.is_random), ((21, 17), false));
    driver.press_key(Modifiers::NONE, Key::Escape);
    assert!(driver.editor().session.playtest.game().is_none());
    assert_eq!(driver.editor().session.documents.history.list_labels().0, ["step.stamp"], "playing changed nothing");
}

#[test]
fn door_transition_opens_target_map_in_editor() {
    let mut driver = UiDriver::new();
    start_playtest_at(&mut driver, (17, 9));
    hold_key(&mut driver, Key::ArrowUp, 8);
    assert_eq!(
        (get_map_state(&driver).path().stem(), driver.editor().active_document().unwrap().0.stem()),
        ("house".into(), "house".into())
    );
}

#[test]
fn draw_order_inspector_explains_pixel_and_opens_tile() {
    let mut driver = UiDriver::new();
    driver.click_label("Inspect draw order");
    driver.drag_on_canvas(driver.app().panels.canvas.transform(), (205, 247), (205, 247));
    assert!(driver.contains_text("In front because its y, 272, is greater than 255."));
    driver.click_label("Settings of scenery:  village (11, 9)");
    assert!(
        driver.editor().active_document().unwrap().0.name() == "village.tileset.ron" && driver.contains_text("2 × 3")
    );
}
