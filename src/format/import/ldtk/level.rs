//! Converts an LDtk level to a map.

use std::sync::Arc;

use euclid::Vector2D;

use super::fields::FieldContext;
use super::schema::{self, LayerDefinition, Level};
use super::sublayers::{TileInstance, split_into_layers};
use super::tilesets::TilesetRegistry;
use crate::error::{Error, ErrorKind, ImportError, ImportLocation, Location};
use crate::format::import::warning::ImportWarningKind;
use crate::format::limits::{check_layer_count, check_painted_cell_count};
use crate::geometry::{CellPoint, CellSize, FinePoint, PixelOffset, PixelPoint, PixelRect, PixelSize};
use crate::model::limits::Quantity;
use crate::model::{
    AssetPath, Cell, CellGrid, DataKind, Fields, ImageLayer, Layer, LayerData, Map, Object, Opacity, Parallax, Role,
    Shape, Value, Wrap, limits,
};

pub struct LevelReader<'a> {
    pub definitions: &'a [LayerDefinition],
    pub tilesets: &'a mut TilesetRegistry,
    pub field_context: FieldContext<'a>,
    pub warnings: Vec<ImportWarningKind>,
}

pub fn get_level_location(level: &Level) -> Location {
    Location::from_context(ImportLocation::Level { name: (&level.identifier).into() })
}

fn greatest_common_divisor(a: u16, b: u16) -> u16 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

/// Returns the greatest common divisor of the grid sizes of the non-empty `layers`, or the largest grid size if all are
/// empty.
fn compute_cell_size(layers: &[schema::Layer]) -> Option<u16> {
    let grid_layers = layers.iter().filter(|layer| layer.kind != "Entities");
    let painted_layers = grid_layers.clone().filter(|layer| {
        layer.auto_layer_tiles.len() + layer.grid_tiles.len() > 0 || layer.int_grid_csv.iter().any(|&value| value != 0)
    });
    painted_layers.map(|layer| layer.grid).reduce(greatest_common_divisor).or(grid_layers.map(|layer| layer.grid).max())
}

