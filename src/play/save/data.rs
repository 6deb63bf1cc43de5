//! The serialized contents of a saved game.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::signature::MapSignature;
use crate::error::Context;
use crate::geometry::CellOffset;
use crate::model::{Action, AssetPath, HasPaths};
use crate::play::movement::{MapSnapshot, Placement, TriggeredAction};

/// A saved game. The fields after `switches` are absent from files written by 0.1.0.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SaveData {
    /// Relative to the project's directory, so that it stays valid when the game is moved or packed.
    pub map: AssetPath,
    pub place: Placement,
    pub switches: BTreeSet<String>,
    #[serde(default)]
    pub field: Option<MapSnapshot>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pending_actions: Vec<PendingAction>,
    #[serde(default)]
    pub random_state: Option<u64>,
    #[serde(default)]
    pub origin: Option<SaveOrigin>,
}

/// Identifies the project that wrote a saved game.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SaveOrigin {
    pub name: String,
    /// The path of the project directory or pack.
    pub location: String,
    pub map_signature: MapSignature,
    /// The hashes of the relative paths of all maps. None of these can be the new name of a renamed map.
    pub map_paths: BTreeSet<u32>,
}

/// An `Arrive` action that was queued, and had not run yet, when the game was saved.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PendingAction {
    /// The label of the object or character, for error messages only.
    owner: String,
    /// The action, with paths relative to the project directory.
    action: Action,
}

impl PendingAction {
    pub fn from_triggered(triggered: &TriggeredAction, project_file: &AssetPath) -> Self {
        Self {
            owner: triggered.owner.to_string(),
            action: convert_paths(triggered.action.clone(), |path| project_file.make_relative(path)),
        }
    }

    pub fn into_triggered(self, project_file: &AssetPath) -> TriggeredAction {
        let action = convert_paths(self.action, |path| project_file.resolve(path));
        TriggeredAction { action, owner: Context::Field { path: self.owner }, cell_offset: CellOffset::zero() }
    }
}

fn convert_paths(action: Action, convert: impl Fn(&AssetPath) -> AssetPath) -> Action {
    let mut actions = vec![action];
    actions.visit_paths_mut(&mut |path| *path = convert(path));
    actions.pop().unwrap_or_default()
}
