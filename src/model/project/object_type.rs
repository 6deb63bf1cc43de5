//! User-defined object types, each with typed custom properties.

use serde::{Deserialize, Serialize};

use crate::bitmap::Color;
use crate::geometry::{FinePoint, PixelSize};
use crate::model::asset_path::{AssetPath, HasPaths};
use crate::model::map::object::{Object, Shape};
use crate::model::properties::Value;
use crate::model::serde_helpers::is_default;

/// The contents of `kinds.ron`. If two types have the same name, the first is used.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ObjectTypes(pub Vec<ObjectType>);

/// A user-defined object type.
#[derive(Clone, Debug, PartialEq)]
pub struct ObjectType {
    /// The name that its objects store in [`Object::kind`].
    pub name: String,
    /// The colour of its markers in the editor.
    pub color: Color,
    /// The shape of new objects.
    pub shape: ObjectTypeShape,
    /// The property definitions, in display order.
    pub fields: Vec<FieldDefinition>,
}

/// The shape of the objects of an [`ObjectType`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ObjectTypeShape {
    /// A rectangle.
    #[default]
    Area,
    /// A single point.
    Point,
    /// An open polyline.
    Route,
}

/// The definition of one custom property of an [`ObjectType`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FieldDefinition {
    /// The key in [`Object::fields`].
    pub name: String,
    /// The value type.
    pub holds: FieldType,
    /// The initial value for new objects. Default: [`FieldType::default_value`].
    #[serde(default, skip_serializing_if = "is_default")]
    pub default: Option<Value>,
}

/// The value type of a custom property.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum FieldType {
    /// A floating-point number.
    Number,
    /// An integer.
    Int,
    /// A string.
    Text,
    /// A boolean.
    Flag,
    /// One of these options.
    Choice(Vec<String>),
    /// A colour.
    Color,
    /// A position on the map.
    Point,
    /// A file path.
    File,
    /// A reference to an object.
    Link,
    /// A list of values of one type.
    List(Box<FieldType>),
}

impl FieldType {
    /// Returns the default value for the property `name` of `object`. A point defaults to the object's position, and a
    /// file to `map_path`, since a path cannot be empty.
    pub fn default_value(&self, name: &str, object: &Object, map_path: &AssetPath) -> Value {
        match self {
            Self::Number => Value::Number(0.0),
            Self::Int => Value::Int(0),
            Self::Text => Value::Text(String::new()),
            Self::Flag => Value::Flag(false),
            Self::Choice(options) => {
                Value::Choice { kind: name.into(), value: options.first().cloned().unwrap_or_default() }
            }
            Self::Color => Value::Color(Color::WHITE),
            Self::Point => Value::Point(object.at),
            Self::File => Value::File(map_path.clone()),
            Self::Link => Value::Link { map: None, object: String::new() },
            Self::List(_) => Value::List(Vec::new()),
        }
    }

    /// Returns `true` if `value` is valid for this type.
    pub fn accepts_value(&self, value: &Value) -> bool {
        match (self, value) {
            (Self::Choice(options), Value::Choice { value, .. }) => options.contains(value),
            (Self::List(element_type), Value::List(values)) => {
                values.iter().all(|value| element_type.accepts_value(value))
            }
            (Self::Number, Value::Number(_) | Value::Int(_))
            | (Self::Int, Value::Int(_))
            | (Self::Text, Value::Text(_))
            | (Self::Flag, Value::Flag(_))
            | (Self::Color, Value::Color(_))
            | (Self::Point, Value::Point(_))
            | (Self::File, Value::File(_))
            | (Self::Link, Value::Link { .. }) => true,
            _ => false,
        }
    }
}

impl ObjectTypes {
    /// The file name, in the directory of `project.ron`.
    pub const FILE_NAME: &str = "kinds.ron";

    /// Returns the first object type named `name`.
    pub fn get(&self, name: &str) -> Option<&ObjectType> {
        self.0.iter().find(|object_type| object_type.name == name)
    }

    /// Returns mutable references to all explicit default values.
    pub(crate) fn defaults_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.0.iter_mut().flat_map(|object_type| &mut object_type.fields).filter_map(|field| field.default.as_mut())
    }
}

impl ObjectType {
    /// Creates an object of this type, with no ID, in the cell of `tile_size` pixels at `origin` on the map at
    /// `map_path`.
    pub fn create_object(&self, origin: FinePoint, tile_size: PixelSize, map_path: &AssetPath) -> Object {
        let tile_size = tile_size.to_f64();
        let base = Object { kind: self.name.clone(), at: origin + tile_size / 2.0, ..Object::default() };
        let mut object = match self.shape {
            ObjectTypeShape::Area => Object { at: origin, size: tile_size, ..base },
            ObjectTypeShape::Point => Object { shape: Shape::Point, ..base },
            ObjectTypeShape::Route => {
                Object { shape: Shape::Route(vec![FinePoint::zero(), (tile_size.width, 0.0).into()]), ..base }
            }
        };
        self.add_missing_fields(&mut object, map_path);
        object
    }

    /// Adds the properties that `object`, on the map at `map_path`, lacks. Returns `true` if any were added. Existing
    /// properties are kept, even if this type no longer defines them.
    pub fn add_missing_fields(&self, object: &mut Object, map_path: &AssetPath) -> bool {
        let original_count = object.fields.0.len();
        for FieldDefinition { name, holds, default } in &self.fields {
            let value = default.clone().filter(|value| holds.accepts_value(value));
            let value = value.unwrap_or_else(|| holds.default_value(name, object, map_path));
            object.fields.0.entry(name.clone()).or_insert(value);
        }
        object.fields.0.len() > original_count
    }
}

impl HasPaths for ObjectTypes {
    fn visit_paths_mut(&mut self, visit: &mut dyn FnMut(&mut AssetPath)) {
        for value in self.defaults_mut() {
            value.visit_paths_mut(visit);
        }
    }
}
