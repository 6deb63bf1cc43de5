//! The overlays on a sheet: tile properties, suggestions and analysis results.

use eframe::egui::{Align2, Color32, Painter, Rect, Stroke, StrokeKind, vec2};
use lucide_icons::Icon;
use rust_i18n::t;

use super::gestures::iter_pending_suggestions;
use super::state::{SheetEditorState, SheetTool, SheetToolOptions};
use super::tile_form::get_category_key;
use crate::bitmap::Coverage;
use crate::edit::Editor;
use crate::edit::sheets::{SheetAnalysis, WalkDirection};
use crate::geometry::{CellPoint, CellRect, PixelRect, rect_from_corners};
use crate::model::{Depth, Document, Passage, Tile, TileId, Tileset};
use crate::ui::canvas::{SheetView, ViewTransform};
use crate::ui::theme::{BLOCKED_COLOR, HIGHLIGHT_COLOR};

const ANNOTATION_COLOR: Color32 = Color32::from_rgb(0x7d, 0xf0, 0x9a);

/// The painter, transform and sheet layout that all overlays share.
struct OverlayPainter<'a> {
    painter: &'a Painter,
    transform: &'a ViewTransform,
    sheet_view: &'a SheetView,
}

pub fn paint_overlays(
    painter: &Painter,
    transform: &ViewTransform,
    editor: &Editor,
    sheet_view: &SheetView,
    state: &SheetEditorState,
    options: &SheetToolOptions,
) {
    let overlay_painter = OverlayPainter { painter, transform, sheet_view };
    match editor.active_document().map(|(_, document)| document) {
        Some(Document::Tileset(tileset)) => {
            overlay_painter.paint_tileset(tileset, state);
            for suggestion in iter_pending_suggestions(editor, tileset).filter(|_| options.shows_suggestions) {
                transform.draw_outline(
                    painter,
                    sheet_view.pixel_rect(suggestion.cells).inflate(-1, -1),
                    ANNOTATION_COLOR,
                );
                let name = format!("+ {}", t!(get_category_key(suggestion.category)));
                let is_hovered = state
                    .hovered_pixel
                    .is_some_and(|position| sheet_view.pixel_rect(suggestion.cells).contains(position));
                if is_hovered || overlay_painter.block_rect(suggestion.cells).width() >= 60.0 {
                    transform.draw_label(
                        painter,
                        overlay_painter.block_rect(suggestion.cells).center_bottom(),
                        Align2::CENTER_BOTTOM,
                        name,
                        ANNOTATION_COLOR,
                    );
                }
            }
        }
        Some(Document::Character(sheet)) if state.tool == SheetTool::Frames => {
            overlay_painter.paint_frame_numbers(match options.direction {
                WalkDirection::Cardinal(facing) => sheet.walk.get(&facing).into_iter().flatten().copied(),
                WalkDirection::Diagonal(diagonal) => sheet.diagonal.get(&diagonal).into_iter().flatten().copied(),
            })
        }
        _ => {}
    }
    for analysis in editor.session.preview.sheet_analyzer.analysis.iter().filter(|_| options.shows_bounds) {
        overlay_painter.paint_analysis(analysis, state);
    }
}

