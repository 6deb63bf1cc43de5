//! Serialization of layer cells as numbered rows of text, such as `. a0.1 a2.0h a0.0*7`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::fmt::Write;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::tokenizer::{RowBatch, RowError, RunLengthRows, split_run, split_tokens};
use crate::error::CellError;
use crate::geometry::CellSize;
use crate::model::serde_helpers::deserialize_unique_keys;
use crate::model::{AssetPath, CHUNK_SIDE, Cell, CellGrid, NeighborMask, TileId, TileRef, TileRefKind, TileTable};

/// The minimum length for run-length encoding. Shorter runs are easier to read and edit as repeated tokens.
const MIN_RUN_LENGTH: usize = 4;
/// The number of rows that one thread parses at a time.
const ROWS_PER_BATCH: i32 = 4 * CHUNK_SIDE;

#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Rows<'a>(#[serde(borrow, deserialize_with = "deserialize_unique_keys")] BTreeMap<u32, Row<'a>>);

/// The text of a row, borrowed from the file so that an error can report its line and column.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct Row<'a>(#[serde(borrow)] Cow<'a, str>);

/// The validated cells of a layer, not yet expanded into a grid.
pub struct PackedCells {
    size: CellSize,
    batches: Vec<RunLengthRows>,
}

impl PackedCells {
    pub fn into_grid(self) -> CellGrid {
        CellGrid::concat_vertical(
            self.size,
            self.batches.into_par_iter().map(RunLengthRows::into_grid).collect::<Vec<_>>().iter(),
        )
    }
}

impl Rows<'_> {
    /// Returns the number of non-empty cells without allocating them.
    pub fn count_painted_cells(&self) -> usize {
        let runs = self.0.values().flat_map(|row| split_tokens(&row.0)).map(split_run);
        let counts =
            runs.filter(|(name, _)| *name != ".").map(|(_, count)| count.and_then(|n| n.parse().ok()).unwrap_or(1));
        counts.fold(0, usize::saturating_add)
    }

    /// Parses the rows of a grid of `size`. `resolve_token` is called once for each distinct token.
    pub fn parse_cells(
        &self,
        size: CellSize,
        mut resolve_token: impl FnMut(&str) -> Result<Cell, CellError>,
    ) -> Result<PackedCells, RowError<'_>> {
        let parse_batch = |first_row: i32| {
            let size = CellSize::new(size.width, ROWS_PER_BATCH.min(size.height - first_row));
            let rows = self.0.range(first_row as u32..(first_row + size.height) as u32);
            RowBatch::parse_rows(first_row as u32, size, rows.map(|(&y, Row(row))| (y, &**row)))
        };
        let batches: Vec<_> =
            (0..size.height).into_par_iter().step_by(ROWS_PER_BATCH as usize).map(parse_batch).collect();
        let (mut cell_cache, mut packed) = (FxHashMap::default(), Vec::new());
        for RowBatch { mut runs, tokens, error } in batches {
            let resolve_cell = |(token, position)| match cell_cache.entry(split_run(token).0) {
                Entry::Occupied(entry) => Ok(*entry.get()),
                Entry::Vacant(entry) => resolve_token(entry.key())
                    .map(|cell| *entry.insert(cell))
                    .map_err(|kind| RowError { token, position, kind }),
            };
            runs.remap_cells(&tokens.into_iter().map(resolve_cell).collect::<Result<Vec<_>, _>>()?);
            packed.push(runs);
            if let Some(error) = error {
                return Err(error);
            }
        }
        if let Some((&y, Row(row))) = self.0.range(size.height as u32..).next() {
            return Err(RowError {
                token: row,
                position: (0, y),
                kind: CellError::TooManyRows { row_count: size.height },
            });
        }
        Ok(PackedCells { size, batches: packed })
    }

    /// Serializes a tile `grid`. `tokens` has the token for each entry of its tile table.
    pub fn from_tile_grid(grid: &CellGrid, tokens: &[String]) -> Self {
        Self::from_grid(grid, |cell, text| text.push_str(tokens.get(cell.index()).map_or(".", |token| token)))
    }

    /// Serializes `grid`. `write_token` appends the token for a non-empty cell.
    pub fn from_grid(grid: &CellGrid, write_token: impl Fn(Cell, &mut String) + Sync) -> Self {
        let serialize_row = |(cells, text): &mut (Vec<Cell>, String), y: i32| {
            grid.read_row(y, cells);
            let end = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
            text.clear();
            for run in cells[..end].chunk_by(Cell::eq) {
                let is_encoded_run = run.len() >= MIN_RUN_LENGTH;
                for &cell in if is_encoded_run { &run[..1] } else { run } {
                    if cell.is_empty() {
                        text.push('.')
                    } else {
                        write_token(cell, text)
                    }
                    if is_encoded_run {
                        let _ = write!(text, "*{}", run.len());
                    }
                    text.push(' ');
                }
            }
            text.pop();
            (y as u32, Row(text.clone().into()))
        };
        Self(grid.bounds().y_range().into_par_iter().map_init(Default::default, serialize_row).collect())
    }
}

