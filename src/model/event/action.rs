//! Event actions of objects and characters, with their triggers and effects.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::direction::Facing;
use crate::model::asset_path::{AssetPath, HasPaths};
use crate::model::serde_helpers::is_default;

/// An event action. Of the actions of an object or character, the first enabled one runs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Action {
    /// The trigger.
    #[serde(skip_serializing_if = "is_default")]
    pub when: Trigger,
    /// The switches that must all be on.
    #[serde(skip_serializing_if = "is_default")]
    pub needs: Vec<String>,
    /// A message shown before the effect runs. A blank line starts a new page.
    #[serde(skip_serializing_if = "is_default")]
    pub say: String,
    /// The effect that runs after the message is closed.
    #[serde(skip_serializing_if = "is_default")]
    pub effect: Effect,
    /// The switches to turn on.
    #[serde(skip_serializing_if = "is_default")]
    pub sets: Vec<String>,
    /// The switches to turn off.
    #[serde(skip_serializing_if = "is_default")]
    pub clears: Vec<String>,
}

/// The condition that starts an action.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Trigger {
    /// The player presses the action button while facing or overlapping the owner.
    #[default]
    Use,
    /// The player moves onto or collides with the owner.
    Touch,
    /// The player enters the owner's map.
    Arrive,
}

impl Trigger {
    /// All triggers.
    pub const ALL: [Self; 3] = [Self::Use, Self::Touch, Self::Arrive];
}

/// The effect of an action, in addition to its message and switch changes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum Effect {
    /// No effect.
    #[default]
    Nothing,
    /// Transfers the party to an object.
    Go {
        /// The destination map. Default: the current map.
        #[serde(default, skip_serializing_if = "is_default")]
        map: Option<AssetPath>,
        /// The `id` of the destination object.
        object: String,
        /// The party's direction after the transfer. Default: unchanged.
        #[serde(default, skip_serializing_if = "is_default")]
        facing: Option<Facing>,
    },
    /// Connects this level to the one below within the object's area, for all characters and regardless of the trigger.
    Stairs(u8),
    /// Changes to the named scene: `title`, `ending`, `game_over`, or one that the game registered.
    Scene(String),
    /// Emits a named event to the host game.
    Event(String),
}

impl Action {
    /// Returns `true` if `active_switches` contains every switch in `needs`.
    pub fn is_enabled(&self, active_switches: &BTreeSet<String>) -> bool {
        self.needs.iter().all(|switch| active_switches.contains(switch))
    }
}

impl HasPaths for Vec<Action> {
    fn visit_paths_mut(&mut self, visit: &mut dyn FnMut(&mut AssetPath)) {
        for action in self {
            if let Effect::Go { map: Some(map), .. } = &mut action.effect {
                visit(map);
            }
        }
    }
}
