//! Map objects, positioned in pixels: areas, points, routes, text and tile objects.

use serde::{Deserialize, Serialize};

use super::tile_ref::TileRef;
use crate::geometry::{FineOffset, FinePoint, FineRect, FineSize};
use crate::model::asset_path::{AssetPath, HasPaths};
use crate::model::event::action::Action;
use crate::model::event::label::EntityLabel;
use crate::model::properties::Fields;
use crate::model::serde_helpers::{deserialize_degrees, deserialize_fine_position, deserialize_fine_size, is_default};

/// An object on an object layer. Only objects with a tile shape are drawn in the game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Object {
    /// The identifier that links refer to, unique within the map.
    #[serde(skip_serializing_if = "is_default")]
    pub id: String,
    /// The display name.
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    /// The name of the object type.
    #[serde(skip_serializing_if = "is_default")]
    pub kind: String,
    /// The position of the top-left corner before rotation, in pixels.
    #[serde(deserialize_with = "deserialize_fine_position")]
    pub at: FinePoint,
    /// The width and height in pixels.
    #[serde(deserialize_with = "deserialize_fine_size", skip_serializing_if = "is_default")]
    pub size: FineSize,
    /// The clockwise rotation about `at`, in degrees.
    #[serde(deserialize_with = "deserialize_degrees", skip_serializing_if = "is_default")]
    pub rotation: f64,
    /// The geometry or content.
    #[serde(skip_serializing_if = "is_default")]
    pub shape: Shape,
    /// Whether the object is excluded from rendering.
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// The name of a switch that inverts `hidden` while it is on, e.g. to show an open chest.
    #[serde(skip_serializing_if = "is_default")]
    pub toggled_by: String,
    /// The actions that the player can trigger on the layer's level. The first enabled action runs.
    #[serde(skip_serializing_if = "is_default")]
    pub actions: Vec<Action>,
    /// Custom properties.
    #[serde(skip_serializing_if = "is_default")]
    pub fields: Fields,
}

/// The geometry or content of an object. Vertices are relative to [`Object::at`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Shape {
    /// A rectangle of the object's size.
    #[default]
    Rectangle,
    /// The ellipse inscribed in the object's rectangle.
    Ellipse,
    /// A single point.
    Point,
    /// A closed polygon.
    Polygon(Vec<FinePoint>),
    /// An open polyline.
    Route(Vec<FinePoint>),
    /// A text annotation.
    Text(String),
    /// A tile, stretched to the object's size.
    Tile(TileRef),
}

impl Object {
    /// Returns a description for diagnostics: the ID, else the name, else the position.
    pub(crate) fn label(&self) -> EntityLabel {
        match [&self.id, &self.name].into_iter().find(|name| !name.is_empty()) {
            Some(name) => EntityLabel::Object { name: name.into() },
            None => EntityLabel::UnnamedObject { x: self.at.x.to_string(), y: self.at.y.to_string() },
        }
    }

    /// Converts `local`, a point relative to `at`, to map coordinates, applying the rotation.
    pub fn to_map(&self, local: FinePoint) -> FinePoint {
        self.at + euclid::Rotation2D::radians(self.rotation.to_radians()).transform_vector(local.to_vector())
    }

    /// Converts `offset` from map coordinates to the object's rotated local coordinates.
    pub(crate) fn to_local_offset(&self, offset: FineOffset) -> FineOffset {
        euclid::Rotation2D::radians(-self.rotation.to_radians()).transform_vector(offset)
    }

    /// Returns the bounding box of the outline, or an empty rectangle at `at` if there are no vertices.
    pub fn bounds(&self) -> FineRect {
        let vertices = self.outline();
        if vertices.is_empty() { FineRect::new(self.at, self.at) } else { FineRect::from_points(vertices) }
    }

    /// Returns the vertices of the outline in order, in map coordinates.
    pub fn outline(&self) -> Vec<FinePoint> {
        const ELLIPSE_VERTEX_COUNT: u8 = 32;
        let point_at_fraction = |x: f64, y: f64| self.to_map(FinePoint::new(x * self.size.width, y * self.size.height));
        match &self.shape {
            Shape::Point => vec![self.at],
            Shape::Polygon(points) | Shape::Route(points) => points.iter().map(|&point| self.to_map(point)).collect(),
            Shape::Ellipse => (0..ELLIPSE_VERTEX_COUNT)
                .map(|vertex_index| {
                    (f64::from(vertex_index) / f64::from(ELLIPSE_VERTEX_COUNT) * std::f64::consts::TAU).sin_cos()
                })
                .map(|(sin, cos)| point_at_fraction(0.5 + cos / 2.0, 0.5 + sin / 2.0))
                .collect(),
            Shape::Rectangle | Shape::Text(_) | Shape::Tile(_) => {
                vec![
                    point_at_fraction(0.0, 0.0),
                    point_at_fraction(1.0, 0.0),
                    point_at_fraction(1.0, 1.0),
                    point_at_fraction(0.0, 1.0),
                ]
            }
        }
    }
}

impl HasPaths for Object {
    fn visit_paths_mut(&mut self, visit: &mut dyn FnMut(&mut AssetPath)) {
        if let Shape::Tile(tile_ref) = &mut self.shape {
            visit(&mut tile_ref.tileset);
        }
        self.actions.visit_paths_mut(visit);
        self.fields.visit_paths_mut(visit);
    }
}
