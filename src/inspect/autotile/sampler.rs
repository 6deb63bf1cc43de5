//! Pixel sampling of a sheet for autotile detection.

use super::candidate::AutotilePart;
use crate::bitmap::{Bitmap, Color};
use crate::geometry::{CellPoint, CellRect, CellSize, PixelOffset, PixelRect, iter_points};
use crate::model::{Assets, Grid, Tileset};

/// Red, green and blue premultiplied by alpha, followed by alpha.
pub type PremultipliedRgba = [f32; 4];

/// The maximum distance between a cell's mean colours in two frames of one animation, on a scale of 0 to 255.
const MAX_FRAME_COLOR_DISTANCE: f32 = 9.0;

#[derive(Clone, Copy)]
pub struct SheetSampler<'a> {
    pub image: &'a Bitmap,
    pub grid: Grid,
    color_key: Option<Color>,
}

/// Returns the mean absolute difference between the channels of `a` and `b`.
pub fn color_distance(a: PremultipliedRgba, b: PremultipliedRgba) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<f32>() / 4.0
}

impl<'a> SheetSampler<'a> {
    pub fn from_tileset(assets: &'a Assets, tileset: &Tileset) -> Option<Self> {
        let sheet = tileset.sheet.as_ref()?;
        Some(Self { image: assets.images.get(&sheet.image)?, grid: sheet.grid, color_key: tileset.color_key })
    }

    /// Returns a sampler for the same image with square cells of `side` pixels.
    pub fn with_cell_side(self, side: i32) -> Self {
        Self { grid: Grid::from_cell_size((side, side).into()), ..self }
    }

    pub fn cell_bounds(&self) -> CellRect {
        CellRect::from_size(self.grid.count_cells(self.image.size()))
    }

    pub fn sample_pixel(&self, cell: CellPoint, offset: PixelOffset) -> PremultipliedRgba {
        let color =
            self.cell_bounds().contains(cell).then(|| self.image.get(self.grid.cell_rect(cell).min + offset)).flatten();
        let visible = color.filter(|&color| self.color_key.is_none_or(|key| key.with_alpha(color.a) != color));
        let Color { r, g, b, a } = visible.unwrap_or(Color::CLEAR);
        [r, g, b, 255].map(|channel| f32::from(channel) * f32::from(a) / 255.0)
    }

    fn cell_pixels(&self, cell: CellPoint) -> impl Iterator<Item = PremultipliedRgba> {
        iter_points(PixelRect::from_size(self.grid.cell))
            .map(move |position| self.sample_pixel(cell, position.to_vector()))
    }

    fn mean_color(&self, cell: CellPoint) -> PremultipliedRgba {
        let sum =
            self.cell_pixels(cell).fold([0.0; 4], |sum, pixel| std::array::from_fn(|index| sum[index] + pixel[index]));
        sum.map(|channel| channel / self.grid.cell.to_f32().area())
    }

    /// Returns `true` if the block of `part` is fully transparent, as unused slots of a sheet are.
    pub fn is_blank(&self, part: &AutotilePart) -> bool {
        iter_points(block_bounds(part)).all(|cell| self.cell_pixels(cell).all(|[.., alpha]| alpha == 0.0))
    }

    /// Returns `true` if the frames of `part` are similar enough in mean colour to be one animation.
    pub fn has_similar_frames(&self, part: &AutotilePart) -> bool {
        let block = block_bounds(part);
        part.frames.iter().all(|frame| {
            let offset = frame.at.to_cell() - part.tile.to_cell();
            let total_distance: f32 = iter_points(block)
                .map(|cell| color_distance(self.mean_color(cell), self.mean_color(cell + offset)))
                .sum();
            total_distance < MAX_FRAME_COLOR_DISTANCE * block.to_f32().area()
        })
    }
}

fn block_bounds(part: &AutotilePart) -> CellRect {
    let size = part.terrain.as_ref().and_then(|terrain| terrain.layout.block_size());
    CellRect::from_origin_and_size(part.tile.to_cell(), size.unwrap_or(CellSize::splat(1)))
}
