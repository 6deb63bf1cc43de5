//! Hit testing: finds the tile, character or object under the pointer.

use super::painting::brush::Brush;
use super::types::ToolContext;
use crate::compose::{CharacterInstance, DrawSource, Millis, View, find_draws_at};
use crate::edit::documents::tabs::EntityId;
use crate::geometry::{CellPoint, CellRect, FineSize, PixelPoint, cell_at};
use crate::model::Object;

/// The hit tolerance around a point or a thin object, in map pixels.
const HIT_TOLERANCE: f64 = 4.0;

/// Returns the sources of the draws that cover `pixel`, front to back.
fn list_draw_sources_at(context: &ToolContext<'_>, pixel: PixelPoint) -> Vec<DrawSource> {
    let view = View::new(context.map().bounds(), Millis(0));
    let draws =
        find_draws_at(context.scene, &view, context.map().characters.iter().map(CharacterInstance::from), pixel);
    draws.iter().rev().map(|draw| draw.tag.source).collect()
}

/// Returns the layer index and cell of the frontmost tile at `pixel`. `layer_filter` restricts the search to one layer.
pub fn find_tile_at(
    context: &ToolContext<'_>,
    pixel: PixelPoint,
    layer_filter: Option<usize>,
) -> Option<(usize, CellPoint)> {
    list_draw_sources_at(context, pixel).into_iter().find_map(|source| match source {
        DrawSource::Tile { layer, cell } if layer_filter.is_none_or(|layer_filter| layer_filter == layer) => {
            Some((layer, cell))
        }
        _ => None,
    })
}

/// Returns a brush of the tiles in `rect`, and their layer index. If `rect` is one cell, uses the tile drawn at
/// `pixel`.
pub fn capture_brush(context: &ToolContext<'_>, rect: CellRect, pixel: PixelPoint) -> Option<(Brush, usize)> {
    let (map, current_layer) = (context.map(), context.selection.layer);
    if rect.area() > 1 {
        return Some((
            Brush::from_map(map, map.layers.get(current_layer)?.cells()?, rect.intersection(&map.cell_bounds())?)?,
            current_layer,
        ));
    }
    let (layer, cell) =
        find_tile_at(context, pixel, Some(current_layer)).or_else(|| find_tile_at(context, pixel, None))?;
    let tile_ref = map.tile_table.get(map.layers[layer].cells()?.get(cell))?;
    Some((Brush::from_tile(tile_ref.clone(), context.assets.tileset(&tile_ref.tileset).map(AsRef::as_ref)), layer))
}

/// Returns the character at `pixel`, even if it is occluded, or else the smallest object there.
pub fn find_entity_at(context: &ToolContext<'_>, pixel: PixelPoint) -> Option<EntityId> {
    let map = context.map();
    let sprite_hit = list_draw_sources_at(context, pixel)
        .into_iter()
        .find_map(|source| if let DrawSource::Character(index) = source { Some(index) } else { None });
    let find_by_cell =
        || map.characters.iter().rposition(|character| cell_at(pixel - character.nudge, map.tile) == character.at);
    if let Some(index) = sprite_hit.or_else(find_by_cell) {
        return Some(EntityId::Character(index));
    }
    let layers = map.layers.iter().enumerate().filter(|(_, layer)| !layer.hidden);
    let objects = layers.flat_map(|(layer_index, layer)| {
        let hit_area = move |object: &Object| {
            let bounds = object.bounds();
            let padding = (FineSize::splat(2.0 * HIT_TOLERANCE) - bounds.size()).max(FineSize::zero()) / 2.0;
            bounds
                .inflate(padding.width, padding.height)
                .contains((pixel - layer.offset).to_f64())
                .then(|| bounds.area())
        };
        layer.objects().iter().enumerate().filter_map(move |(index, object)| {
            Some((hit_area(object)?, EntityId::Object { layer: layer_index, index }))
        })
    });
    objects.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, entity)| entity)
}
