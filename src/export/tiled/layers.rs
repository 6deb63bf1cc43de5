//! Converts a map's layers to Tiled layer elements, in draw order.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;

use rayon::prelude::*;

use super::baked_tiles::{BakedTileKey, LazyScene};
use super::file::{TiledOutputFile, create_image_element};
use super::gids::{GidAllocator, GidTile};
use super::groups::{LayerElement, get_layer_settings};
use super::objects::ObjectWriter;
use super::promotion::{PromotedItems, compute_layer_order, get_level_key};
use super::properties::{add_custom_properties, add_extension_property};
use crate::bitmap::MAX_IMAGE_PIXELS;
use crate::compose::{CharacterInstance, DrawSource, Millis, Scene, View, compose};
use crate::export::ExportWarning;
use crate::export::output::OutputBatch;
use crate::format::Error;
use crate::format::import::tiled::layers::groups::build_group_records;
use crate::format::import::tiled::layers::rules::RulesProperty;
use crate::format::import::tiled::layers::settings::LayerSettings;
use crate::format::import::tiled::syntax::element::Element;
use crate::geometry::{CellPoint, PixelOffset, cell_origin};
use crate::model::{
    AssetPath, Assets, Cell, CellGrid, HasPaths, ImageLayer, Layer, LayerData, Map, Object, Role, Shape, Wrap,
};
use crate::render::cpu;

pub struct LayerWriter<'a, 's> {
    pub assets: &'a Assets,
    pub map: &'a Map,
    /// A copy of `map` whose paths are relative to the output file.
    pub relative_map: &'a Map,
    pub scene: &'a LazyScene<'s>,
    pub gids: &'a GidAllocator<'a>,
    pub promoted: &'a PromotedItems,
    /// The output path of each tileset, keyed by its source path.
    pub tileset_files: &'a BTreeMap<AssetPath, AssetPath>,
    pub file: TiledOutputFile<'a>,
}

impl LayerWriter<'_, '_> {
    /// Builds all layers. A map layer's id is its index plus 1; generated layers for promoted entities use the
    /// following ids.
    pub fn build_layers(
        &self,
        object_writer: &mut ObjectWriter,
        output: &mut OutputBatch,
    ) -> Result<Vec<LayerElement>, Error> {
        let (mut layers, mut entities, mut last_id) = (Vec::new(), &self.promoted.entities[..], self.map.layers.len());
        for index in compute_layer_order(self.map).into_iter().map(Some).chain([None]) {
            let level_key = index.map_or(u16::MAX, |index| get_level_key(&self.map.layers[index]));
            let lower_entities;
            (lower_entities, entities) =
                entities.split_at(entities.partition_point(|&(level, _)| u16::from(level) < level_key));
            for run in
                lower_entities.chunk_by(|a, b| self.get_promoted_settings(a.1) == self.get_promoted_settings(b.1))
            {
                last_id += 1;
                let element =
                    Element::new("objectgroup").with_attribute("id", last_id).with_attribute("name", "upright");
                let mut element = element.with_attribute("draworder", "index");
                add_extension_property(&mut element, "lifted", &true);
                let element = element.with_children(
                    run.iter().filter_map(|&(_, source)| self.build_promoted_object(source, object_writer)),
                );
                layers.push(LayerElement {
                    element,
                    settings: self.get_promoted_settings(run[0].1),
                    groups: Vec::new(),
                });
            }
            layers.extend(index.map(|index| self.build_layer(index, object_writer, output)).transpose()?);
        }
        Ok(layers)
    }

