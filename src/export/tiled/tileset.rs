//! Converts a tileset to a `<tileset>` element, preserving each tile's column and row.

use std::collections::BTreeMap;

use super::file::{FORMAT_VERSION, TiledOutputFile, TiledSyntax, create_image_element};
use super::properties::{add_custom_properties, add_extension_property, add_struct_properties};
use crate::bitmap::{Bitmap, Premultiplied};
use crate::compose::slice_tile;
use crate::error::ExportError;
use crate::export::image::pixel_ops::{PremultipliedBitmap, blit_image};
use crate::export::output::OutputBatch;
use crate::format::import::tiled::properties::get_preserved;
use crate::format::import::tiled::syntax::element::Element;
use crate::format::import::tiled::syntax::parser::parse_document;
use crate::format::import::tiled::tilesets::origin::{TilesetChecksum, get_packed_image_path};
use crate::format::import::tiled::tilesets::tile_index::COLLECTION_COLUMNS;
use crate::format::{Error, relativize_paths, to_slash_path};
use crate::geometry::{CellRect, CellSize, PixelSize, cell_origin, iter_points};
use crate::model::{AssetPath, Assets, AutotileLayout, Grid, Passage, Sheet, Terrain, Tile, TileId, Tileset};

/// A tileset's size in cells, which determines its row-major local tile ids.
#[derive(Clone, Copy)]
pub struct TilesetExtent(CellSize);

impl TilesetExtent {
    /// Returns the extent of `tileset`, or `None` if its sheet image is not loaded.
    pub fn from_tileset(assets: &Assets, tileset: &Tileset) -> Option<Self> {
        let min_size = CellSize::new(COLLECTION_COLUMNS as i32, 1);
        let required_sizes = tileset.tiles.keys().map(|id| id.to_cell().to_vector().to_size() + CellSize::splat(1));
        tileset
            .sheet
            .as_ref()
            .map_or(Some(required_sizes.fold(min_size, CellSize::max)), |sheet| assets.sheet_dimensions(sheet))
            .map(Self)
    }

    pub fn tile_count(self) -> u64 {
        self.0.cast::<u64>().area()
    }

    pub fn get_local_id(self, id: TileId) -> Option<u32> {
        CellRect::from_size(self.0)
            .contains(id.to_cell())
            .then(|| u32::from(id.row) * self.0.width as u32 + u32::from(id.column))
    }
}

