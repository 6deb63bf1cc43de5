//! Documented limits on sizes and coordinates. Within them, map pixel arithmetic cannot overflow an `i32`.

use std::ops::RangeInclusive;

pub use super::quantity::Quantity;
use crate::message::define_messages;

/// The side length of a map, in cells.
pub const MAP_SIDE: RangeInclusive<i32> = 1..=8192;
/// The side length of a map cell, in pixels.
pub const TILE_SIDE: RangeInclusive<i32> = 1..=4096;
/// The side length of a sheet cell in pixels, and of a multi-cell tile in cells.
pub const SHEET_SIDE: RangeInclusive<i32> = 1..=32768;
/// A sheet's spacing or margin, in pixels.
pub const GAP: RangeInclusive<i32> = 0..=32768;
/// Any offset, nudge, lift or foot line, and the position of a region or object, in pixels.
pub const OFFSET: RangeInclusive<i32> = -(1 << 26)..=1 << 26;
/// The column or row of a character, which may be outside the map.
pub const CELL_COORDINATE: RangeInclusive<i32> = -16384..=16384;
/// The side length of a tile object, in pixels.
pub const TILE_OBJECT_SIDE: RangeInclusive<i32> = 0..=8192;
/// The side length of the game screen, in pixels.
pub const SCREEN_SIDE: RangeInclusive<i32> = 16..=8192;
/// The game's font size, in pixels per em.
pub const FONT_SIZE: RangeInclusive<i32> = 4..=256;
/// The duration of a one-cell step, in ticks.
pub const STEP_TICKS: RangeInclusive<i32> = 1..=600;
/// The probability of an auto-layer rule.
pub const CHANCE: RangeInclusive<i32> = 0..=1;
/// The side length of a saved stamp, in cells.
pub const STAMP_SIDE: RangeInclusive<i32> = 1..=1024;
/// The maximum total number of non-empty cells in a project's stamps.
pub const MAX_STAMP_CELLS: i32 = 1 << 22;
/// The maximum number of layers in a map.
pub const MAX_LAYERS: usize = 256;
/// The maximum number of non-empty cells in a map.
pub const MAX_PAINTED_CELLS: usize = 1 << 28;
/// The maximum nesting depth in a file.
pub const MAX_NESTING: usize = 64;

define_messages! {
    /// The error for a value outside its allowed range.
    #[derive(Clone, Debug, PartialEq)]
    #[non_exhaustive]
    pub enum OutOfRange {
        Value { quantity: Quantity, min: i32, max: i32, value: f64 } =>
            "{quantity} must be from {min} to {max}, not {value}",
    }
}

impl std::error::Error for OutOfRange {}

/// Checks that all `values` are within `range`. `quantity` names them in the error message.
///
/// # Errors
///
/// Returns an error if any value is outside `range`.
pub fn check_range<T: Into<f64>>(
    quantity: Quantity,
    values: impl IntoIterator<Item = T>,
    range: RangeInclusive<i32>,
) -> Result<(), OutOfRange> {
    let allowed = f64::from(*range.start())..=f64::from(*range.end());
    match values.into_iter().map(Into::into).find(|value| !allowed.contains(value)) {
        Some(value) => Err(OutOfRange::Value { quantity, min: *range.start(), max: *range.end(), value }),
        None => Ok(()),
    }
}
