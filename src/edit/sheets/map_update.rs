//! Updating of a map's cells and objects when a tile is joined or split.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::geometry::{CellOffset, CellPoint, CellRect, CellSize, find_overlapping_cells, iter_points};
use crate::model::limits::MAX_LAYERS;
use crate::model::ops::unique_name::generate_name_candidates;
use crate::model::{
    AssetPath, Assets, Cell, CellGrid, DrawOrder, Layer, LayerData, Map, Shape, TileId, TileRef, TileRefKind, Tileset,
};

/// Returns the single-cell pieces of `joined_tile`, which spans `size` cells, each with its offset from the anchor
/// cell.
fn split_into_pieces(joined_tile: &TileRef, size: CellSize) -> Vec<(CellOffset, TileRef)> {
    let flip = joined_tile.flip;
    let flipped_size = if flip.diagonal { CellSize::new(size.height, size.width) } else { size };
    let make_piece = |source_cell: CellPoint| {
        let position = if flip.diagonal { source_cell.yx() } else { source_cell };
        let x = if flip.horizontal { flipped_size.width - 1 - position.x } else { position.x };
        let y = if flip.vertical { flipped_size.height - 1 - position.y } else { position.y };
        let tile = TileId::from_cell(joined_tile.tile.to_cell() + source_cell.to_vector())?;
        Some((
            CellOffset::new(x, y + 1 - flipped_size.height),
            TileRef { tile, form: TileRefKind::Tile, ..joined_tile.clone() },
        ))
    };
    iter_points(CellRect::from_size(size)).filter_map(make_piece).collect()
}

/// Returns the non-terrain references in `map` to the tile `id` of `tileset`, keyed by cell value.
fn find_tile_refs(map: &Map, tileset: &AssetPath, id: TileId) -> FxHashMap<Cell, TileRef> {
    let tile_refs = map
        .tile_table
        .tile_refs()
        .iter()
        .filter(|tile_ref| tile_ref.tile == id && !tile_ref.is_terrain() && tile_ref.tileset == *tileset);
    tile_refs.filter_map(|tile_ref| Some((map.tile_table.find_cell(tile_ref)?, tile_ref.clone()))).collect()
}

fn set_tile_object_kind(map: &mut Map, tileset: &AssetPath, id: TileId, kind: TileRefKind) {
    let is_match =
        |shape: &Shape| matches!(shape, Shape::Tile(tile_ref) if tile_ref.tile == id && tile_ref.tileset == *tileset);
    for layer in map.layers.iter_mut().filter(|layer| layer.objects().iter().any(|object| is_match(&object.shape))) {
        let LayerData::Objects(objects) = &mut layer.data else { continue };
        for object in Arc::make_mut(objects).iter_mut().filter(|object| is_match(&object.shape)) {
            if let Shape::Tile(tile_ref) = &mut object.shape {
                tile_ref.form = kind;
            }
        }
    }
}

/// Replaces each complete block of pieces on one layer with the joined tile `id` if `can_merge` is `true`. Other usages
/// of the top-left piece continue to draw only that cell.
pub fn join_tiles_in_map(map: &mut Map, tileset: &AssetPath, id: TileId, size: CellSize, can_merge: bool) {
    set_tile_object_kind(map, tileset, id, TileRefKind::Corner);
    let corners = find_tile_refs(map, tileset, id);
    for layer in (0..map.layers.len()).filter(|_| !corners.is_empty()) {
        let Some(mut grid) = map.layers[layer].cells().cloned() else { continue };
        for (position, corner) in
            grid.clone().iter_non_empty().filter_map(|(position, cell)| Some((position, corners.get(&cell)?)))
        {
            let joined_tile = TileRef { form: TileRefKind::Tile, ..corner.clone() };
            let pieces = split_into_pieces(&joined_tile, size);
            let anchor = position - pieces[0].0;
            if can_merge
                && pieces[1..]
                    .iter()
                    .all(|(offset, piece)| map.tile_table.get(grid.get(anchor + *offset)) == Some(piece))
            {
                for (offset, _) in pieces.iter() {
                    grid.set(anchor + *offset, Cell::EMPTY);
                }
                grid.set(anchor, map.intern_tile(&joined_tile));
            } else {
                grid.set(position, map.intern_tile(&TileRef { form: TileRefKind::Corner, ..joined_tile }));
            }
        }
        map.layers[layer].data = LayerData::Tiles(grid);
    }
}

