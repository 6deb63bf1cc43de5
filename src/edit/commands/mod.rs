//! Actions and commands: their definitions, availability and outcomes. `Editor` dispatches them.

pub(super) mod action;
pub(super) mod availability;
pub(super) mod command;
pub(super) mod outcome;
