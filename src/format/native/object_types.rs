//! Serialization of object types in `kinds.ron`.

use serde::{Deserialize, Serialize};

use super::serialization::{
    FORMAT_VERSION, parse_ron, relativize_paths, resolve_paths, serialize_file, serialize_inline_items,
    serialize_sections,
};
use crate::bitmap::Color;
use crate::error::Error;
use crate::model::serde_helpers::is_default;
use crate::model::{AssetPath, FieldDefinition, ObjectType, ObjectTypeShape, ObjectTypes};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Kinds", deny_unknown_fields)]
struct ObjectTypesFile {
    version: u64,
    #[serde(default, serialize_with = "serialize_sections")]
    kinds: Vec<ObjectTypeRecord>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Kind", deny_unknown_fields)]
struct ObjectTypeRecord {
    name: String,
    color: Color,
    #[serde(default, skip_serializing_if = "is_default")]
    shape: ObjectTypeShape,
    #[serde(default, serialize_with = "serialize_inline_items", skip_serializing_if = "is_default")]
    fields: Vec<FieldDefinition>,
}

pub fn read_object_types(path: &AssetPath, text: &str) -> Result<ObjectTypes, Error> {
    let ObjectTypesFile { version: _, kinds: object_types } = parse_ron(path, "Kinds", text)?;
    let object_types = object_types.into_iter().map(|ObjectTypeRecord { name, color, shape, fields }| ObjectType {
        name,
        color,
        shape,
        fields,
    });
    Ok(resolve_paths(path, ObjectTypes(object_types.collect())))
}

pub fn object_types_to_ron(path: &AssetPath, object_types: &ObjectTypes) -> Result<String, Error> {
    let object_types = relativize_paths(path, object_types).0.into_iter();
    let object_types = object_types
        .map(|ObjectType { name, color, shape, fields }| ObjectTypeRecord { name, color, shape, fields })
        .collect();
    serialize_file(path, "Kinds", &ObjectTypesFile { version: FORMAT_VERSION, kinds: object_types })
}
