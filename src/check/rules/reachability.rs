//! Reachability analysis: flood-fills from the start through every door, and reports unreachable maps and entities.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::doors::{DoorEdge, collect_door_edges};
use crate::check::diagnostic::{Diagnostic, DiagnosticTarget};
use crate::check::kind::DiagnosticKind;
use crate::check::map_context::{MapContext, get_character_position, list_entities};
use crate::check::reachable_cells::{ReachableCells, list_adjacent_positions};
use crate::model::{AssetPath, Behavior, Effect, Trigger};
use crate::play::GridPosition;

/// Returns the reachable cells of each of `contexts`, and the resulting diagnostics. `start` is the project's start
/// map.
pub fn analyze_reachability(
    contexts: &[MapContext],
    start: Option<&AssetPath>,
) -> (Vec<ReachableCells>, Vec<Diagnostic>) {
    let indices: BTreeMap<_, _> = contexts.iter().map(|context| &context.path).zip(0..).collect();
    let (doors, diagnostics): (Vec<_>, Vec<_>) =
        contexts.par_iter().map(|context| collect_door_edges(context, contexts, &indices)).unzip();
    let mut diagnostics: Vec<_> = diagnostics.into_iter().flatten().collect();
    let mut reachable_sets: Vec<_> = contexts.par_iter().map(ReachableCells::new).collect();
    let mut pending: Vec<_> = (contexts, &doors, &mut reachable_sets)
        .into_par_iter()
        .map(|(context, doors, reachable)| PendingDoors::new(context, doors, reachable))
        .collect();
    let find_player_start = |index: usize| find_player(&contexts[index]).map(|(_, position)| (index, position));

    let initial = start.and_then(|start| find_player_start(*indices.get(start)?));
    traverse_doors(contexts, &mut pending, &mut reachable_sets, initial.into_iter().collect(), &|_| true);
    let is_unvisited: Vec<_> = reachable_sets.iter().map(|reachable| !reachable.is_visited).collect();
    let list_unvisited = || (0..contexts.len()).filter(|&index| is_unvisited[index]);
    let unreachable_paths = list_unvisited().filter(|_| initial.is_some()).map(|index| &contexts[index].path);
    diagnostics.extend(
        unreachable_paths.map(|path| Diagnostic::new(DiagnosticKind::UnreachableMap { file_name: path.name() }, path)),
    );

    // Custom game code may enter the unvisited maps, so each is analyzed from its player, or else from every incoming
    // door.
    traverse_doors(
        contexts,
        &mut pending,
        &mut reachable_sets,
        list_unvisited().filter_map(find_player_start).collect(),
        &|index| is_unvisited[index],
    );
    let is_unvisited: Vec<_> = reachable_sets.iter().map(|reachable| !reachable.is_visited).collect();
    let arrivals = doors.iter().flatten().map(|door| (door.map_index, door.to)).collect();
    traverse_doors(contexts, &mut pending, &mut reachable_sets, arrivals, &|index| is_unvisited[index]);

    diagnostics.par_extend(
        contexts
            .par_iter()
            .zip(&reachable_sets)
            .flat_map_iter(|(context, reachable)| check_unreachable_entities(context, reachable)),
    );
    (reachable_sets, diagnostics)
}

/// Returns the index and position of the player character, or `None` if the map has none.
pub fn find_player(context: &MapContext) -> Option<(usize, GridPosition)> {
    let (index, character) =
        context.map.characters.iter().enumerate().find(|(_, character)| character.behavior == Behavior::Player)?;
    let cell = get_character_position(&context.map, character)
        .cell
        .clamp((0, 0).into(), context.map.cell_bounds().max - euclid::vec2(1, 1));
    Some((index, context.collision.snap_to_stairs(GridPosition { cell, level: character.level })))
}

