//! Map editing tools. A tool converts pointer events to a pending edit, which is both previewed and committed.

mod cost;
mod entities;
mod gesture;
mod hit_test;
mod layer_access;
mod painting;
mod pointer_input;
mod selection;
mod state;
#[cfg(test)]
mod tests;
mod types;

pub use entities::drag::{Placement, compute_handle_positions};
pub use layer_access::{require_editable_layer, require_paintable_layer};
pub use painting::brush::Brush;
pub use painting::scatter::ScatterOptions;
pub use painting::terrain_pin::toggle_terrain_pins;
pub use selection::cell_selection::CellSelection;
pub use selection::clip::Clip;
pub use selection::select_tool::SelectionMode;
pub use state::{Tool, Tools};
pub use types::{GestureKind, PendingEdit, PointerEvent, PressKind, ToolContext, ToolOutcome};
