//! The map type, with its layers, characters and tilesets.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::cell_grid::CellGrid;
use super::layer::{Layer, LayerData, Role};
use super::object::{Object, Shape};
use super::tile_ref::{Cell, TileRef, TileTable};
use crate::bitmap::Color;
use crate::geometry::{CellOffset, CellPoint, CellRect, CellSize, PixelRect, PixelSize, cells_to_pixel_rect};
use crate::model::asset_path::{AssetPath, HasPaths};
use crate::model::event::action::Action;
use crate::model::event::character::{Behavior, Character};
use crate::model::event::label::EntityLabel;
use crate::model::properties::Fields;
use crate::model::tileset::terrain::{NeighborMask, Terrain};

/// The draw order of a layer's flat tiles, which matters where they overlap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum DrawOrder {
    /// Left to right, from the top row.
    #[default]
    RightDown,
    /// Left to right, from the bottom row.
    RightUp,
    /// Right to left, from the top row.
    LeftDown,
    /// Right to left, from the bottom row.
    LeftUp,
}

/// A tile map. Clones share cells and characters, so they are cheap snapshots.
#[derive(Clone, Debug)]
pub struct Map {
    /// The size in cells, shared by all tile layers.
    pub size: CellSize,
    /// The cell size in pixels.
    pub tile: PixelSize,
    /// The background colour.
    pub fill: Option<Color>,
    /// The draw order of flat tiles within a layer.
    pub order: DrawOrder,
    /// Whether the map wraps around on x and y.
    pub looping: (bool, bool),
    /// The background music, as an Ogg Vorbis or WAV file.
    pub music: Option<AssetPath>,
    /// The tileset paths, keyed by the aliases used in the file's rows.
    pub tilesets: BTreeMap<String, AssetPath>,
    /// The table that maps cell values to tile references.
    pub tile_table: Arc<TileTable>,
    /// The layers, in the file's order.
    pub layers: Vec<Layer>,
    /// The characters, in the file's order.
    pub characters: Arc<Vec<Character>>,
    /// Custom properties.
    pub fields: Fields,
}

impl Map {
    /// Creates a map of `size` cells, each `tile` pixels, with no layers.
    pub fn new(size: CellSize, tile: PixelSize) -> Self {
        Self {
            size,
            tile,
            fill: None,
            order: DrawOrder::default(),
            looping: (false, false),
            music: None,
            tilesets: BTreeMap::new(),
            tile_table: Arc::default(),
            layers: Vec::new(),
            characters: Arc::default(),
            fields: Fields::default(),
        }
    }

    /// Returns the map's rectangle in cells.
    pub fn cell_bounds(&self) -> CellRect {
        CellRect::from_size(self.size)
    }

    /// Returns the total number of cells in all tile and data layers.
    pub fn cell_count(&self) -> usize {
        self.size.to_usize().area().saturating_mul(self.layers.iter().filter_map(Layer::grid).count())
    }

    /// Returns the map's rectangle in pixels.
    pub fn bounds(&self) -> PixelRect {
        cells_to_pixel_rect(self.cell_bounds(), self.tile)
    }

    /// Returns the character that marks the player's start position, if any.
    pub fn player(&self) -> Option<&Character> {
        self.characters.iter().find(|character| character.behavior == Behavior::Player)
    }

    /// Creates an empty tile layer of this map's size, without adding it.
    pub fn create_tile_layer(&self, name: impl Into<String>, role: Role) -> Layer {
        Layer::new(name, role, LayerData::Tiles(CellGrid::new(self.size)))
    }

    /// Returns the layer indices in draw order: by role, then by file order.
    pub fn layer_indices_by_draw_order(&self) -> Vec<usize> {
        let mut indices: Vec<_> = (0..self.layers.len()).collect();
        indices.sort_by_key(|&index| self.layers[index].role);
        indices
    }

    /// Returns the cell value for `tile_ref`, adding it and its tileset to the map if they are new.
    pub fn intern_tile(&mut self, tile_ref: &TileRef) -> Cell {
        self.add_tileset(&tile_ref.tileset);
        self.tile_table
            .find_cell(tile_ref)
            .unwrap_or_else(|| Arc::make_mut(&mut self.tile_table).intern(tile_ref.clone()))
    }

