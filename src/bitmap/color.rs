//! Straight-alpha colours for storage, and premultiplied colours for rendering.

use std::fmt;
use std::str::FromStr;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use crate::message::{Quoted, define_messages, record_serde_error};

/// An sRGB colour with straight alpha, written `#rrggbb` or `#rrggbbaa`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
#[repr(C)]
pub struct Color {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// Alpha: 255 is opaque.
    pub a: u8,
}

impl Color {
    /// Fully transparent black.
    pub const CLEAR: Self = Self::rgba(0, 0, 0, 0);
    /// Opaque white, the identity tint.
    pub const WHITE: Self = Self::rgb(255, 255, 255);

    /// Creates an opaque colour.
    pub const fn rgb(r: u8, g: u8, b: u8) -> Self {
        Self { r, g, b, a: 255 }
    }

    /// Creates a colour with straight alpha `a`.
    pub const fn rgba(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self { r, g, b, a }
    }

    /// Returns the colour with its alpha replaced by `a`.
    pub const fn with_alpha(self, a: u8) -> Self {
        Self { a, ..self }
    }

    /// Returns `true` if the red, green and blue channels equal those of `key`. Alpha is ignored.
    #[inline(always)]
    pub(crate) fn is_keyed_by(self, key: Option<Self>) -> bool {
        let rgb = |color: Self| bytemuck::cast::<_, u32>(color.with_alpha(0));
        key.is_some_and(|key| rgb(key) == rgb(self))
    }

    /// Applies the colour key: returns [`Self::CLEAR`] if the colour matches `key` or is fully transparent, otherwise
    /// `self`.
    #[inline(always)]
    pub fn keyed(self, key: Option<Self>) -> Self {
        if self.a == 0 || self.is_keyed_by(key) { Self::CLEAR } else { self }
    }

    /// Converts to premultiplied alpha.
    #[inline(always)]
    pub fn to_premultiplied(self) -> Premultiplied {
        Premultiplied(u32::from_le_bytes([self.r, self.g, self.b, 255])).multiply_alpha(self.a)
    }
}

define_messages! {
    /// The error for a string that is not `#rrggbb` or `#rrggbbaa`.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum ParseColorError {
        InvalidFormat { text: Quoted } => "{text} is not a colour; write \"#rrggbb\" or \"#rrggbbaa\"",
    }
}

impl std::error::Error for ParseColorError {}

impl FromStr for Color {
    type Err = ParseColorError;

    fn from_str(text: &str) -> Result<Self, ParseColorError> {
        let digits = text.strip_prefix('#').filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
        let rgba = match digits.map(|digits| (digits.len(), u32::from_str_radix(digits, 16))) {
            Some((6, Ok(rgb))) => rgb << 8 | 0xff,
            Some((8, Ok(rgba))) => rgba,
            _ => return Err(ParseColorError::InvalidFormat { text: text.into() }),
        };
        Ok(bytemuck::cast(rgba.to_be_bytes()))
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.r, self.g, self.b)?;
        if self.a == 255 { Ok(()) } else { write!(f, "{:02x}", self.a) }
    }
}

impl fmt::Debug for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl TryFrom<String> for Color {
    type Error = ParseColorError;

    fn try_from(text: String) -> Result<Self, ParseColorError> {
        text.parse().map_err(record_serde_error)
    }
}

impl From<Color> for String {
    fn from(color: Color) -> Self {
        color.to_string()
    }
}

/// A pixel whose colour is already multiplied by its alpha. Red is the lowest byte and alpha the highest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Premultiplied(u32);

/// Selects two channels for processing in one `u32` operation. Products fit in 16 bits, so they cannot overflow into
/// each other.
const CHANNEL_PAIR_MASK: u32 = 0x00ff_00ff;

// These are inlined so that they vectorise inside the renderer's loops.
impl Premultiplied {
    /// Fully transparent black.
    pub const CLEAR: Self = Self(0);
    /// Opaque white, the identity tint.
    pub const WHITE: Self = Self(u32::MAX);

    /// Returns the alpha channel: 255 is opaque.
    #[inline(always)]
    pub fn alpha(self) -> u8 {
        (self.0 >> 24) as u8
    }

    /// Multiplies every channel by `factor / 255`, rounding to nearest.
    #[inline(always)]
    pub(crate) fn multiply_alpha(self, factor: u8) -> Self {
        let scale = |pair: u32| {
            let product = pair * u32::from(factor) + 0x0080_0080;
            (product + (product >> 8 & CHANNEL_PAIR_MASK)) >> 8 & CHANNEL_PAIR_MASK
        };
        Self(scale(self.0 & CHANNEL_PAIR_MASK) | scale(self.0 >> 8 & CHANNEL_PAIR_MASK) << 8)
    }

    /// Multiplies each channel by the corresponding channel of `tint`.
    #[inline(always)]
    pub(crate) fn multiply_tint(self, tint: Self) -> Self {
        let channel = |shift: u32| {
            let product = (self.0 >> shift & 0xff) * (tint.0 >> shift & 0xff) + 0x80;
            (product + (product >> 8)) >> 8 << shift
        };
        Self(channel(0) | channel(8) | channel(16) | channel(24))
    }

    /// Returns the per-channel mean of four pixels.
    #[inline(always)]
    pub fn average(pixels: [Self; 4]) -> Self {
        let average_pair = |shift: u32| {
            (pixels.iter().fold(0x0002_0002, |sum, pixel| sum + (pixel.0 >> shift & CHANNEL_PAIR_MASK)) >> 2
                & CHANNEL_PAIR_MASK)
                << shift
        };
        Self(average_pair(0) | average_pair(8))
    }

    /// Composites `self` onto `destination` with source-over blending.
    #[inline(always)]
    pub fn blend_over(self, destination: Self) -> Self {
        Self(self.0.wrapping_add(destination.multiply_alpha(255 - self.alpha()).0))
    }

    /// Converts to straight alpha.
    pub fn straight(self) -> Color {
        let [r, g, b, a] = self.0.to_le_bytes();
        if a == 0 || a == 255 {
            return Color { r, g, b, a };
        }
        let unpremultiply = |channel: u8| ((u32::from(channel) * 255 + u32::from(a) / 2) / u32::from(a)).min(255) as u8;
        Color::rgba(unpremultiply(r), unpremultiply(g), unpremultiply(b), a)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn color_parses_case_insensitively_and_formats_lowercase() {
        assert_eq!("#A0b1C2".parse::<Color>().unwrap().to_string(), "#a0b1c2");
        assert_eq!("#01020304".parse::<Color>().unwrap(), Color::rgba(1, 2, 3, 4));
        for invalid in ["", "#", "a0b1c2", "#abc", "#+12345", "#ああ"] {
            assert!(invalid.parse::<Color>().is_err(), "{invalid}");
        }
    }

    #[test]
    fn premultiplication_rounds_to_nearest_and_round_trips() {
        for (value, alpha) in (0..=255).flat_map(|value| (0..=255).map(move |alpha| (value, alpha))) {
            let expected = (f64::from(value) * f64::from(alpha) / 255.0).round() as u8;
            let pixel = Color::rgba(value, value, value, alpha).to_premultiplied();
            assert_eq!(pixel.0.to_le_bytes(), [expected, expected, expected, alpha]);
            assert_eq!(
                Color::rgb(value, value, value)
                    .to_premultiplied()
                    .multiply_tint(Premultiplied::WHITE.multiply_alpha(alpha)),
                pixel
            );
            assert_eq!(pixel.straight().to_premultiplied(), pixel);
        }
    }
}
