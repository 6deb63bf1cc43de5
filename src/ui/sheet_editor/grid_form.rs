//! The form for a sheet's image, grid and color key, with the detected grid candidates.

use eframe::egui::{Button, Ui, vec2};
use rust_i18n::t;

use super::state::dispatch_edit;
use crate::bitmap::Color;
use crate::edit::Action;
use crate::edit::sheets::SheetEdit;
use crate::inspect::ImageClass;
use crate::model::limits::{GAP, SHEET_SIDE};
use crate::model::{AssetPath, Document, Grid};
use crate::ui::forms::{edit_number_pair, edit_optional_color, show_row};
use crate::ui::widgets::{UiContext, show_help_text};

const MAX_GRID_CANDIDATES: usize = 4;

pub fn show(ui: &mut Ui, context: &mut UiContext<'_>, path: &AssetPath, document: &Document) {
    let Some((sheet, old_key)) = document.sheet() else { return };
    let (mut grid, mut key) = (sheet.grid, old_key);
    let inspection =
        context.editor.session.preview.sheet_analyzer.analysis.as_ref().map(|analysis| &analysis.inspection);
    if context.editor.session.has_external_image() {
        let button = ui.button(t!("grid.copy_in")).on_hover_text(t!("grid.copy_in_tip", name = sheet.image));
        context.actions.extend(button.clicked().then_some(Action::CopyImageIntoProject));
    }
    edit_number_pair(ui, "grid.cell", [&mut grid.cell.width, &mut grid.cell.height], SHEET_SIDE);
    edit_number_pair(ui, "grid.spacing", [&mut grid.spacing.x, &mut grid.spacing.y], GAP);
    edit_number_pair(ui, "grid.margin", [&mut grid.margin.x, &mut grid.margin.y], GAP);
    let detected_key = inspection.and_then(|inspection| inspection.color_key.as_ref()).map(|key| key.color);
    let corner_color =
        context.editor.assets().images.get(&sheet.image).and_then(|image| image.pixels().first().copied());
    edit_optional_color(
        ui,
        "grid.key",
        &mut key,
        detected_key.or(corner_color).unwrap_or(Color::WHITE).with_alpha(255),
    );
    if let Some(count) = context.editor.assets().sheet_dimensions(sheet) {
        let pitch = grid.pitch();
        show_row(ui, "grid.result", |ui| {
            ui.label(t!("grid.count", columns = count.width, rows = count.height, x = pitch.width, y = pitch.height))
        });
    }
    match inspection.map(|inspection| inspection.image_class) {
        None => show_help_text(ui, &t!("grid.measuring")),
        Some(ImageClass::Sheet) => {}
        Some(ImageClass::Unclear) => show_help_text(ui, &t!("grid.unclear")),
        Some(ImageClass::Photograph) => show_help_text(ui, &t!("grid.photograph")),
        Some(ImageClass::Blank) => show_help_text(ui, &t!("grid.blank")),
    }
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for candidate in inspection.iter().flat_map(|inspection| inspection.grids.iter().take(MAX_GRID_CANDIDATES)) {
            let button = Button::selectable(candidate.grid == grid, format_grid(&candidate.grid)).shortcut_text(
                if candidate.confidence < 0.01 {
                    "< 1%".into()
                } else {
                    format!("{:.0}%", candidate.confidence * 100.0)
                },
            );
            if ui
                .add(button.truncate().min_size(vec2(ui.available_width(), 0.0)))
                .accessible_name(format_grid(&candidate.grid))
                .clicked()
            {
                grid = candidate.grid;
            }
        }
    });
    if grid != sheet.grid {
        dispatch_edit(context, path, SheetEdit::SetGrid(grid));
    }
    if key != old_key {
        dispatch_edit(context, path, SheetEdit::SetColorKey(key));
    }
}

fn format_grid(grid: &Grid) -> String {
    let gaps = [("grid.spacing", grid.spacing), ("grid.margin", grid.margin)]
        .into_iter()
        .filter(|(_, gap)| gap.x != 0 || gap.y != 0);
    gaps.fold(format!("{} × {}", grid.cell.width, grid.cell.height), |text, (key, gap)| {
        format!("{text},  {} {}, {}", t!(key).to_lowercase(), gap.x, gap.y)
    })
}
