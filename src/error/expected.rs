//! The expected type or token at the position of a RON parse error.

use crate::message::define_messages;

define_messages! {
    /// The type or token that the format requires.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum Expected {
        Boolean => "a boolean (`true` or `false`)",
        Integer => "an integer",
        IntegerInRange { min: i128, max: i128 } => "an integer from {min} to {max}",
        Number => "a number",
        String => "a string in double quotes",
        Option => "an option (`Some(..)` or `None`)",
        Tuple { length: usize } => "a tuple of length {length} in `(..)`",
        List => "a list in `[..]`",
        Map => "a map in `{{key: value}}`",
        Struct { fields: &'static [&'static str] } => "a struct in `(..)` with the fields ({fields})",
        Variant { names: &'static [&'static str] } => "one of the variants ({names})",
        VariantValues => "a variant with its values in `(..)`",
        FieldName { names: &'static [&'static str] } => "one of the fields ({names})",
        RequiredField { name: &'static str } => "the required field `{name}`",
        Comma => "a comma after this item",
        Colon => "a colon after this key",
        Closing { delimiter: char } => "a closing `{delimiter}`",
    }
}
