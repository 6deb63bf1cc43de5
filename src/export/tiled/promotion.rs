//! Promotes tiles and objects to y-sorted object layers where Tiled's layer-by-layer drawing would order them
//! incorrectly.

use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::baked_tiles::LazyScene;
use crate::compose::{CharacterInstance, DepthBand, Draw, DrawInfo, DrawSource, Millis, Scene, View, compose_with};
use crate::geometry::{CellPoint, CellRect, cells_to_pixel_rect, find_overlapping_cells};
use crate::model::{Assets, Depth, DrawOrder, Layer, Map, Role, TileRef};

/// Approximate number of cells composed per strip, which bounds memory usage.
const STRIP_CELLS: i32 = 1 << 17;

/// Returns the layer indices in export order: by level, with all foreground layers last.
pub fn compute_layer_order(map: &Map) -> Vec<usize> {
    let mut layer_order = map.layer_indices_by_draw_order();
    layer_order.sort_by_key(|&index| get_level_key(&map.layers[index]));
    layer_order
}

/// Returns the level of `layer`, or `u16::MAX` for a foreground layer.
pub fn get_level_key(layer: &Layer) -> u16 {
    if layer.role == Role::Foreground { u16::MAX } else { layer.level.into() }
}

/// The characters, tiles and objects that are exported on generated object layers.
#[derive(Debug, Default, PartialEq)]
pub struct PromotedItems {
    /// Each entity with its level, in draw order.
    pub entities: Vec<(u8, DrawSource)>,
    pub cells: FxHashMap<usize, FxHashSet<CellPoint>>,
    /// Promoted objects as (layer index, object index).
    pub objects: FxHashSet<(usize, usize)>,
}

/// Sort key of a draw in Tiled: the layer position, `false` if promoted, and the index within the layer.
type TiledDrawOrder = (u16, bool, i32);

impl PromotedItems {
    pub fn from_map(map: &Map, assets: &Assets, scene: &LazyScene<'_>) -> Self {
        let is_upright = |tile_ref: &TileRef| {
            assets
                .tileset(&tile_ref.tileset)
                .is_some_and(|tileset| matches!(tileset.tile(tile_ref.tile).depth, Depth::Upright { .. }))
        };
        if map.characters.is_empty()
            && map.layers.iter().all(|layer| layer.role != Role::Upright)
            && !map.tile_table.tile_refs().iter().chain(map.object_tile_refs()).any(is_upright)
        {
            return Self::default();
        }
        Self::from_strips(scene, STRIP_CELLS / map.size.width.max(1))
    }

    /// Visits the upright entities in foot line order, in strips of `strip_height` rows.
    fn from_strips(scene: &Scene, strip_height: i32) -> Self {
        let (map, strips) = (scene.map(), MapStrips { scene, strip_height: strip_height.max(1) });
        let (mut promoted, mut tracker) = (Self::default(), DrawOrderTracker::new(map));
        let mut is_character_promoted = vec![false; map.characters.len()];
        let row_ranges = strips.compute_row_ranges();
        for (&strip, row_range) in &row_ranges {
            let top = row_ranges.range(strip..).map(|(_, later_range)| later_range.start).min().unwrap_or(0);
            tracker.max_orders.retain(|&(_, row), _| row >= top);
            let draws = strips.compose_rows(row_range.clone()).into_iter();
            for draw in draws.filter(|draw| strips.find_strip_index(draw).is_none_or(|draw_strip| draw_strip == strip))
            {
                let (DrawInfo { source: subject, level, .. }, is_promoted) = (draw.tag, tracker.record_draw(&draw));
                let is_new = match subject {
                    DrawSource::Tile { layer, cell } => {
                        is_promoted && promoted.cells.entry(layer).or_default().insert(cell)
                    }
                    DrawSource::Object { layer, object } => is_promoted && promoted.objects.insert((layer, object)),
                    DrawSource::Character(index) => !std::mem::replace(&mut is_character_promoted[index], true),
                    DrawSource::ImageLayer(_) => false,
                };
                promoted.entities.extend(is_new.then_some((level, subject)));
            }
        }
        let undrawn_characters = map.characters.iter().enumerate().filter(|&(index, _)| !is_character_promoted[index]);
        promoted
            .entities
            .extend(undrawn_characters.map(|(index, character)| (character.level, DrawSource::Character(index))));
        promoted.entities.sort_by_key(|&(level, _)| level);
        promoted
    }
}

/// A map divided into strips of `strip_height` rows. An upright entity belongs to the strip that contains its foot
/// line.
struct MapStrips<'a> {
    scene: &'a Scene,
    strip_height: i32,
}

impl<'a> MapStrips<'a> {
    fn find_strip_index(&self, draw: &Draw<'_, DrawInfo>) -> Option<i32> {
        let DepthBand::Upright { foot } = draw.tag.band else { return None };
        Some(foot.div_euclid(self.scene.map().tile.height).div_euclid(self.strip_height))
    }

