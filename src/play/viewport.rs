//! Integer scaling and letterboxing of the game screen in a window.

use std::num::NonZeroU16;

use crate::geometry::{PixelPoint, PixelRect, PixelSize};

/// A centered viewport at the largest integer scale that fits the window. The remainder is letterboxed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fit {
    /// Window pixels per game pixel on each axis. It is 1 if the window is too small.
    pub scale: NonZeroU16,
    /// The viewport rectangle in window pixels.
    pub area: PixelRect,
}

impl Fit {
    /// Fits `resolution` into `window`, which is in physical pixels.
    pub fn new(resolution: PixelSize, window: PixelSize) -> Self {
        let max_scale = (window.width / resolution.width.max(1)).min(window.height / resolution.height.max(1));
        let scale = NonZeroU16::new(max_scale.clamp(1, u16::MAX.into()) as u16).unwrap_or(NonZeroU16::MIN);
        let size = resolution * i32::from(scale.get());
        Self { scale, area: PixelRect::from_origin_and_size(((window - size) / 2).to_vector().to_point(), size) }
    }

    /// Converts `window_position` to game screen pixels. Returns `None` outside the viewport.
    pub fn to_screen(&self, window_position: PixelPoint) -> Option<PixelPoint> {
        self.area
            .contains(window_position)
            .then(|| ((window_position - self.area.min) / i32::from(self.scale.get())).to_point())
    }
}

#[cfg(test)]
mod tests {
    use euclid::{point2, rect, size2};

    use super::*;

    #[test]
    fn fit_uses_integer_scale_and_centers_viewport() {
        let fit = Fit::new(size2(320, 240), size2(1920, 1080));
        assert_eq!((fit.scale.get(), fit.area), (4, rect(320, 60, 1280, 960).to_box2d()));
        assert_eq!(
            [point2(327, 63), point2(319, 63)].map(|position| fit.to_screen(position)),
            [Some(point2(1, 0)), None]
        );
        assert_eq!(Fit::new(size2(320, 240), size2(0, 0)).scale.get(), 1);
    }
}