    fn build_layer(
        &self,
        index: usize,
        object_writer: &mut ObjectWriter,
        output: &mut OutputBatch,
    ) -> Result<LayerElement, Error> {
        let (layer, relative_layer) = (&self.map.layers[index], &self.relative_map.layers[index]);
        let mut settings = get_layer_settings(layer);
        let create_element =
            |tag| Element::new(tag).with_attribute("id", index + 1).with_attribute("name", &layer.name);
        let create_tile_layer = |data| {
            create_element("layer")
                .with_attribute("width", self.map.size.width)
                .with_attribute("height", self.map.size.height)
                .with_children([data])
        };
        let mut element = match &layer.data {
            LayerData::Tiles(cells) => create_tile_layer(self.build_tile_data(index, cells)),
            LayerData::Data(kind, cells) => {
                let write_cell = |cell: Cell, _, text: &mut String| {
                    write_gid(self.gids.get_baked_tile(&BakedTileKey::DataValue(cell.to_number())), text)
                };
                let mut element = create_tile_layer(build_csv_data(cells, write_cell));
                add_extension_property(&mut element, "data", kind);
                add_extension_property(&mut element, "hidden", &std::mem::replace(&mut settings.hidden, true));
                element
            }
            LayerData::Image(image_layer) => {
                self.build_image_layer(create_element("imagelayer"), index, image_layer, &mut settings, output)?
            }
            LayerData::Objects(layer_objects) => {
                let retained_indices = (0..layer_objects.len())
                    .filter(|&object_index| !self.promoted.objects.contains(&(index, object_index)));
                let element = create_element("objectgroup").with_children(
                    retained_indices.map(|object_index| self.build_object(index, object_index, None, object_writer)),
                );
                let y_positions =
                    element.children.iter().map(|object| object.parse_number("y", 0.0).unwrap_or_default());
                let has_tile_objects = element.children.iter().any(|object| object.attribute("gid").is_some());
                if has_tile_objects && !y_positions.is_sorted() {
                    element.with_attribute("draworder", "index")
                } else {
                    element
                }
            }
        };
        add_extension_property(&mut element, "role", &layer.role);
        if layer.level != 0 {
            add_extension_property(&mut element, "level", &layer.level);
        }
        if layer.attach {
            add_extension_property(&mut element, "attach", &true);
        }
        if !layer.id.is_empty() {
            add_extension_property(&mut element, "id", &layer.id);
        }
        if let Some(mut rules) = layer.rules.as_deref().cloned() {
            rules.visit_paths_mut(&mut |path| {
                *path = self.file.path.make_relative(self.tileset_files.get(path).unwrap_or(path))
            });
            let property = RulesProperty::from_rules(&rules).map_err(|error| Error::new(self.file.path, error))?;
            add_extension_property(&mut element, "rules", &property);
        }
        add_custom_properties(&mut element, &relative_layer.fields, self.file.syntax);
        Ok(LayerElement { element, settings, groups: build_group_records(&layer.group, &relative_layer.fields) })
    }

    fn build_tile_data(&self, index: usize, cells: &CellGrid) -> Element {
        // Formatting each tile reference once is much faster than formatting each cell.
        let format_token = |tile_ref| {
            let mut token = String::new();
            write_gid(self.gids.resolve_tile(tile_ref), &mut token);
            token
        };
        let tokens: Vec<_> = self
            .map
            .tile_table
            .tile_refs()
            .iter()
            .map(|tile_ref| (!tile_ref.is_terrain()).then(|| format_token(tile_ref)))
            .collect();
        let promoted_cells = self.promoted.cells.get(&index);
        build_csv_data(cells, |cell, position, text| match tokens.get(cell.index()) {
            _ if promoted_cells.is_some_and(|promoted_cells| promoted_cells.contains(&position)) => {
                write_gid(None, text)
            }
            Some(Some(token)) => text.push_str(token),
            _ => write_gid(self.get_tile_gid(cells, position), text),
        })
    }

    fn get_tile_gid(&self, cells: &CellGrid, position: CellPoint) -> Option<GidTile> {
        let tile_ref = self.map.tile_table.get(cells.get(position))?;
        if tile_ref.is_terrain() {
            self.gids.get_baked_tile(&BakedTileKey::from_terrain_sprite(self.scene.get_tile_sprite(cells, position)?))
        } else {
            self.gids.resolve_tile(tile_ref)
        }
    }

    fn build_object(
        &self,
        layer: usize,
        index: usize,
        offset: Option<PixelOffset>,
        object_writer: &mut ObjectWriter,
    ) -> Element {
        let (object, relative_object) =
            (&self.map.layers[layer].objects()[index], &self.relative_map.layers[layer].objects()[index]);
        let tile = if let Shape::Tile(tile_ref) = &object.shape { self.gids.resolve_tile(tile_ref) } else { None };
        match offset {
            Some(shift) => object_writer
                .build_object(&Object { at: relative_object.at + shift.to_f64(), ..relative_object.clone() }, tile),
            None => object_writer.build_object(relative_object, tile),
        }
    }

    /// Returns the settings that the generated layer for `source` inherits from its original layer.
    fn get_promoted_settings(&self, source: DrawSource) -> LayerSettings {
        let settings = match source {
            DrawSource::Tile { layer, .. } | DrawSource::Object { layer, .. } | DrawSource::ImageLayer(layer) => {
                get_layer_settings(&self.map.layers[layer])
            }
            DrawSource::Character(index) => {
                let default_layer = Layer::new("", Role::Upright, LayerData::Objects(Arc::default()));
                get_layer_settings(&Layer { opacity: self.map.characters[index].opacity, ..default_layer })
            }
        };
        LayerSettings { offset: euclid::Vector2D::zero(), locked: false, ..settings }
    }

