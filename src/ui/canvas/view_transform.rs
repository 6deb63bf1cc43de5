//! The transform between image pixels and screen points for one frame, and overlay drawing helpers.

use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, StrokeKind, vec2};
use lucide_icons::Icon;

use crate::geometry::{FinePoint, PixelPoint, PixelRect};
use crate::model::limits::OFFSET;

#[derive(Clone, Copy, Debug)]
pub struct ViewTransform {
    /// The viewport, in screen points.
    pub rect: Rect,
    /// The image position at the top left of `rect`.
    pub origin: FinePoint,
    /// Physical screen pixels per image pixel.
    pub zoom: f64,
    pub pixels_per_point: f32,
}

impl ViewTransform {
    /// Returns the number of screen points per image pixel.
    pub fn scale(&self) -> f64 {
        self.zoom / f64::from(self.pixels_per_point)
    }

    pub fn to_screen(self, position: FinePoint) -> Pos2 {
        let offset = ((position - self.origin) * self.scale()).to_f32();
        self.rect.min + vec2(offset.x, offset.y)
    }

    pub fn to_screen_rect(self, area: PixelRect) -> Rect {
        Rect::from_min_max(self.to_screen(area.min.to_f64()), self.to_screen(area.max.to_f64()))
    }

    pub fn to_image_point(self, position: Pos2) -> FinePoint {
        let offset = position - self.rect.min;
        self.origin + euclid::vec2(offset.x, offset.y).to_f64() / self.scale()
    }

    pub fn to_image_pixel(self, position: Pos2) -> PixelPoint {
        self.to_image_point(position)
            .floor()
            .map(|coordinate| (coordinate as i32).clamp(*OFFSET.start(), *OFFSET.end()))
    }

    /// Returns the intersection of `bounds` and the viewport, in image pixels.
    pub fn visible_area(&self, bounds: PixelRect) -> PixelRect {
        let view =
            PixelRect::new(self.to_image_pixel(self.rect.min), self.to_image_pixel(self.rect.max) + euclid::vec2(1, 1));
        view.intersection(&bounds).unwrap_or_default()
    }

    /// Outlines `area` in `color` over a dark stroke, so that it is visible on any image.
    pub fn draw_outline(&self, painter: &Painter, area: PixelRect, color: Color32) {
        let rect = self.to_screen_rect(area).intersect(self.rect.expand(4.0));
        painter.rect_stroke(rect, 0.0, Stroke::new(3.0, Color32::from_black_alpha(150)), StrokeKind::Middle);
        painter.rect_stroke(rect, 0.0, Stroke::new(1.5, color), StrokeKind::Middle);
    }

    /// Draws a line on each blocked side of `cell`. `blocked` is ordered down, left, right, up.
    pub fn draw_blocked_sides(&self, painter: &Painter, cell: Rect, blocked: [bool; 4]) {
        let cell = cell.shrink(1.5);
        let edges = [
            [cell.left_bottom(), cell.max],
            [cell.min, cell.left_bottom()],
            [cell.right_top(), cell.max],
            [cell.min, cell.right_top()],
        ];
        for (edge, _) in edges.into_iter().zip(blocked).filter(|(_, blocked)| *blocked) {
            painter.line_segment(edge, Stroke::new(3.0, crate::ui::theme::BLOCKED_COLOR));
        }
    }

    /// Draws `icon` on a dark background at `corner` of `rect`.
    pub fn draw_badge(&self, painter: &Painter, rect: Rect, corner: Align2, icon: Icon, color: Color32) {
        let badge_rect = corner.align_size_within_rect(vec2(13.0, 13.0), rect.shrink(1.0));
        painter.rect_filled(badge_rect, 3.0, Color32::from_black_alpha(190));
        painter.text(badge_rect.center(), Align2::CENTER_CENTER, icon.unicode(), FontId::proportional(10.0), color);
    }

    /// Draws `text` on a dark background, with its `anchor` point at `position`.
    pub fn draw_label(&self, painter: &Painter, position: Pos2, anchor: Align2, text: impl ToString, color: Color32) {
        let galley = painter.layout_no_wrap(text.to_string(), FontId::proportional(11.5), color);
        let rect = anchor.anchor_size(position, galley.size() + vec2(6.0, 2.0));
        painter.rect_filled(rect, 3.0, Color32::from_black_alpha(190));
        painter.galley(rect.min + vec2(3.0, 1.0), galley, color);
    }
}
