//! Editing of tilesets and character sheets: analysis, tile properties, joining and preview.

mod analysis;
mod character_sheet_edit;
mod detection;
mod grid_drag;
mod map_update;
pub(super) mod operations;
mod presets;
mod preview;
mod reshape;
mod sheet_edit;
#[cfg(test)]
mod tests;
mod tile_properties;
mod tileset_edit;

pub use analysis::{SheetAnalysis, SheetAnalyzer, inspect_image};
pub use character_sheet_edit::{CharacterSheetEdit, WalkDirection};
pub use detection::{create_sheet_document, detect_sheet_kind, downscale_sheet};
pub use grid_drag::GridDrag;
pub use presets::CharacterPreset;
pub use preview::SheetPreview;
pub use reshape::{ReshapeOperation, reshape_tileset};
pub use sheet_edit::SheetEdit;
pub use tile_properties::TilePropertyEdit;
pub use tileset_edit::{MAX_FOOT_OFFSET, TilesetEdit};
