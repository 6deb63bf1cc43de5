//! Data augmentation: generates new labelled sheets from the cells of existing ones.

use euclid::vec2;
use fastrand::Rng;
use mapchip::bitmap::{Bitmap, Color};
use mapchip::geometry::{CellRect, PixelOffset, PixelRect};
use mapchip::inspect::Upscale;
use mapchip::internal::iter_points;
use mapchip::model::Grid;
use rayon::prelude::*;

use crate::ambiguity::{has_extruded_equivalent, has_packed_equivalent, has_shifted_equivalent};
use crate::cell_block::CellBlock;
use crate::corpus::{LabeledSheet, SheetCategory};
use crate::synthesis::{SheetLayout, render_sheet, round_trip_jpeg};

/// Returns each of `sheets` with up to `count` typical variants and up to `count` random ones.
pub fn augment_sheets(sheets: &[LabeledSheet], count: usize, seed: u64) -> impl ParallelIterator<Item = LabeledSheet> {
    let mut rng = Rng::with_seed(seed);
    let seeded: Vec<_> = sheets.iter().map(|sheet| (sheet, rng.u64(..))).collect();
    let tasks = seeded.into_par_iter().with_max_len(1);
    tasks.flat_map_iter(move |(sheet, seed)| generate_variants(sheet, count, &mut Rng::with_seed(seed)))
}

fn generate_variants(sheet: &LabeledSheet, count: usize, rng: &mut Rng) -> Vec<LabeledSheet> {
    let pixel_scale = Upscale::from_bitmap(&sheet.bitmap).factor;
    let mut variants = vec![sheet.clone()];
    for is_typical in [true, false] {
        let mut generator = VariantGenerator { rng, is_typical, pixel_scale };
        variants.extend((0..count * 4).filter_map(|_| generator.generate_variant(sheet)).take(count));
    }
    variants
}

struct VariantGenerator<'a> {
    rng: &'a mut Rng,
    is_typical: bool,
    pixel_scale: i32,
}

