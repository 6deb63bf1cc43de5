//! The form for the project settings in `project.ron`.

use eframe::egui::{ComboBox, TextEdit, Ui};
use lucide_icons::Icon;
use rust_i18n::t;

use crate::format::FileKind;
use crate::model::limits::{FONT_SIZE, MAP_SIDE, SCREEN_SIDE, STEP_TICKS, TILE_SIDE};
use crate::model::{AssetPath, Button, Project, ScreenConfig};
use crate::play::Keys;
use crate::ui::forms::{
    self, edit_file_path, edit_name_list, edit_number, edit_number_pair, edit_text, show_row, show_section,
};
use crate::ui::widgets::{UiContext, show_icon_button};

const BUTTON_LABEL_KEYS: [&str; 8] =
    ["facing.down", "facing.left", "facing.right", "facing.up", "game.action", "game.menu", "game.run", "game.debug"];

pub fn show(ui: &mut Ui, context: &mut UiContext<'_>, path: &AssetPath, project: &mut Project) {
    show_section(ui, "game.title", true, |ui| {
        edit_text(ui, "form.name", &mut project.name);
        let current = project.start.as_ref().map_or_default(AssetPath::stem);
        project.start =
            show_row(ui, "game.start", |ui| select_file(ui, context, FileKind::Map, &current)).or(project.start.take());
        show_row(ui, "game.party", |ui| edit_file_list(ui, context, FileKind::Character, &mut project.party));
        edit_number_pair(
            ui,
            "game.resolution",
            [&mut project.resolution.width, &mut project.resolution.height],
            SCREEN_SIDE,
        );
        show_row(ui, "game.walking", |ui| {
            [
                ui.checkbox(&mut project.walking.free, t!("game.free")),
                ui.checkbox(&mut project.walking.diagonal, t!("game.diagonal")),
            ]
        });
        show_row(ui, "game.ticks", |ui| edit_number(ui, &mut project.walking.ticks, STEP_TICKS));
        edit_file_path(ui, "game.font", path, &mut project.font.file);
        show_row(ui, "game.font_size", |ui| edit_number(ui, &mut project.font.size, FONT_SIZE));
    });
    show_section(ui, "game.new_maps", true, |ui| {
        let template = &mut project.new_map;
        edit_number_pair(ui, "dialog.cells", [&mut template.size.width, &mut template.size.height], MAP_SIDE);
        edit_number_pair(ui, "dialog.tile", [&mut template.tile.width, &mut template.tile.height], TILE_SIDE);
        show_row(ui, "project.tilesets", |ui| edit_file_list(ui, context, FileKind::Tileset, &mut template.tilesets));
    });
    show_section(ui, "game.export", true, |ui| {
        forms::edit_directory_path(ui, "game.folder", path, &mut project.export_on_save)
    });
    show_section(ui, "game.sounds", false, |ui| {
        for (key, sound) in [
            ("game.step", &mut project.sounds.step),
            ("game.door", &mut project.sounds.door),
            ("action.say", &mut project.sounds.message),
        ] {
            edit_file_path(ui, key, path, sound);
        }
    });
    for (key, screen_config) in [
        ("game.title_screen", &mut project.title),
        ("game.ending", &mut project.ending),
        ("game.game_over", &mut project.game_over),
    ] {
        show_section(ui, key, false, |ui| edit_screen_config(ui, path, screen_config));
    }
    show_section(ui, "game.keys", false, |ui| {
        let keys = Keys::new(project);
        for (button, key) in Button::ALL.into_iter().zip(BUTTON_LABEL_KEYS) {
            let mut bound_keys = keys.of(button).to_vec();
            edit_name_list(ui, key, &mut bound_keys);
            project.keys.extend((bound_keys != keys.of(button)).then_some((button, bound_keys)));
        }
    });
    forms::edit_fields(ui, path, &mut project.fields);
}

fn edit_screen_config(ui: &mut Ui, path: &AssetPath, card: &mut ScreenConfig) {
    edit_file_path(ui, "game.picture", path, &mut card.picture);
    show_row(ui, "field.text", |ui| {
        ui.add(TextEdit::multiline(&mut card.text).desired_rows(2).desired_width(f32::INFINITY))
    });
    edit_file_path(ui, "form.music", path, &mut card.music);
}

/// Shows a combo box of the project's files of `kind`. Returns the one that was clicked.
fn select_file(ui: &mut Ui, context: &UiContext<'_>, kind: FileKind, text: &str) -> Option<AssetPath> {
    let combo_box = ComboBox::from_id_salt("pick").selected_text(text).show_ui(ui, |ui| {
        context
            .editor
            .session
            .list_files(kind)
            .into_iter()
            .filter(|path| ui.selectable_label(false, path.stem()).clicked())
            .last()
            .cloned()
    });
    combo_box.inner.flatten()
}

fn edit_file_list(ui: &mut Ui, context: &UiContext<'_>, kind: FileKind, paths: &mut Vec<AssetPath>) {
    ui.horizontal_wrapped(|ui| {
        paths.retain(|path| {
            ui.label(path.stem());
            !show_icon_button(ui, Icon::X, &t!("field.remove", name = path.stem())).clicked()
        });
        paths.extend(select_file(ui, context, kind, &t!("game.add")));
    });
}
