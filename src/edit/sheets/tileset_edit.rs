//! Edits of the tiles of a tileset.

use std::num::NonZeroU32;

use super::tile_properties::{TilePropertyEdit, find_tiles_in_rect};
use crate::edit::UndoLabel;
use crate::geometry::{CellPoint, CellRect};
use crate::inspect::autotile::AutotileCandidate;
use crate::model::{AutotileLayout, Depth, Fields, Frame, Passage, Terrain, Tile, TileId, Tileset};

const DEFAULT_FRAME_MS: NonZeroU32 = NonZeroU32::new(200).unwrap();
/// The maximum distance of a foot line from the bottom of its tile, in pixels.
pub const MAX_FOOT_OFFSET: i32 = 4096;

/// An edit of a tileset. Joining and splitting tiles also changes maps, and is a [`super::ReshapeOperation`].
#[derive(Clone, Debug, PartialEq)]
pub enum TilesetEdit {
    /// Sets the depth of each tile that intersects the rectangle.
    SetDepth(CellRect, Depth),
    /// Sets the passage of each tile that intersects the rectangle.
    SetPassage(CellRect, Passage),
    SetWeight(TileId, u16),
    SetKind(TileId, String),
    /// Sets the terrain anchored at the tile. Changing to a water or wall layout makes an open tile solid.
    SetTerrain(TileId, Option<Terrain>),
    SetFrames(TileId, Vec<Frame>),
    SetFields(TileId, Fields),
    /// Applies a property change to the tile that covers each cell of a stroke.
    PaintProperty(TilePropertyEdit, Vec<CellPoint>),
    /// Makes the tile upright with this foot line offset, clamped to [`MAX_FOOT_OFFSET`].
    SetFootLine(TileId, i32),
    /// Appends `frame_tile` to the animation of `tile`, with the duration of the last frame.
    AppendFrame {
        tile: TileId,
        frame_tile: TileId,
    },
    ApplyAutotile(AutotileCandidate),
}

impl TilesetEdit {
    pub fn undo_label(&self) -> UndoLabel {
        match self {
            Self::SetDepth(..)
            | Self::SetPassage(..)
            | Self::SetWeight(..)
            | Self::SetKind(..)
            | Self::SetTerrain(..)
            | Self::SetFrames(..)
            | Self::SetFields(..) => "step.tile",
            Self::PaintProperty(property, _) => match property {
                TilePropertyEdit::Depth(_) => "step.depth",
                TilePropertyEdit::Passage(_) => "step.passage",
                TilePropertyEdit::Footprint(_) => "step.footprint",
                TilePropertyEdit::SetFields(_) | TilePropertyEdit::RemoveFields(_) => "step.fields",
            },
            Self::SetFootLine(..) => "step.foot",
            Self::AppendFrame { .. } => "step.frames",
            Self::ApplyAutotile(_) => "step.terrain",
        }
    }

    pub fn apply(self, tileset: &mut Tileset) {
        match self {
            Self::SetDepth(rect, depth) => update_tiles_in_rect(tileset, rect, |tile| tile.depth = depth),
            Self::SetPassage(rect, passage) => update_tiles_in_rect(tileset, rect, |tile| tile.passage = passage),
            Self::SetWeight(id, weight) => tileset.update_tile(id, |tile| tile.weight = weight),
            Self::SetKind(id, kind) => tileset.update_tile(id, |tile| tile.kind = kind),
            Self::SetTerrain(id, terrain) => tileset.update_tile(id, |tile| set_terrain(tile, terrain)),
            Self::SetFrames(id, frames) => tileset.update_tile(id, |tile| tile.frames = frames),
            Self::SetFields(id, fields) => tileset.update_tile(id, |tile| tile.fields = fields),
            Self::PaintProperty(property, cells) => {
                for cell in cells {
                    property.apply(tileset, cell);
                }
            }
            Self::SetFootLine(id, offset) => {
                let foot = offset.clamp(-MAX_FOOT_OFFSET, MAX_FOOT_OFFSET);
                tileset.update_tile(id, |tile| tile.depth = Depth::Upright { foot });
            }
            Self::AppendFrame { tile: id, frame_tile } => tileset.update_tile(id, |tile| {
                let ms = tile.frames.last().map_or(DEFAULT_FRAME_MS, |frame| frame.ms);
                // The first frame of an animation is the tile itself.
                if tile.frames.is_empty() && frame_tile != id {
                    tile.frames.push(Frame { at: id, ms });
                }
                tile.frames.push(Frame { at: frame_tile, ms });
            }),
            Self::ApplyAutotile(candidate) => candidate.apply_to_tileset(tileset),
        }
    }
}

fn update_tiles_in_rect(tileset: &mut Tileset, rect: CellRect, update: impl Fn(&mut Tile)) {
    for id in find_tiles_in_rect(tileset, rect) {
        tileset.update_tile(id, &update);
    }
}

fn set_terrain(tile: &mut Tile, terrain: Option<Terrain>) {
    let [old_layout, new_layout] = [&tile.terrain, &terrain].map(|terrain| terrain.as_ref().map(|inner| &inner.layout));
    if new_layout != old_layout
        && new_layout.is_some_and(AutotileLayout::is_solid_by_default)
        && tile.passage == Passage::Open
    {
        tile.passage = Passage::Solid;
    }
    tile.terrain = terrain;
}
