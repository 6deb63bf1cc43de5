//! Detects collision data in an imported map and converts it to walls.

use std::collections::BTreeMap;

use euclid::Box2D;

use super::keywords::contains_keyword;
use crate::format::limits::check_layer_count;
use crate::geometry::{CellPoint, CellRect, FinePoint, FineSize, cell_at, iter_points, rasterize_line};
use crate::model::limits::OutOfRange;
use crate::model::{Assets, Cell, CellGrid, DataKind, Layer, LayerData, Map, Object, Passage, Role, Shape, Value};

const COLLISION_KEYWORDS: &[&str] = &[
    "collision",
    "collide",
    "collider",
    "solid",
    "block",
    "blocked",
    "blocking",
    "blocker",
    "obstacle",
    "impassable",
    "nowalk",
    "衝突",
    "当たり",
    "通行",
];
const WALL_CELL: Cell = Cell::from_number(1);

/// Map data that may represent collision. Layers are identified by index.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CollisionSource {
    /// All contents of a layer: each tile, nonzero value or object.
    Layer(usize),
    /// The cells of a data layer that have the given value.
    Number(usize, u32),
    /// The objects of one type, on any layer.
    ObjectType(String),
    /// The tiles whose custom property of this name is `true`.
    TileFlag(String),
    /// The solid tiles, on any layer. As walls they block movement even under passable tiles.
    SolidTiles,
}

/// A collision source that the user can select.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CollisionCandidate {
    /// The map data to convert.
    pub source: CollisionSource,
    /// The name of the layer, object type or custom property.
    pub name: String,
    /// Whether the candidate is selected by default.
    pub is_likely: bool,
}

/// Returns every possible collision source in `map`, with the likely ones first.
pub fn find_collision_candidates(map: &Map, assets: &Assets) -> Vec<CollisionCandidate> {
    let mut names = BTreeMap::new();
    for (index, layer) in map.layers.iter().enumerate() {
        match &layer.data {
            LayerData::Image(_) | LayerData::Data(DataKind::Passage, _) => continue,
            LayerData::Tiles(cells) | LayerData::Data(_, cells) if cells.iter_non_empty().next().is_none() => continue,
            LayerData::Objects(objects) if objects.is_empty() => continue,
            LayerData::Data(_, cells) => names
                .extend(cells.iter_non_empty().map(|(_, cell)| (CollisionSource::Number(index, cell.to_number()), ""))),
            LayerData::Objects(objects) => {
                let object_types =
                    objects.iter().map(|object| &*object.kind).filter(|object_type| !object_type.is_empty());
                names.extend(
                    object_types.map(|object_type| (CollisionSource::ObjectType(object_type.to_owned()), object_type)),
                );
            }
            LayerData::Tiles(_) => {}
        }
        names.insert(CollisionSource::Layer(index), &*layer.name);
    }
    for tile in map
        .tile_table
        .tile_refs()
        .iter()
        .filter_map(|tile_ref| Some(assets.tileset(&tile_ref.tileset)?.tile(tile_ref.tile)))
    {
        names.extend((tile.passage == Passage::Solid).then_some((CollisionSource::SolidTiles, "")));
        let flags = tile.fields.0.iter().filter(|(_, value)| is_true(value));
        names.extend(flags.map(|(name, _)| (CollisionSource::TileFlag(name.clone()), &**name)));
    }
    let has_collision_name = |layer: &Layer| contains_keyword(&layer.name, COLLISION_KEYWORDS);
    // An integer grid and its auto-layer tiles share a name, and the grid takes precedence.
    let has_collision_grid =
        map.layers.iter().any(|layer| matches!(layer.data, LayerData::Data(..)) && has_collision_name(layer));
    let create_candidate = |(source, name): (CollisionSource, &str)| {
        let (name, is_likely) = match source {
            CollisionSource::Number(index, number) => (format!("{} = {number}", map.layers[index].name), false),
            CollisionSource::Layer(index) if has_collision_grid && map.layers[index].cells().is_some() => {
                (name.to_owned(), false)
            }
            _ => (name.to_owned(), source == CollisionSource::SolidTiles || contains_keyword(name, COLLISION_KEYWORDS)),
        };
        CollisionCandidate { source, name, is_likely }
    };
    let mut candidates: Vec<_> = names.into_iter().map(create_candidate).collect();
    candidates.sort_by_key(|candidate| !candidate.is_likely);
    candidates
}

/// Also accepts the string `"true"`, since properties were untyped before Tiled 0.16.
fn is_true(value: &Value) -> bool {
    matches!(value, Value::Flag(true)) || matches!(value, Value::Text(text) if text == "true")
}

