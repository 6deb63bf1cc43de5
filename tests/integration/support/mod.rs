//! Helpers that several test modules share.

#[cfg(feature = "editor")]
pub mod desktop;
pub mod documents;
pub mod files;
pub mod game;
pub mod images;
pub mod interchange;
pub mod memory;
pub mod program;
pub mod property;
pub mod workspace;
