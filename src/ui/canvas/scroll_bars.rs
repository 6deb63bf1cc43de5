//! Scroll bars for a canvas.

use eframe::egui::{Sense, Ui, Vec2};

use super::camera::Camera;
use crate::geometry::PixelRect;

/// Shows a draggable scroll bar for each axis on which `bounds` exceeds the viewport of `camera`.
pub fn show_scroll_bars(ui: &Ui, camera: &mut Camera, bounds: PixelRect) {
    const BAR_WIDTH: f32 = 6.0;
    let Some(transform) = camera.transform else { return };
    let (viewport, content_rect) = (transform.rect, transform.to_screen_rect(bounds));
    for axis in (0..2).filter(|&axis| content_rect.size()[axis] > viewport.size()[axis] + 1.0) {
        let length = (viewport.size()[axis].powi(2) / content_rect.size()[axis]).max(24.0);
        let scroll_ratio = (viewport.size()[axis] - length) / (content_rect.size()[axis] - viewport.size()[axis]);
        let mut bar = viewport;
        bar.min[axis] +=
            ((viewport.min[axis] - content_rect.min[axis]) * scroll_ratio).min(viewport.size()[axis] - length).max(0.0);
        (bar.max[axis], bar.min[1 - axis]) = (bar.min[axis] + length, viewport.max[1 - axis] - BAR_WIDTH);
        let response = ui.interact(bar, ui.unique_id().with(("bar", axis)), Sense::DRAG);
        ui.painter().rect_filled(
            bar,
            BAR_WIDTH / 2.0,
            if response.hovered() {
                ui.visuals().text_color()
            } else {
                ui.visuals().weak_text_color().gamma_multiply(0.7)
            },
        );
        if response.dragged() && scroll_ratio > 0.0 {
            let mut delta = Vec2::ZERO;
            delta[axis] = -response.drag_delta()[axis] / scroll_ratio;
            camera.pan_by(delta);
        }
    }
}
