//! Grid detection internals for the `inspector_training` example. Not part of the public API.

pub use super::grid::ranking::{build_grid, measure_axes, rank_pairs, score_layouts, select_top_layouts};
pub use super::grid::signals::pairs::{ScoredLayout, compute_pair_score, compute_pair_signals};
pub use super::grid::weights::{PairSignal, Signal};
pub use super::tile_stats::extract_cell_image;