    fn compose_rows(&self, rows: Range<i32>) -> Vec<Draw<'a, DrawInfo>> {
        let map = self.scene.map();
        let area =
            cells_to_pixel_rect(CellRect::new((0, rows.start).into(), (map.size.width, rows.end).into()), map.tile);
        let view = View { area, ..View::new(map.bounds(), Millis(0)) };
        compose_with(self.scene, &view, map.characters.iter().map(CharacterInstance::from)).draws
    }

    /// Returns the rows that the entities of each strip cover. A sprite can be any distance from its foot line, so the
    /// whole map is composed.
    fn compute_row_ranges(&self) -> BTreeMap<i32, Range<i32>> {
        let merge_range = |mut ranges: BTreeMap<_, Range<i32>>, (strip, rows): (i32, Range<i32>)| {
            let existing = ranges.entry(strip).or_insert(rows.clone());
            *existing = existing.start.min(rows.start)..existing.end.max(rows.end);
            ranges
        };
        let map = self.scene.map();
        let scan_strip = |top: i32| {
            let draws = self.compose_rows(top..map.size.height.min(top + self.strip_height)).into_iter();
            let row_ranges = draws
                .filter_map(|draw| Some((self.find_strip_index(&draw)?, compute_covered_cells(map, &draw)?.y_range())));
            row_ranges.fold(BTreeMap::new(), merge_range)
        };
        let tops = (0..map.size.height).into_par_iter().step_by(self.strip_height as usize);
        tops.map(scan_strip)
            .reduce(BTreeMap::new, |ranges, other_ranges| other_ranges.into_iter().fold(ranges, merge_range))
    }
}

fn compute_covered_cells(map: &Map, draw: &Draw<'_, DrawInfo>) -> Option<CellRect> {
    find_overlapping_cells(draw.target, map.tile).intersection(&map.cell_bounds())
}

/// Tracks the order in which Tiled would draw the entities visited so far.
struct DrawOrderTracker<'a> {
    map: &'a Map,
    layer_order: Vec<usize>,
    /// The position of each layer in `layer_order`.
    layer_positions: Vec<u16>,
    /// The maximum draw order in each cell, keyed by level and row. Tiled's layer order already separates the levels.
    max_orders: FxHashMap<(u8, i32), Vec<TiledDrawOrder>>,
}

impl<'a> DrawOrderTracker<'a> {
    fn new(map: &'a Map) -> Self {
        let layer_order = compute_layer_order(map);
        let mut layer_positions = vec![0; layer_order.len()];
        for (&index, position) in layer_order.iter().zip(0..) {
            layer_positions[index] = position;
        }
        Self { map, layer_order, layer_positions, max_orders: FxHashMap::default() }
    }

    /// Records the order of `draw` and returns `true` if it must be promoted. A flat draw may be recorded twice.
    fn record_draw(&mut self, draw: &Draw<'_, DrawInfo>) -> bool {
        let (DrawInfo { source: subject, level, band }, map) = (draw.tag, self.map);
        if band == DepthBand::Foreground {
            return false;
        }
        let cells = compute_covered_cells(map, draw).unwrap_or_default();
        let columns = cells.to_usize().x_range();
        let lower_layer_count =
            self.layer_order.partition_point(|&index| get_level_key(&map.layers[index]) <= level.into());
        let promoted_order = (lower_layer_count as u16, false, level.into());
        let original_order = match subject {
            DrawSource::Tile { layer, cell } => {
                Some((self.layer_positions[layer], true, compute_cell_order(map, cell)))
            }
            DrawSource::Object { layer, object } => Some((self.layer_positions[layer], true, object as i32)),
            DrawSource::ImageLayer(layer) => Some((self.layer_positions[layer], true, 0)),
            DrawSource::Character(_) => None,
        };
        let can_stay_on_layer = |&original_order: &TiledDrawOrder| {
            let rows = cells.y_range().filter_map(|y| self.max_orders.get(&(level, y)));
            !matches!(band, DepthBand::Upright { .. })
                || original_order < promoted_order
                    && rows.flat_map(|row| &row[columns.clone()]).all(|&max_order| max_order <= original_order)
        };
        let assigned_order = original_order.filter(can_stay_on_layer).unwrap_or(promoted_order);
        for y in cells.y_range() {
            let row = self.max_orders.entry((level, y)).or_insert_with(|| vec![(0, false, 0); map.size.width as usize]);
            for max_order in row[columns.clone()].iter_mut() {
                *max_order = assigned_order.max(*max_order);
            }
        }
        assigned_order == promoted_order
    }
}

fn compute_cell_order(map: &Map, cell: CellPoint) -> i32 {
    let x =
        if matches!(map.order, DrawOrder::LeftDown | DrawOrder::LeftUp) { map.size.width - 1 - cell.x } else { cell.x };
    let y =
        if matches!(map.order, DrawOrder::RightUp | DrawOrder::LeftUp) { map.size.height - 1 - cell.y } else { cell.y };
    y * map.size.width + x
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::format::{Disk, load};

    #[test]
    fn promotion_is_independent_of_strip_height() {
        let mut rng = fastrand::Rng::with_seed(0);
        for path in ["maps/village.map.ron", "maps/forest.map.ron"].map(Disk::locate) {
            let assets = load(&Disk, &path).unwrap().whole().unwrap();
            let mut map = Map::clone(assets.map(&path).unwrap());
            for _ in 0..6 {
                let scene = Scene::new(Arc::new(map.clone()), &assets);
                let expected = PromotedItems::from_strips(&scene, 1000);
                assert!(!expected.entities.is_empty());
                for rows in [1, 2, 7] {
                    assert_eq!(PromotedItems::from_strips(&scene, rows), expected);
                }
                map.looping = (rng.bool(), rng.bool());
                for layer in map.layers.iter_mut().filter(|layer| layer.cells().is_some()) {
                    (layer.role, layer.level) = (rng.choice(Role::ALL).unwrap(), rng.u8(..3) / 2);
                    (layer.offset.y, layer.attach) = (rng.i32(-40..40), rng.u8(..5) == 0);
                }
            }
        }
    }
}
