//! The debug overlays on the map: passability, foot lines and the game's screen bounds.

use eframe::egui::{Align2, Color32, Painter, Stroke};

use super::view_transform::ViewTransform;
use crate::compose::{CharacterInstance, DepthBand, DrawInfo, Scene, View, compose_with};
use crate::edit::Editor;
use crate::geometry::{PixelRect, cells_to_pixel_rect, find_overlapping_cells, rect_from_corners};
use crate::model::Passage;
use crate::play::Passability;
use crate::ui::theme::{BLOCKED_COLOR, HIGHLIGHT_COLOR};

/// The map as it is displayed in the current frame, while editing or during a playtest.
pub struct MapFrame<'a> {
    pub scene: &'a Scene,
    pub view: View,
    pub characters: Vec<CharacterInstance<'a>>,
    /// The level whose passability is shown.
    pub level: u8,
}

pub fn paint_overlays(painter: &Painter, transform: &ViewTransform, editor: &Editor, map_frame: &MapFrame<'_>) {
    // At a lower zoom the overlay would have more shapes than pixels.
    if editor.view_options.show_passage && transform.zoom >= 0.5 {
        paint_passability(painter, transform, editor, map_frame);
    }
    if editor.view_options.show_foot_lines && transform.zoom >= 1.0 {
        for draw in
            compose_with::<DrawInfo>(map_frame.scene, &map_frame.view, map_frame.characters.iter().copied()).draws
        {
            if let DepthBand::Upright { foot } = draw.tag.band {
                let (rect, y) =
                    (transform.to_screen_rect(draw.target), transform.to_screen((0.0, f64::from(foot)).into()).y);
                let is_character = matches!(draw.tag.source, crate::compose::DrawSource::Character(_));
                painter.hline(rect.x_range().shrink(1.0), y, Stroke::new(3.5, Color32::from_black_alpha(160)));
                painter.hline(
                    rect.x_range().shrink(1.0),
                    y,
                    Stroke::new(1.5, if is_character { HIGHLIGHT_COLOR } else { Color32::WHITE }),
                );
            }
        }
    }
    if editor.view_options.show_screen && !editor.session.playtest.is_active() {
        paint_screen_bounds(painter, transform, editor, map_frame.scene);
    }
}

fn paint_passability(painter: &Painter, transform: &ViewTransform, editor: &Editor, map_frame: &MapFrame<'_>) {
    let tile_size = map_frame.scene.map().tile;
    let cells = Passability::new(map_frame.scene, editor.assets())
        .list_passages(map_frame.level, find_overlapping_cells(map_frame.view.area, tile_size));
    for (cell, passage) in cells {
        let rect = transform.to_screen_rect(cells_to_pixel_rect(rect_from_corners(cell, cell), tile_size));
        match passage {
            Passage::Open | Passage::Below => {}
            Passage::Sides { down, left, right, up } => {
                transform.draw_blocked_sides(painter, rect, [down, left, right, up])
            }
            Passage::Solid | Passage::Counter => {
                painter.rect_filled(
                    rect,
                    0.0,
                    if passage == Passage::Solid { BLOCKED_COLOR } else { HIGHLIGHT_COLOR }.gamma_multiply(0.5),
                );
            }
        }
    }
}

/// Outlines the game's screen for a player at the pointer, or else at the start position.
fn paint_screen_bounds(painter: &Painter, transform: &ViewTransform, editor: &Editor, scene: &Scene) {
    let (map, size) = (
        scene.map(),
        editor.session.project().map_or(crate::model::Project::DEFAULT_RESOLUTION, |project| project.resolution),
    );
    let start =
        map.player().map(|player| cells_to_pixel_rect(rect_from_corners(player.at, player.at), map.tile).center());
    let area: PixelRect =
        crate::play::compute_camera_rect(map, editor.tools.pointer.or(start).unwrap_or(map.bounds().center()), size);
    transform.draw_outline(painter, area, Color32::WHITE);
    transform.draw_label(
        painter,
        transform.to_screen_rect(area).left_top(),
        Align2::LEFT_BOTTOM,
        format!("{} × {}", size.width, size.height),
        Color32::WHITE,
    );
}
