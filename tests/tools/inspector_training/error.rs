//! The errors of the training program.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use mapchip::bitmap::DecodeError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: std::io::Error },
    #[error("{}: {source}", path.display())]
    Decode { path: PathBuf, source: DecodeError },
    #[error("{}:{line}: {source}", table.display())]
    Row { table: PathBuf, line: usize, source: Box<Error> },
    #[error("expected at least {expected} columns, found {actual}")]
    TooFewColumns { expected: usize, actual: usize },
    #[error("column {column}: expected an integer in {range:?}, found `{text}`")]
    InvalidInteger { column: usize, text: String, range: RangeInclusive<i32> },
    #[error("color_key: expected #rrggbb or an empty value, found `{text}`")]
    InvalidColorKey { text: String },
    #[error("{}: the grid has no complete cell in the image", path.display())]
    NoCells { path: PathBuf },
    #[error("the tables list no original sheet without stacked tiles")]
    NoOriginalSheets,
    #[error("cross-validation needs at least {expected} sources, but the tables list {actual}")]
    TooFewSources { expected: usize, actual: usize },
    #[error("the first guess is correct for {correct_count} of {sheet_count} sheets; expected at least {min_percent}%")]
    LowAccuracy { correct_count: usize, sheet_count: usize, min_percent: usize },
    #[error("weights.rs: expected {expected} weights, found {actual}")]
    WeightCountMismatch { expected: usize, actual: usize },
}
