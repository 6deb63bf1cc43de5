//! Tests of the sheet editor.

use eframe::egui::{Key, Modifiers, Role};

use super::driver::UiDriver;
use crate::edit::Action;
use crate::model::{Depth, Document, Facing, Passage, TileId, Tileset};

/// Returns a driver with `village.png` open as a new tileset with no tile properties.
fn open_unconfigured_sheet() -> UiDriver {
    let mut driver = UiDriver::new();
    driver.apply_action(Action::Open(driver.resolve_path("../assets/art/village.png")));
    driver
}

fn get_active_tileset(driver: &UiDriver) -> &Tileset {
    let Some((_, Document::Tileset(tileset))) = driver.editor().active_document() else { panic!("no tileset in view") };
    tileset
}

fn drag_cells(driver: &mut UiDriver, from: (i32, i32), to: (i32, i32)) {
    let cell_center = |(x, y)| (1 + x * 18 + 8, 1 + y * 17 + 8);
    driver.drag_on_canvas(driver.app().panels.sheet_editor.transform(), cell_center(from), cell_center(to));
}

#[test]
fn grid_is_detected_and_editable_by_field_drag_and_candidate() {
    let mut driver = open_unconfigured_sheet();
    let get_grid = |driver: &UiDriver| get_active_tileset(driver).sheet.as_ref().unwrap().grid;
    let detected_grid = get_grid(&driver);
    assert_eq!(
        [detected_grid.cell.to_tuple(), detected_grid.spacing.to_tuple(), detected_grid.margin.to_tuple()],
        [(16, 16), (2, 1), (1, 1)]
    );
    driver.set_field_text(Role::SpinButton, "Spacing y", "4");
    assert_eq!(get_grid(&driver).spacing.to_tuple(), (2, 4));
    driver.click_label("Drag grid lines");
    driver.drag_on_canvas(driver.app().panels.sheet_editor.transform(), (1, 48), (5, 48));
    assert_eq!(get_grid(&driver).margin.to_tuple(), (5, 1));
    driver.click_label("16 × 16,  spacing 2, 1,  margin 1, 1");
    assert_eq!(get_grid(&driver), detected_grid);
}

#[test]
fn passage_drag_edits_tiles_in_one_undo_step() {
    let mut driver = open_unconfigured_sheet();
    driver.click_label("Paint passability");
    drag_cells(&mut driver, (0, 12), (5, 12));
    assert_eq!(get_active_tileset(&driver).tiles.values().filter(|tile| tile.passage == Passage::Solid).count(), 6);
    driver.press_key(Modifiers::COMMAND, Key::Z);
    assert!(get_active_tileset(&driver).tiles.is_empty());
}

#[test]
fn joined_tile_accepts_depth_frames_and_foot_line() {
    let mut driver = open_unconfigured_sheet();
    drag_cells(&mut driver, (0, 9), (2, 11));
    driver.click_label("Join");
    driver.select_option("Depth", "Y-sorted");
    driver.click_label("Add frames");
    drag_cells(&mut driver, (3, 9), (3, 9));
    driver.click_label("Set the y-sort line");
    drag_cells(&mut driver, (1, 9), (1, 11));
    let oak = get_active_tileset(&driver).tile(TileId::new(0, 9));
    assert_eq!((oak.size.to_tuple(), oak.depth, oak.frames.len()), ((3, 3), Depth::Upright { foot: -7 }, 2));
}

#[test]
fn click_accepts_upright_suggestion() {
    let mut driver = open_unconfigured_sheet();
    driver.click_label("Detected objects");
    drag_cells(&mut driver, (1, 10), (1, 10));
    let oak = get_active_tileset(&driver).tile(TileId::new(0, 9));
    assert!(
        oak.size.to_tuple() == (3, 3) && matches!(oak.depth, Depth::Upright { .. }) && oak.passage == Passage::Solid,
        "{oak:?}"
    );
}

#[test]
fn drag_from_suggestion_selects_without_accepting() {
    let mut driver = open_unconfigured_sheet();
    driver.click_label("Detected objects");
    drag_cells(&mut driver, (1, 10), (2, 11));
    assert!(get_active_tileset(&driver).tiles.is_empty());
    driver.click_label("Join");
    assert_eq!(get_active_tileset(&driver).tile(TileId::new(1, 10)).size.to_tuple(), (2, 2));
}

#[test]
fn click_with_jitter_accepts_suggestion() {
    let mut driver = open_unconfigured_sheet();
    driver.click_label("Detected objects");
    driver.drag_on_canvas(driver.app().panels.sheet_editor.transform(), (27, 179), (28, 180));
    assert_eq!(get_active_tileset(&driver).tile(TileId::new(0, 9)).size.to_tuple(), (3, 3));
}

#[test]
fn irregular_character_sheet_is_analyzed_and_accepts_manual_frames() {
    let mut driver = UiDriver::new();
    driver.apply_action(Action::Open(driver.resolve_path("../assets/art/hero.png")));
    assert!(
        driver.contains_text("pitch 20 × 18")
            && driver.contains_text("#141414")
            && driver.contains_text("18 × 18 with the outline, 16 × 16 without")
    );
    driver.click_label("Eyedropper");
    driver.drag_on_canvas(driver.app().panels.sheet_editor.transform(), (18, 0), (18, 0));
    assert!(driver.contains_text("Use as the colour key"));
    driver.click_label("Pick frames");
    driver.drag_on_canvas(driver.app().panels.sheet_editor.transform(), (45, 45), (45, 45));
    let Some((_, Document::Character(sheet))) = driver.editor().active_document() else {
        panic!("no character in view")
    };
    assert_eq!(sheet.frames(Facing::Down), [(1, 0), (0, 0), (1, 0), (2, 0), (2, 2)].map(TileId::from));
}
