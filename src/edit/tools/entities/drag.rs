//! Placing, moving and resizing characters and objects.

use std::sync::Arc;

use crate::edit::documents::tabs::{EntityId, MapSelection};
use crate::edit::maps::map_edit::{add_object, find_unused_name, objects_mut};
use crate::edit::notifications::status::StatusMessage;
use crate::edit::tools::types::{GestureKind, PendingEdit, PressKind, ToolContext};
use crate::geometry::{FinePoint, PixelOffset, PixelPoint, cell_at, cell_origin, cell_to_pixel_rect};
use crate::model::limits::TILE_OBJECT_SIDE;
use crate::model::{AssetPath, Behavior, Character, Document, Map, Object, ObjectType, Shape};

/// The hit radius of a handle, in map pixels.
const HANDLE_HIT_RADIUS: f64 = 3.5;

/// The entity that the next click adds to the map.
#[derive(Clone, Debug, PartialEq)]
pub enum Placement {
    /// A character with this sheet.
    Character(AssetPath),
    /// A copy of this object, with the size of one cell.
    Object(Box<Object>),
    /// An object of a type that the project defines.
    ObjectType(Box<ObjectType>),
}

/// The part of an entity that is dragged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum DragHandle {
    Body,
    /// An index into the result of [`compute_handle_positions`].
    Point(usize),
}

/// Returns the draggable points of `object`: the vertices of a route or polygon, none for a point, or else its
/// bottom-right corner.
pub fn compute_handle_positions(object: &Object) -> Vec<FinePoint> {
    match object.shape {
        Shape::Point => Vec::new(),
        Shape::Polygon(_) | Shape::Route(_) => object.outline(),
        _ => vec![object.to_map(object.size.to_vector().to_point())],
    }
}

/// A drag of a character or an object.
#[derive(Clone)]
pub struct EntityDrag {
    entity: EntityId,
    handle: DragHandle,
    base_map: Arc<Map>,
    start_pixel: PixelPoint,
    is_pixel_precise: bool,
    pub pending_edit: PendingEdit,
}

impl EntityDrag {
    fn new(
        kind: GestureKind,
        base_map: Arc<Map>,
        selection: MapSelection,
        (entity, handle): (EntityId, DragHandle),
        start_pixel: PixelPoint,
    ) -> Self {
        let layer = if let EntityId::Object { layer, .. } = entity { layer } else { selection.layer };
        let pending_edit = PendingEdit {
            kind,
            label: kind.undo_label(),
            map: base_map.clone(),
            selection: MapSelection { entity: Some(entity), layer, ..selection },
        };
        Self { entity, handle, base_map, start_pixel, is_pixel_precise: false, pending_edit }
    }

    /// Starts dragging a handle of the selected object, or else `hovered_entity`. With Ctrl, appends a vertex to the
    /// selected route or polygon. Fails if the object's layer is locked.
    pub fn begin_move(
        context: &ToolContext<'_>,
        hovered_entity: Option<EntityId>,
        pixel: PixelPoint,
        press: PressKind,
    ) -> Result<Option<Self>, StatusMessage> {
        let mut map = context.map().clone();
        let grabbed_handle = context.selection.entity.and_then(|entity| {
            let EntityId::Object { layer, index } = entity else { return None };
            let (tile_size, position) = (map.tile, pixel - map.layers[layer].offset);
            if press != PressKind::Ctrl {
                let is_near = |handle: &FinePoint| handle.distance_to(position.to_f64()) <= HANDLE_HIT_RADIUS;
                return Some((
                    entity,
                    DragHandle::Point(
                        compute_handle_positions(&map.layers[layer].objects()[index]).iter().rposition(is_near)?,
                    ),
                ));
            }
            let object = objects_mut(Arc::make_mut(&mut map), layer)?.get_mut(index)?;
            let vertex = object.to_local_offset(
                cell_to_pixel_rect(cell_at(position, tile_size), tile_size).to_f64().center() - object.at,
            );
            let (Shape::Route(vertices) | Shape::Polygon(vertices)) = &mut object.shape else { return None };
            vertices.push(vertex.to_point());
            Some((entity, DragHandle::Point(vertices.len() - 1)))
        });
        let Some(drag_target) = grabbed_handle.or(hovered_entity.map(|entity| (entity, DragHandle::Body))) else {
            return Ok(None);
        };
        match drag_target.0 {
            EntityId::Object { layer, .. } if map.layers[layer].locked => {
                Err(StatusMessage::LayerLocked { name: map.layers[layer].name.clone() })
            }
            _ => Ok(Some(Self {
                is_pixel_precise: press == PressKind::Shift,
                ..Self::new(GestureKind::Move, map, context.selection.clone(), drag_target, pixel)
            })),
        }
    }

