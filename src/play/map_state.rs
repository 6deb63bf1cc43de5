//! The runtime state of the current map.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;

use super::camera::compute_camera_rect;
use super::collision::collision_map::CollisionMap;
use super::collision::passability::Passability;
use super::collision::spawn_search::SpawnSearch;
use super::events::trigger::{TriggerContext, TriggeredAction, map_enter_actions};
use super::input::state::Input;
use super::movement::actor::{Actor, GridPosition, Placement, Pose};
use super::movement::free_movement::compute_occupied_cells;
use super::movement::npcs::Npcs;
use super::movement::party::Party;
use super::movement::player_controller::{Interaction, PlayerController};
use super::save::snapshot::{MapSnapshot, PreviousCell};
use crate::compose::{CharacterInstance, Scene};
use crate::geometry::{PixelOffset, PixelRect, PixelSize, cell_at, iter_points};
use crate::model::{AssetPath, Assets, Behavior, Button, Facing, Map, MovementSettings, Opacity, Project, limits};

/// The runtime state of one map: its collision data, the party and the NPCs.
#[derive(Clone, Debug)]
pub struct MapState {
    path: AssetPath,
    collision: CollisionMap,
    npcs: Npcs,
    party: Party,
    sheets: Vec<AssetPath>,
    controller: PlayerController,
    movement: MovementSettings,
    screen_size: PixelSize,
    /// The player's index among the map's characters, which breaks depth ties, and its opacity.
    player_order_and_opacity: (usize, Opacity),
    /// The player's direction on arrival.
    arrival_facing: Facing,
}

impl MapState {
    /// Creates the state of `map`. `sheets` lists the party's character sheets and must not be empty.
    pub(super) fn new(
        (path, map): (&AssetPath, &Arc<Map>),
        (assets, cached_scene): (&Assets, Option<&Scene>),
        project: &Project,
        sheets: Vec<AssetPath>,
    ) -> Self {
        Self {
            path: path.clone(),
            collision: CollisionMap::new(map, assets, &BTreeSet::new(), cached_scene),
            npcs: Npcs::default(),
            party: Party::new(Actor::new(Placement::default(), map.tile, 1), 0),
            sheets,
            controller: PlayerController::default(),
            movement: project.walking,
            screen_size: project.resolution,
            player_order_and_opacity: Default::default(),
            arrival_facing: Facing::default(),
        }
    }

    /// Switches to `map` and resets the NPCs. The caller must then position the party.
    pub(super) fn enter_map(
        &mut self,
        (path, map): (&AssetPath, &Arc<Map>),
        assets: &Assets,
        switches: &BTreeSet<String>,
    ) {
        (self.path, self.npcs) = (path.clone(), Npcs::default());
        self.refresh_map(map, assets, switches);
    }

    /// Applies an updated `map` or `switches`. Unchanged NPCs keep their positions.
    pub(super) fn refresh_map(&mut self, map: &Arc<Map>, assets: &Assets, switches: &BTreeSet<String>) {
        let (placement, size, tile_size) =
            (self.player_placement(), self.collision.map().size, self.collision.map().tile);
        let looping = self.collision.map().looping;
        self.collision = CollisionMap::new(map, assets, switches, Some(self.collision.scene()));
        self.npcs.sync_with_map(&self.collision, 2 * self.movement.ticks);
        let player = map.characters.iter().enumerate().find(|(_, character)| character.behavior == Behavior::Player);
        self.player_order_and_opacity =
            player.map_or((usize::MAX, Opacity::default()), |(index, character)| (index, character.opacity));
        if (size, tile_size, looping) != (map.size, map.tile, map.looping) {
            self.set_party_placement(Placement { nudge: PixelOffset::zero(), ..placement });
        }
    }

    /// Moves the entire party to `placement`, clamped to the map bounds.
    pub(super) fn set_party_placement(&mut self, mut placement: Placement) {
        let map = self.collision.map();
        placement.at = map.clamp_position(map.wrap_position(placement.at));
        placement.level =
            self.collision.snap_to_stairs(GridPosition { cell: placement.at, level: placement.level }).level;
        self.party =
            Party::new(Actor::new(placement, map.tile, self.movement.ticks), self.sheets.len().saturating_sub(1));
        (self.controller, self.arrival_facing) = (PlayerController::default(), placement.facing);
    }

