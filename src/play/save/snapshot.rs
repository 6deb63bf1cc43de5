//! The serialized state of a running map.

use serde::{Deserialize, Serialize};

use crate::geometry::{CellOffset, CellPoint, PixelOffset};
use crate::model::serde_helpers::{deserialize_cell_offset, deserialize_offset, is_default};
use crate::model::{Diagonal, Facing};
use crate::play::movement::actor::Placement;

/// The state of a map, excluding the player's position.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MapSnapshot {
    /// The player's direction on arrival, which determines how an exit under the player is triggered.
    pub arrival_facing: Facing,
    /// The origin of a step that was in progress. The `Touch` action at its destination has not run yet.
    #[serde(skip_serializing_if = "is_default")]
    pub pending_entry: Option<PreviousCell>,
    /// Whether the player already had no path to an exit, so that this is not the result of a later edit.
    #[serde(skip_serializing_if = "is_default")]
    pub is_enclosed: bool,
    pub trail: Vec<TrailPoint>,
    pub people: Vec<NpcState>,
}

/// The cell that the player is leaving.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PreviousCell {
    /// The offset from the player's cell.
    #[serde(deserialize_with = "deserialize_cell_offset")]
    pub offset: CellOffset,
    pub level: u8,
}

/// A previous pose of the player, which the followers replay.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TrailPoint {
    /// The distance that the player has walked since, in 1/65536 of a step.
    pub distance: u32,
    /// The offset from the player, in pixels.
    #[serde(deserialize_with = "deserialize_offset")]
    pub offset: PixelOffset,
    pub facing: Facing,
    #[serde(default, skip_serializing_if = "is_default")]
    pub diagonal: Option<Diagonal>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub level: u8,
}

/// The state of an NPC that has moved or turned. `name` and `home` identify it even if the map's characters are
/// reordered.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NpcState {
    pub name: String,
    /// The character's initial cell (`at`) in the map.
    pub home: CellPoint,
    pub place: Placement,
    pub wait_ticks: u32,
    pub route_index: usize,
}
