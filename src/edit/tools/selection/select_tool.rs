//! The selection tools, and the floating selection that is moved or pasted.

use std::sync::Arc;

use super::cell_selection::CellSelection;
use super::clip::Clip;
use super::flood_fill::flood_fill;
use crate::edit::notifications::status::StatusMessage;
use crate::edit::tools::layer_access::require_editable_layer;
use crate::edit::tools::types::{GestureKind, PendingEdit, PressKind, ToolContext};
use crate::geometry::{CellPoint, rect_from_corners};
use crate::model::Map;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SelectionMode {
    Rectangle,
    /// The 4-connected cells with the same value as the clicked cell.
    Wand,
    /// Every cell of the layer with the same tile.
    SameTile,
}

/// Returns the selection after a drag from `start` to `end`. Shift adds to the previous selection, and Ctrl subtracts
/// from it.
pub fn compute_selection(
    context: &ToolContext<'_>,
    mode: SelectionMode,
    press: PressKind,
    start: CellPoint,
    end: CellPoint,
) -> Option<CellSelection> {
    let (map, previous) = (context.map(), context.selection.cells.as_ref());
    let grid = map
        .layers
        .get(context.selection.layer)
        .and_then(|layer| layer.grid())
        .filter(|_| map.cell_bounds().contains(end));
    let region = match (mode, grid) {
        (SelectionMode::Rectangle, _) => {
            CellSelection::from_rects(rect_from_corners(start, end).intersection(&map.cell_bounds()))
        }
        (SelectionMode::Wand, Some(grid)) => flood_fill(grid, end, map.cell_bounds()),
        (SelectionMode::SameTile, Some(grid)) => {
            let clicked_value = grid.get(end);
            CellSelection::from_predicate(grid, move |cell| cell == clicked_value)
        }
        (_, None) => None,
    };
    match (press, previous, region) {
        (PressKind::Shift, Some(previous), Some(region)) => previous.union(&region),
        (PressKind::Ctrl, previous, Some(region)) => previous?.difference(&region),
        (PressKind::Shift | PressKind::Ctrl, previous, None) => previous.cloned(),
        (.., region) => region,
    }
}

/// A clip that follows the pointer while it is moved or pasted.
#[derive(Clone)]
pub struct FloatingSelection {
    clip: Clip,
    base_map: Map,
    /// The cell of the clip that is under the pointer.
    anchor: CellPoint,
    pub pending_edit: PendingEdit,
}

impl FloatingSelection {
    pub fn begin_move(context: &ToolContext<'_>, clip: Clip, anchor: CellPoint) -> Result<Self, StatusMessage> {
        Self::new(context, GestureKind::Move, clip.remove_from_source(), clip, anchor)
    }

    pub fn begin_paste(context: &ToolContext<'_>, clip: Clip) -> Result<Self, StatusMessage> {
        let anchor = clip.selection.bounds().center();
        Self::new(context, GestureKind::Paste, Map::clone(context.map()), clip, anchor)
    }

    fn new(
        context: &ToolContext<'_>,
        kind: GestureKind,
        base_map: Map,
        clip: Clip,
        anchor: CellPoint,
    ) -> Result<Self, StatusMessage> {
        if clip.is_single_layer() {
            let layer = require_editable_layer(context.map(), context.selection)?;
            if !clip.is_compatible_with(layer) {
                return Err(StatusMessage::LayerTypeMismatch { name: layer.name.clone() });
            }
        }
        Ok(Self {
            clip,
            base_map,
            anchor,
            pending_edit: PendingEdit {
                kind,
                label: kind.undo_label(),
                map: context.map().clone(),
                selection: context.selection.clone(),
            },
        })
    }

    pub fn drag_to(&mut self, context: &ToolContext<'_>, cell: CellPoint) {
        let (mut map, offset) = (self.base_map.clone(), cell - self.anchor);
        self.pending_edit.selection.cells = self.clip.selection.translate(offset, map.cell_bounds());
        if offset.square_length() == 0 && self.pending_edit.kind == GestureKind::Move {
            return self.pending_edit.map = context.map().clone();
        }
        self.clip.paste_into(&mut map, context.path, context.selection.layer, offset);
        map.follow_rules(Some(context.map()));
        self.pending_edit.map = Arc::new(map);
    }
}
