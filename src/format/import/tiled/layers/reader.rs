//! Converts a Tiled layer to a model layer.

use std::sync::Arc;

use euclid::Vector2D;

use super::gid_layer::GidLayer;
use super::groups::{GROUPS_PROPERTY, LeafLayer, format_group_path};
use super::objects::TemplateCache;
use super::rules::RulesProperty;
use super::settings::{LayerSettings, SETTING_ATTRIBUTES};
use super::shape::read_object_fields;
use crate::error::Context;
use crate::format::import::tiled::extensions::take_extension;
use crate::format::import::tiled::gid_table::{GidTable, ResolvedGid};
use crate::format::import::tiled::properties::{PRESERVED_PREFIX, get_preserved, read_fields};
use crate::format::import::tiled::syntax::element::{Element, ElementError};
use crate::format::import::tiled::tilesets::reader::read_image_path;
use crate::format::import::warning::ImportWarningKind;
use crate::geometry::{CellPoint, PixelOffset, PixelSize};
use crate::model::limits::Quantity;
use crate::model::{
    Cell, CellGrid, DataKind, Fields, ImageLayer, Layer, LayerData, Object, Role, Shape, TileTable, Value, Wrap, limits,
};

const HANDLED_NAMES: &[&str] =
    &["id", "name", "x", "y", "width", "height", "startx", "starty", "repeatx", "repeaty", "data", "image", "object"];

/// The state shared by the layers of one map during import.
pub struct LayerReader {
    pub tile_size: PixelSize,
    /// The offset from Tiled's origin to the map's. It is nonzero only for infinite maps.
    pub origin_offset: PixelOffset,
    pub gids: GidTable,
    pub templates: TemplateCache,
    pub tile_table: TileTable,
    /// Non-fatal errors.
    pub errors: Vec<ElementError>,
    pub warnings: Vec<ImportWarningKind>,
}

impl LayerReader {
    /// Reads the settings of `leaf` and any image, but no cells or objects. The role defaults to that of the layer
    /// `below`, which preserves the draw order.
    pub fn read_layer(&mut self, leaf: &LeafLayer<'_>, below: Option<&Layer>) -> Result<Layer, ElementError> {
        let element = leaf.element;
        let mut layer =
            Layer::new(element.attribute_or_empty("name"), Role::Ground, LayerData::Objects(Arc::default()));
        layer.fields = read_fields(element, &[HANDLED_NAMES, &SETTING_ATTRIBUTES].concat())?;
        (layer.role, layer.level) = match (take_extension(element, &mut layer.fields, "role")?, below) {
            (Some(role), _) => (role, take_extension(element, &mut layer.fields, "level")?.unwrap_or(0)),
            (None, Some(below)) => (below.role.max(Role::Background), below.level),
            (None, None) => (Role::Ground, 0),
        };
        layer.id = take_extension(element, &mut layer.fields, "id")?.unwrap_or_default();
        layer.attach = take_extension(element, &mut layer.fields, "attach")?.unwrap_or(false);
        layer.group = format_group_path(leaf.groups.iter().map(|group| &**group));
        let local_settings = LayerSettings::from_element(element)?;
        let mut settings = local_settings.inherit_from(leaf.inherited_settings);
        let position = Vector2D::new(element.parse_number("x", 0.0)?, element.parse_number("y", 0.0)?);
        match (&*element.tag, element.find_child("image").filter(|image| image.parse_path("source").is_some())) {
            ("layer", _) => {
                settings.offset += position.component_mul(self.tile_size.to_f64().to_vector());
                let cells = CellGrid::new((0, 0).into());
                layer.data = match take_extension::<DataKind>(element, &mut layer.fields, "data")? {
                    Some(kind) => LayerData::Data(kind, cells),
                    None => {
                        let rules = take_extension(element, &mut layer.fields, "rules")?.map(RulesProperty::into_rules);
                        layer.rules = rules.transpose().map_err(|error| element.create_error(error))?.map(Arc::new);
                        LayerData::Tiles(cells)
                    }
                };
            }
            ("imagelayer", Some(image)) => {
                let export_offset: Option<PixelOffset> = take_extension(element, &mut layer.fields, "moved")?;
                settings.offset += position + self.origin_offset.to_f64() - export_offset.unwrap_or_default().to_f64();
                layer.data = LayerData::Image(read_image_layer(element, image, &mut layer)?);
                layer.role = if layer.supports_role(layer.role) { layer.role } else { Role::Foreground };
            }
            ("imagelayer", None) => {
                self.warnings.push(ImportWarningKind::MissingImageSource { layer: element.location() })
            }
            _ => {}
        }
        settings.hidden = take_extension(element, &mut layer.fields, "hidden")?.unwrap_or(settings.hidden);
        settings.apply_to(&mut layer).map_err(|error| element.create_error(error))?;
        if settings.offset != settings.offset.round() {
            self.warnings.push(ImportWarningKind::FractionalOffset { layer: element.location() });
        }
        if element.attribute_or_empty("tintcolor").trim().starts_with(|first| first != '#') {
            self.warnings.push(ImportWarningKind::InvalidTint { layer: element.location() });
        }
        if get_preserved(&layer.fields, "mode").is_some() {
            self.warnings.push(ImportWarningKind::BlendMode { layer: element.location() });
        }
        if local_settings.hidden && leaf.inherited_settings.hidden {
            layer.fields.0.insert(format!("{PRESERVED_PREFIX}visible"), Value::Text("0".into()));
        }
        if !leaf.groups.is_empty() {
            let groups = leaf.groups.iter().map(|group| Value::clone(group));
            layer.fields.0.insert(GROUPS_PROPERTY.to_owned(), Value::List(groups.collect()));
        }
        Ok(layer)
    }

