//! The combined passage of a map's layers, computed on demand per cell.

use std::collections::{BTreeMap, BTreeSet};

use crate::bitmap::{Coverage, Sprite};
use crate::compose::Scene;
use crate::geometry::{
    CellOffset, CellPoint, CellRect, CellSize, find_overlapping_cells, iter_points, rect_from_corners,
};
use crate::model::{
    Assets, CellGrid, DataKind, Depth, Layer, LayerData, Map, Passage, PassageInput, PassageResolver, Role, Shape,
    TileRef, compute_footprint,
};
use crate::play::movement::actor::GridPosition;

/// The collision properties of one tile reference.
#[derive(Clone, Debug)]
struct TileCollision {
    passage: Passage,
    depth: Depth,
    footprint: Vec<CellRect>,
}

impl TileCollision {
    fn new(assets: &Assets, tile_ref: &TileRef, map: &Map) -> Self {
        let (passage, depth) =
            assets.tile(tile_ref).map_or((Passage::Below, Depth::Flat), |tile| (tile.passage, tile.depth));
        let has_no_effect =
            passage == Passage::Below || passage == Passage::Open && matches!(depth, Depth::Upright { .. });
        let footprint = if has_no_effect { Vec::new() } else { compute_footprint(assets, tile_ref, map.tile) };
        Self { passage: passage.with_flip(tile_ref.flip), depth, footprint }
    }
}

/// Passage queries for a map. Construction is linear in the number of distinct tiles and objects, and independent of
/// the cell count.
///
/// Queries return [`Passage::Solid`] out of bounds, and [`Passage::Below`] where a level has no floor.
#[derive(Clone, Debug)]
pub struct Passability {
    scene: Scene,
    /// Indexed by [`Cell::index`](crate::model::Cell::index).
    tile_collisions: Vec<TileCollision>,
    /// The bounding box of all tile footprints.
    footprint_bounds: CellRect,
    layer_order: Vec<usize>,
    /// The base cells of solid tile objects, keyed by level and row.
    obstacles: BTreeMap<(u8, i32), Vec<(CellRect, Passage)>>,
    /// The precomputed passage of every cell in row-major order, keyed by level.
    cache: BTreeMap<u8, Vec<Passage>>,
}

impl Passability {
    /// Builds the collision data for the map of `scene`.
    pub fn new(scene: &Scene, assets: &Assets) -> Self {
        let map = scene.map();
        let tile_collisions: Vec<_> =
            map.tile_table.tile_refs().iter().map(|tile_ref| TileCollision::new(assets, tile_ref, map)).collect();
        let blocks = tile_collisions.iter().flat_map(|collision| &collision.footprint);
        let footprint_bounds =
            blocks.fold(CellRect::from_size(CellSize::splat(1)), |bounds, block| bounds.union(block));
        let mut obstacles = BTreeMap::<_, Vec<_>>::new();
        for (layer, object) in map.objects().filter(|(layer, object)| !layer.hidden && !object.hidden) {
            let Shape::Tile(tile_ref) = &object.shape else { continue };
            if let Some(passage) = assets.tile(tile_ref).map(|tile| tile.passage).filter(|passage| passage.is_solid()) {
                let mut base = object.bounds().round().to_i32();
                base.max = base.max.max(base.min + euclid::vec2(1, 1));
                base.min.y = base.max.y - 1;
                let cells = find_overlapping_cells(base, map.tile);
                obstacles.entry((layer.level, cells.min.y)).or_default().push((cells, passage));
            }
        }
        Self {
            scene: scene.clone(),
            tile_collisions,
            footprint_bounds,
            layer_order: map.layer_indices_by_draw_order(),
            obstacles,
            cache: BTreeMap::new(),
        }
    }

    /// Precomputes every cell of each level that has a layer, for callers that query most cells.
    pub(crate) fn precompute_all(&mut self) {
        const CHUNK_ROWS: usize = 64;
        let map = self.scene.map().clone();
        let get_chunk_rect =
            |y| CellRect::from_origin_and_size(CellPoint::new(0, y), CellSize::new(map.size.width, CHUNK_ROWS as i32));
        for level in map.layers.iter().map(|layer| layer.level).collect::<BTreeSet<_>>() {
            let cells =
                (0..map.size.height).step_by(CHUNK_ROWS).flat_map(|y| self.list_passages(level, get_chunk_rect(y)));
            let passages = cells.map(|(_, passage)| passage).collect();
            self.cache.insert(level, passages);
        }
    }

