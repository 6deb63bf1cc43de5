//! Timing and reporting helpers. All times are in milliseconds.

use std::hint::black_box;
use std::time::Instant;

pub fn measure_ms<R>(operation: impl FnOnce() -> R) -> f64 {
    let start = Instant::now();
    let _result = black_box(operation());
    start.elapsed().as_secs_f64() * 1000.0
}

pub fn compute_median(times: impl IntoIterator<Item = f64>) -> f64 {
    let mut times: Vec<_> = times.into_iter().collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// Returns the median of each of `N` measurements. They are interleaved so that system load affects them equally.
pub fn measure_medians<const N: usize>(iterations: usize, measure: impl FnMut(usize) -> [f64; N]) -> [f64; N] {
    let samples: Vec<_> = (0..iterations).map(measure).collect();
    std::array::from_fn(|index| compute_median(samples.iter().map(|sample| sample[index])))
}

pub fn print_frame_stats(name: &str, times: &[f64]) {
    let max_time = times.iter().copied().fold(0.0, f64::max);
    println!("{name:<44} median {:5.2} ms, worst {max_time:6.2} ms", compute_median(times.iter().copied()));
}

pub type Timings = Vec<(&'static str, f64)>;

/// Prints the timings of `measure` for each map side in `sides`, and the per-cell cost ratio of the last two sizes.
pub fn print_scaling_table<const N: usize>(sides: [i32; N], measure: impl FnMut(i32) -> Timings) {
    let columns = sides.map(measure);
    println!("{:<32}{}  per cell", "ms, by the map's side", sides.map(|side| format!("{side:>10}")).concat());
    let cell_ratio = (f64::from(sides[N - 1]) / f64::from(sides[N - 2])).powi(2);
    for (row, (name, _)) in columns[0].iter().enumerate() {
        let times = columns.each_ref().map(|column| column[row].1);
        let growth = times[N - 1] / times[N - 2] / cell_ratio;
        println!("{name:<32}{}{growth:>9.2}x", times.map(|time| format!("{time:>10.2}")).concat());
    }
}
