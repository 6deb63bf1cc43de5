//! Computes the destination of each door, and checks that it is walkable.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::links::format_object_link;
use super::placement::check_door_target;
use crate::check::diagnostic::Diagnostic;
use crate::check::kind::DiagnosticKind;
use crate::check::map_context::{MapContext, list_entities};
use crate::geometry::CellOffset;
use crate::model::{AssetPath, Effect, Facing, Trigger};
use crate::play::{GridPosition, compute_arrival_cell};

/// An edge of the door graph. A multi-cell exit has one edge per cell and approach direction.
pub struct DoorEdge {
    /// The position that triggers the door, or `None` if entering its map triggers it.
    pub from: Option<GridPosition>,
    /// The index of the destination map's context.
    pub map_index: usize,
    pub to: GridPosition,
}

/// Returns the edges that leave `context`, and diagnostics for doors whose destination is blocked or out of bounds.
pub fn collect_door_edges(
    context: &MapContext,
    contexts: &[MapContext],
    indices: &BTreeMap<&AssetPath, usize>,
) -> (Vec<DoorEdge>, Vec<Diagnostic>) {
    let (mut edges, mut diagnostics) = (Vec::new(), Vec::new());
    let entities: Vec<_> = list_entities(&context.map).collect();
    for (entity, action) in entities.iter().flat_map(|entity| entity.actions.iter().map(move |action| (entity, action)))
    {
        let Effect::Go { map, object: id, facing } = &action.effect else { continue };
        let Some(&index) = indices.get(map.as_ref().unwrap_or(&context.path)) else { continue };
        let destination_map = &contexts[index];
        let Some((target, layer, object)) = destination_map.objects.get(id) else { continue };
        diagnostics.extend(check_door_target(destination_map, target, object));
        let mut blocked_cell = None;
        for (from, offset, direction) in
            list_approaches(context, &entity.list_covered_positions(&context.map), action.when)
        {
            let door =
                GridPosition { cell: compute_arrival_cell(&destination_map.map, object, offset), level: layer.level };
            let facing = facing.unwrap_or_else(|| destination_map.collision.find_exit_direction(door, direction));
            let to = destination_map.collision.wrap_position(destination_map.collision.resolve_arrival(door, facing));
            blocked_cell = blocked_cell.or((!destination_map.is_walkable(to)).then_some(to.cell));
            edges.push(DoorEdge { from, map_index: index, to });
        }
        if let Some(cell) = blocked_cell {
            let target = format_object_link(&context.path, &destination_map.path, id);
            let kind = DiagnosticKind::BlockedDestination { name: entity.name.into(), target, cell: cell.to_tuple() };
            diagnostics.push(Diagnostic::new(kind, &context.path).with_location(entity.target, entity.position.cell));
        }
    }
    (edges, diagnostics)
}

/// Returns each position that triggers an entity, with its offset from the entity's top left and the player's
/// direction.
fn list_approaches(
    context: &MapContext,
    positions: &[(GridPosition, CellOffset)],
    trigger: Trigger,
) -> Vec<(Option<GridPosition>, CellOffset, Facing)> {
    if trigger == Trigger::Arrive {
        return vec![(None, CellOffset::zero(), Facing::default())];
    }
    let covered: FxHashSet<_> = positions.iter().map(|&(position, _)| position).collect();
    let is_accessible = |position: GridPosition, direction: Facing| {
        let previous = position.step_towards(direction.opposite());
        !covered.contains(&previous) && context.is_walkable(previous)
    };
    let list_all = || {
        positions
            .iter()
            .flat_map(|&(position, offset)| Facing::ALL.map(|direction| (Some(position), offset, direction)))
    };
    let accessible: Vec<_> = list_all()
        .filter(|&(position, _, direction)| position.is_some_and(|position| is_accessible(position, direction)))
        .collect();
    // A character behind a counter has no accessible side.
    if accessible.is_empty() { list_all().take(1).collect() } else { accessible }
}
