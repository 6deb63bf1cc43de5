//! Lenient JSON parsing for hand-edited files.

use serde_json::error::Category;

use crate::error::{Error, ImportError, Location};
use crate::format::native::downcast_error;
use crate::message::capture_serde_error;
use crate::model::AssetPath;

/// Calls `parse` on `text`, the contents of `path`. Comments and trailing commas are ignored.
pub fn parse_lenient_json<T>(
    path: &AssetPath,
    text: &str,
    parse: impl Fn(&str) -> serde_json::Result<T>,
) -> Result<T, Error> {
    // The text is copied only after a syntax error. Stripped bytes become spaces, so positions are unchanged.
    let retry_without_comments = |error: serde_json::Error| {
        let mut stripped = text.to_owned();
        if error.is_syntax() && json_strip_comments::strip(&mut stripped).is_ok() {
            parse(&stripped)
        } else {
            Err(error)
        }
    };
    let (result, recorded_error) = capture_serde_error(|| parse(text).or_else(retry_without_comments));
    result.map_err(|error| {
        let message = error.to_string();
        let reason = message.rsplit_once(" at line ").map_or(&*message, |(reason, _)| reason).to_owned();
        let kind = match error.classify() {
            Category::Eof => ImportError::TruncatedJson { reason }.into(),
            Category::Syntax | Category::Io => ImportError::InvalidJson { reason }.into(),
            Category::Data if let Some(kind) = recorded_error.as_deref().and_then(downcast_error) => kind,
            Category::Data => ImportError::JsonSchemaMismatch { reason }.into(),
        };
        Error::with_location(path, Location::from_position(error.line(), error.column().max(1)), kind)
            .or_merge_conflict(text)
    })
}