/// Builds the element for the tileset at `source_path`. A sheet whose margin or spacing differs between axes is
/// repacked into `output`.
pub fn build_tileset_element(
    assets: &Assets,
    source_path: &AssetPath,
    file: TiledOutputFile<'_>,
    output: &mut OutputBatch,
) -> Result<Element, Error> {
    let create_missing_error = || Error::new(source_path, ExportError::MissingTileset);
    let original = assets.tileset(source_path).ok_or_else(create_missing_error)?;
    let (extent, tileset) = (
        TilesetExtent::from_tileset(assets, original).ok_or_else(create_missing_error)?,
        relativize_paths(file.path, &**original),
    );
    let name = get_preserved(&tileset.fields, "name").map_or_else(|| source_path.stem(), str::to_owned);
    let mut root = Element::new("tileset").with_attribute("version", FORMAT_VERSION).with_attribute("name", name);
    add_extension_property(&mut root, "from", &file.path.make_relative(source_path));
    root.children.extend(create_tile_offset_element(&tileset));
    let get_image_size = |path: &AssetPath| assets.images.get(path).map_or_default(|image| image.size());
    if let Some(sheet) = &original.sheet {
        let Grid { spacing, margin, cell } = sheet.grid;
        root = root.with_attribute("tilewidth", cell.width).with_attribute("tileheight", cell.height);
        if spacing.x == spacing.y && margin.x == margin.y {
            root = root.with_attribute("spacing", spacing.x).with_attribute("margin", margin.x);
            root.children.push(create_image_element(
                &file.format_relative_path(&sheet.image),
                get_image_size(&sheet.image),
                tileset.color_key,
            ));
        } else {
            let path = get_packed_image_path(file.path);
            let packed = repack_sheet(assets, original, sheet, extent);
            output.add_png(&path, &packed)?;
            root.children.push(create_image_element(
                &file.format_relative_path(&path),
                packed.size(),
                tileset.color_key,
            ));
        }
        root = root.with_attribute("tilecount", extent.tile_count()).with_attribute("columns", extent.0.width);
    } else {
        let max_size = original.image_paths().map(get_image_size).fold(PixelSize::splat(1), PixelSize::max);
        root = root.with_attribute("tilewidth", max_size.width).with_attribute("tileheight", max_size.height);
        root = root.with_attribute("tilecount", original.image_paths().count()).with_attribute("columns", 0);
        if extent.0.width as u32 != COLLECTION_COLUMNS {
            add_extension_property(&mut root, "columns", &extent.0.width);
        }
        if let Some(key) = &tileset.color_key {
            add_extension_property(&mut root, "color_key", key);
        }
    }
    add_custom_properties(&mut root, &tileset.fields, file.syntax);
    let mut unnumbered_tiles = BTreeMap::new();
    for ((&id, tile), original_tile) in tileset.tiles.iter().zip(original.tiles.values()) {
        let tile_image = original_tile.image.as_ref().filter(|_| tileset.sheet.is_none());
        match extent.get_local_id(id).filter(|_| tileset.sheet.is_some() || tile_image.is_some()) {
            Some(local_id) => root.children.push(build_tile_element(
                local_id,
                tile,
                tile_image.map(|tile_image| get_image_size(&tile_image.file)),
                extent,
                file.syntax,
            )),
            None => drop(unnumbered_tiles.insert(id, tile)),
        }
    }
    if !unnumbered_tiles.is_empty() {
        add_extension_property(&mut root, "tiles", &unnumbered_tiles);
    }
    add_wang_sets(&mut root, &tileset, extent);
    // Computed from the serialized text, because XML and JSON do not import identically.
    let printed = parse_document(file.path, &String::from_utf8_lossy(&file.serialize_element(&root)?))?;
    let checksum =
        TilesetChecksum::from_element(file.path, &printed, output.get_contents(&get_packed_image_path(file.path)));
    if let Some(checksum) = &checksum {
        add_extension_property(&mut root, "content_checksum", checksum);
    }
    Ok(root)
}

pub fn create_tile_offset_element(tileset: &Tileset) -> Option<Element> {
    let (x, y) = tileset.offset.to_tuple();
    ((x, y) != (0, 0)).then(|| Element::new("tileoffset").with_attribute("x", x).with_attribute("y", y))
}

fn repack_sheet(assets: &Assets, tileset: &Tileset, sheet: &Sheet, extent: TilesetExtent) -> PremultipliedBitmap {
    let sheet_only_tileset = Tileset { sheet: Some(sheet.clone()), color_key: tileset.color_key, ..Tileset::default() };
    let size = cell_origin(extent.0.to_vector().to_point(), sheet.grid.cell).to_vector().to_size();
    let mut packed = Bitmap::from_pixel(size.max(PixelSize::splat(1)), Premultiplied::CLEAR);
    for cell in iter_points(CellRect::from_size(extent.0)) {
        let tile_image =
            TileId::from_cell(cell).and_then(|id| slice_tile(assets, &sheet_only_tileset, id, CellSize::splat(1)));
        if let Some(tile_image) = &tile_image {
            blit_image(&mut packed, tile_image, cell_origin(cell, sheet.grid.cell));
        }
    }
    packed
}

/// Builds a `<tile>` with its type and properties but no image. `native_fields` are omitted from the properties.
pub fn build_tile_metadata(local_id: u32, tile: &Tile, native_fields: &[&str], syntax: TiledSyntax) -> Element {
    let mut element = Element::new("tile").with_attribute("id", local_id);
    if !tile.kind.is_empty() {
        element.set_attribute("type", &tile.kind);
    }
    add_struct_properties(&mut element, tile, &[&["kind", "fields"], native_fields].concat());
    // Without an explicit passage, the importer would derive `Solid` from the collision shapes.
    if tile.passage == Passage::Open && get_preserved(&tile.fields, "<objectgroup>").is_some() {
        add_extension_property(&mut element, "passage", &tile.passage);
    }
    add_custom_properties(&mut element, &tile.fields, syntax);
    element
}

