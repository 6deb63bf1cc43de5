//! Finds a valid spawn position for a saved game whose map has changed.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashSet;

use super::collision_map::CollisionMap;
use crate::geometry::{iter_points, rect_from_corners};
use crate::model::{Action, Behavior, Effect, Facing, Trigger};
use crate::play::movement::actor::GridPosition;
use crate::play::movement::npcs::Npcs;

/// A connected region with more cells than this is never treated as enclosed.
const MAX_ENCLOSED_CELLS: usize = 1 << 14;
/// Added to the squared distance of a cell on another level, so that an adjacent cell on the same level wins.
const LEVEL_CHANGE_COST: i64 = 3;

pub struct SpawnSearch<'a> {
    collision: &'a CollisionMap,
    npcs: &'a Npcs,
    /// The player's start, and the positions on or adjacent to an exit action.
    exits: FxHashSet<GridPosition>,
    /// The positions of all regions known to contain none of `exits`.
    enclosed: FxHashSet<GridPosition>,
}

impl<'a> SpawnSearch<'a> {
    pub fn new(collision: &'a CollisionMap, npcs: &'a Npcs) -> Self {
        let map = collision.map();
        let objects = collision.list_trigger_objects().filter(|(object, ..)| object.actions.iter().any(is_exit_action));
        let object_positions = objects.flat_map(|(_, area, level)| {
            let cells = area.bounds.intersection(&map.cell_bounds().inflate(1, 1)).unwrap_or_default();
            iter_points(cells).take(MAX_ENCLOSED_CELLS).map(move |cell| GridPosition { cell, level })
        });
        let characters = map.characters.iter().filter(|character| character.actions.iter().any(is_exit_action));
        let positions = object_positions
            .chain(characters.map(|character| GridPosition { cell: character.at, level: character.level }));
        let neighborhoods = positions.flat_map(|position| {
            Facing::ALL.map(|direction| position.step_towards(direction)).into_iter().chain([position])
        });
        let start =
            map.player().map(|player| collision.snap_to_stairs(GridPosition { cell: player.at, level: player.level }));
        let exits = neighborhoods.chain(start).map(|position| collision.wrap_position(position)).collect();
        Self { collision, npcs, exits, enclosed: FxHashSet::default() }
    }

    /// Returns `saved` if it is still usable, otherwise the nearest usable position, or `None` if the map has none.
    ///
    /// `was_enclosed` is the result of [`Self::is_enclosed`] when the game was saved, if that is known.
    pub fn find_nearest(&mut self, saved: GridPosition, was_enclosed: Option<bool>) -> Option<GridPosition> {
        let is_usable = self.is_vacant(saved)
            && match was_enclosed {
                Some(was_enclosed) => was_enclosed || !self.is_enclosed(saved),
                None => self.list_neighbors(saved).next().is_some(),
            };
        if is_usable {
            return Some(saved);
        }
        let (collision, map) = (self.collision, self.collision.map());
        let center = map.clamp_position(saved.cell);
        let levels: BTreeSet<_> = map.layers.iter().map(|layer| layer.level).chain([0]).collect();
        // Ordered by cost; on a tie the lower cell wins, since it is in front of a wall.
        let get_sort_key = |position: &GridPosition| {
            let level_cost = if position.level == saved.level { 0 } else { LEVEL_CHANGE_COST };
            let cost = (position.cell - center).to_i64().square_length() + level_cost;
            (cost, position.level.abs_diff(saved.level), -position.cell.y)
        };
        let (mut nearest_vacant, mut nearest_movable) = (None, None);
        let (mut searched_cost, mut radius) = (-1, 4);
        while searched_cost < map.size.to_vector().to_i64().square_length() + LEVEL_CHANGE_COST {
            let costs = searched_cost + 1..=i64::from(radius).pow(2);
            let cells = iter_points(
                rect_from_corners(center, center).inflate(radius, radius).intersection_unchecked(&map.cell_bounds()),
            );
            let positions = cells.flat_map(|cell| levels.iter().map(move |&level| GridPosition { cell, level }));
            let mut positions: Vec<_> = positions
                .filter(|position| costs.contains(&get_sort_key(position).0) && self.is_vacant(*position))
                .collect();
            positions.sort_by_key(get_sort_key);
            for position in positions.into_iter().map(|position| collision.snap_to_stairs(position)) {
                nearest_vacant.get_or_insert(position);
                if self.list_neighbors(position).next().is_some() {
                    if was_enclosed == Some(true) || self.exits.is_empty() || !self.is_enclosed(position) {
                        return Some(position);
                    }
                    nearest_movable.get_or_insert(position);
                }
            }
            (searched_cost, radius) = (*costs.end(), radius * 2);
        }
        nearest_movable.or(nearest_vacant)
    }

    /// Returns `true` if no path leads from `start` to the player's start or to an exit action.
    pub fn is_enclosed(&mut self, start: GridPosition) -> bool {
        if self.enclosed.contains(&start) {
            return true;
        }
        let (mut visited, mut queue) = (FxHashSet::from_iter([start]), VecDeque::from([start]));
        while let Some(position) = queue.pop_front() {
            if self.exits.contains(&position) || visited.len() > MAX_ENCLOSED_CELLS {
                return false;
            }
            queue.extend(self.list_neighbors(position).filter(|&next| visited.insert(next)));
        }
        self.enclosed.extend(visited);
        true
    }

    fn is_vacant(&self, position: GridPosition) -> bool {
        self.collision.get_passage(position).is_walkable() && self.npcs.find_at(self.collision, position).is_none()
    }

    /// Returns the positions one step from `from`. Only stationary characters block a step.
    fn list_neighbors(&self, from: GridPosition) -> impl Iterator<Item = GridPosition> {
        let is_blocked = |position: GridPosition| {
            let character = self
                .npcs
                .find_at(self.collision, position)
                .and_then(|index| self.collision.map().characters.get(index));
            character.is_some_and(|character| character.behavior == Behavior::Stand)
        };
        let steps = Facing::ALL.into_iter().filter_map(move |direction| self.collision.try_step(from, direction));
        steps.map(|position| self.collision.wrap_position(position)).filter(move |&position| !is_blocked(position))
    }
}

/// Returns `true` if the player can trigger `action` and it moves the party or changes the game state.
fn is_exit_action(action: &Action) -> bool {
    let has_effect = !matches!(action.effect, Effect::Nothing | Effect::Stairs(_));
    action.when != Trigger::Arrive && (has_effect || !action.sets.is_empty() || !action.clears.is_empty())
}
