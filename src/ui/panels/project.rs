//! The project panel, which lists maps, tilesets and character sheets.

use std::collections::BTreeSet;

use eframe::egui::{
    Align, Align2, Atom, AtomExt, Button, Color32, FontSelection, Image, Pos2, Rect, RichText, ScrollArea,
    TextWrapMode, Ui, Vec2, pos2, text::LayoutJob, vec2,
};
use lucide_icons::Icon;
use rust_i18n::t;

use crate::edit::{Action, Command, Prompt};
use crate::format::{FileKind, is_native};
use crate::model::AssetPath;
use crate::ui::thumbnails;
use crate::ui::widgets::{UiContext, create_icon_text, get_file_icon, show_heading, show_right_to_left};

const THUMBNAIL_SIZE: Vec2 = vec2(32.0, 20.0);
const FILE_GROUPS: [(FileKind, &str, Command); 3] = [
    (FileKind::Map, "project.maps", Command::NewMap),
    (FileKind::Tileset, "project.tilesets", Command::NewTileset),
    (FileKind::Character, "project.characters", Command::NewCharacter),
];

pub fn show_project_panel(ui: &mut Ui, context: &mut UiContext<'_>) {
    let editor = context.editor;
    let title = editor.session.project().map(|project| project.name.clone()).filter(|name| !name.is_empty());
    let name =
        title.or(editor.session.files.directory.as_ref().map(|directory| AssetPath::new(directory.root()).name()));
    ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
    show_heading(ui, &name.unwrap_or_else(|| t!("project.none").into_owned()), |ui| {
        context.show_command_icon(ui, Icon::Settings, Command::ProjectSettings);
        context.show_command_icon(ui, Icon::ListChecks, Command::ToggleProblems);
        context.show_command_icon(ui, Icon::Waypoints, Command::ToggleWorldView);
    });
    let rows: Vec<_> = FILE_GROUPS
        .iter()
        .flat_map(|group| {
            [Err(group)].into_iter().chain(sort_paths(editor.session.list_files(group.0)).into_iter().map(Ok))
        })
        .collect();
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().id_salt("files").auto_shrink(false).show_rows(ui, 24.0, rows.len(), |ui, visible_range| {
        ui.spacing_mut().interact_size.y = 24.0;
        for row in &rows[visible_range] {
            match *row {
                Ok(path) => show_file_row(ui, context, path),
                Err(&(_, title, new_command)) => drop(ui.horizontal(|ui| {
                    ui.label(RichText::new(t!(title)).small().weak());
                    show_right_to_left(ui, |ui| context.show_command_icon(ui, Icon::Plus, new_command));
                })),
            }
        }
    });
}

/// Sorts `paths` by directory, then by stem. By full path, "town 2" would precede "town".
fn sort_paths(paths: BTreeSet<&AssetPath>) -> Vec<&AssetPath> {
    let mut paths: Vec<_> = paths.into_iter().collect();
    paths.sort_by_cached_key(|path| (path.directory(), path.stem()));
    paths
}

fn show_file_row(ui: &mut Ui, context: &mut UiContext<'_>, path: &AssetPath) {
    let editor = context.editor;
    let directory = editor
        .session
        .files
        .directory
        .as_ref()
        .and_then(|directory| path.directory().strip_prefix(directory.root()).ok())
        .filter(|relative_path| !relative_path.is_empty());
    let name = if is_native(path) { path.stem() } else { path.name() };
    let mut text = LayoutJob::default();
    let parts = [
        RichText::new(name + if editor.session.documents.store.is_unsaved(path) { " •" } else { "" }),
        RichText::new(directory.map_or_default(|directory| format!("   {}", directory.display()))).small().weak(),
    ];
    for part in parts {
        part.append_to(&mut text, ui.style(), FontSelection::Default, Align::Center);
    }
    let is_active = editor.active_document().is_some_and(|(active, _)| active == path);
    let kind = FileKind::from_path(path);
    let spacer = Atom::default().atom_size(vec2(if kind == Some(FileKind::Map) { THUMBNAIL_SIZE.x } else { 0.0 }, 0.0));
    let atoms = (create_icon_text(get_file_icon(kind)).size(13.0).weak(), text.atom_shrink(true), Atom::grow(), spacer);
    let row = ui.add(Button::selectable(is_active, atoms).truncate().min_size(vec2(ui.available_width(), 0.0)));
    let thumbnail =
        editor.session.index.map_index.maps.get(path).map(|summary| thumbnails::get_map_texture(ui, path, summary));
    if let Some(thumbnail) = &thumbnail {
        let size = thumbnail.resolution_vec2() * (THUMBNAIL_SIZE / thumbnail.resolution_vec2()).min_elem();
        let thumbnail_rect = Align2::RIGHT_CENTER.align_size_within_rect(size, row.rect.shrink(2.0));
        ui.painter().image(
            thumbnail.id(),
            thumbnail_rect,
            Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
            Color32::WHITE,
        );
    }
    let row = row.accessible_name(t!("project.open", name = path.name())).on_hover_ui(|ui| {
        ui.label(path.to_string());
        for thumbnail in thumbnail.iter() {
            drop(ui.add(Image::new(thumbnail)));
        }
    });
    context.actions.extend(row.clicked().then(|| Action::Open(path.clone())));
    row.context_menu(|ui| {
        let (prompt_action, is_file) =
            (|prompt| Action::ShowPrompt(Box::new(prompt)), is_native(path) && path.exists());
        let image = editor
            .assets()
            .documents
            .get(path)
            .and_then(|document| document.sheet())
            .map(|(sheet, _)| sheet.image.clone());
        let items = [
            ("project.duplicate", is_native(path).then(|| Action::Duplicate(path.clone()))),
            ("project.rename", is_file.then(|| prompt_action(Prompt::MoveFile(path.clone())))),
            ("project.delete", is_file.then(|| prompt_action(Prompt::DeleteFile(path.clone())))),
            ("project.rename_image", image.map(|image| prompt_action(Prompt::MoveFile(image)))),
        ];
        context
            .actions
            .extend(items.into_iter().filter_map(|(key, action)| action.filter(|_| ui.button(t!(key)).clicked())));
    });
}
