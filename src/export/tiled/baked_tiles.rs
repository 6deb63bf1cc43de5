//! Bakes the images that Tiled cannot extract from a sheet: multi-cell tiles, terrain shapes, characters and data
//! markers.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::bitmap::{Bitmap, Color};
use crate::compose::{
    CharacterInstance, Draw, DrawInfo, DrawList, DrawSource, Millis, Scene, TileSprite, View, compose_with,
};
use crate::export::image::pixel_ops::PremultipliedBitmap;
use crate::format::import::tiled::extensions::BakedTileSource;
use crate::geometry::PixelSize;
use crate::model::{
    AssetPath, Assets, Character, LayerData, Map, Opacity, Tile, TileId, TileRef, TileRefKind, Tileset,
};
use crate::render::cpu;

/// A scene built on first use, because preparing its sprites is slow and most maps need none.
pub type LazyScene<'a> = LazyLock<Scene, Box<dyn FnOnce() -> Scene + Send + 'a>>;

/// Identifies the content of a baked tile.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum BakedTileKey {
    Tile(AssetPath, TileId),
    /// One terrain shape, identified by the address of its `TileSprite` in the scene.
    TerrainShape(usize),
    DataValue(u32),
    /// A character, by its index in the map.
    Character(usize),
}

impl BakedTileKey {
    pub fn from_terrain_sprite(tile_sprite: &TileSprite) -> Self {
        Self::TerrainShape(std::ptr::from_ref(tile_sprite).addr())
    }
}

pub struct BakedTile {
    pub key: BakedTileKey,
    pub origin: BakedTileSource,
    pub frames: Vec<(PremultipliedBitmap, u64)>,
}

/// Baked tiles grouped by source tileset, if any, and by size. Each group becomes one sheet.
#[derive(Default)]
pub struct BakedTiles {
    pub groups: BTreeMap<(Option<AssetPath>, [i32; 2]), Vec<BakedTile>>,
    seen_keys: FxHashSet<BakedTileKey>,
}

/// Returns `true` if `tile_ref` must be baked. Many Tiled readers do not support image sub-rectangles, and image
/// collections have no colour key.
pub fn is_baking_required(tileset: &Tileset, tile_ref: &TileRef) -> bool {
    let has_unsupported_image = |tile: &Tile| {
        tile.image.as_ref().is_some_and(|tile_image| {
            tile_image.part.is_some() || tileset.sheet.is_some() || tileset.color_key.is_some()
        })
    };
    let tile = tileset.tile(tile_ref.tile);
    let is_multi_cell = tile.size.area() != 1 && tile_ref.form != TileRefKind::Corner;
    is_multi_cell
        || has_unsupported_image(tile)
        || tile.frames.iter().any(|frame| has_unsupported_image(tileset.tile(frame.at)))
}

impl BakedTiles {
    pub fn from_map(map: &Map, assets: &Assets, scene: &LazyScene<'_>) -> Self {
        let mut baked_tiles = Self::default();
        let copy_frames = |tile_sprite: &TileSprite| {
            tile_sprite.frames().map(|(sprite, duration_ms)| (sprite.bitmap().clone(), duration_ms)).collect()
        };
        for tile_ref @ TileRef { tileset, tile, .. } in
            map.tile_table.tile_refs().iter().filter(|tile_ref| !tile_ref.is_terrain()).chain(map.object_tile_refs())
        {
            if assets.tileset(tileset).is_some_and(|tileset| is_baking_required(tileset, tile_ref)) {
                let bake_frames =
                    || TileSprite::from_tile(assets, &TileRef::new(tileset.clone(), *tile)).as_ref().map(copy_frames);
                baked_tiles.add_tile(
                    Some(tileset),
                    BakedTileKey::Tile(tileset.clone(), *tile),
                    BakedTileSource::Tile(*tile),
                    bake_frames,
                );
            }
        }
        let has_terrain = map.tile_table.tile_refs().iter().any(|tile_ref| tile_ref.is_terrain());
        for cells in map.layers.iter().filter_map(|layer| layer.cells().filter(|_| has_terrain)) {
            for (position, tile_ref) in
                cells.iter_non_empty().filter_map(|(position, cell)| Some((position, map.tile_table.get(cell)?)))
            {
                if tile_ref.is_terrain()
                    && let Some(tile_sprite) = scene.get_tile_sprite(cells, position)
                {
                    let origin = match tile_ref.form {
                        TileRefKind::Pinned(neighbors) => BakedTileSource::Pinned(tile_ref.tile, neighbors),
                        _ => BakedTileSource::Terrain(tile_ref.tile),
                    };
                    baked_tiles.add_tile(
                        Some(&tile_ref.tileset),
                        BakedTileKey::from_terrain_sprite(tile_sprite),
                        origin,
                        || Some(copy_frames(tile_sprite)),
                    );
                }
            }
        }
        for (index, character) in map.characters.iter().enumerate() {
            baked_tiles.add_tile(None, BakedTileKey::Character(index), BakedTileSource::Picture, || {
                Some(vec![(render_character(scene, character), 1)])
            });
        }
        let data_grids = map
            .layers
            .iter()
            .filter_map(|layer| if let LayerData::Data(_, cells) = &layer.data { Some(cells) } else { None });
        let mut data_values = BTreeSet::new();
        data_values.extend(data_grids.flat_map(|cells| cells.iter_non_empty()).map(|(_, cell)| cell.to_number()));
        for value in data_values {
            baked_tiles.add_tile(None, BakedTileKey::DataValue(value), BakedTileSource::Number(value), || {
                Some(vec![(render_data_marker(value, map.tile), 1)])
            });
        }
        baked_tiles
    }

    fn add_tile(
        &mut self,
        tileset: Option<&AssetPath>,
        key: BakedTileKey,
        origin: BakedTileSource,
        bake_frames: impl FnOnce() -> Option<Vec<(PremultipliedBitmap, u64)>>,
    ) {
        if self.seen_keys.insert(key.clone())
            && let Some(frames) = bake_frames()
        {
            let size = frames.iter().fold(PixelSize::splat(1), |size, (image, _)| size.max(image.size()));
            self.groups.entry((tileset.cloned(), size.to_array())).or_default().push(BakedTile { key, origin, frames });
        }
    }
}

/// Renders `character` at its position, without the part that a bush tile hides.
fn render_character(scene: &Scene, character: &Character) -> PremultipliedBitmap {
    let instance = CharacterInstance { opacity: Opacity::default(), ..CharacterInstance::from(character) };
    let area = instance.bounds(scene);
    let draws = compose_with::<DrawInfo>(scene, &View::new(area, Millis(0)), [instance]).draws.into_iter();
    let character_draws = draws.filter(|draw| matches!(draw.tag.source, DrawSource::Character(_)));
    let untagged =
        character_draws.map(|Draw { sprite, target, source, tint, .. }| Draw { sprite, target, source, tint, tag: () });
    cpu::render(&DrawList::new(area, untagged.collect()))
}

/// Renders a translucent square whose colour distinguishes consecutive values. Value 1 (wall) is red.
fn render_data_marker(value: u32, size: PixelSize) -> PremultipliedBitmap {
    let compute_channel = |first: u32, step: u32| value.wrapping_sub(1).wrapping_mul(step).wrapping_add(first) as u8;
    Bitmap::from_pixel(
        size,
        Color::rgba(compute_channel(230, 97), compute_channel(40, 151), compute_channel(40, 59), 128)
            .to_premultiplied(),
    )
}
