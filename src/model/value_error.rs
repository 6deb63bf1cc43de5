//! Errors from the serde implementations of model types.

use std::path::PathBuf;

use crate::bitmap::ParseColorError;
use crate::message::define_messages;

define_messages! {
    /// The reason that a value cannot be read from or written to a file.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum ValueError {
        NotANumber => "NaN is not a number",
        DuplicateKey { key: String } => "the key {key} appears twice",
        NestingTooDeep { max_depth: usize } => "the nesting is deeper than the limit of {max_depth} levels",
        InvalidFlip => "flips are the letters h, v and d, in that order",
        NonUnicodePath { path: PathBuf } => "the path {path} is not Unicode",
        @wraps
        /// A colour is malformed.
        Color(ParseColorError),
    }
}

impl std::error::Error for ValueError {}
