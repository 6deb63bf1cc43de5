//! The status bar.

use eframe::egui::{Label, RichText, Ui};
use rust_i18n::t;

use crate::edit::tools::Tool;
use crate::edit::{Action, Editor, StatusMessage};
use crate::geometry::cell_at;
use crate::model::{Depth, Passage};
use crate::ui::translation::localize_message;
use crate::ui::widgets::{UiContext, show_right_to_left};

pub fn show_status_bar(ui: &mut Ui, context: &mut UiContext<'_>, zoom: Option<f64>) {
    let editor = context.editor;
    let add_contents = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 12.0;
        if let Some((path, _)) = editor.active_document() {
            let state = match (editor.session.documents.store.is_unsaved(path), crate::format::is_native(path)) {
                (true, _) => "status.unsaved",
                (false, true) => "status.saved",
                (false, false) => "status.imported",
            };
            ui.weak(t!(state));
            if let Some(zoom) = zoom {
                drop(ui.weak(format!("{}%", (zoom * 1000.0).round() / 10.0)));
            }
        }
        if let Some((path, can_cancel)) = editor.jobs.current_job() {
            if can_cancel && ui.small_button(t!("dialog.cancel")).clicked() {
                context.dispatch(Action::CancelJob);
            }
            let activity_key = if can_cancel { "status.reading" } else { "status.writing" };
            ui.weak(t!(if editor.jobs.is_editing() { "status.working" } else { activity_key }, name = path.name()));
            ui.spinner();
        }
        let text = match &editor.notifications.status_message {
            Some(message) if message.is_warning() => {
                RichText::new(localize_message(message)).color(ui.visuals().warn_fg_color)
            }
            Some(message) => RichText::new(localize_message(message)),
            None if editor.tools.door_link_source.is_some() => {
                RichText::new(localize_message(&StatusMessage::ClickDoorTarget)).color(ui.visuals().warn_fg_color)
            }
            None if editor.session.playtest.is_active() && editor.tools.tool == Tool::Move => {
                RichText::new(t!("play.keys")).weak()
            }
            None => RichText::new(describe_hovered_cell(editor).unwrap_or_default()).weak(),
        };
        ui.with_layout(eframe::egui::Layout::left_to_right(eframe::egui::Align::Center), |ui| {
            ui.add(Label::new(text).truncate())
        });
    };
    ui.horizontal(|ui| show_right_to_left(ui, add_contents));
}

/// Describes the hovered cell and its tile on the active layer, or the map size if no cell is hovered.
fn describe_hovered_cell(editor: &Editor) -> Option<String> {
    let (map, selection) = editor.active_map()?;
    let Some(cell) =
        editor.tools.pointer.map(|pixel| cell_at(pixel, map.tile)).filter(|&cell| map.cell_bounds().contains(cell))
    else {
        return Some(
            t!(
                "status.size",
                columns = map.size.width,
                rows = map.size.height,
                width = map.tile.width,
                height = map.tile.height
            )
            .into(),
        );
    };
    let mut parts = vec![t!("status.cell", x = cell.x, y = cell.y)];
    let tile_ref = map.layers.get(selection.layer).and_then(|layer| map.tile_table.get(layer.cells()?.get(cell)));
    if let Some((tile_ref, tileset)) =
        tile_ref.and_then(|tile_ref| Some((tile_ref, editor.assets().tileset(&tile_ref.tileset)?)))
    {
        let tile = tileset.tile(tile_ref.tile);
        parts.push(format!("{} {:?}", tile_ref.tileset.stem(), tile_ref.tile).into());
        parts.push(match tile.depth {
            _ if !editor.assets().has_tile(tileset, tile_ref.tile) => t!("status.missing"),
            Depth::Flat => t!("depth.flat"),
            Depth::Upright { foot } => t!("status.upright", foot = (cell.y + 1) * map.tile.height + foot),
            Depth::Bush { .. } => t!("depth.bush"),
        });
        parts.extend((tile.passage == Passage::Solid).then(|| t!("passage.solid")));
    }
    Some(parts.join("  ·  "))
}
