//! The layer settings that are inherited from groups.

use euclid::Vector2D;

use crate::bitmap::Color;
use crate::format::import::tiled::syntax::element::{Element, ElementError};
use crate::geometry::Pixels;
use crate::model::limits::Quantity;
use crate::model::{Layer, Opacity, Parallax, limits};

/// The attributes that [`LayerSettings`] is read from.
pub const SETTING_ATTRIBUTES: [&str; 8] =
    ["opacity", "tintcolor", "offsetx", "offsety", "parallaxx", "parallaxy", "visible", "locked"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LayerSettings {
    pub opacity: f64,
    pub tint: Color,
    pub offset: Vector2D<f64, Pixels>,
    pub parallax: [f64; 2],
    pub hidden: bool,
    pub locked: bool,
}

impl Default for LayerSettings {
    fn default() -> Self {
        let offset = Vector2D::zero();
        Self { opacity: 1.0, tint: Color::WHITE, offset, parallax: [1.0; 2], hidden: false, locked: false }
    }
}

impl LayerSettings {
    pub fn from_element(element: &Element) -> Result<Self, ElementError> {
        // Tiled ignores a tint colour that does not start with `#`.
        let has_hash = element.attribute_or_empty("tintcolor").trim().starts_with('#');
        Ok(Self {
            opacity: element.parse_number("opacity", 1.0)?.clamp(0.0, 1.0),
            tint: element.parse_color("tintcolor")?.filter(|_| has_hash).unwrap_or(Color::WHITE),
            offset: Vector2D::new(element.parse_number("offsetx", 0.0)?, element.parse_number("offsety", 0.0)?),
            parallax: [element.parse_number("parallaxx", 1.0)?, element.parse_number("parallaxy", 1.0)?],
            hidden: !element.parse_bool("visible", true)?,
            locked: element.parse_bool("locked", false)?,
        })
    }

    /// Returns the effective settings inside a group with the settings `parent`.
    pub fn inherit_from(self, parent: Self) -> Self {
        let (tint_channels, parent_channels): ([u8; 4], [u8; 4]) =
            (bytemuck::cast(self.tint), bytemuck::cast(parent.tint));
        let tint: [u8; 4] = std::array::from_fn(|channel| {
            ((u32::from(tint_channels[channel]) * u32::from(parent_channels[channel]) + 127) / 255) as u8
        });
        Self {
            opacity: self.opacity * parent.opacity,
            tint: bytemuck::cast(tint),
            offset: self.offset + parent.offset,
            parallax: [0, 1].map(|axis| self.parallax[axis] * parent.parallax[axis]),
            hidden: self.hidden || parent.hidden,
            locked: self.locked || parent.locked,
        }
    }

    pub fn apply_to(self, layer: &mut Layer) -> Result<(), limits::OutOfRange> {
        limits::check_range(Quantity::Offset, self.offset.to_array(), limits::OFFSET)?;
        limits::check_range(Quantity::ParallaxFactor, self.parallax, limits::OFFSET)?;
        layer.opacity = Opacity::try_from(self.opacity as f32)?;
        layer.tint = Some(self.tint).filter(|&tint| tint != Color::WHITE);
        layer.offset = self.offset.round().to_i32();
        layer.parallax = Parallax(self.parallax.into());
        (layer.hidden, layer.locked) = (self.hidden, self.locked);
        Ok(())
    }
}
