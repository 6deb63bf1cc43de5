//! The world view: an overview of all maps, with door connections drawn as arrows.

use std::collections::BTreeMap;

use eframe::egui::{Align2, Color32, Pos2, Rect, Stroke, Ui, emath::Rot2, pos2};
use rust_i18n::t;
use rustc_hash::FxHashSet;

use super::camera::Camera;
use crate::edit::tools::{PointerEvent, PressKind};
use crate::edit::{Action, Command};
use crate::geometry::{PixelPoint, PixelRect};
use crate::model::AssetPath;
use crate::ui::theme::{ACCENT_COLOR, BLOCKED_COLOR, HIGHLIGHT_COLOR};
use crate::ui::thumbnails;
use crate::ui::widgets::UiContext;

/// Limits texture uploads, because hundreds of them would stall a frame.
const MAX_UPLOADS_PER_FRAME: usize = 16;

#[derive(Default)]
pub struct WorldView {
    pub camera: Camera,
    areas: BTreeMap<AssetPath, PixelRect>,
    /// The map index revision and the start map for which `areas` was computed.
    layout_key: (u64, Option<AssetPath>),
    /// The maps that have a texture.
    textured_maps: FxHashSet<AssetPath>,
}

impl WorldView {
    pub fn run_command(&mut self, command: Command) {
        self.camera.queue_command(command);
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut UiContext<'_>) {
        let (editor, map_index) = (context.editor, &context.editor.session.index.map_index);
        let layout_key = (map_index.revision, editor.session.project().and_then(|project| project.start.clone()));
        if self.layout_key != layout_key {
            self.areas = map_index
                .compute_layout(layout_key.1.as_ref())
                .into_iter()
                .map(|(path, area)| (path.clone(), area))
                .collect();
            self.layout_key = layout_key;
        }
        let (areas, max_texture_count) = (&self.areas, self.textured_maps.len() + MAX_UPLOADS_PER_FRAME);
        let bounds = areas.values().fold(PixelRect::zero(), |bounds, area| bounds.union(area)).inflate(48, 48);
        let (transform, pointer_events) = self.camera.show(ui, &t!("canvas.world"), bounds, 0.0);
        let (painter, hover_position) = (ui.painter_at(transform.rect), ui.ctx().pointer_hover_pos());
        // Both collections are sorted and have the same keys, so they can be zipped.
        let maps = areas.iter().zip(map_index.maps.values());
        for ((path, &area), summary) in
            maps.filter(|((_, area), _)| transform.to_screen_rect(**area).intersects(transform.rect))
        {
            let (rect, is_active) =
                (transform.to_screen_rect(area), editor.active_document().is_some_and(|(active, _)| active == path));
            if self.textured_maps.len() < max_texture_count || self.textured_maps.contains(path) {
                self.textured_maps.insert(path.clone());
                let full_uv = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
                painter.image(thumbnails::get_map_texture(ui, path, summary).id(), rect, full_uv, Color32::WHITE);
            } else {
                ui.ctx().request_repaint();
            }
            transform.draw_outline(
                &painter,
                area,
                if hover_position.is_some_and(|position| rect.contains(position)) {
                    Color32::WHITE
                } else if is_active {
                    ACCENT_COLOR
                } else {
                    Color32::GRAY
                },
            );
            transform.draw_label(&painter, rect.left_top(), Align2::LEFT_BOTTOM, path.stem(), Color32::WHITE);
            if pointer_events
                .iter()
                .any(|event| matches!(event, PointerEvent::Press(pixel, PressKind::Primary) if area.contains(*pixel)))
            {
                context.dispatch(Action::Open(path.clone()));
            }
        }
        let to_screen = |path: &AssetPath, pixel: &PixelPoint| {
            Some(transform.to_screen((areas.get(path)?.min + pixel.to_vector()).to_f64()))
        };
        for (path, (door, target_map, id)) in
            map_index.maps.iter().flat_map(|(path, map)| map.doors.iter().map(move |door| (path, door)))
        {
            let Some(from) = to_screen(path, door) else { continue };
            let to = map_index.maps.get(target_map).and_then(|map| to_screen(target_map, map.object_centers.get(id)?));
            painter.circle(
                from,
                3.5,
                if to.is_some() { HIGHLIGHT_COLOR } else { BLOCKED_COLOR },
                Stroke::new(1.0, Color32::BLACK),
            );
            for (to, stroke) in to.into_iter().flat_map(|to| {
                [Stroke::new(3.5, Color32::BLACK), Stroke::new(1.5, HIGHLIGHT_COLOR)].map(|stroke| (to, stroke))
            }) {
                let arrowhead = (from - to).normalized() * 11.0;
                for start in [from, to + Rot2::from_angle(0.45) * arrowhead, to + Rot2::from_angle(-0.45) * arrowhead] {
                    painter.line_segment([start, to], stroke);
                }
            }
        }
        transform.draw_label(
            &painter,
            transform.rect.left_bottom() + eframe::egui::vec2(8.0, -8.0),
            Align2::LEFT_BOTTOM,
            t!("canvas.world_tip"),
            Color32::WHITE,
        );
    }
}
