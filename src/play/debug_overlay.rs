//! The debug overlay, which displays frame statistics and held buttons.

use std::time::Duration;

use super::input::state::Input;
use super::text::{FontCache, Painter};
use crate::bitmap::Color;
use crate::geometry::{PixelPoint, PixelRect, PixelSize};
use crate::model::Button;

/// The interval at which the displayed statistics update, long enough to keep them readable.
const SAMPLE_PERIOD: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, Default)]
struct FrameStats {
    count: u32,
    total_time: Duration,
    max_time: Duration,
}

#[derive(Debug, Default)]
pub struct DebugOverlay {
    pub is_visible: bool,
    current_stats: FrameStats,
    displayed_stats: FrameStats,
}

impl DebugOverlay {
    pub fn record_frame(&mut self, elapsed: Duration) {
        let FrameStats { count, total_time, max_time } = self.current_stats;
        self.current_stats = FrameStats {
            count: count.saturating_add(1),
            total_time: total_time.saturating_add(elapsed),
            max_time: max_time.max(elapsed),
        };
        if self.current_stats.total_time >= SAMPLE_PERIOD {
            self.displayed_stats = std::mem::take(&mut self.current_stats);
        }
    }

    pub fn draw(&self, input: &Input, font: &FontCache, painter: &mut Painter<'_>) {
        let (FrameStats { count, total_time, max_time }, line_height) = (self.displayed_stats, font.line_height());
        let frame_rate = f64::from(count) / total_time.max(SAMPLE_PERIOD).as_secs_f64();
        let [mean, max_time] = [total_time / count.max(1), max_time].map(|duration| duration.as_secs_f64() * 1000.0);
        let held_buttons = Button::ALL.into_iter().filter(|&button| input.held(button) > 0);
        let lines = [
            format!("{frame_rate:.0} fps, {mean:.1} ms, worst {max_time:.1}"),
            format!("{} draws", painter.list.draws.len()),
            held_buttons
                .map(|button| format!("{}:{}", button.name(), input.held(button)))
                .collect::<Vec<_>>()
                .join(" "),
        ];
        for (row, text) in (0..).zip(lines).filter(|(_, text)| !text.is_empty()) {
            let size = PixelSize::new(font.measure_width(&text) + 4, line_height);
            painter.fill(
                PixelRect::from_origin_and_size(PixelPoint::new(0, row * line_height), size),
                Color::rgba(0, 0, 0, 170),
            );
            painter.text(&text, PixelPoint::new(2, row * line_height), Color::WHITE);
        }
    }
}
