//! The state of a pointer drag, for any tool.

use super::entities::drag::EntityDrag;
use super::painting::paint_gesture::PaintGesture;
use super::selection::select_tool::FloatingSelection;
use super::types::{PendingEdit, PressKind, ToolContext};
use crate::geometry::{CellPoint, CellRect, PixelPoint, rect_from_corners};

#[derive(Clone)]
pub enum Gesture {
    Paint(Box<PaintGesture>),
    DragEntity(EntityDrag),
    DragSelection(Box<FloatingSelection>),
    /// A rectangle of cells, to select or to capture as the brush.
    Marquee {
        start: CellPoint,
        end: CellPoint,
        press: PressKind,
    },
}

impl Gesture {
    pub fn pending_edit(&self) -> Option<&PendingEdit> {
        match self {
            Self::Paint(paint) => Some(&paint.pending_edit),
            Self::DragEntity(drag) => Some(&drag.pending_edit),
            Self::DragSelection(floating) => Some(&floating.pending_edit),
            Self::Marquee { .. } => None,
        }
    }

    pub fn outline(&self) -> Option<CellRect> {
        match self {
            Self::Paint(paint) => Some(paint.outline()),
            Self::Marquee { start, end, .. } => Some(rect_from_corners(*start, *end)),
            Self::DragEntity(_) | Self::DragSelection(_) => None,
        }
    }

    pub fn drag_to(&mut self, context: &ToolContext<'_>, pixel: PixelPoint) {
        match self {
            Self::Paint(paint) => paint.drag_to(context, pixel),
            Self::DragEntity(drag) => drag.drag_to(pixel),
            Self::DragSelection(floating) => floating.drag_to(context, context.cell_at(pixel)),
            Self::Marquee { end, .. } => *end = context.cell_at(pixel),
        }
    }
}
