//! A file error that is nested in a diagnostic.

use std::sync::Arc;
use std::{fmt, mem};

use crate::error::Error;
use crate::message::{ENGLISH, Localize, Translator, define_messages};

define_messages! {
    enum TextPosition {
        LineColumn { line: usize, column: usize } => "line {line}, column {column}",
    }
}

/// The file error that caused a diagnostic. Its message omits the path, which the diagnostic gives.
#[derive(Clone, Debug)]
pub struct ErrorCause(Arc<Error>);

impl ErrorCause {
    /// Returns the underlying error.
    pub fn error(&self) -> &Error {
        &self.0
    }
}

impl From<Error> for ErrorCause {
    fn from(error: Error) -> Self {
        Self(Arc::new(error))
    }
}

/// Compares the file, the location and the variant of the kind, since the `io::Error` in a kind has no equality.
impl PartialEq for ErrorCause {
    fn eq(&self, other: &Self) -> bool {
        let (left, right) = (self.error(), other.error());
        left.file == right.file
            && left.location == right.location
            && mem::discriminant(&*left.kind) == mem::discriminant(&*right.kind)
    }
}

impl Eq for ErrorCause {}

impl Localize for ErrorCause {
    fn localize(&self, translator: Translator<'_>) -> String {
        let Error { location, kind, .. } = self.error();
        let mut parts = Vec::new();
        if let Some((line, column)) = location.position {
            parts.push(TextPosition::LineColumn { line, column }.localize(translator));
        }
        if let Some(context) = &location.context {
            parts.push(context.localize(translator));
        }
        parts.push(kind.localize(translator));
        parts.join(": ")
    }
}

impl fmt::Display for ErrorCause {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.localize(ENGLISH))
    }
}
