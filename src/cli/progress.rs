//! Progress reporting on standard error.

use std::io::{IsTerminal, Write, stderr};
use std::sync::atomic::{AtomicU64, Ordering};

use indicatif::{ProgressBar, ProgressStyle};

/// A progress bar on a terminal. Redirected output gets one plain line per 10% instead, for build logs.
pub enum Progress {
    Bar(ProgressBar),
    Lines { total: u64, completed: AtomicU64 },
}

impl Progress {
    pub fn new(total: u64) -> Self {
        if !stderr().is_terminal() {
            return Self::Lines { total: total.max(1), completed: AtomicU64::new(0) };
        }
        let style = ProgressStyle::with_template("[{bar:40}] {percent:>3}% ETA {eta}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        Self::Bar(ProgressBar::new(total).with_style(style.progress_chars("# ")))
    }

    /// Adds `amount` to the completed count. Thread-safe.
    pub fn increment(&self, amount: u64) {
        match self {
            Self::Bar(bar) => bar.inc(amount),
            Self::Lines { total, completed } => {
                // Holding the lock keeps the lines in order.
                let mut output = stderr().lock();
                let previous = completed.fetch_add(amount, Ordering::Relaxed);
                if let Some(percent) = find_percent_to_report(previous, previous + amount, *total) {
                    let _ = writeln!(output, "{percent:3}%");
                }
            }
        }
    }
}

/// Returns the percentage at `current` if a multiple of 10% was reached since `previous`.
fn find_percent_to_report(previous: u64, current: u64, total: u64) -> Option<u64> {
    let [previous, current] = [previous, current].map(|completed| (completed * 100 / total).min(100));
    (previous / 10 != current / 10).then_some(current)
}

#[test]
fn redirected_output_reports_every_tenth_percent() {
    let percents: Vec<_> = (0..1100).filter_map(|step| find_percent_to_report(3 * step, 3 * step + 3, 3000)).collect();
    assert_eq!(percents, [10, 20, 30, 40, 50, 60, 70, 80, 90, 100]);
}
