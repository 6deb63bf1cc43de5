//! Builds the flat form of a map from the results of the compositor and the runtime.

use std::collections::{BTreeMap, BTreeSet};

use super::atlas::Atlas;
use super::grids::{DeferredGrids, GridSource};
use super::schema::{Attached, Bush, Character, Content, FlatMap, Layer, Level, Object, Sprite, VERSION};
use crate::bitmap::Color;
use crate::compose::{
    CharacterInstance, Millis, Scene, TileSprite, apply_color_key, find_bush_at, find_host_tile, slice_character_frame,
};
use crate::export::image::pixel_ops::PremultipliedBitmap;
use crate::format::relativize_paths;
use crate::geometry::{PixelOffset, cell_origin};
use crate::model::{self, AssetPath, Assets, CellGrid, Depth, Facing, Map, Shape, TileRef};

struct FlatMapBuilder<'a> {
    assets: &'a Assets,
    scene: &'a Scene,
    output_path: &'a AssetPath,
    atlas: Atlas,
    grids: DeferredGrids<'a>,
    walk_sprites: BTreeMap<AssetPath, [Vec<u32>; 4]>,
}

/// Resolves the map at `source_path` for a flat file at `output_path`. Returns the flat map, its deferred grids, and
/// the atlas pages, which have no file names yet.
pub fn build_flat_map<'a>(
    scene: &'a Scene,
    assets: &'a Assets,
    source_path: &AssetPath,
    output_path: &'a AssetPath,
) -> (FlatMap, DeferredGrids<'a>, Vec<PremultipliedBitmap>) {
    let (map, relative_map) = (scene.map(), relativize_paths(output_path, &**scene.map()));
    let grids = DeferredGrids::new(scene, assets);
    let mut builder =
        FlatMapBuilder { assets, scene, output_path, atlas: Atlas::default(), grids, walk_sprites: BTreeMap::new() };
    let layers = map
        .layer_indices_by_draw_order()
        .into_iter()
        .map(|index| builder.build_layer(index, &relative_map.layers[index]))
        .collect();
    let characters = map.characters.iter().zip(relative_map.characters.iter());
    let characters = characters
        .map(|(character, relative_character)| builder.build_character(character, relative_character))
        .collect();
    let (sprites, pages) = builder.atlas.pack_pages();
    let Map { size, tile, fill, order, looping, music, fields, .. } = relative_map;
    let (fill, images, levels) =
        (bytemuck::cast(fill.unwrap_or(Color::CLEAR)), Vec::new(), build_levels(scene, &mut builder.grids));
    let flat_map = FlatMap {
        version: VERSION,
        size,
        tile,
        fill,
        order,
        looping,
        source: output_path.make_relative(source_path),
        music,
        fields,
        images,
        sprites,
        layers,
        characters,
        levels,
    };
    (flat_map, builder.grids, pages)
}

