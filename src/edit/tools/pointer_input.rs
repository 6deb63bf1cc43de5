//! Converts pointer events to gestures, and completed gestures to outcomes.

use super::entities::drag::EntityDrag;
use super::gesture::Gesture;
use super::hit_test::{capture_brush, find_entity_at};
use super::painting::paint_gesture::{PaintGesture, PaintShape, PaintSource};
use super::selection::clip::Clip;
use super::selection::select_tool::{FloatingSelection, SelectionMode, compute_selection};
use super::state::{Tool, Tools};
use super::types::{PointerEvent, PressKind, ToolContext, ToolOutcome};
use crate::edit::documents::tabs::MapSelection;
use crate::edit::notifications::status::StatusMessage;
use crate::geometry::{PixelPoint, rect_from_corners};

impl Tools {
    pub fn handle_pointer(&mut self, event: PointerEvent, context: &ToolContext<'_>) -> ToolOutcome {
        match event {
            PointerEvent::Move(pixel) => self.handle_move(pixel, context),
            PointerEvent::Press(pixel, PressKind::Primary) if self.tool == Tool::InspectDepth => {
                self.inspected_pixel = Some(pixel)
            }
            PointerEvent::Press(pixel, PressKind::Primary) if self.door_link_source.is_some() => {
                return ToolOutcome::LinkDoor(find_entity_at(context, pixel), pixel);
            }
            PointerEvent::Press(pixel, press) if !self.is_pressed => match self.begin_gesture(pixel, press, context) {
                Ok(Some(mut gesture)) => {
                    gesture.drag_to(context, pixel);
                    (self.is_pressed, self.gesture, self.pointer) = (true, Some(gesture), Some(pixel));
                }
                Ok(None) => {
                    return ToolOutcome::SetSelection(MapSelection { entity: None, ..context.selection.clone() });
                }
                Err(message) => return ToolOutcome::Rejected(message),
            },
            PointerEvent::Release if self.is_pressed => return self.finish_gesture(context),
            PointerEvent::Leave if !self.is_pressed => (self.gesture, self.pointer) = (None, None),
            _ => {}
        }
        ToolOutcome::NoChange
    }

    /// Returns a clip of the selected cells, or `None` if no cells are selected.
    pub fn copy_selection(&self, context: &ToolContext<'_>) -> Option<Clip> {
        let layer = (!self.all_layers).then_some(context.selection.layer);
        Some(Clip::new(context.map(), context.path, context.selection.cells.as_ref()?, layer))
    }

    /// Returns `true` if a move to `pixel` stays in the same cell and cannot change the gesture.
    pub(super) fn is_redundant_move(&self, pixel: PixelPoint, context: &ToolContext<'_>) -> bool {
        let is_cell_based = self.gesture.is_some() && self.tool != Tool::Erase && self.tool != Tool::Move;
        is_cell_based && self.pointer.is_some_and(|previous| context.cell_at(previous) == context.cell_at(pixel))
    }

    fn handle_move(&mut self, pixel: PixelPoint, context: &ToolContext<'_>) {
        let (cell, is_redundant) = (context.cell_at(pixel), self.is_redundant_move(pixel, context));
        self.pointer = Some(pixel);
        if is_redundant {
            return;
        }
        if !self.is_pressed {
            let marquee = Some(Gesture::Marquee { start: cell, end: cell, press: PressKind::Primary });
            self.gesture = match self.tool {
                _ if self.door_link_source.is_some() => marquee,
                Tool::Move if self.placement.is_none() => None,
                Tool::Select(_) => marquee,
                Tool::Fill if !context.is_fill_previewed() => marquee,
                _ => self.begin_gesture(pixel, PressKind::Primary, context).ok().flatten(),
            };
        }
        if let Some(gesture) = &mut self.gesture {
            gesture.drag_to(context, pixel);
        }
    }

