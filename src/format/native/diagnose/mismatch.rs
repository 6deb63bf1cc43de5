//! The error type of the diagnostic deserializer.

use std::fmt::Display;
use std::ops::Range;

use crate::error::Expected;

#[derive(Debug, thiserror::Error)]
#[error("{expected:?} at {tokens:?}")]
pub struct Mismatch {
    /// The indices of the offending tokens. `None` until the error reaches the node that caused it.
    pub tokens: Option<Range<usize>>,
    /// `None` if the value has the right type and fails validation, which has its own message.
    pub expected: Option<Expected>,
}

impl Mismatch {
    pub fn new(tokens: &Range<usize>, expected: Expected) -> Self {
        Self { tokens: Some(tokens.clone()), expected: Some(expected) }
    }

    /// Sets the position to `tokens` unless the error has one.
    pub fn with_default_span(self, tokens: &Range<usize>) -> Self {
        Self { tokens: self.tokens.or(Some(tokens.clone())), ..self }
    }
}

impl serde::de::Error for Mismatch {
    fn custom<T: Display>(_: T) -> Self {
        Self { tokens: None, expected: None }
    }

    fn unknown_variant(_: &str, names: &'static [&'static str]) -> Self {
        Self { tokens: None, expected: Some(Expected::Variant { names }) }
    }

    fn unknown_field(_: &str, names: &'static [&'static str]) -> Self {
        Self { tokens: None, expected: Some(Expected::FieldName { names }) }
    }

    fn missing_field(name: &'static str) -> Self {
        Self { tokens: None, expected: Some(Expected::RequiredField { name }) }
    }
}
