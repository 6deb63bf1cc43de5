//! Grid lines, rulers, and the position and color readout for the hovered pixel.

use eframe::egui::{Align2, Color32, FontId, Painter, Rect, Stroke, Ui, pos2, vec2};

use super::analysis::format_color;
use super::state::{SheetEditorState, SheetTool};
use crate::bitmap::Bitmap;
use crate::geometry::{CellRect, PixelPoint, rect_from_corners};
use crate::ui::canvas::{SheetView, ViewTransform};
use crate::ui::theme::HIGHLIGHT_COLOR;

pub const RULER_WIDTH: f32 = 16.0;

pub fn paint_grid(painter: &Painter, transform: &ViewTransform, sheet_view: &SheetView, is_tool_active: bool) {
    let pitch = sheet_view.display_grid.pitch().to_f64() * transform.scale();
    if pitch.width.min(pitch.height) < 4.0 || sheet_view.cell_count.is_empty() {
        return;
    }
    let (cells, sheet_rect) = (
        sheet_view.visible_cells(transform.visible_area(sheet_view.bounds)),
        transform.to_screen_rect(sheet_view.pixel_rect(CellRect::from_size(sheet_view.cell_count))),
    );
    let stroke = Stroke::new(
        1.0 / transform.pixels_per_point,
        Color32::from_rgb(0x2a, 0xa8, 0xff).gamma_multiply(if is_tool_active { 1.0 } else { 0.35 }),
    );
    let (sheet_rect, shares_edges) =
        (sheet_rect.intersect(transform.rect), sheet_view.display_grid.spacing.to_array().map(|gap| gap == 0));
    for x in cells.x_range() {
        let rect = transform.to_screen_rect(sheet_view.display_grid.cell_rect((x, 0).into()));
        let far_edge = (!shares_edges[0] || x + 1 == cells.max.x).then_some(rect.right());
        for x in far_edge.into_iter().chain([rect.left()]) {
            painter.vline(x, sheet_rect.y_range(), stroke);
        }
    }
    for y in cells.y_range() {
        let rect = transform.to_screen_rect(sheet_view.display_grid.cell_rect((0, y).into()));
        let far_edge = (!shares_edges[1] || y + 1 == cells.max.y).then_some(rect.bottom());
        for y in far_edge.into_iter().chain([rect.top()]) {
            painter.hline(sheet_rect.x_range(), y, stroke);
        }
    }
}

pub fn paint_pointer_info(
    painter: &Painter,
    transform: &ViewTransform,
    state: &SheetEditorState,
    image: Option<&Bitmap>,
) {
    if let Some(area) = state.measured_area.filter(|_| state.tool == SheetTool::Measure) {
        transform.draw_outline(painter, area, HIGHLIGHT_COLOR);
        transform.draw_label(
            painter,
            transform.to_screen_rect(area).center_top() - vec2(0.0, 4.0),
            Align2::CENTER_BOTTOM,
            format!("{} × {}", area.width(), area.height()),
            HIGHLIGHT_COLOR,
        );
    }
    let Some((position, color)) = state.hovered_pixel.and_then(|position| Some((position, image?.get(position)?)))
    else {
        return;
    };
    if matches!(state.tool, SheetTool::Eyedropper | SheetTool::Measure) {
        transform.draw_outline(painter, rect_from_corners(position, position), Color32::WHITE);
    }
    transform.draw_label(
        painter,
        transform.rect.left_bottom() + vec2(RULER_WIDTH + 6.0, -6.0),
        Align2::LEFT_BOTTOM,
        format!("{}, {}    {}", position.x, position.y, format_color(color)),
        Color32::WHITE,
    );
}

pub fn paint_rulers(ui: &Ui, painter: &Painter, transform: &ViewTransform, hovered_pixel: Option<PixelPoint>) {
    let (rect, color, font) = (transform.rect, ui.visuals().weak_text_color(), FontId::proportional(9.5));
    // The label interval is a power of two, to align with common tile sizes.
    let label_interval = ((48.0 / transform.scale()).ceil() as u32).next_power_of_two() as i32;
    let (first, last) = (transform.to_image_pixel(rect.min).to_array(), transform.to_image_pixel(rect.max).to_array());
    for axis in 0..2 {
        let to_point = |along: f32, across: f32| {
            if axis == 0 { pos2(along, rect.top() + across) } else { pos2(rect.left() + across, along) }
        };
        let to_screen = |coordinate: i32| transform.to_screen(PixelPoint::splat(coordinate).to_f64())[axis];
        painter.rect_filled(
            Rect::from_two_pos(to_point(rect.min[axis], 0.0), to_point(rect.max[axis], RULER_WIDTH)),
            0.0,
            ui.visuals().panel_fill,
        );
        let tick_interval = (label_interval / 4).max(1);
        for coordinate in (first[axis].max(0) / tick_interval..=last[axis] / tick_interval)
            .map(|count| count * tick_interval)
            .filter(|&coordinate| to_screen(coordinate) > rect.min[axis] + RULER_WIDTH)
        {
            let is_labeled = coordinate % label_interval == 0;
            painter.line_segment(
                [
                    to_point(to_screen(coordinate), if is_labeled { 3.0 } else { RULER_WIDTH - 4.0 }),
                    to_point(to_screen(coordinate), RULER_WIDTH),
                ],
                Stroke::new(1.0, color),
            );
            if is_labeled {
                painter.text(
                    to_point(to_screen(coordinate) + 2.0, 0.0),
                    Align2::LEFT_TOP,
                    coordinate,
                    font.clone(),
                    color,
                );
            }
        }
        if let Some(coordinate) = hovered_pixel.map(|position| position.to_array()[axis]) {
            painter.rect_filled(
                Rect::from_two_pos(
                    to_point(to_screen(coordinate), RULER_WIDTH - 6.0),
                    to_point(to_screen(coordinate + 1).max(to_screen(coordinate) + 1.0), RULER_WIDTH),
                ),
                0.0,
                HIGHLIGHT_COLOR,
            );
        }
    }
}
