//! The analysis results for a sheet: size, upscale factor, outline, color key, tile coverage and palette.

use eframe::egui::{Button, Label, Ui, Vec2};
use rust_i18n::t;

use super::state::{SheetEditorState, SheetToolOptions, dispatch_edit};
use crate::bitmap::{Color, Coverage};
use crate::edit::Action;
use crate::edit::sheets::{SheetAnalysis, SheetEdit};
use crate::geometry::PixelSize;
use crate::inspect::Swatch;
use crate::model::AssetPath;
use crate::ui::forms::show_row;
use crate::ui::theme::to_color32;
use crate::ui::widgets::{UiContext, show_help_text};

/// The maximum number of listed colors; a photograph has far more.
const MAX_SWATCHES: usize = 256;

fn format_size(size: PixelSize) -> String {
    format!("{} × {}", size.width, size.height)
}

fn show_value_row(ui: &mut Ui, key: &str, text: impl Into<String>) {
    show_row(ui, key, |ui| ui.add(Label::new(text.into()).wrap().selectable(true)));
}

pub fn show(
    ui: &mut Ui,
    context: &mut UiContext<'_>,
    path: &AssetPath,
    state: &mut SheetEditorState,
    options: &mut SheetToolOptions,
) {
    let Some(analysis) = &context.editor.session.preview.sheet_analyzer.analysis else {
        return show_help_text(ui, &t!("grid.measuring"));
    };
    let inspection = &analysis.inspection;
    show_value_row(ui, "measured.image", format_size(inspection.size));
    if inspection.upscale.factor > 1 {
        show_value_row(
            ui,
            "measured.scale",
            t!(
                "measured.enlarged",
                factor = inspection.upscale.factor,
                size = format_size(inspection.upscale.compute_original_size(inspection.size))
            ),
        );
        if ui.button(t!("measured.true_size")).clicked() {
            context.dispatch(Action::SaveDownscaledImage);
        }
    }
    show_outline(ui, analysis, state);
    ui.checkbox(&mut options.shows_bounds, t!("measured.show_bounds"));
    let count_tiles = |coverage| analysis.tile_stats.iter().filter(|tile| tile.coverage == coverage).count();
    let duplicate_count = analysis.tile_stats.iter().filter(|tile| tile.duplicate_of.is_some()).count();
    let [empty, opaque, masked, blended] =
        [Coverage::Empty, Coverage::Opaque, Coverage::Masked, Coverage::Blended].map(count_tiles);
    show_value_row(
        ui,
        "measured.cells",
        t!(
            "measured.classes",
            empty = empty,
            opaque = opaque,
            masked = masked,
            blended = blended,
            duplicates = duplicate_count
        ),
    );
    if let Some(key) = &analysis.color_key_effects {
        show_value_row(ui, "grid.key", t!("measured.keyed", count = key.pixel_count, holes = key.holes.len()));
        if !key.similar_colors.is_empty() {
            show_help_text(ui, &t!("measured.near"));
            show_swatches(ui, &key.similar_colors, state);
        }
    }
    show_value_row(ui, "measured.colors", inspection.palette.swatches().len().to_string());
    show_swatches(ui, inspection.palette.swatches(), state);
    if let Some(color) = state.picked_color {
        show_value_row(
            ui,
            "measured.picked",
            t!(
                "measured.pixels",
                color = format_color(color),
                count = inspection.palette.count_pixels(if color.a == 0 { Color::CLEAR } else { color })
            ),
        );
        if color.a > 0 && ui.button(t!("measured.use_key")).clicked() {
            dispatch_edit(context, path, SheetEdit::SetColorKey(Some(color.with_alpha(255))));
            state.picked_color = None;
        }
    }
}

/// Formats `color` as hex followed by its RGBA components.
pub fn format_color(color: Color) -> String {
    format!("{color}  ({}, {}, {}, {})", color.r, color.g, color.b, color.a)
}

fn show_outline(ui: &mut Ui, analysis: &SheetAnalysis, state: &mut SheetEditorState) {
    let Some(outline) = &analysis.outline else {
        return show_value_row(ui, "workshop.outline", t!("measured.no_outline"));
    };
    show_value_row(
        ui,
        "workshop.outline",
        t!("measured.line", color = outline.color, thickness = outline.thickness, gaps = outline.gaps.len()),
    );
    if outline.colors.len() > 1 {
        let colors = outline
            .colors
            .iter()
            .map(|&color| Swatch { color, count: analysis.inspection.palette.count_pixels(color) });
        show_swatches(ui, &colors.collect::<Vec<_>>(), state);
    }
    show_value_row(
        ui,
        "measured.figure",
        t!(
            "measured.with_without",
            with = format_size(outline.largest_sprite.outer.size()),
            without = format_size(outline.largest_sprite.inner.size())
        ),
    );
}

fn show_swatches(ui: &mut Ui, swatches: &[Swatch], state: &mut SheetEditorState) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(2.0);
        for &Swatch { color, count } in swatches.iter().take(MAX_SWATCHES) {
            let (name, is_picked) =
                (t!("measured.pixels", color = format_color(color), count = count), state.picked_color == Some(color));
            let border = if is_picked {
                (2.0, ui.visuals().strong_text_color())
            } else {
                (1.0, ui.visuals().window_stroke.color)
            };
            let button = Button::new("").small().fill(to_color32(color)).stroke(border).min_size(Vec2::splat(18.0));
            if ui.add(button).accessible_name(&*name).on_hover_text(name).clicked() {
                state.picked_color = (!is_picked).then_some(color);
            }
        }
    });
}
