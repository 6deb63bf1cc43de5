//! Converts a Tiled `<tileset>` element to a tileset.

use std::num::NonZeroU32;

use rayon::prelude::*;

use super::collision::infer_passage;
use super::tile_index::{COLLECTION_COLUMNS, TileIndex};
use super::wang::add_terrains;
use crate::error::ImportError;
use crate::format::import::image_size::read_image_size;
use crate::format::import::tiled::extensions::{has_extension, take_extension, take_extensions_as_struct};
use crate::format::import::tiled::layers::shape::parse_alignment;
use crate::format::import::tiled::properties::{PRESERVED_PREFIX, read_fields};
use crate::format::import::tiled::syntax::element::{Element, ElementError};
use crate::format::import::warning::ImportWarningKind;
use crate::format::native::resolve_paths;
use crate::format::source::Source;
use crate::geometry::{CellSize, PixelOffset, PixelSize};
use crate::model::{AssetPath, Fields, Frame, Grid, Sheet, Tile, TileImage, Tileset, Value, limits};

const HANDLED_NAMES: &[&str] = &[
    "firstgid",
    "name",
    "version",
    "tiledversion",
    "tilewidth",
    "tileheight",
    "spacing",
    "margin",
    "tilecount",
    "columns",
    "image",
    "tileoffset",
    "tile",
    "editorsettings",
];

/// An imported tileset, with its tile index and warnings.
pub struct ImportedTileset {
    pub tileset: Tileset,
    pub tile_index: TileIndex,
    pub warnings: Vec<ImportWarningKind>,
}

/// Reads the tileset element `root` of `file`. Its name is preserved unless it equals `stem`.
pub fn read_tileset(
    source: &dyn Source,
    file: &AssetPath,
    stem: &str,
    root: &Element,
) -> Result<ImportedTileset, ElementError> {
    let mut tileset = Tileset { fields: read_fields(root, HANDLED_NAMES)?, ..Tileset::default() };
    if !["", stem].contains(&root.attribute_or_empty("name")) {
        tileset
            .fields
            .0
            .insert(format!("{PRESERVED_PREFIX}name"), Value::Text(root.attribute_or_empty("name").to_owned()));
    }
    if let Some(offset) = root.find_child("tileoffset") {
        tileset.offset =
            PixelOffset::new(offset.parse_integer("x", limits::OFFSET)?, offset.parse_integer("y", limits::OFFSET)?);
    }
    take_extension::<AssetPath>(root, &mut tileset.fields, "from")?;
    take_extension::<serde::de::IgnoredAny>(root, &mut tileset.fields, "content_checksum")?;
    tileset.tiles = take_extension(root, &mut tileset.fields, "tiles")?.unwrap_or_default();
    tileset.color_key = take_extension(root, &mut tileset.fields, "color_key")?;
    if let Some(image) = root.find_child("image") {
        let cell = [
            root.parse_integer("tilewidth", limits::SHEET_SIDE)?,
            root.parse_integer("tileheight", limits::SHEET_SIDE)?,
        ];
        let parse_gap = |name| root.parse_integer(name, limits::GAP).map(PixelOffset::splat);
        let grid = Grid { cell: cell.into(), spacing: parse_gap("spacing")?, margin: parse_gap("margin")? };
        tileset.sheet = Some(Sheet { image: read_image_path(image)?, grid });
        tileset.color_key = image.parse_color("trans")?;
    }
    let mut tile_index = build_tile_index(source, file, root, &mut tileset)?;
    let mut warnings = Vec::new();
    for tile in root.find_children("tile") {
        add_tile(tile, &mut tileset, &mut tile_index, &mut warnings).map_err(|error| error.with_parent(tile))?;
    }
    warnings.extend(add_terrains(root, &tile_index, &mut tileset)?);
    if root.attribute_or_empty("tilerendersize") == "grid" {
        warnings.push(ImportWarningKind::TileRenderSize);
    }
    if root.attribute_or_empty("fillmode") == "preserve-aspect-fit" {
        warnings.push(ImportWarningKind::FillMode);
    }
    Ok(ImportedTileset { tileset: resolve_paths(file, tileset), tile_index, warnings })
}

pub fn read_image_path(image: &Element) -> Result<AssetPath, ElementError> {
    image.parse_path("source").ok_or_else(|| image.create_error(ImportError::MissingImageSource))
}

/// Returns the size of `image` and whether it was read from the image file. As in Tiled, the recorded size is used only
/// if that file is missing.
fn measure_image(source: &dyn Source, file: &AssetPath, image: &Element) -> Result<(PixelSize, bool), ElementError> {
    match read_image_size(source, &file.resolve(read_image_path(image)?)) {
        Some(size) => Ok((size, true)),
        None => Ok((
            PixelSize::new(image.parse_integer("width", limits::GAP)?, image.parse_integer("height", limits::GAP)?),
            false,
        )),
    }
}

