//! Characters, and the actions that objects and characters trigger.

pub(super) mod action;
pub(super) mod character;
pub(super) mod direction;
pub(super) mod label;
