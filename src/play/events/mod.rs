//! Action triggers and the areas that activate them.

pub(super) mod trigger;
pub(super) mod trigger_area;
