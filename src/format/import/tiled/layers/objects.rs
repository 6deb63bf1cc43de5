//! Imports objects, applying their templates and resolving their GIDs.

use std::collections::BTreeMap;

use super::shape::{compute_relative_point, read_object, read_object_fields};
use crate::error::{Error, ErrorKind, ImportError, TiledElementKind};
use crate::format::import::context::ImportContext;
use crate::format::import::tiled::gid_table::{GidTable, ResolvedGid, read_gid_table};
use crate::format::import::tiled::syntax::element::{Element, ElementError};
use crate::format::import::tiled::syntax::parser::parse_with_root_kind;
use crate::format::import::warning::ImportWarningKind;
use crate::model::limits::Quantity;
use crate::model::{AssetPath, Fields, HasPaths, Object, Shape, limits};

struct Template {
    object: Element,
    fields: Fields,
    gids: GidTable,
}

/// The templates of one map, keyed by their paths relative to the map.
#[derive(Default)]
pub struct TemplateCache(BTreeMap<AssetPath, Template>);

impl TemplateCache {
    /// Loads the templates that the objects of `layer` reference.
    pub fn load_templates(
        &mut self,
        context: &mut ImportContext<'_>,
        map_path: &AssetPath,
        layer: &Element,
    ) -> Result<(), ElementError> {
        for object in layer.find_children("object") {
            if let Some(relative_path) =
                object.parse_path("template").filter(|relative_path| !self.0.contains_key(relative_path))
            {
                let template = read_template(context, map_path, &relative_path);
                let template =
                    template.map_err(|error| object.create_error(ErrorKind::Dependency(error)).with_parent(object))?;
                context.add_warnings(map_path, [ImportWarningKind::TemplateLink { template: relative_path.name() }]);
                self.0.insert(relative_path, template);
            }
        }
        Ok(())
    }

    /// Returns the object with its template applied, and the y coordinate that Tiled sorts it by. `fields` are the
    /// properties of `element` from [`read_object_fields`].
    pub fn instantiate_object(
        &self,
        element: &Element,
        fields: Fields,
        gids: &GidTable,
    ) -> Result<(Object, f64), ElementError> {
        let Some(template) = element.parse_path("template").and_then(|relative_path| self.0.get(&relative_path)) else {
            return read_positioned_object(element, fields, gids);
        };
        let mut merged = Element { byte_offset: element.byte_offset, ..template.object.clone() }
            .with_children(element.children.clone());
        for (name, value) in &element.attributes {
            merged.set_attribute(name, value);
        }
        if !element.class().is_empty() {
            merged.set_attribute("type", element.class());
        }
        let fields = merge_fields(template.fields.clone(), fields);
        read_positioned_object(&merged, fields, if element.attribute("gid").is_some() { gids } else { &template.gids })
    }
}

fn merge_fields(mut fields: Fields, overrides: Fields) -> Fields {
    use crate::model::Value::Record;
    for (name, value) in overrides.0 {
        let value = match (fields.0.remove(&name), value) {
            (Some(Record { fields: base, .. }), Record { kind, fields }) => {
                Record { kind, fields: merge_fields(base, fields) }
            }
            (_, value) => value,
        };
        fields.0.insert(name, value);
    }
    fields
}

fn read_template(
    context: &mut ImportContext<'_>,
    map_path: &AssetPath,
    relative_path: &AssetPath,
) -> Result<Template, Error> {
    let path = map_path.resolve(relative_path);
    let text = context.source.text(&path)?;
    let root = parse_with_root_kind(TiledElementKind::Template, &path, &text)?;
    let object = root.find_child("object").ok_or_else(|| Error::new(&path, ImportError::EmptyTemplate))?.clone();
    let mut fields = read_object_fields(&object).map_err(|error| error.into_file_error(&path, &text))?;
    fields.visit_paths_mut(&mut |reference| *reference = relative_path.resolve(&*reference));
    let gids =
        read_gid_table(context, map_path, relative_path, &root).map_err(|error| error.into_file_error(&path, &text))?;
    Ok(Template { object, fields, gids })
}

fn read_positioned_object(element: &Element, fields: Fields, gids: &GidTable) -> Result<(Object, f64), ElementError> {
    let mut object = read_object(element, fields)?;
    let y = object.at.y;
    if let ResolvedGid::Tile(tile_ref, native_size, anchor) =
        gids.resolve_gid(element.parse_id("gid")?).map_err(|error| element.create_error(error))?
    {
        let size_or_default =
            |specified: f64, native_size: i32| if specified == 0.0 { native_size.into() } else { specified };
        object.size = (
            size_or_default(object.size.width, native_size.width),
            size_or_default(object.size.height, native_size.height),
        )
            .into();
        limits::check_range(Quantity::TileObjectSize, object.size.to_array(), limits::TILE_OBJECT_SIDE)
            .map_err(|error| element.create_error(error))?;
        // A tile that is flipped diagonally keeps its bottom left corner.
        object.at = compute_relative_point(&object, (-anchor.0, 1.0 - anchor.1));
        if tile_ref.flip.diagonal {
            object.size = object.size.to_vector().yx().to_size();
        }
        object.at = compute_relative_point(&object, (0.0, -1.0));
        object.shape = Shape::Tile(tile_ref);
    }
    Ok((object, y))
}
