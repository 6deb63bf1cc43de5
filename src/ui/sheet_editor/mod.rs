//! The sheet editor: the tab for setting the grid and properties of a tileset or character sheet.

mod analysis;
mod character_form;
mod gestures;
mod grid_form;
mod guides;
mod overlays;
mod state;
mod suggestions;
mod tab;
mod tile_form;
mod toolbar;

pub use tab::SheetEditor;
