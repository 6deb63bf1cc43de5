//! The rules for stepping between cells: passage, stairs and trigger areas.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::passability::Passability;
use crate::compose::Scene;
use crate::geometry::{CellOffset, CellPoint, iter_points, rect_from_corners};
use crate::model::{Assets, Effect, Facing, Map, Object, Passage};
use crate::play::events::trigger_area::TriggerArea;
use crate::play::movement::actor::GridPosition;

/// The collision and trigger data of a map under one switch state.
#[derive(Clone, Debug)]
pub struct CollisionMap {
    pub passability: Passability,
    /// The trigger area, layer index and object index of each object that has actions.
    trigger_objects: Vec<(TriggerArea, usize, usize)>,
    /// The stairs in file order, each with its upper level.
    stairs: Vec<(TriggerArea, u8)>,
    /// The ascending indices of the stairs that overlap each bucket of cells.
    stairs_by_bucket: FxHashMap<CellPoint, Vec<usize>>,
}

impl CollisionMap {
    /// Builds the data for `map` under `switches`, reusing the sprites of `cached_scene`.
    pub fn new(map: &Arc<Map>, assets: &Assets, switches: &BTreeSet<String>, cached_scene: Option<&Scene>) -> Self {
        let map = apply_switch_toggles(map, switches);
        let scene = Scene::with_cache(cached_scene, map.clone(), assets);
        let (mut trigger_objects, mut stairs) = (Vec::new(), Vec::new());
        for (layer_index, layer) in map.layers.iter().enumerate() {
            for (index, object) in layer.objects().iter().enumerate().filter(|(_, object)| !object.actions.is_empty()) {
                let area = TriggerArea::new(object, map.tile);
                let upper_level = object.actions.iter().find_map(|action| match action.effect {
                    Effect::Stairs(upper_level) if action.is_enabled(switches) => Some(upper_level),
                    _ => None,
                });
                stairs.extend(upper_level.map(|upper_level| (area.clone(), upper_level)));
                trigger_objects.push((area, layer_index, index));
            }
        }
        let mut stairs_by_bucket = FxHashMap::<_, Vec<_>>::default();
        for (index, (area, _)) in stairs.iter().enumerate() {
            let Some(cells) = area.bounds.intersection(&map.cell_bounds()) else { continue };
            let buckets = rect_from_corners(get_bucket(cells.min), get_bucket(cells.max - CellOffset::one()));
            for bucket in iter_points(buckets) {
                stairs_by_bucket.entry(bucket).or_default().push(index);
            }
        }
        Self { passability: Passability::new(&scene, assets), trigger_objects, stairs, stairs_by_bucket }
    }

    pub fn scene(&self) -> &Scene {
        self.passability.scene()
    }

    pub fn map(&self) -> &Map {
        self.scene().map()
    }

    /// Wraps `position` to the map bounds on looping axes.
    pub fn wrap_position(&self, position: GridPosition) -> GridPosition {
        GridPosition { cell: self.map().wrap_position(position.cell), ..position }
    }

    /// Returns each object that has actions, with its trigger area and level.
    pub fn list_trigger_objects(&self) -> impl Iterator<Item = (&Object, &TriggerArea, u8)> {
        self.trigger_objects.iter().map(|(area, layer, index)| {
            let layer = &self.map().layers[*layer];
            (&layer.objects()[*index], area, layer.level)
        })
    }

    /// Returns the upper level of the stairs at `position`, or `None` if no stairs there connect to its level.
    pub fn find_stairs_level(&self, position: GridPosition) -> Option<u8> {
        let connects_level =
            |upper_level: u8| position.level == upper_level || upper_level.checked_sub(1) == Some(position.level);
        let cell = self.map().wrap_position(position.cell);
        let mut candidates = self.stairs_by_bucket.get(&get_bucket(cell))?.iter().map(|&index| &self.stairs[index]);
        candidates
            .find(|(area, upper_level)| connects_level(*upper_level) && area.contains(cell))
            .map(|&(_, upper_level)| upper_level)
    }

    /// Returns `position` raised to the upper level if it is on stairs.
    pub fn snap_to_stairs(&self, position: GridPosition) -> GridPosition {
        GridPosition { level: self.find_stairs_level(position).unwrap_or(position.level), ..position }
    }

    /// Returns the direction in which the party leaves `door` when the action sets none: `entry_direction`, unless
    /// `door` is in a wall and only another side of it is open.
    pub fn find_exit_direction(&self, door: GridPosition, entry_direction: Facing) -> Facing {
        let is_blocked = !self.get_passage(door).is_walkable();
        let mut directions = std::iter::once(entry_direction).chain(Facing::ALL);
        directions.find(|&direction| is_blocked && self.try_step(door, direction).is_some()).unwrap_or(entry_direction)
    }

    /// Returns the arrival position for `door`: `door` itself, or one step in the direction `facing` if it is not
    /// walkable.
    pub fn resolve_arrival(&self, door: GridPosition, facing: Facing) -> GridPosition {
        let is_blocked = !self.get_passage(door).is_walkable();
        self.snap_to_stairs(self.try_step(door, facing).filter(|_| is_blocked).unwrap_or(door))
    }

    /// Returns the passage at `position`. Stair tiles may be painted on either of their levels.
    pub fn get_passage(&self, position: GridPosition) -> Passage {
        match self.passability.get_passage(position.level, position.cell) {
            Passage::Below if self.find_stairs_level(position).is_some() => {
                self.passability.get_passage(position.level.saturating_sub(1), position.cell)
            }
            passage => passage,
        }
    }

    /// Returns the position one step from `from` in `direction`, or `None` if the step is blocked. Leaving a solid cell
    /// is allowed.
    pub fn try_step(&self, from: GridPosition, direction: Facing) -> Option<GridPosition> {
        let stairs = self.find_stairs_level(from);
        let from = GridPosition { level: stairs.unwrap_or(from.level), ..from };
        let mut to = from.step_towards(direction);
        let get_cell_passage = |level, cell: CellPoint| self.passability.get_passage(level, cell);
        if stairs.is_some() && self.get_passage(to) == Passage::Below {
            to.level = to.level.saturating_sub(1);
        }
        if let Some(upper_level) = self.find_stairs_level(to).filter(|&upper_level| upper_level > to.level) {
            // Stairs cannot be entered from underneath a bridge.
            if get_cell_passage(upper_level, from.cell).is_walkable() {
                return None;
            }
            to.level = upper_level;
        }
        let target_passage = self.get_passage(to);
        (target_passage.is_walkable()
            && !target_passage.blocks_side(direction.opposite())
            && !self.get_passage(from).blocks_side(direction))
        .then_some(to)
    }
}

/// Returns the index of the 16x16-cell bucket that contains `cell`.
fn get_bucket(cell: CellPoint) -> CellPoint {
    CellPoint::new(cell.x >> 4, cell.y >> 4)
}

/// Returns `map` with `hidden` inverted on each object whose `toggled_by` switch is on.
fn apply_switch_toggles(map: &Arc<Map>, switches: &BTreeSet<String>) -> Arc<Map> {
    let is_on = |object: &Object| !object.toggled_by.is_empty() && switches.contains(&object.toggled_by);
    let mut toggled_map = map.clone();
    for index in (0..map.layers.len()).filter(|&index| map.layers[index].objects().iter().any(is_on)) {
        for object in Arc::make_mut(&mut toggled_map).layers[index].objects_mut().into_iter().flatten() {
            object.hidden ^= is_on(object);
        }
    }
    toggled_map
}
