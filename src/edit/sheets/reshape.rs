//! Joining cells into one multi-cell tile and splitting it. Dependent maps are updated so that they render the same.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::map_update::{join_tiles_in_map, split_tile_in_map};
use crate::compose::{Millis, TileSprite};
use crate::edit::notifications::status::StatusMessage;
use crate::geometry::{CellRect, CellSize, PixelRect, iter_points};
use crate::model::{AssetPath, Assets, Depth, Document, Frame, Map, Passage, Tile, TileId, TileRef, Tileset};

#[derive(Clone, Copy, Debug)]
pub enum ReshapeOperation {
    Join(CellRect),
    /// Joins the cells, and makes the tile upright with this foot line offset and a solid footprint.
    JoinUpright(CellRect, i32),
    Split(CellRect),
}

/// Applies `operations` to the tileset at `path`. Returns the new tileset and the updated maps that depend on it.
pub fn reshape_tileset(
    assets: &Assets,
    path: &AssetPath,
    operations: &[ReshapeOperation],
) -> Result<Vec<(AssetPath, Document)>, StatusMessage> {
    let Some(mut tileset) = assets.tileset(path).map(|tileset| Tileset::clone(tileset)) else { return Ok(Vec::new()) };
    let Some(cell_size) = tileset.sheet.as_ref().map(|sheet| sheet.grid.cell) else { return Ok(Vec::new()) };
    let dependents = assets.documents.iter().filter(|(_, document)| document.dependencies().contains(path));
    let mut maps: Vec<_> =
        dependents.filter_map(|(map_path, _)| Some((map_path, Map::clone(assets.map(map_path)?)))).collect();
    for &operation in operations {
        let (ReshapeOperation::Join(block) | ReshapeOperation::JoinUpright(block, _) | ReshapeOperation::Split(block)) =
            operation;
        let (block, is_join) = (tileset.expand_to_whole_tiles(block), !matches!(operation, ReshapeOperation::Split(_)));
        let overlapping: Vec<_> = tileset
            .multi_cell_tiles()
            .filter(|&(_, cells)| cells.intersects(&block) && !(is_join && cells == block))
            .collect();
        for (id, _) in overlapping {
            for (map_path, map) in &mut maps {
                split_tile_in_map(map, assets, (path, &tileset), id)
                    .ok_or_else(|| StatusMessage::CannotSplit { name: map_path.name() })?;
            }
            split_tile(&mut tileset, id, cell_size.height);
        }
        let Some(id) = TileId::from_cell(block.min).filter(|_| is_join) else { continue };
        if tileset.tile_bounds(id) != block {
            // Placed pieces are not merged if their animations differ or the map's tile size differs from the sheet's.
            let has_uniform_animation = iter_points(block)
                .filter_map(TileId::from_cell)
                .all(|piece| tileset.tile(piece).frames == offset_frames(tileset.tile(id), id, piece));
            for (_, map) in maps.iter_mut() {
                join_tiles_in_map(map, path, id, block.size(), has_uniform_animation && map.tile == cell_size)
            }
            join_tiles(&mut tileset, id, block);
        }
        if let ReshapeOperation::JoinUpright(_, foot) = operation {
            tileset.update_tile(id, |tile| (tile.depth, tile.passage) = (Depth::Upright { foot }, Passage::Solid));
            let footprint =
                detect_footprint(assets, path, &tileset, id).filter(|_| tileset.tile(id).footprint.is_empty());
            if let Some(footprint) = footprint {
                tileset.update_tile(id, |tile| tile.set_passage_and_footprint(Passage::Solid, footprint))
            }
        }
    }
    let maps = maps.into_iter().map(|(map_path, map)| (map_path.clone(), Document::Map(Arc::new(map))));
    Ok([(path.clone(), Document::Tileset(Arc::new(tileset)))].into_iter().chain(maps).collect())
}

