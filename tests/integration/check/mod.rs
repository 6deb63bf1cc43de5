//! Tests of `mapchip::check`.

mod diagnostics;
mod logic;
mod memory;
