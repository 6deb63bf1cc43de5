//! The dialog for a directory that was moved or deleted while its files were open.

use eframe::egui::{Label, Ui};
use rust_i18n::t;

use super::modal::show_dialog_buttons;
use super::path_field::{PathField, PathKind};
use crate::edit::{Action, Editor, MissingDirectory, RecoveryAction};
use crate::ui::widgets::show_help_text;

/// Shows the dialog's contents. `field` holds the destination between frames.
pub fn show_relocation_form(
    ui: &mut Ui,
    editor: &Editor,
    field: &mut Option<PathField>,
    missing: MissingDirectory,
) -> Option<Action> {
    ui.add(Label::new(t!("relocate.explanation", name = missing.path)).wrap());
    let instruction_key = if missing.suggestion.is_some() { "relocate.found" } else { "relocate.not_found" };
    ui.add(Label::new(t!(instruction_key)).wrap());
    let field = field.get_or_insert_with(|| {
        let initial_text = missing.suggestion.as_ref().map_or_default(ToString::to_string);
        PathField::new(missing.path.directory(), initial_text, None).with_path_kind(PathKind::Directory)
    });
    field.show(ui);
    let destination = field.path();
    let relocation = destination
        .as_ref()
        .and_then(|path| editor.session.files.plan_relocation(editor.assets(), &missing.path, path));
    let writes_files = relocation.as_ref().is_some_and(|relocation| relocation.writes_files);
    if writes_files {
        show_help_text(ui, &t!("relocate.writes_files"));
    } else if destination.is_some() && relocation.is_none() {
        show_help_text(ui, &t!("relocate.unrelated"));
    }
    let action = relocation.map(|relocation| Action::Recovery(RecoveryAction::Relocate(relocation)));
    show_dialog_buttons(ui, (if writes_files { "relocate.save_here" } else { "relocate.use_location" }, action), None)
}
