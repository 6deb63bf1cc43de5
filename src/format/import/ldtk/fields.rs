//! Converts LDtk fields and entities to custom properties and objects.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::schema::{Entity, Field, TilesetDefinition};
use crate::geometry::{FinePoint, FineSize};
use crate::model::limits::{self, OutOfRange, Quantity};
use crate::model::{AssetPath, Fields, Object, Value};

/// The context that resolves references in the field values of one level.
#[derive(Clone, Copy)]
pub struct FieldContext<'a> {
    pub project: &'a AssetPath,
    pub tilesets: &'a [TilesetDefinition],
    /// The path of each level, by its `iid`.
    pub levels: &'a BTreeMap<String, AssetPath>,
    pub level_iid: &'a str,
    /// The cell size in pixels, the unit of `Point` values.
    pub grid_size: u16,
}

impl FieldContext<'_> {
    /// Converts `fields` to custom properties, omitting null values.
    pub fn convert_fields(self, fields: &[Field]) -> Fields {
        Fields(
            fields
                .iter()
                .filter_map(|field| Some((field.name.clone(), self.convert_value(&field.kind, &field.value)?)))
                .collect(),
        )
    }

    /// Converts `entity` to a rectangle object. Its tile is only an editor icon, and is stored in a custom property.
    pub fn convert_entity(self, entity: &Entity) -> Result<Object, OutOfRange> {
        limits::check_range(Quantity::Pivot, entity.pivot, -1000..=1000)?;
        let size = FineSize::new(entity.width.into(), entity.height.into());
        let position = FinePoint::from(entity.px.map(f64::from)) - size.to_vector().component_mul(entity.pivot.into());
        limits::check_range(Quantity::EntityBounds, [position.x, position.y, size.width, size.height], limits::OFFSET)?;
        let mut fields = self.convert_fields(&entity.field_instances);
        let tags = entity.tags.iter().cloned().map(Value::Text).collect();
        let metadata = [
            ("ldtk:tags", (!entity.tags.is_empty()).then_some(Value::List(tags))),
            ("ldtk:pivot", (entity.pivot != [0.0; 2]).then_some(Value::Point(entity.pivot.into()))),
            ("ldtk:tile", self.convert_tile_rect(&entity.tile)),
        ];
        fields.0.extend(metadata.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))));
        Ok(Object {
            id: entity.iid.clone(),
            kind: entity.kind.clone(),
            at: position,
            size,
            fields,
            ..Object::default()
        })
    }

    fn convert_value(self, type_name: &str, value: &Json) -> Option<Value> {
        if let Some(items) = value.as_array() {
            let type_name = type_name.strip_circumfix("Array<", '>').unwrap_or(type_name);
            // A null item becomes an empty string, which preserves the indices.
            let convert_item = |item| self.convert_value(type_name, item).unwrap_or(Value::Text(String::new()));
            return Some(Value::List(items.iter().map(convert_item).collect()));
        }
        let convert_typed = || match type_name.split_once("Enum.") {
            Some((_, name)) => Some(Value::Choice { kind: name.to_owned(), value: value.as_str()?.to_owned() }),
            None => self.convert_typed_value(type_name, value),
        };
        let as_text = || Value::Text(value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        (!value.is_null()).then(|| convert_typed().unwrap_or_else(as_text))
    }

    fn convert_typed_value(self, type_name: &str, value: &Json) -> Option<Value> {
        Some(match type_name {
            "Int" => Value::Int(value.as_i64()?),
            "Float" => Value::Number(value.as_f64()?),
            "Bool" => Value::Flag(value.as_bool()?),
            "Color" => Value::Color(value.as_str()?.parse().ok()?),
            "FilePath" => Value::File(self.project.resolve(AssetPath::from_portable(value.as_str()?))),
            "Point" => {
                let get_pixels = |name| Some(value.get(name)?.as_i64()? as f64 * f64::from(self.grid_size));
                let position = FinePoint::new(get_pixels("cx")?, get_pixels("cy")?);
                limits::check_range(Quantity::Position, position.to_array(), limits::OFFSET)
                    .map(|()| Value::Point(position))
                    .ok()?
            }
            "EntityRef" => {
                let level = value.get("levelIid")?.as_str().filter(|&level| level != self.level_iid);
                let map = level.and_then(|level| self.levels.get(level).cloned());
                Value::Link { map, object: value.get("entityIid")?.as_str()?.to_owned() }
            }
            "Tile" => self.convert_tile_rect(value)?,
            _ => return None,
        })
    }

    fn convert_tile_rect(self, rectangle: &Json) -> Option<Value> {
        let get_integer = |name: &str| rectangle.get(name)?.as_i64();
        let components =
            ["x", "y", "w", "h"].into_iter().map(|name| Some((name.to_owned(), Value::Int(get_integer(name)?))));
        let mut fields = Fields(components.collect::<Option<_>>()?);
        let tileset = self.tilesets.iter().find(|tileset| Some(tileset.uid) == get_integer("tilesetUid"))?;
        let image = tileset.rel_path.as_ref().map(|image| Value::File(self.project.resolve(image)));
        fields.0.insert("image".into(), image.unwrap_or_else(|| Value::Text(tileset.identifier.clone())));
        Some(Value::Record { kind: "Tile".into(), fields })
    }
}
