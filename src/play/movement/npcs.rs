//! NPC movement: wandering, patrol routes and cell occupancy.

use std::sync::Arc;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::actor::{Actor, GridPosition, Placement};
use crate::compose::CharacterInstance;
use crate::geometry::{CellPoint, PixelOffset, PixelSize};
use crate::model::{Behavior, Character, Facing, Map, Object, Shape};
use crate::play::collision::collision_map::CollisionMap;
use crate::play::events::trigger_area::list_vertex_cells;
use crate::play::save::snapshot::NpcState;

/// The range of the random delay between the steps of a wandering NPC.
const WANDER_DELAY_TICKS: std::ops::Range<u32> = 20..150;
/// The delay before an NPC on a route retries a blocked step.
const RETRY_DELAY_TICKS: u32 = 10;

#[derive(Clone, Debug)]
struct Npc {
    actor: Actor,
    home: CellPoint,
    wait_ticks: u32,
    /// The waypoints of the patrol loop. `route_index` is the next one.
    route: Vec<CellPoint>,
    route_index: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Npcs {
    characters: Arc<Vec<Character>>,
    tile_size: PixelSize,
    /// Parallel to `characters`. The entry of a `Player` character is `None`, because the party replaces it.
    npcs: Vec<Option<Npc>>,
    /// The index of the NPC that occupies, enters or leaves each position.
    occupancy: FxHashMap<GridPosition, usize>,
}

impl Npcs {
    /// Rebuilds the NPCs from the map of `collision`. NPCs whose definition is unchanged keep their state.
    pub fn sync_with_map(&mut self, collision: &CollisionMap, substeps_per_cell: i32) {
        let (map, mut old) = (collision.map(), std::mem::take(self));
        let mut route_objects = FxHashMap::default();
        if map.characters.iter().any(|character| matches!(character.behavior, Behavior::Route(_))) {
            for (_, object) in map.objects().filter(|(_, object)| !object.id.is_empty()) {
                route_objects.entry(object.id.as_str()).or_insert(object);
            }
        }
        let build_npc = |(index, character): (usize, &Character)| {
            let is_unchanged = old.characters.get(index) == Some(character) && old.tile_size == map.tile;
            let existing = old.npcs.get_mut(index).filter(|_| is_unchanged).and_then(Option::take);
            let mut npc = existing.or_else(|| {
                let actor = Actor::new(character.into(), map.tile, substeps_per_cell);
                let npc = Npc { home: actor.position().cell, actor, wait_ticks: 0, route: Vec::new(), route_index: 0 };
                (character.behavior != Behavior::Player).then_some(npc)
            })?;
            npc.route = build_route(map, &route_objects, &character.behavior);
            Some(npc)
        };
        self.npcs = map.characters.iter().enumerate().map(build_npc).collect();
        (self.characters, self.tile_size) = (map.characters.clone(), map.tile);
        self.rebuild_occupancy(collision);
    }

    /// Returns the character index of the NPC at `position`, if any.
    pub fn find_at(&self, collision: &CollisionMap, position: GridPosition) -> Option<usize> {
        self.occupancy.get(&collision.wrap_position(position)).copied()
    }

    pub fn set_facing(&mut self, index: usize, facing: Facing) {
        if let Some(Some(npc)) = self.npcs.get_mut(index) {
            npc.actor.pose.facing = facing;
        }
    }

    /// Advances every NPC by one tick. The positions in `party` are blocked.
    pub fn update(&mut self, collision: &CollisionMap, party: &[GridPosition], rng: &mut Rng) {
        self.rebuild_occupancy(collision);
        for (index, (npc, character)) in self.npcs.iter_mut().zip(self.characters.iter()).enumerate() {
            let Some(npc) = npc else { continue };
            if npc.actor.step_origin().is_none() {
                let from = npc.actor.position();
                let is_vacant = |to: &GridPosition| {
                    let to = collision.wrap_position(*to);
                    !party.contains(&to) && self.occupancy.get(&to).is_none_or(|&occupant| occupant == index)
                };
                let mut directions =
                    npc.candidate_directions(&character.behavior, collision.map(), rng).into_iter().flatten();
                match directions
                    .find_map(|direction| Some((direction, collision.try_step(from, direction).filter(is_vacant)?)))
                {
                    Some((direction, to)) => {
                        self.occupancy.insert(collision.wrap_position(to), index);
                        npc.actor.pose.facing = direction;
                        npc.actor.begin_step(to);
                        if !npc.route.is_empty() {
                            npc.wait_ticks = 0;
                        }
                    }
                    None => npc.actor.reset_animation(),
                }
            }
            npc.actor.advance_step();
        }
    }

    /// Returns the character index and drawable instance of each NPC.
    pub fn list_instances(&self) -> impl Iterator<Item = (usize, CharacterInstance<'_>)> + Clone {
        self.npcs.iter().zip(self.characters.iter()).enumerate().filter_map(|(index, (npc, character))| {
            Some((index, npc.as_ref()?.actor.pose.to_instance(&character.sheet, character.opacity, self.tile_size)))
        })
    }