/// The untraversed doors of one map. Each is queued once, so the traversal is linear in the door count.
#[derive(Default)]
struct PendingDoors {
    /// The destinations (map index and position), keyed by door position. The key `None` holds `Arrive` actions.
    destinations: FxHashMap<Option<GridPosition>, Vec<(usize, GridPosition)>>,
    /// The positions of the doors that can be triggered from each position.
    adjacent_doors: FxHashMap<GridPosition, Vec<GridPosition>>,
}

impl PendingDoors {
    fn new(context: &MapContext, doors: &[DoorEdge], reachable: &mut ReachableCells) -> Self {
        let mut pending = Self::default();
        for door in doors {
            pending.destinations.entry(door.from).or_default().push((door.map_index, door.to));
        }
        for &door in pending.destinations.keys().flatten() {
            for position in list_adjacent_positions(context, door).chain([door]) {
                reachable.watch_position(position);
                pending.adjacent_doors.entry(position).or_default().push(door);
            }
        }
        pending
    }

    /// Moves to `queue` the destinations of the doors that can be triggered from the newly `reached` positions.
    fn take_reached(
        &mut self,
        context: &MapContext,
        reachable: &ReachableCells,
        reached: &[GridPosition],
        queue: &mut Vec<(usize, GridPosition)>,
    ) {
        let candidates = reached.iter().filter_map(|position| self.adjacent_doors.get(position)).flatten();
        for door in candidates.copied().map(Some).chain(reachable.is_visited.then_some(None)) {
            if self.destinations.contains_key(&door)
                && door.is_none_or(|position| reachable.can_interact(context, position))
            {
                queue.extend(self.destinations.remove(&door).into_iter().flatten());
            }
        }
    }
}

fn traverse_doors(
    contexts: &[MapContext],
    pending: &mut [PendingDoors],
    reachable_sets: &mut [ReachableCells],
    mut starts: Vec<(usize, GridPosition)>,
    can_enter: &dyn Fn(usize) -> bool,
) {
    while let Some((index, start)) = starts.pop() {
        let (context, reachable) = (&contexts[index], &mut reachable_sets[index]);
        if can_enter(index) {
            let reached = reachable.flood_fill(context, start);
            pending[index].take_reached(context, reachable, &reached, &mut starts);
        }
    }
}

fn check_unreachable_entities(context: &MapContext, reachable: &ReachableCells) -> Vec<Diagnostic> {
    let (mut diagnostics, player) = (Vec::new(), find_player(context));
    if let Some((index, position)) = player.filter(|&(_, position)| !context.is_walkable(position)) {
        let kind = DiagnosticKind::BlockedDestination {
            name: (&context.map.characters[index].name).into(),
            target: context.path.name(),
            cell: position.cell.to_tuple(),
        };
        let diagnostic = Diagnostic::new(kind, &context.path);
        diagnostics.push(diagnostic.with_location(DiagnosticTarget::Character(index), position.cell));
    }
    for entity in list_entities(&context.map).filter(|_| reachable.is_visited) {
        let is_interactive = entity
            .actions
            .iter()
            .any(|action| action.when != Trigger::Arrive && !matches!(action.effect, Effect::Stairs(_)));
        let must_be_reachable = match entity.target {
            // An out-of-bounds character is reported as `OutsideMap` instead.
            DiagnosticTarget::Character(index) => {
                context.map.characters[index].behavior != Behavior::Player
                    && context.map.cell_bounds().contains(entity.position.cell)
            }
            _ => is_interactive,
        };
        if must_be_reachable
            && !entity
                .list_covered_positions(&context.map)
                .into_iter()
                .any(|(position, _)| reachable.can_interact(context, position))
        {
            // A character without actions may be decorative, so it is only a warning.
            let diagnostic = Diagnostic::new(DiagnosticKind::Unreachable { name: entity.name.into() }, &context.path);
            diagnostics.push(Diagnostic {
                is_error: is_interactive,
                ..diagnostic.with_location(entity.target, entity.position.cell)
            });
        }
    }
    diagnostics
}
