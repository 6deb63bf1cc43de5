//! A map with all its sprites prepared in advance, so that composing a frame loads nothing.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::sprites::character_sheet::CharacterSprites;
use super::sprites::image_layer::ImageLayerSprite;
use super::sprites::tile::{TileSprite, TileVariants};
use super::sprites::tile_object::{TileObjectSprite, build_object_sprites};
#[cfg(feature = "import")]
use crate::geometry::PixelPoint;
use crate::geometry::{CellPoint, PixelRect};
use crate::model::{AssetPath, Assets, Cell, CellGrid, Document, LayerData, Map, TileRef};

/// The cached sprites of one image layer or object layer.
#[derive(Clone, Debug)]
pub enum LayerSprites {
    None,
    Image(Arc<ImageLayerSprite>),
    Objects(Arc<Vec<TileObjectSprite>>),
}

/// A map and its sprite cache, the input of [`compose`](crate::compose::compose). Clones share the cache.
#[derive(Clone, Debug)]
pub struct Scene {
    map: Arc<Map>,
    /// The tilesets, character sheets and images that the sprites were sliced from.
    assets: Arc<Assets>,
    /// Indexed by [`Cell::index`].
    tile_variants: Arc<Vec<TileVariants>>,
    /// The sprites and extent of every tile reference seen so far, so that undo and previews do not slice them again.
    tile_cache: Arc<FxHashMap<TileRef, (TileVariants, PixelRect)>>,
    /// The bounding box of all tile sprites, relative to the bottom left of a cell.
    pub(super) extent: PixelRect,
    pub(super) layers: Vec<LayerSprites>,
    character_sprites: Arc<FxHashMap<AssetPath, Arc<CharacterSprites>>>,
    placeholder_sprites: Arc<CharacterSprites>,
}

impl Scene {
    /// Prepares the sprites of `map` and of every character sheet in `assets`. Missing images get a placeholder.
    pub fn new(map: Arc<Map>, assets: &Assets) -> Self {
        Self::with_cache(None, map, assets)
    }

    /// Like [`Self::new`], but reuses the sprites of `previous` whose sheets are unchanged.
    pub(crate) fn with_cache(previous: Option<&Self>, map: Arc<Map>, assets: &Assets) -> Self {
        let mut scene = previous.cloned().unwrap_or_else(|| Self::create_empty(None, &map, assets));
        scene.update(&map, assets);
        scene
    }

    /// Replaces the map and assets, rebuilding only the sprites that changed.
    pub fn update(&mut self, map: &Arc<Map>, assets: &Assets) {
        let has_same_tile_size = map.tile == self.map.tile;
        if !has_same_tile_size || !self.assets.shares_sheets_with(assets) {
            *self = Self::create_empty(has_same_tile_size.then_some(self), map, assets);
        }
        if !Arc::ptr_eq(map, &self.map) {
            self.set_map(map.clone());
        }
    }

    /// Creates a scene with an empty map. `previous` must have the same tile size as `map`.
    fn create_empty(previous: Option<&Self>, map: &Map, assets: &Assets) -> Self {
        let sheets = assets
            .documents
            .iter()
            .filter(|(_, document)| matches!(document, Document::Tileset(_) | Document::Character(_)));
        let documents = sheets.map(|(path, document)| (path.clone(), document.clone())).collect();
        let sheet_assets = Assets { documents, images: assets.images.clone() };
        let unchanged: FxHashSet<_> = sheet_assets
            .documents
            .keys()
            .filter(|path| previous.is_some_and(|old| old.assets.shares_sheet_at(&sheet_assets, path)))
            .collect();
        let tile_cache = previous
            .into_iter()
            .flat_map(|old| &*old.tile_cache)
            .filter(|(tile_ref, _)| unchanged.contains(&tile_ref.tileset));
        let character_sprites = sheet_assets.documents.keys().filter_map(|path| {
            let cached =
                previous.filter(|_| unchanged.contains(path)).and_then(|old| old.character_sprites.get(path).cloned());
            Some((
                path.clone(),
                cached.or_else(|| CharacterSprites::new(&sheet_assets, sheet_assets.character(path)?).map(Arc::new))?,
            ))
        });
        Self {
            map: Arc::new(Map::new(map.size, map.tile)),
            tile_variants: Arc::default(),
            tile_cache: Arc::new(tile_cache.map(|(tile_ref, entry)| (tile_ref.clone(), entry.clone())).collect()),
            extent: PixelRect::zero(),
            layers: Vec::new(),
            character_sprites: Arc::new(character_sprites.collect()),
            placeholder_sprites: Arc::new(CharacterSprites::new_placeholder(map.tile)),
            assets: Arc::new(sheet_assets),
        }
    }

