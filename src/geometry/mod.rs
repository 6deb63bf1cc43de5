//! Typed cell and pixel coordinates.
//!
//! The origin is at the top left. A rectangle includes its `min` corner and excludes its `max`.

pub(crate) mod conversions;

use euclid::{Box2D, Point2D, Size2D, Vector2D};

pub(crate) use conversions::*;

/// The unit of a map's or a sheet's grid.
#[derive(Debug)]
pub enum Cells {}

/// The unit of an image, or of a map at scale 1.
#[derive(Debug)]
pub enum Pixels {}

/// A cell's column and row.
pub type CellPoint = Point2D<i32, Cells>;
/// An offset in cells.
pub type CellOffset = Vector2D<i32, Cells>;
/// A size in cells.
pub type CellSize = Size2D<i32, Cells>;
/// A rectangle in cells.
pub type CellRect = Box2D<i32, Cells>;

/// A position in pixels.
pub type PixelPoint = Point2D<i32, Pixels>;
/// An offset in pixels.
pub type PixelOffset = Vector2D<i32, Pixels>;
/// A width and height in pixels.
pub type PixelSize = Size2D<i32, Pixels>;
/// A rectangle in pixels.
pub type PixelRect = Box2D<i32, Pixels>;

/// A position with subpixel precision.
pub type FinePoint = Point2D<f64, Pixels>;
/// A size with subpixel precision.
pub type FineSize = Size2D<f64, Pixels>;
/// An offset with subpixel precision.
pub type FineOffset = Vector2D<f64, Pixels>;
/// A rectangle with subpixel precision.
pub type FineRect = Box2D<f64, Pixels>;
