//! The painting tools: each is a shape combined with an ink.

use std::sync::Arc;

use super::brush::Brush;
use super::ink::Ink;
use super::scatter::{Scatter, ScatterOptions};
use crate::edit::commands::action::UndoLabel;
use crate::edit::notifications::status::StatusMessage;
use crate::edit::tools::hit_test::find_tile_at;
use crate::edit::tools::layer_access::require_paintable_layer;
use crate::edit::tools::selection::cell_selection::CellSelection;
use crate::edit::tools::selection::flood_fill::flood_fill;
use crate::edit::tools::types::{GestureKind, PendingEdit, ToolContext};
use crate::geometry::{
    CellOffset, CellPoint, CellRect, CellSize, PixelPoint, cell_at, rasterize_line, rect_from_corners,
};
use crate::model::{Cell, Map};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PaintShape {
    /// Follows the pointer's path.
    Freehand,
    Rectangle,
    Ellipse,
    FloodFill,
    Scatter(ScatterOptions),
}

/// The source of the painted cell values.
#[derive(Clone, Copy)]
pub enum PaintSource<'a> {
    Eraser,
    /// Paints `brush` on a tile layer and `data_value` on a data layer. `is_random` picks a random brush tile per cell.
    Brush {
        brush: Option<&'a Brush>,
        data_value: u32,
        is_random: bool,
        seed: u64,
    },
}

/// Returns the horizontal runs of the ellipse inscribed in `bounds`.
fn rasterize_ellipse(bounds: CellRect) -> impl Iterator<Item = CellRect> {
    let radii = bounds.size().to_f64() / 2.0;
    bounds.y_range().map(move |y| {
        let normalized_y = (f64::from(y - bounds.min.y) + 0.5) / radii.height - 1.0;
        let inset = ((radii.width * (1.0 - (1.0 - normalized_y * normalized_y).sqrt())).round() as i32)
            .min((bounds.width() - 1) / 2);
        CellRect::new((bounds.min.x + inset, y).into(), (bounds.max.x - inset, y + 1).into())
    })
}

/// A drag of a painting tool.
#[derive(Clone)]
pub struct PaintGesture {
    shape: PaintShape,
    ink: Arc<Ink>,
    scatter: Option<Scatter>,
    is_eraser: bool,
    is_terrain: bool,
    /// The cells that one application of the brush covers, relative to the pointer's cell.
    stamp_rect: CellRect,
    /// Brush applications snap to a grid with this spacing, so that they do not overlap.
    stamp_spacing: CellSize,
    /// The map before painting, with the ink's tiles added to its tile table.
    base_map: Arc<Map>,
    start: CellPoint,
    pub last_cell: CellPoint,
    pub pending_edit: PendingEdit,
}

impl PaintGesture {
    /// Creates a gesture at the cell `start`. Nothing is painted until [`Self::drag_to`] is called.
    pub fn new(
        shape: PaintShape,
        source: PaintSource<'_>,
        context: &ToolContext<'_>,
        start: CellPoint,
    ) -> Result<Self, StatusMessage> {
        let is_data = require_paintable_layer(context.map(), context.selection)?.cells().is_none();
        let (mut map, unit_rect) = (Map::clone(context.map()), CellRect::from_size(CellSize::splat(1)));
        let mut scatter = None;
        let (ink, stamp_rect, stamp_spacing) = match source {
            PaintSource::Eraser => (Ink::Solid(Cell::EMPTY), unit_rect, unit_rect.size()),
            PaintSource::Brush { data_value, .. } if is_data => {
                (Ink::Solid(Cell::from_number(data_value)), unit_rect, unit_rect.size())
            }
            PaintSource::Brush { brush: None, .. } => return Err(StatusMessage::NoBrush),
            PaintSource::Brush { brush: Some(brush), is_random, seed, .. } => {
                if let PaintShape::Scatter(options) = shape {
                    scatter = Some(Scatter::new(brush, options, seed, &mut map, context));
                }
                let brush_rect = CellRect::from_size(brush.size()).translate(-brush.anchor());
                // A corner-based terrain is only visible where a 2x2 block of cells is painted.
                let is_corner_terrain = brush.tile_refs().all(|tile_ref| context.assets.is_corner_terrain(tile_ref));
                let stamp_rect = if is_corner_terrain {
                    brush_rect.union(&unit_rect.translate(CellOffset::one()))
                } else {
                    brush_rect
                };
                match is_random && brush.tile_refs().count() > 1 {
                    true => {
                        (Ink::from_random_brush(brush, seed, &mut map, context.assets), unit_rect, unit_rect.size())
                    }
                    false => (Ink::from_brush(brush, &mut map, context.assets), stamp_rect, brush.size()),
                }
            }
        };
        let is_eraser = matches!(source, PaintSource::Eraser);
        let is_terrain =
            !is_data && matches!(source, PaintSource::Brush { brush: Some(brush), .. } if brush.is_terrain());
        let label: UndoLabel = match shape {
            _ if is_eraser => "step.erase",
            PaintShape::Freehand => "step.stamp",
            PaintShape::Rectangle => "step.rectangle",
            PaintShape::Ellipse => "step.ellipse",
            PaintShape::FloodFill => "step.fill",
            PaintShape::Scatter(_) => "step.scatter",
        };
        let base_map = Arc::new(map);
        let pending_edit = PendingEdit {
            kind: GestureKind::Paint,
            label,
            map: base_map.clone(),
            selection: context.selection.clone(),
        };
        let ink = Arc::new(ink);
        Ok(Self {
            shape,
            ink,
            scatter,
            is_eraser,
            is_terrain,
            stamp_rect,
            stamp_spacing,
            base_map,
            start,
            last_cell: start,
            pending_edit,
        })
    }