/// Parses a tile token: `town2.0h` for a tile, `town0.1t` for a terrain, `town0.1p28` for a pinned terrain, or
/// `town0.1c` for the top left cell of a multi-cell tile.
pub fn parse_tile_ref(token: &str, tilesets: &BTreeMap<String, AssetPath>) -> Result<TileRef, CellError> {
    let split_prefix =
        |text, predicate: fn(&u8) -> bool| str::split_at(text, str::bytes(text).take_while(predicate).count());
    let (name, rest) = split_prefix(token, u8::is_ascii_lowercase);
    let (column, rest) = split_prefix(rest, u8::is_ascii_digit);
    let (row, suffix) = split_prefix(rest.strip_prefix('.').unwrap_or_default(), u8::is_ascii_digit);
    let (false, Ok(column), Ok(row)) = (name.is_empty(), column.parse(), row.parse()) else {
        return Err(CellError::InvalidToken { token: token.into() });
    };
    let tileset =
        tilesets.get(name).ok_or_else(|| CellError::UnknownAlias { token: token.into(), alias: name.into() })?;
    let parse_mask = |mask: &str| mask.parse().map_err(|_| CellError::InvalidMask { token: token.into() });
    let (flips, kind) = match (suffix, suffix.strip_prefix('p'), suffix.strip_suffix('c')) {
        ("t", ..) => ("", TileRefKind::Terrain),
        (_, Some(mask), _) => ("", TileRefKind::Pinned(NeighborMask(parse_mask(mask)?))),
        (.., Some(flips)) => (flips, TileRefKind::Corner),
        _ => (suffix, TileRefKind::Tile),
    };
    let flip = flips.parse().map_err(|_| CellError::InvalidFlip { token: token.into() })?;
    Ok(TileRef { tileset: tileset.clone(), tile: TileId::new(column, row), flip, form: kind })
}

/// The alias of each tileset, keyed by path.
pub struct TilesetAliases<'a>(FxHashMap<&'a AssetPath, &'a str>);

impl<'a> TilesetAliases<'a> {
    pub fn new(tilesets: &'a BTreeMap<String, AssetPath>) -> Self {
        Self(tilesets.iter().rev().map(|(name, path)| (path, name.as_str())).collect())
    }

    /// Returns the token for each tile reference in `table`.
    pub fn format_tokens(&self, table: &TileTable) -> Result<Vec<String>, CellError> {
        table.tile_refs().iter().map(|tile_ref| self.format_token(tile_ref)).collect()
    }

    pub fn format_token(&self, TileRef { tileset, tile, flip, form: kind }: &TileRef) -> Result<String, CellError> {
        let name = self.0.get(tileset).ok_or_else(|| CellError::UnlistedTileset { tileset: tileset.clone() })?;
        let suffix = match kind {
            TileRefKind::Tile => flip.to_string(),
            TileRefKind::Corner => format!("{flip}c"),
            TileRefKind::Terrain => "t".to_owned(),
            TileRefKind::Pinned(NeighborMask(mask)) => format!("p{mask}"),
        };
        Ok(format!("{name}{}.{}{suffix}", tile.column, tile.row))
    }
}