    /// Moves the party to `door`, or one step in the direction `facing` if `door` is not walkable. `held_direction` is
    /// the direction in which the party entered.
    pub(super) fn arrive_at_door(&mut self, door: GridPosition, facing: Option<Facing>, held_direction: Facing) {
        let facing = facing.unwrap_or_else(|| self.collision.find_exit_direction(door, held_direction));
        let GridPosition { cell, level } = self.collision.resolve_arrival(door, facing);
        self.set_party_placement(Placement { at: cell, nudge: PixelOffset::zero(), facing, level });
        self.controller.latched_direction = Some(held_direction);
    }

    /// Returns the player's placement and a snapshot of the remaining state. A step in progress counts as finished.
    pub(super) fn capture_state(&self) -> (Placement, MapSnapshot) {
        let mut party = self.party.clone();
        let (position, previous) =
            (party.leader.position(), party.leader.step_origin().or(self.controller.pending_entry));
        party.finish_step();
        let state = MapSnapshot {
            arrival_facing: self.arrival_facing,
            pending_entry: previous.map(|from| PreviousCell { offset: from.cell - position.cell, level: from.level }),
            is_enclosed: SpawnSearch::new(&self.collision, &self.npcs)
                .is_enclosed(self.collision.wrap_position(position)),
            trail: party.capture_trail(),
            people: self.npcs.capture_states(),
        };
        (self.player_placement(), state)
    }

    /// Restores a snapshot. If `placement` is no longer valid, the party moves to the nearest walkable cell. Returns
    /// `false` if the map has none.
    pub(super) fn restore_state(&mut self, placement: Placement, state: Option<&MapSnapshot>) -> bool {
        self.npcs.restore_states(&self.collision, state.map_or(&[], |state| &state.people));
        let tile_size = self.collision.map().tile;
        let saved = self.collision.wrap_position(Actor::new(placement, tile_size, 1).position());
        let was_enclosed = state.map(|state| state.is_enclosed);
        let nearest = SpawnSearch::new(&self.collision, &self.npcs).find_nearest(saved, was_enclosed);
        if nearest != Some(saved) {
            let GridPosition { cell, level } = nearest.unwrap_or(saved);
            self.set_party_placement(Placement { at: cell, nudge: PixelOffset::zero(), level, ..placement });
            return nearest.is_some();
        }
        self.set_party_placement(placement);
        if let Some(state) = state {
            let is_walkable = |pose: &Pose| {
                self.collision
                    .get_passage(GridPosition { cell: pose.center_cell(tile_size), level: pose.level })
                    .is_walkable()
            };
            // A step onto or off stairs uses the upper level throughout, including over the lower cell.
            let is_valid =
                |pose: &Pose| is_walkable(pose) || is_walkable(&Pose { level: pose.level.saturating_sub(1), ..*pose });
            self.party.restore_trail(&state.trail, is_valid);
            self.arrival_facing = state.arrival_facing;
            self.controller.pending_entry =
                state.pending_entry.map(|from| GridPosition { cell: saved.cell + from.offset, level: from.level });
        }
        true
    }

    /// Returns the path of the map file.
    pub fn path(&self) -> &AssetPath {
        &self.path
    }

    /// Returns the scene used to draw the map.
    pub fn scene(&self) -> &Scene {
        self.collision.scene()
    }

    /// Returns the passability of the map's cells.
    pub fn passability(&self) -> &Passability {
        &self.collision.passability
    }

