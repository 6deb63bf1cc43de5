//! A path input field that accepts typed text, a dropped file, or a native file dialog selection.

use std::path::{Path, PathBuf};

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{TextEdit, Ui};
use rust_i18n::t;

use crate::format::Disk;
use crate::model::AssetPath;
use crate::ui::file_dialog::{FileDialog, FileDialogMode, FileDialogResult};
use crate::ui::widgets::{show_help_text, show_right_to_left};

/// The kind of path that a field accepts. A native dialog selects files or directories, never both.
#[derive(Clone, Copy)]
pub enum PathKind {
    File,
    Directory,
    FileOrDirectory,
}

pub struct PathField {
    text: String,
    /// The directory that relative paths are resolved against.
    base_directory: PathBuf,
    /// The required extension of an output file, which is appended if it is missing.
    pub extension: Option<String>,
    file_dialog: Option<FileDialog>,
    path_kind: PathKind,
    is_dialog_unavailable: bool,
    has_requested_focus: bool,
}

impl PathField {
    pub fn new(base_directory: &Path, text: String, extension: Option<&str>) -> Self {
        Self {
            text,
            base_directory: base_directory.to_owned(),
            extension: extension.map(String::from),
            file_dialog: None,
            path_kind: PathKind::File,
            is_dialog_unavailable: false,
            has_requested_focus: false,
        }
    }

    pub fn with_path_kind(self, path_kind: PathKind) -> Self {
        Self { path_kind, ..self }
    }

    /// Returns the resolved path, or `None` if the field is empty.
    pub fn path(&self) -> Option<AssetPath> {
        // File managers enclose a copied path in quotes.
        let text = Some(self.text.trim().trim_matches('"')).filter(|text| !text.is_empty())?;
        let expanded_path = text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        let path = Disk::locate(self.base_directory.join(expanded_path.unwrap_or_else(|| text.into())));
        Some(
            match self.extension.as_ref().filter(|extension| !extension.is_empty() && !path.has_extension(extension)) {
                Some(extension) => path.resolve(format!(
                    "{}.{extension}",
                    if path.has_extension("ron") { path.stem() } else { path.name() }
                )),
                None => path,
            },
        )
    }

    /// Shows the field. Returns `true` in the frame in which a file was selected or dropped.
    pub fn show(&mut self, ui: &mut Ui) -> bool {
        let add_row = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 6.0;
            let name = || self.path().map_or_default(|path| path.name());
            let file_mode =
                if self.extension.is_some() { FileDialogMode::SaveFile(name()) } else { FileDialogMode::OpenFile };
            let buttons = match self.path_kind {
                PathKind::File => vec![("dialog.browse", file_mode)],
                PathKind::Directory => vec![("dialog.browse", FileDialogMode::OpenDirectory)],
                PathKind::FileOrDirectory => {
                    vec![("dialog.folder", FileDialogMode::OpenDirectory), ("dialog.browse", file_mode)]
                }
            };
            for (key, mode) in buttons {
                if ui.add_enabled(self.file_dialog.is_none(), eframe::egui::Button::new(t!(key))).clicked() {
                    self.file_dialog = Some(FileDialog::open(ui.ctx(), &self.base_directory, mode));
                }
            }
            let mut field = TextEdit::singleline(&mut self.text)
                .hint_text(t!("dialog.path_hint").into_owned())
                .desired_width(f32::INFINITY)
                .show(ui);
            let response = field.response.response.accessible_name(t!("dialog.path"));
            if !self.has_requested_focus && !ui.is_sizing_pass() && ui.is_visible() {
                self.has_requested_focus = true;
                response.request_focus();
                field
                    .state
                    .cursor
                    .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(self.text.chars().count()))));
                field.state.store(ui.ctx(), response.id);
            }
        };
        ui.horizontal(|ui| show_right_to_left(ui, add_row));
        let full_path = self.path().map_or_else(|| self.base_directory.display().to_string(), |path| path.to_string());
        show_help_text(ui, &full_path);
        if self.is_dialog_unavailable {
            show_help_text(ui, &t!("dialog.no_chooser"));
        }
        let mut selected_path = ui.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        if let Some(result) = self.file_dialog.as_ref().and_then(FileDialog::result) {
            (self.file_dialog, self.is_dialog_unavailable) = (None, matches!(result, FileDialogResult::Unavailable));
            selected_path = if let FileDialogResult::Selected(path) = result { Some(path) } else { selected_path };
        }
        selected_path.map(|path| self.text = path.display().to_string()).is_some()
    }
}