impl LevelReader<'_> {
    /// Converts `level` to a map. Errors name `file`, which contains the level.
    pub fn read_level(&mut self, file: &AssetPath, level: &Level) -> Result<Map, Error> {
        let layers = level.layer_instances.as_deref().unwrap_or_default();
        let mut map = self
            .create_base_map(level, layers)
            .map_err(|error| Error::with_location(file, get_level_location(level), error))?;
        for layer in layers.iter().rev() {
            self.add_layer(layer, &mut map).map_err(|error| {
                let location =
                    ImportLocation::LevelLayer { level: (&level.identifier).into(), layer: (&layer.name).into() };
                Error::with_location(file, Location::from_context(location), error)
            })?;
        }
        if let Some(bottom_layer) = map.layers.first_mut() {
            bottom_layer.role = Role::Ground;
        }
        Ok(map)
    }

    fn create_base_map(&mut self, level: &Level, layers: &[schema::Layer]) -> Result<Map, ErrorKind> {
        let cell_size = compute_cell_size(layers).unwrap_or(self.field_context.grid_size);
        limits::check_range(
            Quantity::GridSize,
            layers.iter().map(|layer| layer.grid).chain([cell_size]),
            limits::TILE_SIDE,
        )?;
        let size = [level.px_wid, level.px_hei].map(|pixels| (f64::from(pixels) / f64::from(cell_size)).ceil());
        limits::check_range(Quantity::MapSize, size, limits::MAP_SIDE)?;
        let compute_area_scale = |layer: &schema::Layer| f64::from(layer.grid / cell_size).powi(2);
        let painted_count =
            layers.iter().map(|layer| layer.int_grid_csv.len() as f64 * compute_area_scale(layer)).sum::<f64>();
        check_painted_cell_count(painted_count)?;
        let mut map = Map::new(CellSize::from(size.map(|cells| cells as i32)), PixelSize::splat(cell_size.into()));
        map.fill = level.color;
        map.fields = self.field_context.convert_fields(&level.field_instances);
        map.fields.0.extend((!level.iid.is_empty()).then(|| ("ldtk:iid".to_owned(), Value::Text(level.iid.clone()))));
        self.add_background(level, &mut map)?;
        Ok(map)
    }

    fn add_background(&mut self, level: &Level, map: &mut Map) -> Result<(), ErrorKind> {
        let Some((image, placement)) = level.bg_rel_path.as_ref().zip(level.background.as_ref()) else { return Ok(()) };
        let image = self.field_context.project.resolve(image);
        let ([x, y, width, height], scale) = (placement.crop_rect, Vector2D::from(placement.scale));
        limits::check_range(Quantity::BackgroundCrop, placement.crop_rect, limits::GAP)?;
        let data = if level.bg_pos.as_deref() == Some("Repeat") {
            LayerData::Image(ImageLayer {
                image,
                color_key: None,
                wrap: (Wrap::Repeat, Wrap::Repeat),
                scroll: (0.0, 0.0),
            })
        } else {
            // The crop may be fractional, so it is rounded outwards and the object is extended to match.
            let source_rect = euclid::rect(x, y, width, height).to_box2d().round_out();
            let position =
                FinePoint::from(placement.top_left_px) + (source_rect.min - FinePoint::new(x, y)).component_mul(scale);
            let size = source_rect.size().to_vector().component_mul(scale).to_size();
            limits::check_range(Quantity::Position, position.to_array(), limits::OFFSET)?;
            if limits::check_range(Quantity::TileObjectSize, size.to_array(), limits::TILE_OBJECT_SIDE).is_err() {
                let max = *limits::TILE_OBJECT_SIDE.end();
                self.warnings.push(ImportWarningKind::OversizedBackground { image: image.name(), max });
                return Ok(());
            }
            let tile_ref = self.tilesets.add_background(image, source_rect.to_i32());
            map.add_tileset(&tile_ref.tileset);
            LayerData::Objects(Arc::new(vec![Object {
                at: position,
                size,
                shape: Shape::Tile(tile_ref),
                ..Object::default()
            }]))
        };
        map.layers.push(Layer::new("background", Role::Ground, data));
        Ok(())
    }

    fn add_layer(&mut self, source: &schema::Layer, map: &mut Map) -> Result<(), ErrorKind> {
        let default_definition = LayerDefinition::default();
        let definition = self
            .definitions
            .iter()
            .find(|candidate| candidate.uid == source.layer_def_uid)
            .unwrap_or(&default_definition);
        let mut layer = Layer::new(&source.name, Role::Background, LayerData::Objects(Arc::default()));
        let (opacity, parallax) =
            (source.opacity.unwrap_or(1.0), [definition.parallax_factor_x, definition.parallax_factor_y]);
        limits::check_range(Quantity::Offset, [source.offset_x, source.offset_y], limits::OFFSET)?;
        limits::check_range(Quantity::ParallaxFactor, parallax, -1..=1)?;
        layer.offset = PixelOffset::new(source.offset_x, source.offset_y);
        layer.parallax = Parallax((1.0 - parallax[0], 1.0 - parallax[1]));
        layer.opacity = Opacity::try_from(opacity)?;
        layer.hidden = source.visible == Some(false);
        if source.kind == "Entities" {
            let field_context = FieldContext { grid_size: source.grid, ..self.field_context };
            let objects = source.entity_instances.iter().map(|entity| field_context.convert_entity(entity));
            map.layers.push(Layer { data: LayerData::Objects(Arc::new(objects.collect::<Result<_, _>>()?)), ..layer });
        } else {
            let tiles = self.read_tiles(source, definition)?;
            let has_tiles = source.kind != "IntGrid" || !tiles.is_empty();
            if let Some(path) = self.tilesets.find_path(source.tileset) {
                map.add_tileset(path);
            }
            for (number, sublayer) in (1..).zip(if has_tiles { split_into_layers(&tiles, map) } else { Vec::new() }) {
                let name = if number == 1 { source.name.clone() } else { format!("{} {number}", source.name) };
                let (offset, opacity) = (layer.offset + sublayer.offset, Opacity::try_from(opacity * sublayer.alpha)?);
                limits::check_range(Quantity::Offset, offset.to_array(), limits::OFFSET)?;
                map.layers.push(Layer { name, offset, opacity, data: sublayer.data, ..layer.clone() });
            }
            if source.kind == "IntGrid" {
                let name = if has_tiles { format!("{} values", source.name) } else { source.name.clone() };
                let data = LayerData::Data(DataKind::Regions, read_int_grid(source, map)?);
                map.layers.push(Layer { name, data, fields: convert_value_definitions(definition), ..layer });
            }
        }
        Ok(check_layer_count(map.layers.len())?)
    }

    fn read_tiles(
        &mut self,
        source: &schema::Layer,
        definition: &LayerDefinition,
    ) -> Result<Vec<TileInstance>, ErrorKind> {
        let tiles = source.auto_layer_tiles.iter().chain(&source.grid_tiles);
        if self.tilesets.find_path(source.tileset).is_none() && tiles.clone().next().is_some() {
            self.warnings.push(ImportWarningKind::TilesWithoutImage { layer: (&source.name).into() });
            return Ok(Vec::new());
        }
        let pivot = Vector2D::new(definition.tile_pivot_x, definition.tile_pivot_y);
        limits::check_range(Quantity::Pivot, pivot.to_array(), 0..=1)?;
        let convert_tile = |tile: &schema::Tile| {
            limits::check_range(Quantity::TilePosition, tile.px, limits::OFFSET)?;
            let create_error = || ImportError::TileOutsideTileset {
                position: tile.px.into(),
                source_position: tile.src.map(i32::from).into(),
            };
            let (tile_ref, size) = self.tilesets.resolve_tile(source.tileset, tile).ok_or_else(create_error)?;
            limits::check_range(Quantity::TileSize, size.to_array(), limits::TILE_OBJECT_SIDE)?;
            let pivot_offset = (PixelSize::splat(source.grid.into()) - size).to_f64().to_vector().component_mul(pivot);
            let area = PixelRect::from_origin_and_size(PixelPoint::from(tile.px) + pivot_offset.round().to_i32(), size);
            Ok(TileInstance { tile_ref, area, alpha: tile.a.unwrap_or(1.0) })
        };
        tiles.map(convert_tile).collect()
    }
}

