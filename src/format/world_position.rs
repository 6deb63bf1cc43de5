//! The position of a map in a world. It is stored in custom properties, so every file format preserves it.

use crate::geometry::FinePoint;
use crate::model::limits::{self, OutOfRange, Quantity};
use crate::model::{Map, Value};

const NAME_PROPERTY: &str = "world:name";
const POSITION_PROPERTY: &str = "world:at";
const DEPTH_PROPERTY: &str = "world:depth";

/// The position of a map in a Tiled or LDtk world.
#[derive(Clone, Debug, PartialEq)]
pub struct WorldPosition {
    /// The name of the world.
    pub world: String,
    /// The map's top left corner, in pixels.
    pub position: FinePoint,
    /// The vertical level, for maps that overlap.
    pub depth: i64,
}

impl WorldPosition {
    /// Reads the world position from the custom properties of `map`. Returns `None` if it has none.
    pub fn from_map(map: &Map) -> Option<Self> {
        let get_property = |name| map.fields.0.get(name);
        let (Value::Text(world), &Value::Point(position)) =
            (get_property(NAME_PROPERTY)?, get_property(POSITION_PROPERTY)?)
        else {
            return None;
        };
        let depth = if let Some(&Value::Int(depth)) = get_property(DEPTH_PROPERTY) { depth } else { 0 };
        Some(Self { world: world.clone(), position, depth })
    }

    /// Stores this position in the custom properties of `map`.
    ///
    /// # Errors
    ///
    /// Returns an error if `position` is outside `limits::OFFSET`.
    pub fn apply_to(self, map: &mut Map) -> Result<(), OutOfRange> {
        limits::check_range(Quantity::WorldPosition, self.position.to_array(), limits::OFFSET)?;
        let fields = &mut map.fields.0;
        fields.extend([
            (NAME_PROPERTY.to_owned(), Value::Text(self.world)),
            (POSITION_PROPERTY.to_owned(), Value::Point(self.position)),
        ]);
        fields.remove(DEPTH_PROPERTY);
        fields.extend((self.depth != 0).then(|| (DEPTH_PROPERTY.to_owned(), Value::Int(self.depth))));
        Ok(())
    }
}
