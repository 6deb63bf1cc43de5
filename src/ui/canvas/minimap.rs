//! The minimap in a corner of the canvas, with the visible area outlined. Clicking or dragging it centers the view.

use eframe::egui::{Align2, Color32, Sense, Ui, vec2};
use rust_i18n::t;

use super::surface::{CanvasBackground, Gpu, Surface};
use super::view_transform::ViewTransform;
use crate::compose::Scene;
use crate::geometry::{FinePoint, PixelPoint};
use crate::render::overview::{MAX_MIP_LEVEL, Overview};

/// The maximum width and height of the minimap, in points.
const MAX_SIDE_LENGTH: f32 = 220.0;

#[derive(Default)]
pub struct Minimap {
    overview: Overview,
    surface: Surface,
}

impl Minimap {
    /// Shows the minimap. Returns the map pixel to center on while it is clicked or dragged.
    pub fn show(
        &mut self,
        ui: &Ui,
        gpu: &mut Gpu,
        canvas_transform: &ViewTransform,
        scene: &Scene,
    ) -> Option<PixelPoint> {
        let (bounds, pixels_per_point) = (scene.map().bounds(), canvas_transform.pixels_per_point);
        let downscale_ratio = bounds.width().max(bounds.height()) as f32 / (MAX_SIDE_LENGTH * pixels_per_point);
        let mip_level = (downscale_ratio.log2().ceil() as u32).clamp(1, MAX_MIP_LEVEL);
        let size = vec2(bounds.width() as f32, bounds.height() as f32) / (1 << mip_level) as f32 / pixels_per_point;
        let rect = Align2::RIGHT_BOTTOM
            .align_size_within_rect(size.ceil(), canvas_transform.rect.shrink(8.0))
            .intersect(canvas_transform.rect);
        let transform =
            ViewTransform { rect, origin: FinePoint::zero(), zoom: 0.5_f64.powi(mip_level as i32), pixels_per_point };
        let ctx = ui.ctx().clone();
        let draw_list = self.overview.build_draw_list(scene, bounds, mip_level, move || ctx.request_repaint());
        self.surface.paint_draw_list(
            ui,
            gpu,
            &transform,
            &draw_list,
            &CanvasBackground { downscale_factor: 1 << mip_level, ..CanvasBackground::with_checkerboard(ui, bounds) },
        );
        transform.draw_outline(ui.painter(), bounds, Color32::BLACK);
        transform.draw_outline(ui.painter(), canvas_transform.visible_area(bounds), Color32::WHITE);
        let response = ui
            .interact(rect, ui.unique_id().with("minimap"), Sense::CLICK | Sense::DRAG)
            .accessible_name(t!("command.minimap"));
        response.interact_pointer_pos().map(|position| transform.to_image_pixel(position))
    }
}
