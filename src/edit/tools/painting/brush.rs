//! The brush: a rectangle of tiles to paint with.

use std::sync::Arc;

use crate::geometry::{CellOffset, CellPoint, CellRect, CellSize, iter_points};
use crate::model::{AssetPath, Assets, CellGrid, Flip, Map, Stamp, TileId, TileRef, TileRefKind, Tileset};

/// A rectangle of tiles. Painting leaves the map unchanged under its empty cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Brush {
    size: CellSize,
    /// Each tile with the cells that its image covers. A tile is stored in the bottom-left cell.
    tiles: Arc<Vec<(CellRect, TileRef)>>,
    /// The tileset and palette rectangle that the brush was created from.
    pub source: Option<(AssetPath, CellRect)>,
}

fn make_unit_rect(position: CellPoint) -> CellRect {
    CellRect::from_origin_and_size(position, CellSize::splat(1))
}

/// Returns the size of `tile_ref`'s image in tileset cells, after a diagonal flip if it has one.
fn compute_tile_extent(tileset: Option<&Tileset>, tile_ref: &TileRef) -> CellSize {
    let size = tileset.map_or(CellSize::splat(1), |tileset| tileset.tile(tile_ref.tile).size);
    if tile_ref.flip.diagonal { CellSize::new(size.height, size.width) } else { size }
}

impl Brush {
    pub fn from_tile(tile_ref: TileRef, tileset: Option<&Tileset>) -> Self {
        let size = if tile_ref.form != TileRefKind::Tile {
            CellSize::splat(1)
        } else {
            compute_tile_extent(tileset, &tile_ref)
        };
        let source = (!tile_ref.is_terrain()).then(|| {
            (
                tile_ref.tileset.clone(),
                tileset.map_or(make_unit_rect(tile_ref.tile.to_cell()), |tileset| tileset.tile_bounds(tile_ref.tile)),
            )
        });
        Self { size, tiles: Arc::new(vec![(CellRect::from_size(size), tile_ref)]), source }
    }

    /// Creates a brush from `rect` of `tileset`, expanded to contain every joined tile that it intersects.
    pub fn from_sheet(path: &AssetPath, tileset: &Tileset, rect: CellRect) -> Self {
        let rect = tileset.expand_to_whole_tiles(rect);
        let joined: Vec<_> = tileset.multi_cell_tiles().filter(|(_, cells)| cells.intersects(&rect)).collect();
        let single_cells = iter_points(rect).filter(|&cell| !joined.iter().any(|(_, cells)| cells.contains(cell)));
        let tile_rects = single_cells
            .filter_map(|cell| Some((TileId::from_cell(cell)?, make_unit_rect(cell))))
            .chain(joined.iter().copied());
        let tiles = tile_rects
            .map(|(id, cells)| (cells.translate(-rect.min.to_vector()), TileRef::new(path.clone(), id)))
            .collect();
        Self { size: rect.size(), tiles: Arc::new(tiles), source: Some((path.clone(), rect)) }
    }

    /// Creates a brush from `rect` of the layer grid `cells`. Returns `None` if all those cells are empty.
    pub fn from_map(map: &Map, cells: &CellGrid, rect: CellRect) -> Option<Self> {
        let tile_at = |position: CellPoint| {
            Some((make_unit_rect(position - rect.min.to_vector()), map.tile_table.get(cells.get(position))?.clone()))
        };
        let tiles: Vec<_> = iter_points(rect).filter_map(tile_at).collect();
        (!tiles.is_empty()).then_some(Self { size: rect.size(), tiles: Arc::new(tiles), source: None })
    }

    pub fn from_stamp(stamp: &Stamp) -> Option<Self> {
        let tiles: Vec<_> =
            stamp.tiles.iter().map(|(position, tile_ref)| (make_unit_rect(*position), tile_ref.clone())).collect();
        (!tiles.is_empty()).then_some(Self { size: stamp.size, tiles: Arc::new(tiles), source: None })
    }

