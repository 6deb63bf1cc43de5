//! The set of positions on one map that the player can reach.

use std::collections::{BTreeMap, VecDeque};

use super::map_context::{MapContext, get_character_position, list_entities};
use crate::geometry::CellRect;
use crate::model::{Behavior, Effect, Facing, Passage, Trigger};
use crate::play::{GridPosition, MAX_COUNTER_WIDTH};

/// A stationary character occupies the cell.
const OCCUPIED: u8 = 1;
/// Entering the cell from outside always triggers a door, so the flood fill stops there.
const EXIT: u8 = 2;
const VISITED: u8 = 4;
/// The player can step onto the exit in this cell.
const ENTERED: u8 = 8;
/// [`ReachableCells::flood_fill`] returns this position when it is visited or entered.
const WATCHED: u8 = 16;

pub struct ReachableCells {
    bounds: CellRect,
    /// The flags of each cell in row-major order, keyed by level.
    flags: BTreeMap<u8, Vec<u8>>,
    /// Whether the player can enter the map.
    pub is_visited: bool,
}

impl ReachableCells {
    pub fn new(context: &MapContext) -> Self {
        let map = &context.map;
        let mut reachable = Self { bounds: map.cell_bounds(), flags: BTreeMap::new(), is_visited: false };
        for character in map.characters.iter().filter(|character| character.behavior == Behavior::Stand) {
            reachable.set_flag(get_character_position(map, character), OCCUPIED);
        }
        for entity in list_entities(map).filter(|entity| entity.object.is_some()) {
            let touch_action = entity.actions.iter().find(|action| action.when == Trigger::Touch);
            if touch_action.is_some_and(|action| action.needs.is_empty() && matches!(action.effect, Effect::Go { .. }))
            {
                for (position, _) in entity.list_covered_positions(map) {
                    reachable.set_flag(position, EXIT);
                }
            }
        }
        reachable
    }

    fn to_index(&self, position: GridPosition) -> Option<usize> {
        self.bounds.contains(position.cell).then(|| (position.cell.y * self.bounds.max.x + position.cell.x) as usize)
    }

    fn get_flags(&self, position: GridPosition) -> u8 {
        self.to_index(position).zip(self.flags.get(&position.level)).map_or(0, |(index, flags)| flags[index])
    }

    fn set_flag(&mut self, position: GridPosition, flag: u8) {
        if let Some(index) = self.to_index(position) {
            self.flags.entry(position.level).or_insert_with(|| vec![0; self.bounds.area() as usize])[index] |= flag;
        }
    }

    /// Returns `true` if the player can stand at `position`.
    pub fn contains(&self, position: GridPosition) -> bool {
        self.get_flags(position) & VISITED != 0
    }

    /// Registers `position` to be returned by [`Self::flood_fill`] when it is reached.
    pub fn watch_position(&mut self, position: GridPosition) {
        self.set_flag(position, WATCHED);
    }

    /// Flood-fills from `start`. Returns the watched positions that were newly visited or entered.
    pub fn flood_fill(&mut self, context: &MapContext, start: GridPosition) -> Vec<GridPosition> {
        if self.contains(start) || self.to_index(start).is_none() {
            return Vec::new();
        }
        self.is_visited = true;
        self.set_flag(start, VISITED);
        let mut reached = Vec::new();
        // Breadth-first order bounds the queue length by the size of the frontier.
        let mut queue = VecDeque::from([start]);
        while let Some(from) = queue.pop_front() {
            reached.extend((self.get_flags(from) & WATCHED != 0).then_some(from));
            let can_change_level = context.collision.find_stairs_level(from).is_some();
            for direction in Facing::ALL {
                if !can_change_level && self.contains(from.step_towards(direction)) {
                    continue;
                }
                let Some(to) =
                    context.collision.try_step(from, direction).map(|to| context.collision.wrap_position(to))
                else {
                    continue;
                };
                match self.get_flags(to) {
                    flags if flags & (VISITED | OCCUPIED) != 0 => {}
                    flags if flags & EXIT != 0 && self.get_flags(from) & EXIT == 0 => {
                        reached.extend((flags & (WATCHED | ENTERED) == WATCHED).then_some(to));
                        self.set_flag(to, ENTERED);
                    }
                    _ => {
                        self.set_flag(to, VISITED);
                        queue.push_back(to);
                    }
                }
            }
        }
        reached
    }

    /// Returns `true` if the player can reach `position`, an adjacent cell, or a cell across a counter from it.
    pub fn can_interact(&self, context: &MapContext, position: GridPosition) -> bool {
        self.get_flags(position) & (VISITED | ENTERED) != 0
            || list_adjacent_positions(context, position).any(|position| self.contains(position))
    }
}

/// Returns the positions adjacent to `position` or across a counter from it.
pub fn list_adjacent_positions(context: &MapContext, position: GridPosition) -> impl Iterator<Item = GridPosition> {
    let rays = Facing::ALL.into_iter().flat_map(move |direction| {
        let cross_counter = move |position: &GridPosition| {
            (context.collision.get_passage(*position) == Passage::Counter).then(|| position.step_towards(direction))
        };
        std::iter::successors(Some(position.step_towards(direction)), cross_counter).take(1 + MAX_COUNTER_WIDTH)
    });
    rays.map(|position| context.collision.wrap_position(position))
}
