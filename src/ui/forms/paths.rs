//! Form fields for paths in a document. They accept typed text, a file dialog selection, or a file dropped while
//! focused.

use eframe::egui::{Context, Id, Ui};
use lucide_icons::Icon;
use rust_i18n::t;

use super::controls::{edit_buffered_text, next_buffered_text_id, show_row};
use crate::format::Disk;
use crate::model::AssetPath;
use crate::ui::file_dialog::{FileDialog, FileDialogMode, FileDialogResult};
use crate::ui::widgets::{show_icon_button, show_right_to_left};

/// Stored in egui memory under the id of each path field.
#[derive(Clone)]
struct DropTargetMarker;

/// Returns `true` if a path field has focus, in which case it receives a dropped file instead of the editor.
pub fn is_drop_target_focused(ctx: &Context) -> bool {
    ctx.memory(|memory| memory.focused())
        .is_some_and(|id| ctx.data(|data| data.get_temp::<DropTargetMarker>(id)).is_some())
}

/// Shows a field for a path that is entered relative to `document_path`.
pub fn edit_path(ui: &mut Ui, document_path: &AssetPath, value: &mut Option<AssetPath>, mode: FileDialogMode) {
    let add_row = |ui: &mut Ui| {
        let dialog_id: Id = ui.next_auto_id().with("chooser");
        let result =
            ui.data(|data| data.get_temp::<FileDialog>(dialog_id)).and_then(|file_dialog| file_dialog.result());
        let tooltip_key =
            if matches!(result, Some(FileDialogResult::Unavailable)) { "dialog.no_chooser" } else { "dialog.browse" };
        if show_icon_button(ui, Icon::FolderOpen, &t!(tooltip_key)).clicked() {
            let file_dialog = FileDialog::open(ui.ctx(), document_path.directory(), mode);
            ui.data_mut(|data| data.insert_temp(dialog_id, file_dialog));
        } else if let Some(FileDialogResult::Selected(path)) = result {
            *value = Some(Disk::locate(path));
            ui.data_mut(|data| data.remove::<FileDialog>(dialog_id));
        }
        let field_id = next_buffered_text_id(ui);
        ui.data_mut(|data| data.insert_temp(field_id, DropTargetMarker));
        let dropped = ui.input(|input| input.raw.dropped_files.first().map(|file| Disk::locate(file.path())));
        if let Some(path) = dropped.filter(|_| ui.memory(|memory| memory.has_focus(field_id))) {
            *value = Some(path);
            ui.memory_mut(|memory| memory.surrender_focus(field_id));
        }
        let current = value.as_ref().map_or_default(|path| document_path.make_relative(path).to_string());
        if let Some(text) = edit_buffered_text(ui, current, f32::INFINITY) {
            *value = (!text.trim().is_empty()).then(|| document_path.resolve(AssetPath::from_portable(text.trim())));
        }
    };
    ui.horizontal(|ui| show_right_to_left(ui, add_row));
}

pub fn edit_file_path(ui: &mut Ui, key: &str, document_path: &AssetPath, value: &mut Option<AssetPath>) {
    show_row(ui, key, |ui| edit_path(ui, document_path, value, FileDialogMode::OpenFile));
}

pub fn edit_directory_path(ui: &mut Ui, key: &str, document_path: &AssetPath, value: &mut Option<AssetPath>) {
    show_row(ui, key, |ui| edit_path(ui, document_path, value, FileDialogMode::OpenDirectory));
}
