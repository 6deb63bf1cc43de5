//! The editor and player windows. Panels read the editor and dispatch actions; they never modify a document.

mod app;
mod canvas;
mod dialogs;
mod file_dialog;
mod focus;
mod forms;
mod launch;
mod layout;
mod pages;
mod panels;
mod player;
mod sheet_editor;
mod shortcuts;
#[cfg(test)]
mod tests;
mod theme;
mod thumbnails;
mod translation;
mod widgets;

pub use app::App;
pub use canvas::Gpu;
pub use launch::run_editor;
pub use player::run_player;
