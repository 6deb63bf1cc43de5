//! The bounds of a map's tile layers, and their unresolved GIDs.

use rustc_hash::FxHashMap;

use super::decoder::{DataBlock, list_data_blocks};
use crate::error::ImportError;
use crate::format::import::tiled::syntax::element::{Element, ElementError};
use crate::format::limits::check_painted_cell_count;
use crate::geometry::{CellOffset, CellPoint, CellRect, CellSize};
use crate::model::limits::{self, MAX_PAINTED_CELLS, Quantity};
use crate::model::{Cell, CellGrid};

/// Tiled rounds the rendered bounds of an infinite map to multiples of this many cells.
const INFINITE_CHUNK_SIZE: i32 = 16;

/// Returns the cell bounds of `map` in Tiled's coordinates. Checks the cell count limits before any cell is stored.
pub fn compute_map_bounds(map: &Element, layers: &[&Element]) -> Result<CellRect, ElementError> {
    let is_infinite = map.parse_bool("infinite", false)?;
    let read_dimension =
        |name| if is_infinite { Ok(INFINITE_CHUNK_SIZE) } else { map.parse_integer(name, limits::MAP_SIDE) };
    let size = CellSize::new(read_dimension("width")?, read_dimension("height")?);
    let mut layer_blocks = Vec::new();
    for &layer in layers {
        let is_blank = |data: &&Element| data.text.trim_ascii().is_empty() && data.children.is_empty();
        if let Some(data) = layer
            .find_child("data")
            .filter(|data| !is_infinite && data.attribute("encoding").is_some() && is_blank(data))
        {
            return Err(data.create_error(ImportError::EmptyLayerData).with_parent(layer));
        }
        layer_blocks.extend(
            list_data_blocks(layer, size)
                .map_err(|error| error.with_parent(layer))?
                .into_iter()
                .map(|block| (layer, block)),
        );
    }
    let declared_cell_count: usize = layer_blocks.iter().map(|(_, block)| block.area.size().to_usize().area()).sum();
    if !is_infinite && declared_cell_count <= MAX_PAINTED_CELLS {
        return Ok(CellRect::from_size(size));
    }
    let (mut painted_count, mut bounds) = (0, CellRect::zero());
    for (layer, block) in layer_blocks {
        let measure_row = |start: CellPoint, row: &[u32]| {
            let count = row.iter().filter(|&&gid| gid != 0).count();
            painted_count += count;
            if is_infinite && count > 0 {
                let to_column = |index: Option<usize>| start.x + index.unwrap_or(0) as i32;
                let (first, last) = (row.iter().position(|&gid| gid != 0), row.iter().rposition(|&gid| gid != 0));
                bounds = bounds.union(&CellRect::new(
                    (to_column(first), start.y).into(),
                    (to_column(last) + 1, start.y + 1).into(),
                ));
            }
            Ok(check_painted_cell_count(painted_count as f64)?)
        };
        block.for_each_row(measure_row).map_err(|error| error.with_parent(layer))?;
    }
    if bounds.is_empty() {
        return Ok(CellRect::from_size(size));
    }
    let bounds = (bounds.to_f64() / f64::from(INFINITE_CHUNK_SIZE)).round_out().to_i32() * INFINITE_CHUNK_SIZE;
    limits::check_range(Quantity::MapSize, bounds.size().to_array(), limits::MAP_SIDE)
        .map_err(|error| map.create_error(error))?;
    Ok(bounds)
}

/// The cells of a layer with unresolved GIDs, so that layers can be decoded in parallel.
pub struct GidLayer {
    /// Each distinct GID, with the position of its first occurrence.
    pub gids: Vec<(u32, CellPoint)>,
    /// Indices into `gids`, by [`Cell::index`].
    grid: CellGrid,
    /// Whether the layer has tiles outside the map.
    pub has_out_of_bounds_tiles: bool,
}

impl GidLayer {
    pub fn from_element(layer: &Element, area: CellRect) -> Result<Self, ElementError> {
        let mut gid_layer = Self { gids: Vec::new(), grid: CellGrid::new(area.size()), has_out_of_bounds_tiles: false };
        let mut cell_cache = FxHashMap::from_iter([(0, Cell::EMPTY)]);
        for block in list_data_blocks(layer, area.size())? {
            gid_layer.add_block(&block, area, &mut cell_cache)?;
        }
        Ok(gid_layer)
    }

    fn add_block(
        &mut self,
        block: &DataBlock<'_>,
        area: CellRect,
        cell_cache: &mut FxHashMap<u32, Cell>,
    ) -> Result<(), ElementError> {
        let (mut cells, is_contained) = (Vec::new(), area.contains_box(&block.area));
        block.for_each_row(|start, row| {
            cells.clear();
            cells.extend(row.iter().zip(0..).map(|(&gid, x)| match cell_cache.get(&gid) {
                Some(&cell) => cell,
                None => {
                    self.gids.push((gid, start + CellOffset::new(x, 0)));
                    *cell_cache.entry(gid).or_insert(Cell::from_number(self.gids.len() as u32))
                }
            }));
            let is_out_of_bounds = |(&gid, x): (&u32, i32)| gid != 0 && !area.contains(CellPoint::new(x, start.y));
            self.has_out_of_bounds_tiles |= !is_contained && row.iter().zip(start.x..).any(is_out_of_bounds);
            self.grid.write_row(start - area.min.to_vector(), &cells);
            Ok(())
        })
    }

    /// Returns the grid with each of `gids` replaced by the cell at the same index in `cells`.
    pub fn into_grid(mut self, cells: &[Cell]) -> CellGrid {
        self.grid.remap_cells(cells);
        self.grid
    }
}
