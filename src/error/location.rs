//! The location of an error within a file.

use crate::message::{Localize, Quoted, Translator, define_messages};
use crate::model::TileId;

/// A location in a file. The default refers to the entire file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The 1-based line and column.
    pub position: Option<(usize, usize)>,
    /// A description of the item, such as `layer "grass", cell (3, 0)`.
    pub context: Option<Context>,
}

impl Location {
    /// Creates a location from a 1-based `line` and `column`.
    pub(crate) fn from_position(line: usize, column: usize) -> Self {
        Self { position: Some((line, column)), context: None }
    }

    /// Creates a location from a description of the item.
    pub(crate) fn from_context(context: impl Into<Context>) -> Self {
        Self { position: None, context: Some(context.into()) }
    }

    /// Sets the position to the start of `span`, if it is a subslice of `text`.
    pub(crate) fn with_span(self, text: &str, span: &str) -> Self {
        let prefix = span.as_ptr().addr().checked_sub(text.as_ptr().addr()).and_then(|length| text.get(..length));
        let position = prefix
            .map(|prefix| (prefix.split('\n').count(), prefix.chars().rev().take_while(|&ch| ch != '\n').count() + 1));
        Self { position, ..self }
    }
}

impl Localize for Location {
    fn localize(&self, translator: Translator<'_>) -> String {
        let position = self.position.map_or_default(|(line, column)| format!(":{line}:{column}"));
        let context = self.context.as_ref().map_or_default(|context| format!(": {}", context.localize(translator)));
        position + &context
    }
}

define_messages! {
    /// The part of a document that an error is in.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum Context {
        Layer { name: Quoted } => "layer {name}",
        Field { path: String } => "{path}",
        Cell { x: i64, y: i64 } => "cell ({x}, {y})",
        Object { id: Quoted } => "object {id}",
        Tileset { name: Quoted } => "tileset {name}",
        Character { name: Quoted } => "character {name}",
        Stamp { name: Quoted } => "stamp {name}",
        SheetTile { tile: TileId } => "tile {tile}",
        Walk { facing: String } => "walk {facing}",
        /// A call by the game's own code, such as `World::go`.
        GameCode => "the game's code",
        Nested { parent: Box<Context>, child: Box<Context> } => "{parent}, {child}",
        @wraps
        /// The object or character that owns an action.
        Entity(crate::model::EntityLabel),
        /// A part of a Tiled or LDtk file.
        Import(super::ImportLocation),
    }
}

impl Context {
    /// Creates the context of the field at `path`, which is spelled as in the file.
    pub(crate) fn from_field(path: &str) -> Self {
        Self::Field { path: path.to_owned() }
    }

    /// Returns the context of `child` within `self`.
    pub(crate) fn with_child(self, child: Self) -> Self {
        Self::Nested { parent: Box::new(self), child: Box::new(child) }
    }
}
