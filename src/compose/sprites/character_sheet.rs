//! The sprites sliced from a character sheet.

use super::slice::{create_placeholder, slice_character_frame};
use crate::bitmap::Sprite;
use crate::geometry::PixelSize;
use crate::model::{Assets, CharacterSheet, Diagonal, Facing, TileId};

#[derive(Debug)]
pub struct CharacterSprites {
    /// The frames of each direction, in [`Facing::ALL`] order. Each list is non-empty.
    cardinal_frames: [Vec<Sprite>; 4],
    /// The frames of each diagonal, in [`Diagonal::ALL`] order. Empty if the sheet defines none.
    diagonal_frames: [Vec<Sprite>; 4],
    /// The frame size, excluding any outline.
    pub frame_size: PixelSize,
    pub lift: i32,
    pub ignores_bushes: bool,
}

impl CharacterSprites {
    /// Slices all frames of `character`. Returns `None` if a frame of a cardinal direction is missing.
    pub fn new(assets: &Assets, character: &CharacterSheet) -> Option<Self> {
        let slice_frames = |frames: &[TileId]| -> Option<Vec<_>> {
            frames.iter().map(|&frame| slice_character_frame(assets, character, frame).map(Sprite::new)).collect()
        };
        let mut cardinal_frames = Facing::ALL.map(|_| Vec::new());
        for (sprites, facing) in cardinal_frames.iter_mut().zip(Facing::ALL) {
            *sprites = slice_frames(character.frames(facing)).filter(|sprites| !sprites.is_empty())?;
        }
        let diagonal_frames = Diagonal::ALL.map(|direction| {
            character.diagonal.get(&direction).and_then(|frames| slice_frames(frames)).unwrap_or_default()
        });
        let CharacterSheet { lift, ignores_bushes, .. } = *character;
        Some(Self { cardinal_frames, diagonal_frames, frame_size: character.sheet.grid.cell, lift, ignores_bushes })
    }

    pub fn new_placeholder(size: PixelSize) -> Self {
        let cardinal_frames = Facing::ALL.map(|_| vec![Sprite::new(create_placeholder(size))]);
        Self { cardinal_frames, diagonal_frames: Default::default(), frame_size: size, lift: 0, ignores_bushes: false }
    }

    /// Returns the frame for a direction. `frame_index` 0 is the idle frame, and larger indices wrap.
    pub fn get_frame(&self, facing: Facing, diagonal: Option<Diagonal>, frame_index: usize) -> &Sprite {
        let frames =
            diagonal.map(|direction| &self.diagonal_frames[direction as usize]).filter(|frames| !frames.is_empty());
        let frames = frames.unwrap_or(&self.cardinal_frames[facing as usize]);
        &frames[frame_index % frames.len()]
    }
}