    /// Returns the cells to outline.
    pub fn outline(&self) -> CellRect {
        match (self.shape, &self.scatter) {
            (_, Some(scatter)) => scatter.compute_bounds(self.last_cell),
            (PaintShape::Freehand | PaintShape::Scatter(_), _) => self.compute_stamp_rect(self.last_cell),
            (PaintShape::Rectangle | PaintShape::Ellipse, _) => rect_from_corners(self.start, self.last_cell),
            (PaintShape::FloodFill, _) => rect_from_corners(self.last_cell, self.last_cell),
        }
    }

    fn compute_stamp_rect(&self, cell: CellPoint) -> CellRect {
        let stamp_spacing = self.stamp_spacing.to_vector();
        let stamp_index =
            cell_at((cell - self.start + stamp_spacing / 2).to_point().cast_unit(), self.stamp_spacing.cast_unit());
        self.stamp_rect.translate(self.start.to_vector() + stamp_index.to_vector().component_mul(stamp_spacing))
    }

    /// Updates the pending edit for the pointer position `pixel`.
    pub fn drag_to(&mut self, context: &ToolContext<'_>, pixel: PixelPoint) {
        let (cell, layer) = (context.cell_at(pixel), context.selection.layer);
        let is_cumulative = matches!(self.shape, PaintShape::Freehand | PaintShape::Scatter(_));
        let previous_map = if is_cumulative { self.pending_edit.map.clone() } else { self.base_map.clone() };
        let mut map = Map::clone(&previous_map);
        let Some(grid) = map.layers[layer].grid_mut() else { return };
        let clip_to_map = |areas: &mut dyn Iterator<Item = CellRect>| {
            CellSelection::from_rects(areas.filter_map(|area| area.intersection(&previous_map.cell_bounds())))
        };
        let cells = match (self.shape, &mut self.scatter) {
            (_, Some(scatter)) => {
                for center in rasterize_line(self.last_cell, cell) {
                    scatter.place_tiles(grid, center, context);
                }
                None
            }
            (PaintShape::Freehand, _) if self.is_eraser => {
                // Erases the tile drawn at `pixel`, which may be anchored in another cell, and keeps the tile that it
                // occluded.
                let hit_cell = find_tile_at(context, pixel, Some(layer)).map_or(cell, |(_, position)| position);
                let path_cells = rasterize_line(self.last_cell, cell).skip(1).filter(|&position| position != cell);
                clip_to_map(&mut path_cells.chain([hit_cell]).map(|position| rect_from_corners(position, position)))
            }
            // Diagonally adjacent terrain cells do not connect, so a corner cell is added at each diagonal step.
            (PaintShape::Freehand, _) if self.is_terrain => {
                let corner_cells = rasterize_line(self.last_cell, cell)
                    .zip(rasterize_line(self.last_cell, cell).skip(1))
                    .map(|(from, to)| (to.x, from.y).into());
                clip_to_map(
                    &mut rasterize_line(self.last_cell, cell)
                        .chain(corner_cells)
                        .map(|position| self.compute_stamp_rect(position)),
                )
            }
            (PaintShape::Freehand | PaintShape::Scatter(_), _) => {
                clip_to_map(&mut rasterize_line(self.last_cell, cell).map(|position| self.compute_stamp_rect(position)))
            }
            (PaintShape::Rectangle, _) => clip_to_map(&mut std::iter::once(rect_from_corners(self.start, cell))),
            (PaintShape::Ellipse, _) => clip_to_map(&mut rasterize_ellipse(rect_from_corners(self.start, cell))),
            (PaintShape::FloodFill, _) => flood_fill(grid, cell, context.paint_bounds()),
        };
        let is_shape = matches!(self.shape, PaintShape::Rectangle | PaintShape::Ellipse);
        let origin = if is_shape { self.start.min(cell) } else { self.start + self.stamp_rect.min.to_vector() };
        let paintable_cells = match &context.selection.cells {
            Some(selection) => cells.and_then(|cells| cells.intersection(selection)),
            None => cells,
        };
        if let Some(cells) = paintable_cells {
            self.ink.paint_cells(grid, &cells, origin);
        }
        map.follow_rules(Some(&previous_map));
        (self.pending_edit.map, self.last_cell) = (Arc::new(map), cell);
    }
}