/// Replaces each usage of the joined tile `id` with its pieces, adding layers above where pieces would share a cell.
/// Returns `None` if the map would render differently.
pub fn split_tile_in_map(
    map: &mut Map,
    assets: &Assets,
    (path, tileset): (&AssetPath, &Tileset),
    id: TileId,
) -> Option<()> {
    map.object_tile_refs()
        .all(|tile_ref| tile_ref.form == TileRefKind::Corner || tile_ref.tile != id || tile_ref.tileset != *path)
        .then_some(())?;
    set_tile_object_kind(map, path, id, TileRefKind::Tile);
    let joined_tiles = find_tile_refs(map, path, id);
    for index in (0..map.layers.len()).rev().filter(|_| !joined_tiles.is_empty()) {
        let layer = map.layers[index].clone();
        let Some(grid) =
            layer.cells().filter(|grid| grid.iter_non_empty().any(|(_, cell)| joined_tiles.contains_key(&cell)))
        else {
            continue;
        };
        let mut stack = LayerStack::new(map);
        let mut cells: Vec<_> = grid.iter_non_empty().collect();
        cells.sort_by_key(|&(position, _)| stack.draw_order_key(position));
        for (position, cell) in cells {
            let Some(joined_tile) = joined_tiles.get(&cell) else {
                let tile_ref = map.tile_table.get(cell)?;
                stack.insert_tile(
                    position,
                    cell,
                    compute_covered_cells(
                        map,
                        assets,
                        if tile_ref.tileset == *path { Some(tileset) } else { None },
                        tile_ref,
                    ),
                );
                continue;
            };
            let is_corner = joined_tile.form == TileRefKind::Corner;
            (is_corner || map.tile == tileset.sheet.as_ref()?.grid.cell).then_some(())?;
            for (offset, piece) in
                split_into_pieces(joined_tile, if is_corner { CellSize::splat(1) } else { tileset.tile(id).size })
            {
                stack.insert_tile(position + offset, map.intern_tile(&piece), CellRect::from_size(CellSize::splat(1)));
            }
        }
        map.layers.splice(
            index..=index,
            stack.grids.into_iter().zip(generate_name_candidates(&layer.name, ' ')).map(|(grid, name)| Layer {
                name,
                data: LayerData::Tiles(grid),
                ..layer.clone()
            }),
        );
    }
    (map.layers.len() <= MAX_LAYERS).then_some(())
}

/// Returns the cells that the sprite of `tile_ref` overlaps, relative to its anchor cell.
fn compute_covered_cells(map: &Map, assets: &Assets, edited_tileset: Option<&Tileset>, tile_ref: &TileRef) -> CellRect {
    let area = edited_tileset.or(assets.tileset(&tile_ref.tileset).map(AsRef::as_ref)).and_then(|tileset| {
        let (cell, tile) = (tileset.sheet.as_ref()?.grid.cell, tileset.tile(tile_ref.tile));
        let size = if tile_ref.form != TileRefKind::Tile {
            cell
        } else {
            cell.to_vector().component_mul(tile.size.to_vector().cast_unit()).to_size()
        };
        let size = if tile_ref.flip.diagonal { size.to_vector().yx().to_size() } else { size };
        Some(
            euclid::rect(0, map.tile.height - size.height, size.width, size.height)
                .translate(tileset.offset)
                .to_box2d(),
        )
    });
    area.map_or(CellRect::from_size(CellSize::splat(1)), |area| find_overlapping_cells(area, map.tile))
}

/// Layers that are filled in draw order. Each tile is inserted in the lowest layer that preserves its occlusion order.
struct LayerStack {
    order: DrawOrder,
    size: CellSize,
    grids: Vec<CellGrid>,
    /// For each cell, the layer index and draw order key of the last tile drawn over it.
    last_drawn: FxHashMap<CellPoint, (usize, (i32, i32))>,
}

impl LayerStack {
    fn new(map: &Map) -> Self {
        Self {
            order: map.order,
            size: map.size,
            grids: vec![CellGrid::new(map.size)],
            last_drawn: FxHashMap::default(),
        }
    }

    /// Returns the sort key of the cell at `position` within a layer's draw order.
    fn draw_order_key(&self, position: CellPoint) -> (i32, i32) {
        match self.order {
            DrawOrder::RightDown => (position.y, position.x),
            DrawOrder::RightUp => (-position.y, position.x),
            DrawOrder::LeftDown => (position.y, -position.x),
            DrawOrder::LeftUp => (-position.y, -position.x),
        }
    }

    fn insert_tile(&mut self, position: CellPoint, cell: Cell, covered_cells: CellRect) {
        let order_key = self.draw_order_key(position);
        let cells = iter_points(covered_cells.translate(position.to_vector()))
            .chain([position])
            .filter(|&cell| CellRect::from_size(self.size).contains(cell));
        let cells: Vec<_> = cells.collect();
        let min_layers = cells
            .iter()
            .filter_map(|cell| self.last_drawn.get(cell))
            .map(|&(layer, other_key)| layer + usize::from(order_key <= other_key));
        let layer = min_layers.max().unwrap_or(0);
        if layer == self.grids.len() {
            self.grids.push(CellGrid::new(self.size));
        }
        self.grids[layer].set(position, cell);
        self.last_drawn.extend(cells.into_iter().map(|cell| (cell, (layer, order_key))));
    }
}
