//! The flat format: one fully resolved RON or JSON file that a game deserializes into plain structs.

mod atlas;
mod builder;
mod grid_writer;
mod grids;
mod passage;
mod schema;
mod writer;

pub use writer::export_flat;
