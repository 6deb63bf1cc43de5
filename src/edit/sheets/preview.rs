//! A small preview map in which a character walks around one tile, drawn by the game's compositor.

use std::sync::Arc;

use crate::bitmap::Color;
use crate::compose::{CharacterInstance, DrawList, Millis, Scene, View, compose_with};
use crate::edit::project::sample;
use crate::geometry::{CellPoint, CellRect, CellSize, PixelOffset, PixelSize, iter_points};
use crate::model::{AssetPath, Assets, Character, Depth, Facing, Map, Role, TileId, TileRef};

const MILLIS_PER_CELL: u64 = 420;
const MILLIS_PER_FRAME: u64 = 140;
/// The maximum previewed tile size in cells. A larger tile is cropped.
const MAX_TILE_SIZE: CellSize = CellSize::new(12, 12);

pub struct SheetPreview {
    target: (AssetPath, Option<TileId>),
    source_assets: Assets,
    scene: Scene,
    character: Character,
    /// The character walks along the border cells of this rectangle.
    walk_bounds: CellRect,
}

impl SheetPreview {
    /// Returns `true` if the preview was built for `path` and `tile`, and their assets have not changed since.
    pub fn is_up_to_date(&self, assets: &Assets, path: &AssetPath, tile: Option<TileId>) -> bool {
        (&self.target.0, self.target.1) == (path, tile) && self.source_assets.is_current_subset_of(assets, path)
    }

    /// Creates a preview of `tile` in the tileset at `path`, or of the character sheet at `path` if `tile` is `None`.
    pub fn new(assets: &Assets, path: &AssetPath, tile: Option<TileId>) -> Self {
        let source_assets = assets.subset_for(path);
        let project_sheet = assets
            .character(path)
            .map(|_| path)
            .or(assets.documents.keys().find(|path| assets.character(path).is_some()));
        let (sheet, mut scene_assets) =
            project_sheet.map_or_else(sample::load_sample_hero, |sheet| (sheet.clone(), assets.subset_for(sheet)));
        scene_assets.documents.extend(source_assets.documents.clone());
        scene_assets.images.extend(source_assets.images.clone());
        let cell_size = assets
            .documents
            .get(path)
            .and_then(|document| document.sheet())
            .map_or(PixelSize::splat(16), |(sheet, _)| sheet.grid.cell);
        // A character preview uses half-size cells, so that the map is small and the character is displayed larger.
        let cell_size = if tile.is_some() { cell_size } else { (cell_size / 2).max(PixelSize::splat(1)) };
        let previewed_tile = tile.zip(assets.tileset(path)).map(|(id, tileset)| (id, tileset.tile(id)));
        let size = previewed_tile.map_or(CellSize::splat(1), |(_, tile)| tile.size.min(MAX_TILE_SIZE));
        let anchor = CellPoint::new(2, size.height.max(3));
        let mut map = Map::new(CellSize::new(size.width + 4, anchor.y + 2), cell_size.min(PixelSize::splat(256)));
        map.fill = Some(Color::rgb(0x5f, 0x8f, 0x5a));
        map.layers.push(map.create_tile_layer("", Role::Background));
        let mut walk_bounds = CellRect::new(anchor - euclid::vec2(1, 1), anchor + euclid::vec2(size.width + 1, 2));
        if let Some((id, _)) = previewed_tile.filter(|(_, tile)| tile.terrain.is_some()) {
            // A rectangle with a notch and a protrusion shows edges, inner corners and outer corners.
            let (cell_value, terrain_rect) = (map.intern_tile(&TileRef::new_terrain(path.clone(), id)), walk_bounds);
            let cells = iter_points(terrain_rect)
                .filter(|&position| position != terrain_rect.min)
                .chain([anchor - euclid::vec2(0, 2)]);
            if let Some(grid) = map.layers[0].cells_mut() {
                for position in cells {
                    grid.set(position, cell_value);
                }
            }
        } else if let Some((id, tile)) = previewed_tile {
            let cell_value = map.intern_tile(&TileRef::new(path.clone(), id));
            // Extend a bush tile onto the character's path, so that its effect is visible.
            let row_count = if matches!(tile.depth, Depth::Bush { .. }) { 2 } else { 1 };
            if let Some(grid) = map.layers[0].cells_mut() {
                for position in iter_points(CellRect::new(anchor, anchor + euclid::vec2(1, row_count))) {
                    grid.set(position, cell_value);
                }
            }
            walk_bounds.min.y -=
                tile.effective_footprint().first().map_or(0, |top| (size.height - 1 - top.to_cell().y).max(0));
        }
        let character = Character::new("", sheet, walk_bounds.min);
        Self {
            target: (path.clone(), tile),
            source_assets,
            scene: Scene::new(Arc::new(map), &scene_assets),
            character,
            walk_bounds,
        }
    }

    pub fn compose_frame(&self, time: Millis) -> DrawList<'_> {
        let (map, extent) = (self.scene.map(), self.walk_bounds.size() - CellSize::splat(1));
        let segments = [
            (Facing::Right, extent.width),
            (Facing::Down, extent.height),
            (Facing::Left, extent.width),
            (Facing::Up, extent.height),
        ];
        let steps: Vec<_> = segments
            .into_iter()
            .flat_map(|(facing, cell_count)| std::iter::repeat_n(facing, cell_count as usize))
            .collect();
        let step_index = (time.0 / MILLIS_PER_CELL) as usize % steps.len();
        let (position, facing) = (
            steps[..step_index].iter().fold(self.walk_bounds.min, |position, facing| position + facing.to_offset()),
            steps[step_index],
        );
        let pixel_offset: PixelOffset = facing.to_offset().cast_unit().component_mul(map.tile.to_vector())
            * (time.0 % MILLIS_PER_CELL) as i32
            / MILLIS_PER_CELL as i32;
        let instance = CharacterInstance {
            at: position,
            pixel_offset,
            facing,
            frame_index: (time.0 / MILLIS_PER_FRAME) as usize,
            ..CharacterInstance::from(&self.character)
        };
        compose_with(&self.scene, &View::new(map.bounds(), time), [instance])
    }
}
