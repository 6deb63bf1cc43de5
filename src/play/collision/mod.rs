//! Collision queries: cell passability, steps between cells and the search for a walkable position.

pub(super) mod collision_map;
pub(super) mod passability;
pub(super) mod spawn_search;
