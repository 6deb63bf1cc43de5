//! Serialization of `stamps.ron`, which uses the same row encoding as map layers.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::cells::rows::{Rows, TilesetAliases, parse_tile_ref};
use super::serialization::{
    FORMAT_VERSION, parse_ron, relativize_paths, resolve_paths, serialize_file, serialize_inline, serialize_sections,
};
use crate::error::{Context, Error, Location};
use crate::geometry::{CellSize, PixelSize};
use crate::model::limits::{self, MAX_STAMP_CELLS, Quantity, STAMP_SIDE};
use crate::model::serde_helpers::{deserialize_stamp_size, deserialize_unique_keys};
use crate::model::{AssetPath, Cell, CellGrid, Map, Stamp, Stamps, TileTable};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Stamps", deny_unknown_fields)]
struct StampsFile<'a> {
    version: u64,
    #[serde(default, deserialize_with = "deserialize_unique_keys")]
    tilesets: BTreeMap<String, AssetPath>,
    #[serde(borrow, default, serialize_with = "serialize_sections")]
    stamps: Vec<StampRecord<'a>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Stamp", deny_unknown_fields)]
struct StampRecord<'a> {
    name: String,
    #[serde(serialize_with = "serialize_inline", deserialize_with = "deserialize_stamp_size")]
    size: CellSize,
    #[serde(borrow, default)]
    rows: Rows<'a>,
}

fn check_cell_count(path: &AssetPath, cell_count: f64) -> Result<(), Error> {
    limits::check_range(Quantity::StampCellCount, [cell_count], 0..=MAX_STAMP_CELLS)
        .map_err(|error| Error::with_location(path, Location::from_context(Context::from_field("stamps")), error))
}

pub fn read_stamps(path: &AssetPath, text: &str) -> Result<Stamps, Error> {
    let StampsFile { version: _, tilesets, stamps } = parse_ron(path, "Stamps", text)?;
    check_cell_count(path, stamps.iter().map(|stamp| stamp.rows.count_painted_cells() as f64).sum())?;
    let mut table = TileTable::default();
    let read_stamp = |StampRecord { name, size, rows }: StampRecord<'_>| {
        let grid = rows.parse_cells(size, |token| Ok(table.intern(parse_tile_ref(token, &tilesets)?)));
        let grid = grid.map_err(|error| error.into_file_error(path, text, Context::Stamp { name: (&name).into() }))?;
        let tile_refs = grid
            .into_grid()
            .iter_non_empty()
            .filter_map(|(position, cell)| Some((position, table.get(cell)?.clone())))
            .collect();
        Ok(Stamp { name, size, tiles: tile_refs })
    };
    Ok(resolve_paths(path, Stamps(stamps.into_iter().map(read_stamp).collect::<Result<_, Error>>()?)))
}

pub fn stamps_to_ron(path: &AssetPath, stamps: &Stamps) -> Result<String, Error> {
    check_cell_count(path, stamps.tile_refs().count() as f64)?;
    let stamps = relativize_paths(path, stamps);
    // A temporary map interns the tile references and assigns the tileset aliases.
    let mut map = Map::new(CellSize::splat(1), PixelSize::splat(1));
    for tile_ref in stamps.tile_refs() {
        _ = map.intern_tile(tile_ref);
    }
    let tokens =
        TilesetAliases::new(&map.tilesets).format_tokens(&map.tile_table).map_err(|error| Error::new(path, error))?;
    let create_record = |Stamp { name, size, tiles: tile_refs }: Stamp| {
        limits::check_range(Quantity::StampSize, size.to_array(), STAMP_SIDE).map_err(|error| {
            Error::with_location(path, Location::from_context(Context::Stamp { name: (&name).into() }), error)
        })?;
        let mut grid = CellGrid::new(size);
        for (position, tile_ref) in &tile_refs {
            grid.set(*position, map.tile_table.find_cell(tile_ref).unwrap_or(Cell::EMPTY));
        }
        Ok(StampRecord { name, size, rows: Rows::from_tile_grid(&grid, &tokens) })
    };
    let stamps = stamps.0.into_iter().map(create_record).collect::<Result<_, Error>>()?;
    serialize_file(path, "Stamps", &StampsFile { version: FORMAT_VERSION, tilesets: map.tilesets, stamps })
}
