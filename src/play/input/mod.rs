//! Player input: button state, key bindings, gamepads and recordings.

#[cfg(feature = "gamepad")]
pub(super) mod gamepad;
pub(super) mod keys;
pub(super) mod recording;
pub(super) mod state;
