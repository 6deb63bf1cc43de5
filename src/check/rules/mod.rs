//! The individual checks. Each produces diagnostics for one class of defect.

pub(super) mod actions;
pub(super) mod assets;
mod doors;
pub(super) mod ground_gaps;
pub(super) mod links;
pub(super) mod occlusion;
pub(super) mod placement;
pub(super) mod reachability;
pub(super) mod settings;
pub(super) mod switches;
