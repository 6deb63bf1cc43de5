//! A headless 1920x1080 editor window that needs no display or GPU.

use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::{Context, Event, Modifiers, PointerButton, Pos2, RawInput, Rect, Vec2, vec2};
use mapchip::bench::{Action, App, Brush, Command, Editor, Gpu, PointerEvent, PressKind, Settings};
use mapchip::geometry::CellPoint;
use mapchip::internal::cell_origin;
use mapchip::model::{AssetPath, TileRef};

use crate::maps::BenchProject;
use crate::timing::measure_ms;

pub struct HeadlessWindow {
    ctx: Context,
    app: App,
    /// Duration of the slowest frame or action since the last `take_max_blocking_ms`.
    max_blocking_ms: f64,
}

fn get_pointer_position(step: u8) -> Pos2 {
    Pos2::new(820.0, 560.0) + Vec2::angled(f32::from(step) / 12.0) * 300.0
}

impl HeadlessWindow {
    /// Opens `paths`, or the sample project if it is empty, and returns after the first frame that shows a map.
    pub fn open(project: &BenchProject, paths: &[AssetPath]) -> Self {
        Self::with_settings(project.create_settings(), paths)
    }

    pub fn with_settings(settings: Settings, paths: &[AssetPath]) -> Self {
        let ctx = Context::default();
        ctx.add_font_provider(Arc::new(egui_system_font_provider::SystemFontProvider::new()));
        let mut window = Self { app: App::new(&ctx, settings, Gpu::new(None)), ctx, max_blocking_ms: 0.0 };
        window.app.editor.open_initial_paths(paths);
        window.wait_until(|editor| editor.session.preview.scene.is_some());
        assert_eq!(window.app.editor.notifications.problems, []);
        window
    }

    pub fn editor(&self) -> &Editor {
        &self.app.editor
    }

    /// Runs frames until `condition` holds. Returns the duration of the slowest frame.
    pub fn wait_until(&mut self, condition: impl Fn(&Editor) -> bool) -> f64 {
        let mut max_frame_ms = 0.0;
        while !condition(self.editor()) {
            std::thread::sleep(Duration::from_millis(10));
            max_frame_ms = self.run_frame(Vec::new()).max(max_frame_ms);
        }
        max_frame_ms
    }

    pub fn take_max_blocking_ms(&mut self) -> f64 {
        std::mem::take(&mut self.max_blocking_ms)
    }

    fn measure_blocking<R>(&mut self, operation: impl FnOnce(&mut Self) -> R) -> f64 {
        let time = measure_ms(|| operation(self));
        self.max_blocking_ms = self.max_blocking_ms.max(time);
        time
    }

    /// Waits for all background jobs while running 60 frames per second. Returns the elapsed time.
    pub fn wait_for_jobs(&mut self) -> f64 {
        let mut last_frame = Instant::now();
        measure_ms(|| {
            while self.editor().jobs.current_job().is_some() {
                std::thread::sleep(Duration::from_micros(500));
                self.measure_blocking(|window| window.app.editor.poll_background_work());
                if last_frame.elapsed() > Duration::from_millis(16) {
                    last_frame = Instant::now();
                    self.run_frame(Vec::new());
                }
            }
        })
    }

    /// Waits for the map thumbnails, whose rendering would compete with the benchmark for CPU cores.
    pub fn wait_for_thumbnails(mut self) -> Self {
        self.wait_until(|editor| !editor.session.index.map_index.maps.is_empty());
        self
    }

    /// Runs one frame with `events` and returns the time from input to tessellation.
    pub fn run_frame(&mut self, events: Vec<Event>) -> f64 {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0)));
        self.measure_blocking(|Self { ctx, app, .. }| {
            let input = RawInput { events, screen_rect, ..RawInput::default() };
            let mut output = ctx.run_ui(input, |ui| app.show(ui));
            output.textures_delta.clear();
            ctx.tessellate(output.shapes, output.pixels_per_point)
        })
    }

    /// Moves the pointer in a circle over the canvas for two seconds with `button` pressed. Returns the frame times.
    pub fn drag_in_circle(&mut self, button: PointerButton) -> Vec<f64> {
        let create_button_event = |step, pressed| Event::PointerButton {
            pos: get_pointer_position(step),
            button,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let moves = (1..120).map(|step| Event::PointerMoved(get_pointer_position(step)));
        let events = [Event::PointerMoved(get_pointer_position(0)), create_button_event(0, true)]
            .into_iter()
            .chain(moves)
            .chain([create_button_event(119, false)]);
        self.run_frames(events)
    }

    /// Moves the pointer as `drag_in_circle` does, with no button pressed. Returns the frame times.
    pub fn hover_in_circle(&mut self) -> Vec<f64> {
        self.run_frames((0..120).map(|step| Event::PointerMoved(get_pointer_position(step))))
    }

    fn run_frames(&mut self, events: impl Iterator<Item = Event>) -> Vec<f64> {
        let run_paced_frame = |event| {
            let time = self.run_frame(vec![event]);
            std::thread::sleep(Duration::from_secs_f64((16.0 - time).max(0.0) / 1000.0));
            time
        };
        events.map(run_paced_frame).collect()
    }

    /// Runs the zoom `command` and returns the resulting zoom factor.
    pub fn apply_zoom(&mut self, command: Command) -> f64 {
        self.app.panels.canvas.run_command(command);
        self.run_frame(Vec::new());
        self.app.panels.canvas.zoom().unwrap()
    }

    /// Applies `action` and returns the time until it completes, including any background edit.
    pub fn apply_action(&mut self, action: Action) -> f64 {
        let time = self.measure_blocking(|window| window.app.editor.dispatch_action(action));
        if self.editor().jobs.is_editing() { time + self.wait_for_jobs() } else { time }
    }

    pub fn run_command(&mut self, command: Command) -> f64 {
        self.apply_action(Action::RunCommand(command))
    }

    pub fn select_tile(&mut self, tile_ref: TileRef) {
        self.apply_action(Action::SelectBrush(Brush::from_tile(tile_ref, None)));
    }

    pub fn hover_cell(&mut self, cell: CellPoint) -> f64 {
        self.apply_action(Action::Pointer(PointerEvent::Move(cell_origin(
            cell,
            self.editor().active_map().unwrap().0.tile,
        ))))
    }

    pub fn press_cell(&mut self, cell: CellPoint) -> f64 {
        let pixel = cell_origin(cell, self.editor().active_map().unwrap().0.tile);
        self.apply_action(Action::Pointer(PointerEvent::Press(pixel, PressKind::Primary)))
    }

    pub fn release_pointer(&mut self) -> f64 {
        self.apply_action(Action::Pointer(PointerEvent::Release))
    }

    pub fn click_cell(&mut self, cell: CellPoint) -> f64 {
        self.press_cell(cell) + self.release_pointer()
    }
}