    /// Returns the state of each NPC that differs from its initial state. A step in progress counts as finished.
    pub fn capture_states(&self) -> Vec<NpcState> {
        let capture_state = |(npc, character): (&Option<Npc>, &Character)| {
            let Npc { actor, wait_ticks, route_index, .. } = npc.as_ref()?;
            let mut placement = actor.pose.to_placement(self.tile_size);
            if actor.step_origin().is_some() {
                let GridPosition { cell, level } = actor.position();
                placement = Placement { at: cell, nudge: PixelOffset::zero(), level, ..placement };
            }
            let initial = Actor::new(character.into(), self.tile_size, 1).pose.to_placement(self.tile_size);
            ((placement, *wait_ticks, *route_index) != (initial, 0, 0)).then(|| NpcState {
                name: character.name.clone(),
                home: character.at,
                place: placement,
                wait_ticks: *wait_ticks,
                route_index: *route_index,
            })
        };
        self.npcs.iter().zip(self.characters.iter()).filter_map(capture_state).collect()
    }

    /// Restores the NPCs whose name and home cell match one of `states`, if the saved position is still valid.
    pub fn restore_states(&mut self, collision: &CollisionMap, states: &[NpcState]) {
        let mut states: FxHashMap<_, _> = states.iter().map(|state| ((&state.name, state.home), state)).collect();
        for (npc, character) in self.npcs.iter_mut().zip(self.characters.iter()) {
            let Some(npc) = npc else { continue };
            let Some(state) = states.remove(&(&character.name, character.at)) else { continue };
            let actor = Actor::new(state.place, self.tile_size, npc.actor.substeps_per_cell());
            let distance = (actor.position().cell - npc.home).abs();
            let is_in_range = match character.behavior {
                Behavior::Wander(radius) => distance.x.max(distance.y) <= radius.into(),
                _ => !npc.route.is_empty(),
            };
            npc.actor.pose.facing = state.place.facing;
            if is_in_range && collision.get_passage(actor.position()).is_walkable() {
                npc.actor = actor;
                npc.wait_ticks = state.wait_ticks.min(WANDER_DELAY_TICKS.end);
                npc.route_index = state.route_index.min(npc.route.len());
            }
        }
        self.rebuild_occupancy(collision);
    }

    fn rebuild_occupancy(&mut self, collision: &CollisionMap) {
        self.occupancy.clear();
        for (index, npc) in self.npcs.iter().enumerate() {
            let positions = npc.iter().flat_map(|npc| [Some(npc.actor.position()), npc.actor.step_origin()]);
            self.occupancy.extend(positions.flatten().map(|position| (collision.wrap_position(position), index)));
        }
    }
}

impl Npc {
    /// Updates the delay and waypoint, and returns up to two directions to try, in order of preference.
    fn candidate_directions(&mut self, behavior: &Behavior, map: &Map, rng: &mut Rng) -> [Option<Facing>; 2] {
        if self.wait_ticks > 0 {
            self.wait_ticks -= 1;
            return [None; 2];
        }
        let cell = self.actor.position().cell;
        if let &Behavior::Wander(radius) = behavior {
            self.wait_ticks = rng.u32(WANDER_DELAY_TICKS);
            let direction = Facing::ALL[usize::from(rng.u8(0..4))];
            let distance = (cell + direction.to_offset() - self.home).abs();
            return [(distance.x.max(distance.y) <= radius.into()).then_some(direction), None];
        }
        if self
            .route
            .get(self.route_index)
            .is_none_or(|&waypoint| map.wrap_position(waypoint) == map.wrap_position(cell))
        {
            self.route_index = (self.route_index + 1) % self.route.len().max(1);
        }
        let Some(&waypoint) = self.route.get(self.route_index) else { return [None; 2] };
        self.wait_ticks = RETRY_DELAY_TICKS;
        let delta = waypoint - cell;
        let to_direction = |distance: i32, negative, positive| {
            (distance != 0).then_some(if distance < 0 { negative } else { positive })
        };
        let (horizontal, vertical) =
            (to_direction(delta.x, Facing::Left, Facing::Right), to_direction(delta.y, Facing::Up, Facing::Down));
        if delta.x.abs() >= delta.y.abs() { [horizontal, vertical] } else { [vertical, horizontal] }
    }
}

/// Returns the waypoints for `behavior`, or an empty list unless it is a `Route` that references an existing object.
fn build_route(map: &Map, objects_by_id: &FxHashMap<&str, &Object>, behavior: &Behavior) -> Vec<CellPoint> {
    let Behavior::Route(id) = behavior else { return Vec::new() };
    let Some(object) = objects_by_id.get(id.as_str()) else { return Vec::new() };
    let mut waypoints = list_vertex_cells(object, map.tile);
    if let (Shape::Route(_), [_, intermediate @ .., _]) = (&object.shape, &waypoints.clone()[..]) {
        waypoints.extend(intermediate.iter().rev());
    }
    waypoints
}
