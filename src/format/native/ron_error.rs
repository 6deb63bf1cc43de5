//! Converts the errors of the `ron` crate to error kinds.

use std::any::Any;

use crate::bitmap::ParseColorError;
use crate::error::{ErrorKind, Expected, FormatError};
use crate::model::ValueError;
use crate::model::limits::{MAX_NESTING, OutOfRange};

/// Returns the kind of `error`. `recorded_error` is the typed value of a custom error, of which `ron` keeps only text.
pub fn convert_ron_error(error: ron::Error, recorded_error: Option<Box<dyn Any>>) -> ErrorKind {
    let create_syntax_error = |expected| FormatError::Syntax { expected };
    let error = match error {
        ron::Error::Message(_) if let Some(kind) = recorded_error.as_deref().and_then(downcast_error) => return kind,
        ron::Error::ExceededRecursionLimit => return ValueError::NestingTooDeep { max_depth: MAX_NESTING }.into(),
        ron::Error::Eof => FormatError::UnexpectedEnd,
        ron::Error::UnclosedBlockComment => FormatError::UnclosedComment,
        ron::Error::TrailingCharacters => FormatError::TrailingCharacters,
        ron::Error::InvalidEscape(_) => FormatError::InvalidEscape,
        ron::Error::DuplicateStructField { field, .. } => FormatError::DuplicateField { name: field },
        ron::Error::ExpectedDifferentStructName { expected, found } => FormatError::WrongStructName { expected, found },
        ron::Error::ExpectedBoolean => create_syntax_error(Expected::Boolean),
        ron::Error::ExpectedInteger => create_syntax_error(Expected::Integer),
        ron::Error::ExpectedFloat => create_syntax_error(Expected::Number),
        ron::Error::ExpectedString => create_syntax_error(Expected::String),
        ron::Error::ExpectedOption => create_syntax_error(Expected::Option),
        ron::Error::ExpectedArray => create_syntax_error(Expected::List),
        ron::Error::ExpectedMap => create_syntax_error(Expected::Map),
        ron::Error::ExpectedComma => create_syntax_error(Expected::Comma),
        ron::Error::ExpectedMapColon => create_syntax_error(Expected::Colon),
        ron::Error::ExpectedStringEnd => create_syntax_error(Expected::Closing { delimiter: '"' }),
        ron::Error::ExpectedArrayEnd => create_syntax_error(Expected::Closing { delimiter: ']' }),
        ron::Error::ExpectedMapEnd => create_syntax_error(Expected::Closing { delimiter: '}' }),
        ron::Error::ExpectedOptionEnd | ron::Error::ExpectedStructLikeEnd => {
            create_syntax_error(Expected::Closing { delimiter: ')' })
        }
        ron::Error::MissingStructField { field, .. } => create_syntax_error(Expected::RequiredField { name: field }),
        ron::Error::NoSuchStructField { expected, .. } => create_syntax_error(Expected::FieldName { names: expected }),
        ron::Error::NoSuchEnumVariant { expected, .. } => create_syntax_error(Expected::Variant { names: expected }),
        other => FormatError::Ron { reason: other.to_string() },
    };
    error.into()
}

/// Returns the kind of an `error` from `capture_serde_error`, or `None` if its type is unknown.
pub fn downcast_error(error: &dyn Any) -> Option<ErrorKind> {
    if let Some(error) = error.downcast_ref::<OutOfRange>() {
        return Some(error.clone().into());
    }
    if let Some(error) = error.downcast_ref::<ParseColorError>() {
        return Some(ValueError::from(error.clone()).into());
    }
    error.downcast_ref::<ValueError>().map(|error| error.clone().into())
}
