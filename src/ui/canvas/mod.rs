//! The map canvas, and the camera and rendering code that it shares with the palette and the sheet editor.

mod camera;
mod debug_overlays;
mod draw_order;
mod edit_overlays;
mod game_view;
mod map_canvas;
mod minimap;
mod scroll_bars;
mod sheet_view;
mod surface;
mod view_transform;
mod world_view;

pub use camera::Camera;
pub use game_view::{GameView, compute_game_transform, read_controls};
pub use map_canvas::{MapCanvas, is_game_key};
pub use scroll_bars::show_scroll_bars;
pub use sheet_view::SheetView;
pub use surface::{CanvasBackground, Gpu, Surface};
pub use view_transform::ViewTransform;
pub use world_view::WorldView;
