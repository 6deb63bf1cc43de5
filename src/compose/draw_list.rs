//! The input (`View`) and output (`DrawList`) of composition.

use crate::bitmap::{Premultiplied, Sprite};
use crate::geometry::{PixelOffset, PixelPoint, PixelRect};

/// A time in milliseconds on the game clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Millis(pub u64);

/// The area and time to compose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    /// The requested area in map pixels.
    pub area: PixelRect,
    /// The top left of the screen, used for parallax. It differs from `area.min` when an image is rendered in chunks.
    pub camera: PixelPoint,
    /// The time used for animation and scrolling.
    pub time: Millis,
}

impl View {
    /// Creates a view of `area` with the camera at its top left.
    pub fn new(area: PixelRect, time: Millis) -> Self {
        Self { area, camera: area.min, time }
    }
}

/// A draw command: a tinted sprite region and its destination. `Tag` optionally identifies its source.
#[derive(Clone, Copy, Debug)]
pub struct Draw<'a, Tag = ()> {
    /// The sprite, with flips and rotation already applied.
    pub sprite: &'a Sprite,
    /// The destination rectangle in map pixels. It may extend beyond the view.
    pub target: PixelRect,
    /// The sprite pixel that maps to the top left of `target`.
    pub source: PixelPoint,
    /// The multiplier for every channel. White is the identity.
    pub tint: Premultiplied,
    /// Metadata about the draw, such as the [`DrawInfo`](crate::compose::DrawInfo) that [`compose_with`](crate::compose::compose_with) supplies.
    pub tag: Tag,
}

impl<'a> Draw<'a> {
    /// Creates an untinted draw of the entire `sprite`, with its top left at `position`.
    #[inline]
    pub fn new(sprite: &'a Sprite, position: PixelPoint) -> Self {
        let target = PixelRect::from_origin_and_size(position, sprite.size());
        Self { sprite, target, source: PixelPoint::zero(), tint: Premultiplied::WHITE, tag: () }
    }

    #[inline]
    pub(super) fn with_tag<Tag>(self, tint: Premultiplied, tag: Tag) -> Draw<'a, Tag> {
        Draw { sprite: self.sprite, target: self.target, source: self.source, tint, tag }
    }
}

impl<Tag: Copy> Draw<'_, Tag> {
    /// Returns the draw clipped to `area`, or `None` if they do not intersect.
    #[inline]
    pub fn clipped(&self, area: PixelRect) -> Option<Self> {
        let target = self.target.intersection(&area)?;
        Some(Self { target, source: self.source + (target.min - self.target.min), ..*self })
    }

    /// Returns the draw with `target` translated by `offset`.
    pub fn translate(&self, offset: PixelOffset) -> Self {
        Self { target: self.target.translate(offset), ..*self }
    }

    /// Returns the tinted pixel at the map position `position`, or transparent if it is outside `target`.
    #[doc(hidden)]
    pub fn sample_pixel(&self, position: PixelPoint) -> Premultiplied {
        let pixel =
            self.target.contains(position).then(|| self.sprite.pixel(self.source + (position - self.target.min)));
        pixel.flatten().unwrap_or_default().multiply_tint(self.tint)
    }
}

/// The draw commands of one frame, in back-to-front order.
#[derive(Clone, Debug)]
pub struct DrawList<'a, Tag = ()> {
    /// The area covered, in map pixels.
    pub area: PixelRect,
    /// The clear color, or `None` if opaque draws cover every pixel.
    pub background: Option<Premultiplied>,
    /// The draws, back to front.
    pub draws: Vec<Draw<'a, Tag>>,
    /// The next time at which animation or scrolling changes the frame, or `None` if it is static.
    pub next_change: Option<Millis>,
}

impl<'a> DrawList<'a> {
    /// Creates a static list of `draws` with a transparent background.
    pub fn new(area: PixelRect, draws: Vec<Draw<'a>>) -> Self {
        Self { area, background: Some(Premultiplied::CLEAR), draws, next_change: None }
    }
}
