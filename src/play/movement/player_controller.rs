//! Converts input to player movement and interactions.

use std::collections::VecDeque;

use super::actor::GridPosition;
use super::free_movement::{find_slide_direction, try_move_pixel};
use super::party::Party;
use super::pathfinding::find_path;
use crate::geometry::{CellPoint, PixelSize};
use crate::model::{Diagonal, Facing, MovementSettings};

/// A player interaction that may trigger an action.
#[derive(Clone, Copy, Debug)]
pub enum Interaction {
    /// The player entered a new cell from this position.
    Entered(GridPosition),
    /// The player collided with the cell ahead.
    Collided,
    /// The player pressed the action button.
    ActionPressed,
    /// The player arrived next to a clicked cell that is not walkable.
    TargetReached,
}

#[derive(Clone, Debug, Default)]
pub struct PlayerController {
    /// Set when the action button is pressed, and consumed when no step is in progress.
    pub is_action_buffered: bool,
    /// The direction held continuously since a collision or a door, so that holding it triggers only once.
    pub latched_direction: Option<Facing>,
    /// The origin of a step that was in progress when the game was saved. Its `Touch` action has not run yet.
    pub pending_entry: Option<GridPosition>,
    goal: Option<CellPoint>,
    path: VecDeque<Facing>,
    /// For free movement: the fractional pixels on each axis. `free_substep` counts the substeps within a cell.
    subpixel_remainder: [i32; 2],
    free_substep: i32,
}

impl PlayerController {
    pub fn set_goal(&mut self, goal: Option<CellPoint>) {
        self.goal = goal;
        self.path.clear();
    }

    /// Runs one substep with the held `directions`, and returns the resulting interaction. `try_step` must account for
    /// NPCs.
    pub fn advance_substep(
        &mut self,
        party: &mut Party,
        mut directions: [Option<Facing>; 2],
        (movement, tile_size): (MovementSettings, PixelSize),
        try_step: &impl Fn(GridPosition, Facing) -> Option<GridPosition>,
    ) -> Option<Interaction> {
        if let Some(from) = self.pending_entry.take() {
            return Some(Interaction::Entered(from));
        }
        self.latched_direction = self.latched_direction.filter(|&direction| directions.contains(&Some(direction)));
        directions[1] = directions[1].filter(|_| movement.diagonal);
        if party.leader.step_origin().is_none() {
            let interaction = match directions {
                _ if std::mem::take(&mut self.is_action_buffered) => Some(Interaction::ActionPressed),
                [Some(primary), secondary] => {
                    self.set_goal(None);
                    let pose = &mut party.leader.pose;
                    pose.facing = secondary.filter(|&direction| direction == pose.facing).unwrap_or(primary);
                    if movement.free {
                        return self.move_freely(party, primary, secondary, tile_size, try_step);
                    }
                    self.begin_step(party, primary, secondary, try_step)
                }
                _ => self.follow_path(party, try_step),
            };
            if party.leader.step_origin().is_none() {
                party.leader.reset_animation();
                return interaction;
            }
        }
        let (completed, total) = party.leader.step_progress()?;
        let entered = party.leader.advance_step();
        party.record_trail(completed + 1, total);
        entered.map(Interaction::Entered)
    }

    fn begin_step(
        &mut self,
        party: &mut Party,
        primary: Facing,
        secondary: Option<Facing>,
        try_step: &impl Fn(GridPosition, Facing) -> Option<GridPosition>,
    ) -> Option<Interaction> {
        let (from, facing) = (party.leader.position(), party.leader.pose.facing);
        // Both orthogonal paths must be walkable and end at the same position, which prevents corner cutting.
        let diagonal = secondary.and_then(|secondary| {
            let to = try_step(try_step(from, primary)?, secondary)?;
            (try_step(try_step(from, secondary)?, primary)? == to).then_some((facing, to))
        });
        let find_straight_step = || {
            [Some(primary), secondary]
                .into_iter()
                .flatten()
                .find_map(|direction| Some((direction, try_step(from, direction)?)))
        };
        let Some((direction, to)) = diagonal.or_else(find_straight_step) else {
            return self.register_collision(facing);
        };
        self.latched_direction = None;
        party.leader.pose.facing = direction;
        party.leader.begin_step(to);
        None
    }

    fn register_collision(&mut self, direction: Facing) -> Option<Interaction> {
        (self.latched_direction.replace(direction) != Some(direction)).then_some(Interaction::Collided)
    }

    fn follow_path(
        &mut self,
        party: &mut Party,
        try_step: &impl Fn(GridPosition, Facing) -> Option<GridPosition>,
    ) -> Option<Interaction> {
        let (goal, from) = (self.goal?, party.leader.position());
        if self.path.front().is_none_or(|&direction| try_step(from, direction).is_none()) {
            self.path = find_path(from, goal, try_step);
        }
        if let Some(direction) = self.path.pop_front() {
            return self.begin_step(party, direction, None, try_step);
        }
        self.goal = None;
        // Check two cells ahead, because the goal may be a character behind a counter.
        let faces_goal = |direction: &Facing| (1..=2).any(|cells| from.cell + direction.to_offset() * cells == goal);
        party.leader.pose.facing = Facing::ALL.into_iter().find(faces_goal)?;
        Some(Interaction::TargetReached)
    }

    fn move_freely(
        &mut self,
        party: &mut Party,
        primary: Facing,
        secondary: Option<Facing>,
        tile_size: PixelSize,
        try_step: &impl Fn(GridPosition, Facing) -> Option<GridPosition>,
    ) -> Option<Interaction> {
        let (from, start, substeps_per_cell) =
            (party.leader.position(), party.leader.pose.top_left, party.leader.substeps_per_cell());
        let mut is_blocked = false;
        for direction in std::iter::once(primary).chain(secondary) {
            let axis = usize::from(direction.to_offset().x == 0);
            // 70/99 approximates 1/sqrt(2).
            self.subpixel_remainder[axis] += tile_size.to_array()[axis] * if secondary.is_some() { 70 } else { 99 };
            let pixels = self.subpixel_remainder[axis] / (99 * substeps_per_cell);
            self.subpixel_remainder[axis] %= 99 * substeps_per_cell;
            let pose = &mut party.leader.pose;
            for _ in 0..pixels {
                let try_slide = |pose: &mut _| {
                    let side =
                        find_slide_direction(pose, direction, tile_size, try_step).filter(|_| secondary.is_none());
                    side.is_some_and(|side| try_move_pixel(pose, side, tile_size, try_step))
                };
                if !try_move_pixel(pose, direction, tile_size, try_step) && !try_slide(pose) {
                    is_blocked = true;
                    break;
                }
            }
        }
        if party.leader.pose.top_left == start {
            if is_blocked {
                party.leader.reset_animation();
            }
            return is_blocked.then(|| self.register_collision(party.leader.pose.facing)).flatten();
        }
        self.latched_direction = None;
        self.free_substep = self.free_substep % substeps_per_cell + 1;
        party.leader.pose.diagonal = secondary
            .filter(|_| !is_blocked)
            .and_then(|direction| Diagonal::from_offset(primary.to_offset() + direction.to_offset()));
        party.leader.advance_animation();
        party.record_trail(self.free_substep, substeps_per_cell);
        (party.leader.position().cell != from.cell).then_some(Interaction::Entered(from))
    }
}
