//! The editor application: converts each frame's input to actions and applies them to the editor.

use std::path::Path;
use std::sync::Arc;

use eframe::egui::{CentralPanel, Context, Event, Id, Ui, ViewportCommand, Visuals};

use super::canvas::{Gpu, is_game_key};
use super::layout::{CentralView, PanelSizes, Panels, update_ui_scale};
use super::widgets::UiContext;
use super::{focus, forms, pages, panels, shortcuts, theme};
use crate::edit::tools::{GestureKind, Placement, PointerEvent};
use crate::edit::{Action, Command, Editor, RecoveryAction, Settings};
use crate::format::Disk;

pub struct App {
    pub editor: Editor,
    pub panels: Panels,
    /// The widget that had keyboard focus in the previous frame, and whether a text field or menu captured the
    /// keyboard.
    focus: (Option<Id>, bool),
    title: String,
}

impl App {
    pub fn new(ctx: &Context, settings: Settings, gpu: Gpu) -> Self {
        theme::install_theme(ctx);
        theme::apply_settings(ctx, &settings);
        let (ctx, panels) =
            (ctx.clone(), Panels { gpu, sizes: PanelSizes(settings.layout.clone()), ..Panels::default() });
        Self {
            editor: Editor::new(settings, Arc::new(move || ctx.request_repaint())),
            panels,
            focus: (None, false),
            title: String::new(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        update_ui_scale(&ctx);
        self.editor.poll_background_work();
        let actions = self.collect_window_actions(&ctx);
        self.apply_actions(&ctx, actions);
        self.with_context(&ctx, |panels, context| panels.show(ui, context));
        CentralPanel::no_frame().show(ui, |ui| self.show_central_view(ui));
        self.with_context(&ctx, |panels, context| panels.dialogs.show(&ctx, context));
        focus::expire_request(&ctx, self.editor.jobs.is_editing());
        self.update_window(&ctx);
    }

    fn collect_window_actions(&mut self, ctx: &Context) -> Vec<Action> {
        let mut actions = Vec::new();
        // A pointer press or a focus change ends the undo group, so one slider drag or text entry is one undo step.
        let is_pointer_pressed = ctx.input(|input| {
            input.events.iter().any(|event| matches!(event, Event::PointerButton { pressed: true, .. }))
        });
        if is_pointer_pressed || ctx.memory(|memory| memory.focused()) != self.focus.0 {
            actions.push(Action::EndUndoGroup);
        }
        if ctx.input(|input| input.events.contains(&Event::WindowFocused(true))) {
            actions.push(Action::Recovery(RecoveryAction::RescanFiles));
        }
        if self.editor.notifications.prompt.is_none() {
            let is_typing = self.focus.1 && !focus::release_on_undo(ctx);
            actions.extend(shortcuts::take_actions(ctx, &self.editor.settings, is_typing, |key| {
                is_game_key(&self.editor, key)
            }));
        }
        if self.editor.notifications.prompt.is_none() && !forms::is_drop_target_focused(ctx) {
            ctx.input(|input| {
                actions.extend(input.raw.dropped_files.iter().map(|file| Action::Open(Disk::locate(file.path()))))
            });
        }
        self.focus.0 = ctx.memory(|memory| memory.focused());
        actions
    }

    fn show_central_view(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        match CentralView::from_editor(&self.editor) {
            CentralView::Map => {
                self.with_context(&ctx, |panels, context| panels.canvas.send_game_input(ui, context));
                // Pointer input is handled before the map is drawn, so that an edit is visible in the same frame.
                let transform = self.with_context(&ctx, |panels, context| panels.canvas.handle_input(ui, context));
                self.with_context(&ctx, |panels, context| {
                    panels.canvas.paint_map(ui, &transform, context, &mut panels.gpu)
                });
                self.with_context(&ctx, |_, context| panels::show_empty_map_hint(ui, context, transform.rect));
            }
            CentralView::Sheet => {
                self.with_context(&ctx, |panels, context| panels.sheet_editor.show_canvas(ui, context, &mut panels.gpu))
            }
            CentralView::World => self.with_context(&ctx, |panels, context| panels.world.show(ui, context)),
            CentralView::Page => self.with_context(&ctx, |_, context| pages::show_page(ui, context)),
            CentralView::Welcome => self.with_context(&ctx, |_, context| panels::show_welcome_screen(ui, context)),
        }
    }

    /// Calls `add_contents` with read-only access to the editor, then applies the actions that it dispatched.
    fn with_context<R>(&mut self, ctx: &Context, add_contents: impl FnOnce(&mut Panels, &mut UiContext<'_>) -> R) -> R {
        let mut context = UiContext::new(&self.editor);
        let result = add_contents(&mut self.panels, &mut context);
        let actions = context.actions;
        self.apply_actions(ctx, actions);
        result
    }

    fn apply_actions(&mut self, ctx: &Context, actions: Vec<Action>) {
        for action in actions {
            if matches!(action, Action::RunCommand(Command::Play)) {
                // The game receives no keys while a text field has the focus.
                ctx.memory_mut(|memory| memory.stop_text_input());
            }
            // The paste key is reported only while the system clipboard holds text.
            if matches!(action, Action::RunCommand(Command::Copy | Command::Cut)) && self.editor.can_run(Command::Copy)
            {
                ctx.copy_text("mapchip selection".into());
            }
            match &action {
                Action::Pointer(PointerEvent::Release) => self.focus_placed_object(ctx),
                Action::RunCommand(command) if self.editor.view_options.show_world => {
                    self.panels.world.run_command(*command)
                }
                Action::RunCommand(command) if self.editor.active_map().is_some() => {
                    self.panels.canvas.run_command(*command)
                }
                Action::RunCommand(command) => self.panels.sheet_editor.run_command(*command),
                Action::ShowTile(path, tile) => {
                    self.panels.sheet_editor.pending_selection = Some((path.clone(), *tile))
                }
                Action::Export { request: export, .. } => self.store_export_format(&export.output_path),
                Action::UpdateSettings(settings) => theme::apply_settings(ctx, settings),
                _ => {}
            }
            self.editor.dispatch_action(action);
            // Panels that were drawn earlier in this frame show the old state.
            ctx.request_repaint();
        }
    }

    /// Makes the format of `output_path` the default of the Export dialog.
    fn store_export_format(&mut self, output_path: &Path) {
        let export_extension = output_path.extension().map(|extension| extension.to_string_lossy().to_lowercase());
        self.editor
            .dispatch_action(Action::UpdateSettings(Settings { export_extension, ..self.editor.settings.clone() }));
    }

    /// If the current gesture places a sign or a trigger, focuses the field for its message or event name.
    fn focus_placed_object(&self, ctx: &Context) {
        let tools = &self.editor.tools;
        if let Some(Placement::Object(object)) = &tools.placement
            && tools.pending_edit().is_some_and(|pending_edit| pending_edit.kind == GestureKind::Place)
            && !self.editor.session.playtest.is_active()
        {
            forms::focus_first_action(ctx, &object.actions);
        }
    }

    fn update_window(&mut self, ctx: &Context) {
        // X11 maximizes a window only once it is visible, which is after its first frame.
        if ctx.cumulative_frame_nr() == 1 && !self.editor.settings.layout.contains_key("window width") {
            ctx.send_viewport_cmd(ViewportCommand::Maximized(true));
        }
        self.focus.1 = ctx.text_edit_focused() || ctx.any_popup_open() || focus::is_request_pending(ctx);
        let title = self.editor.active_document().map_or("mapchip".into(), |(path, _)| {
            format!(
                "{}{} - mapchip",
                if self.editor.session.documents.store.is_unsaved(path) { "*" } else { "" },
                path.name()
            )
        });
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
        if self.editor.should_exit {
            let mut layout = self.panels.sizes.0.clone();
            let is_maximized = ctx.input(|input| input.viewport().maximized == Some(true));
            let window_size = (!is_maximized).then(|| ctx.content_rect().size() * ctx.zoom_factor());
            layout.retain(|name, _| !name.starts_with("window"));
            layout.extend(
                window_size
                    .into_iter()
                    .flat_map(|size| [("window width".into(), size.x), ("window height".into(), size.y)]),
            );
            self.editor.dispatch_action(Action::UpdateSettings(Settings { layout, ..self.editor.settings.clone() }));
            ctx.send_viewport_cmd(ViewportCommand::Close);
        }
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }

    /// Intercepts close requests to prompt for unsaved changes. Unlike `ui`, this also runs while the window is
    /// minimized.
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        if ctx.input(|input| input.viewport().close_requested()) && !self.editor.should_exit {
            self.editor.dispatch_action(Action::RunCommand(Command::Quit));
            if !self.editor.should_exit {
                for command in [ViewportCommand::CancelClose, ViewportCommand::Minimized(false)] {
                    ctx.send_viewport_cmd(command);
                }
            }
        }
    }

    fn clear_color(&self, visuals: &Visuals) -> [f32; 4] {
        visuals.panel_fill.to_normalized_gamma_f32()
    }
}