    /// Returns the cell for each distinct GID of `gid_layer`. An invalid GID is recorded as an error and yields an
    /// empty cell.
    pub fn resolve_cells(&mut self, element: &Element, gid_layer: &GidLayer, is_data: bool) -> Vec<Cell> {
        if gid_layer.has_out_of_bounds_tiles {
            self.warnings.push(ImportWarningKind::TilesOutsideMap { layer: element.location() });
        }
        let mut first_error = None;
        let resolve_gid = |&(gid, position): &(u32, CellPoint)| match (self.gids.resolve_gid(gid), is_data) {
            (Ok(ResolvedGid::Tile(tile_ref, ..)), false) => self.tile_table.intern(tile_ref),
            (Ok(ResolvedGid::Tile(..)), true) => Cell::from_number(1),
            (Ok(ResolvedGid::Number(number)), true) => Cell::from_number(number),
            (Ok(_), _) => Cell::EMPTY,
            (Err(error), _) => {
                first_error.get_or_insert_with(|| {
                    element
                        .create_error(error)
                        .with_context(Context::Cell { x: position.x.into(), y: position.y.into() })
                });
                Cell::EMPTY
            }
        };
        let cells = gid_layer.gids.iter().map(resolve_gid).collect();
        self.errors.extend(first_error.map(|error| error.with_parent(element)));
        cells
    }

    /// Returns the object in map coordinates, and the y coordinate that Tiled sorts it by.
    pub fn read_object(&mut self, element: &Element, fields: Fields) -> Result<(Object, f64), ElementError> {
        let (mut object, y) = self.templates.instantiate_object(element, fields, &self.gids)?;
        object.at += self.origin_offset.to_f64();
        limits::check_range(Quantity::Position, object.at.to_array(), limits::OFFSET)
            .map_err(|error| element.create_error(error))?;
        if get_preserved(&object.fields, "opacity").is_some() && matches!(object.shape, Shape::Tile(_)) {
            self.warnings.push(ImportWarningKind::ObjectOpacity { object: element.location() });
        }
        if get_preserved(&object.fields, "<capsule>").is_some() {
            self.warnings.push(ImportWarningKind::CapsuleShape { object: element.location() });
        }
        Ok((object, y))
    }

    /// Reads the objects `elements` of `layer`, in Tiled's draw order.
    pub fn read_objects(&mut self, layer: &Element, elements: &[&Element]) -> Result<Vec<Object>, ElementError> {
        let read_element = |&element: &&Element| {
            read_object_fields(element)
                .and_then(|fields| self.read_object(element, fields))
                .map_err(|error| error.with_parent(element))
        };
        let mut objects = elements.iter().map(read_element).collect::<Result<Vec<_>, _>>()?;
        if layer.attribute_or_empty("draworder") != "index"
            && objects.iter().any(|(object, _)| matches!(object.shape, Shape::Tile(_)))
        {
            objects.sort_by(|a, b| a.1.total_cmp(&b.1));
        }
        Ok(objects.into_iter().map(|(object, _)| object).collect())
    }
}

fn read_image_layer(element: &Element, image: &Element, layer: &mut Layer) -> Result<ImageLayer, ElementError> {
    let read_wrap =
        |name| element.parse_bool(name, false).map(|repeats| if repeats { Wrap::Repeat } else { Wrap::Once });
    let fields = &mut layer.fields;
    let scroll: (f64, f64) = take_extension(element, fields, "scroll")?.unwrap_or_default();
    limits::check_range(Quantity::Factor, <[f64; 2]>::from(scroll), limits::OFFSET)
        .map_err(|error| element.create_error(error))?;
    Ok(ImageLayer {
        image: take_extension(element, fields, "image")?.unwrap_or(read_image_path(image)?),
        color_key: take_extension(element, fields, "color_key")?.or(image.parse_color("trans")?),
        wrap: take_extension(element, fields, "wrap")?.unwrap_or((read_wrap("repeatx")?, read_wrap("repeaty")?)),
        scroll,
    })
}
