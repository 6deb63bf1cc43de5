//! Sprites for image layers. Every wrap mode is baked into one sprite whose segments are tiled.

use std::ops::Range;

use super::slice::apply_color_key;
use crate::bitmap::{Bitmap, Color, Sprite};
use crate::compose::draw_list::{Draw, Millis};
use crate::geometry::{PixelPoint, PixelRect, PixelSize};
use crate::model::{ImageLayer, Wrap};

/// The minimum length in pixels of a tiled segment, which bounds the draw count for tiny images.
const MIN_SEGMENT_LENGTH: i32 = 128;

/// The layout of one sprite axis: either whole periods of the image, or the image with padding on each side.
#[derive(Debug)]
struct AxisLayout {
    wrap: Wrap,
    image_length: i32,
    padding: i32,
    length: i32,
}

impl AxisLayout {
    fn new(wrap: Wrap, image_length: i32, needs_padding: bool) -> Self {
        let padding =
            if needs_padding && !matches!(wrap, Wrap::Repeat | Wrap::Mirror) { MIN_SEGMENT_LENGTH } else { 0 };
        let round_up_to_period = |period: i32| period * ((MIN_SEGMENT_LENGTH + period - 1) / period);
        let length = match wrap {
            Wrap::Repeat => round_up_to_period(image_length),
            Wrap::Mirror => round_up_to_period(2 * image_length),
            _ => image_length + 2 * padding,
        };
        Self { wrap, image_length, padding, length }
    }

    /// Returns the image coordinate for the sprite coordinate `position`, or `Err` with the constant color outside the
    /// image.
    fn map_to_source(&self, position: i32) -> Result<i32, Color> {
        let position = position - self.padding;
        match self.wrap {
            _ if (0..self.image_length).contains(&position) => Ok(position),
            Wrap::Once => Err(Color::CLEAR),
            Wrap::Border(color) => Err(color),
            Wrap::Clamp => Ok(position.clamp(0, self.image_length - 1)),
            Wrap::Repeat => Ok(position % self.image_length),
            Wrap::Mirror => Ok((position % (2 * self.image_length))
                .min(2 * self.image_length - 1 - position % (2 * self.image_length))),
        }
    }

    /// Returns the segments that cover `view` when the image begins at `start`, each with its start coordinate in the
    /// sprite.
    fn compute_segments(&self, start: i128, view: Range<i32>) -> Vec<(Range<i32>, i32)> {
        let (image_length, padding, length) =
            (i128::from(self.image_length), i128::from(self.padding), i128::from(self.length));
        let mut segments = Vec::new();
        let mut position = view.start;
        while position < view.end {
            let offset = i128::from(position) - start;
            let (source, remaining) = match self.wrap {
                Wrap::Repeat | Wrap::Mirror => (Some(offset.rem_euclid(length)), length - offset.rem_euclid(length)),
                _ if (0..image_length).contains(&offset) => (Some(padding + offset), image_length - offset),
                _ if padding == 0 => (None, if offset < 0 { -offset } else { i128::MAX }),
                _ if offset < 0 => (Some(0), padding.min(-offset)),
                _ => (Some(padding + image_length), padding),
            };
            let end = position + remaining.min((view.end - position).into()) as i32;
            segments.extend(source.map(|source| (position..end, source as i32)));
            position = end;
        }
        segments
    }
}

#[derive(Debug)]
pub struct ImageLayerSprite {
    sprite: Sprite,
    axes: [AxisLayout; 2],
}

impl ImageLayerSprite {
    pub fn new(image: &Bitmap, layer: &ImageLayer) -> Self {
        let (wrap_x, wrap_y) = layer.wrap;
        let x = AxisLayout::new(wrap_x, image.size().width, wrap_x != Wrap::Once);
        // Where both axes are out of range, the x mode takes precedence, so its border spans the full height.
        let y = AxisLayout::new(wrap_y, image.size().height, wrap_y != Wrap::Once || matches!(wrap_x, Wrap::Border(_)));
        let bitmap = Bitmap::from_fn(PixelSize::new(x.length, y.length), |position| {
            match (x.map_to_source(position.x), y.map_to_source(position.y)) {
                (Ok(x), Ok(y)) => {
                    apply_color_key(image.get(PixelPoint::new(x, y)).unwrap_or_default(), layer.color_key)
                }
                (Err(color), _) | (_, Err(color)) => color.to_premultiplied(),
            }
        });
        Self { sprite: Sprite::new(bitmap), axes: [x, y] }
    }

    /// Returns the draws that cover `area` when the image's top left is at `start`.
    pub fn build_draws(&self, start: [i128; 2], area: PixelRect) -> Vec<Draw<'_>> {
        let columns = self.axes[0].compute_segments(start[0], area.x_range());
        let mut draws = Vec::new();
        for (rows, top) in self.axes[1].compute_segments(start[1], area.y_range()) {
            draws.extend(columns.iter().map(|(columns, left)| Draw {
                target: PixelRect::new((columns.start, rows.start).into(), (columns.end, rows.end).into()),
                source: PixelPoint::new(*left, top),
                ..Draw::new(&self.sprite, PixelPoint::zero())
            }));
        }
        draws
    }
}

/// Converts `factor` to fixed point (1/1000), which avoids floating-point drift and jitter.
fn to_thousandths(factor: f64) -> i128 {
    i128::from((factor * 1000.0).round() as i64)
}

/// Returns a layer's offset in pixels on one axis for the `camera` coordinate and the `parallax` factor.
pub fn compute_parallax_offset(camera: i32, parallax: f64) -> i128 {
    (i128::from(camera) * (1000 - to_thousandths(parallax))).div_euclid(1000)
}

/// Returns the scroll offset in pixels at `time` on one axis, and the time of its next change (`None` at zero speed).
pub fn compute_scroll_offset(pixels_per_second: f64, time: Millis) -> (i128, Option<Millis>) {
    const UNITS_PER_PIXEL: i128 = 1_000_000;
    let speed = to_thousandths(pixels_per_second);
    let distance = speed * i128::from(time.0);
    let remaining = if speed > 0 {
        UNITS_PER_PIXEL - 1 - distance.rem_euclid(UNITS_PER_PIXEL)
    } else {
        distance.rem_euclid(UNITS_PER_PIXEL)
    };
    let next_change =
        remaining.checked_div(speed.abs()).map(|next_change| Millis(time.0.saturating_add(next_change as u64 + 1)));
    (distance.div_euclid(UNITS_PER_PIXEL), next_change)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scroll_offset_changes_exactly_at_next_change_time() {
        for speed in [-12.5, 0.333, 4.0, 1500.0] {
            for time in [0, 79, 80, 86_400_100] {
                let (offset, next) = compute_scroll_offset(speed, Millis(time));
                let next = next.unwrap().0;
                assert_eq!(compute_scroll_offset(speed, Millis(next - 1)).0, offset);
                assert_ne!(compute_scroll_offset(speed, Millis(next)).0, offset);
            }
        }
        assert_eq!(compute_scroll_offset(0.0, Millis(5)), (0, None));
    }
}
