//! Imports Tiled layers: groups, settings, cell data and objects.

mod decoder;
pub(super) mod gid_layer;
pub mod groups;
pub(super) mod objects;
pub(super) mod promoted_objects;
pub(super) mod reader;
pub mod rules;
pub mod settings;
pub mod shape;
