//! Movement of the player, the followers and NPCs on one map.

pub(super) mod actor;
pub(super) mod free_movement;
pub(super) mod npcs;
pub(super) mod party;
mod pathfinding;
pub(super) mod player_controller;

pub use super::collision::collision_map::CollisionMap;
pub use super::collision::passability::Passability;
pub use super::events::trigger::{MAX_COUNTER_WIDTH, TriggeredAction};
pub use super::events::trigger_area::{TriggerArea, compute_arrival_cell};
pub use super::map_state::MapState;
pub use super::save::snapshot::MapSnapshot;
pub use actor::{GridPosition, Placement};
