//! Signals that combine the layouts of both axes.

use crate::inspect::grid::layouts::AxisLayout;
use crate::inspect::grid::weights::{PairSignal, Signal, SignalValues};

/// A layout of one axis, with its signals and score.
#[derive(Clone)]
pub struct ScoredLayout {
    /// The arrangement of cells.
    pub layout: AxisLayout,
    /// The measured signals of `layout`.
    pub signals: SignalValues,
    /// The weighted sum of `signals`.
    pub score: f32,
}

impl ScoredLayout {
    /// Scores `layout`. `weights` are indexed by [`Signal`].
    pub fn new(layout: AxisLayout, signals: SignalValues, weights: &[f32]) -> Self {
        Self { layout, score: signals.compute_score(weights), signals }
    }

    /// Returns half the score of this layout paired with itself, an estimate that includes the pair signals.
    pub fn estimate_pair_score(&self, weights: &[f32]) -> f32 {
        compute_pair_score(self, self, weights) / 2.0
    }
}

/// Returns the score of the grid formed by `horizontal` and `vertical`. `weights` are indexed by [`PairSignal`].
pub fn compute_pair_score(horizontal: &ScoredLayout, vertical: &ScoredLayout, weights: &[f32]) -> f32 {
    let weighted_signals =
        compute_pair_signals(horizontal, vertical).map(|(signal, value)| weights[signal as usize] * value);
    horizontal.score + vertical.score + weighted_signals.iter().sum::<f32>()
}

/// Returns the value of every [`PairSignal`] for the grid formed by `horizontal` and `vertical`.
pub fn compute_pair_signals(
    horizontal: &ScoredLayout,
    vertical: &ScoredLayout,
) -> [(PairSignal, f32); PairSignal::WEIGHTS.len()] {
    let (x, y) = (&horizontal.layout, &vertical.layout);
    let min_signal = |signal| horizontal.signals[signal].min(vertical.signals[signal]);
    let sum_signal = |signal| horizontal.signals[signal] + vertical.signals[signal];
    let is_true_for_both = |predicate: fn(&AxisLayout) -> bool| predicate(x) && predicate(y);
    let is_strip = x.count.min(y.count) == 1;
    let log_aspect = (y.cell as f32 / x.cell as f32).ln();
    let log_width_excess = (-log_aspect).max(0.0);
    let compute_elongation =
        |short: &ScoredLayout, long: &ScoredLayout| short.signals[Signal::TileSize] * long.signals[Signal::Large];
    let is_packed = is_true_for_both(|axis| axis.spacing + axis.margin == 0);
    let is_bounded = |axis: &ScoredLayout| {
        axis.signals[Signal::CompleteGridLines] > 0.0
            || (axis.signals[Signal::FullCoverage] > 0.0 && axis.signals[Signal::GridLinesInCells] == 0.0)
    };
    let is_grid_line_bounded =
        sum_signal(Signal::CompleteGridLines) > 0.0 && is_bounded(horizontal) && is_bounded(vertical);
    let is_tight = is_grid_line_bounded || min_signal(Signal::Tight) > 0.0;
    let is_exact_fit = is_tight && sum_signal(Signal::Overflow) + sum_signal(Signal::TrailingContent) == 0.0;
    // Extrusion of blank edges is invisible, so padded cells may have the same extrusion as the other axis.
    let infer_extrusion = |scored: &ScoredLayout, other: &AxisLayout| {
        let is_extrusion_invisible =
            scored.signals[Signal::Padded] > 0.0 && scored.layout.spacing >= 2 * other.extrusion;
        if is_extrusion_invisible { other.extrusion } else { scored.layout.extrusion }
    };
    let extrusion = (infer_extrusion(horizontal, y), infer_extrusion(vertical, x));
    let extrusion_significance = min_signal(Signal::ExtrusionSignificance) * f32::from(x.extrusion == y.extrusion);
    let has_duplicated_edges = [horizontal, vertical].iter().any(|axis| axis.signals[Signal::DuplicatedEdges] == 2.0);
    // Packing tools end both axes the same way. Unused canvas can have any size, so each particular size is less
    // likely.
    let has_symmetric_margins = is_true_for_both(|axis| axis.remainder == axis.margin);
    let has_consistent_remainder = has_symmetric_margins
        || is_true_for_both(|axis| axis.remainder <= axis.extrusion)
        || is_true_for_both(|axis| axis.remainder == axis.spacing || axis.count == 1);
    let remainder_penalty = (x.cell as f32 * y.cell as f32).ln() / 6.0;
    [
        (PairSignal::Square, (x.cell == y.cell).into()),
        (PairSignal::LargeSquare, sum_signal(Signal::Large) * f32::from(x.cell == y.cell)),
        (PairSignal::LongTile, compute_elongation(horizontal, vertical) + compute_elongation(vertical, horizontal)),
        (PairSignal::BothCommon, min_signal(Signal::CommonSize)),
        (PairSignal::Tall, log_aspect.max(0.0)),
        (PairSignal::Wide, log_width_excess),
        (PairSignal::WideTiles, log_width_excess * sum_signal(Signal::Crossing)),
        (PairSignal::OneCell, (x.count * y.count == 1).into()),
        (PairSignal::SameSpacing, (x.spacing == y.spacing || is_strip).into()),
        (PairSignal::SameMargin, (x.margin == y.margin).into()),
        (PairSignal::SameExtrusion, (extrusion.0 == extrusion.1 || is_strip).into()),
        (PairSignal::NoMargin, ((x.margin, y.margin) == extrusion).into()),
        (PairSignal::OneGutter, ((x.spacing > 0) != (y.spacing > 0)).into()),
        (PairSignal::BothPacked, is_packed.into()),
        (PairSignal::BothFullCoverage, min_signal(Signal::FullCoverage)),
        (PairSignal::SymmetricMargins, has_symmetric_margins.into()),
        (PairSignal::InconsistentRemainder, if has_consistent_remainder { 0.0 } else { remainder_penalty }),
        (PairSignal::BothTight, is_tight.into()),
        (PairSignal::ExactFitWithGutters, (is_exact_fit && x.spacing + y.spacing > 0).into()),
        (PairSignal::ExactFitUnsplit, (is_exact_fit && !is_packed && sum_signal(Signal::Split) == 0.0).into()),
        (PairSignal::AnyOverflow, (sum_signal(Signal::Overflow) > 0.0).into()),
        (PairSignal::BothGridLineBounded, is_grid_line_bounded.into()),
        (PairSignal::BothExtruded, extrusion_significance),
        (PairSignal::ExactExtrusion, if has_duplicated_edges { 0.0 } else { extrusion_significance }),
        (PairSignal::BothInnerSeams, min_signal(Signal::InnerSeams)),
    ]
}
