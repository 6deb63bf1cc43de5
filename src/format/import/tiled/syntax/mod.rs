//! Parses Tiled's XML and JSON into one element tree.

pub mod element;
pub mod json;
pub mod parser;
pub mod xml;