impl OverlayPainter<'_> {
    fn block_rect(&self, block: CellRect) -> Rect {
        self.transform.to_screen_rect(self.sheet_view.pixel_rect(self.sheet_view.to_display_cells(block)))
    }

    fn cell_screen_rect(&self, cell: CellPoint) -> Rect {
        self.block_rect(rect_from_corners(cell, cell))
    }

    fn paint_icon(&self, rect: Rect, corner: Align2, icon: Icon, color: Color32) {
        if rect.size().min_elem() >= 20.0 {
            self.transform.draw_badge(self.painter, rect, corner, icon, color);
        }
    }

    fn paint_tileset(&self, tileset: &Tileset, state: &SheetEditorState) {
        let selected = state.selected_tile(tileset);
        let joined_blocks: Vec<_> = tileset
            .multi_cell_tiles()
            .filter(|&(_, block)| self.block_rect(block).intersects(self.transform.rect))
            .collect();
        for (&id, tile) in &tileset.tiles {
            let rect = self.block_rect(tileset.tile_bounds(id));
            let is_covered =
                || joined_blocks.iter().any(|&(other_id, block)| other_id != id && block.contains(id.to_cell()));
            if rect.intersects(self.transform.rect)
                && (self.sheet_view.is_collection() || self.sheet_view.tile_id_at(id.to_cell()).is_some())
                && !is_covered()
            {
                self.paint_depth(id, tile, rect, state.tool, selected == Some(id));
                self.paint_passage(id, tile, rect, state.tool);
                if let Some(size) = tile.terrain.as_ref().and_then(|terrain| terrain.layout.block_size()) {
                    let block = self.block_rect(CellRect::from_origin_and_size(id.to_cell(), size));
                    self.painter.rect_stroke(block, 0.0, Stroke::new(1.5, ANNOTATION_COLOR), StrokeKind::Inside);
                }
            }
        }
        if let Some((block, id)) = state.selection.zip(selected) {
            self.transform.draw_outline(
                self.painter,
                self.sheet_view.pixel_rect(self.sheet_view.to_display_cells(tileset.expand_to_whole_tiles(block))),
                HIGHLIGHT_COLOR,
            );
            self.paint_frame_numbers(tileset.tile(id).frames.iter().map(|frame| frame.at));
        }
    }

    fn paint_depth(&self, id: TileId, tile: &Tile, rect: Rect, tool: SheetTool, is_selected: bool) {
        if tile.size.area() > 1 {
            self.painter.rect_stroke(rect, 0.0, Stroke::new(1.5, Color32::WHITE), StrokeKind::Inside);
        }
        let icon = match (tile.depth, tool) {
            (_, SheetTool::Fields) => (!tile.fields.0.is_empty()).then_some(Icon::Tag),
            (_, SheetTool::Frames) => (!tile.frames.is_empty()).then_some(Icon::Film),
            (Depth::Upright { .. }, SheetTool::Select | SheetTool::Depth) => Some(Icon::TreePine),
            (Depth::Bush { .. }, SheetTool::Select | SheetTool::Depth) => Some(Icon::Sprout),
            (Depth::Flat, SheetTool::Select) => tile.terrain.as_ref().map(|_| Icon::Mountain),
            _ => None,
        };
        if let Some(icon) = icon {
            self.paint_icon(rect, Align2::LEFT_TOP, icon, ANNOTATION_COLOR);
        }
        if let (Depth::Upright { foot }, true) =
            (tile.depth, is_selected || matches!(tool, SheetTool::Depth | SheetTool::Foot))
        {
            let (grid, bottom) = (
                self.sheet_view.display_grid,
                self.sheet_view
                    .to_display_cells(rect_from_corners(id.to_cell(), id.to_cell() + tile.size - euclid::size2(1, 1)))
                    .max
                    .y
                    - 1,
            );
            let gutter_count = (foot - 1).div_euclid(grid.cell.height) + 1;
            let y = self
                .transform
                .to_screen(
                    (0.0, f64::from(grid.cell_rect((0, bottom).into()).max.y + foot + gutter_count * grid.spacing.y))
                        .into(),
                )
                .y;
            self.painter.hline(rect.x_range(), y, Stroke::new(4.5, Color32::from_black_alpha(170)));
            self.painter.hline(rect.x_range(), y, Stroke::new(2.5, ANNOTATION_COLOR));
        }
    }

    fn paint_passage(&self, id: TileId, tile: &Tile, rect: Rect, tool: SheetTool) {
        let icon = match tile.passage {
            Passage::Open => return,
            Passage::Solid => Icon::X,
            Passage::Sides { .. } => Icon::Move,
            Passage::Counter => Icon::MessageCircle,
            Passage::Below => Icon::ArrowDown,
        };
        // Upright tiles are usually solid, and a second icon would cover a small tile.
        let is_implied = tile.passage == Passage::Solid && matches!(tile.depth, Depth::Upright { .. });
        if tool == SheetTool::Select && !is_implied {
            self.paint_icon(rect, Align2::RIGHT_BOTTOM, icon, BLOCKED_COLOR);
        }
        for footprint_cell in
            tile.effective_footprint().into_iter().filter(|_| matches!(tool, SheetTool::Passage | SheetTool::Footprint))
        {
            let cell = self.cell_screen_rect(id.to_cell() + footprint_cell.to_cell().to_vector());
            match tile.passage {
                Passage::Sides { down, left, right, up } => {
                    self.transform.draw_blocked_sides(self.painter, cell, [down, left, right, up])
                }
                Passage::Below => {}
                _ => drop(self.painter.rect_filled(cell, 0.0, BLOCKED_COLOR.gamma_multiply(0.4))),
            }
            self.paint_icon(cell, Align2::CENTER_CENTER, icon, BLOCKED_COLOR);
        }
    }

    fn paint_frame_numbers(&self, frames: impl Iterator<Item = TileId>) {
        let mut numbers = std::collections::BTreeMap::<_, Vec<_>>::new();
        for (id, number) in frames.zip(1_u32..) {
            numbers.entry(id).or_default().push(number.to_string());
        }
        for (id, numbers) in numbers {
            self.transform.draw_label(
                self.painter,
                self.cell_screen_rect(id.to_cell()).right_top(),
                Align2::RIGHT_TOP,
                numbers.join(" "),
                HIGHLIGHT_COLOR,
            )
        }
    }

    fn paint_analysis(&self, analysis: &SheetAnalysis, state: &SheetEditorState) {
        let visible_area = self.transform.visible_area(self.sheet_view.bounds);
        let paint_outline = |area: PixelRect, color| {
            if area.intersects(&visible_area) {
                self.painter.rect_stroke(
                    self.transform.to_screen_rect(area),
                    0.0,
                    Stroke::new(1.0, color),
                    StrokeKind::Inside,
                );
            }
        };
        for figure in &analysis.figures {
            paint_outline(figure.outer, HIGHLIGHT_COLOR);
            paint_outline(figure.inner, ANNOTATION_COLOR);
        }
        let gaps = analysis
            .outline
            .iter()
            .flat_map(|outline| &outline.gaps)
            .filter(|_| self.transform.zoom >= 3.0)
            .map(|&position| rect_from_corners(position, position));
        for gap in gaps {
            paint_outline(gap, BLOCKED_COLOR);
        }
        for hole in analysis.color_key_effects.iter().flat_map(|key| &key.holes) {
            paint_outline(hole.inflate(1, 1), Color32::MAGENTA);
        }
        let cells = self.sheet_view.visible_cells(visible_area);
        for stats in analysis
            .tile_stats
            .iter()
            .filter(|stats| cells.contains(stats.id.to_cell()) && stats.duplicate_of.is_some())
        {
            self.paint_icon(self.cell_screen_rect(stats.id.to_cell()), Align2::RIGHT_TOP, Icon::Copy, Color32::WHITE);
        }
        let Some(position) = state.hovered_pixel else { return };
        let figure = analysis
            .figures
            .iter()
            .filter(|figure| figure.outer.contains(position))
            .min_by_key(|figure| figure.outer.area());
        let format_size = |area: PixelRect| format!("{} × {}", area.width(), area.height());
        let mut labels: Vec<_> = figure
            .iter()
            .map(|figure| {
                t!("measured.with_without", with = format_size(figure.outer), without = format_size(figure.inner))
            })
            .collect();
        if let Some(stats) = analysis
            .tile_stats
            .iter()
            .find(|stats| stats.id.to_cell() == self.sheet_view.display_grid.cell_at(position))
        {
            labels.push(t!(match stats.coverage {
                Coverage::Empty => "measured.empty",
                Coverage::Opaque => "measured.opaque",
                Coverage::Masked => "measured.masked",
                Coverage::Blended => "measured.blended",
            }));
            labels.extend(
                stats.duplicate_of.map(|original_id| t!("measured.duplicate", cell = format!("{original_id:?}"))),
            );
        }
        if !labels.is_empty() {
            self.transform.draw_label(
                self.painter,
                self.transform.rect.right_bottom() - vec2(6.0, 6.0),
                Align2::RIGHT_BOTTOM,
                labels.join("  ·  "),
                Color32::WHITE,
            );
        }
    }
}