/// Reads the integer grid of `source`, upscaled to the cell size of `map`.
fn read_int_grid(source: &schema::Layer, map: &Map) -> Result<CellGrid, ErrorKind> {
    let (value_count, columns, rows) = (source.int_grid_csv.len(), source.columns as usize, source.rows as usize);
    if Some(value_count) != columns.checked_mul(rows) {
        return Err(ImportError::IntGridSizeMismatch { value_count, columns, rows }.into());
    }
    let (mut grid, scale) = (CellGrid::new(map.size), (i32::from(source.grid) / map.tile.width).max(1) as usize);
    let rows = source.int_grid_csv.chunks(columns.max(1)).flat_map(|row| std::iter::repeat_n(row, scale));
    for (y, row) in map.cell_bounds().y_range().zip(rows) {
        let cells = row.iter().flat_map(|&value| std::iter::repeat_n(Cell::from_number(value), scale));
        grid.write_row(CellPoint::new(0, y), &cells.take(map.size.width as usize).collect::<Vec<_>>());
    }
    Ok(grid)
}

fn convert_value_definitions(definition: &LayerDefinition) -> Fields {
    let convert_definition = |value: &schema::IntGridValue| {
        let members = [("name", value.identifier.clone().map(Value::Text)), ("color", value.color.map(Value::Color))];
        let fields = Fields(members.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect());
        (format!("value {}", value.value), Value::Record { kind: String::new(), fields })
    };
    Fields(definition.int_grid_values.iter().map(convert_definition).collect())
}
