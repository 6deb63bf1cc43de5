//! Runs proptest strategies reproducibly. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` override the case count and the seed.

use std::fmt::Debug;

use proptest::sample::{Select, select};
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestRunner, contextualize_config};

/// Calls `test` with `case_count` values of `strategy`. If it panics, reports the shrunk value.
#[track_caller]
pub fn check_property<S: Strategy>(case_count: u32, strategy: S, test: impl Fn(S::Value)) {
    check_property_with_seed(0, case_count, strategy, test);
}

/// Like [`check_property`], for a loop whose iterations must get different values from one strategy.
#[track_caller]
pub fn check_property_with_seed<S: Strategy>(seed: u64, case_count: u32, strategy: S, test: impl Fn(S::Value)) {
    let config = contextualize_config(Config {
        cases: case_count,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        max_shrink_iters: 4096,
        max_shrink_time: 60_000,
        ..Config::default()
    });
    let result = TestRunner::new(config).run(&strategy, |value| {
        test(value);
        Ok(())
    });
    if let Err(error) = result {
        panic!("{error}");
    }
}

/// Returns a strategy that picks one of `options` and shrinks toward the first.
pub fn select_from<T: Clone + Debug + 'static>(options: impl IntoIterator<Item = T>) -> Select<T> {
    select(options.into_iter().collect::<Vec<_>>())
}
