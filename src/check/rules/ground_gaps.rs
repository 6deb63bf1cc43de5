//! Checks for gaps in the ground: cells that are transparent or show only the map's fill color.

use std::collections::VecDeque;

use crate::bitmap::Coverage;
use crate::check::diagnostic::{Diagnostic, DiagnosticTarget};
use crate::check::kind::DiagnosticKind;
use crate::check::map_context::MapContext;
use crate::check::reachable_cells::ReachableCells;
use crate::compose::{Draw, DrawInfo, DrawList, DrawSource, Millis, Scene, View, compose_with};
use crate::geometry::{
    CellPoint, CellRect, CellSize, PixelOffset, PixelRect, cell_origin, cells_to_pixel_rect, iter_points,
};
use crate::model::{Facing, Layer, Parallax, Role};
use crate::play::GridPosition;
use crate::render::cpu::render;

/// The side length of the blocks that are rendered in one call.
const BLOCK_SIDE_PIXELS: i32 = 256;
/// The maximum number of gaps reported per map.
const MAX_REPORTED_GAPS: usize = 50;

pub fn check_ground_gaps(context: &MapContext, reachable: &ReachableCells) -> Vec<Diagnostic> {
    let (map, scene) = (&context.map, context.collision.scene());
    let has_background_image = map.layer_images().any(|(layer, _)| !layer.hidden && layer.role <= Role::Background);
    if has_background_image || map.tile_table.tile_refs().is_empty() {
        return Vec::new();
    }
    let is_reachable = |cell| reachable.contains(GridPosition { cell, level: 0 });
    // The fill color is visible by design around a room, so only reachable cells count.
    let has_fill = map.fill.is_some_and(|fill| fill.a > 0);
    let min_transparent_pixels = if has_fill { (map.tile.area() as usize).div_ceil(2) } else { 1 };
    let mut gap_mask = vec![false; map.cell_bounds().area() as usize];
    let to_index = |position: CellPoint| (position.y * map.size.width + position.x) as usize;
    let block_size =
        CellSize::new(BLOCK_SIDE_PIXELS / map.tile.width, BLOCK_SIDE_PIXELS / map.tile.height).max(CellSize::splat(1));
    let columns = || (0..map.size.width).step_by(block_size.width as usize);
    for origin in (0..map.size.height).step_by(block_size.height as usize).flat_map(|y| columns().map(move |x| (x, y)))
    {
        let block =
            CellRect::from_origin_and_size(origin.into(), block_size).intersection_unchecked(&map.cell_bounds());
        let candidates: Vec<_> = iter_points(block)
            .filter(|&position| (!has_fill || is_reachable(position)) && !is_fully_covered(scene, position))
            .collect();
        for position in find_transparent_cells(scene, &candidates, min_transparent_pixels) {
            gap_mask[to_index(position)] = true;
        }
    }
    if has_fill
        && 2 * gap_mask.iter().filter(|&&is_gap| is_gap).count()
            > iter_points(map.cell_bounds()).filter(|&position| is_reachable(position)).count()
    {
        // Most reachable cells show the fill color, so it serves as the ground.
        return Vec::new();
    }
    let ground_layer = map.layer_indices_by_draw_order().into_iter().find(|&index| map.layers[index].cells().is_some());
    let flood_fill_gap = |start: CellPoint| {
        let mut take_cell =
            |position| map.cell_bounds().contains(position) && std::mem::take(&mut gap_mask[to_index(position)]);
        let (mut queue, mut cell_count) = (take_cell(start).then(|| VecDeque::from([start]))?, 0);
        while let Some(position) = queue.pop_front() {
            cell_count += 1;
            queue.extend(
                Facing::ALL
                    .map(|direction| position + direction.to_offset())
                    .into_iter()
                    .filter(|&next| take_cell(next)),
            );
        }
        Some(
            Diagnostic::new(DiagnosticKind::GroundGap { file_name: context.path.name(), cell_count }, &context.path)
                .with_location(ground_layer.map_or(DiagnosticTarget::File, DiagnosticTarget::Layer), start),
        )
    };
    iter_points(map.cell_bounds()).filter_map(flood_fill_gap).take(MAX_REPORTED_GAPS).collect()
}

/// Returns `true` if an opaque tile covers the cell at `position`. This fast path avoids rendering most cells.
fn is_fully_covered(scene: &Scene, position: CellPoint) -> bool {
    let tile_size = scene.map().tile;
    let covers_cell = |layer: &Layer| {
        let tile_sprite = layer
            .cells()
            .and_then(|cells| scene.get_tile_sprite(cells, position))
            .filter(|tile_sprite| tile_sprite.offset == PixelOffset::zero());
        let sprite = tile_sprite.map(|tile_sprite| tile_sprite.frame_at(Millis(0)).0);
        sprite.is_some_and(|sprite| sprite.coverage() == Coverage::Opaque && sprite.size().contains(tile_size))
            && !layer.hidden
            && layer.opacity.to_alpha() > 0
            && (layer.offset, layer.parallax) == (PixelOffset::zero(), Parallax::default())
    };
    scene.map().layers.iter().any(covers_cell)
}

/// Returns the `cells` that have at least `min_transparent_pixels` transparent pixels. Renders their bounding box, so
/// they should be close together.
fn find_transparent_cells(scene: &Scene, cells: &[CellPoint], min_transparent_pixels: usize) -> Vec<CellPoint> {
    let blocks = cells.iter().map(|&position| CellRect::from_origin_and_size(position, CellSize::splat(1)));
    let Some(block) = blocks.reduce(|bounds, cell| bounds.union(&cell)) else { return Vec::new() };
    let (tile_size, area) = (scene.map().tile, cells_to_pixel_rect(block, scene.map().tile));
    let draws = compose_with::<DrawInfo>(scene, &View::new(area, Millis(0)), []).draws.into_iter();
    let draws = draws.filter(|draw| !matches!(draw.tag.source, DrawSource::ImageLayer(_)));
    let draws: Vec<_> =
        draws.map(|Draw { sprite, target, source, tint, .. }| Draw { sprite, target, source, tint, tag: () }).collect();
    if draws.is_empty() {
        return cells.to_vec();
    }
    let bitmap = render(&DrawList::new(area, draws));
    let is_transparent = |&position: &CellPoint| {
        let pixels =
            PixelRect::from_origin_and_size(cell_origin(position, tile_size) - area.min.to_vector(), tile_size);
        let transparent_pixels =
            iter_points(pixels).filter(|&pixel| bitmap.get(pixel).is_some_and(|pixel| pixel.alpha() == 0));
        transparent_pixels.take(min_transparent_pixels).count() == min_transparent_pixels
    };
    cells.iter().copied().filter(is_transparent).collect()
}
