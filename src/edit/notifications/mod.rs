//! What the editor tells or asks the user: status messages, problems and prompts.

pub(super) mod problem;
pub(super) mod state;
pub(super) mod status;
