//! Pixel-based movement and corner sliding.

use super::actor::{GridPosition, Pose};
use crate::geometry::{CellRect, PixelOffset, PixelPoint, PixelRect, PixelSize, find_overlapping_cells, iter_points};
use crate::model::Facing;

/// Returns the cells that a character's collision box overlaps. The box extends to the foot line, so that depth sorting
/// and collision agree.
pub fn compute_occupied_cells(top_left: PixelPoint, tile_size: PixelSize) -> CellRect {
    let inset = PixelOffset::new(tile_size.width / 8, tile_size.height / 4);
    find_overlapping_cells(
        PixelRect::new(top_left + inset, top_left + tile_size - PixelOffset::new(inset.x, 0)),
        tile_size,
    )
}

/// Moves `pose` one pixel in `direction` if `try_step` allows every newly entered cell. Returns `true` if it moved.
pub fn try_move_pixel(
    pose: &mut Pose,
    direction: Facing,
    tile_size: PixelSize,
    try_step: &impl Fn(GridPosition, Facing) -> Option<GridPosition>,
) -> bool {
    let top_left = pose.top_left + direction.to_offset().cast_unit();
    let occupied = compute_occupied_cells(pose.top_left, tile_size);
    let entered = iter_points(compute_occupied_cells(top_left, tile_size)).filter(|&cell| !occupied.contains(cell));
    let mut destinations =
        entered.map(|cell| try_step(GridPosition { cell: cell - direction.to_offset(), level: pose.level }, direction));
    let perpendicular = if direction.to_offset().x == 0 { Facing::Right } else { Facing::Down };
    let can_move = match (destinations.next(), destinations.next()) {
        (None, _) | (Some(Some(_)), None) => true,
        // When the box spans two cells, an edge barrier between them also blocks it.
        (Some(Some(first)), Some(Some(_))) => try_step(first, perpendicular).is_some(),
        _ => false,
    };
    if can_move {
        let from = GridPosition { cell: pose.center_cell(tile_size), level: pose.level };
        pose.top_left = top_left;
        if pose.center_cell(tile_size) != from.cell {
            pose.level = try_step(from, direction).map_or(from.level, |to| to.level);
        }
    }
    can_move
}

/// Returns the direction to slide when the cell ahead is walkable and only an adjacent corner blocks it, as at a narrow
/// door.
pub fn find_slide_direction(
    pose: &Pose,
    direction: Facing,
    tile_size: PixelSize,
    try_step: &impl Fn(GridPosition, Facing) -> Option<GridPosition>,
) -> Option<Facing> {
    let cell = pose.center_cell(tile_size);
    try_step(GridPosition { cell, level: pose.level }, direction)?;
    let occupied = compute_occupied_cells(pose.top_left, tile_size);
    [direction.rotate_clockwise(), direction.rotate_clockwise().opposite()]
        .into_iter()
        .find(|side| occupied.contains(cell - side.to_offset()))
}
