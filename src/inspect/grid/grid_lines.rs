//! Detects grid lines drawn between or around the cells.

use rustc_hash::FxHashMap;

use super::plane::BACKGROUND;
use crate::bitmap::Bitmap;

/// Minimum visible fraction of a partly covered grid line.
const MIN_VISIBLE_RATIO: f32 = 0.6;

/// Returns a mask of the rows that are grid lines, for each of `planes`. Both axes must use the same line colour.
pub fn detect_grid_lines(planes: [&Bitmap<u32>; 2]) -> [Vec<bool>; 2] {
    let axes: [Vec<Option<u32>>; 2] = planes.map(|plane| plane.rows().map(find_uniform_color).collect());
    let mut band_counts = FxHashMap::<u32, usize>::default();
    for colors in &axes {
        // A band at either end is a margin, and a centred band separates two cells. These count twice, so one is
        // sufficient.
        let middle = colors.get(colors.len() / 2).filter(|&&color| {
            let (before, after) = colors.split_at(colors.len() / 2);
            let above = before.iter().rev().take_while(|&&other| other == color).count();
            let below = after.iter().take_while(|&&other| other == color).count();
            above + colors.len() % 2 == below && below * 16 <= colors.len()
        });
        let bonus_colors = colors.first().into_iter().chain(colors.last()).chain(middle).copied();
        for color in colors.chunk_by(|a, b| a == b).map(|band| band[0]).chain(bonus_colors).flatten() {
            *band_counts.entry(color).or_default() += 1;
        }
    }
    let line_color = band_counts
        .into_iter()
        .filter(|&(_, band_count)| band_count > 1)
        .max_by_key(|&(color, band_count)| (band_count, color));
    [0, 1].map(|axis| match line_color {
        Some((color, _)) => mark_grid_lines(color, planes[axis], &axes[axis]),
        None => vec![false; axes[axis].len()],
    })
}

/// Returns a mask of the rows of `plane` that are grid lines of `color`, given the [`find_uniform_color`] of each row.
fn mark_grid_lines(color: u32, plane: &Bitmap<u32>, uniform_colors: &[Option<u32>]) -> Vec<bool> {
    let mut is_grid_line: Vec<bool> =
        uniform_colors.iter().map(|&uniform_color| uniform_color == Some(color)).collect();
    if is_grid_line.iter().filter(|&&is_grid_line| is_grid_line).count() * 5 >= is_grid_line.len() * 3 {
        return vec![false; is_grid_line.len()];
    }
    // Text may cover part of a grid line. The rest still has much more of `color` than the adjacent lines.
    let compute_ratio =
        |row: &[u32]| row.iter().map(|&pixel| u32::from(pixel == color)).sum::<u32>() as f32 / row.len() as f32;
    let ratios: Vec<f32> = plane.rows().map(compute_ratio).collect();
    for (line, &ratio) in ratios.iter().enumerate() {
        let neighbor_ratios = [line.wrapping_sub(1), line + 1].map(|other| ratios.get(other).copied().unwrap_or(0.0));
        is_grid_line[line] |= ratio >= MIN_VISIBLE_RATIO
            && neighbor_ratios.iter().all(|&neighbor_ratio| neighbor_ratio < ratio - MIN_VISIBLE_RATIO);
    }
    is_grid_line
}

/// Returns the colour of `line` if it is one run covering at least 75% of it, with only background at the ends.
fn find_uniform_color(line: &[u32]) -> Option<u32> {
    let start = line.iter().position(|&pixel| pixel != BACKGROUND)?;
    let length = line[start..].iter().take_while(|&&pixel| pixel == line[start]).count();
    let is_only_run = line[start + length..].iter().all(|&pixel| pixel == BACKGROUND);
    (is_only_run && length * 4 >= line.len() * 3).then_some(line[start])
}
