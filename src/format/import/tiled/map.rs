//! Converts a Tiled `<map>` element to a map.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::extensions::{has_extension, take_extension};
use super::gid_table::{load_external_tileset, read_gid_table};
use super::layers::gid_layer::{GidLayer, compute_map_bounds};
use super::layers::groups::{LeafLayer, collect_leaf_layers};
use super::layers::objects::TemplateCache;
use super::layers::promoted_objects::{is_promoted, restore_promoted_objects};
use super::layers::reader::LayerReader;
use super::layers::rules::list_rule_tile_refs;
use super::layers::settings::LayerSettings;
use super::properties::{get_preserved, read_fields};
use super::syntax::element::{Element, ElementError};
use super::syntax::parser::parse_document;
use crate::error::{Error, ImportError, ImportValueType};
use crate::format::import::context::ImportContext;
use crate::format::import::warning::ImportWarningKind;
use crate::format::limits::check_layer_count;
use crate::format::native::resolve_paths;
use crate::geometry::{CellRect, PixelSize, cell_origin};
use crate::model::limits::Quantity;
use crate::model::{AssetPath, Document, DrawOrder, LayerData, Map, TileTable, Value, limits};

/// The custom property that stores the original top left corner of an infinite map, in pixels.
pub const CORNER_PROPERTY: &str = "tiled:corner";

/// Tiled's `renderorder` values and the corresponding draw orders.
pub const RENDER_ORDERS: [(&str, DrawOrder); 4] = [
    ("right-down", DrawOrder::RightDown),
    ("right-up", DrawOrder::RightUp),
    ("left-down", DrawOrder::LeftDown),
    ("left-up", DrawOrder::LeftUp),
];

const HANDLED_NAMES: &[&str] = &[
    "version",
    "tiledversion",
    "orientation",
    "renderorder",
    "width",
    "height",
    "tilewidth",
    "tileheight",
    "infinite",
    "backgroundcolor",
    "nextlayerid",
    "nextobjectid",
    "compressionlevel",
    "editorsettings",
    "tileset",
    "layer",
    "objectgroup",
    "imagelayer",
    "group",
];

/// Imports the map or tileset at `path`, whose contents are `text`, and the tilesets that it references.
pub fn read_tiled_file(context: &mut ImportContext<'_>, path: &AssetPath, text: &str) -> Result<(), Error> {
    let root = parse_document(path, text)?;
    match &*root.tag {
        "map" => {
            let (map, errors) = read_map(context, path, &root).map_err(|error| error.into_file_error(path, text))?;
            context.loaded.errors.extend(errors.into_iter().map(|error| error.into_file_error(path, text)));
            context.loaded.assets.documents.insert(path.clone(), Document::Map(Arc::new(resolve_paths(path, map))));
            context.loaded.maps.push(path.clone());
            Ok(())
        }
        "tileset" => load_external_tileset(context, path).map(drop),
        "template" => Err(Error::new(path, ImportError::StandaloneTemplate)),
        _ => Err(Error::new(path, ImportError::NotTiledFile)),
    }
}

