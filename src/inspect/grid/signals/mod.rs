//! The signals that score grid layouts, and their feature extractors.

pub(super) mod borders;
mod extrusion;
pub(super) mod layout;
pub(in crate::inspect) mod pairs;
