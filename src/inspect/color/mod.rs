//! Colour analysis: palette statistics and colour key detection.

pub(super) mod key_detection;
pub(super) mod key_effects;
pub(super) mod palette;
