//! Detects blocks of cells that contain one upright object, such as a tree, a sign or a house.

use super::color::palette::{color_distance, compute_luma, is_solid};
use super::components::DisjointSet;
use super::tile_stats::{count_cells, extract_cell_image};
use crate::bitmap::{Bitmap, Color};
use crate::geometry::{CellOffset, CellRect, PixelPoint, PixelSize, iter_points, rect_from_corners};
use crate::model::Grid;

/// Maximum block side in cells. A larger block is assumed to be a collage or a map.
const MAX_BLOCK_SIDE: i32 = 16;
/// A block with a larger fraction of solid edge pixels is assumed to be ground or wall that continues outside it.
const MAX_SOLID_EDGE_RATIO: f32 = 0.62;

/// The category of an upright object, classified by its silhouette.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ObjectCategory {
    /// A rounded top on a narrow base.
    Tree,
    /// A rectangular top on a narrow base.
    Sign,
    /// At least 3 by 3 cells with a wide base.
    House,
    /// Any other object that spans several cells.
    Other,
}

/// A block of cells that could be merged into one upright tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UprightSuggestion {
    /// The cells of the block. A sign may be a single cell.
    pub cells: CellRect,
    /// The object's category.
    pub category: ObjectCategory,
    /// The `foot` offset in pixels that puts the foot line under the lowest solid pixel; zero or negative.
    pub foot: i32,
}

/// Finds the upright objects in a sheet, from top to bottom. The blocks do not overlap.
pub fn suggest(bitmap: &Bitmap, grid: &Grid, key: Option<Color>) -> Vec<UprightSuggestion> {
    let all_cells = CellRect::from_size(count_cells(bitmap, grid));
    let cell_images: Vec<Bitmap> =
        iter_points(all_cells).map(|cell| extract_cell_image(bitmap, grid, key, cell)).collect();
    let columns = all_cells.width() as usize;
    let mut sets = DisjointSet::new(cell_images.len());
    for (index, (cell, image)) in iter_points(all_cells).zip(&cell_images).enumerate() {
        if cell.x > 0 && is_continuous_across(&cell_images[index - 1], image, PixelPoint::yx) {
            sets.union_sets(index - 1, index);
        }
        if cell.y > 0 && is_continuous_across(&cell_images[index - columns], image, |position| position) {
            sets.union_sets(index - columns, index);
        }
    }

    let extend_block = |block: &mut CellRect, cell| *block = block.union(&rect_from_corners(cell, cell));
    let blocks = sets.fold_sets(iter_points(all_cells), extend_block).into_iter();
    let mut blocks: Vec<CellRect> =
        blocks.filter(|block| block.width().max(block.height()) <= MAX_BLOCK_SIDE).collect();
    // Larger blocks take precedence, such as a house over a window inside it.
    blocks.sort_by_key(|block| -block.area());
    let mut is_claimed = vec![false; cell_images.len()];
    let cell_indices = |block: CellRect| iter_points(block).map(|cell| cell.y as usize * columns + cell.x as usize);
    let mut suggestions = Vec::new();
    for cells in blocks {
        if cell_indices(cells).any(|index| is_claimed[index]) {
            continue;
        }
        let size = PixelSize::new(cells.width() * grid.cell.width, cells.height() * grid.cell.height);
        let silhouette = Bitmap::from_fn(size, |position| {
            let cell_offset = CellOffset::new(position.x / grid.cell.width, position.y / grid.cell.height);
            let local_position = PixelPoint::new(position.x % grid.cell.width, position.y % grid.cell.height);
            bitmap
                .get(grid.cell_rect(cells.min + cell_offset).min + local_position.to_vector())
                .is_some_and(|color| is_solid(color, key))
        });
        if let Some(suggestion) = classify_block(cells, &silhouette) {
            for index in cell_indices(cells) {
                is_claimed[index] = true;
            }
            suggestions.push(suggestion);
        }
    }
    suggestions.sort_by_key(|suggestion| (suggestion.cells.min.y, suggestion.cells.min.x));
    suggestions
}