impl VariantGenerator<'_> {
    fn sample_one_in(&mut self, denominator: u32) -> bool {
        self.rng.u32(0..denominator) == 0
    }

    fn sample_offset(&mut self, max_x: i32, max_y: i32) -> PixelOffset {
        vec2(self.rng.i32(0..=max_x), self.rng.i32(0..=max_y))
    }

    fn generate_variant(&mut self, sheet: &LabeledSheet) -> Option<LabeledSheet> {
        let is_strip = self.is_typical && self.sample_one_in(7);
        let mut cells = CellBlock::sample_from_sheet(sheet, is_strip, self.rng)?;
        self.randomize_cell_size(&mut cells);
        let is_small = (cells.cell_bounds().width() * cells.count.width)
            .max(cells.cell_bounds().height() * cells.count.height)
            <= 400;
        let is_upscaled = self.pixel_scale == 1 && is_small && self.sample_one_in(if self.is_typical { 10 } else { 3 });
        let mut factor = if is_upscaled { self.rng.i32(2..=4) } else { 1 };
        if self.sample_one_in(3) {
            cells.upscale_cells(std::mem::replace(&mut factor, 1));
        }

        let (is_tight, are_tiles) = (cells.compute_content_bounds() == cells.cell_bounds(), cells.has_filled_edges());
        let layout = if self.is_typical {
            self.generate_typical_layout(&cells, is_tight, are_tiles)
        } else {
            self.generate_random_layout(&cells)
        };
        let SheetLayout { mut grid, extrusion, remainder } = layout;
        let key = self.sample_color_key(&cells);
        let has_gutters = grid.spacing != PixelOffset::zero() && extrusion == 0;
        let grey = self.rng.u8(..) * self.rng.u8(0..2);
        let line_color =
            (key.is_none() && has_gutters && self.sample_one_in(5)).then_some(Color::rgb(grey, grey, grey));
        let is_packed = grid.spacing + grid.margin == PixelOffset::zero();
        let is_decidable = is_tight || line_color.is_some() || (is_packed && remainder == grid.margin);
        let is_accepted = is_decidable || (remainder == grid.margin && (self.is_typical || self.sample_one_in(4)));
        if !is_accepted
            || !cells.is_mostly_occupied()
            || grid.margin.greater_than(grid.pitch().to_vector() - vec2(1, 1)).any()
        {
            return None;
        }

        let mut bitmap = render_sheet(&cells, &layout, key, line_color);
        if self.is_typical && has_gutters && line_color.is_none() && self.sample_one_in(4) {
            self.add_gutter_overflow(&mut bitmap, &grid);
        }
        if self.is_typical
            && is_packed
            && are_tiles
            && cells.count.width.min(cells.count.height) > 6
            && self.sample_one_in(20)
        {
            // Simulate a screenshot that starts in the middle of a tile.
            grid.margin = self.sample_offset(grid.cell.width - 1, grid.cell.height - 1);
            let cropped = grid.cell.to_vector() - grid.margin;
            bitmap =
                Bitmap::from_fn(bitmap.size() - cropped.to_size(), |position| bitmap.get(position + cropped).unwrap());
        }
        if self.is_typical && cells.count.width > 3 && remainder.x == 0 && self.sample_one_in(16) {
            // Simulate a canvas that was trimmed inside the last column.
            let cropped = vec2(self.rng.i32(1..=grid.cell.width / 2), 0);
            bitmap = Bitmap::from_fn(bitmap.size() - cropped.to_size(), |position| bitmap.get(position).unwrap());
        }
        let can_use_jpeg = self.is_typical && is_packed && are_tiles && key.is_none() && factor == 1;
        if can_use_jpeg && self.sample_one_in(6) {
            bitmap = round_trip_jpeg(&bitmap, self.rng.u8(70..=95));
        }
        let has_blank_gutters = has_gutters && line_color.is_none();
        let is_ambiguous = (!is_packed && has_extruded_equivalent(&cells))
            || (has_blank_gutters && has_packed_equivalent(&grid, bitmap.size()))
            || (has_blank_gutters && has_shifted_equivalent(&cells, &grid, bitmap.size()));
        Some(LabeledSheet {
            name: format!(
                "{} {:?} extruded {extrusion}, tail {remainder:?}, rule {line_color:?}",
                sheet.name, cells.count
            ),
            source: sheet.source.clone(),
            is_ambiguous,
            category: if self.is_typical {
                SheetCategory::Typical
            } else if are_tiles {
                SheetCategory::RandomTiles
            } else {
                SheetCategory::RandomSprites
            },
            key: key.filter(|key| bitmap.pixels().contains(key)),
            bitmap: Bitmap::from_fn(bitmap.size() * factor, |position| bitmap.get(position / factor).unwrap()),
            index_zero: None,
            grid: Grid { cell: grid.cell * factor, spacing: grid.spacing * factor, margin: grid.margin * factor },
            is_decidable,
            is_stacked: sheet.is_stacked && (grid.spacing.y == 0 || cells.count.height == 1),
        })
    }

    /// Randomizes the cell size, so that the weights do not overfit to 16 and 32 pixel tiles.
    fn randomize_cell_size(&mut self, cells: &mut CellBlock) {
        let (cell_bounds, content, pixel_scale) =
            (cells.cell_bounds(), cells.compute_content_bounds(), self.pixel_scale);
        let side = cell_bounds.width();
        if content.area() * 10 < cell_bounds.area() * 9 && self.rng.u32(0..5) < 3 {
            let is_tight = self.sample_one_in(if self.is_typical { 6 } else { 2 });
            let max_padding = if is_tight { 0 } else { content.width().min(content.height()) / 3 / pixel_scale };
            let padding = self.sample_offset(max_padding, max_padding);
            let bottom_padding = self.rng.i32(0..=padding.y);
            let mut frame = PixelRect::new(
                content.min - padding * pixel_scale,
                content.max + vec2(padding.x, bottom_padding) * pixel_scale,
            );
            if self.is_typical && self.sample_one_in(3) {
                let square = frame.width().max(frame.height());
                frame.min -= vec2((square - frame.width()) / 2 / pixel_scale * pixel_scale, square - frame.height());
                frame.max.x = frame.min.x + square;
            }
            cells.crop_or_pad(frame);
        } else if content == cell_bounds && !self.is_typical && side >= 16 && self.sample_one_in(5) {
            let cropped =
                self.sample_offset(side / 4 / pixel_scale, cell_bounds.height() / 4 / pixel_scale) * pixel_scale;
            cells.crop_or_pad(PixelRect::new(cell_bounds.min, cell_bounds.max - cropped));
        } else if content == cell_bounds && pixel_scale == 1 && side == cell_bounds.height() && self.sample_one_in(5) {
            let target_side = self.rng.choice([8, 12, 18, 20, 21, 24, 40, 48, 64, 70, 128]).unwrap();
            if target_side * 2 >= side
                && (target_side < side || side >= 32)
                && target_side * target_side * cells.count.area() < 1 << 20
            {
                cells.resample_cells(target_side);
            }
        }
        if !self.is_typical && self.sample_one_in(6) {
            self.rng.shuffle(&mut cells.images);
        }
    }

    /// Generates a layout that is usually packed, and otherwise mostly has equal gaps on both axes.
    fn generate_typical_layout(&mut self, cells: &CellBlock, is_tight: bool, are_tiles: bool) -> SheetLayout {
        let cell = cells.cell_bounds().size();
        if is_tight && cells.count.height > 1 && self.sample_one_in(if are_tiles { 30 } else { 3 }) {
            let spacing = (self.sample_offset(3, 2) + vec2(1, 0)) * self.pixel_scale;
            return SheetLayout {
                grid: Grid { spacing, ..Grid::from_cell_size(cell) },
                extrusion: 0,
                remainder: spacing,
            };
        }
        let (spacing, margin, extrusion) = match self.rng.u32(0..16) {
            0..3 if is_tight => {
                let max_gap = if self.sample_one_in(5) { cell.width.max(6) / 2 } else { 2 };
                let spacing = self.rng.i32(1..=max_gap);
                (spacing, self.rng.choice([0, 0, spacing, (spacing + 1) / 2]).unwrap(), 0)
            }
            3 if is_tight || self.rng.bool() => (2, 1, 1),
            _ => (0, 0, 0),
        };
        let grid = Grid { cell, spacing: PixelOffset::splat(spacing), margin: PixelOffset::splat(margin) };
        let remainder = match self.rng.u32(0..10) {
            0 => self.sample_offset(cell.width - 1, cell.height - 1),
            1 => self.sample_offset(0, cell.height - 1),
            _ => grid.margin,
        };
        SheetLayout { grid, extrusion, remainder: remainder.max(PixelOffset::splat(extrusion)) }
    }

    /// Generates a layout with independent random gaps on each axis.
    fn generate_random_layout(&mut self, cells: &CellBlock) -> SheetLayout {
        let cell = cells.cell_bounds().size();
        let extrusion = if self.sample_one_in(4) { self.rng.i32(1..=2) } else { 0 };
        let max_gap = if extrusion > 0 && self.rng.bool() { 0 } else { self.rng.choice([4, 4, 4, 8]).unwrap() };
        let margin = if self.sample_one_in(4) { PixelOffset::zero() } else { self.sample_offset(max_gap, max_gap) };
        let extrusion_offset = PixelOffset::splat(extrusion);
        let grid = Grid {
            cell,
            spacing: self.sample_offset(max_gap, max_gap) + extrusion_offset * 2,
            margin: margin + extrusion_offset,
        };
        let remainder = match self.rng.u32(0..10) {
            0 => self.sample_offset(cell.width - 1, cell.height - 1),
            1 | 2 => grid.spacing,
            3 => PixelOffset::zero(),
            _ => grid.margin,
        };
        SheetLayout { grid, extrusion, remainder: remainder.max(extrusion_offset) }
    }

    fn sample_color_key(&mut self, cells: &CellBlock) -> Option<Color> {
        let random_rgb = self.rng.u32(..);
        let rgb =
            [0xff00ff, 0xff00ff, 0xff00ff, 0x00ff00, 0x00ffff, 0x008080, 0x000000, 0xffffff, random_rgb, random_rgb];
        let [_, r, g, b] = self.rng.choice(rgb)?.to_be_bytes();
        let key = Color::rgb(r, g, b);
        let is_keyed = self.sample_one_in(if self.is_typical { 10 } else { 2 });
        (is_keyed && cells.colors().all(|color| color != key && [0, 255].contains(&color.a))).then_some(key)
    }

    /// Extends the bottom row of a few random cells one pixel into the gutter.
    fn add_gutter_overflow(&mut self, bitmap: &mut Bitmap, grid: &Grid) {
        let width = bitmap.size().width;
        for cell in iter_points(CellRect::from_size(grid.count_cells(bitmap.size()))).map(|cell| grid.cell_rect(cell)) {
            let length = if self.sample_one_in(25) && cell.max.y < bitmap.size().height {
                self.rng.i32(1..=cell.width())
            } else {
                0
            };
            let above = ((cell.max.y - 1) * width + cell.min.x) as usize;
            if length > 0 && grid.spacing.y > 0 {
                bitmap.pixels_mut().copy_within(above..above + length as usize, above + width as usize);
            }
        }
    }
}
