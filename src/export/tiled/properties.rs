//! Writes custom properties, and `mapchip:` properties for data that Tiled cannot represent. Paths must already be
//! relative.

use serde::Serialize;

use super::file::{TiledSyntax, format_color};
use crate::format::import::tiled::extensions::{EXTENSION_PREFIX, TYPED_FIELD_PREFIX, serialize_struct_fields, to_ron};
use crate::format::import::tiled::layers::groups::GROUPS_PROPERTY;
use crate::format::import::tiled::properties::PRESERVED_PREFIX;
use crate::format::import::tiled::syntax::element::Element;
use crate::format::import::tiled::syntax::xml::{is_valid_xml_name, is_xml_char, parse_xml};
use crate::format::to_slash_path;
use crate::model::{Fields, Value};

fn add_property(owner: &mut Element, property: Element) {
    if owner.children.first().is_none_or(|first| first.tag != "properties") {
        owner.children.insert(0, Element::new("properties"));
    }
    owner.children[0].children.push(property);
}

fn add_string_property(owner: &mut Element, name: String, text: String) {
    // RON allows characters that XML does not, so they are written as RON escapes.
    let escape_char = |ch: char| if is_xml_char(ch) { ch.into() } else { ch.escape_unicode().to_string() };
    let text = if text.chars().all(is_xml_char) { text } else { text.chars().map(escape_char).collect() };
    add_property(owner, Element::new("property").with_attribute("name", name).with_attribute("value", text));
}

pub fn add_extension_property(owner: &mut Element, name: &str, value: &impl Serialize) {
    add_string_property(owner, format!("{EXTENSION_PREFIX}{name}"), to_ron(value));
}

/// Adds a `mapchip:` property for each serialized field of the struct `value`, except `native_fields`.
pub fn add_struct_properties(owner: &mut Element, value: &impl Serialize, native_fields: &[&str]) {
    for (name, text) in serialize_struct_fields(value, native_fields) {
        add_string_property(owner, format!("{EXTENSION_PREFIX}{name}"), text);
    }
}

/// Adds `fields` as properties. Attributes and child elements that the importer preserved as fields are restored.
pub fn add_custom_properties(owner: &mut Element, fields: &Fields, syntax: TiledSyntax) {
    for (name, value) in &fields.0 {
        if name == GROUPS_PROPERTY || restore_preserved_node(owner, name, value) {
            continue;
        }
        let native_property = to_property_element("property", value).filter(|_| !name.starts_with(EXTENSION_PREFIX));
        if native_property.is_none() || !is_lossless(value, syntax) {
            add_string_property(owner, format!("{TYPED_FIELD_PREFIX}{name}"), to_ron(value));
        }
        if let Some(property) = native_property {
            add_property(owner, insert_name_attribute(property, name));
        }
    }
}

fn restore_preserved_node(owner: &mut Element, name: &str, value: &Value) -> bool {
    let (Some(name), Value::Text(text)) = (name.strip_prefix(PRESERVED_PREFIX), value) else { return false };
    if name.starts_with('<') {
        return parse_xml(text).map(|child| owner.children.push(child)).is_ok();
    }
    if is_valid_xml_name(name) && owner.attribute(name).is_none() {
        owner.set_attribute(name, text);
    }
    is_valid_xml_name(name)
}

fn insert_name_attribute(mut property: Element, name: &str) -> Element {
    property.attributes.insert(0, ("name".into(), name.into()));
    property
}

/// Parses `id` as a Tiled object id. Returns `None` unless it is a canonical decimal in `1..2^30`.
pub fn parse_numeric_id(id: &str) -> Option<u32> {
    id.parse().ok().filter(|&number: &u32| (1..1 << 30).contains(&number) && number.to_string() == id)
}

/// Converts `value` to the closest Tiled property type, or returns `None` if there is no equivalent.
fn to_property_element(tag: &str, value: &Value) -> Option<Element> {
    let create_typed_element = |kind: &str| Element::new(tag).with_attribute("type", kind);
    Some(match value {
        Value::Text(text) => Element::new(tag).with_attribute("value", text),
        Value::Flag(flag) => create_typed_element("bool").with_attribute("value", flag),
        Value::Int(number) => create_typed_element("int").with_attribute("value", number),
        Value::Number(number) if number.is_finite() => {
            create_typed_element("float").with_attribute("value", format!("{number:?}"))
        }
        Value::Color(color) if color.a == 255 => {
            create_typed_element("color").with_attribute("value", format!("#ff{}", &format_color(*color)[1..]))
        }
        Value::Color(color) if *color == crate::bitmap::Color::CLEAR => {
            create_typed_element("color").with_attribute("value", "")
        }
        Value::Color(color) => create_typed_element("color").with_attribute("value", format_color(*color)),
        Value::File(path) => create_typed_element("file").with_attribute("value", to_slash_path(path)),
        Value::Choice { kind, value } => {
            let is_number = value.parse::<i32>().is_ok_and(|number| number.to_string() == *value);
            create_typed_element(if is_number { "int" } else { "string" })
                .with_attribute("propertytype", kind)
                .with_attribute("value", value)
        }
        Value::Link { map: None, object } => create_typed_element("object")
            .with_attribute("value", if object.is_empty() { 0 } else { parse_numeric_id(object)? }),
        Value::List(items) => create_typed_element("list")
            .with_children(items.iter().map(|item| to_property_element("item", item)).collect::<Option<Vec<_>>>()?),
        Value::Record { kind, fields } => {
            let members = fields
                .0
                .iter()
                .map(|(name, value)| Some(insert_name_attribute(to_property_element("property", value)?, name)));
            let members = Element::new("properties").with_children(members.collect::<Option<Vec<_>>>()?);
            create_typed_element("class").with_attribute("propertytype", kind).with_children([members])
        }
        Value::Number(_) | Value::Point(_) | Value::Link { .. } => return None,
    })
}

/// Returns `true` if the result of [`to_property_element`] imports as exactly `value`.
fn is_lossless(value: &Value, syntax: TiledSyntax) -> bool {
    // In JSON, the members of a class have only JSON's own types.
    let is_json_native = |value: &Value| match value {
        Value::Record { kind, .. } => kind.is_empty(),
        Value::Color(_) | Value::File(_) | Value::Choice { .. } | Value::Link { .. } => false,
        _ => true,
    };
    match value {
        Value::Text(text) => syntax == TiledSyntax::Json || text.chars().all(is_xml_char),
        Value::Choice { kind, .. } => !kind.is_empty(),
        Value::List(items) => items.iter().all(|item| is_lossless(item, syntax)),
        Value::Record { fields, .. } => fields
            .0
            .values()
            .all(|member| is_lossless(member, syntax) && (syntax == TiledSyntax::Xml || is_json_native(member))),
        _ => true,
    }
}
