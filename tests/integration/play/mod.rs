//! Tests of `mapchip::play`.

mod actions;
mod movement;
mod passage;
mod rendering;
mod save_storage;
mod saved_games;
mod scenes;