fn read_map(
    context: &mut ImportContext<'_>,
    path: &AssetPath,
    root: &Element,
) -> Result<(Map, Vec<ElementError>), ElementError> {
    if let Some(orientation) = root.attribute("orientation").filter(|&orientation| orientation != "orthogonal") {
        return Err(root.create_error(ImportError::UnsupportedOrientation { orientation: orientation.to_owned() }));
    }
    let tile_size = PixelSize::new(
        root.parse_integer("tilewidth", limits::TILE_SIDE)?,
        root.parse_integer("tileheight", limits::TILE_SIDE)?,
    );
    let (mut leaf_layers, mut warnings) = (Vec::new(), Vec::new());
    collect_leaf_layers(
        &LeafLayer { element: root, inherited_settings: LayerSettings::default(), groups: Vec::new() },
        &mut leaf_layers,
        &mut warnings,
    )?;
    let promoted: Vec<_> = leaf_layers
        .iter()
        .flat_map(|leaf| leaf.element.find_children("object"))
        .filter(|object| is_promoted(object))
        .collect();
    leaf_layers.retain(|leaf| {
        !has_extension(leaf.element, "lifted") || !leaf.element.find_children("object").all(is_promoted)
    });
    check_layer_count(leaf_layers.len()).map_err(|error| root.create_error(error))?;
    let elements: Vec<_> = leaf_layers.iter().map(|leaf| leaf.element).collect();
    let area = compute_map_bounds(root, &elements)?;
    let mut map = create_base_map(root, area, tile_size)?;
    if get_preserved(&map.fields, "parallaxoriginx").or(get_preserved(&map.fields, "parallaxoriginy")).is_some() {
        warnings.push(ImportWarningKind::ParallaxOrigin);
    }

    let gids = read_gid_table(context, path, &AssetPath::new(path.name()), root)?;
    let aliases: BTreeMap<String, AssetPath> = take_extension(root, &mut map.fields, "tilesets")?.unwrap_or_default();
    let is_valid_name = |name: &str| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_in_palette = |path: &AssetPath| gids.palette_tilesets().any(|tileset| tileset == path);
    map.tilesets.extend(aliases.into_iter().filter(|(name, path)| is_valid_name(name) && is_in_palette(path)));
    for tileset in gids.palette_tilesets() {
        map.add_tileset(tileset);
    }
    let (origin_offset, templates) = (-cell_origin(area.min, tile_size).to_vector(), TemplateCache::default());
    let mut reader = LayerReader {
        tile_size,
        origin_offset,
        gids,
        templates,
        tile_table: TileTable::default(),
        errors: Vec::new(),
        warnings,
    };
    for leaf in &leaf_layers {
        let element = leaf.element;
        reader.templates.load_templates(context, path, element).map_err(|error| error.with_parent(element))?;
        let mut layer = reader.read_layer(leaf, map.layers.last()).map_err(|error| error.with_parent(element))?;
        take_extension::<bool>(element, &mut layer.fields, "lifted")?;
        if let LayerData::Objects(objects) = &mut layer.data {
            let unpromoted: Vec<_> = element.find_children("object").filter(|object| !is_promoted(object)).collect();
            *objects = Arc::new(reader.read_objects(element, &unpromoted).map_err(|error| error.with_parent(element))?);
        }
        // Duplicating a layer in Tiled duplicates its properties.
        if map.layers.iter().any(|other| other.id == layer.id) {
            layer.id.clear();
        }
        map.layers.push(layer);
    }
    fill_cells(&elements, area, &mut reader, &mut map)?;
    let layer_ids: Vec<_> = elements.iter().map(|element| element.parse_id("id").unwrap_or(0)).collect();
    restore_promoted_objects(&promoted, &layer_ids, &mut reader, &mut map)?;

    let used_tilesets = reader
        .tile_table
        .tile_refs()
        .iter()
        .chain(map.object_tile_refs())
        .chain(list_rule_tile_refs(&map))
        .map(|tile_ref| tile_ref.tileset.clone());
    for tileset in used_tilesets.collect::<BTreeSet<_>>() {
        map.add_tileset(&tileset);
    }
    map.tile_table = Arc::new(reader.tile_table);
    context.add_warnings(path, reader.warnings);
    Ok((map, reader.errors))
}

fn create_base_map(root: &Element, area: CellRect, tile_size: PixelSize) -> Result<Map, ElementError> {
    let mut map = Map::new(area.size(), tile_size);
    let parse_order = |text: &str| RENDER_ORDERS.into_iter().find(|&(name, _)| name == text).map(|(_, order)| order);
    map.order = root.parse_attribute("renderorder", ImportValueType::RenderOrder, parse_order)?.unwrap_or_default();
    map.fill = root.parse_color("backgroundcolor")?;
    map.fields = read_fields(root, HANDLED_NAMES)?;
    map.music = take_extension(root, &mut map.fields, "music")?;
    map.looping = take_extension(root, &mut map.fields, "looping")?.unwrap_or_default();
    let corner = area.min.to_f64().cast_unit().to_vector().component_mul(tile_size.to_f64().to_vector());
    limits::check_range(Quantity::TilePosition, corner.to_array(), limits::OFFSET)
        .map_err(|error| root.create_error(error))?;
    if corner != euclid::Vector2D::zero() {
        map.fields.0.insert(CORNER_PROPERTY.to_owned(), Value::Point(corner.to_point()));
    }
    Ok(map)
}

fn fill_cells(
    elements: &[&Element],
    area: CellRect,
    reader: &mut LayerReader,
    map: &mut Map,
) -> Result<(), ElementError> {
    let decode_layer =
        |&element: &&Element| GidLayer::from_element(element, area).map_err(|error| error.with_parent(element));
    let mut jobs = Vec::new();
    let gid_layers: Vec<_> = elements.par_iter().map(decode_layer).collect();
    for ((gid_layer, element), layer) in gid_layers.into_iter().zip(elements).zip(&mut map.layers) {
        let (gid_layer, is_data) = (gid_layer?, matches!(layer.data, LayerData::Data(..)));
        if let LayerData::Tiles(grid) | LayerData::Data(_, grid) = &mut layer.data {
            jobs.push((reader.resolve_cells(element, &gid_layer, is_data), gid_layer, grid));
        }
    }
    jobs.into_par_iter().for_each(|(cells, gid_layer, grid)| *grid = gid_layer.into_grid(&cells));
    Ok(())
}
