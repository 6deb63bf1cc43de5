//! Shared widgets, and the context that is passed to every panel.

use eframe::egui::{Align, Atom, AtomExt, Button, Color32, Layout, Response, RichText, Ui, vec2};
use lucide_icons::Icon;
use rust_i18n::t;

use super::shortcuts;
use super::theme::ACCENT_COLOR;
use crate::edit::{Action, Command, Editor};
use crate::format::FileKind;
use crate::model::AssetPath;

/// The context of a panel: read-only access to the editor, and a queue of dispatched actions.
pub struct UiContext<'a> {
    pub editor: &'a Editor,
    pub actions: Vec<Action>,
}

impl<'a> UiContext<'a> {
    pub fn new(editor: &'a Editor) -> Self {
        Self { editor, actions: Vec::new() }
    }

    pub fn dispatch(&mut self, action: Action) {
        self.actions.push(action);
    }

    /// Shows an icon button that runs `command`, with its name and shortcut in the tooltip.
    pub fn show_command_icon(&mut self, ui: &mut Ui, icon: Icon, command: Command) {
        let (name, shortcut) = (
            t!(command.translation_key()),
            shortcuts::format_command_shortcut(ui.ctx(), &self.editor.settings, command),
        );
        let button = create_icon_button(icon, self.editor.get_toggle_state(command) == Some(true));
        let tooltip = if shortcut.is_empty() { name.to_string() } else { format!("{name}  ({shortcut})") };
        if ui.add_enabled(self.editor.can_run(command), button).accessible_name(name).on_hover_text(tooltip).clicked() {
            self.dispatch(Action::RunCommand(command));
        }
    }

    /// Shows a text button that runs `command`.
    pub fn show_command_button(&mut self, ui: &mut Ui, command: Command) {
        if ui.button(t!(command.translation_key())).clicked() {
            self.dispatch(Action::RunCommand(command));
        }
    }
}

pub fn create_icon_text(icon: Icon) -> RichText {
    RichText::new(icon.unicode()).size(15.0)
}

fn create_icon_button(icon: Icon, is_selected: bool) -> Button<'static> {
    Button::selectable(is_selected, create_icon_text(icon)).small().min_size(vec2(26.0, 24.0))
}

pub fn show_icon_button(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    show_icon_toggle(ui, icon, name, false)
}

pub fn show_icon_toggle(ui: &mut Ui, icon: Icon, name: &str, is_selected: bool) -> Response {
    ui.add(create_icon_button(icon, is_selected)).accessible_name(name).on_hover_text(name)
}

/// Shows a selectable list row that fills the available width.
pub fn show_list_row(ui: &mut Ui, icon: Icon, text: &str, is_selected: bool) -> Response {
    let atoms = (create_icon_text(icon).size(13.0).weak(), text.atom_shrink(true), Atom::grow());
    ui.add(Button::selectable(is_selected, atoms).truncate().min_size(vec2(ui.available_width(), 0.0)))
        .accessible_name(text)
}

pub fn create_primary_button(text: impl Into<String>) -> Button<'static> {
    Button::new(RichText::new(text).color(Color32::WHITE))
        .fill(ACCENT_COLOR.gamma_multiply(0.9).to_opaque())
        .min_size(vec2(72.0, 24.0))
}

/// Shows a panel heading. `add_buttons` adds widgets from right to left.
pub fn show_heading(ui: &mut Ui, text: &str, add_buttons: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.label(RichText::new(text).strong().size(14.0));
        show_right_to_left(ui, add_buttons);
    });
}

pub fn show_right_to_left<R>(ui: &mut Ui, add_contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        add_contents(ui)
    })
    .inner
}

/// Shows `text` as a wrapped label in the weak text color.
pub fn show_help_text(ui: &mut Ui, text: &str) {
    ui.add(eframe::egui::Label::new(RichText::new(text).weak()).wrap());
}

/// Formats `path` as `directory/name`, because names such as `project.ron` and `maps` are ambiguous alone.
pub fn format_recent_path(path: &AssetPath) -> String {
    format!("{}/{}", AssetPath::new(path.directory()).name(), path.name())
}

pub fn get_file_icon(kind: Option<FileKind>) -> Icon {
    match kind {
        Some(FileKind::Tileset) => Icon::LayoutGrid,
        Some(FileKind::Character) => Icon::User,
        Some(FileKind::Project | FileKind::ObjectTypes | FileKind::Stamps) => Icon::Settings,
        _ => Icon::Map,
    }
}
