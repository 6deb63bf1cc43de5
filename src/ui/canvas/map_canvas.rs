//! The map canvas: draws the edited map with the game's compositor, or the running game during a playtest.

use std::time::Duration;

use eframe::egui::{Key, PointerButton, Ui};
use rust_i18n::t;
use rustc_hash::FxHashMap;

use super::camera::Camera;
use super::debug_overlays;
use super::debug_overlays::MapFrame;
use super::game_view::{GameView, compute_game_transform, read_controls};
use super::minimap::Minimap;
use super::scroll_bars::show_scroll_bars;
use super::surface::{CanvasBackground, Gpu, Surface};
use super::view_transform::ViewTransform;
use super::{draw_order, edit_overlays};
use crate::compose::{CharacterInstance, Millis, View, compose};
use crate::edit::tools::{PointerEvent, Tool};
use crate::edit::{Action, Command, Editor};
use crate::geometry::PixelRect;
use crate::play::Controls;
use crate::render::overview::Overview;
use crate::ui::widgets::UiContext;

#[derive(Default)]
pub struct MapCanvas {
    /// The camera of each tab, by tab id.
    cameras: FxHashMap<u64, Camera>,
    tab_id: u64,
    surface: Surface,
    overview: Overview,
    minimap: Minimap,
    /// The sequence number of the last handled request to center the view.
    last_focus_request: Option<u64>,
    /// The animation time, and the egui time in seconds at which it was last updated.
    clock: (Duration, f64),
    game_view: GameView,
}

impl MapCanvas {
    pub fn transform(&self) -> Option<ViewTransform> {
        self.cameras.get(&self.tab_id)?.transform
    }

    pub fn zoom(&self) -> Option<f64> {
        Some(self.transform()?.zoom)
    }

    pub fn run_command(&mut self, command: Command) {
        self.cameras.entry(self.tab_id).or_default().queue_command(command);
    }

    /// Advances the playtest, if one is active, with this frame's keyboard and pointer state.
    pub fn send_game_input(&mut self, ui: &Ui, context: &mut UiContext<'_>) {
        let (editor, rect) = (context.editor, ui.available_rect_before_wrap());
        let playtest = &editor.session.playtest;
        let Some(running) = &playtest.running else {
            self.game_view = GameView::default();
            if playtest.is_active() {
                context.dispatch(Action::AdvancePlaytest(Duration::ZERO, Controls::default()));
            }
            return;
        };
        let accepts_keyboard = editor.notifications.prompt.is_none() && !ui.ctx().text_edit_focused();
        let accepts_pointer = is_pointer_movement(editor) && ui.rect_contains_pointer(rect);
        let controls = read_controls(ui, &running.game, &running.keys, rect, accepts_keyboard, accepts_pointer);
        context.dispatch(Action::AdvancePlaytest(self.game_view.measure_frame_time(ui), controls));
    }

    pub fn handle_input(&mut self, ui: &mut Ui, context: &mut UiContext<'_>) -> ViewTransform {
        let editor = context.editor;
        let tab_id = editor.session.tabs.active_tab().map_or(0, |tab_id| tab_id.id);
        if std::mem::replace(&mut self.tab_id, tab_id) != tab_id {
            (self.overview, self.minimap) = Default::default();
        }
        let (camera, name) = (self.cameras.entry(tab_id).or_default(), t!("canvas.map"));
        if let Some((request_id, pixel)) =
            editor.session.preview.scroll_target.filter(|&(request_id, _)| self.last_focus_request != Some(request_id))
        {
            self.last_focus_request = Some(request_id);
            camera.center_on(pixel);
        }
        let Some(game) = editor.session.playtest.game() else {
            camera.min_initial_zoom =
                if editor.active_map().is_some_and(|(map, _)| map.tile.width < 32) { 2.0 } else { 1.0 };
            let (transform, pointer_events) =
                camera.show(ui, &name, editor.active_map().map_or(PixelRect::zero(), |(map, _)| map.bounds()), 0.0);
            let is_double_click = ui.input(|input| input.pointer.button_double_clicked(PointerButton::Primary));
            let follows_door = is_double_click
                && editor.can_run(Command::FollowDoor)
                && editor.tools.tool == Tool::Move
                && pointer_events.iter().any(|event| matches!(event, PointerEvent::Release));
            context.actions.extend(
                pointer_events
                    .into_iter()
                    .map(Action::Pointer)
                    .chain(follows_door.then_some(Action::RunCommand(Command::FollowDoor))),
            );
            return transform;
        };
        let transform = compute_game_transform(ui, game, ui.available_rect_before_wrap());
        let pointer_events = camera.show_with_transform(ui, &name, transform);
        if !is_pointer_movement(editor) && editor.session.tabs.active_path() == Some(game.world().field().path()) {
            context.actions.extend(pointer_events.into_iter().map(Action::Pointer));
        }
        transform
    }