    /// Adds the tileset at `path` if it is absent. Its alias is derived from the file name, so that tilesets added on
    /// separate version control branches do not conflict.
    pub fn add_tileset(&mut self, path: &AssetPath) {
        if self.tilesets.values().any(|existing| existing == path) {
            return;
        }
        let stem = path.stem();
        let mut name: String = stem.to_ascii_lowercase().chars().filter(char::is_ascii_lowercase).take(12).collect();
        // Filtering makes names such as `tiles2` and `町` ambiguous, so append letters from a hash of the full stem.
        let mut hash = stem.bytes().fold(7_u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
        let mut suffix_length =
            if name.is_empty() || stem.contains(char::is_numeric) || !stem.is_ascii() { 2 } else { 0 };
        while suffix_length > 0 || self.tilesets.contains_key(&name) {
            name.push(char::from(b'a' + (hash % 26) as u8));
            hash /= 26;
            suffix_length -= 1;
        }
        self.tilesets.insert(name, path.clone());
    }

    /// Wraps `position` into the map on the axes that loop.
    pub fn wrap_position(&self, position: CellPoint) -> CellPoint {
        let wrap =
            |loops: bool, coordinate: i32, length: i32| if loops { coordinate.rem_euclid(length) } else { coordinate };
        CellPoint::new(
            wrap(self.looping.0, position.x, self.size.width),
            wrap(self.looping.1, position.y, self.size.height),
        )
    }

    /// Clamps `position` to the map's cells.
    #[inline]
    pub(crate) fn clamp_position(&self, position: CellPoint) -> CellPoint {
        position.clamp(CellPoint::zero(), self.cell_bounds().max - CellOffset::one())
    }

    /// Returns the neighbours that connect to `terrain` at `position`: the same terrain, its individual tiles, the
    /// terrains in its `joins`, and positions outside the map.
    #[doc(hidden)]
    pub fn compute_neighbor_mask(&self, cells: &CellGrid, position: CellPoint, terrain: &Terrain) -> NeighborMask {
        let center = cells.get(position);
        let is_same_terrain = |(center, other): (&TileRef, &TileRef)| {
            let is_connected = match other.is_terrain() {
                true => other.tile == center.tile || terrain.joins.contains(&other.tile),
                false => terrain.layout.contains_tile(center.tile, other.tile),
            };
            is_connected && other.tileset == center.tileset
        };
        let connects = |other: Cell| {
            other == center || self.tile_table.get(center).zip(self.tile_table.get(other)).is_some_and(is_same_terrain)
        };
        match cells.get_neighborhood(position) {
            // Fast path: most cells are away from any edge, so their neighbours need no individual lookups.
            Some(neighborhood) if neighborhood.iter().all(|row| **row == [center; 3]) => NeighborMask(u8::MAX),
            Some(neighborhood) => {
                NeighborMask::from_fn(|offset| connects(neighborhood[(offset.y + 1) as usize][(offset.x + 1) as usize]))
            }
            None => NeighborMask::from_fn(|offset| {
                let neighbor = self.wrap_position(position + offset);
                !self.cell_bounds().contains(neighbor) || connects(cells.get(neighbor))
            }),
        }
    }

    /// Returns all objects, each with its layer.
    pub fn objects(&self) -> impl Iterator<Item = (&Layer, &Object)> {
        self.layers.iter().flat_map(|layer| layer.objects().iter().map(move |object| (layer, object)))
    }

    /// Returns the object with `id` and its layer, or `None` if `id` is empty or not found.
    pub fn find_object(&self, id: &str) -> Option<(&Layer, &Object)> {
        self.objects().find(|(_, object)| !id.is_empty() && object.id == id)
    }

    /// Returns all actions of objects and characters, each with its owner's label.
    pub fn actions(&self) -> impl Iterator<Item = (EntityLabel, &Action)> {
        let objects =
            self.objects().flat_map(|(_, object)| object.actions.iter().map(|action| (object.label(), action)));
        objects.chain(
            self.characters
                .iter()
                .flat_map(|character| character.actions.iter().map(|action| (character.label(), action))),
        )
    }

    /// Returns the tile references of all tile objects.
    pub fn object_tile_refs(&self) -> impl Iterator<Item = &TileRef> {
        let objects = self.layers.iter().flat_map(Layer::objects);
        objects.filter_map(|object| if let Shape::Tile(tile_ref) = &object.shape { Some(tile_ref) } else { None })
    }

    /// Returns each image layer with its image path.
    pub(crate) fn layer_images(&self) -> impl Iterator<Item = (&Layer, &AssetPath)> {
        self.layers.iter().filter_map(|layer| match &layer.data {
            LayerData::Image(image_layer) => Some((layer, &image_layer.image)),
            _ => None,
        })
    }
}

/// Compares two versions of one map, whose cell values index the same append-only table.
impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        let Self { size, tile, fill, order, looping, music, tilesets, tile_table, layers, characters, fields } = self;
        (size, tile, fill, order, looping) == (&other.size, &other.tile, &other.fill, &other.order, &other.looping)
            && *music == other.music
            && (tilesets, layers, characters, fields)
                == (&other.tilesets, &other.layers, &other.characters, &other.fields)
            && tile_table.is_compatible_with(&other.tile_table)
    }
}

impl HasPaths for Map {
    fn visit_paths_mut(&mut self, visit: &mut dyn FnMut(&mut AssetPath)) {
        for path in self.tilesets.values_mut().chain(&mut self.music) {
            visit(path);
        }
        Arc::make_mut(&mut self.tile_table).visit_paths_mut(visit);
        for layer in self.layers.iter_mut() {
            layer.visit_paths_mut(visit);
        }
        self.fields.visit_paths_mut(visit);
        for character in Arc::make_mut(&mut self.characters) {
            visit(&mut character.sheet);
            character.actions.visit_paths_mut(visit);
            character.fields.visit_paths_mut(visit);
        }
    }
}

#[cfg(test)]
mod tests {
    use euclid::size2;

    use super::*;

    fn generate_tileset_aliases(files: &[&str]) -> Vec<String> {
        let mut map = Map::new(size2(1, 1), size2(16, 16));
        for file in files.iter() {
            map.add_tileset(&AssetPath::new(file));
        }
        map.tilesets.into_keys().collect()
    }

    #[test]
    fn tileset_alias_derives_from_file_name() {
        assert_eq!(generate_tileset_aliases(&["a/Old Town.tileset.ron", "a/Old Town.tileset.ron"]), ["oldtown"]);
        assert_eq!(
            generate_tileset_aliases(&["a/town.tileset.ron", "b/town.tileset.ron", "c/town.tileset.ron"]).len(),
            3
        );
    }

    #[test]
    fn tileset_aliases_are_distinct_across_independent_maps() {
        let names = ["tiles1", "tiles2", "町", "森"]
            .map(|stem| generate_tileset_aliases(&[&format!("{stem}.tileset.ron")]).remove(0));
        assert!(names.iter().all(|name| name.bytes().all(|byte| byte.is_ascii_lowercase())));
        assert_eq!(names.iter().collect::<std::collections::BTreeSet<_>>().len(), 4, "{names:?}");
    }
}
