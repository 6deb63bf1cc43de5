//! The editing overlays on the map: objects, data layers, the selection and the tool outline.

use eframe::egui::{Align2, Color32, FontId, Painter, Rect, Shape as Drawn, Stroke, ecolor::Hsva};
use lucide_icons::Icon;

use super::view_transform::ViewTransform;
use crate::compose::{CharacterInstance, Scene};
use crate::edit::tools::{CellSelection, compute_handle_positions};
use crate::edit::{Editor, EntityId};
use crate::geometry::{cells_to_pixel_rect, find_overlapping_cells, rect_from_corners};
use crate::model::{CellGrid, DataKind, Effect, Layer, LayerData, Map, Object, Shape};
use crate::ui::theme::{ACCENT_COLOR, BLOCKED_COLOR, HIGHLIGHT_COLOR, to_color32};

/// The minimum on-screen cell size, in points, at which per-cell overlays are drawn.
const MIN_OVERLAY_CELL_SIZE: f64 = 6.0;

pub fn paint_overlays(painter: &Painter, transform: &ViewTransform, editor: &Editor, scene: &Scene) {
    let Some((_, map_selection)) = editor.active_map() else { return };
    let (map, map_selection) =
        (scene.map(), editor.tools.pending_edit().map_or(map_selection, |pending_edit| &pending_edit.selection));
    let object_types = editor.session.object_types();
    for (layer_index, layer) in map.layers.iter().enumerate().filter(|(_, layer)| !layer.hidden) {
        let is_current = layer_index == map_selection.layer;
        if let (LayerData::Data(kind, cells), true) = (&layer.data, is_current) {
            paint_data_layer(painter, transform, map, *kind, cells);
        }
        for (index, object) in layer.objects().iter().enumerate() {
            let object_type = object_types.and_then(|object_types| object_types.get(&object.kind));
            let color =
                object_type.map_or(Color32::from_rgb(0x8f, 0xe3, 0xff), |object_type| to_color32(object_type.color));
            paint_object(
                painter,
                transform,
                layer,
                (object, color),
                is_current,
                map_selection.entity == Some(EntityId::Object { layer: layer_index, index }),
            );
        }
    }
    if let Some(EntityId::Character(index)) = map_selection.entity
        && let Some(character) = map.characters.get(index)
    {
        transform.draw_outline(painter, CharacterInstance::from(character).bounds(scene), HIGHLIGHT_COLOR);
    }
    let offset = map.layers.get(map_selection.layer).map_or_default(|layer| layer.offset);
    let transform = &ViewTransform { origin: transform.origin - offset.to_f64(), ..*transform };
    if let Some(cells) = &map_selection.cells {
        paint_selection(painter, transform, map, cells);
    }
    if let Some(cells) = editor.tools.outline().and_then(|cells| cells.intersection(&map.cell_bounds())) {
        transform.draw_outline(painter, cells_to_pixel_rect(cells, map.tile), Color32::WHITE);
    }
}

fn paint_selection(painter: &Painter, transform: &ViewTransform, map: &Map, cells: &CellSelection) {
    if f64::from(map.tile.width.min(map.tile.height)) * transform.scale() < MIN_OVERLAY_CELL_SIZE {
        return transform.draw_outline(painter, cells_to_pixel_rect(cells.bounds(), map.tile), ACCENT_COLOR);
    }
    let to_screen_rect = |cells| transform.to_screen_rect(cells_to_pixel_rect(cells, map.tile));
    let mut edges = Vec::new();
    for row in cells.iter_runs_in(find_overlapping_cells(transform.visible_area(map.bounds()), map.tile).inflate(1, 1))
    {
        let (row_rect, adjacent_gaps) = (to_screen_rect(row), |row_offset| {
            cells.find_gaps(row.translate(euclid::vec2(0, row_offset))).into_iter().map(to_screen_rect)
        });
        edges.extend([[row_rect.min, row_rect.left_bottom()], [row_rect.right_top(), row_rect.max]]);
        edges.extend(
            adjacent_gaps(-1)
                .map(|gap| [gap.left_bottom(), gap.max])
                .chain(adjacent_gaps(1).map(|gap| [gap.min, gap.right_top()])),
        );
    }
    for stroke in [Stroke::new(3.5, Color32::WHITE), Stroke::new(2.0, ACCENT_COLOR)] {
        painter.extend(edges.iter().map(|&edge| Drawn::line_segment(edge, stroke)));
    }
}

