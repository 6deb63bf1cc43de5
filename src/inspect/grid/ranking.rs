//! Pairs the layouts of both axes and ranks the resulting grids.

use super::axis::AxisProfile;
use super::evidence::compute_grid_evidence;
use super::grid_lines::detect_grid_lines;
use super::layouts::{AxisLayout, enumerate_layouts};
use super::line_profile::{LineProfile, detect_pixel_scale};
use super::periodicity::Periodicity;
use super::plane::{build_plane, transpose_plane};
use super::seams::{ColorCooccurrence, compute_seams};
use super::signals::layout::compute_signals;
use super::signals::pairs::{ScoredLayout, compute_pair_score};
use super::weights::{PairSignal, Signal};
use crate::bitmap::{Bitmap, Color};
use crate::geometry::{PixelOffset, PixelSize};
use crate::inspect::color::palette::Palette;
use crate::model::Grid;

/// Number of top-scoring layouts per axis that are paired.
const MAX_LAYOUTS_PER_AXIS: usize = 64;
const MAX_GUESSES: usize = 8;

/// A candidate grid for a sheet.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GridGuess {
    /// The grid, in image pixels.
    pub grid: Grid,
    /// Estimated probability that the grid is correct, from 0 to 1.
    pub confidence: f32,
}

/// Returns the most likely grids in descending order of confidence. The result is empty only if `bitmap` has no pixels.
pub fn detect_grids(bitmap: &Bitmap, palette: &Palette, key: Option<Color>) -> Vec<GridGuess> {
    if palette.swatches().len() < 2 {
        let single_cell = GridGuess { grid: Grid::from_cell_size(bitmap.size()), confidence: 0.0 };
        return palette.swatches().iter().map(|_| single_cell).collect();
    }
    let [horizontal, vertical] = &measure_axes(bitmap, palette, key);
    let select_best = |axis| select_top_layouts(score_layouts(axis, Signal::WEIGHTS), PairSignal::WEIGHTS);
    let top_layouts = rayon::join(|| select_best(horizontal), || select_best(vertical)).into();
    let pairs = rank_pairs(&top_layouts, PairSignal::WEIGHTS);
    let Some(&(best_score, x, y)) = pairs.first() else { return Vec::new() };
    let evidence = compute_grid_evidence(
        bitmap,
        palette,
        &build_grid(&x.layout, &y.layout),
        [(horizontal, &x.layout), (vertical, &y.layout)],
    );
    let scale = evidence / pairs.iter().map(|pair| (pair.0 - best_score).exp()).sum::<f32>();
    let guesses = pairs.iter().take(MAX_GUESSES);
    guesses
        .map(|&(score, x, y)| GridGuess {
            grid: build_grid(&x.layout, &y.layout),
            confidence: (score - best_score).exp() * scale,
        })
        .collect()
}

/// Returns the profiles of the horizontal and the vertical axis.
pub fn measure_axes(bitmap: &Bitmap, palette: &Palette, key: Option<Color>) -> [AxisProfile; 2] {
    let rows = build_plane(bitmap, palette, key);
    let columns = transpose_plane(&rows);
    let [grid_line_columns, grid_line_rows] = detect_grid_lines([&columns, &rows]);
    let (horizontal, vertical) = (
        LineProfile::from_plane(&columns, &grid_line_columns, &grid_line_rows),
        LineProfile::from_plane(&rows, &grid_line_rows, &grid_line_columns),
    );
    let cooccurrence = ColorCooccurrence::from_planes([(&columns, &horizontal), (&rows, &vertical)]);
    let pixel_scale = detect_pixel_scale([&horizontal, &vertical]);
    let is_possibly_lossy = palette.is_possibly_lossy();
    let measure_axis = |lines: LineProfile, plane: &Bitmap<u32>, transposed_plane: &Bitmap<u32>| {
        let seams = compute_seams(plane, &lines, &cooccurrence, pixel_scale, is_possibly_lossy);
        let periodicity = Periodicity::from_profile(transposed_plane, &lines, &seams, pixel_scale, is_possibly_lossy);
        AxisProfile::new(lines, seams, periodicity, pixel_scale)
    };
    rayon::join(|| measure_axis(horizontal, &columns, &rows), || measure_axis(vertical, &rows, &columns)).into()
}

/// Returns every candidate layout of `axis`, scored with `weights`.
pub fn score_layouts(axis: &AxisProfile, weights: &[f32]) -> impl Iterator<Item = ScoredLayout> {
    let layouts = enumerate_layouts(&axis.lines, &axis.seams, axis.pixel_scale);
    layouts.into_iter().map(move |layout| ScoredLayout::new(layout, compute_signals(axis, &layout), weights))
}

/// Returns the `MAX_LAYOUTS_PER_AXIS` layouts with the highest estimated pair score. `weights` are the pair signal
/// weights.
pub fn select_top_layouts(layouts: impl Iterator<Item = ScoredLayout>, weights: &[f32]) -> Vec<ScoredLayout> {
    let mut top_layouts = Vec::<(f32, ScoredLayout)>::new();
    for layout in layouts {
        let estimate = layout.estimate_pair_score(weights);
        if top_layouts.get(MAX_LAYOUTS_PER_AXIS - 1).is_none_or(|last| estimate > last.0) {
            top_layouts.truncate(MAX_LAYOUTS_PER_AXIS - 1);
            top_layouts.insert(top_layouts.partition_point(|other| other.0 >= estimate), (estimate, layout));
        }
    }
    top_layouts.into_iter().map(|(_, layout)| layout).collect()
}

/// Returns every pair of a horizontal and a vertical layout with its score, in descending order of score.
pub fn rank_pairs<'a>(
    [horizontal, vertical]: &'a [Vec<ScoredLayout>; 2],
    weights: &[f32],
) -> Vec<(f32, &'a ScoredLayout, &'a ScoredLayout)> {
    let mut pairs: Vec<_> = horizontal
        .iter()
        .flat_map(|x| vertical.iter().map(move |y| (compute_pair_score(x, y, weights), x, y)))
        .collect();
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    pairs
}

/// Returns the grid with the horizontal layout `x` and the vertical layout `y`.
pub fn build_grid(x: &AxisLayout, y: &AxisLayout) -> Grid {
    // An axis with one cell has no observable spacing, so use that of the other axis, as packing tools do.
    let select_spacing =
        |layout: &AxisLayout, other: &AxisLayout| if layout.count == 1 { other.spacing } else { layout.spacing };
    Grid {
        cell: PixelSize::new(x.cell as i32, y.cell as i32),
        spacing: PixelOffset::new(select_spacing(x, y) as i32, select_spacing(y, x) as i32),
        margin: PixelOffset::new(x.margin as i32, y.margin as i32),
    }
}