    /// Returns the player's drawable instance, with its cell wrapped to the map bounds.
    pub fn player(&self) -> CharacterInstance<'_> {
        let instance = self.get_party_member(0);
        CharacterInstance { at: self.collision.map().wrap_position(instance.at), ..instance }
    }

    /// Returns the player's placement, or the destination of the step in progress.
    pub(super) fn player_placement(&self) -> Placement {
        let (GridPosition { cell, level }, player) =
            (self.collision.wrap_position(self.party.leader.position()), self.player());
        let nudge = if self.party.leader.step_origin().is_some() { PixelOffset::zero() } else { player.pixel_offset };
        Placement { at: cell, nudge, facing: player.facing, level }
    }

    /// Returns all characters in depth tie-break order. The player comes after the followers.
    pub fn list_characters(&self) -> impl Iterator<Item = CharacterInstance<'_>> {
        let (npcs, player_index) = (self.npcs.list_instances(), self.player_order_and_opacity.0);
        let before = npcs.clone().take_while(move |(index, _)| *index < player_index).map(|(_, instance)| instance);
        let after = npcs.skip_while(move |(index, _)| *index < player_index).map(|(_, instance)| instance);
        before.chain((0..self.sheets.len()).rev().map(|index| self.get_party_member(index))).chain(after)
    }

    /// Returns the camera rectangle in map pixels.
    pub fn camera(&self) -> PixelRect {
        let map = self.collision.map();
        compute_camera_rect(map, self.party.leader.pose.top_left + map.tile / 2, self.screen_size)
    }

    fn get_party_member(&self, index: usize) -> CharacterInstance<'_> {
        self.party.get_member_pose(index).to_instance(
            self.sheets.get(index).unwrap_or(&self.path),
            self.player_order_and_opacity.1,
            self.collision.map().tile,
        )
    }

    /// Runs one tick. Returns whether the player entered a new cell, and the triggered action, if any.
    pub(super) fn update(
        &mut self,
        input: &Input,
        switches: &BTreeSet<String>,
        rng: &mut Rng,
    ) -> (bool, Option<TriggeredAction>) {
        let (tile_size, camera) = (self.collision.map().tile, self.camera());
        if let Some(position) =
            input.click().filter(|&position| PixelRect::from_size(self.screen_size).contains(position))
        {
            self.controller.set_goal(Some(cell_at(camera.min + position.to_vector(), tile_size)));
        }
        self.controller.is_action_buffered |= input.pressed(Button::Action);
        let (mut has_stepped, mut triggered) = (false, None);
        for _ in 0..if input.held(Button::Run) > 0 { 2 } else { 1 } {
            let (collision, npcs) = (&self.collision, &self.npcs);
            let try_step = |from, direction| {
                collision.try_step(from, direction).filter(|&to| npcs.find_at(collision, to).is_none())
            };
            let interaction = self.controller.advance_substep(
                &mut self.party,
                input.directions(),
                (self.movement, tile_size),
                &try_step,
            );
            has_stepped |= matches!(interaction, Some(Interaction::Entered(_)));
            let (player_position, facing) = (self.party.leader.position(), self.party.leader.pose.facing);
            let mut context = TriggerContext {
                collision,
                npcs: &mut self.npcs,
                switches,
                player_position,
                facing,
                arrival_facing: self.arrival_facing,
            };
            triggered = interaction.and_then(|interaction| context.resolve_interaction(interaction));
            if triggered.is_some() {
                self.controller.set_goal(None);
                break;
            }
        }
        self.rebase_party_position();
        let mut occupied: Vec<_> =
            self.party.leader.step_origin().into_iter().chain([self.party.leader.position()]).collect();
        for pose in self.party.list_poses() {
            occupied.extend(
                iter_points(compute_occupied_cells(pose.top_left, tile_size))
                    .map(|cell| GridPosition { cell, level: pose.level }),
            );
        }
        for position in occupied.iter_mut() {
            *position = self.collision.wrap_position(*position);
        }
        self.npcs.update(&self.collision, &occupied, rng);
        (has_stepped, triggered)
    }

    /// Translates the party by whole map sizes when its coordinates grow large, to prevent overflow on a looping map.
    fn rebase_party_position(&mut self) {
        let (top_left, size) = (self.party.leader.pose.top_left, self.collision.map().bounds().size().to_vector());
        if self.party.leader.step_origin().is_none()
            && limits::check_range(limits::Quantity::Position, (top_left / 2).to_array(), limits::OFFSET).is_err()
        {
            self.party.translate(-top_left.to_vector().component_div(size).component_mul(size));
            self.controller.set_goal(None);
        }
    }

    /// Returns the `Arrive` actions that entering the map triggers.
    pub(super) fn map_enter_actions(&self, switches: &BTreeSet<String>) -> impl Iterator<Item = TriggeredAction> {
        map_enter_actions(&self.collision, switches)
    }
}
