//! Pointer press and drag handling for each sheet tool.

use super::state::{SheetEditorState, SheetTool, SheetToolOptions, dispatch_edit};
use crate::edit::sheets::{CharacterSheetEdit, GridDrag, ReshapeOperation, SheetEdit, TilePropertyEdit, TilesetEdit};
use crate::edit::tools::{PointerEvent, PressKind};
use crate::edit::{Action, Editor};
use crate::geometry::{CellPoint, FinePoint, PixelPoint, rasterize_line, rect_from_corners};
use crate::inspect::UprightSuggestion;
use crate::model::{Depth, Document, Passage, Tileset};
use crate::ui::canvas::{SheetView, ViewTransform};
use crate::ui::widgets::UiContext;

/// A press becomes a drag once the pointer is further than this from it, in points.
const MAX_CLICK_DISTANCE: f64 = 6.0;

#[derive(Default)]
pub struct Gesture {
    /// The pixel where the button was pressed, the kind of press, and the most recent pointer pixel.
    active_press: Option<(PixelPoint, PressKind, PixelPoint)>,
    grid_drag: Option<GridDrag>,
    /// Whether the pointer has moved further than [`MAX_CLICK_DISTANCE`] since the press.
    is_drag: bool,
}

/// Returns the upright tile suggestions that have not been applied to `tileset`.
pub fn iter_pending_suggestions<'a>(
    editor: &'a Editor,
    tileset: &'a Tileset,
) -> impl Iterator<Item = &'a UprightSuggestion> {
    let is_pending = |suggestion: &&UprightSuggestion| {
        let tile = tileset.find_covering_tile(suggestion.cells.min).map(|id| tileset.tile(id));
        tile.is_some_and(|tile| tile.depth == Depth::Flat && tile.terrain.is_none())
            && !tileset.multi_cell_tiles().any(|(_, cells)| cells.intersects(&suggestion.cells))
    };
    editor.session.preview.sheet_analyzer.analysis.iter().flat_map(|analysis| &analysis.suggestions).filter(is_pending)
}

impl Gesture {
    /// Handles one frame's `pointer_events`, and dispatches the resulting edits.
    pub fn handle_events(
        &mut self,
        context: &mut UiContext<'_>,
        pointer_events: &[PointerEvent],
        (sheet_view, transform): (&SheetView, &ViewTransform),
        state: &mut SheetEditorState,
        options: &SheetToolOptions,
    ) {
        let Some((path, document)) = context.editor.active_document() else { return };
        let mut edits = Vec::new();
        for &event in pointer_events {
            let (pixel, is_initial_press) = match event {
                PointerEvent::Press(pixel, press) => {
                    self.active_press = Some((pixel, press, pixel));
                    (pixel, true)
                }
                PointerEvent::Move(pixel) => (pixel, false),
                PointerEvent::Release | PointerEvent::Leave => {
                    if let (PointerEvent::Release, Some((start_pixel, PressKind::Primary, _)), false) =
                        (event, self.active_press, self.is_drag)
                        && let Document::Tileset(tileset) = document
                        && options.shows_suggestions
                        && state.tool == SheetTool::Select
                        && let Some(&UprightSuggestion { cells, foot, .. }) =
                            iter_pending_suggestions(context.editor, tileset)
                                .find(|suggestion| sheet_view.pixel_rect(suggestion.cells).contains(start_pixel))
                    {
                        state.selection = Some(cells);
                        context.dispatch(Action::ReshapeTiles(
                            path.clone(),
                            vec![ReshapeOperation::JoinUpright(cells, foot)],
                        ));
                    }
                    state.hovered_pixel = state.hovered_pixel.filter(|_| matches!(event, PointerEvent::Release));
                    *self = Self::default();
                    continue;
                }
            };
            state.hovered_pixel = Some(pixel);
            if let Some((start_pixel, press, previous_pixel)) = self.active_press {
                // At a high zoom, a movement of one point can cross into the next image pixel.
                let distance = (pixel - start_pixel).to_f64().length();
                self.is_drag |= distance > (MAX_CLICK_DISTANCE / transform.scale()).max(1.5);
                let step =
                    DragStep { sheet_view, options, start_pixel, previous_pixel, pixel, press, is_initial_press };
                if let Some(edit) = self.apply_tool(context.editor, document, state, &step) {
                    push_coalesced(&mut edits, edit);
                }
                self.active_press = Some((start_pixel, press, pixel));
            }
        }
        for edit in edits {
            dispatch_edit(context, path, edit);
        }
    }

