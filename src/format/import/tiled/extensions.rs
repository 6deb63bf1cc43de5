//! Extension properties named `mapchip:NAME`, which store as RON the data that Tiled cannot represent.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::syntax::element::{Element, ElementError};
use crate::error::{FormatError, ImportLocation, TiledElementKind};
use crate::format::native::downcast_error;
use crate::message::capture_serde_error;
use crate::model::{Fields, NeighborMask, TileId, Value};

/// The name prefix of extension properties.
pub const EXTENSION_PREFIX: &str = "mapchip:";
/// The name prefix of a custom property whose type Tiled does not support.
pub const TYPED_FIELD_PREFIX: &str = "mapchip:field:";

/// The source of a tile in a repacked sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BakedTileSource {
    /// A tile that Tiled cannot slice from its original sheet.
    Tile(TileId),
    /// One variant of a terrain.
    Terrain(TileId),
    /// A terrain that is pinned to one neighbour mask.
    Pinned(TileId, NeighborMask),
    /// A value of a data layer.
    Number(u32),
    /// A character, or a later frame of an animation.
    Picture,
}

fn format_ron(value: &impl Serialize, depth: usize) -> String {
    let config = ron::ser::PrettyConfig::new().new_line("\n").indentor("").depth_limit(depth);
    // Serialization fails only for a non-Unicode path. The resulting empty text is reported when it is parsed.
    ron::Options::default().without_recursion_limit().to_string_pretty(value, config).unwrap_or_default()
}

pub fn to_ron(value: &impl Serialize) -> String {
    format_ron(value, 0)
}

/// Returns the name and RON text of each serialized field of the struct `value`, except `excluded_names`.
pub fn serialize_struct_fields(value: &impl Serialize, excluded_names: &[&str]) -> Vec<(String, String)> {
    let text = format_ron(value, 1);
    let members = text.lines().filter_map(|line| line.strip_suffix(',')?.split_once(": "));
    members.filter(|(name, _)| !excluded_names.contains(name)).map(|(name, text)| (name.into(), text.into())).collect()
}

pub fn from_ron<T: DeserializeOwned>(owner: &Element, name: &str, text: &str) -> Result<T, ElementError> {
    let (result, recorded_error) = capture_serde_error(|| ron::from_str(text));
    result.map_err(|error| {
        let kind = match error.code {
            ron::Error::Message(_) if let Some(kind) = recorded_error.as_deref().and_then(downcast_error) => kind,
            code => FormatError::Ron { reason: code.to_string() }.into(),
        };
        let property = ImportLocation::NamedElement { kind: TiledElementKind::Property, name: name.into() };
        owner.create_error(kind).with_context(property.into())
    })
}

fn into_ron_text(value: Value) -> String {
    match value {
        Value::Text(text) => text,
        Value::Flag(flag) => flag.to_string(),
        Value::Int(number) => number.to_string(),
        Value::Number(number) => format!("{number:?}"),
        _ => String::new(),
    }
}

/// Removes and parses the extension property `name` from `fields`, which were read from `owner`.
pub fn take_extension<T: DeserializeOwned>(
    owner: &Element,
    fields: &mut Fields,
    name: &str,
) -> Result<Option<T>, ElementError> {
    let name = format!("{EXTENSION_PREFIX}{name}");
    fields.0.remove(&name).map(|value| from_ron(owner, &name, &into_ron_text(value))).transpose()
}

/// Removes all remaining extension properties and deserializes them as the fields of a `T`, so new model fields need no
/// code here.
pub fn take_extensions_as_struct<T: DeserializeOwned>(owner: &Element, fields: &mut Fields) -> Result<T, ElementError> {
    let members = fields.0.extract_if(.., |name, _| name.starts_with(EXTENSION_PREFIX));
    let members: String = members
        .map(|(name, value)| format!("{}: {},", &name[EXTENSION_PREFIX.len()..], into_ron_text(value)))
        .collect();
    from_ron(owner, &format!("{EXTENSION_PREFIX}*"), &format!("({members})"))
}

/// Returns `true` if `element` has the extension property `name`, without parsing any property.
pub fn has_extension(element: &Element, name: &str) -> bool {
    element
        .find_grandchildren("properties")
        .iter()
        .any(|property| property.attribute_or_empty("name").strip_prefix(EXTENSION_PREFIX) == Some(name))
}
