//! Headless UI tests, which find widgets by their accessible names and need no display or GPU.

mod dialogs;
mod driver;
mod field_focus;
mod fuzz;
mod layout;
mod localization;
mod panels;
mod play_overlays;
mod playtest;
mod project;
mod recovery;
mod relocation;
mod sheet_editor;
mod translation;
mod tutorial;
