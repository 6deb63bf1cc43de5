//! Serialization of `NAME.map.ron`.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::cells::rows::{PackedCells, TilesetAliases, parse_tile_ref};
use super::layer::{LayerBody, LayerFile};
use super::serialization::{
    FORMAT_VERSION, create_section_config, parse_ron, relativize_paths, resolve_paths, serialize_file,
    serialize_fragment,
};
use crate::bitmap::Color;
use crate::error::{Context, Error, ErrorKind, FormatError, Location};
use crate::format::limits::{check_layer_count, check_painted_cell_count};
use crate::geometry::{CellSize, PixelSize};
use crate::model::limits::{self, MAX_PAINTED_CELLS, Quantity};
use crate::model::serde_helpers::{deserialize_map_size, deserialize_tile_size, deserialize_unique_keys, is_default};
use crate::model::{AssetPath, Character, DrawOrder, Fields, Layer, Map, Rule, Shape, TileTable};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Map", deny_unknown_fields)]
struct MapFile<Layer> {
    version: u64,
    #[serde(deserialize_with = "deserialize_map_size")]
    size: CellSize,
    #[serde(deserialize_with = "deserialize_tile_size")]
    tile: PixelSize,
    #[serde(default, skip_serializing_if = "is_default")]
    fill: Option<Color>,
    #[serde(default, skip_serializing_if = "is_default")]
    order: DrawOrder,
    #[serde(default, skip_serializing_if = "is_default")]
    looping: (bool, bool),
    #[serde(default, skip_serializing_if = "is_default")]
    music: Option<AssetPath>,
    #[serde(default, skip_serializing_if = "is_default")]
    fields: Fields,
    #[serde(default, deserialize_with = "deserialize_unique_keys")]
    tilesets: BTreeMap<String, AssetPath>,
    layers: Vec<Layer>,
    #[serde(default, skip_serializing_if = "is_default")]
    characters: Arc<Vec<Character>>,
}

/// Parses the map at `path`. An owned `text` is dropped before the cells are expanded, since each can take hundreds of
/// megabytes.
pub fn read_map(path: &AssetPath, text: impl AsRef<str>) -> Result<Map, Error> {
    let (mut map, cells) = parse_packed_map(path, text.as_ref())?;
    drop(text);
    let grids = map.layers.iter_mut().filter_map(Layer::grid_mut);
    for (grid, cells) in grids.zip(cells) {
        *grid = cells.into_grid();
    }
    Ok(map)
}

/// Returns the map with empty grids, and the packed cells of each grid in order.
fn parse_packed_map(path: &AssetPath, text: &str) -> Result<(Map, Vec<PackedCells>), Error> {
    let MapFile { version: _, size, tile, fill, order, looping, music, fields, tilesets, layers, characters } =
        parse_ron(path, "Map", text)?;
    if let Some(name) =
        tilesets.keys().find(|name| name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_lowercase()))
    {
        return Err(Error::with_location(
            path,
            Location::from_context(Context::Tileset { name: name.into() }),
            FormatError::InvalidTilesetAlias,
        ));
    }
    let layer_records: Vec<_> = layers.into_iter().map(LayerFile::split).collect();
    check_size_limits(&layer_records, size)
        .map_err(|error| Error::with_location(path, Location::from_context(Context::from_field("layers")), error))?;
    let (mut tile_table, mut packed) = (TileTable::default(), Vec::new());
    let read_layer = |(mut layer, body): (Layer, LayerBody<'_>)| {
        let context = Context::Layer { name: (&layer.name).into() };
        let result = body.parse_data(size, |token| Ok(tile_table.intern(parse_tile_ref(token, &tilesets)?)));
        let cells;
        (layer.data, cells) = result.map_err(|error| error.into_file_error(path, text, context.clone()))?;
        packed.extend(cells);
        layer.rules = body
            .parse_rules(&tilesets)
            .map_err(|error| Error::with_location(path, Location::from_context(context.clone()), error))?;
        check_layer(&layer).map_err(|error| Error::with_location(path, Location::from_context(context), error))?;
        Ok(layer)
    };
    let layers = layer_records.into_iter().map(read_layer).collect::<Result<_, Error>>()?;
    let tile_table = Arc::new(tile_table);
    let map = Map { size, tile, fill, order, looping, music, tilesets, tile_table, layers, characters, fields };
    Ok((resolve_paths(path, map), packed))
}

fn check_size_limits(layer_records: &[(Layer, LayerBody<'_>)], size: CellSize) -> Result<(), ErrorKind> {
    check_layer_count(layer_records.len())?;
    if layer_records.len() * size.to_usize().area() > MAX_PAINTED_CELLS {
        check_painted_cell_count(layer_records.iter().map(|(_, body)| body.count_painted_cells() as f64).sum())?;
    }
    Ok(())
}

fn check_layer(layer: &Layer) -> Result<(), ErrorKind> {
    if !layer.supports_role(layer.role) {
        return Err(FormatError::UprightImageLayer.into());
    }
    let tile_objects = layer.objects().iter().filter(|object| matches!(object.shape, Shape::Tile(_)));
    let sides = tile_objects.flat_map(|object| object.size.to_array());
    Ok(limits::check_range(Quantity::TileObjectSize, sides, limits::TILE_OBJECT_SIDE)?)
}

pub fn map_to_ron(path: &AssetPath, map: &Map) -> Result<String, Error> {
    let mut map = relativize_paths(path, map);
    // A rule that has not been applied yet may reference a tileset that no cell uses.
    let rules: Vec<_> = map.layers.iter().filter_map(|layer| layer.rules.clone()).collect();
    for tile_ref in rules.iter().flat_map(|rules| &rules.list).flat_map(Rule::tile_refs) {
        map.add_tileset(&tile_ref.tileset);
    }
    let Map { size, tile, fill, order, looping, music, tilesets, tile_table, layers, characters, fields } = map;
    let aliases = TilesetAliases::new(&tilesets);
    // Rows never need escaping, and scanning each character is slow. Other strings are formatted with their own config.
    let config = create_section_config().escape_strings(false);
    let tokens = aliases.format_tokens(&tile_table).map_err(|error| Error::new(path, error))?;
    let serialize_layer = |layer| {
        let record = LayerFile::new(layer, &tokens, &aliases).map_err(|error| Error::new(path, error))?;
        serialize_fragment(path, &record, config.clone())
    };
    // Collected in order first, so that the reported error does not depend on thread timing.
    let results: Vec<_> = layers.into_par_iter().map(serialize_layer).collect();
    let layers = results.into_iter().collect::<Result<_, _>>()?;
    serialize_file(
        path,
        "Map",
        &MapFile {
            version: FORMAT_VERSION,
            size,
            tile,
            fill,
            order,
            looping,
            music,
            fields,
            tilesets,
            layers,
            characters,
        },
    )
}
