//! Writes Tiled maps and the tileset files that they share.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::baked_sheets::{build_baked_sheet, build_baked_tileset};
use super::baked_tiles::{BakedTiles, LazyScene};
use super::file::{FORMAT_VERSION, TiledOutputFile, TiledSyntax, format_color};
use super::gids::GidAllocator;
use super::groups::nest_in_groups;
use super::layers::LayerWriter;
use super::objects::ObjectWriter;
use super::promotion::PromotedItems;
use super::properties::{add_custom_properties, add_extension_property};
use super::tileset::{TilesetExtent, build_tileset_element};
use crate::compose::Scene;
use crate::export::ExportWarning;
use crate::export::output::OutputBatch;
use crate::format::import::tiled::extensions::{EXTENSION_PREFIX, to_ron};
use crate::format::import::tiled::layers::rules::list_rule_tile_refs;
use crate::format::import::tiled::map::RENDER_ORDERS;
use crate::format::import::tiled::syntax::element::Element;
use crate::format::import::tiled::syntax::parser::parse_document;
use crate::format::{Disk, Error, Source, find_first_error, relativize_paths, sanitize_file_name};
use crate::geometry::PixelSize;
use crate::model::ops::unique_name::generate_name_candidates;
use crate::model::{AssetPath, Assets, Document, Map};

/// Adds Tiled files to an [`OutputBatch`].
pub struct TiledWriter<'a> {
    assets: &'a Assets,
    /// Output directory for the tilesets that maps use.
    tileset_directory: &'a Path,
    syntax: TiledSyntax,
    output: &'a mut OutputBatch,
    /// The output path of each exported tileset, keyed by its source path.
    tilesets: BTreeMap<AssetPath, AssetPath>,
}

impl<'a> TiledWriter<'a> {
    pub fn new(
        assets: &'a Assets,
        tileset_directory: &'a Path,
        syntax: TiledSyntax,
        output: &'a mut OutputBatch,
    ) -> Self {
        Self { assets, tileset_directory, syntax, output, tilesets: BTreeMap::new() }
    }

    pub fn add_tileset(&mut self, source_path: &AssetPath, output_path: &AssetPath) -> Result<(), Error> {
        let file = TiledOutputFile { path: output_path, syntax: self.syntax };
        let root = build_tileset_element(self.assets, source_path, file, self.output)?;
        self.tilesets.insert(source_path.clone(), output_path.clone());
        self.output.add_file(output_path, file.serialize_element(&root)?)
    }

    /// Returns the output path of the tileset at `source_path`, exporting it on first use. The path is unused or holds
    /// an earlier export of the same tileset.
    fn get_or_add_tileset(&mut self, source_path: &AssetPath) -> Result<AssetPath, Error> {
        if let Some(existing) = self.tilesets.get(source_path) {
            return Ok(existing.clone());
        }
        let is_previous_export = |path: &AssetPath| {
            let root = Disk.text(path).and_then(|text| parse_document(path, &text)).unwrap_or_default();
            let source_property = (format!("{EXTENSION_PREFIX}from"), to_ron(&path.make_relative(source_path)));
            root.find_grandchildren("properties").iter().any(|property| {
                (property.attribute_or_empty("name"), property.attribute_or_empty("value"))
                    == (&source_property.0, &source_property.1)
            })
        };
        let extension = if self.syntax == TiledSyntax::Xml { "tsx" } else { "tsj" };
        let to_output_path = |name| AssetPath::new(self.tileset_directory.join(format!("{name}.{extension}")));
        let is_available = |path: &AssetPath| {
            self.output.get_contents(path).is_none() && (path.symlink_metadata().is_err() || is_previous_export(path))
        };
        let output_path = generate_name_candidates(sanitize_file_name(&source_path.stem(), "tileset"), '-')
            .map(to_output_path)
            .find(is_available)
            .unwrap_or_else(|| source_path.clone());
        self.add_tileset(source_path, &output_path).map(|()| output_path)
    }

