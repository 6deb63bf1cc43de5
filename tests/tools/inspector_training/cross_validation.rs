//! Cross-validates the fitted weights on held-out sources.

use std::collections::BTreeMap;

use mapchip::internal::training::{build_grid, measure_axes, rank_pairs, score_layouts, select_top_layouts};
use rayon::prelude::*;

use crate::accuracy::{VARIANT_COUNT, evaluate_detector, print_accuracy};
use crate::corpus::LabeledSheet;
use crate::error::Error;
use crate::training::{SIGNAL_COUNT, Weights, create_examples, fit_weights};

const FOLD_COUNT: usize = 5;

/// Assigns each source to a fold, largest first, so that the folds have similar sizes.
fn assign_folds(sheets: &[LabeledSheet]) -> Result<BTreeMap<&str, usize>, Error> {
    let mut sizes = BTreeMap::<&str, usize>::new();
    for sheet in sheets {
        *sizes.entry(&sheet.source).or_default() += 1;
    }
    if sizes.len() < FOLD_COUNT {
        return Err(Error::TooFewSources { expected: FOLD_COUNT, actual: sizes.len() });
    }
    let mut sizes = Vec::from_iter(sizes);
    sizes.sort_by_key(|&(_, size)| std::cmp::Reverse(size));
    let mut totals = [0; FOLD_COUNT];
    let assignments = sizes.into_iter().map(|(source, size)| {
        let fold = (0..FOLD_COUNT).min_by_key(|&fold| totals[fold]).unwrap();
        totals[fold] += size;
        (source, fold)
    });
    Ok(assignments.collect())
}

/// Evaluates each sheet and its variants with weights fitted without that sheet's source.
pub fn cross_validate(sheets: &[LabeledSheet], seed: u64) -> Result<(), Error> {
    let folds = assign_folds(sheets)?;
    let examples = create_examples(sheets)?;
    let fit_without_fold = |fold| {
        fit_weights(examples.iter().filter(|example| folds.get(example.source.as_str()) != Some(&fold)).collect())
    };
    let fold_weights =
        (0..FOLD_COUNT).into_par_iter().map(fit_without_fold).collect::<Result<Vec<Weights>, Error>>()?;
    let scores = evaluate_detector(sheets, VARIANT_COUNT, seed, |sheet, palette, key| {
        let weights = &fold_weights[folds[sheet.source.as_str()]];
        let pair_weights = &weights[SIGNAL_COUNT..];
        let axes = measure_axes(&sheet.bitmap, palette, key)
            .map(|axis| select_top_layouts(score_layouts(&axis, weights), pair_weights));
        rank_pairs(&axes, pair_weights).iter().take(3).map(|(_, x, y)| build_grid(&x.layout, &y.layout)).collect()
    });
    println!("Folds: {folds:?}");
    print_accuracy(&scores);
    Ok(())
}
