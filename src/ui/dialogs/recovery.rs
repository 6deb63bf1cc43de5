//! The dialogs for autosave recovery, local history, external changes and missing files.

use std::time::SystemTime;

use eframe::egui::{Context, Label, RichText, ScrollArea, Ui};
use rust_i18n::t;

use super::modal::{show_dialog, show_dialog_buttons};
use super::path_field::PathField;
use super::relocation::show_relocation_form;
use crate::edit::{Action, OrphanedAutosave, RecoveryAction, RecoveryPrompt};
use crate::format::{Disk, FileKind, HistoryEntry, Source};
use crate::model::AssetPath;
use crate::ui::widgets::{UiContext, get_file_icon, show_help_text, show_list_row};

/// The input state of the open recovery dialog.
#[derive(Default)]
pub struct RecoveryForm {
    path_field: Option<PathField>,
    selected_version: Option<HistoryEntry>,
}

impl RecoveryForm {
    pub fn show(&mut self, ctx: &Context, context: &mut UiContext<'_>, prompt: RecoveryPrompt) {
        match prompt {
            RecoveryPrompt::Recover(autosaves) => {
                show_dialog(ctx, context, &t!("safety.recover_title"), |ui| show_recover_autosaves(ui, autosaves))
            }
            RecoveryPrompt::LocalHistory { versions, deleted } => {
                show_dialog(ctx, context, &t!("safety.history_title"), |ui| self.show_history(ui, &versions, &deleted))
            }
            RecoveryPrompt::ExternalChange(path) => {
                show_dialog(ctx, context, &t!("safety.changed_title", name = path.name()), |ui| {
                    ui.add(Label::new(t!("safety.changed")).wrap());
                    let reload = Action::Recovery(RecoveryAction::Reload(path));
                    show_dialog_buttons(
                        ui,
                        ("safety.keep_edits", Some(Action::DismissPrompt)),
                        Some(("safety.reload", reload)),
                    )
                })
            }
            RecoveryPrompt::DirectoryMoved(missing) => {
                let editor = context.editor;
                show_dialog(ctx, context, &t!("relocate.title", name = missing.path.name()), |ui| {
                    show_relocation_form(ui, editor, &mut self.path_field, missing)
                })
            }
            RecoveryPrompt::LocateFile(missing) => {
                show_dialog(ctx, context, &t!("safety.locate_title", name = missing.name()), |ui| {
                    self.show_locate_file(ui, missing)
                })
            }
            RecoveryPrompt::UntrustedExport { directory, map } => {
                show_dialog(ctx, context, &t!("safety.export_title"), |ui| {
                    ui.add(Label::new(t!("safety.export_outside", name = directory)).wrap());
                    // Deny is the default button, so that Enter cannot let an untrusted project write outside its
                    // directory.
                    let allow = Action::Recovery(RecoveryAction::TrustExportDirectory { directory, map });
                    show_dialog_buttons(
                        ui,
                        ("safety.no_export", Some(Action::DismissPrompt)),
                        Some(("safety.allow", allow)),
                    )
                })
            }
        }
    }

    fn show_history(&mut self, ui: &mut Ui, versions: &[HistoryEntry], deleted: &[HistoryEntry]) -> Option<Action> {
        let is_empty = versions.is_empty() && deleted.is_empty();
        show_help_text(ui, &t!(if is_empty { "safety.no_history" } else { "safety.about_history" }));
        self.selected_version = self.selected_version.take().or_else(|| versions.first().or(deleted.first()).cloned());
        ScrollArea::vertical().max_height(260.0).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for (heading, group) in [("safety.earlier", versions), ("safety.deleted_files", deleted)] {
                if !group.is_empty() {
                    ui.label(RichText::new(t!(heading)).strong());
                }
                for version in group {
                    let (name, kilobytes) = (version.file.name(), version.byte_count as f64 / 1000.0);
                    let text = format!("{name}  ·  {}  ·  {kilobytes:.1} kB", format_age(version.timestamp));
                    let is_selected = self.selected_version.as_ref() == Some(version);
                    if show_list_row(ui, get_file_icon(FileKind::from_path(&version.file)), &text, is_selected)
                        .clicked()
                    {
                        self.selected_version = Some(version.clone());
                    }
                }
            }
        });
        show_dialog_buttons(
            ui,
            ("safety.restore", self.selected_version.clone().map(RecoveryAction::Restore).map(Action::Recovery)),
            None,
        )
    }

    fn show_locate_file(&mut self, ui: &mut Ui, missing: AssetPath) -> Option<Action> {
        ui.add(Label::new(t!("safety.about_locate", name = missing)).wrap());
        let path_field = self.path_field.get_or_insert_with(|| {
            let directory =
                missing.ancestors().skip(1).find(|directory| directory.is_dir()).unwrap_or(missing.directory());
            PathField::new(
                directory,
                Disk.near_match(&missing).map_or_default(|similar_path| similar_path.to_string()),
                None,
            )
        });
        let was_selected = path_field.show(ui);
        let action =
            path_field.path().map(|found| Action::Recovery(RecoveryAction::RelinkFile { missing, new_path: found }));
        show_dialog_buttons(ui, ("safety.use_file", action.clone()), None).or(action.filter(|_| was_selected))
    }
}

fn show_recover_autosaves(ui: &mut Ui, autosaves: Vec<OrphanedAutosave>) -> Option<Action> {
    ui.add(Label::new(t!("safety.about_recover")).wrap());
    ScrollArea::vertical().max_height(240.0).auto_shrink([false, true]).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for OrphanedAutosave { header: origin, modified: written, .. } in &autosaves {
            ui.label(RichText::new(format!("{}  ·  {}", origin.file.name(), format_age(*written))).strong());
            show_help_text(ui, &origin.file.directory().display().to_string());
            ui.add_space(4.0);
        }
    });
    let [recover, discard] =
        [RecoveryAction::Recover(autosaves.clone()), RecoveryAction::Archive(autosaves)].map(Action::Recovery);
    show_dialog_buttons(ui, ("safety.recover", Some(recover)), Some(("safety.give_up", discard)))
}

/// Formats the time elapsed since `time` in the largest unit with a count of at least 2, which avoids singular forms.
fn format_age(time: SystemTime) -> String {
    let seconds = time.elapsed().unwrap_or_default().as_secs();
    let units = [("safety.days", 86_400), ("safety.hours", 3600), ("safety.minutes", 60), ("safety.seconds", 1)];
    let unit = units.into_iter().find(|(_, unit_seconds)| seconds >= 2 * unit_seconds);
    unit.map_or(t!("safety.just_now"), |(key, unit_seconds)| t!(key, count = seconds / unit_seconds)).into_owned()
}
