//! A lexer and an error-tolerant syntax tree for RON text.

pub mod lexer;
pub mod tree;