    fn begin_gesture(
        &self,
        pixel: PixelPoint,
        press: PressKind,
        context: &ToolContext<'_>,
    ) -> Result<Option<Gesture>, StatusMessage> {
        let cell = context.cell_at(pixel);
        let marquee = Ok(Some(Gesture::Marquee { start: cell, end: cell, press }));
        let to_gesture = |floating: Option<Result<FloatingSelection, StatusMessage>>| {
            Ok(floating.transpose()?.map(Box::new).map(Gesture::DragSelection))
        };
        let brush_source = PaintSource::Brush {
            brush: self.brush.as_ref(),
            data_value: self.data_value.max(1),
            is_random: self.is_random,
            seed: self.stroke_count,
        };
        let (shape, source) = match (self.tool, &self.placement) {
            _ if press == PressKind::Secondary => return marquee,
            (Tool::InspectDepth, _) => return Ok(None),
            (Tool::Select(SelectionMode::Rectangle), _)
                if press == PressKind::Primary && context.selection.cells.is_some() && context.can_paint(cell) =>
            {
                return to_gesture(
                    self.copy_selection(context).map(|clip| FloatingSelection::begin_move(context, clip, cell)),
                );
            }
            (Tool::Select(SelectionMode::Rectangle), _) => return marquee,
            (Tool::Select(_), _) => {
                let layer = context.map().layers.get(context.selection.layer).ok_or(StatusMessage::NoLayer)?;
                return if layer.grid().is_some() {
                    marquee
                } else {
                    Err(StatusMessage::NotTileLayer { name: layer.name.clone() })
                };
            }
            (Tool::Paste, _) => {
                return to_gesture(self.clipboard.clone().map(|clip| FloatingSelection::begin_paste(context, clip)));
            }
            (Tool::Move, Some(placement)) => {
                let is_inside = context.map().bounds().contains(pixel);
                let error = if is_inside { StatusMessage::LayerLimit } else { StatusMessage::OutsideMap };
                return Ok(Some(Gesture::DragEntity(
                    EntityDrag::begin_placement(context, placement, pixel).ok_or(error)?,
                )));
            }
            (Tool::Move, None) => {
                return Ok(EntityDrag::begin_move(context, find_entity_at(context, pixel), pixel, press)?
                    .map(Gesture::DragEntity));
            }
            (Tool::Stamp, _) => (PaintShape::Freehand, brush_source),
            (Tool::Erase, _) => (PaintShape::Freehand, PaintSource::Eraser),
            (Tool::Rectangle, _) => (PaintShape::Rectangle, brush_source),
            (Tool::Ellipse, _) => (PaintShape::Ellipse, brush_source),
            (Tool::Fill, _) => (PaintShape::FloodFill, brush_source),
            (Tool::Scatter, _) => (PaintShape::Scatter(self.scatter_options), brush_source),
        };
        let start =
            self.stroke_end.filter(|_| press == PressKind::Shift && shape == PaintShape::Freehand).unwrap_or(cell);
        Ok(Some(Gesture::Paint(Box::new(PaintGesture::new(shape, source, context, start)?))))
    }

    fn finish_gesture(&mut self, context: &ToolContext<'_>) -> ToolOutcome {
        (self.is_pressed, self.stroke_count) = (false, self.stroke_count + 1);
        let map_selection = MapSelection { entity: None, ..context.selection.clone() };
        match (self.gesture.take(), self.tool) {
            (Some(Gesture::Paint(paint)), _) => {
                self.stroke_end = Some(paint.last_cell);
                ToolOutcome::Commit(paint.pending_edit)
            }
            (Some(Gesture::DragEntity(drag)), _) => {
                self.placement = None;
                ToolOutcome::Commit(drag.pending_edit)
            }
            (Some(Gesture::DragSelection(floating)), _) => {
                self.tool = Tool::Select(SelectionMode::Rectangle);
                ToolOutcome::Commit(floating.pending_edit)
            }
            (Some(Gesture::Marquee { start, end, press: PressKind::Secondary }), tool) => {
                let Some((brush, layer)) =
                    self.pointer.and_then(|pixel| capture_brush(context, rect_from_corners(start, end), pixel))
                else {
                    return ToolOutcome::Rejected(StatusMessage::NoTileToPick);
                };
                self.brush = Some(brush);
                self.tileset = self.first_brush_tile().map(|tile_ref| tile_ref.tileset.clone());
                self.select_tool(if tool.uses_brush() { tool } else { Tool::Stamp });
                ToolOutcome::SetSelection(MapSelection { layer, ..map_selection })
            }
            (Some(Gesture::Marquee { start, end, press }), Tool::Select(mode)) => {
                ToolOutcome::SetSelection(MapSelection {
                    cells: compute_selection(context, mode, press, start, end),
                    ..map_selection
                })
            }
            _ => ToolOutcome::NoChange,
        }
    }
}