    /// Updates `state` for one `step` of the active tool, and returns the edit of `document` that it makes, if any.
    fn apply_tool(
        &mut self,
        editor: &Editor,
        document: &Document,
        state: &mut SheetEditorState,
        step: &DragStep<'_>,
    ) -> Option<SheetEdit> {
        let center: FinePoint = step.pixel.to_f64() + euclid::vec2(0.49, 0.49);
        match (state.tool, document) {
            (SheetTool::Measure, _) => state.measured_area = Some(rect_from_corners(step.start_pixel, step.pixel)),
            (SheetTool::Eyedropper, _) => {
                state.picked_color = editor
                    .assets()
                    .images
                    .get(&document.sheet()?.0.image)?
                    .get(step.pixel)
                    .filter(|_| step.press != PressKind::Secondary);
            }
            (SheetTool::Grid, _) => {
                let grid = document.sheet()?.0.grid;
                let grid_drag = self
                    .grid_drag
                    .get_or_insert_with(|| GridDrag::from_pointer(grid, center, step.press == PressKind::Shift));
                return (!step.is_initial_press).then(|| SheetEdit::SetGrid(grid_drag.compute_grid(center)));
            }
            (SheetTool::Frames, Document::Character(_)) if step.is_initial_press => {
                let id = step.sheet_view.tile_id_at(step.view_cell_at(step.pixel))?;
                return Some(CharacterSheetEdit::AppendFrame(step.options.direction, id).into());
            }
            (SheetTool::Select, Document::Tileset(tileset)) => {
                let last_cell =
                    (step.sheet_view.cell_count.to_vector() - euclid::vec2(1, 1)).to_point().max(CellPoint::zero());
                let from =
                    step.tileset_cell_at(if step.sheet_view.is_collection() { step.pixel } else { step.start_pixel });
                let to = step
                    .sheet_view
                    .tile_id_at(step.view_cell_at(step.pixel).clamp(CellPoint::zero(), last_cell))
                    .map(|id| id.to_cell());
                state.selection =
                    from.zip(to).map(|(from, to)| tileset.expand_to_whole_tiles(rect_from_corners(from, to)));
            }
            (_, Document::Tileset(tileset)) => return step.create_tileset_edit(tileset, state).map(SheetEdit::Tileset),
            _ => {}
        }
        None
    }
}

/// Appends `edit` to `edits`, merging it into the last one where the result is the same. Each dispatched edit copies the
/// tileset, and one frame can have many pointer events.
fn push_coalesced(edits: &mut Vec<SheetEdit>, edit: SheetEdit) {
    use SheetEdit::{SetGrid, Tileset};
    use TilesetEdit::{PaintProperty, SetFootLine};
    match (edits.last_mut(), edit) {
        (Some(Tileset(PaintProperty(last_property, last_cells))), Tileset(PaintProperty(property, cells)))
            if *last_property == property =>
        {
            last_cells.extend(cells)
        }
        (Some(Tileset(SetFootLine(last_id, last_foot))), Tileset(SetFootLine(id, foot))) if *last_id == id => {
            *last_foot = foot
        }
        (Some(SetGrid(last_grid)), SetGrid(grid)) => *last_grid = grid,
        (_, edit) => edits.push(edit),
    }
}

/// One pointer event of a drag.
struct DragStep<'a> {
    sheet_view: &'a SheetView,
    options: &'a SheetToolOptions,
    start_pixel: PixelPoint,
    previous_pixel: PixelPoint,
    pixel: PixelPoint,
    press: PressKind,
    is_initial_press: bool,
}

impl DragStep<'_> {
    /// Returns the displayed cell that contains `pixel`.
    fn view_cell_at(&self, pixel: PixelPoint) -> CellPoint {
        self.sheet_view.display_grid.cell_at(pixel)
    }

    /// Returns the tileset cell at `pixel`. In an image collection it differs from the displayed cell.
    fn tileset_cell_at(&self, pixel: PixelPoint) -> Option<CellPoint> {
        Some(self.sheet_view.tile_id_at(self.view_cell_at(pixel))?.to_cell())
    }

    fn create_tileset_edit(&self, tileset: &Tileset, state: &mut SheetEditorState) -> Option<TilesetEdit> {
        let is_erasing = self.press == PressKind::Secondary;
        let property = match state.tool {
            SheetTool::Depth => TilePropertyEdit::Depth(if is_erasing { Depth::Flat } else { self.options.depth }),
            SheetTool::Passage => {
                TilePropertyEdit::Passage(if is_erasing { Passage::Open } else { self.options.passage })
            }
            SheetTool::Footprint => TilePropertyEdit::Footprint(!is_erasing),
            SheetTool::Fields if is_erasing => TilePropertyEdit::RemoveFields(self.options.fields.clone()),
            SheetTool::Fields => TilePropertyEdit::SetFields(self.options.fields.clone()),
            SheetTool::Foot => {
                let id = tileset.find_covering_tile(self.tileset_cell_at(self.start_pixel)?)?;
                let (block, grid) =
                    (self.sheet_view.to_display_cells(tileset.tile_bounds(id)), self.sheet_view.display_grid);
                // Spacing between cells is excluded from the foot offset.
                let row = self.view_cell_at(self.pixel).y;
                let foot = (row - block.max.y) * grid.cell.height
                    + (self.pixel.y + 1 - grid.margin.y - row * grid.pitch().height).min(grid.cell.height);
                state.selection = Some(tileset.tile_bounds(id));
                return Some(TilesetEdit::SetFootLine(id, foot));
            }
            SheetTool::Frames if self.is_initial_press => {
                let (id, frame_tile) =
                    (state.selected_tile(tileset)?, self.sheet_view.tile_id_at(self.view_cell_at(self.pixel))?);
                let fits = self.sheet_view.is_collection()
                    || self
                        .sheet_view
                        .tile_id_at(frame_tile.to_cell() + tileset.tile(id).size - euclid::size2(1, 1))
                        .is_some();
                return fits.then_some(TilesetEdit::AppendFrame { tile: id, frame_tile });
            }
            _ => return None,
        };
        let cells = rasterize_line(self.view_cell_at(self.previous_pixel), self.view_cell_at(self.pixel))
            .filter_map(|cell| Some(self.sheet_view.tile_id_at(cell)?.to_cell()));
        Some(TilesetEdit::PaintProperty(property, cells.collect()))
    }
}