impl FlatMapBuilder<'_> {
    fn intern_sprite(&mut self, tile_sprite: &TileSprite, tile_ref: &TileRef, offset: PixelOffset) -> u32 {
        *self.grids.sprite_numbers.entry(std::ptr::from_ref(tile_sprite).addr()).or_insert_with(|| {
            let foot = if let Depth::Upright { foot } = tile_sprite.depth { Some(foot) } else { None };
            let mut sprite = Sprite { offset, foot, ..Sprite::default() };
            if let Some(tile) = self.assets.tileset(&tile_ref.tileset).map(|tileset| tileset.tile(tile_ref.tile)) {
                (sprite.kind, sprite.fields) = (tile.kind.clone(), relativize_paths(self.output_path, &tile.fields));
            }
            self.atlas.add_sprite(
                sprite,
                tile_sprite.frames().map(|(sprite, duration_ms)| (sprite.bitmap().clone(), duration_ms)),
            )
        })
    }

    fn add_tile_sprites(&mut self, cells: &CellGrid) {
        let scene = self.scene;
        for (position, cell) in cells.iter_non_empty() {
            if let Some((tile_sprite, tile_ref)) =
                scene.get_tile_sprite(cells, position).zip(scene.map().tile_table.get(cell))
            {
                self.intern_sprite(tile_sprite, tile_ref, tile_sprite.offset);
            }
        }
    }

    fn build_objects(&mut self, index: usize, relative_objects: &[model::Object]) -> Vec<Object> {
        let to_flat_object = |object: &model::Object| {
            let shape = if matches!(object.shape, Shape::Tile(_)) { Shape::Rectangle } else { object.shape.clone() };
            Object { sprite: 0, drawn_at: euclid::Point2D::zero(), about: model::Object { shape, ..object.clone() } }
        };
        let mut objects: Vec<_> = relative_objects.iter().map(to_flat_object).collect();
        let scene = self.scene;
        for (object_index, position, tile_sprite) in scene.list_object_sprites(index) {
            if let Shape::Tile(tile_ref) = &scene.map().layers[index].objects()[object_index].shape {
                (objects[object_index].sprite, objects[object_index].drawn_at) =
                    (self.intern_sprite(tile_sprite, tile_ref, PixelOffset::zero()), position);
            }
        }
        objects
    }

    fn build_layer(&mut self, index: usize, relative_layer: &model::Layer) -> Layer {
        let scene = self.scene;
        let content = match &scene.map().layers[index].data {
            model::LayerData::Tiles(cells) => {
                self.add_tile_sprites(cells);
                Content::Tiles(self.grids.add_grid(GridSource::Tiles(cells)))
            }
            model::LayerData::Data(kind, cells) => Content::Data(*kind, self.grids.add_grid(GridSource::Data(cells))),
            model::LayerData::Image(image_layer) => {
                let image = self
                    .assets
                    .images
                    .get(&image_layer.image)
                    .map(|image| image.map(|color| apply_color_key(color, image_layer.color_key)));
                let sprite = image.map_or(0, |image| self.atlas.add_sprite(Sprite::default(), [(image, 1)]));
                Content::Picture { sprite, wrap: image_layer.wrap, scroll: image_layer.scroll }
            }
            model::LayerData::Objects(_) => Content::Objects(self.build_objects(index, relative_layer.objects())),
        };
        let model::Layer { name, role, level, opacity, tint, offset, parallax, hidden, fields, .. } =
            relative_layer.clone();
        let tint = tint.unwrap_or(Color::WHITE);
        let color = bytemuck::cast(tint.with_alpha(tint.to_premultiplied().multiply_alpha(opacity.to_alpha()).alpha()));
        let (draw_order, cells) =
            (scene.map().layer_indices_by_draw_order(), relative_layer.cells().filter(|_| relative_layer.attach));
        let attached = cells.into_iter().flat_map(CellGrid::iter_non_empty).filter_map(|(position, _)| {
            let host = find_host_tile(scene, index, position)?;
            Some(Attached {
                at: position,
                layer: draw_order.iter().position(|&index| index == host.layer)?,
                cell: host.cell,
            })
        });
        Layer { name, role, level, color, offset, parallax, hidden, fields, content, attached: attached.collect() }
    }

    fn build_character(&mut self, character: &model::Character, relative_character: &model::Character) -> Character {
        let (sheet, tile) = (self.assets.character(&character.sheet), self.scene.map().tile);
        let mut add_frames = |facing| {
            let frames = sheet.iter().flat_map(|sheet| sheet.frames(facing).iter().map(move |&frame| (sheet, frame)));
            let images = frames.filter_map(|(sheet, frame)| slice_character_frame(self.assets, sheet, frame));
            images.map(|image| self.atlas.add_sprite(Sprite::default(), [(image, 1)])).collect()
        };
        let walk = self
            .walk_sprites
            .entry(character.sheet.clone())
            .or_insert_with(|| Facing::ALL.map(&mut add_frames))
            .clone();
        let foot = cell_origin(character.at, tile).y + tile.height + character.nudge.y;
        Character {
            sprite: walk[character.facing as usize].first().copied().unwrap_or(0),
            drawn_at: CharacterInstance::from(character).bounds(self.scene).min,
            foot,
            frame_bottom: foot - sheet.map_or(0, |sheet| sheet.lift),
            level: character.level,
            alpha: character.opacity.to_alpha(),
            walk,
            about: relative_character.clone(),
        }
    }
}

fn build_levels(scene: &Scene, grids: &mut DeferredGrids<'_>) -> Vec<Level> {
    let map = scene.map();
    let visible_layers: Vec<_> = map
        .layer_indices_by_draw_order()
        .into_iter()
        .rev()
        .map(|index| &map.layers[index])
        .filter(|layer| !layer.hidden)
        .collect();
    let build_level = |build_level| {
        let find_bush = |position| {
            find_bush_at(scene, &visible_layers, build_level, position, Millis(0)).map(|(rows, alpha)| Bush {
                at: position,
                rows,
                alpha,
            })
        };
        let mut bush_cells = BTreeSet::new();
        for cells in visible_layers.iter().filter(|layer| layer.level == build_level).filter_map(|layer| layer.cells())
        {
            let is_bush = |position| {
                scene
                    .get_tile_sprite(cells, position)
                    .is_some_and(|tile_sprite| matches!(tile_sprite.depth, Depth::Bush { .. }))
            };
            bush_cells.extend(
                cells
                    .iter_non_empty()
                    .filter(|&(position, _)| is_bush(position))
                    .map(|(position, _)| (position.y, position.x)),
            );
        }
        let bushes = bush_cells.into_iter().map(|(y, x)| euclid::point2(x, y)).filter_map(find_bush).collect();
        Level { level: build_level, passage: grids.add_grid(GridSource::Passage { level: build_level }), bushes }
    };
    map.layers
        .iter()
        .map(|layer| layer.level)
        .chain([0])
        .collect::<BTreeSet<_>>()
        .into_iter()
        .map(build_level)
        .collect()
}
