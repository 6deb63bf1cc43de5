//! The diagnostic type, its target and its automatic fix.

use std::fmt;
use std::sync::Arc;

use super::cause::ErrorCause;
use super::kind::{DiagnosticKind, Severity};
use crate::error::Error;
use crate::geometry::CellPoint;
use crate::message::{ENGLISH, Localize, Quoted, Translator, define_messages};
use crate::model::{AssetPath, Assets, Depth, Document, TileId};

/// The element of a file that a diagnostic refers to. All numbers are indices into the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "each variant documents its fields")]
#[non_exhaustive]
pub enum DiagnosticTarget {
    /// The entire file.
    File,
    /// A layer, by index.
    Layer(usize),
    /// An object, by layer index and object index.
    Object { layer: usize, index: usize },
    /// A character, by index.
    Character(usize),
}

/// An error or warning about a project, with its location.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The kind of defect.
    pub kind: DiagnosticKind,
    /// `true` for an error, which breaks part of the game; `false` for a warning.
    pub is_error: bool,
    /// The file that contains the defect.
    pub file: AssetPath,
    /// The element of `file` that contains the defect.
    pub target: DiagnosticTarget,
    /// The cell of the defect, if it has one.
    pub cell: Option<CellPoint>,
    /// The closest existing name, if the unknown name is probably a misspelling.
    pub suggestion: Option<String>,
    /// An automatic fix, if one exists.
    pub fix: Option<Fix>,
}

/// An automatic fix that sets one tile's depth to `Upright`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    /// The path of the tileset.
    pub tileset: AssetPath,
    /// The tile to modify.
    pub tile: TileId,
    /// The offset in pixels from the bottom of the tile's cell down to the base of its structure.
    pub foot: i32,
}

impl Fix {
    /// Returns the path and a fixed copy of the tileset, or `None` if `assets` does not contain it.
    pub fn apply_to(&self, assets: &Assets) -> Option<(AssetPath, Document)> {
        let mut tileset = assets.tileset(&self.tileset)?.clone();
        Arc::make_mut(&mut tileset).update_tile(self.tile, |tile| tile.depth = Depth::Upright { foot: self.foot });
        Some((self.tileset.clone(), Document::Tileset(tileset)))
    }
}

impl Diagnostic {
    /// Creates a diagnostic that targets the entire `file`.
    pub(super) fn new(kind: DiagnosticKind, file: &AssetPath) -> Self {
        let is_error = kind.metadata().severity == Severity::Error;
        Self {
            kind,
            is_error,
            file: file.clone(),
            target: DiagnosticTarget::File,
            cell: None,
            suggestion: None,
            fix: None,
        }
    }

    pub(super) fn with_location(self, target: DiagnosticTarget, cell: impl Into<Option<CellPoint>>) -> Self {
        Self { target, cell: cell.into(), ..self }
    }
}

impl From<ErrorCause> for Diagnostic {
    fn from(cause: ErrorCause) -> Self {
        let file = cause.error().file.clone();
        Self::new(DiagnosticKind::MalformedFile { file_name: file.name(), cause }, &file)
    }
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        ErrorCause::from(error).into()
    }
}

define_messages! {
    /// A suffix of a diagnostic's message.
    enum DiagnosticHint {
        Suggestion { name: Quoted } => "; did you mean {name}?",
        UprightFix { foot: i32 } => "; give it `depth: Upright(foot: {foot})`",
    }
}

/// Formats the message, omitting the file and the cell.
impl Localize for Diagnostic {
    fn localize(&self, translator: Translator<'_>) -> String {
        let suggestion = self.suggestion.as_ref().map(|name| DiagnosticHint::Suggestion { name: name.into() });
        let fix = self.fix.as_ref().map(|fix| DiagnosticHint::UprightFix { foot: fix.foot });
        [self.kind.localize(translator), suggestion.localize(translator), fix.localize(translator)].concat()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.localize(ENGLISH))
    }
}
