//! Tests that run the `mapchip` program.

mod convert;
mod depth_scenes;
mod interrupted_writes;
mod logging;
mod overwrite_matrix;
mod overwrite_recognition;
mod play;
