//! Splits an LDtk layer into sublayers, since LDtk allows several tiles per cell, each with its own offset and alpha.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::geometry::{
    CellOffset, CellPoint, PixelOffset, PixelRect, cell_at, cell_origin, find_overlapping_cells, iter_points,
};
use crate::model::{CellGrid, LayerData, Map, Object, Shape, TileRef};

/// A layer that needs more sublayers than this is imported as objects, which are easier to edit.
const MAX_SUBLAYERS: usize = 24;
/// A layer with a tile that covers more map cells than this is imported as objects.
const MAX_CELLS_PER_TILE: i32 = 1024;

/// A placed tile, with its pixel bounds and alpha.
pub struct TileInstance {
    pub tile_ref: TileRef,
    pub area: PixelRect,
    pub alpha: f32,
}

/// One of the layers that an LDtk layer is split into.
pub struct Sublayer {
    pub offset: PixelOffset,
    pub alpha: f32,
    pub data: LayerData,
}

/// Returns at least one sublayer, bottom to top, that together render like `tiles` drawn in order.
pub fn split_into_layers(tiles: &[TileInstance], map: &mut Map) -> Vec<Sublayer> {
    split_into_tile_layers(tiles, map).unwrap_or_else(|| split_into_object_layers(tiles))
}

fn split_into_tile_layers(tiles: &[TileInstance], map: &mut Map) -> Option<Vec<Sublayer>> {
    let mut sublayers =
        vec![(PixelOffset::zero(), tiles.first().map_or(1.0, |tile| tile.alpha), CellGrid::new(map.size))];
    // For each cell, the head of a linked list of the tiles that overlap it, newest first. Links are 1-based, and 0
    // terminates the list.
    let mut last_link = vec![0_u32; if tiles.is_empty() { 0 } else { map.size.to_usize().area() }];
    let mut links: Vec<(&PixelRect, usize, u32)> = Vec::with_capacity(tiles.len());
    let width = map.size.width;
    let to_index = |cell: CellPoint| (cell.y * width + cell.x) as usize;
    let mut cell_cache = FxHashMap::default();
    for TileInstance { tile_ref, area, alpha } in tiles {
        let corner = euclid::point2(area.min.x, area.max.y - map.tile.height);
        let position = cell_at(corner, map.tile).clamp(CellPoint::zero(), map.cell_bounds().max - CellOffset::one());
        let offset = corner - cell_origin(position, map.tile);
        let overlapped_cells =
            find_overlapping_cells(*area, map.tile).intersection(&map.cell_bounds()).unwrap_or_default();
        if overlapped_cells.area() > MAX_CELLS_PER_TILE {
            return None;
        }
        let get_link = |link_number: u32| links.get((link_number as usize).checked_sub(1)?);
        let iter_links =
            |cell| std::iter::successors(get_link(last_link[to_index(cell)]), |&&(.., earlier)| get_link(earlier));
        let earlier_tiles = iter_points(overlapped_cells).flat_map(iter_links);
        let min_index = earlier_tiles
            .filter(|(other_area, ..)| other_area.intersects(area))
            .map(|(_, sublayer_index, _)| sublayer_index + 1)
            .max()
            .unwrap_or(0);
        let is_compatible = |&sublayer_index: &usize| {
            (sublayers[sublayer_index].0, sublayers[sublayer_index].1) == (offset, *alpha)
                && sublayers[sublayer_index].2.get(position).is_empty()
        };
        let sublayer_index = (min_index..sublayers.len()).find(is_compatible).unwrap_or(sublayers.len());
        if sublayer_index == MAX_SUBLAYERS {
            return None;
        }
        sublayers.extend((sublayer_index == sublayers.len()).then(|| (offset, *alpha, CellGrid::new(map.size))));
        sublayers[sublayer_index]
            .2
            .set(position, *cell_cache.entry(tile_ref).or_insert_with(|| map.intern_tile(tile_ref)));
        for cell_index in iter_points(overlapped_cells).map(to_index) {
            links.push((area, sublayer_index, last_link[cell_index]));
            last_link[cell_index] = u32::try_from(links.len()).ok()?;
        }
    }
    sublayers.retain(|(.., cells)| tiles.is_empty() || cells.iter_non_empty().next().is_some());
    Some(
        sublayers
            .into_iter()
            .map(|(offset, alpha, cells)| Sublayer { offset, alpha, data: LayerData::Tiles(cells) })
            .collect(),
    )
}

fn split_into_object_layers(tiles: &[TileInstance]) -> Vec<Sublayer> {
    let create_object = |tile: &TileInstance| Object {
        at: tile.area.min.to_f64(),
        size: tile.area.size().to_f64(),
        shape: Shape::Tile(tile.tile_ref.clone()),
        ..Object::default()
    };
    let create_sublayer = |run: &[TileInstance]| Sublayer {
        offset: PixelOffset::zero(),
        alpha: run[0].alpha,
        data: LayerData::Objects(Arc::new(run.iter().map(create_object).collect())),
    };
    tiles.chunk_by(|a, b| a.alpha == b.alpha).map(create_sublayer).collect()
}