    pub fn to_stamp(&self, name: String) -> Stamp {
        Stamp {
            name,
            size: self.size,
            tiles: self.positioned_tiles().map(|(position, tile_ref)| (position, tile_ref.clone())).collect(),
        }
    }

    /// Returns each tile with its weight for random selection.
    pub fn weighted_tiles<'a>(&'a self, assets: &'a Assets) -> impl Iterator<Item = (&'a TileRef, u16)> {
        self.tile_refs().map(|tile_ref| (tile_ref, assets.tile(tile_ref).map_or(1, |tile| tile.weight)))
    }

    pub fn size(&self) -> CellSize {
        self.size
    }

    /// Returns the offset of the cell under the pointer: the bottom center of a single tile, or else the brush's
    /// center.
    pub fn anchor(&self) -> CellOffset {
        let (width, height) = self.size.to_tuple();
        CellOffset::new(
            (width - 1) / 2,
            if self.tiles.len() == 1 { self.tiles[0].0.max.y - 1 } else { (height - 1) / 2 },
        )
    }

    /// Returns each tile with its anchor cell in the brush.
    pub fn positioned_tiles(&self) -> impl Iterator<Item = (CellPoint, &TileRef)> {
        self.tiles.iter().map(|(cells, tile_ref)| (CellPoint::new(cells.min.x, cells.max.y - 1), tile_ref))
    }

    pub fn tile_refs(&self) -> impl Iterator<Item = &TileRef> {
        self.tiles.iter().map(|(_, tile_ref)| tile_ref)
    }

    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut AssetPath> {
        Arc::make_mut(&mut self.tiles)
            .iter_mut()
            .map(|(_, tile_ref)| &mut tile_ref.tileset)
            .chain(self.source.iter_mut().map(|(path, _)| path))
    }

    /// Returns `true` if every tile is a terrain.
    pub fn is_terrain(&self) -> bool {
        self.tile_refs().all(|tile_ref| tile_ref.is_terrain())
    }

    /// Converts a single-cell terrain brush to the plain tile with the same ID. Returns any other brush unchanged.
    pub fn into_plain_tile(self) -> Self {
        let first_tile = self.tile_refs().next().cloned();
        match first_tile.filter(|_| self.is_terrain() && self.source.is_none() && self.size.area() == 1) {
            Some(tile_ref) => Self::from_tile(TileRef { form: TileRefKind::Tile, ..tile_ref }, None),
            None => self,
        }
    }

    pub fn apply_flip(self, is_horizontal: bool) -> Self {
        let size = self.size;
        let mirror_point = |position: CellPoint| {
            if is_horizontal { (size.width - position.x, position.y) } else { (position.x, size.height - position.y) }
        };
        self.apply_transform(size, mirror_point, |flip| Flip {
            horizontal: flip.horizontal ^ is_horizontal,
            vertical: flip.vertical ^ !is_horizontal,
            ..flip
        })
    }

    /// Rotates the brush 90 degrees clockwise: a diagonal flip, then a horizontal flip.
    pub fn rotate_clockwise(self) -> Self {
        let (width, height) = self.size.to_tuple();
        let rotate_flip = |previous: Flip| Flip {
            horizontal: !previous.vertical,
            vertical: previous.horizontal,
            diagonal: !previous.diagonal,
        };
        self.apply_transform(CellSize::new(height, width), |position| (height - position.y, position.x), rotate_flip)
    }

    fn apply_transform(
        mut self,
        size: CellSize,
        transform_point: impl Fn(CellPoint) -> (i32, i32),
        transform_flip: impl Fn(Flip) -> Flip,
    ) -> Self {
        for (cells, tile_ref) in Arc::make_mut(&mut self.tiles) {
            *cells = CellRect::from_points(
                [cells.min, cells.max].map(|position| CellPoint::from(transform_point(position))),
            );
            if !tile_ref.is_terrain() {
                tile_ref.flip = transform_flip(tile_ref.flip);
            }
        }
        Self { size, ..self }
    }
}
