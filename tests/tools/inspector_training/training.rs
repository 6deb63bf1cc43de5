//! Fits the weights by maximizing the likelihood of the ground-truth grid among all candidates.

use fastrand::Rng;
use mapchip::inspect::Palette;
use mapchip::internal::detect_color_key;
use mapchip::internal::training::{
    PairSignal, ScoredLayout, Signal, compute_pair_score, compute_pair_signals, measure_axes, score_layouts,
};
use rayon::prelude::*;

use crate::accuracy::{VARIANT_COUNT, check_accuracy};
use crate::augmentation::augment_sheets;
use crate::corpus::{LabeledSheet, SheetCategory, load_sample_sheets};
use crate::error::Error;

pub const SIGNAL_COUNT: usize = Signal::WEIGHTS.len();
/// The per-axis signal weights, followed by the pair signal weights.
pub type Weights = [f32; SIGNAL_COUNT + PairSignal::WEIGHTS.len()];

/// Candidates retained per axis, ranked by the current weights. Each training step pairs the best `PAIRED_CANDIDATES`.
const RETAINED_CANDIDATES: usize = 64;
const PAIRED_CANDIDATES: usize = 20;
const EPOCH_COUNT: usize = 16;
const MIN_ERROR: f32 = 1e-5;
const BATCH_SIZE: usize = 24;
const LEARNING_RATE: f32 = 0.08;
/// L2 regularization strength.
const WEIGHT_DECAY: f32 = 2.0;
/// The seed of the sheet variants that the weights are fitted to.
const VARIANT_SEED: u64 = 1;
/// The minimum percentage of training examples that the fitted weights must predict correctly.
const MIN_FIT_PERCENT: usize = 80;

/// The candidate layouts of both axes, each list with the ground truth first.
pub struct TrainingExample {
    pub source: String,
    axes: [Vec<ScoredLayout>; 2],
    sample_weight: f32,
}

/// Returns the training examples for `sheets`, the sample project's sheets, and the variants of both.
pub fn create_examples(sheets: &[LabeledSheet]) -> Result<Vec<TrainingExample>, Error> {
    let mut all_sheets = sheets.to_vec();
    all_sheets.extend(load_sample_sheets()?);
    let variants = augment_sheets(&all_sheets, VARIANT_COUNT, VARIANT_SEED);
    Ok(variants.filter_map(|sheet| TrainingExample::from_sheet(&sheet)).collect())
}

impl TrainingExample {
    fn from_sheet(sheet: &LabeledSheet) -> Option<Self> {
        let palette = Palette::from_bitmap(&sheet.bitmap);
        let key = detect_color_key(&sheet.bitmap, &palette, sheet.index_zero);
        let mut axes = measure_axes(&sheet.bitmap, &palette, key)
            .map(|axis| Vec::from_iter(score_layouts(&axis, Signal::WEIGHTS)));
        let grid = sheet.grid;
        for (index, axis) in axes.iter_mut().enumerate() {
            let [cell, spacing, margin] =
                [grid.cell.to_vector(), grid.spacing, grid.margin].map(|pair| pair.to_array()[index] as usize);
            let expected_index = axis.iter().map(|candidate| candidate.layout).position(|layout| {
                (layout.cell, layout.margin) == (cell, margin) && (layout.spacing == spacing || layout.count == 1)
            })?;
            axis.swap(0, expected_index);
            axis[1..]
                .sort_by_cached_key(|candidate| to_descending_key(candidate.estimate_pair_score(PairSignal::WEIGHTS)));
            // Keep a sample of the low-scoring candidates, so that the fitted weights still reject them.
            let remaining = axis.split_off(RETAINED_CANDIDATES.min(axis.len()));
            let step = remaining.len() / RETAINED_CANDIDATES + 1;
            let sample = remaining
                .into_iter()
                .enumerate()
                .filter(|(position, candidate)| position % step == 0 || candidate.signals[Signal::FullCoverage] > 0.0);
            axis.extend(sample.map(|(_, candidate)| candidate));
            axis.shrink_to_fit();
        }
        let sample_weight = match sheet.category {
            SheetCategory::Original => 25.0,
            _ if sheet.is_ambiguous || !sheet.is_decidable => 0.3,
            SheetCategory::Typical => 1.0,
            SheetCategory::RandomTiles | SheetCategory::RandomSprites => 3.0,
        };
        Some(Self {
            source: sheet.source.clone(),
            axes,
            sample_weight: sample_weight * if sheet.is_stacked { 0.15 } else { 1.0 },
        })
    }

