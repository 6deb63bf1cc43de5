//! Displays a running game and forwards input to it, in both the editor canvas and the player window.

use std::time::Duration;

use eframe::egui::{Color32, Event, Rect, Ui};

use super::surface::{CanvasBackground, Gpu, Surface};
use super::view_transform::ViewTransform;
use crate::geometry::PixelSize;
use crate::play::{Controls, Fit, Game, Keys};

#[derive(Default)]
pub struct GameView {
    surface: Surface,
    /// The egui time of the previous frame, in seconds.
    last_frame_time: Option<f64>,
}

impl GameView {
    /// Returns the time since the previous call, and requests another frame.
    pub fn measure_frame_time(&mut self, ui: &Ui) -> Duration {
        let now = ui.input(|input| input.time);
        ui.ctx().request_repaint();
        Duration::try_from_secs_f64(now - self.last_frame_time.replace(now).unwrap_or(now)).unwrap_or_default()
    }

    pub fn paint_frame(&mut self, ui: &Ui, game: &Game, gpu: &mut Gpu, transform: &ViewTransform) {
        let draw_list = game.frame();
        let background = CanvasBackground {
            checker_colors: [Color32::BLACK; 2],
            outside_color: Color32::BLACK,
            ..CanvasBackground::with_checkerboard(ui, draw_list.area)
        };
        self.surface.paint_draw_list(ui, gpu, transform, &draw_list, &background);
    }
}

/// Returns the transform that fits the game screen in `rect` at an integer scale.
pub fn compute_game_transform(ui: &Ui, game: &Game, rect: Rect) -> ViewTransform {
    let (screen, available_size) = (game.world().view().area, rect.size() * ui.pixels_per_point());
    let fit = Fit::new(screen.size(), PixelSize::new(available_size.x as i32, available_size.y as i32));
    let zoom = f64::from(fit.scale.get());
    ViewTransform {
        rect,
        origin: screen.min.to_f64() - fit.area.min.to_f64().to_vector() / zoom,
        zoom,
        pixels_per_point: ui.pixels_per_point(),
    }
}

/// Returns the input for `game`, which is shown in `rect`. Keys are read only if `accepts_keyboard`, and clicks only if
/// `accepts_pointer`.
pub fn read_controls(
    ui: &Ui,
    game: &Game,
    keys: &Keys,
    rect: Rect,
    accepts_keyboard: bool,
    accepts_pointer: bool,
) -> Controls {
    let (transform, screen) = (compute_game_transform(ui, game, rect), game.world().view().area);
    let (key_names, pointer) = ui.input(|input| {
        // A key may be pressed and released between two frames.
        let pressed_keys = input
            .events
            .iter()
            .filter_map(|event| if let Event::Key { key, pressed: true, .. } = event { Some(key) } else { None });
        let key_names = input
            .keys_down
            .iter()
            .chain(pressed_keys)
            .map(|key| key.name())
            .chain(input.modifiers.shift.then_some("Shift"));
        let is_down = input.pointer.primary_down() || input.pointer.primary_pressed();
        (
            key_names.filter(|_| accepts_keyboard && !input.modifiers.command).collect::<Vec<_>>(),
            input.pointer.latest_pos().filter(|_| is_down),
        )
    });
    let pointer = pointer
        .filter(|_| accepts_pointer)
        .map(|position| transform.to_image_pixel(position))
        .filter(|&position| screen.contains(position));
    Controls { buttons: keys.buttons(key_names), pointer: pointer.map(|position| position - screen.min.to_vector()) }
}
