//! Input and output types of the tools.

use std::sync::Arc;

use crate::compose::Scene;
use crate::edit::commands::action::UndoLabel;
use crate::edit::documents::tabs::{EntityId, MapSelection};
use crate::edit::notifications::status::StatusMessage;
use crate::geometry::{CellPoint, CellRect, PixelOffset, PixelPoint, cell_at};
use crate::model::{AssetPath, Assets, Map};

/// The largest area, in cells, whose fill is fast enough to preview on every pointer move.
const MAX_FILL_PREVIEW_CELLS: i32 = 512 * 512;

/// A pointer event on the map. Positions are in map pixels.
#[derive(Clone, Copy, Debug)]
pub enum PointerEvent {
    Move(PixelPoint),
    Press(PixelPoint, PressKind),
    Release,
    Leave,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PressKind {
    Primary,
    /// Shift is held: draws a line from the end of the last stroke, or moves without snapping to cells.
    Shift,
    /// Ctrl is held: subtracts from the selection, or adds a vertex to a route.
    Ctrl,
    /// The right button: copies tiles from the map to the brush.
    Secondary,
}

/// The map, assets and selection that a tool operates on.
pub struct ToolContext<'a> {
    pub scene: &'a Scene,
    pub assets: &'a Assets,
    pub path: &'a AssetPath,
    pub selection: &'a MapSelection,
}

impl ToolContext<'_> {
    pub fn map(&self) -> &Arc<Map> {
        self.scene.map()
    }

    /// Returns the bounds of the cell selection, or of the map if no cells are selected.
    pub fn paint_bounds(&self) -> CellRect {
        self.selection.cells.as_ref().map_or(self.map().cell_bounds(), |selection| selection.bounds())
    }

    pub fn is_fill_previewed(&self) -> bool {
        self.paint_bounds().area() <= MAX_FILL_PREVIEW_CELLS
    }

    /// Returns `true` if `cell` is in the cell selection, or in the map if no cells are selected.
    pub fn can_paint(&self, cell: CellPoint) -> bool {
        self.selection
            .cells
            .as_ref()
            .map_or(self.map().cell_bounds().contains(cell), |selection| selection.contains(cell))
    }

    /// Returns the cell of the current layer at `pixel`, allowing for the layer's offset.
    pub fn cell_at(&self, pixel: PixelPoint) -> CellPoint {
        let offset = self.map().layers.get(self.selection.layer).map_or(PixelOffset::zero(), |layer| layer.offset);
        cell_at(pixel - offset, self.map().tile)
    }
}

/// What the gesture that produced a [`PendingEdit`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GestureKind {
    Paint,
    /// Moves or resizes an entity, or moves the selected cells.
    Move,
    /// Adds a character or an object.
    Place,
    Paste,
}

impl GestureKind {
    /// Returns the default undo label. Painting tools have one each.
    pub fn undo_label(self) -> UndoLabel {
        match self {
            Self::Paint => "step.stamp",
            Self::Move => "step.move",
            Self::Place => "step.place",
            Self::Paste => "step.paste",
        }
    }
}

/// An uncommitted edit: the resulting map and selection, and the undo label.
#[derive(Clone, Debug)]
pub struct PendingEdit {
    pub kind: GestureKind,
    pub label: UndoLabel,
    pub map: Arc<Map>,
    pub selection: MapSelection,
}

#[derive(Debug)]
pub enum ToolOutcome {
    NoChange,
    Rejected(StatusMessage),
    SetSelection(MapSelection),
    Commit(PendingEdit),
    /// The user clicked the destination of a door.
    LinkDoor(Option<EntityId>, PixelPoint),
}