    /// Adds the gradient of the loss to `gradient`, and returns the probability of the ground truth.
    fn accumulate_gradient(&self, weights: &Weights, gradient: &mut Weights) -> f32 {
        let pair_weights = &weights[SIGNAL_COUNT..];
        let [horizontal, vertical] = self.axes.each_ref().map(|axis| {
            let mut scored: Vec<_> = axis
                .iter()
                .map(|candidate| ScoredLayout::new(candidate.layout, candidate.signals.clone(), weights))
                .collect();
            scored[1..].sort_by_cached_key(|candidate| to_descending_key(candidate.estimate_pair_score(pair_weights)));
            scored.truncate(PAIRED_CANDIDATES);
            scored
        });
        let pairs: Vec<_> = (0..horizontal.len()).flat_map(|x| (0..vertical.len()).map(move |y| (x, y))).collect();
        let scores: Vec<f32> =
            pairs.iter().map(|&(x, y)| compute_pair_score(&horizontal[x], &vertical[y], pair_weights)).collect();
        let max_score = scores.iter().copied().fold(f32::MIN, f32::max);
        let total: f32 = scores.iter().map(|score| (score - max_score).exp()).sum();
        let expected_probability = (scores[0] - max_score).exp() / total;
        // Down-weight outliers, whose labelled grid is not observable in the pixels.
        let robust_weight = self.sample_weight * (0.05 + 0.95 * expected_probability / (expected_probability + 0.1));

        let mut errors = [[0.0; PAIRED_CANDIDATES]; 2];
        for (&(x, y), score) in pairs.iter().zip(&scores) {
            let error = robust_weight * ((score - max_score).exp() / total - f32::from((x, y) == (0, 0)));
            if error.abs() < MIN_ERROR {
                continue;
            }
            errors[0][x] += error;
            errors[1][y] += error;
            for (signal, value) in compute_pair_signals(&horizontal[x], &vertical[y]) {
                gradient[SIGNAL_COUNT + signal as usize] += error * value;
            }
        }
        for (candidate, error) in horizontal.iter().zip(errors[0]).chain(vertical.iter().zip(errors[1])) {
            for (derivative, value) in gradient.iter_mut().zip(candidate.signals.0) {
                *derivative += error * value;
            }
        }
        expected_probability
    }
}

/// Returns a sort key that orders the highest `score` first.
fn to_descending_key(score: f32) -> i32 {
    (score * -1000.0) as i32
}

/// Fits the weights to `examples` with Adam, from zero initialization and with linear learning rate decay.
pub fn fit_weights(mut examples: Vec<&TrainingExample>) -> Result<Weights, Error> {
    let mut rng = Rng::with_seed(1);
    let [mut parameters, mut momentum, mut variance]: [Weights; 3] = [[0.0; _]; 3];
    let sum_sample_weights =
        |examples: &[&TrainingExample]| examples.iter().map(|example| example.sample_weight).sum::<f32>();
    let (total, mut step_count) = (sum_sample_weights(&examples), 0);
    for epoch in 0..EPOCH_COUNT {
        rng.shuffle(&mut examples);
        let rate = LEARNING_RATE * (1.0 - epoch as f32 / EPOCH_COUNT as f32);
        for batch in examples.chunks(BATCH_SIZE) {
            let mut gradient: Weights = [0.0; _];
            for example in batch {
                example.accumulate_gradient(&parameters, &mut gradient);
            }
            step_count += 1;
            for (index, parameter) in parameters.iter_mut().enumerate() {
                let decay = WEIGHT_DECAY * sum_sample_weights(batch) / total;
                let derivative = gradient[index] + decay * *parameter;
                momentum[index] += 0.1 * (derivative - momentum[index]);
                variance[index] += 0.01 * (derivative * derivative - variance[index]);
                *parameter -=
                    rate * momentum[index] / ((variance[index] / (1.0 - 0.99_f32.powi(step_count))).sqrt() + 1e-3);
            }
        }
    }
    let weights = parameters.map(|weight| (weight * 10.0).round() / 10.0 + 0.0);
    let correct_count =
        examples.iter().filter(|example| example.accumulate_gradient(&weights, &mut [0.0; _]) > 0.5).count();
    check_accuracy(correct_count, examples.len(), MIN_FIT_PERCENT)?;
    Ok(weights)
}
