//! Loads sheets with ground-truth grids.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use euclid::{size2, vec2};
use mapchip::bitmap::{Bitmap, Color, decode, index_zero};
use mapchip::internal::limits::{GAP, SHEET_SIDE};
use mapchip::model::Grid;

use crate::error::Error;

/// The number of table columns up to and including `color_key`.
const REQUIRED_COLUMN_COUNT: usize = 8;

/// How a labelled sheet was produced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SheetCategory {
    /// An unmodified image.
    Original,
    /// A block of an original sheet in a typical layout.
    Typical,
    /// Tiles with random spacing, margin, colour key, extrusion and upscaling.
    RandomTiles,
    /// Sprites, which touch their cell edges at few pixels, with the same randomization as `RandomTiles`.
    RandomSprites,
}

#[derive(Clone)]
pub struct LabeledSheet {
    pub name: String,
    /// The game or asset pack that the image is from. Empty for the sample project.
    pub source: String,
    pub category: SheetCategory,
    pub bitmap: Bitmap,
    pub index_zero: Option<Color>,
    pub grid: Grid,
    pub key: Option<Color>,
    /// Whether the cell bounds are observable. They are not if blank gutters adjoin padding in the cells.
    pub is_decidable: bool,
    /// Whether another grid explains the same pixels equally well. See `ambiguity`.
    pub is_ambiguous: bool,
    /// Whether several square tiles are labelled as one tall cell, with no gutter between rows to make that observable.
    pub is_stacked: bool,
}

/// Loads the sheets of the sample project.
pub fn load_sample_sheets() -> Result<Vec<LabeledSheet>, Error> {
    let table = "boy.png,16,16,0,0,0,0,\ncat.png,16,16,0,0,0,0,\nchild.png,16,16,0,0,0,0,\nelder.png,16,24,0,0,0,0,\n\
        farmer.png,16,24,0,0,0,0,\ninnkeeper.png,16,24,0,0,0,0,\nhero.png,18,18,2,0,0,0,#000000\nvillage.png,16,16,2,1,1,1,";
    table.lines().map(|row| load_sheet(&Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/art"), row)).collect()
}

/// Loads the sheets that the CSV files `tables` list. Each has a header line, and image paths relative to itself.
pub fn load_tables(tables: &[PathBuf]) -> Result<Vec<LabeledSheet>, Error> {
    let mut sheets = Vec::new();
    for table in tables {
        let text = std::fs::read_to_string(table).map_err(|source| Error::Io { path: table.clone(), source })?;
        let directory = table.parent().unwrap_or(table);
        for (line, row) in (1..).zip(text.lines()).skip(1).filter(|(_, row)| !row.trim().is_empty()) {
            let add_location = |error| Error::Row { table: table.clone(), line, source: Box::new(error) };
            sheets.push(load_sheet(directory, row).map_err(add_location)?);
        }
    }
    Ok(sheets)
}

/// Loads the sheet for a CSV `row` of the form
/// `file,cell_w,cell_h,spacing_x,spacing_y,margin_x,margin_y,color_key[,kind,source]`.
fn load_sheet(directory: &Path, row: &str) -> Result<LabeledSheet, Error> {
    let fields: Vec<&str> = row.split(',').collect();
    if fields.len() < REQUIRED_COLUMN_COUNT {
        return Err(Error::TooFewColumns { expected: REQUIRED_COLUMN_COUNT, actual: fields.len() });
    }
    let parse_integer = |index: usize, range: RangeInclusive<i32>| {
        let value = fields[index].parse::<i32>().ok().filter(|value| range.contains(value));
        value.ok_or_else(|| Error::InvalidInteger { column: index + 1, text: fields[index].to_owned(), range })
    };
    let grid = Grid {
        cell: size2(parse_integer(1, SHEET_SIDE)?, parse_integer(2, SHEET_SIDE)?),
        spacing: vec2(parse_integer(3, GAP)?, parse_integer(4, GAP)?),
        margin: vec2(parse_integer(5, GAP)?, parse_integer(6, GAP)?),
    };
    let key = match fields[7] {
        "" => None,
        text => Some(text.parse::<Color>().map_err(|_| Error::InvalidColorKey { text: text.to_owned() })?),
    };
    let path = directory.join(fields[0]);
    let bytes = std::fs::read(&path).map_err(|source| Error::Io { path: path.clone(), source })?;
    let bitmap = decode(&bytes).map_err(|source| Error::Decode { path: path.clone(), source })?;
    if grid.count_cells(bitmap.size()).is_empty() {
        return Err(Error::NoCells { path });
    }
    Ok(LabeledSheet {
        name: fields[0].rsplit('/').next().unwrap_or_default().to_owned(),
        source: fields.get(9).copied().unwrap_or_default().to_owned(),
        category: SheetCategory::Original,
        bitmap,
        index_zero: index_zero(&bytes),
        grid,
        key,
        is_decidable: true,
        is_ambiguous: false,
        is_stacked: fields.get(8) == Some(&"tiles") && grid.cell.height >= 2 * grid.cell.width,
    })
}

#[test]
fn invalid_row_is_reported_with_its_line_and_column() {
    let directory = tempfile::tempdir().unwrap();
    let tables = [directory.path().join("sheets.csv")];
    std::fs::write(&tables[0], "header\n\na.png,16,0,0,0,0,0,\n").unwrap();
    let Err(Error::Row { line, source, .. }) = load_tables(&tables) else { panic!("expected Error::Row") };
    assert_eq!(line, 3);
    assert!(matches!(*source, Error::InvalidInteger { column: 3, .. }), "{source}");
}
