//! Allocates Tiled global tile ids (gids) for one exported map.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::baked_tiles::{BakedTile, BakedTileKey, is_baking_required};
use super::tileset::TilesetExtent;
use crate::error::ExportError;
use crate::format::import::tiled::layers::shape::parse_alignment;
use crate::format::import::tiled::properties::get_preserved;
use crate::format::import::tiled::tilesets::tile_index::{GID_MASK, encode_flip};
use crate::geometry::PixelSize;
use crate::model::{AssetPath, Assets, TileRef};

/// A tile's gid, with the geometry that a tile object needs.
#[derive(Clone, Copy)]
pub struct GidTile {
    pub gid: u32,
    /// Size in pixels, before flipping.
    pub size: PixelSize,
    /// Tiled's object anchor, as fractions of `size`.
    pub anchor: (f64, f64),
}

pub struct GidAllocator<'a> {
    assets: &'a Assets,
    next_gid: u32,
    tilesets: BTreeMap<AssetPath, (u32, TilesetExtent)>,
    baked_tiles: FxHashMap<BakedTileKey, GidTile>,
}

impl<'a> GidAllocator<'a> {
    pub fn new(assets: &'a Assets) -> Self {
        Self { assets, next_gid: 1, tilesets: BTreeMap::new(), baked_tiles: FxHashMap::default() }
    }

    fn reserve_gids(&mut self, count: u64) -> Result<u32, ExportError> {
        let next_gid = u64::from(self.next_gid) + count.max(1);
        if next_gid > u64::from(GID_MASK) {
            return Err(ExportError::TooManyTiles { count: next_gid, max: GID_MASK });
        }
        Ok(std::mem::replace(&mut self.next_gid, next_gid as u32))
    }

    /// Reserves gids for the tileset at `path` and returns its `firstgid`.
    pub fn add_tileset(&mut self, path: &AssetPath, extent: TilesetExtent) -> Result<u32, ExportError> {
        let first_gid = self.reserve_gids(extent.tile_count())?;
        self.tilesets.insert(path.clone(), (first_gid, extent));
        Ok(first_gid)
    }

    /// Reserves `count` gids for the baked sheet of `group`, whose cells have `size`, and returns its `firstgid`.
    pub fn add_baked_sheet(&mut self, group: &[BakedTile], size: PixelSize, count: u64) -> Result<u32, ExportError> {
        let first_gid = self.reserve_gids(count)?;
        let mut gid = first_gid;
        for baked_tile in group {
            self.baked_tiles.insert(baked_tile.key.clone(), GidTile { gid, size, anchor: parse_alignment("") });
            gid += baked_tile.frames.len() as u32;
        }
        Ok(first_gid)
    }

    pub fn get_baked_tile(&self, key: &BakedTileKey) -> Option<GidTile> {
        self.baked_tiles.get(key).copied()
    }

    /// Returns the gid of `tile_ref` with its flip bits, or `None` if the tileset has no such tile. A terrain resolves
    /// to its anchor tile.
    pub fn resolve_tile(&self, tile_ref: &TileRef) -> Option<GidTile> {
        let tileset = self.assets.tileset(&tile_ref.tileset)?;
        let resolve_from_tileset = || {
            let &(first_gid, extent) = self.tilesets.get(&tile_ref.tileset)?;
            let size = match &tileset.tile(tile_ref.tile).image {
                Some(tile_image) => self.assets.images.get(&tile_image.file)?.size(),
                None => tileset.sheet.as_ref()?.grid.cell,
            };
            let anchor = parse_alignment(get_preserved(&tileset.fields, "objectalignment").unwrap_or_default());
            Some(GidTile { gid: first_gid + extent.get_local_id(tile_ref.tile)?, size, anchor })
        };
        let baked_tile = self.get_baked_tile(&BakedTileKey::Tile(tile_ref.tileset.clone(), tile_ref.tile));
        let gid_tile = baked_tile.filter(|_| is_baking_required(tileset, tile_ref)).or_else(resolve_from_tileset)?;
        Some(GidTile { gid: gid_tile.gid | encode_flip(tile_ref.flip), ..gid_tile })
    }
}
