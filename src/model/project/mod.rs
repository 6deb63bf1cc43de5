//! Project-wide data: settings, object types and stamps.

pub(super) mod config;
pub(super) mod object_type;
pub(super) mod settings;
pub(super) mod stamps;