fn paint_data_layer(painter: &Painter, transform: &ViewTransform, map: &Map, kind: DataKind, cells: &CellGrid) {
    let cell_size = f64::from(map.tile.width.min(map.tile.height)) * transform.scale();
    let visible_cells = find_overlapping_cells(transform.visible_area(map.bounds()), map.tile);
    for y in visible_cells.y_range().filter(|_| cell_size >= MIN_OVERLAY_CELL_SIZE) {
        for (x, cell) in cells
            .iter_row_spans(y, visible_cells.x_range())
            .flat_map(|(x, cells)| (x..).zip(cells))
            .filter(|(_, cell)| !cell.is_empty())
        {
            let rect = transform
                .to_screen_rect(cells_to_pixel_rect(rect_from_corners((x, y).into(), (x, y).into()), map.tile));
            let color = match (kind, cell.to_number()) {
                (DataKind::Passage, 1) => BLOCKED_COLOR,
                (_, number) => Hsva::new((number % 64) as f32 * 0.618 % 1.0, 0.8, 0.9, 1.0).into(),
            };
            painter.rect_filled(rect, 0.0, color.gamma_multiply(0.45));
            if kind == DataKind::Regions && cell_size >= 16.0 {
                painter.text(
                    rect.center(),
                    Align2::CENTER_CENTER,
                    cell.to_number(),
                    FontId::proportional(11.0),
                    Color32::WHITE,
                );
            }
        }
    }
}

/// Returns the icon for the effect of the first action of `object`, or `None` if it has no actions.
fn get_action_icon(object: &Object) -> Option<Icon> {
    Some(match object.actions.first()?.effect {
        Effect::Nothing => Icon::MessageSquare,
        Effect::Go { .. } => Icon::DoorOpen,
        Effect::Stairs(_) => Icon::ChevronsUp,
        Effect::Scene(_) | Effect::Event(_) => Icon::Zap,
    })
}

fn paint_object(
    painter: &Painter,
    transform: &ViewTransform,
    layer: &Layer,
    (object, color): (&Object, Color32),
    is_on_active_layer: bool,
    is_selected: bool,
) {
    let points: Vec<_> =
        object.outline().into_iter().map(|point| transform.to_screen(point + layer.offset.to_f64())).collect();
    let bounds = Rect::from_points(&points);
    let has_visible_sprite = matches!(object.shape, Shape::Tile(_)) && !object.hidden;
    if !bounds.expand(8.0).intersects(transform.rect) || has_visible_sprite && !is_selected && !is_on_active_layer {
        return;
    }
    let color =
        if is_selected { HIGHLIGHT_COLOR } else { color.gamma_multiply(if is_on_active_layer { 1.0 } else { 0.6 }) };
    let stroke = Stroke::new(if is_selected { 2.0 } else { 1.0 }, color);
    painter.add(match object.shape {
        _ if bounds.size().max_elem() < 2.0 => Drawn::circle_stroke(bounds.center(), 4.0, stroke),
        Shape::Route(_) => Drawn::line(points, stroke),
        _ => Drawn::closed_line(points, stroke),
    });
    if let Some(icon) = get_action_icon(object)
        .filter(|_| bounds.size().min_elem() >= 16.0 && is_on_active_layer && !has_visible_sprite)
    {
        transform.draw_badge(painter, bounds, Align2::LEFT_TOP, icon, color);
    }
    for handle in compute_handle_positions(object).into_iter().filter(|_| is_selected) {
        painter.circle(
            transform.to_screen(handle + layer.offset.to_f64()),
            3.5,
            HIGHLIGHT_COLOR,
            Stroke::new(1.0, Color32::BLACK),
        );
    }
    let text = if let Shape::Text(text) = &object.shape { text } else { &object.name };
    if !text.is_empty() && (is_selected || is_on_active_layer && transform.scale() >= 1.0) {
        transform.draw_label(painter, bounds.center_top(), Align2::CENTER_BOTTOM, text, color);
    }
}
