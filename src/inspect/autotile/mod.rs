//! Detection of autotile layouts in sheets made for RPG Maker and other editors.

mod block_detection;
mod candidate;
mod rpg_maker;
mod sampler;
mod seam_cost;
mod sheet_detection;
mod tile_order;

pub use block_detection::detect_block_autotiles;
pub use candidate::{AutotileCandidate, AutotilePart};
pub use sheet_detection::detect_sheet_autotiles;
pub use tile_order::{TILE_ORDERS, TileOrder};
