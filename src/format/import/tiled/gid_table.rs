//! Loads the tilesets of a map or template, and resolves GIDs against them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::extensions::BakedTileSource;
use super::syntax::element::{Element, ElementError};
use super::syntax::parser::parse_with_root_kind;
use super::tilesets::reader::{ImportedTileset, read_tileset};
use super::tilesets::tile_index::{GID_MASK, TileIndex, decode_flip};
use crate::error::{Error, ErrorKind, ImportError, ImportLocation, Location, TiledElementKind};
use crate::format::fs::file_names::sanitize_file_name;
use crate::format::import::context::ImportContext;
use crate::format::import::warning::ImportWarningKind;
use crate::geometry::PixelSize;
use crate::model::{AssetPath, Document, Flip, TileRef, TileRefKind};

/// The value that a GID refers to.
pub enum ResolvedGid {
    Empty,
    /// A tile, with its pixel size before flipping and the normalized anchor of objects that show it.
    Tile(TileRef, PixelSize, (f64, f64)),
    Number(u32),
}

/// The tilesets of one map or template, keyed by first GID. Paths are relative to the map.
#[derive(Clone, Default)]
pub struct GidTable(BTreeMap<u32, (AssetPath, Arc<TileIndex>)>);

impl GidTable {
    /// Returns the tilesets for the map's palette, which excludes repacked sheets.
    pub fn palette_tilesets(&self) -> impl Iterator<Item = &AssetPath> {
        self.0.values().filter(|(_, tile_index)| tile_index.baked_tiles.is_empty()).map(|(path, _)| path)
    }

    pub fn resolve_gid(&self, gid: u32) -> Result<ResolvedGid, ImportError> {
        let number = gid & GID_MASK;
        let Some((first_gid, (path, tile_index))) = self.0.range(..=number).next_back().filter(|_| number > 0) else {
            return if number == 0 {
                Ok(ResolvedGid::Empty)
            } else {
                Err(ImportError::GidWithoutTileset { gid: number })
            };
        };
        let (id, original) = (number - first_gid, tile_index.original.as_ref().unwrap_or(path));
        let tile_ref = match tile_index.baked_tiles.get(&id) {
            Some(&BakedTileSource::Number(number)) => return Ok(ResolvedGid::Number(number)),
            Some(BakedTileSource::Picture) => return Ok(ResolvedGid::Empty),
            Some(&BakedTileSource::Terrain(tile)) => TileRef::new_terrain(original.clone(), tile),
            Some(&BakedTileSource::Pinned(tile, neighbor_mask)) => {
                TileRef { form: TileRefKind::Pinned(neighbor_mask), ..TileRef::new(original.clone(), tile) }
            }
            Some(&BakedTileSource::Tile(tile)) => TileRef::new(original.clone(), tile),
            None => {
                let tile =
                    tile_index.to_tile_id(id).filter(|_| tile_index.contains(id) && tile_index.baked_tiles.is_empty());
                let create_error = || ImportError::GidOutOfRange { gid: number, tileset: path.name(), tile_id: id };
                let kind = if tile_index.corners.contains(&id) { TileRefKind::Corner } else { TileRefKind::Tile };
                TileRef { form: kind, ..TileRef::new(path.clone(), tile.ok_or_else(create_error)?) }
            }
        };
        let flip = if tile_ref.is_terrain() { Flip::default() } else { decode_flip(gid) };
        Ok(ResolvedGid::Tile(TileRef { flip, ..tile_ref }, tile_index.tile_size(id), tile_index.anchor))
    }
}

/// Loads the tileset file at `path`, or returns the cached result.
pub fn load_external_tileset(context: &mut ImportContext<'_>, path: &AssetPath) -> Result<Arc<TileIndex>, Error> {
    if let Some(cached) = context.get_cached(path) {
        return Ok(cached);
    }
    let text = context.source.text(path)?;
    let root = parse_with_root_kind(TiledElementKind::Tileset, path, &text)?;
    let imported =
        read_tileset(context.source, path, &path.stem(), &root).map_err(|error| error.into_file_error(path, &text))?;
    Ok(add_tileset(context, path, imported))
}

fn add_tileset(
    context: &mut ImportContext<'_>,
    path: &AssetPath,
    ImportedTileset { tileset, tile_index, warnings }: ImportedTileset,
) -> Arc<TileIndex> {
    if tile_index.baked_tiles.is_empty() {
        context.loaded.assets.documents.insert(path.clone(), Document::Tileset(Arc::new(tileset)));
        context.add_warnings(path, warnings);
    }
    context.insert_cached(path, tile_index)
}

/// Loads the tilesets of `root`, the root element of the file `container`, whose path is relative to `map_path`.
pub fn read_gid_table(
    context: &mut ImportContext<'_>,
    map_path: &AssetPath,
    container: &AssetPath,
    root: &Element,
) -> Result<GidTable, ElementError> {
    let mut gids = GidTable::default();
    for element in root.find_children("tileset") {
        let first_gid = element.parse_id("firstgid")?.max(1);
        let entry = match element.parse_path("source") {
            Some(relative_path) => load_referenced_tileset(context, map_path, container.resolve(relative_path)),
            None => read_embedded_tileset(context, map_path, container, element, &gids)
                .map_err(|error| error.with_parent(element))?,
        };
        gids.0.insert(first_gid, entry);
    }
    Ok(gids)
}

/// Loads the tileset at `relative_path`. On failure, records the error so that its tiles are drawn as placeholders.
fn load_referenced_tileset(
    context: &mut ImportContext<'_>,
    map_path: &AssetPath,
    relative_path: AssetPath,
) -> (AssetPath, Arc<TileIndex>) {
    let tile_index = load_external_tileset(context, &map_path.resolve(&relative_path)).unwrap_or_else(|error| {
        context.loaded.errors.push(Error::with_location(
            map_path,
            Location::from_context(ImportLocation::AnonymousElement { kind: TiledElementKind::Tileset }),
            ErrorKind::Dependency(error),
        ));
        context.add_warnings(map_path, [ImportWarningKind::UnresolvedTiles { tileset: relative_path.name() }]);
        Arc::new(TileIndex { columns: 1 << 16, anchor: (0.0, 1.0), ..TileIndex::default() })
    });
    (relative_path, tile_index)
}

fn read_embedded_tileset(
    context: &mut ImportContext<'_>,
    map_path: &AssetPath,
    container: &AssetPath,
    element: &Element,
    gid_table: &GidTable,
) -> Result<(AssetPath, Arc<TileIndex>), ElementError> {
    let stem = sanitize_file_name(element.attribute_or_empty("name"), "tileset");
    let (mut relative_path, mut number) = (AssetPath::new(container.join(format!("{stem}.tsx"))), gid_table.0.len());
    while gid_table.0.values().any(|(existing, _)| *existing == relative_path) {
        number += 1;
        relative_path = AssetPath::new(container.join(format!("{stem}-{number}.tsx")));
    }
    let imported = read_tileset(context.source, &map_path.resolve(container), &relative_path.stem(), element)?;
    Ok((relative_path.clone(), add_tileset(context, &map_path.resolve(relative_path), imported)))
}
