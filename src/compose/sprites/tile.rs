//! The animated sprite of a tile reference, and its autotile variants.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::slice::{SpriteBitmap, assemble_subtiles, create_placeholder, flip_bitmap, slice_tile};
use crate::bitmap::Sprite;
use crate::compose::draw_list::Millis;
use crate::geometry::{CellSize, PixelOffset, PixelRect, PixelSize};
use crate::model::{
    Assets, AutotileLayout, Depth, NeighborMask, Terrain, TerrainShape, Tile, TileId, TileRef, TileRefKind, Tileset,
};

/// The animation frames, offset and depth of a tile.
#[derive(Debug)]
pub struct TileSprite {
    /// Each frame with its end time in milliseconds within the loop. Never empty.
    frames: Vec<(Sprite, u64)>,
    /// The offset from the bottom left of the cell to the bottom left of the sprite.
    pub offset: PixelOffset,
    /// The depth mode, which determines the order relative to characters.
    pub depth: Depth,
}

impl TileSprite {
    fn new(
        tileset: &Tileset,
        id: TileId,
        tile: &Tile,
        slice_frame: impl Fn(TileId) -> Option<SpriteBitmap>,
    ) -> Option<Self> {
        let mut frames = Vec::new();
        let mut end_time = 0;
        for frame in &tile.frames {
            end_time += u64::from(frame.ms.get());
            frames.push((Sprite::new(slice_frame(frame.at)?), end_time));
        }
        if frames.is_empty() {
            frames.push((Sprite::new(slice_frame(id)?), 1));
        }
        Some(Self { frames, offset: tileset.offset, depth: tile.depth })
    }

    /// Creates the sprite of a non-terrain tile. Returns `None` if its tileset or image is missing.
    pub fn from_tile(assets: &Assets, tile_ref: &TileRef) -> Option<Self> {
        let tileset = assets.tileset(&tile_ref.tileset)?;
        let tile = tileset.tile(tile_ref.tile);
        let size = if tile_ref.form == TileRefKind::Corner { CellSize::splat(1) } else { tile.size };
        let sprite = Self::new(tileset, tile_ref.tile, tile, |tile_id| {
            Some(flip_bitmap(slice_tile(assets, tileset, tile_id, size)?, tile_ref.flip))
        })?;
        let cell_height = tileset.sheet.as_ref().map_or(0, |sheet| sheet.grid.cell.height);
        Some(Self { depth: tile.depth.with_foot_offset((tile.size.height - size.height) * cell_height), ..sprite })
    }

    /// Creates a preview sprite for `tile_ref`: the tile itself, or a terrain variant that shows its border.
    pub fn from_sample(assets: &Assets, tile_ref: &TileRef) -> Option<Self> {
        const TOP_LEFT_CORNER: NeighborMask = NeighborMask(4 + 8 + 16);
        let Some(Terrain { layout, .. }) = assets.terrain(tile_ref) else {
            return Self::from_tile(assets, tile_ref);
        };
        // An isolated cell of a corner-based terrain is blank, so a corner variant is used.
        let neighbors = if matches!(layout, AutotileLayout::Corners(_)) { TOP_LEFT_CORNER } else { NeighborMask(0) };
        Self::from_shape(assets, tile_ref, layout.resolve_shape(tile_ref.tile, neighbors))
    }

    fn from_shape(assets: &Assets, terrain: &TileRef, shape: TerrainShape) -> Option<Self> {
        let tileset = assets.tileset(&terrain.tileset)?;
        let anchor = tileset.tile(terrain.tile);
        match shape {
            TerrainShape::Tile(tile) => Some(Self {
                depth: anchor.depth,
                ..Self::from_tile(assets, &TileRef::new(terrain.tileset.clone(), tile))?
            }),
            TerrainShape::Subtiles(subtiles) => Self::new(tileset, terrain.tile, anchor, |tile_id| {
                assemble_subtiles(assets, tileset, tile_id, subtiles)
            }),
        }
    }

