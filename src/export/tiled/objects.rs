//! Converts objects and characters to `<object>` elements. Their paths must already be relative to the output file.

use rustc_hash::FxHashSet;

use super::file::TiledSyntax;
use super::gids::GidTile;
use super::properties::{add_custom_properties, add_extension_property, add_struct_properties, parse_numeric_id};
use crate::format::import::tiled::layers::shape::compute_relative_point;
use crate::format::import::tiled::syntax::element::Element;
use crate::geometry::{FinePoint, PixelRect};
use crate::model::{Character, Layer, Map, Object, Shape};

const NATIVE_FIELDS: [&str; 9] = ["id", "name", "kind", "at", "size", "rotation", "shape", "hidden", "fields"];

/// Builds `<object>` elements. An object keeps its id if that is numeric and unused, and otherwise gets a new one.
pub struct ObjectWriter {
    syntax: TiledSyntax,
    used_ids: FxHashSet<u32>,
    pub next_id: u32,
}

impl ObjectWriter {
    pub fn new(map: &Map, syntax: TiledSyntax) -> Self {
        let max_id = map.layers.iter().flat_map(Layer::objects).filter_map(|object| parse_numeric_id(&object.id)).max();
        Self { syntax, used_ids: FxHashSet::default(), next_id: max_id.unwrap_or(0) + 1 }
    }

    fn create_element(&mut self, id: &str, name: &str) -> Element {
        let preserved_id = parse_numeric_id(id).filter(|&number| self.used_ids.insert(number));
        let mut element = Element::new("object").with_attribute("id", preserved_id.unwrap_or(self.next_id));
        self.next_id += u32::from(preserved_id.is_none());
        if preserved_id.is_none() && !id.is_empty() {
            add_extension_property(&mut element, "id", &id);
        }
        if name.is_empty() { element } else { element.with_attribute("name", name) }
    }

    /// Builds the element for `object`. `tile` is its resolved gid if it is a tile object.
    pub fn build_object(&mut self, object: &Object, tile: Option<GidTile>) -> Element {
        let mut element = self.create_element(&object.id, &object.name);
        if !object.kind.is_empty() {
            element.set_attribute("type", &object.kind);
        }
        let (mut position, mut size) = (object.at, object.size);
        if let (Shape::Tile(tile_ref), Some(tile)) = (&object.shape, tile) {
            // Tiled stores the size before a diagonal flip, which preserves the bottom-left corner.
            let apply_diagonal_flip = |size: crate::geometry::FineSize| {
                if tile_ref.flip.diagonal { size.to_vector().yx().to_size() } else { size }
            };
            let displayed_size = if size.is_empty() { apply_diagonal_flip(tile.size.to_f64()) } else { size };
            let create_frame =
                |position, size| Object { at: position, size, rotation: object.rotation, ..Object::default() };
            size = apply_diagonal_flip(displayed_size);
            let bottom_left = compute_relative_point(&create_frame(position, displayed_size), (0.0, 1.0));
            position = compute_relative_point(&create_frame(bottom_left, size), (tile.anchor.0, tile.anchor.1 - 1.0));
            element.set_attribute("gid", tile.gid);
        }
        element = element.with_attribute("x", position.x).with_attribute("y", position.y);
        let numeric_attributes = [("width", size.width), ("height", size.height), ("rotation", object.rotation)];
        for (name, value) in numeric_attributes.into_iter().filter(|&(_, value)| value != 0.0) {
            element.set_attribute(name, value);
        }
        if object.hidden {
            element.set_attribute("visible", 0);
        }
        add_struct_properties(&mut element, object, &NATIVE_FIELDS);
        add_custom_properties(&mut element, &object.fields, self.syntax);
        add_shape(&mut element, &object.shape);
        element
    }

    /// Builds a tile object that shows the idle frame of `character` and covers `bounds`.
    pub fn build_character(&mut self, character: &Character, tile: Option<GidTile>, bounds: PixelRect) -> Element {
        let mut element = self.create_element("", &character.name);
        if let Some(tile) = &tile {
            element.set_attribute("gid", tile.gid);
        }
        element = element.with_attribute("x", bounds.min.x).with_attribute("y", bounds.max.y);
        element = element.with_attribute("width", bounds.width()).with_attribute("height", bounds.height());
        add_struct_properties(&mut element, character, &["name", "fields"]);
        add_extension_property(&mut element, "drawn_at", &(bounds.min.x, bounds.max.y));
        add_custom_properties(&mut element, &character.fields, self.syntax);
        element
    }
}

fn add_shape(element: &mut Element, shape: &Shape) {
    let create_points_element = |tag, points: &[FinePoint]| {
        let pairs: Vec<_> = points.iter().map(|point| format!("{},{}", point.x, point.y)).collect();
        Element::new(tag).with_attribute("points", pairs.join(" "))
    };
    // The importer preserves text styles and capsule shapes as custom properties.
    let style = element.find_child("text").cloned().unwrap_or_else(|| Element::new("text"));
    element.children.retain(|child| child.tag != "text" && (child.tag != "capsule" || *shape == Shape::Rectangle));
    element.children.extend(match shape {
        Shape::Rectangle | Shape::Tile(_) => None,
        Shape::Ellipse => Some(Element::new("ellipse")),
        Shape::Point => Some(Element::new("point")),
        Shape::Polygon(points) => Some(create_points_element("polygon", points)),
        Shape::Route(points) => Some(create_points_element("polyline", points)),
        Shape::Text(text) => Some(Element { text: text.clone(), ..style }),
    });
}