/// Adds walls for `sources` to the passage layer of `map`, creating that layer if needed. A selected tile layer with a
/// collision keyword in its name contains only markers, and is hidden.
///
/// # Errors
///
/// Returns an error if a new passage layer would exceed the layer limit.
pub fn apply_collision(map: &mut Map, assets: &Assets, sources: &[CollisionSource]) -> Result<(), OutOfRange> {
    if sources.is_empty() {
        return Ok(());
    }
    let is_passage = |layer: &Layer| layer.level == 0 && matches!(layer.data, LayerData::Data(DataKind::Passage, _));
    let passage_index = map.layers.iter().position(is_passage).unwrap_or(map.layers.len());
    check_layer_count(passage_index + 1)?;
    let mut walls = match map.layers.get(passage_index).map(|layer| &layer.data) {
        Some(LayerData::Data(_, cells)) => cells.clone(),
        _ => CellGrid::new(map.size),
    };
    for (index, layer) in map.layers.iter().enumerate() {
        add_walls(map, assets, sources, (index, layer), &mut walls);
    }
    for (index, layer) in map.layers.iter_mut().enumerate() {
        let is_selected = sources.contains(&CollisionSource::Layer(index));
        layer.hidden |= is_selected && layer.cells().is_some() && contains_keyword(&layer.name, COLLISION_KEYWORDS);
    }
    let content = LayerData::Data(DataKind::Passage, walls);
    match map.layers.get_mut(passage_index) {
        Some(layer) => layer.data = content,
        None => map.layers.push(Layer::new("passage", Role::Foreground, content)),
    }
    Ok(())
}

fn add_walls(
    map: &Map,
    assets: &Assets,
    sources: &[CollisionSource],
    (index, layer): (usize, &Layer),
    walls: &mut CellGrid,
) {
    let is_layer_selected = sources.contains(&CollisionSource::Layer(index));
    let cell_offset = cell_at((layer.offset + map.tile.to_vector() / 2).to_point(), map.tile).to_vector();
    let is_blocking_tile = |tile_ref: &crate::model::TileRef| {
        let Some(tile) = assets.tileset(&tile_ref.tileset).map(|tileset| tileset.tile(tile_ref.tile)) else {
            return false;
        };
        sources.iter().any(|source| match source {
            CollisionSource::SolidTiles => tile.passage == Passage::Solid,
            CollisionSource::TileFlag(name) => tile.fields.0.get(name).is_some_and(is_true),
            _ => false,
        })
    };
    let mut add_cells = |cells: &CellGrid, is_blocking: &dyn Fn(Cell) -> bool| {
        for (position, _) in cells.iter_non_empty().filter(|&(_, cell)| is_layer_selected || is_blocking(cell)) {
            walls.set(position + cell_offset, WALL_CELL);
        }
    };
    match &layer.data {
        LayerData::Tiles(cells) => {
            let blocking: Vec<_> = map.tile_table.tile_refs().iter().map(is_blocking_tile).collect();
            add_cells(cells, &|cell| blocking.get(cell.index()) == Some(&true));
        }
        LayerData::Data(_, cells) => {
            add_cells(cells, &|cell| sources.contains(&CollisionSource::Number(index, cell.to_number())))
        }
        LayerData::Image(_) => {}
        LayerData::Objects(objects) => {
            let is_selected = |object: &&Object| {
                is_layer_selected || sources.contains(&CollisionSource::ObjectType(object.kind.clone()))
            };
            for object in objects.iter().filter(is_selected) {
                let object = Object { at: object.at + layer.offset.to_f64(), ..object.clone() };
                for position in rasterize_object(&object, map.tile.to_f64(), map.cell_bounds()) {
                    walls.set(position, WALL_CELL);
                }
            }
        }
    }
}

/// Returns the cells that a polyline crosses, or whose centres a shape contains. A shape that contains no centre yields
/// the cell at its own centre.
fn rasterize_object(object: &Object, tile_size: FineSize, map_bounds: CellRect) -> Vec<CellPoint> {
    let to_cell_units = |point: FinePoint| FinePoint::new(point.x / tile_size.width, point.y / tile_size.height);
    let outline: Vec<_> = object.outline().into_iter().map(to_cell_units).collect();
    let clamp_bounds = map_bounds.inflate(1, 1).to_f64();
    let to_cell = |point: FinePoint| {
        point.floor().cast_unit().clamp(clamp_bounds.min, clamp_bounds.max).try_cast().unwrap_or_default()
    };
    if matches!(object.shape, Shape::Route(_)) {
        return outline.array_windows().flat_map(|&[from, to]| rasterize_line(to_cell(from), to_cell(to))).collect();
    }
    let bounds = Box2D::from_points(&outline);
    let contains_center = |position: &CellPoint| {
        let (x, y) = (f64::from(position.x) + 0.5, f64::from(position.y) + 0.5);
        let crossing_edges = outline.iter().zip(outline.iter().cycle().skip(1)).filter(|(a, b)| (a.y > y) != (b.y > y));
        crossing_edges.filter(|(a, b)| x < a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x)).count() % 2 == 1
    };
    let covered: Vec<_> =
        iter_points(CellRect::new(to_cell(bounds.min), to_cell(bounds.max.ceil()))).filter(contains_center).collect();
    if covered.is_empty() { vec![to_cell(bounds.center())] } else { covered }
}
