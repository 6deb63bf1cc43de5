//! Edits of a tileset or character sheet that change no other document.

use std::sync::Arc;

use super::{CharacterSheetEdit, TilesetEdit};
use crate::bitmap::Color;
use crate::edit::UndoLabel;
use crate::model::{Document, Grid};

/// An edit of a tileset or a character sheet.
#[derive(Clone, Debug, PartialEq)]
pub enum SheetEdit {
    SetGrid(Grid),
    SetColorKey(Option<Color>),
    Tileset(TilesetEdit),
    CharacterSheet(CharacterSheetEdit),
}

impl From<TilesetEdit> for SheetEdit {
    fn from(edit: TilesetEdit) -> Self {
        Self::Tileset(edit)
    }
}

impl From<CharacterSheetEdit> for SheetEdit {
    fn from(edit: CharacterSheetEdit) -> Self {
        Self::CharacterSheet(edit)
    }
}

impl SheetEdit {
    pub fn undo_label(&self) -> UndoLabel {
        match self {
            Self::SetGrid(_) | Self::SetColorKey(_) => "step.grid",
            Self::Tileset(edit) => edit.undo_label(),
            Self::CharacterSheet(edit) => edit.undo_label(),
        }
    }

    /// Returns an edited copy of `document`, or `None` if the edit is not defined for its type.
    pub fn apply(self, document: &Document) -> Option<Document> {
        let mut edited = document.clone();
        match (self, &mut edited) {
            (Self::SetGrid(grid), edited) => edited.sheet_mut()?.0.grid = grid,
            (Self::SetColorKey(color_key), edited) => *edited.sheet_mut()?.1 = color_key,
            (Self::Tileset(edit), Document::Tileset(tileset)) => edit.apply(Arc::make_mut(tileset)),
            (Self::CharacterSheet(edit), Document::Character(sheet)) => edit.apply(Arc::make_mut(sheet)),
            (Self::Tileset(_) | Self::CharacterSheet(_), _) => return None,
        }
        Some(edited)
    }
}