    pub fn paint_map(&mut self, ui: &Ui, transform: &ViewTransform, context: &mut UiContext<'_>, gpu: &mut Gpu) {
        let editor = context.editor;
        let Some((scene, (_, selection))) = editor.session.preview.scene.as_ref().zip(editor.active_map()) else {
            return;
        };
        let map_frame = match editor.session.playtest.game() {
            Some(game) => {
                self.game_view.paint_frame(ui, game, gpu, transform);
                // Every overlay below describes the map, and would cover a menu, a message or a title screen.
                if game.scene() != Some("field") {
                    return;
                }
                let (world, map_state) = (game.world(), game.world().field());
                MapFrame {
                    scene: map_state.scene(),
                    view: world.view(),
                    characters: map_state.list_characters().collect(),
                    level: map_state.player().level,
                }
            }
            None => {
                let now = ui.input(|input| input.time);
                let elapsed = Duration::try_from_secs_f64(now - std::mem::replace(&mut self.clock.1, now));
                self.clock.0 += elapsed.ok().filter(|_| !editor.view_options.animation_paused).unwrap_or_default();
                let map = scene.map();
                let view = View::new(transform.visible_area(map.bounds()), Millis(self.clock.0.as_millis() as u64));
                let background = CanvasBackground {
                    grid_size: editor.view_options.show_grid.then_some(map.tile),
                    ..CanvasBackground::with_checkerboard(ui, map.bounds())
                };
                if transform.zoom >= 1.0 {
                    let draw_list = compose(scene, &view);
                    self.surface.paint_draw_list(ui, gpu, transform, &draw_list, &background);
                    if let Some(next) = draw_list.next_change.filter(|_| !editor.view_options.animation_paused) {
                        schedule_repaint(ui, next.0 - view.time.0);
                    }
                } else {
                    let (mip_level, ctx) = (-transform.zoom.log2().round() as u32, ui.ctx().clone());
                    let draw_list =
                        self.overview.build_draw_list(scene, view.area, mip_level, move || ctx.request_repaint());
                    self.surface.paint_draw_list(
                        ui,
                        gpu,
                        transform,
                        &draw_list,
                        &CanvasBackground { downscale_factor: 1 << mip_level, ..background },
                    );
                }
                let level = map.layers.get(selection.layer).map_or(0, |layer| layer.level);
                MapFrame {
                    scene,
                    view,
                    characters: map.characters.iter().map(CharacterInstance::from).collect(),
                    level,
                }
            }
        };
        let clip_rect = if editor.session.playtest.is_active() {
            transform.to_screen_rect(map_frame.view.area)
        } else {
            transform.rect
        };
        let painter = ui.painter_at(transform.rect).with_clip_rect(clip_rect);
        debug_overlays::paint_overlays(&painter, transform, editor, &map_frame);
        if !editor.session.playtest.is_active() || editor.tools.tool != Tool::Move {
            edit_overlays::paint_overlays(&painter, transform, editor, scene);
        }
        if let Some(pixel) =
            editor.tools.inspected_pixel.or(editor.tools.pointer).filter(|_| editor.tools.tool == Tool::InspectDepth)
        {
            draw_order::show(ui, context, transform, &map_frame, pixel);
        }
        if !editor.session.playtest.is_active() {
            show_scroll_bars(ui, self.cameras.entry(self.tab_id).or_default(), scene.map().bounds());
        }
        if let Some(pixel) =
            editor.view_options.show_minimap.then(|| self.minimap.show(ui, gpu, transform, scene)).flatten()
        {
            self.cameras.entry(self.tab_id).or_default().center_on(pixel);
            ui.ctx().request_repaint();
        }
    }
}

/// Returns `true` if a running game uses `key`, which then runs no command. Escape always returns to the editor.
pub fn is_game_key(editor: &Editor, key: Key) -> bool {
    let running = editor.session.playtest.running.as_ref();
    key != Key::Escape && running.is_some_and(|running| running.keys.buttons([key.name()]) != Default::default())
}

/// Returns `true` if the pointer moves the player during a playtest. With a painting tool, it edits the map instead.
fn is_pointer_movement(editor: &Editor) -> bool {
    editor.tools.tool == Tool::Move && editor.tools.placement.is_none()
}

fn schedule_repaint(ui: &Ui, delay_ms: u64) {
    // egui schedules repaints one frame early, which would draw the same image several times.
    ui.ctx().request_repaint_after(
        Duration::from_millis(delay_ms) + Duration::from_secs_f32(ui.input(|input| input.predicted_dt)),
    );
}
