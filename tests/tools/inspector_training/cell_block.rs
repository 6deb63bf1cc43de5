//! A block of cells extracted from a sheet, with transformations for data augmentation.

use euclid::{point2, size2, vec2};
use fastrand::Rng;
use mapchip::bitmap::{Bitmap, Color};
use mapchip::geometry::{CellRect, CellSize, PixelPoint, PixelRect, PixelSize};
use mapchip::internal::training::extract_cell_image;
use mapchip::internal::{iter_points, rect_from_corners};

use crate::corpus::LabeledSheet;

/// Approximate maximum side of a sampled block in pixels, which bounds the evaluation time.
const MAX_BLOCK_SIDE: i32 = 520;

/// A block of equally sized cell images, with the colour key applied.
pub struct CellBlock {
    pub count: CellSize,
    pub images: Vec<Bitmap>,
}

impl CellBlock {
    /// Extracts a random block of `sheet`, or one row if `is_strip`. Returns `None` if the block is mostly blank.
    pub fn sample_from_sheet(sheet: &LabeledSheet, is_strip: bool, rng: &mut Rng) -> Option<Self> {
        let mut sample_range = |count: i32, side: i32| {
            let max_length = count.min((MAX_BLOCK_SIDE / side).max(4));
            let length = rng.i32(max_length.min(3)..=max_length).max(rng.i32(max_length.min(3)..=max_length));
            let start = rng.i32(0..=count - length);
            (start, start + length)
        };
        let count = sheet.grid.count_cells(sheet.bitmap.size());
        let (x, y) =
            (sample_range(count.width, sheet.grid.cell.width), sample_range(count.height, sheet.grid.cell.height));
        let y = if is_strip { (y.1 - 1, y.1) } else { y };
        let block = CellRect::new(point2(x.0, y.0), point2(x.1, y.1));
        let images: Vec<_> =
            iter_points(block).map(|cell| extract_cell_image(&sheet.bitmap, &sheet.grid, sheet.key, cell)).collect();
        Some(Self { count: block.size(), images }).filter(Self::is_mostly_occupied)
    }

    pub fn is_mostly_occupied(&self) -> bool {
        let non_uniform_cells =
            self.images.iter().filter(|image| image.pixels().windows(2).any(|pair| pair[0] != pair[1]));
        non_uniform_cells.count() >= self.images.len().div_ceil(2).max(4) && !self.compute_content_bounds().is_empty()
    }

    pub fn cell_bounds(&self) -> PixelRect {
        self.images[0].bounds()
    }

    fn get_foreground_colors(&self, position: PixelPoint) -> impl Iterator<Item = Color> {
        self.images.iter().filter_map(move |image| image.get(position)).filter(|color| color.a >= 8)
    }

    /// Returns the union of the foreground bounds of all cells, in cell-local coordinates.
    pub fn compute_content_bounds(&self) -> PixelRect {
        let used =
            iter_points(self.cell_bounds()).filter(|&position| self.get_foreground_colors(position).next().is_some());
        used.fold(PixelRect::zero(), |bounds, position| bounds.union(&rect_from_corners(position, position)))
    }

    /// Returns `true` if foreground covers at least 10% of each of the four cell edges.
    pub fn has_filled_edges(&self) -> bool {
        let (first, last) = (PixelPoint::zero(), self.cell_bounds().max - vec2(1, 1));
        let corners = [point2(first.x, last.y), point2(last.x, first.y)];
        corners.into_iter().flat_map(|corner| [rect_from_corners(first, corner), rect_from_corners(last, corner)]).all(
            |side| {
                iter_points(side).flat_map(|position| self.get_foreground_colors(position)).count() * 10
                    >= self.images.len() * side.area() as usize
            },
        )
    }

    pub fn colors(&self) -> impl Iterator<Item = Color> {
        self.images.iter().flat_map(|image| image.pixels()).copied()
    }

    fn transform_images(&mut self, size: PixelSize, sample_pixel: impl Fn(&Bitmap, PixelPoint) -> Option<Color>) {
        for image in &mut self.images {
            *image = Bitmap::from_fn(size, |position| sample_pixel(image, position).unwrap_or(Color::CLEAR));
        }
    }

    /// Crops or pads every cell to `frame`.
    pub fn crop_or_pad(&mut self, frame: PixelRect) {
        self.transform_images(frame.size(), |image, position| image.get(position + frame.min.to_vector()));
    }

    pub fn upscale_cells(&mut self, factor: i32) {
        self.transform_images(self.cell_bounds().size() * factor, |image, position| image.get(position / factor));
    }

    /// Scales square cells to `side` pixels. Upscaling is bilinear, because repeated lines would reveal the pitch.
    pub fn resample_cells(&mut self, side: i32) {
        let step = (self.cell_bounds().width() - 1) as f32 / (side - 1) as f32;
        self.transform_images(size2(side, side), |image, position| {
            let source_position = position.to_f32() * step;
            if step >= 1.0 {
                return image.get(source_position.round().to_i32());
            }
            let mut sum = [0.0; 4];
            for corner in [vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(1, 1)].map(|step| source_position.to_i32() + step) {
                let distance = (corner.to_f32() - source_position).abs();
                let channels: [u8; 4] = bytemuck::cast(image.get(corner).unwrap_or(Color::CLEAR));
                sum = [0, 1, 2, 3]
                    .map(|index| sum[index] + (1.0 - distance.x) * (1.0 - distance.y) * f32::from(channels[index]));
            }
            Some(bytemuck::cast(sum.map(|value| value.round() as u8)))
        });
    }
}
