//! A detected autotile configuration for a sheet or a block of it.

use std::num::NonZeroU32;

use crate::geometry::{CellOffset, CellPoint, CellRect, CellSize, iter_points};
use crate::model::{AutotileLayout, Frame, Grid, Passage, Terrain, TileId, Tileset};

/// A detected set of terrains and animations that can be applied to a tileset.
#[derive(Clone, Debug, PartialEq)]
pub struct AutotileCandidate {
    /// The translation key of its name, such as `autotile.a2`.
    pub key: &'static str,
    /// The sheet grid that the candidate assumes.
    pub grid: Grid,
    /// The detected terrains and animated tiles.
    pub parts: Vec<AutotilePart>,
}

/// A detected terrain, or an animated tile without borders.
#[derive(Clone, Debug, PartialEq)]
pub struct AutotilePart {
    /// The anchor tile.
    pub tile: TileId,
    /// The terrain, or `None` for a plain tile.
    pub terrain: Option<Terrain>,
    /// The animation frames.
    pub frames: Vec<Frame>,
    /// For water or a wall, the size of the block at `tile` and at each frame whose cells become solid.
    pub solid_size: Option<CellSize>,
}

/// The order of an animation's frames.
#[derive(Clone, Copy, Debug)]
pub enum Playback {
    /// Frames 0, 1, 2 and so on, up to this count.
    Loop(i32),
    /// Frames 0, 1, 2, 1.
    PingPong,
}

impl AutotileCandidate {
    /// Returns `true` if [`Self::apply_to_tileset`] would not change `tileset`.
    pub fn is_applied_to(&self, tileset: &Tileset) -> bool {
        let mut edited = tileset.clone();
        self.apply_to_tileset(&mut edited);
        edited == *tileset
    }

    /// Sets the grid, terrains and frames, and makes water and walls solid.
    /// Depth, any passage other than `Open`, and the name of an existing terrain are kept.
    pub fn apply_to_tileset(&self, tileset: &mut Tileset) {
        if let Some(sheet) = &mut tileset.sheet {
            sheet.grid = self.grid;
        }
        for part in &self.parts {
            tileset.update_tile(part.tile, |tile| {
                let name = tile.terrain.take().map(|old| old.name).filter(|name| !name.is_empty());
                tile.terrain = part.terrain.clone().map(|new| Terrain { name: name.unwrap_or(new.name), ..new });
                (tile.frames, tile.size) = (part.frames.clone(), (1, 1).into());
            });
            // Each cell of the block can also be painted as a plain tile.
            for id in part.solid_tiles() {
                if tileset.tile(id).passage == Passage::Open {
                    tileset.update_tile(id, |tile| tile.passage = Passage::Solid);
                }
            }
        }
    }
}

impl AutotilePart {
    /// Creates a static terrain at `position`, or a plain tile if `layout` is `None`.
    pub(super) fn new(position: impl Into<CellPoint>, name: impl Into<String>, layout: Option<AutotileLayout>) -> Self {
        let solid_size =
            layout.as_ref().filter(|layout| layout.is_solid_by_default()).and_then(AutotileLayout::block_size);
        let terrain = layout.map(|layout| Terrain::new(name, layout));
        Self { tile: TileId::from_cell(position.into()).unwrap_or_default(), terrain, frames: Vec::new(), solid_size }
    }

    /// Marks the part as water or a wall.
    pub(super) fn into_solid(self) -> Self {
        let block_size = self.terrain.as_ref().and_then(|terrain| terrain.layout.block_size());
        Self { solid_size: block_size.or(Some(CellSize::splat(1))), ..self }
    }

    fn solid_tiles(&self) -> impl Iterator<Item = TileId> {
        let origins = self.frames.iter().map(|frame| frame.at).chain([self.tile]);
        let blocks = origins.filter_map(|id| Some(CellRect::from_origin_and_size(id.to_cell(), self.solid_size?)));
        blocks.flat_map(iter_points).filter_map(TileId::from_cell)
    }

    /// Adds frames that are `frame_offset` apart and last `ticks` 60 Hz ticks each. An animated terrain is assumed to
    /// be water, and is made solid.
    pub(super) fn with_animation(self, frame_offset: impl Into<CellOffset>, playback: Playback, ticks: u32) -> Self {
        let (frame_offset, duration_ms) =
            (frame_offset.into(), NonZeroU32::new(ticks * 1000 / 60).unwrap_or(NonZeroU32::MIN));
        let frame_indices = match playback {
            Playback::Loop(..=1) => Vec::new(),
            Playback::Loop(count) => (0..count).collect(),
            Playback::PingPong => vec![0, 1, 2, 1],
        };
        let create_frame = |index: i32| {
            Some(Frame { at: TileId::from_cell(self.tile.to_cell() + frame_offset * index)?, ms: duration_ms })
        };
        let part = Self { frames: frame_indices.into_iter().filter_map(create_frame).collect(), ..self };
        if part.terrain.is_some() && !part.frames.is_empty() { part.into_solid() } else { part }
    }

    /// Makes the terrain connect to `others` without a border.
    pub(super) fn with_joins(mut self, others: impl IntoIterator<Item = TileId>) -> Self {
        if let Some(terrain) = &mut self.terrain {
            terrain.joins = others.into_iter().filter(|&other| other != self.tile).collect();
        }
        self
    }
}
