//! Determines which action a player interaction triggers.

use std::collections::BTreeSet;

use crate::error::Context;
use crate::geometry::CellOffset;
use crate::model::{Action, Effect, EntityLabel, Facing, Passage, Trigger};
use crate::play::collision::collision_map::CollisionMap;
use crate::play::movement::actor::GridPosition;
use crate::play::movement::npcs::Npcs;
use crate::play::movement::player_controller::Interaction;

/// The maximum width in cells of a counter that the player can interact across.
pub const MAX_COUNTER_WIDTH: usize = 3;

/// A triggered action that is waiting to be executed.
#[derive(Clone, Debug)]
pub struct TriggeredAction {
    pub action: Action,
    /// The label of the object or character that owns the action, for error messages.
    pub owner: Context,
    /// The offset of the triggering cell from the top left of the object.
    pub cell_offset: CellOffset,
}

/// The player and map state needed to resolve an interaction.
pub struct TriggerContext<'a> {
    pub collision: &'a CollisionMap,
    pub npcs: &'a mut Npcs,
    /// The names of the switches that are on.
    pub switches: &'a BTreeSet<String>,
    pub player_position: GridPosition,
    pub facing: Facing,
    /// The player's direction on arrival.
    pub arrival_facing: Facing,
}

impl TriggerContext<'_> {
    pub fn resolve_interaction(&mut self, interaction: Interaction) -> Option<TriggeredAction> {
        let (player_position, facing) = (self.player_position, self.facing);
        let ahead = player_position.step_towards(facing);
        match interaction {
            Interaction::Entered(from) => self.trigger_object_at(player_position, Some(from), Trigger::Touch),
            Interaction::Collided => self.trigger_entity_at(ahead, Trigger::Touch).or_else(|| {
                // A player who spawned on an exit never entered it, so reversing direction or hitting the map edge
                // triggers it.
                let is_leaving = facing == self.arrival_facing.opposite()
                    || !self.collision.map().cell_bounds().contains(self.collision.wrap_position(ahead).cell);
                let exit = self.trigger_object_at(player_position, None, Trigger::Touch);
                exit.filter(|triggered| is_leaving && matches!(triggered.action.effect, Effect::Go { .. }))
            }),
            Interaction::ActionPressed => {
                let cross_counter = |position: &GridPosition| {
                    (self.collision.get_passage(*position) == Passage::Counter).then(|| position.step_towards(facing))
                };
                let candidates: Vec<_> =
                    std::iter::successors(Some(ahead), cross_counter).take(1 + MAX_COUNTER_WIDTH).collect();
                candidates
                    .into_iter()
                    .chain([player_position])
                    .find_map(|position| self.trigger_entity_at(position, Trigger::Use))
            }
            Interaction::TargetReached => self
                .resolve_interaction(Interaction::ActionPressed)
                .or_else(|| self.resolve_interaction(Interaction::Collided)),
        }
    }

    fn trigger_entity_at(&mut self, position: GridPosition, trigger: Trigger) -> Option<TriggeredAction> {
        let npc_action = self.npcs.find_at(self.collision, position).and_then(|index| {
            let character = self.collision.map().characters.get(index)?;
            let triggered = find_applicable_action(&character.actions, trigger, self.switches, || character.label())?;
            self.npcs.set_facing(index, self.facing.opposite());
            Some(triggered)
        });
        npc_action.or_else(|| self.trigger_object_at(position, None, trigger))
    }

    /// Returns the action of the first object at `position`. Objects that also contain `previous` are skipped, so that
    /// moving within an area does not trigger it again.
    fn trigger_object_at(
        &self,
        position: GridPosition,
        previous: Option<GridPosition>,
        trigger: Trigger,
    ) -> Option<TriggeredAction> {
        self.collision.list_trigger_objects().find_map(|(object, area, level)| {
            let contains = |position: GridPosition| {
                position.level == level && area.contains(self.collision.wrap_position(position).cell)
            };
            let is_triggered = contains(position) && !previous.is_some_and(contains);
            let triggered = is_triggered
                .then(|| find_applicable_action(&object.actions, trigger, self.switches, || object.label()))??;
            Some(TriggeredAction {
                cell_offset: self.collision.wrap_position(position).cell - area.bounds.min,
                ..triggered
            })
        })
    }
}

/// Returns the `Arrive` actions that entering the map triggers.
pub fn map_enter_actions(
    collision: &CollisionMap,
    switches: &BTreeSet<String>,
) -> impl Iterator<Item = TriggeredAction> {
    let objects = collision.list_trigger_objects().filter_map(|(object, ..)| {
        find_applicable_action(&object.actions, Trigger::Arrive, switches, || object.label())
    });
    let characters = collision.map().characters.iter();
    objects.chain(characters.filter_map(|character| {
        find_applicable_action(&character.actions, Trigger::Arrive, switches, || character.label())
    }))
}

/// Returns the first of `actions` that matches `trigger` and whose conditions `switches` satisfies.
fn find_applicable_action(
    actions: &[Action],
    trigger: Trigger,
    switches: &BTreeSet<String>,
    owner: impl Fn() -> EntityLabel,
) -> Option<TriggeredAction> {
    let matches_trigger = |action: &&Action| action.when == trigger && !matches!(action.effect, Effect::Stairs(_));
    let action = actions.iter().filter(matches_trigger).find(|action| action.is_enabled(switches))?;
    Some(TriggeredAction { action: action.clone(), owner: owner().into(), cell_offset: CellOffset::zero() })
}
