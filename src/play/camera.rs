//! Camera positioning.

use crate::geometry::{PixelPoint, PixelRect, PixelSize};
use crate::model::Map;

/// Returns a rectangle of size `screen` centered on `focus` and clamped to `map` on non-looping axes. A map smaller
/// than `screen` is centered.
pub(crate) fn compute_camera_rect(map: &Map, focus: PixelPoint, screen: PixelSize) -> PixelRect {
    let compute_axis_start = |is_looping: bool, focus: i32, screen: i32, map: i32| match focus - screen / 2 {
        centered if is_looping => centered,
        _ if map < screen => (map - screen).div_euclid(2),
        centered => centered.clamp(0, map - screen),
    };
    let size = map.bounds().size();
    let x = compute_axis_start(map.looping.0, focus.x, screen.width, size.width);
    let y = compute_axis_start(map.looping.1, focus.y, screen.height, size.height);
    PixelRect::from_origin_and_size(PixelPoint::new(x, y), screen)
}