    pub(crate) fn new_placeholder(size: PixelSize) -> Self {
        Self {
            frames: vec![(Sprite::new(create_placeholder(size)), 1)],
            offset: PixelOffset::zero(),
            depth: Depth::Flat,
        }
    }

    /// Returns a copy with `transform` applied to every frame. Timing, offset and depth are unchanged.
    pub(crate) fn map_frames(&self, mut transform: impl FnMut(&Sprite) -> Sprite) -> Self {
        Self { frames: self.frames.iter().map(|(sprite, end_time)| (transform(sprite), *end_time)).collect(), ..*self }
    }

    /// Returns each frame with its duration in milliseconds. A static tile has one frame.
    pub fn frames(&self) -> impl Iterator<Item = (&Sprite, u64)> {
        self.frames
            .iter()
            .scan(0, |start, (sprite, end_time)| Some((sprite, end_time - std::mem::replace(start, *end_time))))
    }

    /// Returns the frame at `time` and the start time of the next frame (`None` for a static tile).
    #[inline]
    pub fn frame_at(&self, time: Millis) -> (&Sprite, Option<Millis>) {
        let [_, .., (_, duration)] = self.frames[..] else { return (&self.frames[0].0, None) };
        let loop_time = time.0 % duration;
        let (sprite, end_time) = &self.frames[self.frames.partition_point(|&(_, end_time)| end_time <= loop_time)];
        (sprite, Some(Millis(time.0.saturating_add(end_time - loop_time))))
    }

    /// Returns the bounding box of all frames, relative to the bottom left of the cell.
    pub(crate) fn compute_extent(&self) -> PixelRect {
        let size = self.frames.iter().fold(PixelSize::zero(), |size, (sprite, _)| size.max(sprite.size()));
        PixelRect::from_origin_and_size((self.offset - PixelOffset::new(0, size.height)).to_point(), size)
    }
}

/// The sprite of a plain tile, or the sprites of a terrain indexed by neighbor mask.
#[derive(Clone, Debug)]
pub enum TileVariants {
    Tile(Arc<TileSprite>),
    Terrain(Arc<(Terrain, Vec<Arc<TileSprite>>)>),
}

impl TileVariants {
    /// Slices the sprites of `tile_ref`. A missing image yields a placeholder of `cell_size`.
    pub fn new(assets: &Assets, tile_ref: &TileRef, cell_size: PixelSize) -> Self {
        let variants = if tile_ref.is_terrain() {
            Self::from_terrain(assets, tile_ref)
        } else {
            TileSprite::from_tile(assets, tile_ref).map(Arc::new).map(Self::Tile)
        };
        variants.unwrap_or_else(|| Self::Tile(Arc::new(TileSprite::new_placeholder(cell_size))))
    }

    fn from_terrain(assets: &Assets, tile_ref: &TileRef) -> Option<Self> {
        let terrain = assets.terrain(tile_ref)?;
        let mut sprites_by_shape = FxHashMap::default();
        let mut get_sprite = |shape| {
            if let Some(sprite) = sprites_by_shape.get(&shape) {
                return Some(Arc::clone(sprite));
            }
            let sprite = TileSprite::from_shape(assets, tile_ref, shape)?;
            Some(Arc::clone(sprites_by_shape.entry(shape).or_insert(Arc::new(sprite))))
        };
        if let TileRefKind::Pinned(neighbors) = tile_ref.form {
            return get_sprite(terrain.layout.resolve_shape(tile_ref.tile, neighbors)).map(Self::Tile);
        }
        let sprites = (0..=u8::MAX)
            .map(|mask| get_sprite(terrain.layout.resolve_shape(tile_ref.tile, NeighborMask(mask))))
            .collect::<Option<_>>()?;
        Some(Self::Terrain(Arc::new((terrain.clone(), sprites))))
    }

    pub fn compute_extent(&self) -> PixelRect {
        match self {
            Self::Tile(sprite) => sprite.compute_extent(),
            Self::Terrain(terrain) => {
                terrain.1.iter().fold(PixelRect::zero(), |bounds, sprite| bounds.union(&sprite.compute_extent()))
            }
        }
    }
}
