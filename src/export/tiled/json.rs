//! Serializes an element tree in Tiled's JSON format.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::format::import::tiled::syntax::element::Element;
use crate::format::import::tiled::syntax::json::{IMAGE_KEYS, LIST_MAPPINGS};

const STRING_ATTRIBUTES: [&str; 7] = ["name", "type", "class", "source", "version", "fontfamily", "propertytype"];
const BOOLEAN_ATTRIBUTES: [&str; 16] = [
    "visible",
    "locked",
    "infinite",
    "repeatx",
    "repeaty",
    "wrap",
    "bold",
    "italic",
    "underline",
    "strikeout",
    "kerning",
    "hflip",
    "vflip",
    "dflip",
    "rotate",
    "preferuntransformed",
];

#[derive(Serialize)]
#[serde(untagged)]
enum Json {
    Plain(Value),
    /// A layer's gids as raw JSON, which preserves one row per line.
    Cells(Box<RawValue>),
    List(Vec<Json>),
    Object(BTreeMap<String, Json>),
}

pub fn serialize_json(root: &Element) -> serde_json::Result<String> {
    let root = convert_element(root, &[("type", json!(root.tag))])?;
    Ok(serde_json::to_string_pretty(&root)? + "\n")
}

fn parse_number(text: &str) -> Option<Value> {
    text.parse().ok().map(Value::Number)
}

fn convert_attribute(name: &str, text: &str) -> Value {
    match name {
        "wangid" | "terrain" if text.contains(',') => {
            text.split(',').map(|id| parse_number(id).unwrap_or(json!(-1))).collect()
        }
        _ if STRING_ATTRIBUTES.contains(&name) => json!(text),
        _ if BOOLEAN_ATTRIBUTES.contains(&name) => json!(text == "1" || text == "true"),
        _ => parse_number(text).unwrap_or_else(|| json!(text)),
    }
}

/// Converts `element` to a JSON object. `defaults` are the values that XML omits and JSON requires.
fn convert_element(element: &Element, defaults: &[(&str, Value)]) -> serde_json::Result<Json> {
    let defaults = defaults.iter().map(|(name, value)| ((*name).to_owned(), value.clone()));
    let attributes = element.attributes.iter().map(|(name, text)| (name.clone(), convert_attribute(name, text)));
    let mut members: BTreeMap<_, _> =
        defaults.chain(attributes).map(|(name, value)| (name, Json::Plain(value))).collect();
    let array_keys: &[&str] = match &*element.tag {
        "map" => &["layers", "tilesets"],
        "objectgroup" => &["objects"],
        _ => &[],
    };
    members.extend(array_keys.iter().map(|&key| (key.to_owned(), Json::List(Vec::new()))));
    if element.tag == "text" {
        members.insert("text".into(), Json::Plain(json!(element.text)));
    }
    for child in &element.children {
        add_child(&element.tag, child, &mut members)?;
    }
    Ok(Json::Object(members))
}

fn add_child(parent: &str, child: &Element, members: &mut BTreeMap<String, Json>) -> serde_json::Result<()> {
    let tag = &*child.tag;
    let list =
        LIST_MAPPINGS.into_iter().find(|&(_, wrapper, item)| tag == if wrapper.is_empty() { item } else { wrapper });
    let convert_layer = |kind: &str| {
        convert_element(
            child,
            &[("type", json!(kind)), ("opacity", json!(1)), ("visible", json!(true)), ("x", json!(0)), ("y", json!(0))],
        )
    };
    let (key, value, is_item) = match (tag, list) {
        ("object", _) => {
            let (string_defaults, number_defaults) = (
                ["name", "type"].map(|key| (key, json!(""))),
                ["width", "height", "rotation"].map(|key| (key, json!(0))),
            );
            (
                "objects",
                convert_element(
                    child,
                    &[&string_defaults[..], &number_defaults, &[("visible", json!(true))]].concat(),
                )?,
                true,
            )
        }
        (_, Some((key, "", _))) => (key, convert_element(child, &[])?, true),
        (_, Some((key, ..))) => (
            key,
            Json::List(child.children.iter().map(|item| convert_element(item, &[])).collect::<Result<_, _>>()?),
            false,
        ),
        ("objectgroup", _) if parent == "tile" => (tag, convert_layer(tag)?, false),
        ("layer", _) => ("layers", convert_layer("tilelayer")?, true),
        ("objectgroup" | "imagelayer" | "group", _) => ("layers", convert_layer(tag)?, true),
        ("data", _) => (tag, Json::Cells(RawValue::from_string(format!("[{}]", child.text))?), false),
        ("properties", _) => (tag, Json::Plain(child.children.iter().map(convert_property).collect()), false),
        ("ellipse" | "point" | "capsule", _) => (tag, Json::Plain(json!(true)), false),
        ("polygon" | "polyline", _) => {
            let pairs = child.attribute_or_empty("points").split_whitespace().filter_map(|pair| pair.split_once(','));
            (tag, Json::Plain(pairs.map(|(x, y)| json!({"x": parse_number(x), "y": parse_number(y)})).collect()), false)
        }
        ("image", _) => {
            for (key, name, text) in
                IMAGE_KEYS.into_iter().filter_map(|(key, name)| Some((key, name, child.attribute(name)?)))
            {
                let value = if name == "trans" { json!(format!("#{text}")) } else { convert_attribute(name, text) };
                members.insert(key.to_owned(), Json::Plain(value));
            }
            return Ok(());
        }
        _ => (tag, convert_element(child, &[])?, false),
    };
    match members.get_mut(key) {
        Some(Json::List(items)) if is_item => items.push(value),
        _ => drop(members.insert(key.to_owned(), if is_item { Json::List(vec![value]) } else { value })),
    }
    Ok(())
}

fn convert_property(element: &Element) -> Value {
    let attributes = ["name", "type", "propertytype"]
        .into_iter()
        .filter_map(|key| Some((key.to_owned(), json!(element.attribute(key)?))));
    let default = [("type".to_owned(), json!("string"))];
    Value::Object(
        default.into_iter().chain(attributes).chain([("value".to_owned(), convert_property_value(element))]).collect(),
    )
}

fn convert_property_value(property: &Element) -> Value {
    let text = property.attribute("value").unwrap_or(&property.text);
    match property.attribute_or_empty("type") {
        "class" => property
            .find_grandchildren("properties")
            .iter()
            .map(|member| (member.attribute_or_empty("name"), convert_property_value(member)))
            .collect(),
        "list" => property.children.iter().map(self::convert_property).collect(),
        "bool" => json!(text == "true"),
        "int" | "float" | "object" => parse_number(text).unwrap_or(json!(0)),
        _ => json!(text),
    }
}