/// Returns `true` if an object continues from the bottom of `first_image` to the top of `second_image`. `orient` maps
/// the coordinates, to test the other axis.
fn is_continuous_across(first_image: &Bitmap, second_image: &Bitmap, orient: fn(PixelPoint) -> PixelPoint) -> bool {
    let end = orient(first_image.bounds().max);
    let get_solid_color =
        |image: &Bitmap, x, y| image.get(orient(PixelPoint::new(x, y))).filter(|&color| is_solid(color, None));
    let (mut union_count, mut overlap_count, mut similar_count, mut outlined_count, mut inner_widths) =
        (0, 0, 0, 0, [0, 0]);
    for x in 0..end.x {
        let (last, first) = (get_solid_color(first_image, x, end.y - 1), get_solid_color(second_image, x, 0));
        let inner_colors = [get_solid_color(first_image, x, end.y - 2), get_solid_color(second_image, x, 1)];
        union_count += i32::from(last.or(first).is_some());
        inner_widths = [0, 1].map(|side| inner_widths[side] + i32::from(inner_colors[side].is_some()));
        let Some((last, first)) = last.zip(first) else { continue };
        let is_outline = |edge: Color, inner: Option<Color>| {
            inner.is_some_and(|inner| compute_luma(inner) > compute_luma(edge).saturating_add(16))
        };
        overlap_count += 1;
        similar_count += i32::from(color_distance(last, first) <= 32);
        outlined_count += i32::from(is_outline(last, inner_colors[0]) && is_outline(first, inner_colors[1]));
    }
    // Separate adjacent objects have an outline on both sides, or narrow towards the border.
    let is_only_adjacent = outlined_count * 2 > overlap_count
        || inner_widths.iter().all(|&inner_width| inner_width * 4 > overlap_count * 5);
    // If the whole border is solid the silhouettes always match, so compare the colours instead.
    let is_matching =
        if union_count == end.x { similar_count * 2 >= union_count } else { overlap_count * 5 >= union_count * 2 };
    overlap_count > 0 && is_matching && !is_only_adjacent
}

fn classify_block(cells: CellRect, silhouette: &Bitmap<bool>) -> Option<UprightSuggestion> {
    let size = silhouette.size();
    let widths: Vec<usize> = silhouette.rows().map(|row| row.iter().filter(|&&is_set| is_set).count()).collect();
    let side_pixel_count: usize =
        silhouette.rows().map(|row| usize::from(row[0]) + usize::from(row[row.len() - 1])).sum();
    let solid_edge_ratio =
        (side_pixel_count + widths.first()? + widths.last()?) as f32 / (2 * (size.width + size.height)) as f32;
    let (top, bottom) = (widths.iter().position(|&width| width > 0)?, widths.iter().rposition(|&width| width > 0)? + 1);
    let rows = &widths[top..bottom];
    let max_width = *rows.iter().max()? as f32;
    let mean_width_ratio = |rows: &[usize]| rows.iter().sum::<usize>() as f32 / rows.len().max(1) as f32 / max_width;
    let (top_width, base_width) =
        (mean_width_ratio(&rows[..rows.len() / 2]), mean_width_ratio(&rows[rows.len() - rows.len().div_ceil(6)..]));
    let is_round = mean_width_ratio(&rows[..rows.len().div_ceil(8)]) < 0.65;
    let is_tall = rows.len() * 5 >= widths.len() * 3;
    let category = match (cells.width(), cells.height()) {
        _ if solid_edge_ratio > MAX_SOLID_EDGE_RATIO => return None,
        (1 | 2, 1) | (1, 2)
            if is_tall && base_width < 0.5 && top_width > 0.85 && max_width * 2.0 > size.width as f32 =>
        {
            ObjectCategory::Sign
        }
        (1, 1) => return None,
        (width, height) if height >= width.max(2) && base_width < 0.55 && is_round => ObjectCategory::Tree,
        (3.., 3..) if base_width >= 0.55 => ObjectCategory::House,
        _ => ObjectCategory::Other,
    };
    Some(UprightSuggestion { cells, category, foot: bottom as i32 - size.height })
}
