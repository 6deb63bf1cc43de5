//! Operations on the active map.

pub(super) mod clipboard;
pub(super) mod doors;
pub(super) mod layer_selection;
pub(super) mod layers;
pub(super) mod map_edit;
pub(super) mod navigation;
pub(super) mod operations;
pub(super) mod tilesets;
pub(super) mod tool_commands;
pub(super) mod tool_input;
