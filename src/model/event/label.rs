//! The label of an object or a character in error messages.

use crate::message::{Quoted, define_messages};

define_messages! {
    /// Identifies an object or a character in a message.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum EntityLabel {
        Object { name: Quoted } => "object {name}",
        /// `x` and `y` are formatted pixel coordinates.
        UnnamedObject { x: String, y: String } => "the object at ({x}, {y})",
        Character { name: Quoted } => "character {name}",
    }
}
