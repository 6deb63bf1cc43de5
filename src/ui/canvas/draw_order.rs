//! The draw order inspector: lists the draws at one pixel and the rule that orders each pair.

use eframe::egui::{Area, Frame, Id, Order, RichText, Ui, vec2};
use lucide_icons::Icon;
use rust_i18n::t;

use super::debug_overlays::MapFrame;
use super::view_transform::ViewTransform;
use crate::compose::{DepthBand, DrawInfo, DrawSource, find_draws_at};
use crate::edit::Action;
use crate::geometry::{PixelPoint, rect_from_corners};
use crate::model::{Shape, TileRef};
use crate::ui::theme::HIGHLIGHT_COLOR;
use crate::ui::widgets::{UiContext, show_help_text, show_icon_button, show_right_to_left};

pub fn show(
    ui: &Ui,
    context: &mut UiContext<'_>,
    transform: &ViewTransform,
    map_frame: &MapFrame<'_>,
    pixel: PixelPoint,
) {
    let draws = find_draws_at(map_frame.scene, &map_frame.view, map_frame.characters.iter().copied(), pixel);
    let draw_infos: Vec<_> = draws.iter().rev().map(|draw| draw.tag).collect();
    transform.draw_outline(
        &ui.painter_at(transform.rect),
        rect_from_corners(pixel, pixel).inflate(1, 1),
        HIGHLIGHT_COLOR,
    );
    // `Order::CentralView` is reserved for dialogs.
    let area =
        Area::new(Id::unique("explain")).order(Order::Background).fixed_pos(transform.rect.left_top() + vec2(8.0, 8.0));
    area.interactable(context.editor.tools.inspected_pixel.is_some()).show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).inner_margin(10).show(ui, |ui| {
            ui.set_width(290.0);
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.label(RichText::new(t!("explain.title", x = pixel.x, y = pixel.y)).strong());
            for (index, draw_info) in draw_infos.iter().enumerate() {
                let (name, tile_ref) = describe_source(map_frame, draw_info.source);
                ui.separator();
                ui.horizontal(|ui| {
                    show_right_to_left(ui, |ui| {
                        if let Some(tile_ref) = tile_ref.filter(|_| {
                            show_icon_button(ui, Icon::Pencil, &t!("explain.settings", name = name)).clicked()
                        }) {
                            context.dispatch(Action::ShowTile(tile_ref.tileset.clone(), tile_ref.tile));
                        }
                        ui.vertical(|ui| ui.label(name));
                    });
                });
                show_help_text(ui, &describe_band(draw_info));
                if let Some(behind_info) = draw_infos.get(index + 1) {
                    show_help_text(ui, &explain_order(draw_info, behind_info));
                }
            }
            if context.editor.tools.inspected_pixel.is_none() {
                ui.separator();
                show_help_text(ui, &t!("explain.pin"));
            }
        });
    });
}

fn describe_source<'a>(map_frame: &MapFrame<'a>, source: DrawSource) -> (String, Option<&'a TileRef>) {
    let layers = &map_frame.scene.map().layers;
    let (layer, tile_ref) = match source {
        DrawSource::Character(index) => return (map_frame.characters[index].sheet.stem(), None),
        DrawSource::ImageLayer(layer) => (layer, None),
        DrawSource::Tile { layer, cell } => {
            (layer, layers[layer].cells().and_then(|cells| map_frame.scene.map().tile_table.get(cells.get(cell))))
        }
        DrawSource::Object { layer, object } => (
            layer,
            if let Shape::Tile(tile_ref) = &layers[layer].objects()[object].shape { Some(tile_ref) } else { None },
        ),
    };
    let tile = tile_ref.map(|tile_ref| format!(":  {} {:?}", tile_ref.tileset.stem(), tile_ref.tile));
    (layers[layer].name.clone() + &tile.unwrap_or_default(), tile_ref)
}

fn describe_band(draw_info: &DrawInfo) -> String {
    let band = match draw_info.band {
        DepthBand::Ground => t!("role.ground"),
        DepthBand::Background => t!("role.background"),
        DepthBand::Upright { foot } => t!("explain.upright", foot = foot),
        DepthBand::Foreground => t!("role.foreground"),
    };
    if draw_info.level == 0 { band } else { t!("explain.on_level", band = band, level = draw_info.level) }.into_owned()
}

/// Describes the first sorting rule that puts `front_info` in front of `behind_info`.
fn explain_order(front_info: &DrawInfo, behind_info: &DrawInfo) -> String {
    let is_character = |draw_info: &DrawInfo| matches!(draw_info.source, DrawSource::Character(_));
    match (front_info.band, behind_info.band) {
        _ if front_info.level != behind_info.level && front_info.band != DepthBand::Foreground => t!("explain.level"),
        (DepthBand::Upright { foot }, DepthBand::Upright { foot: behind_foot }) if foot != behind_foot => {
            t!("explain.foot", foot = foot, other = behind_foot)
        }
        (front_band, behind_band) if front_band != behind_band => t!("explain.band"),
        _ if is_character(front_info) => {
            t!(if is_character(behind_info) { "explain.later_character" } else { "explain.character" })
        }
        _ => t!("explain.rank"),
    }
    .into_owned()
}
