//! Measures the accuracy of grid and colour key detection.

use std::collections::BTreeMap;
use std::sync::Mutex;

use mapchip::bitmap::Color;
use mapchip::inspect::{Palette, detect_grids};
use mapchip::internal::detect_color_key;
use mapchip::model::Grid;
use rayon::prelude::*;

use crate::ambiguity::{has_same_foreground, is_correct_grid};
use crate::augmentation::augment_sheets;
use crate::corpus::{LabeledSheet, SheetCategory};
use crate::error::Error;

/// Number of variants of each kind generated per external sheet.
pub const VARIANT_COUNT: usize = 36;

/// The minimum percentage of original sheets whose first guess must be correct.
const MIN_ORIGINAL_PERCENT: usize = 90;

#[derive(Debug, Default)]
pub struct Accuracy {
    sheet_count: usize,
    top_one_count: usize,
    /// Number of incorrect first guesses whose cells contain the expected foreground.
    same_foreground_count: usize,
    top_three_count: usize,
    correct_key_count: usize,
    /// Number of ambiguous sheets, which the other counts exclude, and of correct first guesses among them.
    ambiguous_counts: [usize; 2],
}

impl Accuracy {
    fn record_result(&mut self, sheet: &LabeledSheet, guesses: &[Grid], key: Option<Color>) {
        let rank = guesses.iter().position(|guess| is_correct_grid(guess, sheet)).unwrap_or(usize::MAX);
        if sheet.is_ambiguous {
            self.ambiguous_counts = [self.ambiguous_counts[0] + 1, self.ambiguous_counts[1] + usize::from(rank == 0)];
            return;
        }
        if rank > 0 || key != sheet.key {
            println!(
                "{:?} {}: {:?} {key:?}, not {:?} {:?}",
                sheet.category, sheet.name, guesses[0], sheet.grid, sheet.key
            );
        }
        self.sheet_count += 1;
        self.top_one_count += usize::from(rank == 0);
        self.same_foreground_count += usize::from(rank > 0 && has_same_foreground(&guesses[0], sheet));
        self.top_three_count += usize::from(rank < 3);
        self.correct_key_count += usize::from(key == sheet.key);
    }
}

/// Accuracy keyed by sheet category and `is_stacked`.
pub type AccuracyByCategory = BTreeMap<(SheetCategory, bool), Accuracy>;

pub fn print_accuracy(results: &AccuracyByCategory) {
    for ((category, is_stacked), accuracy) in results {
        println!("{category:?}, stacked {is_stacked}: {accuracy:?}");
    }
}

/// Measures the accuracy of `detect`, which returns grids best first, and prints each incorrect result.
pub fn evaluate_detector(
    sheets: &[LabeledSheet],
    variant_count: usize,
    seed: u64,
    detect: impl Fn(&LabeledSheet, &Palette, Option<Color>) -> Vec<Grid> + Sync,
) -> AccuracyByCategory {
    let results = Mutex::new(AccuracyByCategory::new());
    augment_sheets(sheets, variant_count, seed).filter(|sheet| sheet.is_decidable).for_each(|sheet| {
        let palette = Palette::from_bitmap(&sheet.bitmap);
        let key = detect_color_key(&sheet.bitmap, &palette, sheet.index_zero);
        let guesses = detect(&sheet, &palette, key);
        results
            .lock()
            .unwrap()
            .entry((sheet.category, sheet.is_stacked))
            .or_default()
            .record_result(&sheet, &guesses, key);
    });
    results.into_inner().unwrap()
}

fn evaluate_detection(sheets: &[LabeledSheet], variant_count: usize, seed: u64) -> AccuracyByCategory {
    evaluate_detector(sheets, variant_count, seed, |sheet, palette, key| {
        detect_grids(&sheet.bitmap, palette, key).iter().map(|guess| guess.grid).collect()
    })
}

/// Prints the accuracy of the library's weights on `sheets` and their variants.
pub fn evaluate_current_weights(sheets: &[LabeledSheet], seed: u64) -> Result<(), Error> {
    let results = evaluate_detection(sheets, VARIANT_COUNT, seed);
    print_accuracy(&results);
    let originals = results.get(&(SheetCategory::Original, false)).ok_or(Error::NoOriginalSheets)?;
    check_accuracy(originals.top_one_count, originals.sheet_count, MIN_ORIGINAL_PERCENT)
}

/// Returns an error if `correct_count` is less than `min_percent` of `sheet_count`.
pub fn check_accuracy(correct_count: usize, sheet_count: usize, min_percent: usize) -> Result<(), Error> {
    if correct_count * 100 < sheet_count * min_percent {
        return Err(Error::LowAccuracy { correct_count, sheet_count, min_percent });
    }
    Ok(())
}

#[test]
fn sample_sheet_variants_meet_accuracy_thresholds() {
    let results = evaluate_detection(&crate::corpus::load_sample_sheets().unwrap(), 16, 2);
    for (category, percent) in [
        (SheetCategory::Original, 100),
        (SheetCategory::Typical, 85),
        (SheetCategory::RandomTiles, 90),
        (SheetCategory::RandomSprites, 75),
    ] {
        let accuracy = &results[&(category, false)];
        assert!(accuracy.top_one_count * 100 >= accuracy.sheet_count * percent, "{category:?}: {accuracy:?}");
        assert!(accuracy.correct_key_count * 100 >= accuracy.sheet_count * 90, "{category:?}: {accuracy:?}");
    }
}
