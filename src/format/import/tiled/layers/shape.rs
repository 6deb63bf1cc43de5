//! Imports the geometry and properties of an object, excluding its tile.

use crate::error::ImportError;
use crate::format::import::tiled::extensions::take_extensions_as_struct;
use crate::format::import::tiled::properties::{preserve_element, read_fields};
use crate::format::import::tiled::syntax::element::{Element, ElementError};
use crate::geometry::{FinePoint, FineSize};
use crate::model::limits::Quantity;
use crate::model::{Fields, Object, Shape, limits};

/// Returns the custom properties of the object `element`, including its `mapchip:` extension properties.
pub fn read_object_fields(element: &Element) -> Result<Fields, ElementError> {
    const HANDLED_NAMES: &[&str] = &[
        "id", "name", "type", "class", "x", "y", "width", "height", "rotation", "gid", "visible", "template",
        "ellipse", "point", "polygon", "polyline", "text",
    ];
    let mut fields = read_fields(element, HANDLED_NAMES)?;
    if let Some(text) = element.find_child("text").filter(|text| !text.attributes.is_empty()) {
        preserve_element(&Element { text: String::new(), ..text.clone() }, &mut fields);
    }
    Ok(fields)
}

/// Reads the object `element`. Its position is Tiled's anchor point.
pub fn read_object(element: &Element, mut fields: Fields) -> Result<Object, ElementError> {
    let mut object: Object = take_extensions_as_struct(element, &mut fields)?;
    if object.id.is_empty() {
        object.id = element.attribute_or_empty("id").trim().to_owned();
    }
    Ok(Object {
        name: element.attribute_or_empty("name").to_owned(),
        kind: element.class().to_owned(),
        at: FinePoint::new(element.parse_number("x", 0.0)?, element.parse_number("y", 0.0)?),
        size: FineSize::new(element.parse_number("width", 0.0)?, element.parse_number("height", 0.0)?),
        rotation: element.parse_number("rotation", 0.0)?,
        shape: element.children.iter().rev().find_map(read_shape).transpose()?.unwrap_or_default(),
        hidden: !element.parse_bool("visible", true)?,
        fields,
        ..object
    })
}

fn read_shape(child: &Element) -> Option<Result<Shape, ElementError>> {
    Some(match &*child.tag {
        "ellipse" => Ok(Shape::Ellipse),
        "point" => Ok(Shape::Point),
        "polygon" => parse_points(child).map(Shape::Polygon),
        "polyline" => parse_points(child).map(Shape::Route),
        "text" => Ok(Shape::Text(child.text.clone())),
        _ => return None,
    })
}

fn parse_points(outline: &Element) -> Result<Vec<FinePoint>, ElementError> {
    let parse_point = |pair: &str| {
        let coordinates = pair.split_once(',').and_then(|(x, y)| Some([x.parse::<f64>().ok()?, y.parse().ok()?]));
        let coordinates =
            coordinates.ok_or_else(|| outline.create_error(ImportError::InvalidPoint { found: pair.into() }))?;
        limits::check_range(Quantity::Position, coordinates, limits::OFFSET)
            .map_err(|error| outline.create_error(error))?;
        Ok(coordinates.into())
    };
    outline.attribute_or_empty("points").split_whitespace().map(parse_point).collect()
}

/// Returns the anchor of a tile object, as fractions of its size, for the tileset's `objectalignment` value.
pub fn parse_alignment(alignment: &str) -> (f64, f64) {
    let compute_axis =
        |is_start: bool, is_end: bool| 0.5 + (f64::from(u8::from(is_end)) - f64::from(u8::from(is_start))) / 2.0;
    match alignment {
        "" | "unspecified" => (0.0, 1.0),
        _ => (
            compute_axis(alignment.ends_with("left"), alignment.ends_with("right")),
            compute_axis(alignment.starts_with("top"), alignment.starts_with("bottom")),
        ),
    }
}

/// Returns the map position at `fractions` of the size of `object` from its origin, rounded to remove rotation error.
pub fn compute_relative_point(object: &Object, fractions: (f64, f64)) -> FinePoint {
    let point = object.to_map(FinePoint::new(fractions.0 * object.size.width, fractions.1 * object.size.height));
    (point * 1e7).round() / 1e7
}
