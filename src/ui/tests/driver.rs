//! A test harness that runs the editor window on a temporary copy of the village fixture.

use std::sync::Arc;

use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use crate::edit::test_support::{WaitForEditor, copy_village_fixture, create_test_settings};
use crate::edit::{Action, Editor, Settings};
use crate::geometry::FinePoint;
use crate::model::{AssetPath, Map};
use crate::ui::app::App;
use crate::ui::canvas::{Gpu, ViewTransform};

pub struct UiDriver {
    pub harness: Harness<'static, Option<App>>,
    temp_directory: tempfile::TempDir,
}

impl UiDriver {
    pub fn new() -> Self {
        Self::with_size_and_language([1280.0, 1000.0], "en")
    }

    /// Creates a driver with a window of `size` points. The locale is process-wide, so only a test that runs alone may
    /// pass a `language` other than English.
    pub fn with_size_and_language(size: [f32; 2], language: &str) -> Self {
        let temp_directory = copy_village_fixture();
        let settings = Settings { language: Some(language.into()), ..create_test_settings(temp_directory.path()) };
        let show = move |ui: &mut eframe::egui::Ui, app: &mut Option<App>| match app {
            Some(app) => app.show(ui),
            // Fonts take effect in the next frame.
            None => *app = Some(App::new(ui.ctx(), settings.clone(), Gpu::new(None))),
        };
        let add_system_fonts = |ctx: &eframe::egui::Context| {
            ctx.add_font_provider(Arc::new(egui_system_font_provider::SystemFontProvider::new()))
        };
        let harness =
            Harness::builder().with_size(size).with_context_setup(add_system_fonts).build_ui_state(show, None);
        let mut driver = Self { harness, temp_directory };
        driver.harness.state_mut().as_mut().unwrap().editor.open_initial_paths(&[]);
        driver.wait_until_idle();
        driver
    }

    pub fn app(&self) -> &App {
        self.harness.state().as_ref().unwrap()
    }

    pub fn editor(&self) -> &Editor {
        &self.app().editor
    }

    pub fn map(&self) -> &Map {
        self.editor().active_map().unwrap().0
    }

    pub fn resolve_path(&self, name: &str) -> AssetPath {
        crate::format::Disk::locate(self.temp_directory.path().join("maps").join(name))
    }

    pub fn apply_action(&mut self, action: Action) {
        self.harness.state_mut().as_mut().unwrap().editor.dispatch_action(action);
        self.wait_until_idle();
    }

    pub fn wait_until_idle(&mut self) {
        self.harness.run_steps(2);
        let editor = &mut self.harness.state_mut().as_mut().unwrap().editor;
        editor.wait_for_jobs();
        editor.wait_until(|editor| {
            !editor.session.preview.sheet_analyzer.jobs.is_running()
                && !editor.session.index.diagnostics.jobs.is_running()
        });
        self.harness.run_steps(2);
    }

    /// Clicks the last widget labeled `name`, which is the one in an open menu or dialog if there is one.
    pub fn click_label(&mut self, name: &str) {
        self.harness.get_all_by_label(name).last().unwrap().click();
        self.wait_until_idle();
    }

    pub fn contains_text(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    pub fn press_key(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.wait_until_idle();
    }

    /// Replaces the text of the focused widget with `text`.
    pub fn replace_text(&mut self, text: &str) {
        self.press_key(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Text(text.into()));
        self.wait_until_idle();
    }

    pub fn set_field_text(&mut self, role: Role, name: &str, text: &str) {
        self.harness.get_by_role_and_label(role, name).focus();
        self.wait_until_idle();
        self.replace_text(text);
    }

    pub fn select_option(&mut self, combo_box_label: &str, option: &str) {
        let existing_rects: Vec<_> = self.harness.query_all_by_label(option).map(|node| node.rect()).collect();
        self.harness.get_by_role_and_label(Role::ComboBox, combo_box_label).click();
        self.wait_until_idle();
        self.harness.get_all_by_label(option).find(|node| !existing_rects.contains(&node.rect())).unwrap().click();
        self.wait_until_idle();
    }

    pub fn drag_pointer(&mut self, from: Pos2, to: Pos2) {
        let create_button_event = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        for event in [
            Event::PointerMoved(from),
            create_button_event(from, true),
            Event::PointerMoved(from.lerp(to, 0.5)),
            Event::PointerMoved(to),
            create_button_event(to, false),
        ] {
            self.harness.event(event);
            self.harness.step();
        }
        self.wait_until_idle();
    }

    /// Drags the pointer between the image pixels `from` and `to`, mapped to the screen by `transform`.
    pub fn drag_on_canvas(&mut self, transform: Option<ViewTransform>, from: (i32, i32), to: (i32, i32)) {
        let [from, to] = [from, to]
            .map(|(x, y)| transform.unwrap().to_screen(FinePoint::new(f64::from(x) + 0.5, f64::from(y) + 0.5)));
        self.drag_pointer(from, to);
    }
}
