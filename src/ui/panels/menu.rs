//! The menu bar, generated from the command list.

use eframe::egui::{Button, MenuBar, ScrollArea, Ui};
use lucide_icons::Icon;
use rust_i18n::t;

use crate::edit::{Action, Command, Menu, Settings, ThemePreference};
use crate::ui::shortcuts;
use crate::ui::widgets::{UiContext, format_recent_path};

pub fn show_menu_bar(ui: &mut Ui, context: &mut UiContext<'_>) {
    MenuBar::new().ui(ui, |ui| {
        for (menu, name) in Menu::ALL {
            let add_items = |ui: &mut Ui| {
                ui.set_min_width(220.0);
                ui.spacing_mut().item_spacing.y = 2.0;
                for (index, group) in menu.command_groups().iter().enumerate() {
                    if index > 0 {
                        ui.separator();
                    }
                    for &command in group.iter() {
                        show_menu_item(ui, context, command);
                    }
                }
                if menu == Menu::File && !context.editor.settings.recent.is_empty() {
                    ui.separator();
                    ui.menu_button(t!("menu.recent"), |ui| {
                        let clicked = context.editor.settings.recent.iter().filter(|path| {
                            ui.button(format_recent_path(path)).on_hover_text(path.to_string()).clicked()
                        });
                        context.actions.extend(clicked.cloned().map(Action::Open));
                    });
                }
                if menu == Menu::View {
                    show_preferences(ui, context);
                }
            };
            let height = ui.ctx().content_rect().height() - 56.0;
            ui.menu_button(t!(name), |ui| {
                ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, add_items)
            });
        }
    });
}

fn show_menu_item(ui: &mut Ui, context: &mut UiContext<'_>, command: Command) {
    let (editor, name) = (context.editor, t!(command.translation_key()));
    let step_label = match command {
        Command::Undo => editor.session.documents.history.undo_label(),
        Command::Redo => editor.session.documents.history.redo_label(),
        _ => None,
    };
    let text = step_label.map_or_else(|| name.to_string(), |step_label| format!("{name}: {}", t!(step_label)));
    let key = shortcuts::format_command_shortcut(ui.ctx(), &editor.settings, command);
    let shortcut_text =
        if editor.get_toggle_state(command) == Some(true) { format!("{}  {key}", Icon::Check.unicode()) } else { key };
    if ui
        .add_enabled(editor.can_run(command), Button::new(text).shortcut_text(shortcut_text.trim_end()))
        .accessible_name(name)
        .clicked()
    {
        context.dispatch(Action::RunCommand(command));
    }
}

fn show_preferences(ui: &mut Ui, context: &mut UiContext<'_>) {
    let mut settings: Settings = context.editor.settings.clone();
    ui.separator();
    ui.menu_button(t!("menu.theme"), |ui| {
        for (theme, key) in [
            (ThemePreference::System, "menu.system"),
            (ThemePreference::Dark, "menu.dark"),
            (ThemePreference::Light, "menu.light"),
        ] {
            ui.radio_value(&mut settings.theme, theme, t!(key));
        }
    });
    ui.menu_button(t!("menu.language"), |ui| {
        ui.radio_value(&mut settings.language, None, t!("menu.system"));
        for code in ["en", "ja"] {
            ui.radio_value(&mut settings.language, Some(code.into()), t!("menu.own_language", locale = code));
        }
    });
    if settings != context.editor.settings {
        context.dispatch(Action::UpdateSettings(settings));
    }
}
