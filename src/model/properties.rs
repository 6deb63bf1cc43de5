//! Typed custom properties of maps, layers, tilesets, tiles, characters and objects.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};

use super::asset_path::{AssetPath, HasPaths};
use super::limits::MAX_NESTING;
use super::serde_helpers::{deserialize_fine_position, deserialize_non_nan, deserialize_unique_keys, is_default};
use super::value_error::ValueError;
use crate::bitmap::Color;
use crate::geometry::FinePoint;
use crate::message::record_serde_error;

/// Custom properties by name. The user's game defines their meaning.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Fields(#[serde(deserialize_with = "deserialize_depth_limited")] pub BTreeMap<String, Value>);

fn deserialize_depth_limited<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<String, Value>, D::Error> {
    fn nesting_depth(value: &Value) -> usize {
        match value {
            Value::List(values) => 1 + values.iter().map(nesting_depth).max().unwrap_or(0),
            Value::Record { fields, .. } => 1 + fields.0.values().map(nesting_depth).max().unwrap_or(0),
            _ => 0,
        }
    }

    let fields: BTreeMap<String, Value> = deserialize_unique_keys(deserializer)?;
    if fields.values().any(|value| nesting_depth(value) > MAX_NESTING) {
        return Err(serde::de::Error::custom(record_serde_error(ValueError::NestingTooDeep {
            max_depth: MAX_NESTING,
        })));
    }
    Ok(fields)
}

/// The value of a custom property.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum Value {
    /// A boolean.
    Flag(bool),
    /// An integer.
    Int(i64),
    /// A floating-point number other than NaN.
    Number(#[serde(deserialize_with = "deserialize_non_nan")] f64),
    /// A string.
    Text(String),
    /// A colour.
    Color(Color),
    /// A position on the map, in pixels.
    Point(#[serde(deserialize_with = "deserialize_fine_position")] FinePoint),
    /// A file path.
    File(AssetPath),
    /// A variant of a named enumeration.
    Choice {
        /// The name of the enumeration.
        kind: String,
        /// The selected variant.
        value: String,
    },
    /// A reference to an object on this map or another.
    Link {
        /// The map that contains the object, or `None` for this map.
        #[serde(default, skip_serializing_if = "is_default")]
        map: Option<AssetPath>,
        /// The object's `id`.
        object: String,
    },
    /// An ordered list of values.
    List(Vec<Value>),
    /// A nested set of properties.
    Record {
        /// The name of the record's type.
        #[serde(default, skip_serializing_if = "is_default")]
        kind: String,
        /// The record's members.
        fields: Fields,
    },
}

impl Value {
    /// Calls `visit` on this value, or recursively on the elements of a list or record.
    pub(crate) fn visit_leaves_mut(&mut self, visit: &mut dyn FnMut(&mut Self)) {
        match self {
            Self::List(values) => {
                for value in values.iter_mut() {
                    value.visit_leaves_mut(visit);
                }
            }
            Self::Record { fields, .. } => {
                for value in fields.0.values_mut() {
                    value.visit_leaves_mut(visit);
                }
            }
            _ => visit(self),
        }
    }
}

impl HasPaths for Fields {
    fn visit_paths_mut(&mut self, visit: &mut dyn FnMut(&mut AssetPath)) {
        for value in self.0.values_mut() {
            value.visit_paths_mut(visit);
        }
    }
}

impl HasPaths for Value {
    fn visit_paths_mut(&mut self, visit: &mut dyn FnMut(&mut AssetPath)) {
        self.visit_leaves_mut(&mut |value| {
            if let Self::File(path) | Self::Link { map: Some(path), .. } = value {
                visit(path);
            }
        });
    }
}
