//! Restores the tiles, objects and characters that the exporter promoted to an object layer so that Tiled would y-sort
//! them.

use std::sync::Arc;

use super::reader::LayerReader;
use super::shape::read_object_fields;
use crate::format::import::tiled::extensions::{
    EXTENSION_PREFIX, has_extension, take_extension, take_extensions_as_struct,
};
use crate::format::import::tiled::syntax::element::{Element, ElementError};
use crate::format::import::warning::ImportWarningKind;
use crate::geometry::{CellPoint, FinePoint, FineSize};
use crate::model::limits::Quantity;
use crate::model::{Character, Fields, LayerData, Map, Object, Shape, Value, limits};

/// Returns `true` if `object` is an exported character or was promoted from another layer.
pub fn is_promoted(object: &Element) -> bool {
    has_extension(object, "layer") || has_extension(object, "sheet")
}

/// Moves each of `promoted` back to its original layer or to the characters of `map`. `layer_ids` has the Tiled ID of
/// each map layer.
pub fn restore_promoted_objects(
    promoted: &[&Element],
    layer_ids: &[u32],
    reader: &mut LayerReader,
    map: &mut Map,
) -> Result<(), ElementError> {
    let mut sorted_objects = Vec::new();
    for &element in promoted {
        let mut fields = read_object_fields(element)?;
        sorted_objects.push((take_extension::<usize>(element, &mut fields, "index")?, element, fields));
    }
    sorted_objects.sort_by_key(|&(index, ..)| index);
    for (index, element, mut fields) in sorted_objects {
        let Some(id) = take_extension::<u32>(element, &mut fields, "layer")? else {
            let character = read_character(element, fields, reader).map_err(|error| error.with_parent(element))?;
            Arc::make_mut(&mut map.characters).push(character);
            continue;
        };
        let (mut object, _) = reader.read_object(element, fields).map_err(|error| error.with_parent(element))?;
        let Some(layer) = layer_ids
            .iter()
            .position(|&layer_id| layer_id == id)
            .and_then(|layer_index| map.layers.get_mut(layer_index))
        else {
            reader.warnings.push(ImportWarningKind::MissingOriginalLayer { object: element.location() });
            continue;
        };
        object.at -= layer.offset.to_f64();
        match (&mut layer.data, &object.shape) {
            (LayerData::Tiles(cells), Shape::Tile(tile_ref)) => {
                cells.set(compute_anchor_cell(&object, map.tile.to_f64()), reader.tile_table.intern(tile_ref.clone()))
            }
            (LayerData::Objects(objects), _) => {
                let insert_index = index.unwrap_or(usize::MAX).min(objects.len());
                Arc::make_mut(objects).insert(insert_index, object);
            }
            _ => reader.warnings.push(ImportWarningKind::IncompatibleOriginalLayer { object: element.location() }),
        }
    }
    Ok(())
}

fn compute_anchor_cell(object: &Object, tile_size: FineSize) -> CellPoint {
    let (x, bottom) = (object.at.x / tile_size.width, (object.at.y + object.size.height) / tile_size.height);
    CellPoint::new(x.round() as i32, bottom.round() as i32 - 1)
}

fn read_character(element: &Element, mut fields: Fields, reader: &LayerReader) -> Result<Character, ElementError> {
    let position = FinePoint::new(element.parse_number("x", 0.0)?, element.parse_number("y", 0.0)?)
        + reader.origin_offset.to_f64();
    let exported_position = take_extension(element, &mut fields, "drawn_at")?.unwrap_or(position);
    fields.0.insert(format!("{EXTENSION_PREFIX}name"), Value::Text("\"\"".into()));
    let character: Character = take_extensions_as_struct(element, &mut fields)?;
    // The object may have been moved in Tiled after the export.
    let cell_offset = (position - exported_position).component_div(reader.tile_size.to_f64().to_vector()).round();
    let cell_position = character.at.to_f64() + cell_offset.cast_unit();
    limits::check_range(Quantity::CellCoordinate, cell_position.to_array(), limits::CELL_COORDINATE)
        .map_err(|error| element.create_error(error))?;
    Ok(Character {
        name: element.attribute_or_empty("name").to_owned(),
        at: cell_position.to_i32(),
        fields,
        ..character
    })
}
