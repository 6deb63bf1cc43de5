//! Breadth-first pathfinding for click-to-move.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::actor::GridPosition;
use crate::geometry::CellPoint;
use crate::model::Facing;

/// The search limit: twice the cell count of a full HD screen of 16-pixel tiles.
const MAX_VISITED_POSITIONS: usize = 1 << 14;

/// Returns the shortest path from `from` to `goal`, or to the reachable position nearest to `goal`.
pub fn find_path(
    from: GridPosition,
    goal: CellPoint,
    try_step: &impl Fn(GridPosition, Facing) -> Option<GridPosition>,
) -> VecDeque<Facing> {
    let squared_distance = |position: GridPosition| (position.cell - goal).to_i64().square_length();
    // Limit the search radius, so that an enclosed goal does not cause a search of the entire map.
    let is_in_range =
        |position: &GridPosition| squared_distance(*position).isqrt() <= squared_distance(from).isqrt() + 24;
    let (mut predecessors, mut queue, mut nearest) =
        (FxHashMap::from_iter([(from, None)]), VecDeque::from([from]), from);
    while let Some(position) =
        queue.pop_front().filter(|_| nearest.cell != goal && predecessors.len() < MAX_VISITED_POSITIONS)
    {
        for direction in Facing::ALL {
            // `try_step` is expensive, so skip visited cells. A step changes level only where its own level is not
            // walkable.
            if !predecessors.contains_key(&position.step_towards(direction))
                && let Some(next) = try_step(position, direction).filter(is_in_range)
                && let Entry::Vacant(entry) = predecessors.entry(next)
            {
                entry.insert(Some((position, direction)));
                queue.push_back(next);
                nearest = std::cmp::min_by_key(nearest, next, |&position| squared_distance(position));
            }
        }
    }
    let mut path = VecDeque::new();
    while let Some(&Some((previous, direction))) = predecessors.get(&nearest) {
        path.push_front(direction);
        nearest = previous;
    }
    path
}
