//! The per-cell lists of a flat map, which are streamed because they grow with the map's area.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::grid_writer::GridWriter;
use super::passage::write_passage;
use super::schema::GridPlaceholder;
use crate::compose::Scene;
use crate::geometry::CellPoint;
use crate::model::{Assets, Cell, CellGrid};
use crate::play::Passability;

pub enum GridSource<'a> {
    Tiles(&'a CellGrid),
    Data(&'a CellGrid),
    Passage { level: u8 },
}

pub struct DeferredGrids<'a> {
    scene: &'a Scene,
    assets: &'a Assets,
    placeholder: GridPlaceholder,
    /// Grids in the order of their placeholders in the serialized text.
    grids: Vec<GridSource<'a>>,
    /// Sprite numbers, keyed by the address of the scene's `TileSprite`.
    pub sprite_numbers: FxHashMap<usize, u32>,
}

impl<'a> DeferredGrids<'a> {
    pub fn new(scene: &'a Scene, assets: &'a Assets) -> Self {
        // Random and 20 digits long, so that no text in a map equals it.
        let placeholder = GridPlaceholder(RandomState::new().hash_one(()) | 3 << 62);
        Self { scene, assets, placeholder, grids: Vec::new(), sprite_numbers: FxHashMap::default() }
    }

    /// Registers `grid`. Calls must be in the order in which the placeholders are serialized.
    pub fn add_grid(&mut self, grid: GridSource<'a>) -> GridPlaceholder {
        self.grids.push(grid);
        self.placeholder
    }

    /// Writes `text` with each placeholder replaced by its grid.
    pub fn write_expanded(&self, text: &str, output: &mut dyn Write) -> io::Result<()> {
        let (placeholder, passability) = (self.placeholder.0.to_string(), Passability::new(self.scene, self.assets));
        let mut segments = text.splitn(self.grids.len() + 1, &placeholder);
        for (grid, segment) in self.grids.iter().zip(&mut segments) {
            output.write_all(segment.as_bytes())?;
            let mut writer = GridWriter::new(output);
            match *grid {
                GridSource::Tiles(cells) => {
                    write_cells(cells, &mut writer, |position, _| self.get_sprite_number(cells, position))?
                }
                GridSource::Data(cells) => write_cells(cells, &mut writer, |_, cell| cell.to_number())?,
                GridSource::Passage { level } => write_passage(&passability, self.assets, level, &mut writer)?,
            }
            writer.finish()?;
        }
        segments.try_for_each(|segment| output.write_all(segment.as_bytes()))
    }

    fn get_sprite_number(&self, cells: &CellGrid, position: CellPoint) -> u32 {
        let tile_sprite = self.scene.get_tile_sprite(cells, position);
        tile_sprite
            .and_then(|tile_sprite| self.sprite_numbers.get(&std::ptr::from_ref(tile_sprite).addr()))
            .copied()
            .unwrap_or(0)
    }
}

/// Writes `get_number` of each painted cell, and 0 for the others without visiting them.
fn write_cells(
    cells: &CellGrid,
    writer: &mut GridWriter<'_>,
    get_number: impl Fn(CellPoint, Cell) -> u32,
) -> io::Result<()> {
    let (size, mut next_index) = (cells.bounds().size().to_usize(), 0);
    for (position, cell) in cells.iter_non_empty() {
        let index = position.y as usize * size.width + position.x as usize;
        writer.push_run(0, index - next_index)?;
        writer.push_run(get_number(position, cell), 1)?;
        next_index = index + 1;
    }
    writer.push_run(0, size.area() - next_index)
}
