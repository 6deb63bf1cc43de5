//! Parses a Tiled file in either format into an element tree.

use super::element::Element;
use super::json::{JsonObject, from_json};
use super::xml::parse_xml;
use crate::error::{Error, FormatError, ImportError, TiledElementKind};
use crate::format::import::json::parse_lenient_json;
use crate::model::AssetPath;

/// Parses `text`, detecting XML or JSON from the contents, since Tiled accepts either under several extensions.
pub fn parse_document(path: &AssetPath, text: &str) -> Result<Element, Error> {
    let root = if text.trim_start().starts_with('<') {
        parse_xml(text)
    } else {
        let parse_json = |text: &str| {
            let members: JsonObject<'_> = serde_json::from_str(text)?;
            Ok((!members.contains_key("tilesetId")).then(|| from_json(text, members)))
        };
        parse_lenient_json(path, text, parse_json)?.ok_or_else(|| Error::new(path, FormatError::RpgMakerMap))?
    };
    root.map_err(|error| error.into_file_error(path, text).or_merge_conflict(text))
}

/// Parses `text` as [`parse_document`] does, and returns an error if the root element is not of the `expected` kind.
pub fn parse_with_root_kind(expected: TiledElementKind, path: &AssetPath, text: &str) -> Result<Element, Error> {
    let root = parse_document(path, text)?;
    if root.kind() == expected {
        Ok(root)
    } else {
        Err(Error::new(path, ImportError::UnexpectedRootElement { expected }))
    }
}
