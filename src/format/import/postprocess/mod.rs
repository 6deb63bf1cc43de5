//! Post-processing that makes an imported map playable: layer roles and collision.

mod collision;
mod keywords;
mod roles;

pub use collision::{CollisionCandidate, CollisionSource, apply_collision, find_collision_candidates};
pub use roles::{apply_roles, infer_roles};
