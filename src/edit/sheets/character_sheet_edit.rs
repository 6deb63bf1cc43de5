//! Edits of a character sheet's frames and appearance.

use std::collections::BTreeMap;

use super::CharacterPreset;
use crate::bitmap::Color;
use crate::edit::UndoLabel;
use crate::geometry::PixelSize;
use crate::model::{CharacterSheet, Diagonal, Facing, TileId};

/// The direction that identifies one of a character's walk cycles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WalkDirection {
    Cardinal(Facing),
    Diagonal(Diagonal),
}

/// An edit of a character sheet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CharacterSheetEdit {
    /// Sets the grid and frames to those of the character at `character_index` in the layout `preset`.
    ApplyPreset {
        preset: CharacterPreset,
        image_size: PixelSize,
        character_index: u16,
    },
    AppendFrame(WalkDirection, TileId),
    /// Removes the last frame of a walk cycle, unless it is the only frame of all cardinal directions.
    RemoveLastFrame(WalkDirection),
    SetLift(i32),
    SetOutline(Option<Color>),
    SetIgnoresBushes(bool),
}

impl CharacterSheetEdit {
    pub fn undo_label(&self) -> UndoLabel {
        if matches!(self, Self::AppendFrame(..)) { "step.frames" } else { "step.change_character" }
    }

    pub fn apply(self, sheet: &mut CharacterSheet) {
        use WalkDirection::{Cardinal, Diagonal};
        match self {
            Self::ApplyPreset { preset, image_size, character_index } => {
                preset.apply_layout(sheet, image_size, character_index)
            }
            Self::AppendFrame(Cardinal(facing), id) => sheet.walk.entry(facing).or_default().push(id),
            Self::AppendFrame(Diagonal(diagonal), id) => sheet.diagonal.entry(diagonal).or_default().push(id),
            Self::RemoveLastFrame(Cardinal(facing)) => {
                // A sheet with no frames would fail to load.
                if sheet.walk.values().flatten().count() > 1 {
                    remove_last_frame(&mut sheet.walk, facing);
                }
            }
            Self::RemoveLastFrame(Diagonal(diagonal)) => remove_last_frame(&mut sheet.diagonal, diagonal),
            Self::SetLift(lift) => sheet.lift = lift,
            Self::SetOutline(outline) => sheet.outline = outline,
            Self::SetIgnoresBushes(ignores_bushes) => sheet.ignores_bushes = ignores_bushes,
        }
    }
}

/// Removes the last frame of the walk cycle `direction`, and then every empty cycle.
fn remove_last_frame<D: Ord>(cycles: &mut BTreeMap<D, Vec<TileId>>, direction: D) {
    if let Some(frames) = cycles.get_mut(&direction) {
        frames.pop();
    }
    cycles.retain(|_, frames| !frames.is_empty());
}
