//! Typed messages: errors, warnings and diagnostics that are enums with fields.
//!
//! The `define_messages!` macro gives each variant an English template, which `Display` uses, and a key. The editor looks the
//! key up in its translation files and fills in the same fields.

use std::any::Any;
use std::borrow::Cow;
use std::cell::Cell;
use std::path::PathBuf;
use std::sync::Arc;
use std::{fmt, io};

/// Returns the translation of a key, or `None` to use the English template.
pub type Translator<'a> = &'a dyn Fn(&str) -> Option<Cow<'static, str>>;

/// The translator that leaves every message in English.
pub const ENGLISH: Translator<'static> = &|_| None;

/// A message, or a value that a message contains.
pub trait Localize {
    /// Formats `self` in the language of `translator`. Names, paths and numbers are never translated.
    fn localize(&self, translator: Translator<'_>) -> String;
}

/// Defines an enum of messages, and implements `Display` and [`Localize`] for it.
///
/// A variant's key is `Enum.Variant`. Its template names each field as `{field}`, which the compiler checks, and is
/// also its documentation. Every field implements [`Localize`]. A variant `Name(Inner),` wraps another message and has
/// no text of its own; such variants come last, after `@wraps`, and each gets a `From` implementation.
macro_rules! define_messages {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident {
            $($(#[doc = $doc:literal])* $variant:ident $({ $($field:ident: $type:ty),* $(,)? })? => $template:literal,)*
            $(@wraps $($(#[$wrapper_attribute:meta])* $wrapper:ident($inner:ty),)*)?
        }
    ) => {
        $(#[$attribute])*
        #[allow(missing_docs, reason = "a variant's template documents its fields")]
        $visibility enum $name {
            $($(#[doc = $doc])* #[doc = concat!("\n\nMessage: ``", $template, " ``")] $variant $({ $($field: $type),* })?,)*
            $($($(#[$wrapper_attribute])* $wrapper($inner),)*)?
        }

        impl $crate::message::Localize for $name {
            fn localize(&self, translator: $crate::message::Translator<'_>) -> String {
                match self {
                    $(Self::$variant $({ $($field),* })? => {
                        $($(let $field = $crate::message::Localize::localize($field, translator);)*)?
                        match translator(concat!(stringify!($name), ".", stringify!($variant))) {
                            Some(template) => {
                                $crate::message::fill_template(&template, &[$($((stringify!($field), &$field)),*)?])
                            }
                            None => format!($template $($(, $field = $field)*)?),
                        }
                    })*
                    $($(Self::$wrapper(inner) => $crate::message::Localize::localize(inner, translator),)*)?
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str(&$crate::message::Localize::localize(self, $crate::message::ENGLISH))
            }
        }

        $($(impl From<$inner> for $name {
            fn from(inner: $inner) -> Self {
                Self::$wrapper(inner)
            }
        })*)?
    };
}
pub(crate) use define_messages;

/// Implements [`Localize`] with `Display`, for types that read the same in every language.
macro_rules! localize_with_display {
    ($($type:ty),* $(,)?) => {$(
        impl $crate::message::Localize for $type {
            fn localize(&self, _: $crate::message::Translator<'_>) -> String {
                self.to_string()
            }
        }
    )*};
}
pub(crate) use localize_with_display;

localize_with_display!(str, String, char, bool, u8, u16, u32, u64, usize, i32, i64, i128, f32, f64);

/// Replaces each `{name}` in `template` with its value from `arguments`. Braces inside values are left alone.
pub fn fill_template(template: &str, arguments: &[(&str, &str)]) -> String {
    let mut text = String::new();
    let mut rest = template;
    while let Some((before, after)) = rest.split_once('{') {
        text.push_str(before);
        let argument =
            arguments.iter().find_map(|(name, value)| Some((*value, after.strip_prefix(name)?.strip_prefix('}')?)));
        let (value, remainder) = argument.unwrap_or(("{", after));
        text.push_str(value);
        rest = remainder;
    }
    text + rest
}

/// A value that is shown in double quotes, with control characters escaped: a name that the user chose.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Quoted(pub String);

impl<T: AsRef<str>> From<T> for Quoted {
    fn from(text: T) -> Self {
        Self(text.as_ref().to_owned())
    }
}

impl fmt::Display for Quoted {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}", self.0)
    }
}

localize_with_display!(Quoted);

impl Localize for PathBuf {
    fn localize(&self, _: Translator<'_>) -> String {
        self.display().to_string()
    }
}

/// A message that an [`io::Error`] carries.
struct IoErrorPayload(Box<dyn Localize + Send + Sync>);

impl fmt::Display for IoErrorPayload {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.localize(ENGLISH))
    }
}

impl fmt::Debug for IoErrorPayload {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for IoErrorPayload {}

/// Creates an I/O error of `kind` whose `message` can still be translated.
pub(crate) fn create_io_error(kind: io::ErrorKind, message: impl Localize + Send + Sync + 'static) -> io::Error {
    io::Error::new(kind, IoErrorPayload(Box::new(message)))
}

thread_local! {
    /// The last error passed to [`record_serde_error`]. Serde's error types keep only the text of a custom error.
    static SERDE_ERROR: Cell<Option<Box<dyn Any>>> = const { Cell::new(None) };
}

/// Records `error` for [`capture_serde_error`], and returns it to be passed to serde's `Error::custom`.
pub(crate) fn record_serde_error<T: Any + Clone>(error: T) -> T {
    SERDE_ERROR.set(Some(Box::new(error.clone())));
    error
}

/// Calls `run`, and returns its result with the last error that it recorded on this thread.
pub(crate) fn capture_serde_error<T>(run: impl FnOnce() -> T) -> (T, Option<Box<dyn Any>>) {
    SERDE_ERROR.set(None);
    let result = run();
    (result, SERDE_ERROR.take())
}

/// An operating system error is translated by its kind, as in `IoError.NotFound`, and one from `create_io_error` by its
/// message. Any other keeps its own text.
impl Localize for io::Error {
    fn localize(&self, translator: Translator<'_>) -> String {
        if let Some(IoErrorPayload(message)) = self.get_ref().and_then(|payload| payload.downcast_ref()) {
            return message.localize(translator);
        }
        let translation = self.get_ref().is_none().then(|| translator(&format!("IoError.{:?}", self.kind()))).flatten();
        translation.map_or_else(|| self.to_string(), Cow::into_owned)
    }
}

impl<A: Localize, B: Localize> Localize for (A, B) {
    fn localize(&self, translator: Translator<'_>) -> String {
        format!("({}, {})", self.0.localize(translator), self.1.localize(translator))
    }
}

impl<T: Localize> Localize for Vec<T> {
    fn localize(&self, translator: Translator<'_>) -> String {
        self.as_slice().localize(translator)
    }
}

impl<T: Localize> Localize for [T] {
    fn localize(&self, translator: Translator<'_>) -> String {
        let separator = translator("List.Separator").unwrap_or(Cow::Borrowed(", "));
        self.iter().map(|item| item.localize(translator)).collect::<Vec<_>>().join(&separator)
    }
}

impl<T: Localize> Localize for Option<T> {
    fn localize(&self, translator: Translator<'_>) -> String {
        self.as_ref().map_or_default(|value| value.localize(translator))
    }
}

impl<T: Localize + ?Sized> Localize for &T {
    fn localize(&self, translator: Translator<'_>) -> String {
        T::localize(self, translator)
    }
}

impl<T: Localize + ?Sized> Localize for Box<T> {
    fn localize(&self, translator: Translator<'_>) -> String {
        T::localize(self, translator)
    }
}

impl<T: Localize + ?Sized> Localize for Arc<T> {
    fn localize(&self, translator: Translator<'_>) -> String {
        T::localize(self, translator)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    define_messages! {
        #[derive(Debug)]
        enum Inner {
            Empty => "the file is empty",
        }
    }

    define_messages! {
        #[derive(Debug)]
        enum Outer {
            /// Extra documentation.
            InLayer { name: Quoted, source: Inner } => "layer {name}: {source}",
            @wraps
            Inner(Inner),
        }
    }

    fn translate(key: &str) -> Option<Cow<'static, str>> {
        match key {
            "Inner.Empty" => Some("空です".into()),
            "Outer.InLayer" => Some("{source} ({name}) {other}".into()),
            _ => None,
        }
    }

    #[test]
    fn display_uses_english_template() {
        let message = Outer::InLayer { name: "a".into(), source: Inner::Empty };
        assert_eq!(message.to_string(), "layer \"a\": the file is empty");
    }

    #[test]
    fn localize_translates_nested_messages_but_not_names() {
        let message = Outer::InLayer { name: "{source}".into(), source: Inner::Empty };
        assert_eq!(message.localize(&translate), "空です (\"{source}\") {other}");
    }

    #[test]
    fn wrapper_variant_delegates_to_inner_message() {
        assert_eq!(Outer::from(Inner::Empty).localize(&translate), "空です");
    }
}
