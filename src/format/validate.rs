//! Validation of documents against their dependencies.

use crate::error::{Context, Error, Location, TileRefError};
use crate::geometry::{CellRect, CellSize};
use crate::model::{AssetPath, Assets, Cell, CharacterSheet, Document, Map, Shape, TileId, TileRef, Tileset};

/// Returns an error for the first tile that `document` references and its sheets do not contain. Skips dependencies
/// that failed to load.
pub fn find_first_error(path: &AssetPath, document: &Document, assets: &Assets) -> Option<Error> {
    let (context, error) = match document {
        Document::Map(map) => find_map_error(map, assets),
        Document::Tileset(tileset) => find_tileset_error(tileset, assets),
        Document::Character(character) => find_character_error(character, assets),
        Document::Project(_) | Document::ObjectTypes(_) | Document::Stamps(_) => None,
    }?;
    Some(Error::with_location(path, Location::from_context(context), error))
}

fn create_bounds_error(tile: TileId, image: &AssetPath, sheet_size: CellSize) -> TileRefError {
    let (column_count, row_count) = sheet_size.to_tuple();
    TileRefError::OutsideSheet { tile, image: image.name(), column_count, row_count }
}

fn find_tileset_error(tileset: &Tileset, assets: &Assets) -> Option<(Context, TileRefError)> {
    let sheet = tileset.sheet.as_ref()?;
    let sheet_size = assets.sheet_dimensions(sheet)?;
    tileset.tiles.iter().filter(|(_, tile)| tile.image.is_none()).find_map(|(&id, tile)| {
        let block = tile.terrain.as_ref().and_then(|terrain| terrain.layout.block_size()).unwrap_or(tile.size);
        // Metadata on a single out-of-bounds cell is not an error until a map uses that cell.
        let block_origin = (block != CellSize::splat(1)).then_some(id);
        let starts = block_origin.into_iter().chain(tile.frames.iter().map(|frame| frame.at));
        let mut corners = starts.map(|start| start.to_cell() + block - CellSize::splat(1));
        let out_of_bounds = corners.find(|&corner| !CellRect::from_size(sheet_size).contains(corner))?;
        Some((
            Context::SheetTile { tile: id },
            create_bounds_error(TileId::from_cell(out_of_bounds).unwrap_or(id), &sheet.image, sheet_size),
        ))
    })
}

fn find_character_error(character: &CharacterSheet, assets: &Assets) -> Option<(Context, TileRefError)> {
    let sheet_size = assets.sheet_dimensions(&character.sheet)?;
    character.walk.iter().find_map(|(facing, frames)| {
        let out_of_bounds = frames.iter().find(|frame| !CellRect::from_size(sheet_size).contains(frame.to_cell()))?;
        Some((
            Context::Walk { facing: format!("{facing:?}") },
            create_bounds_error(*out_of_bounds, &character.sheet.image, sheet_size),
        ))
    })
}

/// Returns the reason that `tile_ref` cannot be drawn, or `None` if it is valid or its tileset or image is not loaded.
pub fn find_tile_ref_error(tile_ref: &TileRef, assets: &Assets) -> Option<TileRefError> {
    let tileset = assets.tileset(&tile_ref.tileset)?;
    let tile = tileset.tile(tile_ref.tile);
    if tile_ref.is_terrain() && tile.terrain.is_none() {
        return Some(TileRefError::NotTerrain { tile: tile_ref.tile, tileset: tile_ref.tileset.name() });
    }
    match &tileset.sheet {
        _ if tile.image.is_some() || assets.has_tile(tileset, tile_ref.tile) => None,
        Some(sheet) => Some(create_bounds_error(tile_ref.tile, &sheet.image, assets.sheet_dimensions(sheet)?)),
        None => Some(TileRefError::MissingTile { tile: tile_ref.tile, tileset: tile_ref.tileset.name() }),
    }
}

fn find_map_error(map: &Map, assets: &Assets) -> Option<(Context, TileRefError)> {
    let tile_errors: Vec<_> =
        map.tile_table.tile_refs().iter().map(|tile_ref| find_tile_ref_error(tile_ref, assets)).collect();
    let has_tile_errors = tile_errors.iter().any(Option::is_some);
    map.layers.iter().find_map(|layer| {
        let cell_error = layer.cells().filter(|_| has_tile_errors).and_then(|cells| {
            let get_error = |cell: Cell| tile_errors.get(cell.index())?.clone();
            cells.iter_non_empty().find_map(|(position, cell)| {
                get_error(cell).map(|error| (Context::Cell { x: position.x.into(), y: position.y.into() }, error))
            })
        });
        let find_object_error = || {
            layer.objects().iter().find_map(|object| match &object.shape {
                Shape::Tile(tile_ref) => find_tile_ref_error(tile_ref, assets)
                    .map(|error| (Context::Object { id: (&object.id).into() }, error)),
                _ => None,
            })
        };
        cell_error
            .or_else(find_object_error)
            .map(|(context, error)| (Context::Layer { name: (&layer.name).into() }.with_child(context), error))
    })
}
