//! Tests of `mapchip::export`.

mod flat;
mod image;
mod memory;
mod tiled;
mod tiled_round_trip;
