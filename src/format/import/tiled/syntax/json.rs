//! Converts Tiled's JSON to the element tree of the equivalent XML.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::element::{Element, ElementError};
use crate::error::{ImportError, ImportValueType};
use crate::model::limits::{self, MAX_NESTING, Quantity};

/// A JSON object whose values are slices of the source text, which gives errors a position and leaves layer data
/// unparsed.
pub type JsonObject<'a> = BTreeMap<String, &'a RawValue>;

/// The maximum number of characters of a value that an error message shows.
const MAX_EXCERPT_CHARS: usize = 24;

/// For each JSON array: its key, the XML wrapper tag (empty if none) and the item tag.
pub const LIST_MAPPINGS: [(&str, &str, &str); 10] = [
    ("tilesets", "", "tileset"),
    ("tiles", "", "tile"),
    ("objects", "", "object"),
    ("colors", "", "wangcolor"),
    ("cornercolors", "", "wangcornercolor"),
    ("edgecolors", "", "wangedgecolor"),
    ("wangtiles", "", "wangtile"),
    ("animation", "animation", "frame"),
    ("wangsets", "wangsets", "wangset"),
    ("terrains", "terraintypes", "terrain"),
];

/// The keys that are attributes of an `<image>` in XML.
pub const IMAGE_KEYS: [(&str, &str); 4] =
    [("image", "source"), ("transparentcolor", "trans"), ("imagewidth", "width"), ("imageheight", "height")];

/// Converts `members`, the root object of `text`, to an element.
pub fn from_json(text: &str, mut members: JsonObject<'_>) -> Result<Element, ElementError> {
    let tag = match members.remove("type").map(scalar_to_string).as_deref() {
        _ if members.contains_key("layers") => "map",
        _ if members.contains_key("object") => "template",
        Some("map") => "map",
        Some("tileset") => "tileset",
        _ if members.contains_key("tilewidth") => "tileset",
        _ => "",
    };
    JsonConverter { text, depth: 0 }.convert_element(Element::new(tag), members)
}

fn scalar_to_string(value: &RawValue) -> String {
    let unquoted = value.get().starts_with('"').then(|| serde_json::from_str(value.get()).ok());
    unquoted.flatten().unwrap_or_else(|| value.get().to_owned())
}

#[derive(Clone, Copy)]
struct JsonConverter<'a> {
    text: &'a str,
    depth: usize,
}

impl<'a> JsonConverter<'a> {
    fn byte_offset(self, value: &RawValue) -> usize {
        value.get().as_ptr().addr().saturating_sub(self.text.as_ptr().addr())
    }

