//! Converts the collision shapes of a tile to its passage.

use euclid::Box2D;

use crate::format::import::tiled::layers::shape::read_object;
use crate::format::import::tiled::syntax::element::{Element, ElementError};
use crate::geometry::PixelSize;
use crate::model::{Fields, Passage, Shape};

/// Returns the passage of a tile of `size`. Thin `shapes` along an edge block that side, and any other shape makes the
/// tile solid.
pub fn infer_passage(shapes: &Element, size: PixelSize) -> Result<Passage, ElementError> {
    const EDGE_FRACTION: f64 = 0.25;
    let size = size.to_f64();
    let [mut down, mut left, mut right, mut up] = [false; 4];
    for shape in shapes.find_children("object") {
        let shape = read_object(shape, Fields::default())?;
        let bounds = Box2D::from_points(shape.outline());
        if matches!(shape.shape, Shape::Text(_)) || bounds.min == bounds.max {
            continue;
        }
        let (is_horizontal, is_vertical) = (bounds.width() > size.width / 2.0, bounds.height() > size.height / 2.0);
        let side = match () {
            () if is_horizontal && bounds.min.y >= size.height * (1.0 - EDGE_FRACTION) => &mut down,
            () if is_horizontal && bounds.max.y <= size.height * EDGE_FRACTION => &mut up,
            () if is_vertical && bounds.max.x <= size.width * EDGE_FRACTION => &mut left,
            () if is_vertical && bounds.min.x >= size.width * (1.0 - EDGE_FRACTION) => &mut right,
            () => return Ok(Passage::Solid),
        };
        *side = true;
    }
    Ok(if down || left || right || up { Passage::Sides { down, left, right, up } } else { Passage::Open })
}
