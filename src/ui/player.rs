//! The standalone player window, which shows only the game.

use eframe::egui::{Key, Ui, ViewportBuilder, ViewportCommand};

use super::canvas::{GameView, Gpu, compute_game_transform, read_controls};
use super::launch::{WindowError, open_window};
use crate::play::{Devices, Game, Keys};

/// The window opens at the largest integer scale that fits this size, in points, which every desktop supports.
const MAX_INITIAL_SIZE: (i32, i32) = (1280, 720);

struct PlayerApp {
    game: Game,
    keys: Keys,
    devices: Devices,
    view: GameView,
    gpu: Gpu,
}

/// Runs `game` until the player quits or closes the window.
pub fn run_player(game: Game, fullscreen: bool) -> Result<(), WindowError> {
    let project = game.world().project();
    let size = crate::play::Fit::new(project.resolution, MAX_INITIAL_SIZE.into()).area.size().to_f32();
    let title = if project.name.is_empty() { game.world().relative_map_path().stem() } else { project.name.clone() };
    let viewport =
        ViewportBuilder::default().with_title(title).with_inner_size(size.to_array()).with_fullscreen(fullscreen);
    open_window(viewport, |creation_context| {
        Box::new(PlayerApp {
            keys: Keys::new(game.world().project()),
            game,
            devices: Devices::open(),
            view: GameView::default(),
            gpu: Gpu::new(creation_context.wgpu_render_state.as_ref()),
        })
    })
}

impl eframe::App for PlayerApp {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let rect = ui.max_rect();
        let mut controls = read_controls(ui, &self.game, &self.keys, rect, true, true);
        controls.buttons = controls.buttons | self.devices.buttons();
        let tick_error = self.game.advance(self.view.measure_frame_time(ui), controls).err();
        for error in tick_error.into_iter().chain(self.devices.play(self.game.world_mut())) {
            eprintln!("mapchip: {error}");
        }
        // Discards game events: only an embedding program handles them.
        self.game.world_mut().take_events();
        let transform = compute_game_transform(ui, &self.game, rect);
        self.view.paint_frame(ui, &self.game, &mut self.gpu, &transform);
        if ui.input(|input| input.key_pressed(Key::F11)) {
            let is_fullscreen = ui.input(|input| input.viewport().fullscreen == Some(true));
            ui.ctx().send_viewport_cmd(ViewportCommand::Fullscreen(!is_fullscreen));
        }
        if self.game.scene().is_none() {
            ui.ctx().send_viewport_cmd(ViewportCommand::Close);
        }
    }
}