    fn parse_value<T: Deserialize<'a>>(
        self,
        value: &'a RawValue,
        expected: ImportValueType,
    ) -> Result<T, ElementError> {
        limits::check_range(Quantity::NestingDepth, [self.depth as f64], 0..=MAX_NESTING as i32 - 1)
            .map_err(|error| ElementError::new(self.byte_offset(value), error))?;
        serde_json::from_str(value.get()).map_err(|_| {
            let found = value.get().chars().take_while(|ch| !ch.is_control()).take(MAX_EXCERPT_CHARS).collect();
            ElementError::new(self.byte_offset(value), ImportError::JsonTypeMismatch { expected, found })
        })
    }

    fn parse_array(self, value: &'a RawValue) -> Result<Vec<&'a RawValue>, ElementError> {
        self.parse_value(value, ImportValueType::Array)
    }

    fn parse_object(self, value: &'a RawValue) -> Result<JsonObject<'a>, ElementError> {
        self.parse_value(value, ImportValueType::Object)
    }

    fn increment_depth(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }

    fn convert_child(self, tag: &str, value: &'a RawValue) -> Result<Element, ElementError> {
        let mut members = self.parse_object(value)?;
        let tag = match tag {
            "layer" => members
                .remove("type")
                .map(scalar_to_string)
                .filter(|kind| kind != "tilelayer")
                .unwrap_or("layer".into()),
            "objectgroup" => members.remove("type").map_or(tag, |_| tag).to_owned(),
            _ => tag.to_owned(),
        };
        self.increment_depth()
            .convert_element(Element { tag, byte_offset: self.byte_offset(value), ..Element::default() }, members)
    }

    fn convert_children(self, tag: &str, list: &'a RawValue) -> Result<Vec<Element>, ElementError> {
        // Before Tiled 1.2, tiles are an object keyed by ID.
        if tag == "tile" && list.get().starts_with('{') {
            return self
                .parse_object(list)?
                .into_iter()
                .map(|(id, tile)| Ok(self.convert_child(tag, tile)?.with_attribute("id", id)))
                .collect();
        }
        self.parse_array(list)?.into_iter().map(|item| self.convert_child(tag, item)).collect()
    }

    fn convert_element(self, mut element: Element, mut members: JsonObject<'a>) -> Result<Element, ElementError> {
        members.retain(|_, value| value.get() != "null");
        let mut image = Element { byte_offset: element.byte_offset, ..Element::new("image") };
        for (key, name) in IMAGE_KEYS {
            if let Some(value) = members.remove(key) {
                image.set_attribute(name, scalar_to_string(value));
            }
        }
        element.children.extend(image.attribute("source").is_some().then_some(image));
        if element.tag == "layer" {
            element.children.push(self.convert_layer_data(element.byte_offset, &mut members)?);
        }
        let (types, tile_types) = (members.remove("propertytypes"), members.remove("tilepropertytypes"));
        for (key, value) in members {
            let wrap_children = |tag: &str, children: Vec<Element>| Element::new(tag).with_children(children);
            match (key.as_str(), LIST_MAPPINGS.iter().find(|list| list.0 == key)) {
                (_, Some((_, "", tag))) => element.children.extend(self.convert_children(tag, value)?),
                (_, Some((_, wrapper, tag))) => {
                    element.children.push(wrap_children(wrapper, self.convert_children(tag, value)?))
                }
                ("layers", _) => element.children.extend(self.convert_children("layer", value)?),
                ("properties", _) => element.children.push(self.convert_properties(value, types)?),
                ("tileproperties", _) => {
                    let types = tile_types.map(|types| self.parse_object(types)).transpose()?.unwrap_or_default();
                    for (id, properties) in self.parse_object(value)? {
                        let properties = self.convert_properties(properties, types.get(&id).copied())?;
                        element.children.push(wrap_children("tile", vec![properties]).with_attribute("id", id));
                    }
                }
                ("polygon" | "polyline", _) => {
                    let points = self.convert_children("point", value)?;
                    let pairs: Vec<_> = points
                        .iter()
                        .map(|point| format!("{},{}", point.attribute_or_empty("x"), point.attribute_or_empty("y")))
                        .collect();
                    let outline = Element { byte_offset: self.byte_offset(value), ..Element::new(&key) };
                    element.children.push(outline.with_attribute("points", pairs.join(" ")));
                }
                ("ellipse" | "point" | "capsule", _) => {
                    element.children.extend((value.get() == "true").then(|| Element::new(&key)))
                }
                ("text", _) if element.tag == "text" => element.text = scalar_to_string(value),
                ("data", _) if element.tag == "chunk" => element.text = extract_cell_text(value),
                ("wangid" | "terrain", _) => {
                    let numbers: Vec<_> = self.parse_array(value)?.into_iter().map(RawValue::get).collect();
                    element.set_attribute(&key, numbers.join(",").replace("-1", ""));
                }
                _ if value.get().starts_with('{') => element.children.push(self.convert_child(&key, value)?),
                _ => element.attributes.push(match value.get() {
                    "true" => (key, "1".into()),
                    "false" => (key, "0".into()),
                    _ => (key, scalar_to_string(value)),
                }),
            }
        }
        Ok(element)
    }

    fn convert_layer_data(self, start: usize, members: &mut JsonObject<'a>) -> Result<Element, ElementError> {
        let mut data = Element { byte_offset: start, ..Element::new("data") }.with_attribute("encoding", "csv");
        for key in ["encoding", "compression"] {
            if let Some(value) = members.remove(key) {
                data.set_attribute(key, scalar_to_string(value));
            }
        }
        if let Some(value) = members.remove("data") {
            (data.byte_offset, data.text) = (self.byte_offset(value), extract_cell_text(value));
        }
        data.children =
            members.remove("chunks").map_or(Ok(Vec::new()), |chunks| self.convert_children("chunk", chunks))?;
        Ok(data)
    }

    /// Converts an array of typed properties, or an object: the members of a class, or any properties before Tiled 1.2.
    fn convert_properties(self, value: &'a RawValue, types: Option<&'a RawValue>) -> Result<Element, ElementError> {
        let properties: Result<Vec<_>, ElementError> = if value.get().starts_with('{') {
            let types = types.map(|types| self.parse_object(types)).transpose()?.unwrap_or_default();
            let convert_member = |(name, value): (String, &'a RawValue)| {
                let mut property = Element::new("property").with_attribute("name", &name);
                if let Some(kind) = types.get(&name) {
                    property.set_attribute("type", scalar_to_string(kind));
                }
                self.increment_depth().set_property_value(property, value)
            };
            self.parse_object(value)?.into_iter().map(convert_member).collect()
        } else {
            self.parse_array(value)?
                .into_iter()
                .map(|item| self.increment_depth().convert_typed_property("property", item))
                .collect()
        };
        Ok(Element::new("properties").with_children(properties?))
    }

    fn convert_typed_property(self, tag: &str, item: &'a RawValue) -> Result<Element, ElementError> {
        if !item.get().starts_with('{') {
            return self.set_property_value(Element::new(tag), item);
        }
        let mut members = self.parse_object(item)?;
        let value = members.remove("value");
        let mut property = Element::new(tag);
        property.attributes.extend(members.into_iter().map(|(key, value)| (key, scalar_to_string(value))));
        value.map_or(Ok(property.clone()), |value| self.set_property_value(property, value))
    }

    fn set_property_value(self, mut property: Element, value: &'a RawValue) -> Result<Element, ElementError> {
        property.byte_offset = self.byte_offset(value);
        let kind = match value.get().bytes().next() {
            Some(b'{') => "class",
            Some(b'[') => "list",
            Some(b't' | b'f') => "bool",
            Some(b'"' | b'n') => "string",
            _ if value.get().parse::<i64>().is_ok() => "int",
            _ => "float",
        };
        if property.attribute("type").is_none() {
            property.set_attribute("type", kind);
        }
        match kind {
            "class" => property.children.push(self.convert_properties(value, None)?),
            "list" => {
                let items = self
                    .parse_array(value)?
                    .into_iter()
                    .map(|item| self.increment_depth().convert_typed_property("item", item));
                property.children = items.collect::<Result<_, _>>()?;
            }
            _ if value.get() == "null" => {}
            _ => property.set_attribute("value", scalar_to_string(value)),
        }
        Ok(property)
    }
}

/// Returns layer data as text. An array of GIDs is CSV once its brackets are removed.
fn extract_cell_text(value: &RawValue) -> String {
    let numbers = value.get().strip_circumfix('[', ']');
    numbers.map_or_else(|| scalar_to_string(value), str::to_owned)
}