pub fn create_animation_element(frames: impl IntoIterator<Item = (u32, u64)>) -> Element {
    let create_frame_element = |(local_id, duration_ms)| {
        Element::new("frame").with_attribute("tileid", local_id).with_attribute("duration", duration_ms)
    };
    Element::new("animation").with_children(frames.into_iter().map(create_frame_element))
}

/// Builds a complete `<tile>`. `image_size` is set for a tile of an image collection.
fn build_tile_element(
    local_id: u32,
    tile: &Tile,
    image_size: Option<PixelSize>,
    extent: TilesetExtent,
    syntax: TiledSyntax,
) -> Element {
    let frames: Option<Vec<_>> =
        tile.frames.iter().map(|frame| Some((extent.get_local_id(frame.at)?, frame.ms.get().into()))).collect();
    let native_fields: Vec<_> =
        image_size.map(|_| "image").into_iter().chain(frames.as_ref().map(|_| "frames")).collect();
    let mut element = build_tile_metadata(local_id, tile, &native_fields, syntax);
    if let Some((tile_image, size)) = tile.image.as_ref().zip(image_size) {
        if let Some((x, y, width, height)) = tile_image.part {
            element = element
                .with_attribute("x", x)
                .with_attribute("y", y)
                .with_attribute("width", width)
                .with_attribute("height", height);
        }
        element.children.push(create_image_element(&to_slash_path(&tile_image.file), size, None));
    }
    element.with_children(frames.filter(|frames| !frames.is_empty()).map(create_animation_element))
}

/// Adds a Wang set for each whole-tile terrain, so that it can be painted in Tiled. Skips terrains that already have an
/// imported set.
fn add_wang_sets(root: &mut Element, tileset: &Tileset, extent: TilesetExtent) {
    let colors = root
        .find_grandchildren("wangsets")
        .iter()
        .flat_map(|set| &set.children)
        .chain(root.find_grandchildren("terraintypes"));
    let existing_names: std::collections::BTreeSet<_> = colors.filter_map(|color| color.attribute("name")).collect();
    let new_terrains = tileset.terrains().filter(|(_, terrain)| !existing_names.contains(&*terrain.name));
    let sets: Vec<_> = new_terrains
        .filter_map(|(anchor, terrain)| build_wang_set(extent.get_local_id(anchor)?, terrain, extent))
        .collect();
    match root.children.iter_mut().find(|child| child.tag == "wangsets") {
        Some(wrapper) => wrapper.children.extend(sets),
        None => root.children.extend((!sets.is_empty()).then(|| Element::new("wangsets").with_children(sets))),
    }
}

fn build_wang_set(anchor: u32, terrain: &Terrain, extent: TilesetExtent) -> Option<Element> {
    let (table, bits) = terrain.layout.table()?;
    let kind = match terrain.layout {
        AutotileLayout::Edges(_) => "edge",
        AutotileLayout::Corners(_) => "corner",
        _ => "mixed",
    };
    let color = Element::new("wangcolor").with_attribute("name", &terrain.name).with_attribute("color", "#ff0000");
    let create_wang_tile = |(&mask, &id): (&u8, &TileId)| {
        let colors: Vec<_> = (0..8).map(|bit| ((mask & bits) >> bit & 1).to_string()).collect();
        let tile = Element::new("wangtile")
            .with_attribute("tileid", extent.get_local_id(id)?)
            .with_attribute("wangid", colors.join(","));
        (mask & bits != 0).then_some(tile)
    };
    let set = Element::new("wangset")
        .with_attribute("name", &terrain.name)
        .with_attribute("type", kind)
        .with_attribute("tile", anchor);
    Some(
        set.with_children([color.with_attribute("tile", anchor).with_attribute("probability", 1)])
            .with_children(table.0.iter().filter_map(create_wang_tile)),
    )
}
