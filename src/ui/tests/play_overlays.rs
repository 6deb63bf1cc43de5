//! Tests that editor overlays are hidden while the game shows a menu or message.

use eframe::egui::{Key, Shape};

use super::driver::UiDriver;
use crate::edit::{Action, Command};
use crate::geometry::FinePoint;
use crate::play::{Game, MessageScene, Next};

fn get_game(driver: &mut UiDriver) -> &mut Game {
    &mut driver.harness.state_mut().as_mut().unwrap().editor.session.playtest.running.as_mut().unwrap().game
}

/// Counts the shapes that egui draws inside the canvas, which is all but the game's own frame.
fn count_overlay_shapes(driver: &UiDriver) -> usize {
    let canvas_rect = driver.app().panels.canvas.transform().unwrap().rect.shrink(12.0);
    let shapes = driver.harness.output().shapes.iter().filter(|clipped| !matches!(clipped.shape, Shape::Callback(_)));
    let bounds = shapes.map(|clipped| clipped.shape.visual_bounding_rect().intersect(clipped.clip_rect));
    bounds.filter(|bounds| bounds.is_positive() && canvas_rect.contains_rect(*bounds)).count()
}

#[test]
fn overlays_are_hidden_during_menu_and_message() {
    for scene in ["pause", "message"] {
        let mut driver = UiDriver::new();
        let transform = driver.app().panels.canvas.transform().unwrap();
        driver.harness.hover_at(transform.to_screen(FinePoint::new(312.0, 280.0)));
        driver.wait_until_idle();
        for command in
            [Command::ShowPassage, Command::ShowFootLines, Command::ToggleMinimap, Command::StampTool, Command::Play]
        {
            driver.apply_action(Action::RunCommand(command));
        }
        assert_ne!(count_overlay_shapes(&driver), 0, "overlays are shown while walking");
        if scene == "pause" {
            driver.press_key(Default::default(), Key::X);
        } else {
            get_game(&mut driver).change_scene(Next::Push(Box::new(MessageScene::new("Hello")))).unwrap();
        }
        for layer_index in 0..driver.map().layers.len() {
            driver.apply_action(Action::SelectLayer(layer_index));
            assert_eq!(count_overlay_shapes(&driver), 0, "{scene}, layer {layer_index}");
        }
        for &command in Command::ALL.iter().filter(|command| command.tool().is_some()) {
            driver.apply_action(Action::RunCommand(command));
            assert_eq!(count_overlay_shapes(&driver), 0, "{scene}, {command:?}");
        }
        assert_eq!(get_game(&mut driver).scene(), Some(scene));
    }
}
