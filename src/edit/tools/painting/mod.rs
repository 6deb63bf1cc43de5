//! Painting tools: brushes, inks, shapes, scattering and terrain pinning.

pub(super) mod brush;
pub(super) mod ink;
pub(super) mod paint_gesture;
pub(super) mod scatter;
pub(super) mod terrain_pin;
