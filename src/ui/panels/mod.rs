//! The panels that surround the map canvas.

mod bottom_panels;
mod entity_palette;
mod entity_properties;
mod layers;
mod menu;
mod palette;
mod project;
mod properties;
mod status_bar;
mod tileset_selector;
mod toolbars;
mod welcome;

pub use bottom_panels::show_bottom_panels;
pub use layers::LayersPanel;
pub use menu::show_menu_bar;
pub use palette::Palette;
pub use project::show_project_panel;
pub use properties::show_properties_panel;
pub use status_bar::show_status_bar;
pub use toolbars::{show_import_bar, show_tab_bar, show_toolbar};
pub use welcome::{show_empty_map_hint, show_welcome_screen};
