//! The path and syntax of a Tiled output file, and shared formatting functions.

use super::json::serialize_json;
use crate::bitmap::Color;
use crate::error::ExportError;
use crate::format::import::tiled::syntax::element::Element;
use crate::format::import::tiled::syntax::xml::write_xml;
use crate::format::{Error, to_slash_path};
use crate::model::AssetPath;

/// The oldest Tiled format version that supports everything exported, except data preserved from an import.
pub const FORMAT_VERSION: &str = "1.8";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TiledSyntax {
    Xml,
    Json,
}

#[derive(Clone, Copy)]
pub struct TiledOutputFile<'a> {
    pub path: &'a AssetPath,
    pub syntax: TiledSyntax,
}

impl TiledOutputFile<'_> {
    /// Returns `target` relative to this file, with forward slashes.
    pub fn format_relative_path(self, target: &AssetPath) -> String {
        to_slash_path(&self.path.make_relative(target))
    }

    pub fn serialize_element(self, root: &Element) -> Result<Vec<u8>, Error> {
        let mut text = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
        match self.syntax {
            TiledSyntax::Xml => write_xml(root, Some(0), &mut text),
            TiledSyntax::Json => {
                text = serialize_json(root)
                    .map_err(|error| Error::new(self.path, ExportError::Serialization { cause: error.to_string() }))?
            }
        }
        Ok(text.into_bytes())
    }
}

pub fn format_color(color: Color) -> String {
    let rgb = color.with_alpha(255).to_string();
    if color.a == 255 { rgb } else { format!("#{:02x}{}", color.a, &rgb[1..]) }
}

pub fn create_image_element(source: &str, size: crate::geometry::PixelSize, color_key: Option<Color>) -> Element {
    let mut element = Element::new("image").with_attribute("source", source);
    if let Some(color_key) = color_key {
        element.set_attribute("trans", &format_color(color_key.with_alpha(255))[1..]);
    }
    element.with_attribute("width", size.width).with_attribute("height", size.height)
}