    /// Adds `placement` in the cell at `pixel`. The drag then moves a character or a point, or resizes an area or a
    /// route.
    pub fn begin_placement(context: &ToolContext<'_>, placement: &Placement, pixel: PixelPoint) -> Option<Self> {
        let (mut map, mut selection) = (Map::clone(context.map()), context.selection.clone());
        let cell = Some(cell_at(pixel, map.tile)).filter(|&cell| map.cell_bounds().contains(cell))?;
        let (origin, tile_size) = (cell_origin(cell, map.tile).to_f64(), map.tile.to_f64());
        let object = match placement {
            Placement::Character(sheet) => {
                let name = find_unused_name(&sheet.stem(), |name| {
                    map.characters.iter().any(|character| character.name == name)
                });
                let level = map.layers.get(selection.layer).map_or(0, |layer| layer.level);
                let behavior = if needs_player(context) { Behavior::Player } else { Behavior::Stand };
                Arc::make_mut(&mut map.characters).push(Character {
                    level,
                    behavior,
                    ..Character::new(name, sheet.clone(), cell)
                });
                let drag_target = (EntityId::Character(map.characters.len() - 1), DragHandle::Body);
                return Some(Self::new(GestureKind::Place, Arc::new(map), selection, drag_target, pixel));
            }
            Placement::Object(object) if object.shape == Shape::Rectangle => {
                Object { at: origin, size: tile_size, ..Object::clone(object) }
            }
            Placement::Object(object) => Object { at: origin + tile_size / 2.0, ..Object::clone(object) },
            Placement::ObjectType(object_type) => object_type.create_object(origin, map.tile, context.path),
        };
        let handle = compute_handle_positions(&object).len().checked_sub(1).map_or(DragHandle::Body, DragHandle::Point);
        let entity = add_object(&mut map, &mut selection, object)?;
        Some(Self::new(GestureKind::Place, Arc::new(map), selection, (entity, handle), pixel))
    }

    /// Updates the pending edit for the pointer position `pixel`.
    pub fn drag_to(&mut self, pixel: PixelPoint) {
        let (mut map, tile_size) = (Map::clone(&self.base_map), self.base_map.tile);
        let mut offset = pixel - self.start_pixel;
        if !self.is_pixel_precise {
            offset =
                cell_origin(cell_at((offset + tile_size.to_vector() / 2).to_point(), tile_size), tile_size).to_vector();
        }
        match self.entity {
            _ if offset == PixelOffset::zero() => {}
            EntityId::Character(index) => {
                let character = &mut Arc::make_mut(&mut map.characters)[index];
                let origin = cell_origin(character.at, tile_size)
                    + offset
                    + if self.is_pixel_precise { character.nudge } else { PixelOffset::zero() };
                let nearest = cell_at(origin + tile_size / 2, tile_size);
                (character.at, character.nudge) =
                    (self.base_map.clamp_position(nearest), origin - cell_origin(nearest, tile_size));
            }
            EntityId::Object { layer, index } => {
                if let Some(object) = objects_mut(&mut map, layer).and_then(|objects| objects.get_mut(index)) {
                    self.drag_object(object, offset);
                }
            }
        }
        self.pending_edit.map = Arc::new(map);
    }

    fn drag_object(&self, object: &mut Object, offset: PixelOffset) {
        let bounds = self.base_map.bounds().to_f64();
        let local_offset = object.to_local_offset(offset.to_f64());
        match (self.handle, &mut object.shape) {
            (DragHandle::Body, _) => {
                object.at = (object.at + offset.to_f64()).clamp(bounds.min - bounds.size(), bounds.max + bounds.size())
            }
            (DragHandle::Point(index), Shape::Route(vertices) | Shape::Polygon(vertices)) => {
                vertices[index] += local_offset
            }
            (DragHandle::Point(_), shape) => {
                let max_size = if matches!(shape, Shape::Tile(_)) {
                    euclid::Size2D::splat(f64::from(*TILE_OBJECT_SIDE.end()))
                } else {
                    bounds.size()
                };
                let min_size = if self.is_pixel_precise {
                    euclid::Size2D::splat(1.0)
                } else {
                    self.base_map.tile.to_f64().min(object.size)
                };
                object.size = (object.size + local_offset.to_size()).min(max_size).max(min_size);
            }
        }
    }
}

/// Returns `true` if no loaded map has a player and this map can be the start map. The next character then becomes the
/// player.
fn needs_player(context: &ToolContext<'_>) -> bool {
    context.assets.documents.values().all(|document| match document {
        Document::Map(map) => map.player().is_none(),
        Document::Project(project) => project.start.as_ref().is_none_or(|start| start == context.path),
        _ => true,
    })
}