fn build_tile_index(
    source: &dyn Source,
    file: &AssetPath,
    root: &Element,
    tileset: &mut Tileset,
) -> Result<TileIndex, ElementError> {
    let mut tile_index = TileIndex {
        columns: take_extension(root, &mut tileset.fields, "columns")?.unwrap_or(COLLECTION_COLUMNS),
        cell_count: Some(0),
        anchor: parse_alignment(root.attribute_or_empty("objectalignment")),
        original: take_extension(root, &mut tileset.fields, "stands_in_for")?,
        ..TileIndex::default()
    };
    if let Some((sheet, image)) = tileset.sheet.as_ref().zip(root.find_child("image")) {
        let (size, is_measured) = measure_image(source, file, image)?;
        let count = sheet.grid.count_cells(size).to_u32();
        let columns =
            [count.width, root.parse_id("columns")?, tile_index.columns].into_iter().find(|&columns| columns > 0);
        (tile_index.columns, tile_index.cell_size) = (columns.unwrap_or(1), sheet.grid.cell);
        tile_index.cell_count = is_measured.then_some(count.area());
    }
    let image_tiles: Vec<_> =
        root.find_children("tile").filter_map(|tile| Some((tile, tile.find_child("image")?))).collect();
    let measure_tile =
        |(tile, image): (&Element, &Element)| Ok((tile.parse_id("id")?, measure_image(source, file, image)?.0));
    tile_index.image_sizes = image_tiles.into_par_iter().map(measure_tile).collect::<Result<_, ElementError>>()?;
    Ok(tile_index)
}

fn add_tile(
    element: &Element,
    tileset: &mut Tileset,
    tile_index: &mut TileIndex,
    warnings: &mut Vec<ImportWarningKind>,
) -> Result<(), ElementError> {
    let local_id = element.parse_id("id")?;
    let id = tile_index
        .to_tile_id(local_id)
        .ok_or_else(|| element.create_error(ImportError::TileIdTooLarge { id: local_id }))?;
    let mut fields = read_fields(element, &["id", "type", "class", "x", "y", "width", "height", "image", "animation"])?;
    tile_index.baked_tiles.extend(take_extension(element, &mut fields, "stands_for")?.map(|source| (local_id, source)));
    let mut tile: Tile = take_extensions_as_struct(element, &mut fields)?;
    if let Some(image) = element.find_child("image") {
        tile.image = Some(read_tile_image(element, image, tile_index.image_sizes.entry(local_id).or_default())?);
        tileset.color_key = tileset.color_key.or(image.parse_color("trans")?);
    }
    if tile.size != CellSize::splat(1) && tile.image.is_none() {
        tile_index.corners.insert(local_id);
    }
    if let Some(shapes) = element.find_child("objectgroup").filter(|_| !has_extension(element, "passage")) {
        tile.passage = infer_passage(shapes, tile_index.tile_size(local_id))?;
    }
    for frame in element.find_grandchildren("animation") {
        let (frame_id, duration_ms) = (frame.parse_id("tileid")?, frame.parse_id("duration")?);
        match tile_index.to_tile_id(frame_id).filter(|_| tile_index.contains(frame_id)) {
            Some(tile_id) => {
                tile.frames.push(Frame { at: tile_id, ms: NonZeroU32::new(duration_ms).unwrap_or(NonZeroU32::MIN) })
            }
            None => warnings.push(ImportWarningKind::MissingFrameTile { tile_id: local_id, frame_tile_id: frame_id }),
        }
    }
    tileset.update_tile(id, |existing| {
        // Old JSON files list the properties of a tile separately from its other data.
        let fields = Fields(std::mem::take(&mut existing.fields.0).into_iter().chain(fields.0).collect());
        *existing = Tile { kind: element.class().to_owned(), fields, ..tile };
    });
    Ok(())
}

/// Reads the image of `tile`. `size` is the image size on entry and the tile size on return.
fn read_tile_image(tile: &Element, image: &Element, size: &mut PixelSize) -> Result<TileImage, ElementError> {
    let parse_integer = |name| tile.parse_integer(name, limits::GAP);
    let (x, y, region) =
        (parse_integer("x")?, parse_integer("y")?, PixelSize::new(parse_integer("width")?, parse_integer("height")?));
    let is_subregion = !region.is_empty() && (x, y, region) != (0, 0, *size);
    if is_subregion {
        *size = region;
    }
    let region = is_subregion.then_some((x as u16, y as u16, region.width as u16, region.height as u16));
    Ok(TileImage { file: read_image_path(image)?, part: region })
}