    pub fn add_map(&mut self, map: &Arc<Map>, output_path: &AssetPath) -> Result<(), Error> {
        let (assets, file) = (self.assets, TiledOutputFile { path: output_path, syntax: self.syntax });
        // Validate first, because Tiled has no gid for a tile outside its sheet.
        find_first_error(output_path, &Document::Map(map.clone()), assets).map_or(Ok(()), Err)?;
        let scene: LazyScene<'_> = LazyLock::new(Box::new(|| Scene::new(map.clone(), assets)));
        let mut gids = GidAllocator::new(assets);
        let tilesets = self.build_tileset_elements(map, &scene, &mut gids, file)?;
        let (relative_map, promoted) =
            (relativize_paths(output_path, &**map), PromotedItems::from_map(map, assets, &scene));
        let mut object_writer = ObjectWriter::new(map, self.syntax);
        let layer_writer = LayerWriter {
            assets,
            map,
            relative_map: &relative_map,
            scene: &scene,
            gids: &gids,
            promoted: &promoted,
            tileset_files: &self.tilesets,
            file,
        };
        let layer_elements = layer_writer.build_layers(&mut object_writer, self.output)?;
        let mut next_layer_id = layer_elements.len() + 1;
        let layers = nest_in_groups(layer_elements, false, &mut next_layer_id, self.syntax);
        let mut root = create_map_element(&relative_map)
            .with_attribute("nextlayerid", next_layer_id)
            .with_attribute("nextobjectid", object_writer.next_id);
        // The importer derives a tileset's short name from its file name; a different name would change every row of
        // the map.
        let relative_paths = map
            .tilesets
            .iter()
            .filter_map(|(name, source_path)| Some((name, output_path.make_relative(self.tilesets.get(source_path)?))));
        let short_names: BTreeMap<_, _> = relative_paths.filter(|(name, path)| **name != path.stem()).collect();
        if !short_names.is_empty() {
            add_extension_property(&mut root, "tilesets", &short_names);
        }
        add_custom_properties(&mut root, &relative_map.fields, self.syntax);
        if map.looping != (false, false) {
            self.output.add_warning(ExportWarning::TiledMapLooping);
        }
        self.output.add_file(output_path, file.serialize_element(&root.with_children(tilesets).with_children(layers))?)
    }

    fn build_tileset_elements(
        &mut self,
        map: &Map,
        scene: &LazyScene<'_>,
        gids: &mut GidAllocator<'_>,
        file: TiledOutputFile<'_>,
    ) -> Result<Vec<Element>, Error> {
        let (assets, mut elements) = (self.assets, Vec::new());
        let to_limit_error = |error| Error::new(file.path, error);
        let tile_refs = map.object_tile_refs().chain(list_rule_tile_refs(map));
        for source_path in
            map.tilesets.values().chain(tile_refs.map(|tile_ref| &tile_ref.tileset)).collect::<BTreeSet<_>>()
        {
            let output_path = self.get_or_add_tileset(source_path)?;
            let Some(extent) =
                assets.tileset(source_path).and_then(|tileset| TilesetExtent::from_tileset(assets, tileset))
            else {
                continue;
            };
            let first_gid = gids.add_tileset(source_path, extent).map_err(to_limit_error)?;
            elements.push(
                Element::new("tileset")
                    .with_attribute("firstgid", first_gid)
                    .with_attribute("source", file.format_relative_path(&output_path)),
            );
        }
        for ((source_path, [width, height]), group) in BakedTiles::from_map(map, assets, scene).groups {
            let original = source_path
                .as_ref()
                .and_then(|source_path| Some((&**assets.tileset(source_path)?, self.tilesets.get(source_path)?)));
            let name = original.map_or("markers".into(), |(_, path)| path.stem());
            let (image_path, cell_size) = (
                file.path.resolve(format!("{}.{name}.{width}x{height}.png", file.path.stem())),
                PixelSize::new(width, height),
            );
            let sheet = build_baked_sheet(&group, cell_size).map_err(|error| Error::new(&image_path, error))?;
            self.output.add_png(&image_path, &sheet)?;
            let count = sheet.size().cast::<u64>().area() / cell_size.cast::<u64>().area();
            let first_gid = gids.add_baked_sheet(&group, cell_size, count).map_err(to_limit_error)?;
            let mut element = build_baked_tileset(&group, cell_size, (&image_path, sheet.size()), original, file);
            element.attributes.insert(0, ("firstgid".into(), first_gid.to_string()));
            elements.push(element);
        }
        Ok(elements)
    }
}

fn create_map_element(map: &Map) -> Element {
    let order = RENDER_ORDERS.into_iter().find(|&(_, order)| order == map.order).unwrap_or(RENDER_ORDERS[0]).0;
    let root = Element::new("map")
        .with_attribute("version", FORMAT_VERSION)
        .with_attribute("orientation", "orthogonal")
        .with_attribute("renderorder", order);
    let root = root.with_attribute("width", map.size.width).with_attribute("height", map.size.height);
    let mut root = root
        .with_attribute("tilewidth", map.tile.width)
        .with_attribute("tileheight", map.tile.height)
        .with_attribute("infinite", 0);
    if let Some(fill) = map.fill {
        root.set_attribute("backgroundcolor", format_color(fill));
    }
    if let Some(music) = &map.music {
        add_extension_property(&mut root, "music", music);
    }
    if map.looping != (false, false) {
        add_extension_property(&mut root, "looping", &map.looping);
    }
    root
}
