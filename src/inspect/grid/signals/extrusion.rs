//! Extrusion signals, from the first and last lines of the cells.

use crate::inspect::grid::axis::AxisProfile;
use crate::inspect::grid::layouts::AxisLayout;
use crate::inspect::grid::weights::{Signal, SignalValues};

/// Sets the signals for whether the outermost lines of the cells are content or extruded copies.
pub fn measure_extrusion(axis: &AxisProfile, layout: &AxisLayout, signals: &mut SignalValues) {
    let (run, pixel_scale) = (&axis.lines.run_ranges, axis.pixel_scale);
    let sides = [
        CellEdgeStats::from_edges(
            axis,
            layout.cell_ranges().map(|cell| (cell.start, run[cell.start].end - cell.start)),
        ),
        CellEdgeStats::from_edges(
            axis,
            layout.cell_ranges().map(|cell| (cell.end - 1, cell.end - run[cell.end - 1].start)),
        ),
    ];
    // Unless the cell contains a complete source pixel, the repeated lines may be the remainder of one.
    let depth = sides.iter().filter_map(|side| side.depth).min().unwrap_or(0);
    let repeated_lines = depth.min(pixel_scale) + layout.extrusion;
    // Significance grows with the number of repeated edges and with the rarity of such runs elsewhere.
    let surprisal = (axis.compute_run_surprisal(repeated_lines) - axis.compute_run_surprisal(pixel_scale)).max(0.0);
    let significance = (sides[0].occupied_count.midpoint(sides[1].occupied_count) * surprisal).sqrt().asinh();
    let duplicated_sides = sides.iter().filter(|side| side.depth.is_some_and(|depth| depth > pixel_scale));
    signals.set_values([
        (Signal::DuplicatedEdges, duplicated_sides.count() as f32),
        (Signal::ExtrusionSignificance, if layout.extrusion > 0 { significance } else { 0.0 }),
    ]);
}

/// Statistics of the same edge of every cell.
struct CellEdgeStats {
    /// Number of cells with foreground on this edge.
    occupied_count: f32,
    /// Minimum number of identical lines inwards from the edge, over those cells.
    depth: Option<usize>,
}

impl CellEdgeStats {
    /// Summarizes `edges`: for each cell, its outermost line and the number of identical lines inwards from it.
    fn from_edges(axis: &AxisProfile, edges: impl Iterator<Item = (usize, usize)> + Clone) -> Self {
        let depths = edges.filter(|&(line, _)| axis.lines.density[line] > 0.0).map(|(_, depth)| depth);
        Self { occupied_count: depths.clone().count() as f32, depth: depths.min() }
    }
}