    /// Returns the scene that this was built from.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Returns the passage of `cell` on `level`. On a looping map, `cell` is wrapped first.
    pub fn get_passage(&self, level: u8, cell: CellPoint) -> Passage {
        let map = self.scene.map();
        let (cell, mut resolver) = (map.wrap_position(cell), PassageResolver::default());
        if !map.cell_bounds().contains(cell) {
            return Passage::Solid;
        }
        if let Some(passages) = self.cache.get(&level) {
            return passages[(cell.y * map.size.width + cell.x) as usize];
        }
        self.visit_passage_inputs(level, rect_from_corners(cell, cell), |_, input| resolver.add(input));
        resolver.resolve(level)
    }

    /// Returns the passage of each in-bounds cell of `area`, in row-major order. Much faster than one query per cell.
    pub fn list_passages(&self, level: u8, area: CellRect) -> impl Iterator<Item = (CellPoint, Passage)> + use<> {
        let area = area.intersection(&self.scene.map().cell_bounds()).unwrap_or_default();
        let mut resolvers = vec![PassageResolver::default(); area.size().to_usize().area()];
        self.visit_passage_inputs(level, area, |cell, input| {
            let offset = (cell - area.min).to_usize();
            resolvers[offset.y * area.width() as usize + offset.x].add(input);
        });
        iter_points(area).zip(resolvers).map(move |(cell, resolver)| (cell, resolver.resolve(level)))
    }

    /// Returns the walkable position nearest to `requested` within `radius` cells. In each cell, the level of
    /// `requested` is tried first.
    pub(crate) fn find_nearest_walkable(&self, requested: GridPosition, radius: i32) -> Option<GridPosition> {
        let (map, center) = (self.scene.map(), requested.cell);
        let levels = std::iter::once(requested.level).chain(map.layers.iter().map(|layer| layer.level));
        let find_walkable_level = |cell| {
            Some(GridPosition {
                cell,
                level: levels.clone().find(|&level| self.get_passage(level, cell).is_walkable())?,
            })
        };
        let candidates = iter_points(rect_from_corners(center, center).inflate(radius, radius))
            .filter(|&cell| map.cell_bounds().contains(cell));
        // On a tie the lower cell wins, because it is in front of a wall rather than occluded by it.
        candidates
            .filter_map(find_walkable_level)
            .min_by_key(|position| ((position.cell - center).square_length(), -position.cell.y))
    }

    /// Calls `visit` with every passage input for the cells of `area`, from the bottom layer up.
    fn visit_passage_inputs(&self, level: u8, area: CellRect, mut visit: impl FnMut(CellPoint, PassageInput)) {
        let map = self.scene.map();
        let mut visit_block = |block: CellRect, input| {
            for position in iter_points(block.intersection_unchecked(&area)) {
                visit(position, input);
            }
        };
        let candidates = CellRect::new(
            area.min - self.footprint_bounds.max.to_vector() + CellOffset::one(),
            area.max - self.footprint_bounds.min.to_vector(),
        );
        for layer in self.layer_order.iter().map(|&index| &map.layers[index]).filter(|layer| layer.level == level) {
            match &layer.data {
                LayerData::Data(DataKind::Passage, cells) => {
                    for position in iter_points(area) {
                        visit_block(
                            rect_from_corners(position, position),
                            PassageInput::Data(cells.get(position).to_number()),
                        )
                    }
                }
                LayerData::Tiles(cells) if !layer.hidden => {
                    for position in iter_points(candidates) {
                        let map_cell = map.wrap_position(position);
                        let Some(collision) = self.tile_collisions.get(cells.get(map_cell).index()) else { continue };
                        let blocks = collision.footprint.iter().map(|block| block.translate(position.to_vector()));
                        for block in blocks.filter(|block| block.intersects(&area)) {
                            if let Some(input) = self.classify_tile(collision, layer, cells, map_cell) {
                                visit_block(block, input);
                            }
                        }
                    }
                }
                _ => {}
            }
        }
        for (_, row) in self.obstacles.range((level, area.min.y)..(level, area.max.y)) {
            for &(block, passage) in row {
                visit_block(block, PassageInput::Obstacle(passage));
            }
        }
    }

    fn classify_tile(
        &self,
        collision: &TileCollision,
        layer: &Layer,
        cells: &CellGrid,
        position: CellPoint,
    ) -> Option<PassageInput> {
        let is_upright = layer.role == Role::Upright || matches!(collision.depth, Depth::Upright { .. });
        let is_floor = || {
            let is_opaque = |(sprite, _): (&Sprite, _)| sprite.coverage() == Coverage::Opaque;
            collision.depth == Depth::Flat
                && layer.is_opaque()
                && self.scene.get_tile_sprite(cells, position).is_some_and(|sprite| sprite.frames().all(is_opaque))
        };
        match collision.passage {
            Passage::Open if is_upright || layer.role == Role::Foreground => None,
            Passage::Open if !is_floor() => Some(PassageInput::Surface),
            passage if is_upright && passage.is_solid() => Some(PassageInput::Obstacle(passage)),
            passage => Some(PassageInput::Tile(passage)),
        }
    }
}
