//! The quick picker for commands and files, and the keyboard shortcut editor.

use eframe::egui::{Button, Key, Modifiers, ScrollArea, TextEdit, Ui, vec2};
use rust_i18n::t;

use crate::edit::{Action, Command, Editor, Settings};
use crate::format::FileKind;
use crate::ui::shortcuts;
use crate::ui::widgets::{create_primary_button, show_help_text, show_right_to_left};

const MAX_RESULTS: usize = 12;

#[derive(Default)]
pub struct QuickPicker {
    query: String,
    selected_index: usize,
}

impl QuickPicker {
    pub fn show(&mut self, ui: &mut Ui, editor: &Editor, lists_commands: bool) -> Option<Action> {
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        ui.add(TextEdit::singleline(&mut self.query).desired_width(f32::INFINITY))
            .accessible_name(t!("dialog.search"))
            .request_focus();
        let mut options: Vec<_> = if lists_commands {
            let enabled_commands = Command::ALL.iter().copied().filter(|&command| editor.can_run(command));
            enabled_commands
                .map(|command| {
                    (
                        t!(command.translation_key()).into_owned(),
                        shortcuts::format_command_shortcut(ui.ctx(), &editor.settings, command),
                        Action::RunCommand(command),
                    )
                })
                .collect()
        } else {
            let files = [FileKind::Map, FileKind::Tileset, FileKind::Character]
                .into_iter()
                .flat_map(|kind| editor.session.list_files(kind));
            files.map(|path| (path.name(), String::new(), Action::Open(path.clone()))).collect()
        };
        let query = self.query.to_lowercase();
        options.retain(|(name, ..)| query.split_whitespace().all(|word| name.to_lowercase().contains(word)));
        options.sort_by_key(|(name, ..)| !name.to_lowercase().starts_with(&query));
        options.truncate(MAX_RESULTS);
        self.selected_index =
            (self.selected_index + usize::from(down)).saturating_sub(up.into()).min(options.len().saturating_sub(1));
        // A fixed height keeps the search field from moving as the results change.
        ui.set_min_height(MAX_RESULTS as f32 * 24.0 + 20.0);
        ui.spacing_mut().item_spacing.y = 2.0;
        let activated = options.into_iter().enumerate().filter(|(index, (name, key, _))| {
            let button = Button::selectable(*index == self.selected_index, name)
                .shortcut_text(key)
                .min_size(vec2(ui.available_width(), 0.0));
            ui.add(button).accessible_name(name).clicked() || enter && *index == self.selected_index
        });
        activated.last().map(|(_, (.., action))| action)
    }
}

/// Lists every command with its shortcut, and binds the next key press to `rebinding_command`. Returns the settings if
/// they changed, and whether Close was clicked.
pub fn show_shortcut_editor(
    ui: &mut Ui,
    original: &Settings,
    rebinding_command: &mut Option<Command>,
) -> (Option<Settings>, bool) {
    let mut settings = original.clone();
    let is_modifier = |key: Key| ["Shift", "Control", "Alt", "Super"].iter().any(|name| key.name().starts_with(name));
    let pressed = ui
        .input(|input| input.events.iter().filter_map(shortcuts::get_pressed_key).find(|&(key, _)| !is_modifier(key)));
    if let Some((command, (key, modifiers))) = rebinding_command.zip(pressed) {
        ui.input_mut(|input| input.events.clear());
        *rebinding_command = None;
        if key != Key::Escape {
            settings.bind_shortcut(command, shortcuts::format_shortcut(key, modifiers));
        }
    }
    show_help_text(ui, &t!("dialog.mouse"));
    ScrollArea::vertical()
        .max_height(ui.ctx().content_rect().height() * 0.5)
        .min_scrolled_height(ui.ctx().content_rect().height() * 0.5)
        .auto_shrink([false, true])
        .show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            for &command in Command::ALL {
                let (name, is_rebinding) = (t!(command.translation_key()), *rebinding_command == Some(command));
                let key = if is_rebinding {
                    t!("dialog.press").into_owned()
                } else {
                    shortcuts::format_command_shortcut(ui.ctx(), original, command)
                };
                let button = Button::new(key).selected(is_rebinding).min_size(vec2(140.0, 0.0));
                let add_row = |ui: &mut Ui| {
                    ui.label(&*name);
                    show_right_to_left(ui, |ui| {
                        ui.add(button).accessible_name(t!("dialog.key_of", name = name)).clicked()
                    })
                };
                if ui.horizontal(add_row).inner {
                    *rebinding_command = Some(command);
                }
            }
        });
    let add_buttons = |ui: &mut Ui| {
        if ui.add_enabled(!original.keys.is_empty(), Button::new(t!("dialog.usual_keys"))).clicked() {
            settings.keys.clear();
        }
        show_right_to_left(ui, |ui| ui.add(create_primary_button(t!("command.close"))).clicked())
    };
    let is_done = ui.horizontal(add_buttons).inner;
    ((settings != *original).then_some(settings), is_done)
}