    /// Returns the scene's map.
    pub fn map(&self) -> &Arc<Map> {
        &self.map
    }

    /// Returns `true` if both scenes share the same assets, and so draw any tile reference identically.
    pub(crate) fn has_same_assets(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.assets, &other.assets)
    }

    /// Returns the bounding box of all tile sprites, relative to the bottom left of a cell.
    pub(crate) fn tile_extent(&self) -> PixelRect {
        self.extent
    }

    /// Returns the sprite at `position` in `cells`, with autotiling resolved, or `None` if the cell is empty.
    pub(crate) fn get_tile_sprite(&self, cells: &CellGrid, position: CellPoint) -> Option<&TileSprite> {
        self.resolve_cell_sprite(cells.get(position), cells, position)
    }

    /// Returns the object index, top left position and sprite of each visible tile object in `layer`.
    #[cfg(feature = "import")]
    pub(crate) fn list_object_sprites(&self, layer: usize) -> impl Iterator<Item = (usize, PixelPoint, &TileSprite)> {
        let sprites =
            if let Some(LayerSprites::Objects(sprites)) = self.layers.get(layer) { &sprites[..] } else { &[] };
        sprites.iter().map(|sprite| (sprite.object, sprite.position, &*sprite.sprite))
    }

    #[inline]
    pub(super) fn resolve_cell_sprite(&self, cell: Cell, cells: &CellGrid, position: CellPoint) -> Option<&TileSprite> {
        Some(match self.tile_variants.get(cell.index())? {
            TileVariants::Tile(variants) => variants,
            TileVariants::Terrain(terrain) => {
                &terrain.1[usize::from(self.map.compute_neighbor_mask(cells, position, &terrain.0).0)]
            }
        })
    }

    pub(super) fn get_character_sprites(&self, sheet: &AssetPath) -> &CharacterSprites {
        self.character_sprites.get(sheet).unwrap_or(&self.placeholder_sprites)
    }

    fn set_map(&mut self, map: Arc<Map>) {
        if !Arc::ptr_eq(&map.tile_table, &self.map.tile_table) {
            let common_prefix_len = map
                .tile_table
                .tile_refs()
                .iter()
                .zip(self.map.tile_table.tile_refs())
                .take_while(|(new, old)| new == old)
                .count();
            let tile_variants = Arc::make_mut(&mut self.tile_variants);
            tile_variants.truncate(common_prefix_len);
            for tile_ref in &map.tile_table.tile_refs()[common_prefix_len..] {
                let (variants, extent) =
                    Arc::make_mut(&mut self.tile_cache).entry(tile_ref.clone()).or_insert_with(|| {
                        let variants = TileVariants::new(&self.assets, tile_ref, map.tile);
                        (variants.clone(), variants.compute_extent())
                    });
                self.extent = self.extent.union(extent);
                tile_variants.push(variants.clone());
            }
        }
        self.layers = map.layers.iter().map(|layer| self.build_layer_sprites(&layer.data)).collect();
        self.map = map;
    }

    fn build_layer_sprites(&self, content: &LayerData) -> LayerSprites {
        let cached = self.map.layers.iter().zip(&self.layers).find(|(old, _)| match (&old.data, content) {
            (LayerData::Image(old), LayerData::Image(new)) => {
                (&old.image, old.color_key, old.wrap) == (&new.image, new.color_key, new.wrap)
            }
            (LayerData::Objects(old), LayerData::Objects(new)) => Arc::ptr_eq(old, new),
            _ => false,
        });
        match (cached, content) {
            (Some((_, sprites)), _) => sprites.clone(),
            (_, LayerData::Image(image_layer)) => match self.assets.images.get(&image_layer.image) {
                Some(image) => LayerSprites::Image(Arc::new(ImageLayerSprite::new(image, image_layer))),
                None => LayerSprites::None,
            },
            (_, LayerData::Objects(objects)) => {
                LayerSprites::Objects(Arc::new(build_object_sprites(&self.assets, objects, self.map.tile)))
            }
            _ => LayerSprites::None,
        }
    }
}
