//! Embeds preformatted RON in a serialized value, so that parts of one file can have different layouts.
//!
//! A `RawValue` of the text itself would parse every row again, with a recursion limit that is too low for custom
//! properties. A [`Fragment`] serializes a short placeholder instead, and [`FragmentWriter`] writes the text in its place.

use std::cell::Cell;
use std::fmt;
use std::sync::Arc;

use ron::value::RawValue;
use serde::ser::Error;
use serde::{Serialize, Serializer};

const PLACEHOLDER: &str = "()";

thread_local! {
    /// The fragment whose placeholder is being serialized. Serde has no other channel from a value to the writer.
    static PENDING_FRAGMENT: Cell<Option<Fragment>> = const { Cell::new(None) };
}

/// RON text that is written verbatim. Serialization fails unless the output is a [`FragmentWriter`].
#[derive(Clone)]
pub struct Fragment(Arc<String>);

impl Fragment {
    pub fn new(text: String) -> Self {
        Self(Arc::new(text))
    }
}

impl Serialize for Fragment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let placeholder = RawValue::from_ron(PLACEHOLDER).map_err(S::Error::custom)?;
        PENDING_FRAGMENT.set(Some(self.clone()));
        let result = placeholder.serialize(serializer);
        match PENDING_FRAGMENT.take() {
            Some(_) => result.and(Err(S::Error::custom("the writer did not replace the placeholder of a fragment"))),
            None => result,
        }
    }
}

/// Appends to a string, replacing the placeholder of each [`Fragment`] with its text.
pub struct FragmentWriter<'a>(pub &'a mut String);

impl fmt::Write for FragmentWriter<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if text == PLACEHOLDER
            && let Some(fragment) = PENDING_FRAGMENT.take()
        {
            self.0.push_str(&fragment.0);
        } else {
            self.0.push_str(text);
        }
        Ok(())
    }

    fn write_char(&mut self, ch: char) -> fmt::Result {
        self.0.push(ch);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writer_replaces_only_fragment_placeholders() {
        let value = ((), Fragment::new("[1,  2]".into()), PLACEHOLDER, Fragment::new(PLACEHOLDER.into()));
        let mut text = String::new();
        ron::ser::to_writer(FragmentWriter(&mut text), &value).unwrap();
        assert_eq!(text, r#"((),[1,  2],"()",())"#);
    }

    #[test]
    fn serialization_fails_without_fragment_writer() {
        assert!(ron::to_string(&Fragment::new("1".into())).is_err());
    }
}
