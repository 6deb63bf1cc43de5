//! Generates benchmark maps of any size from random patches of the sample's village and forest.

use std::sync::Arc;

use euclid::{point2, size2, vec2};
use mapchip::bench::Settings;
use mapchip::bitmap::Bitmap;
use mapchip::format::{Disk, load, save_document};
use mapchip::geometry::CellRect;
use mapchip::internal::iter_points;
use mapchip::model::*;

/// Side length of a patch in cells. It does not divide the chunk size, so patches are not chunk-aligned.
const PATCH_SIZE: i32 = 13;
const LAYERS: [(&str, Role); 4] =
    [("grass", Role::Ground), ("paths", Role::Ground), ("plants", Role::Background), ("scenery", Role::Upright)];

/// The sample's assets and a temporary project directory for generated maps.
pub struct BenchProject {
    pub assets: Assets,
    sources: [Arc<Map>; 2],
    directory: tempfile::TempDir,
}

impl BenchProject {
    pub fn new() -> Self {
        let mut assets = Assets::default();
        let sources = ["maps/village.map.ron", "maps/forest.map.ron"].map(Disk::locate).map(|path| {
            let mut loaded = load(&Disk, &path).unwrap().whole().unwrap();
            assets.documents.append(&mut loaded.documents);
            assets.images.append(&mut loaded.images);
            assets.map(&path).unwrap().clone()
        });
        Self { assets, sources, directory: tempfile::tempdir().unwrap() }
    }

    pub fn get_path(&self, name: &str) -> AssetPath {
        Disk::locate(self.directory.path().join(name))
    }

    pub fn create_settings(&self) -> Settings {
        Settings { sample_home: self.directory.path().to_owned(), ..Settings::default() }
    }

    pub fn save_map(&self, name: &str, map: Map) -> AssetPath {
        let path = self.get_path(name);
        save_document(&path, &Document::Map(Arc::new(map))).unwrap();
        path
    }

    /// Returns the tile at (0, 0) of the village's ground layer.
    pub fn grass_tile(&self) -> TileRef {
        let village = &self.sources[0];
        village.tile_table.get(village.layers[0].cells().unwrap().get(point2(0, 0))).unwrap().clone()
    }

    /// Returns the path and bitmap of the village's tileset image.
    pub fn sheet_image(&self) -> (&AssetPath, &Bitmap) {
        let image = &self.assets.tileset(&self.grass_tile().tileset).unwrap().sheet.as_ref().unwrap().image;
        (image, &self.assets.images[image])
    }

    /// Generates a square map with four layers of terrains, tall tiles and animations. A smaller map equals the
    /// top-left region of a larger one.
    pub fn generate_map(&self, side: i32) -> Map {
        let mut map = Map::new(size2(side, side), self.sources[0].tile);
        let cells = self.sources.each_ref().map(|source| {
            source.tile_table.tile_refs().iter().map(|tile_ref| map.intern_tile(tile_ref)).collect::<Vec<_>>()
        });
        for (index, (name, role)) in LAYERS.into_iter().enumerate() {
            let grids = self.sources.each_ref().map(|source| {
                let mut matching_layers =
                    source.layers.iter().filter(|layer| layer.role == role).filter_map(Layer::cells);
                matching_layers.nth(usize::from(index == 1)).unwrap()
            });
            let mut grid = CellGrid::new(map.size);
            for patch in iter_points(CellRect::from_size(map.size / PATCH_SIZE + size2(1, 1))) {
                let mut rng = fastrand::Rng::with_seed((patch.x << 16 | patch.y) as u64);
                let source = rng.usize(..grids.len());
                let source_size = grids[source].bounds().size();
                let source_origin =
                    point2(rng.i32(0..=source_size.width - PATCH_SIZE), rng.i32(0..=source_size.height - PATCH_SIZE));
                for y in 0..PATCH_SIZE {
                    let get_cell = |x| cells[source].get(grids[source].get(source_origin + vec2(x as i32, y)).index());
                    let row: [_; PATCH_SIZE as usize] =
                        std::array::from_fn(|x| get_cell(x).copied().unwrap_or_default());
                    grid.write_row(patch * PATCH_SIZE + vec2(0, y), &row);
                }
            }
            map.layers.push(Layer::new(name, role, LayerData::Tiles(grid)));
        }
        map
    }

    /// Returns `map` with `count` copies of the village's characters at random positions within `area`.
    pub fn add_characters(&self, map: Map, count: usize, area: CellRect) -> Map {
        let mut rng = fastrand::Rng::with_seed(1);
        let create_character = |(index, template): (usize, &Character)| {
            let position = point2(rng.i32(area.x_range()), rng.i32(area.y_range()));
            let nudge = vec2(rng.i32(-8..8), rng.i32(-8..8));
            let behavior = if index == 0 { Behavior::Player } else { Behavior::Stand };
            Character { nudge, behavior, ..Character::new(format!("person {index}"), template.sheet.clone(), position) }
        };
        let characters = (0..count).zip(self.sources[0].characters.iter().cycle()).map(create_character).collect();
        Map { characters: Arc::new(characters), ..map }
    }

    /// Returns `map` with a new layer of `count` signs, routes and tile objects at random positions.
    pub fn add_objects(&self, mut map: Map, count: usize) -> Map {
        let mut rng = fastrand::Rng::with_seed(2);
        let has_no_door_action =
            |object: &&Object| object.actions.iter().all(|action| !matches!(action.effect, Effect::Go { .. }));
        let templates: Vec<_> =
            self.sources.iter().flat_map(|map| map.objects()).map(|entry| entry.1).filter(has_no_door_action).collect();
        let create_object = |(index, &template): (usize, &&Object)| {
            let position = point2(rng.i32(map.bounds().x_range()), rng.i32(map.bounds().y_range())).to_f64();
            Object { id: format!("{}-{index}", template.id), at: position, ..template.clone() }
        };
        let objects = (0..count).zip(templates.iter().cycle()).map(create_object).collect();
        map.layers.push(Layer::new("events", Role::Upright, LayerData::Objects(Arc::new(objects))));
        map
    }

    /// Returns `map` with two rules that generate the plants layer from the paths layer: one along upper path edges,
    /// one at random.
    pub fn add_rules(&self, mut map: Map) -> Map {
        let create_rule = |chance, below, column, seed| {
            let tile_ref = Some(TileRef::new(self.grass_tile().tileset, TileId::new(column, 0)));
            let mut rule = Rule { chance, seed, results: vec![RuleOutput { tile_ref, weight: 1 }], ..Rule::default() };
            (rule.pattern[2][2], rule.pattern[3][2]) = (Condition::Empty, below);
            rule
        };
        map.set_rule_source(2, 1);
        Arc::make_mut(map.layers[2].rules.as_mut().unwrap()).list =
            vec![create_rule(0.7, Condition::Filled, 4, 0), create_rule(0.1, Condition::Anything, 5, 1)];
        map.follow_rules(None);
        map
    }
}
