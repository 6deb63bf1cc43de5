//! Checks of the layer and cell count limits, shared by all file formats.

use crate::model::limits::{self, MAX_LAYERS, MAX_PAINTED_CELLS, OutOfRange, Quantity};

pub fn check_layer_count(count: usize) -> Result<(), OutOfRange> {
    limits::check_range(Quantity::LayerCount, [count as f64], 0..=MAX_LAYERS as i32)
}

/// Returns an error if `count` exceeds `MAX_PAINTED_CELLS`. It is a float because the counts that a file declares may
/// overflow any integer type.
pub fn check_painted_cell_count(count: f64) -> Result<(), OutOfRange> {
    limits::check_range(Quantity::PaintedCellCount, [count], 0..=MAX_PAINTED_CELLS as i32)
}
