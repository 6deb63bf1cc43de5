//! Shows the form for the active document.

use std::sync::Arc;

use eframe::egui::{ScrollArea, Ui};
use rust_i18n::t;

use super::{object_types, project, stamps};
use crate::edit::Action;
use crate::model::Document;
use crate::ui::theme::create_panel_frame;
use crate::ui::widgets::UiContext;

pub fn show_page(ui: &mut Ui, context: &mut UiContext<'_>) {
    let Some((path, original)) = context.editor.active_document() else { return };
    let mut document = original.clone();
    let add_form = |ui: &mut Ui| {
        ui.set_max_width(ui.available_width().min(560.0));
        ui.heading(t!(match document {
            Document::Project(_) => "command.project_settings",
            Document::ObjectTypes(_) => "command.edit_kinds",
            _ => "palette.stamps",
        }));
        ui.spacing_mut().item_spacing.y = 7.0;
        match &mut document {
            Document::Project(settings) => project::show(ui, context, path, Arc::make_mut(settings)),
            Document::ObjectTypes(types) => object_types::show(ui, path, Arc::make_mut(types)),
            _ => stamps::show_stamps(ui, context),
        }
    };
    ScrollArea::vertical()
        .id_salt(path)
        .auto_shrink(false)
        .show(ui, |ui| create_panel_frame(20, 14).show(ui, add_form));
    if document != *original {
        context.dispatch(Action::ReplaceDocument { path: path.clone(), label: "step.project", document });
    }
}
