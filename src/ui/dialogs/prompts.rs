//! Shows the dialog for the editor's current `Prompt`.

use eframe::egui::{Context, Label, ScrollArea};
use rust_i18n::t;

use super::commands::{QuickPicker, show_shortcut_editor};
use super::import_export;
use super::import_export::{ExportForm, MakePlayableForm};
use super::modal::{show_dialog, show_dialog_buttons};
use super::path_field::{PathField, PathKind};
use super::path_form::{PathForm, get_default_directory};
use super::recovery::RecoveryForm;
use super::resize::ResizeForm;
use crate::edit::{Action, Command, Prompt};
use crate::format::FileKind;
use crate::ui::widgets::UiContext;

/// The input state of the open dialog.
#[derive(Default)]
pub struct Dialogs {
    /// The import source or the pack destination.
    path_field: Option<PathField>,
    path_form: PathForm,
    export: Option<ExportForm>,
    playable: Option<MakePlayableForm>,
    standalone: bool,
    resize: ResizeForm,
    quick_picker: QuickPicker,
    /// The command that the next key press is bound to.
    rebinding_command: Option<Command>,
    recovery: RecoveryForm,
}

impl Dialogs {
    pub fn show(&mut self, ctx: &Context, context: &mut UiContext<'_>) {
        let editor = context.editor;
        match editor.notifications.prompt.clone() {
            None => {}
            Some(Prompt::NewProject) => {
                show_dialog(ctx, context, &t!("dialog.new_project"), |ui| self.path_form.show_new_project(ui, editor))
            }
            Some(Prompt::NewMap) => {
                show_dialog(ctx, context, &t!("dialog.new_map"), |ui| self.path_form.show_new_map(ui, editor))
            }
            Some(Prompt::SelectFile(command)) => {
                show_dialog(ctx, context, t!(command.translation_key()).trim_end_matches('…'), |ui| {
                    self.path_form.show_open_file(ui, editor, command)
                })
            }
            Some(Prompt::SaveAs { from, next_action }) => {
                show_dialog(ctx, context, &t!("dialog.save_as", name = from.name()), |ui| {
                    self.path_form.show_save_as(ui, editor, from, next_action)
                })
            }
            Some(Prompt::ConfirmOverwrite { path, changed_externally: changed_outside, next_action }) => {
                show_dialog(ctx, context, &t!("dialog.replace_title", name = path.name()), |ui| {
                    ui.add(
                        Label::new(t!(
                            if changed_outside { "dialog.changed_outside" } else { "dialog.exists" },
                            name = path
                        ))
                        .wrap(),
                    );
                    // Keep is the default button, so that Enter cannot overwrite a file.
                    show_dialog_buttons(
                        ui,
                        ("dialog.keep", Some(Action::DismissPrompt)),
                        Some(("dialog.replace", *next_action)),
                    )
                })
            }
            Some(Prompt::UnsavedChanges { paths, next_action }) => {
                show_dialog(ctx, context, &t!("dialog.unsaved"), |ui| {
                    ScrollArea::vertical().max_height(240.0).show(ui, |ui| {
                        for path in &paths {
                            ui.label(path.name());
                        }
                    });
                    let save = Action::Save { paths: paths.clone(), next_action: Some(next_action.clone()) };
                    // For these actions, "Don't save" would imply continuing with unsaved edits, but would discard them.
                    let stays_open = matches!(*next_action, Action::Pack { .. } | Action::MoveFile { .. });
                    let discard = (!stays_open).then_some(("dialog.discard", Action::Discard { paths, next_action }));
                    show_dialog_buttons(ui, ("command.save", Some(save)), discard)
                })
            }
            Some(Prompt::Recovery(question)) => self.recovery.show(ctx, context, question),
            Some(Prompt::Import) => show_dialog(ctx, context, &t!("import.title"), |ui| {
                import_export::show_import_form(
                    ui,
                    self.path_field.get_or_insert_with(|| {
                        PathField::new(&get_default_directory(editor), String::new(), None)
                            .with_path_kind(PathKind::FileOrDirectory)
                    }),
                    &get_default_directory(editor),
                )
            }),
            Some(Prompt::Export) => show_dialog(ctx, context, &t!("export.title"), |ui| {
                self.export
                    .get_or_insert_with(|| ExportForm::new(&get_default_directory(editor), editor))
                    .show(ui, editor)
            }),
            Some(Prompt::Pack) => show_dialog(ctx, context, &t!("export.pack"), |ui| {
                import_export::show_pack_form(
                    ui,
                    self.path_field
                        .get_or_insert_with(|| PathField::new(&get_default_directory(editor), "game".into(), None)),
                    &mut self.standalone,
                )
            }),
            Some(Prompt::MakePlayable) => show_dialog(ctx, context, &t!("import.playable"), |ui| {
                self.playable.get_or_insert_with(|| MakePlayableForm::new(editor)).show(ui, editor)
            }),
            Some(Prompt::Resize) => show_dialog(ctx, context, &t!("resize.title"), |ui| {
                editor.active_map().map_or(Some(Action::DismissPrompt), |(map, _)| self.resize.show(ui, map))
            }),
            Some(Prompt::MoveFile(from)) => show_dialog(ctx, context, &t!("dialog.move", name = from.name()), |ui| {
                self.path_form.show_move_file(ui, from)
            }),
            Some(Prompt::DeleteFile(path)) => {
                show_dialog(ctx, context, &t!("dialog.delete", name = path.name()), |ui| {
                    ui.add(
                        Label::new(t!(if FileKind::from_path(&path) == Some(FileKind::Map) {
                            "dialog.about_delete"
                        } else {
                            "dialog.about_delete_sheet"
                        }))
                        .wrap(),
                    );
                    show_dialog_buttons(ui, ("command.delete", Some(Action::DeleteFile(path))), None)
                })
            }
            Some(Prompt::QuickPick { lists_commands: commands }) => {
                show_dialog(
                    ctx,
                    context,
                    t!(if commands { "command.run_command" } else { "command.go_to_file" }).trim_end_matches('…'),
                    |ui| self.quick_picker.show(ui, editor, commands),
                );
            }
            Some(Prompt::Shortcuts) => {
                let mut new_settings = None;
                show_dialog(ctx, context, &t!("command.shortcuts"), |ui| {
                    let is_done;
                    (new_settings, is_done) = show_shortcut_editor(ui, &editor.settings, &mut self.rebinding_command);
                    is_done.then_some(Action::DismissPrompt)
                });
                context.actions.extend(new_settings.map(Action::UpdateSettings));
            }
        }
        if editor.notifications.prompt.is_none() || !context.actions.is_empty() {
            *self = Self::default();
        }
    }
}
