//! Transfers the comments of a hand-edited RON file to the text that replaces it.
//!
//! The model has no comments. Both texts are parsed into syntax trees, their items are matched, and each comment is
//! inserted beside the counterpart of the token that it was attached to.

mod anchors;
mod matching;
mod output;
mod transfer;

#[cfg(feature = "import")]
pub use transfer::merge_comments;
pub use transfer::{restore_comments, transfer_comments};
