//! Cost estimates for pointer events. The unit is the time to paint one cell.

use super::gesture::Gesture;
use super::selection::select_tool::SelectionMode;
use super::state::{Tool, Tools};
use super::types::{PointerEvent, PressKind, ToolContext};
use crate::geometry::{CellPoint, CellRect, rect_from_corners};

/// Each brush tile requires a lookup by tileset path.
const COST_PER_BRUSH_TILE: usize = 16;
/// Scattering checks the occupancy of each cell and its neighbors.
const COST_PER_SCATTER_CELL: usize = 16;

fn count_cells(area: CellRect) -> usize {
    area.size().to_usize().area()
}

impl Tools {
    /// Returns a conservative estimate of the cost of handling `event`.
    pub fn estimate_cost(&self, event: PointerEvent, context: &ToolContext<'_>) -> usize {
        match (event, &self.gesture) {
            (PointerEvent::Release, Some(Gesture::Marquee { start, end, press })) if self.is_pressed => {
                match (press, self.tool) {
                    (PressKind::Secondary, _) => count_cells(clip_to_map(rect_from_corners(*start, *end), context))
                        .saturating_mul(COST_PER_BRUSH_TILE),
                    (PressKind::Primary, Tool::Select(SelectionMode::Rectangle)) => 0,
                    _ => count_cells(context.map().cell_bounds()),
                }
            }
            (PointerEvent::Move(_), Some(Gesture::Marquee { .. })) if self.is_pressed => 0,
            (PointerEvent::Move(pixel), _) if !self.is_redundant_move(pixel, context) => {
                self.estimate_cost_at(context.cell_at(pixel), None, context)
            }
            (PointerEvent::Press(pixel, press), _) if press != PressKind::Secondary => {
                self.estimate_cost_at(context.cell_at(pixel), Some(press), context)
            }
            _ => 0,
        }
    }

    /// Returns `true` if the result depends on the pointer's path, not only on its final position.
    pub fn needs_every_move_event(&self) -> bool {
        self.is_pressed && matches!(self.tool, Tool::Stamp | Tool::Erase | Tool::Scatter)
    }

    fn estimate_cost_at(&self, cell: CellPoint, press: Option<PressKind>, context: &ToolContext<'_>) -> usize {
        let is_hover = !self.is_pressed && press.is_none();
        let brush_cell_count = self
            .brush
            .as_ref()
            .filter(|_| !self.is_pressed)
            .map_or(0, |brush| count_cells(CellRect::from_size(brush.size())));
        let start = self.stroke_end.filter(|_| press == Some(PressKind::Shift)).unwrap_or(cell);
        let current_rect = self.outline().filter(|_| self.is_pressed).unwrap_or(rect_from_corners(start, start));
        let (affected_rect, brush_size) = (
            current_rect.union(&rect_from_corners(cell, cell)),
            self.brush.as_ref().map_or_default(|brush| brush.size()),
        );
        let cell_cost = match self.tool {
            Tool::Move | Tool::InspectDepth => return 0,
            Tool::Select(SelectionMode::Rectangle) if self.is_pressed || !is_hover && context.can_paint(cell) => {
                return self.copy_selection(context).map_or(0, |clip| clip.estimate_cost());
            }
            Tool::Select(_) => return 0,
            Tool::Paste => return self.clipboard.as_ref().map_or(0, |clip| clip.estimate_cost()),
            Tool::Erase => return count_cells(clip_to_map(affected_rect, context)),
            Tool::Fill if is_hover && !context.is_fill_previewed() => return 0,
            Tool::Fill => count_cells(context.paint_bounds()),
            Tool::Rectangle | Tool::Ellipse => count_cells(clip_to_map(affected_rect, context)),
            Tool::Stamp => {
                count_cells(clip_to_map(affected_rect.inflate(brush_size.width, brush_size.height), context))
            }
            Tool::Scatter => {
                count_cells(clip_to_map(
                    affected_rect.inflate(self.scatter_options.radius, self.scatter_options.radius),
                    context,
                )) * COST_PER_SCATTER_CELL
            }
        };
        cell_cost.saturating_add(brush_cell_count.saturating_mul(COST_PER_BRUSH_TILE))
    }
}

fn clip_to_map(area: CellRect, context: &ToolContext<'_>) -> CellRect {
    area.intersection(&context.map().cell_bounds()).unwrap_or_default()
}
