//! Glyph rasterization for one outline font at one size.

use std::borrow::Cow;

use ab_glyph_rasterizer::{Point, Rasterizer, point};
use euclid::default::{Box2D, Point2D};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::pen::PathElement;
use skrifa::outline::{DrawSettings, HintingInstance, Target};
use skrifa::{FontRef, MetadataProvider};

use crate::bitmap::{Bitmap, Premultiplied, Sprite};
use crate::error::PlayError;
use crate::geometry::{PixelOffset, PixelSize};

/// An outline that extends more than this many ems from its origin is treated as corrupt.
const MAX_GLYPH_EMS: f32 = 8.0;

/// A glyph rasterized in white, to be tinted when drawn.
#[derive(Debug)]
pub struct Glyph {
    pub sprite: Sprite,
    /// The offset from the glyph origin on the baseline to the sprite's top left.
    pub offset: PixelOffset,
    pub advance: i32,
}

pub struct FontFace {
    bytes: Cow<'static, [u8]>,
    size: f32,
    /// Aligns stems to the pixel grid, which keeps small glyphs sharp when the screen is scaled up.
    hinting: Option<HintingInstance>,
}

impl FontFace {
    pub fn new(bytes: Cow<'static, [u8]>, size: i32) -> Result<Self, PlayError> {
        let font =
            FontRef::from_index(&bytes, 0).map_err(|error| PlayError::InvalidFont { reason: error.to_string() })?;
        let (outlines, size) = (font.outline_glyphs(), size as f32);
        outlines.format().ok_or(PlayError::MissingFontOutlines)?;
        let hinting = HintingInstance::new(&outlines, Size::new(size), LocationRef::default(), Target::Mono).ok();
        Ok(Self { bytes, size, hinting })
    }

    /// Rasterizes `ch`. Returns `None` if the font lacks it or its outline is corrupt.
    pub fn rasterize_glyph(&self, ch: char) -> Option<Glyph> {
        let (font, size) = (FontRef::from_index(&self.bytes, 0).ok()?, Size::new(self.size));
        let id = font.charmap().map(ch)?;
        let settings = match &self.hinting {
            Some(hinting) => DrawSettings::hinted(hinting, false),
            None => DrawSettings::unhinted(size, LocationRef::default()),
        };
        let mut path = Vec::<PathElement>::new();
        font.outline_glyphs().get(id)?.draw(settings, &mut path).ok()?;
        let advance = font.glyph_metrics(size, LocationRef::default()).advance_width(id)?;
        let curves = to_cubic_curves(&path);
        let bounds = Box2D::from_points(curves.iter().flatten()).round_out();
        let limit = MAX_GLYPH_EMS * self.size;
        if ![bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y, advance].iter().all(|extent| extent.abs() <= limit)
        {
            return None;
        }
        let offset = bounds.min.to_i32().to_vector().cast_unit();
        Some(Glyph {
            sprite: Sprite::new(rasterize_outline(&curves, bounds)),
            offset,
            advance: advance.round().max(0.0) as i32,
        })
    }
}

/// Converts `path` to cubic Bézier curves with the y axis pointing down.
fn to_cubic_curves(path: &[PathElement]) -> Vec<[Point2D<f32>; 4]> {
    let to_point = |x: f32, y: f32| Point2D::new(x, -y);
    let (mut start, mut pen, mut curves) = (Point2D::zero(), Point2D::zero(), Vec::new());
    for &element in path {
        let curve = match element {
            PathElement::MoveTo { x, y } => {
                (start, pen) = (to_point(x, y), to_point(x, y));
                continue;
            }
            PathElement::LineTo { x, y } => [pen, pen, to_point(x, y), to_point(x, y)],
            PathElement::QuadTo { cx0, cy0, x, y } => [
                pen,
                pen.lerp(to_point(cx0, cy0), 2.0 / 3.0),
                to_point(x, y).lerp(to_point(cx0, cy0), 2.0 / 3.0),
                to_point(x, y),
            ],
            PathElement::CurveTo { cx0, cy0, cx1, cy1, x, y } => {
                [pen, to_point(cx0, cy0), to_point(cx1, cy1), to_point(x, y)]
            }
            PathElement::Close => [pen, pen, start, start],
        };
        pen = curve[3];
        curves.push(curve);
    }
    curves
}

fn rasterize_outline(curves: &[[Point2D<f32>; 4]], bounds: Box2D<f32>) -> Bitmap<Premultiplied> {
    let size = bounds.size().to_usize();
    let mut rasterizer = Rasterizer::new(size.width, size.height);
    for curve in curves.iter().filter(|_| !size.is_empty()) {
        let [a, b, c, d]: [Point; 4] = curve.map(|vertex| point(vertex.x - bounds.min.x, vertex.y - bounds.min.y));
        rasterizer.draw_cubic(a, b, c, d);
    }
    let mut bitmap = Bitmap::from_pixel(PixelSize::new(size.width as i32, size.height as i32), Premultiplied::CLEAR);
    rasterizer.for_each_pixel(|index, coverage| {
        if let Some(pixel) = bitmap.pixels_mut().get_mut(index) {
            *pixel = Premultiplied::WHITE.multiply_alpha((coverage * 255.0).round() as u8);
        }
    });
    bitmap
}
