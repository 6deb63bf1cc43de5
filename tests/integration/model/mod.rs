//! Tests of `mapchip::model`.

mod auto_layer;
mod autotile;
mod map_operations;
mod preset_passability;
mod rule_strategies;
