//! The run-length text encoding of layer cells.

pub(super) mod rows;
pub(super) mod tokenizer;
