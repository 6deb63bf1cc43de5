//! The fixed-timestep clock, which converts elapsed time to ticks.

use std::time::Duration;

/// The simulation rate, independent of the display refresh rate.
pub const TICKS_PER_SECOND: u32 = 60;
/// Elapsed time beyond this many ticks is discarded, so that catching up after a stall cannot cause another stall.
const MAX_TICKS_PER_FRAME: u128 = 8;
/// The duration of one tick in nanoseconds, multiplied by [`TICKS_PER_SECOND`] to avoid rounding.
const TICK_DURATION: u128 = 1_000_000_000;

/// A fixed-timestep accumulator.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clock {
    accumulator: u128,
}

impl Clock {
    /// Adds `elapsed` to the accumulator and returns the number of ticks to run.
    pub fn advance(&mut self, elapsed: Duration) -> u32 {
        let accumulator = self.accumulator + elapsed.as_nanos() * u128::from(TICKS_PER_SECOND);
        self.accumulator = accumulator % TICK_DURATION;
        (accumulator / TICK_DURATION).min(MAX_TICKS_PER_FRAME) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tick_rate_is_independent_of_frame_rate() {
        for rate in [25, 50, 125, 200, 1000] {
            let mut clock = Clock::default();
            let ticks: u32 = (0..rate * 100).map(|_| clock.advance(Duration::from_secs(1) / rate)).sum();
            assert_eq!(ticks, 6000, "{rate} Hz");
        }
    }

    #[test]
    fn advance_discards_time_beyond_tick_limit() {
        let mut clock = Clock::default();
        assert_eq!(clock.advance(Duration::MAX), 8);
        assert_eq!(clock.advance(Duration::ZERO), 0);
    }
}
