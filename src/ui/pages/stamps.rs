//! The list of the project's named stamps.

use std::sync::Arc;

use eframe::egui::{Button, Ui};
use lucide_icons::Icon;
use rust_i18n::t;

use crate::edit::{Action, find_unused_name};
use crate::model::{Document, Stamps};
use crate::ui::focus::FocusTarget;
use crate::ui::forms::edit_buffered_text;
use crate::ui::thumbnails;
use crate::ui::widgets::{UiContext, show_help_text, show_icon_button, show_right_to_left};

pub fn show_stamps(ui: &mut Ui, context: &mut UiContext<'_>) {
    let editor = context.editor;
    let (Some(original), Some(path)) =
        (editor.session.stamps(), editor.session.files.config_paths().map(|paths| paths.stamps))
    else {
        return show_help_text(ui, &t!("project.none"));
    };
    let is_name_used = |name: &str| original.0.iter().any(|stamp| stamp.name == name);
    if ui.add_enabled(editor.tools.brush.is_some(), Button::new(t!("stamps.add"))).clicked() {
        let name = find_unused_name(&t!("name.stamp"), is_name_used);
        FocusTarget::new(("stamp", &name)).request_focus(ui.ctx());
        context.dispatch(Action::SaveStamp(name));
    }
    let mut edited: Option<Stamps> = None;
    for (index, stamp) in original.0.iter().enumerate() {
        let add_row = |ui: &mut Ui| {
            let thumbnail_source = stamp.tiles.first().map(|(_, tile_ref)| (&tile_ref.tileset, Some(tile_ref.tile)));
            let is_clicked = thumbnail_source.is_some_and(|thumbnail_source| {
                thumbnails::show_button(
                    ui,
                    editor.assets(),
                    thumbnail_source,
                    &t!("stamps.take", name = stamp.name),
                    36.0,
                    false,
                )
                .clicked()
            });
            context.actions.extend(is_clicked.then(|| Action::SelectStamp(stamp.name.clone())));
            show_right_to_left(ui, |ui| {
                if show_icon_button(ui, Icon::X, &t!("field.remove", name = stamp.name)).clicked() {
                    edited.insert(Stamps::clone(original)).0.remove(index);
                }
                ui.weak(format!("{} × {}", stamp.size.width, stamp.size.height));
                let new_name =
                    ui.name_inputs(t!("stamps.name"), |ui| edit_buffered_text(ui, stamp.name.clone(), f32::INFINITY));
                for name in new_name.into_iter().filter(|name| !name.is_empty() && !is_name_used(name)) {
                    edited.insert(Stamps::clone(original)).0[index].name = name;
                }
            });
        };
        FocusTarget::new(("stamp", &stamp.name)).show(ui, |ui| ui.push_id(index, |ui| ui.horizontal(add_row)));
    }
    show_help_text(ui, &t!("stamps.tip"));
    context.actions.extend(edited.map(|stamps| Action::ReplaceDocument {
        path,
        label: "step.stamps",
        document: Document::Stamps(Arc::new(stamps)),
    }));
}
