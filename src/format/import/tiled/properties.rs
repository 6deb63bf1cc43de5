//! Imports custom properties. Tiled data that the model cannot represent is preserved in properties named `tiled:NAME`.

use super::extensions::{TYPED_FIELD_PREFIX, from_ron};
use super::syntax::element::{Element, ElementError};
use super::syntax::xml::write_xml;
use crate::bitmap::Color;
use crate::error::ImportValueType;
use crate::model::{AssetPath, Fields, Value};

/// The name prefix of a preserved attribute. A preserved element is stored as XML under `tiled:<TAG>`.
pub const PRESERVED_PREFIX: &str = "tiled:";

/// Default attribute values, which are not preserved. JSON files always include them.
const DEFAULT_ATTRIBUTES: [(&str, &str); 12] = [
    ("draworder", "topdown"),
    ("fillmode", "stretch"),
    ("mode", "normal"),
    ("objectalignment", "unspecified"),
    ("opacity", "1"),
    ("parallaxoriginx", "0"),
    ("parallaxoriginy", "0"),
    ("probability", "1"),
    ("tilerendersize", "tile"),
    ("visible", "1"),
    ("x", "0"),
    ("y", "0"),
];

/// Returns the custom properties of `element`, plus its attributes and children that are not in `handled_names`.
pub fn read_fields(element: &Element, handled_names: &[&str]) -> Result<Fields, ElementError> {
    let mut fields = read_properties(element)?;
    for (name, value) in &element.attributes {
        if !handled_names.contains(&&**name)
            && !value.is_empty()
            && !DEFAULT_ATTRIBUTES.contains(&(name, value))
            && !name.contains(':')
        {
            fields.0.insert(format!("{PRESERVED_PREFIX}{name}"), Value::Text(value.clone()));
        }
    }
    for child in
        element.children.iter().filter(|child| child.tag != "properties" && !handled_names.contains(&&*child.tag))
    {
        preserve_element(child, &mut fields);
    }
    Ok(fields)
}

/// Stores `child` as XML in `fields`, so that an export can restore it.
pub fn preserve_element(child: &Element, fields: &mut Fields) {
    let mut text = String::new();
    write_xml(&sort_attributes(child.clone()), None, &mut text);
    fields.0.insert(format!("{PRESERVED_PREFIX}<{}>", child.tag), Value::Text(text));
}

/// Sorts attributes recursively, as in JSON, so that both formats of a file import identically.
fn sort_attributes(mut element: Element) -> Element {
    element.attributes.sort();
    Element { children: element.children.into_iter().map(sort_attributes).collect(), ..element }
}

/// Returns the preserved attribute or element `name`.
pub fn get_preserved<'a>(fields: &'a Fields, name: &str) -> Option<&'a str> {
    if let Value::Text(text) = fields.0.get(&format!("{PRESERVED_PREFIX}{name}"))? { Some(text) } else { None }
}

fn read_properties(element: &Element) -> Result<Fields, ElementError> {
    let (mut fields, mut typed_fields) = (Fields::default(), Vec::new());
    for property in element.find_children("properties").flat_map(|properties| properties.find_children("property")) {
        let name = property.attribute_or_empty("name");
        match name.strip_prefix(TYPED_FIELD_PREFIX) {
            Some(field) => typed_fields.push((field.to_owned(), from_ron(property, name, get_value_text(property))?)),
            None => drop(
                fields.0.insert(name.to_owned(), parse_value(property).map_err(|error| error.with_parent(property))?),
            ),
        }
    }
    fields.0.extend(typed_fields);
    Ok(fields)
}

/// Returns the `value` attribute of `property`, or the element text, which Tiled uses for multiline strings.
fn get_value_text(property: &Element) -> &str {
    property.attribute("value").unwrap_or(&property.text)
}

fn parse_value(property: &Element) -> Result<Value, ElementError> {
    let (text, kind) = (get_value_text(property), property.attribute_or_empty("propertytype").to_owned());
    Ok(match property.attribute_or_empty("type") {
        "class" => Value::Record { kind, fields: read_properties(property)? },
        "list" => Value::List(property.find_children("item").map(parse_value).collect::<Result<_, _>>()?),
        _ if !kind.is_empty() => Value::Choice { kind, value: text.to_owned() },
        "bool" => Value::Flag(property.parse_bool("value", false)?),
        "int" => Value::Int(
            property.parse_attribute("value", ImportValueType::Integer, |text| text.parse().ok())?.unwrap_or(0),
        ),
        "float" => {
            let parse = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
            Value::Number(property.parse_attribute("value", ImportValueType::Number, parse)?.unwrap_or(0.0))
        }
        "color" => Value::Color(property.parse_color("value")?.unwrap_or(Color::CLEAR)),
        "file" if !text.is_empty() && !text.contains("://") => Value::File(AssetPath::from_portable(text)),
        "object" => {
            let object = Some(property.parse_id("value")?).filter(|&id| id != 0).map(|id| id.to_string());
            Value::Link { map: None, object: object.unwrap_or_default() }
        }
        _ => Value::Text(text.to_owned()),
    })
}