/// Returns the cells of the tile's bottom row where its sprite touches the ground, such as a tree trunk or the pillars
/// of an arch.
fn detect_footprint(assets: &Assets, path: &AssetPath, tileset: &Tileset, id: TileId) -> Option<BTreeSet<TileId>> {
    let mut assets = assets.subset_for(path);
    assets.documents.insert(path.clone(), Document::Tileset(Arc::new(tileset.clone())));
    let (sprite, size) = (TileSprite::from_tile(&assets, &TileRef::new(path.clone(), id))?, tileset.tile(id).size);
    let (bitmap, cell_size) = (sprite.frame_at(Millis(0)).0.bitmap(), tileset.sheet.as_ref()?.grid.cell);
    // Count only opaque pixels in the row's lower half, which excludes overhanging foliage and shadows.
    let count_opaque_pixels = |column: i32| {
        let bottom = bitmap.size().height;
        let lower_half = PixelRect::new(
            (column * cell_size.width, bottom - (cell_size.height + 1) / 2).into(),
            ((column + 1) * cell_size.width, bottom).into(),
        );
        iter_points(lower_half)
            .filter(|&position| bitmap.get(position).is_some_and(|pixel| pixel.straight().a == u8::MAX))
            .count()
    };
    let opaque_counts: Vec<_> = (0..size.width).map(count_opaque_pixels).collect();
    let max_count = opaque_counts.iter().copied().max()?;
    let solid_columns = (0..).zip(opaque_counts).filter(|&(_, count)| count * 3 >= max_count);
    solid_columns.map(|(column, _)| TileId::from_cell((column, size.height - 1).into())).collect()
}

/// Returns the animation frames of `tile`, whose id is `id`, offset to the cell `piece` of its block.
fn offset_frames(tile: &Tile, id: TileId, piece: TileId) -> Vec<Frame> {
    tile.frames
        .iter()
        .filter_map(|frame| {
            Some(Frame { at: TileId::from_cell(frame.at.to_cell() + (piece.to_cell() - id.to_cell()))?, ..*frame })
        })
        .collect()
}

/// Joins `block` into the tile `id`. Its depth comes from the bottom row, and its footprint from the impassable pieces.
fn join_tiles(tileset: &mut Tileset, id: TileId, block: CellRect) {
    let pieces: Vec<_> = iter_points(block)
        .rev()
        .filter_map(TileId::from_cell)
        .map(|piece| (piece, tileset.tile(piece).clone()))
        .collect();
    let bottom_row_depths = pieces.iter().take(block.width() as usize).map(|(_, tile)| tile.depth);
    let depth = bottom_row_depths.into_iter().find(|&depth| depth != Depth::Flat).unwrap_or_default();
    let passage =
        pieces.iter().map(|(_, tile)| tile.passage).find(|&passage| passage != Passage::Open).unwrap_or_default();
    let footprint = pieces
        .iter()
        .filter(|(_, tile)| tile.passage == passage)
        .filter_map(|(piece, _)| TileId::from_cell(piece.to_cell() - id.to_cell().to_vector()));
    let footprint: BTreeSet<_> = footprint.collect();
    tileset.update_tile(id, |tile| {
        (tile.size, tile.depth) = (block.size(), depth);
        tile.set_passage_and_footprint(passage, footprint);
    });
}

/// Splits the tile `id`. Each piece keeps the foot line and its part of the animation, and the passage if it was in the
/// footprint.
fn split_tile(tileset: &mut Tileset, id: TileId, cell_height: i32) {
    let (joined_tile, block) = (tileset.tile(id).clone(), tileset.tile_bounds(id));
    let footprint = joined_tile.effective_footprint();
    for piece in iter_points(block).filter_map(TileId::from_cell) {
        let is_in_footprint = TileId::from_cell(piece.to_cell() - id.to_cell().to_vector())
            .is_some_and(|relative_id| footprint.contains(&relative_id));
        tileset.update_tile(piece, |tile| {
            (tile.size, tile.footprint, tile.frames) =
                (CellSize::splat(1), Vec::new(), offset_frames(&joined_tile, id, piece));
            tile.depth = joined_tile.depth.with_foot_offset((block.max.y - 1 - piece.to_cell().y) * cell_height);
            tile.passage = if is_in_footprint { joined_tile.passage } else { Passage::Open };
        });
    }
}