    fn build_promoted_object(&self, source: DrawSource, object_writer: &mut ObjectWriter) -> Option<Element> {
        let (mut element, layer, index) = match source {
            DrawSource::Tile { layer, cell } => {
                let (cells, offset) = (self.map.layers[layer].cells()?, self.map.layers[layer].offset);
                let (tile_ref, tile) = (self.map.tile_table.get(cells.get(cell))?, self.get_tile_gid(cells, cell)?);
                let height = if tile_ref.flip.diagonal { tile.size.width } else { tile.size.height };
                let position =
                    cell_origin(cell, self.map.tile) + offset + PixelOffset::new(0, self.map.tile.height - height);
                let object =
                    Object { at: position.to_f64(), shape: Shape::Tile(tile_ref.clone()), ..Object::default() };
                (object_writer.build_object(&object, Some(tile)), Some(layer), None)
            }
            DrawSource::Object { layer, object } => (
                self.build_object(layer, object, Some(self.map.layers[layer].offset), object_writer),
                Some(layer),
                Some(object),
            ),
            DrawSource::Character(index) => {
                let character = &self.map.characters[index];
                let tile = self.gids.get_baked_tile(&BakedTileKey::Character(index));
                let bounds = CharacterInstance::from(character).bounds(self.scene);
                (object_writer.build_character(&self.relative_map.characters[index], tile, bounds), None, Some(index))
            }
            DrawSource::ImageLayer(_) => return None,
        };
        if let Some(layer) = layer {
            add_extension_property(&mut element, "layer", &(layer + 1));
        }
        if let Some(index) = &index {
            add_extension_property(&mut element, "index", index);
        }
        Some(element)
    }

    fn build_image_layer(
        &self,
        mut element: Element,
        index: usize,
        image_layer: &ImageLayer,
        settings: &mut LayerSettings,
        output: &mut OutputBatch,
    ) -> Result<Element, Error> {
        let (layer, bounds) = (&self.map.layers[index], self.map.bounds());
        if image_layer.scroll != (0.0, 0.0) {
            add_extension_property(&mut element, "scroll", &image_layer.scroll);
            output.add_warning(ExportWarning::TiledLayerScroll { layer: (&layer.name).into() });
        }
        let wraps = [("repeatx", image_layer.wrap.0), ("repeaty", image_layer.wrap.1)];
        if !wraps.iter().all(|(_, wrap)| matches!(wrap, Wrap::Once | Wrap::Repeat)) {
            add_extension_property(&mut element, "wrap", &image_layer.wrap);
            if bounds.size().cast::<u64>().area() <= MAX_IMAGE_PIXELS / 4 {
                let path = self.file.path.resolve(format!("{}.layer{}.png", self.file.path.stem(), index + 1));
                output.add_png(&path, &self.render_isolated_layer(layer))?;
                add_extension_property(&mut element, "image", &self.file.path.make_relative(&image_layer.image));
                add_extension_property(&mut element, "moved", &-layer.offset);
                if let Some(key) = &image_layer.color_key {
                    add_extension_property(&mut element, "color_key", key);
                }
                settings.offset = euclid::Vector2D::zero();
                return Ok(element.with_children([create_image_element(
                    &self.file.format_relative_path(&path),
                    bounds.size(),
                    None,
                )]));
            }
            output.add_warning(ExportWarning::TiledLayerWrap { layer: (&layer.name).into() });
        }
        for (name, _) in wraps.into_iter().filter(|&(_, wrap)| wrap == Wrap::Repeat) {
            element.set_attribute(name, 1);
        }
        let size = self.assets.images.get(&image_layer.image).map_or_default(|image| image.size());
        Ok(element.with_children([create_image_element(
            &self.file.format_relative_path(&image_layer.image),
            size,
            image_layer.color_key,
        )]))
    }

    /// Renders `layer` alone at the map's size, without its opacity and tint.
    fn render_isolated_layer(&self, layer: &Layer) -> crate::export::image::pixel_ops::PremultipliedBitmap {
        let mut isolated_map = Map::new(self.map.size, self.map.tile);
        isolated_map.layers.push(Layer { offset: layer.offset, ..Layer::new("", Role::Ground, layer.data.clone()) });
        let scene = Scene::new(Arc::new(isolated_map), self.assets);
        cpu::render(&compose(&scene, &View::new(self.map.bounds(), Millis(0))))
    }
}

fn write_gid(tile: Option<GidTile>, text: &mut String) {
    let _ = write!(text, "{},", tile.map_or(0, |tile| tile.gid));
}

/// Builds a CSV `<data>` element. `write_cell` appends the gid and a comma for a non-empty cell.
fn build_csv_data(grid: &CellGrid, write_cell: impl Fn(Cell, CellPoint, &mut String) + Sync) -> Element {
    let format_row = |cells: &mut Vec<Cell>, y: i32| {
        grid.read_row(y, cells);
        let mut text = String::with_capacity(4 * cells.len());
        text.push('\n');
        for (x, &cell) in (0..).zip(&*cells) {
            if cell.is_empty() { text.push_str("0,") } else { write_cell(cell, CellPoint::new(x, y), &mut text) }
        }
        text
    };
    let mut text = grid.bounds().y_range().into_par_iter().map_init(Vec::new, format_row).collect::<Vec<_>>().concat();
    text.pop();
    text.push('\n');
    Element { text, ..Element::new("data").with_attribute("encoding", "csv") }
}
