//! The dialogs that prompt for a path: new project, new map, open, move and save as.

use std::path::PathBuf;

use eframe::egui::{Label, ScrollArea, Ui};
use rust_i18n::t;

use super::modal::show_dialog_buttons;
use super::path_field::{PathField, PathKind};
use crate::edit::{Action, Command, Editor, document_extension, find_unused_name};
use crate::format::{FileKind, Pack, is_native};
use crate::model::limits::{MAP_SIDE, TILE_SIDE};
use crate::model::{AssetPath, MapTemplate};
use crate::ui::forms::edit_number_pair;
use crate::ui::widgets::{get_file_icon, show_list_row};

/// Returns the project directory, or the current directory if no project is open.
pub fn get_default_directory(editor: &Editor) -> PathBuf {
    editor
        .session
        .files
        .directory
        .as_ref()
        .map(|directory| directory.root().to_owned())
        .or_else(|| std::env::current_dir().ok())
        .unwrap_or_default()
}

#[derive(Default)]
pub struct PathForm {
    path_field: Option<PathField>,
    template: Option<MapTemplate>,
}

impl PathForm {
    pub fn show_new_project(&mut self, ui: &mut Ui, editor: &Editor) -> Option<Action> {
        ui.add(Label::new(t!("dialog.about_project")).wrap());
        let directory = self.path_field.get_or_insert_with(|| {
            let documents_directory = &editor.settings.documents;
            PathField::new(
                documents_directory,
                find_unused_name(&t!("name.project"), |name| documents_directory.join(name).exists()),
                None,
            )
            .with_path_kind(PathKind::Directory)
        });
        directory.show(ui);
        let already_exists =
            directory.path().is_some_and(|path| path.is_file() || path.join(Pack::PROJECT_FILE).exists());
        if already_exists {
            ui.colored_label(ui.visuals().error_fg_color, t!("dialog.project_taken"));
        }
        show_dialog_buttons(
            ui,
            ("dialog.create", directory.path().filter(|_| !already_exists).map(Action::NewProject)),
            None,
        )
    }

    pub fn show_new_map(&mut self, ui: &mut Ui, editor: &Editor) -> Option<Action> {
        let already_exists = |path: &AssetPath| path.exists() || editor.session.documents.store.contains(path);
        let path_field = self.path_field.get_or_insert_with(|| {
            let name = find_unused_name(&t!("name.map"), |name| {
                already_exists(&AssetPath::new(get_default_directory(editor).join(format!("{name}.map.ron"))))
            });
            PathField::new(&get_default_directory(editor), name, Some("map.ron"))
        });
        let template = self.template.get_or_insert_with(|| editor.session.create_map_template());
        path_field.show(ui);
        edit_number_pair(ui, "dialog.cells", [&mut template.size.width, &mut template.size.height], MAP_SIDE);
        edit_number_pair(ui, "dialog.tile", [&mut template.tile.width, &mut template.tile.height], TILE_SIDE);
        if path_field.path().is_some_and(|path| already_exists(&path)) {
            ui.colored_label(ui.visuals().error_fg_color, t!("dialog.taken"));
        }
        show_dialog_buttons(
            ui,
            (
                "dialog.create",
                path_field
                    .path()
                    .filter(|path| !already_exists(path))
                    .map(|path| Action::NewMap(path, template.clone())),
            ),
            None,
        )
    }

    pub fn show_open_file(&mut self, ui: &mut Ui, editor: &Editor, command: Command) -> Option<Action> {
        let (description_key, action): (_, fn(AssetPath) -> Action) = match command {
            Command::NewTileset => ("dialog.about_tileset", |image| Action::NewSheet(image, FileKind::Tileset)),
            Command::NewCharacter => ("dialog.about_character", |image| Action::NewSheet(image, FileKind::Character)),
            Command::AddTileset => ("dialog.about_add_tileset", Action::AddTileset),
            Command::AddImageLayer => ("dialog.about_picture", Action::AddImageLayer),
            _ => ("dialog.about_open", Action::Open),
        };
        ui.add(Label::new(t!(description_key)).wrap());
        let path_kind = if command == Command::Open { PathKind::FileOrDirectory } else { PathKind::File };
        let path_field = self.path_field.get_or_insert_with(|| {
            PathField::new(&get_default_directory(editor), String::new(), None).with_path_kind(path_kind)
        });
        let mut selected_path = path_field.show(ui).then(|| path_field.path()).flatten();
        if let Some((map, _)) = editor.active_map().filter(|_| command == Command::AddTileset) {
            let unused = editor
                .session
                .list_files(FileKind::Tileset)
                .into_iter()
                .filter(|&path| !map.tilesets.values().any(|used| used == path));
            ScrollArea::vertical().max_height(200.0).show(ui, |ui| {
                let clicked = unused.filter(|path| {
                    show_list_row(ui, get_file_icon(Some(FileKind::Tileset)), &path.name(), false).clicked()
                });
                selected_path = clicked.last().cloned().or(selected_path.take());
            });
        }
        show_dialog_buttons(ui, ("dialog.open", path_field.path().map(action)), None).or(selected_path.map(action))
    }

    pub fn show_move_file(&mut self, ui: &mut Ui, from: AssetPath) -> Option<Action> {
        ui.add(Label::new(t!("dialog.about_move")).wrap());
        let extension = from.name().split_off(from.stem().len()).trim_start_matches('.').to_lowercase();
        let path_field =
            self.path_field.get_or_insert_with(|| PathField::new(from.directory(), from.stem(), Some(&extension)));
        path_field.show(ui);
        show_dialog_buttons(
            ui,
            ("dialog.rename", path_field.path().filter(|to| *to != from).map(|to| Action::MoveFile { from, to })),
            None,
        )
    }

    pub fn show_save_as(
        &mut self,
        ui: &mut Ui,
        editor: &Editor,
        from: AssetPath,
        next_action: Option<Box<Action>>,
    ) -> Option<Action> {
        let Some(document) = editor.assets().documents.get(&from) else { return Some(Action::DismissPrompt) };
        if !is_native(&from) {
            ui.add(Label::new(t!("dialog.imported")).wrap());
        }
        // The parent of an embedded document is a file, so the nearest ancestor directory is used.
        let directory = from.ancestors().skip(1).find(|directory| directory.is_dir()).unwrap_or(from.directory());
        let path_field = self
            .path_field
            .get_or_insert_with(|| PathField::new(directory, from.stem(), Some(document_extension(document))));
        let was_selected = path_field.show(ui);
        let action = path_field.path().map(|to| Action::SaveAs { from, to, overwrite: false, next_action });
        show_dialog_buttons(ui, ("command.save", action.clone()), None).or(action.filter(|_| was_selected))
    }
}
