//! The sheet editor tab, which combines the canvas, toolbar and side panel.

use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{Color32, ScrollArea, Ui, vec2};
use rust_i18n::t;
use rustc_hash::FxHashMap;

use super::gestures::Gesture;
use super::state::{SheetBackground, SheetEditorState, SheetTool, SheetToolOptions};
use super::suggestions::Suggestions;
use super::{analysis, character_form, grid_form, guides, overlays, tile_form, toolbar};
use crate::bitmap::{Bitmap, Color, Premultiplied, Sprite};
use crate::compose::{Draw, Millis};
use crate::edit::sheets::SheetPreview;
use crate::edit::{Action, Command};
use crate::geometry::{PixelPoint, PixelSize, rect_from_corners};
use crate::model::{AssetPath, Assets, Document, TileId};
use crate::ui::canvas::{Camera, CanvasBackground, Gpu, SheetView, Surface, ViewTransform};
use crate::ui::forms::{show_row, show_section};
use crate::ui::widgets::{UiContext, show_help_text};

#[derive(Default)]
pub struct SheetEditor {
    /// The state and camera of each tab, by tab id.
    tab_states: FxHashMap<u64, (SheetEditorState, Camera)>,
    tab_id: u64,
    options: SheetToolOptions,
    gesture: Gesture,
    sheet_view: SheetView,
    surface: Surface,
    /// A cached overlay that dims all pixels except those of the picked color, with its source image and color.
    highlight_mask: Option<(Arc<Bitmap>, Color, Sprite)>,
    preview: Option<SheetPreview>,
    preview_surface: Surface,
    suggestions: Suggestions,
    /// A tile to select when its tileset becomes the active document.
    pub pending_selection: Option<(AssetPath, TileId)>,
}

impl SheetEditor {
    pub fn transform(&self) -> Option<ViewTransform> {
        self.tab_states.get(&self.tab_id)?.1.transform
    }

    pub fn zoom(&self) -> Option<f64> {
        Some(self.transform()?.zoom)
    }

    pub fn run_command(&mut self, command: Command) {
        let (state, camera) = self.tab_states.entry(self.tab_id).or_default();
        camera.queue_command(command);
        if command == Command::Deselect {
            *state = SheetEditorState::default();
        }
    }

    /// Switches to the active tab and applies `pending_selection`. Returns the active document and its path.
    fn sync_active_document<'a>(&mut self, context: &UiContext<'a>) -> Option<(&'a AssetPath, &'a Document)> {
        self.tab_id = context.editor.session.tabs.active_tab()?.id;
        let (path, document) = context.editor.active_document()?;
        if let Some((_, tile)) = self.pending_selection.take_if(|(pending_path, _)| pending_path == path) {
            self.tab_states.entry(self.tab_id).or_default().0 = SheetEditorState {
                selection: Some(rect_from_corners(tile.to_cell(), tile.to_cell())),
                ..SheetEditorState::default()
            };
        }
        Some((path, document))
    }

    pub fn show_toolbar(&mut self, ui: &mut Ui, context: &mut UiContext<'_>) {
        let Some((_, document)) = self.sync_active_document(context) else { return };
        toolbar::show(ui, context, document, &mut self.tab_states.entry(self.tab_id).or_default().0, &mut self.options);
    }

    pub fn show_side_panel(&mut self, ui: &mut Ui, context: &mut UiContext<'_>, gpu: &mut Gpu) {
        let Some((path, document)) = self.sync_active_document(context) else { return };
        let mut state = self.tab_states.entry(self.tab_id).or_default().0.clone();
        let preview_tile =
            if let Document::Tileset(tileset) = document { state.selected_tile(tileset).map(Some) } else { Some(None) };
        if let Some(tile) = preview_tile {
            self.show_preview(ui, context, gpu, path, tile);
        }
        ScrollArea::vertical().id_salt(("workshop", self.tab_id)).auto_shrink(false).show(ui, |ui| {
            if state.selection.is_none() && context.editor.session.documents.can_toggle_sheet_kind(path) {
                show_sheet_type_selector(ui, context, path, matches!(document, Document::Tileset(_)));
            }
            if state.tool == SheetTool::Fields {
                show_section(ui, "tool.fields", true, |ui| {
                    crate::ui::forms::edit_fields(ui, path, &mut self.options.fields)
                });
            }
            if let Document::Tileset(tileset) = document {
                self.suggestions.show(ui, context, path, tileset, &mut state);
            }
            match document {
                Document::Tileset(tileset) => show_section(ui, "workshop.tile", true, |ui| {
                    tile_form::show(ui, context, path, tileset, &mut state)
                }),
                Document::Character(sheet) => show_section(ui, "workshop.walk", true, |ui| {
                    character_form::show(ui, context, path, sheet, &mut state, &mut self.options)
                }),
                Document::Map(_) | Document::Project(_) | Document::ObjectTypes(_) | Document::Stamps(_) => {}
            }
            if document.sheet().is_some() {
                show_section(ui, "workshop.grid", true, |ui| grid_form::show(ui, context, path, document));
                if let Document::Tileset(tileset) = document {
                    self.options.shows_suggestions = false;
                    show_section(ui, "workshop.suggestions", false, |ui| {
                        tile_form::show_upright_suggestions(ui, context, path, tileset, &mut self.options)
                    });
                }
                show_section(ui, "workshop.measurements", true, |ui| {
                    analysis::show(ui, context, path, &mut state, &mut self.options)
                });
            }
        });
        self.tab_states.entry(self.tab_id).or_default().0 = state;
    }

    fn show_preview(
        &mut self,
        ui: &mut Ui,
        context: &UiContext<'_>,
        gpu: &mut Gpu,
        path: &AssetPath,
        tile: Option<TileId>,
    ) {
        let assets: &Assets = context.editor.assets();
        let preview = self
            .preview
            .take()
            .filter(|preview| preview.is_up_to_date(assets, path, tile))
            .unwrap_or_else(|| SheetPreview::new(assets, path, tile));
        let is_paused = context.editor.view_options.animation_paused;
        let draw_list = self.preview.insert(preview).compose_frame(Millis(if is_paused {
            0
        } else {
            (ui.input(|input| input.time) * 1000.0) as u64
        }));
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 164.0), eframe::egui::Sense::hover());
        response.on_hover_text(t!("workshop.stage"));
        let available_size = euclid::size2(rect.width(), rect.height()).to_f64() * f64::from(ui.pixels_per_point());
        let max_zoom = (available_size.width / f64::from(draw_list.area.width()))
            .min(available_size.height / f64::from(draw_list.area.height()));
        let zoom = if max_zoom >= 1.0 { max_zoom.floor() } else { max_zoom };
        let origin = ((draw_list.area.to_f64().center() * zoom - available_size / 2.0).round()) / zoom;
        let transform = ViewTransform { rect, origin, zoom, pixels_per_point: ui.pixels_per_point() };
        self.preview_surface.paint_draw_list(
            ui,
            gpu,
            &transform,
            &draw_list,
            &CanvasBackground::with_checkerboard(ui, draw_list.area),
        );
        if !is_paused {
            ui.ctx().request_repaint_after(Duration::from_millis(45));
        }
    }

    pub fn show_canvas(&mut self, ui: &mut Ui, context: &mut UiContext<'_>, gpu: &mut Gpu) {
        let Some((path, document)) = self.sync_active_document(context) else { return };
        let (editor, (state, camera)) = (context.editor, self.tab_states.entry(self.tab_id).or_default());
        self.sheet_view.update_from_document(ui.ctx(), editor.assets(), path, false);
        if self.sheet_view.bounds.is_empty() {
            return drop(ui.centered_and_justified(|ui| show_help_text(ui, &t!("palette.missing"))));
        }
        // Cells narrower than 24 pixels start at 2x zoom, so that their icons fit.
        camera.min_initial_zoom = if self.sheet_view.display_grid.cell.width < 24 { 2.0 } else { 1.0 };
        camera.corner_inset = Some(guides::RULER_WIDTH + 4.0);
        let (transform, pointer_events) = camera.show(ui, &t!("canvas.sheet"), self.sheet_view.bounds, 0.5);
        let image = document.sheet().and_then(|(sheet, _)| editor.assets().images.get(&sheet.image));
        self.gesture.handle_events(context, &pointer_events, (&self.sheet_view, &transform), state, &self.options);

        let mut draw_list = self.sheet_view.build_draw_list(transform.visible_area(self.sheet_view.bounds));
        self.highlight_mask = image.zip(state.picked_color).map(|(image, color)| {
            let cached = self
                .highlight_mask
                .take()
                .filter(|(cached_image, cached_color, _)| Arc::ptr_eq(cached_image, image) && *cached_color == color);
            cached.unwrap_or_else(|| (image.clone(), color, create_highlight_mask(image, color)))
        });
        draw_list.draws.extend(self.highlight_mask.iter().map(|(.., sprite)| Draw::new(sprite, PixelPoint::zero())));
        let mut background = CanvasBackground {
            grid_size: (transform.zoom >= 8.0).then_some(PixelSize::splat(1)),
            ..CanvasBackground::with_checkerboard(ui, self.sheet_view.bounds)
        };
        background.checker_colors = match self.options.background {
            SheetBackground::Checkerboard => background.checker_colors,
            SheetBackground::Black => [Color32::BLACK; 2],
            SheetBackground::White => [Color32::WHITE; 2],
            SheetBackground::Magenta => [Color32::MAGENTA; 2],
        };
        self.surface.paint_draw_list(ui, gpu, &transform, &draw_list, &background);
        let painter = ui.painter_at(transform.rect);
        guides::paint_grid(&painter, &transform, &self.sheet_view, state.tool == SheetTool::Grid);
        overlays::paint_overlays(&painter, &transform, editor, &self.sheet_view, state, &self.options);
        guides::paint_pointer_info(&painter, &transform, state, image.map(AsRef::as_ref));
        guides::paint_rulers(ui, &painter, &transform, state.hovered_pixel);
        crate::ui::canvas::show_scroll_bars(ui, camera, self.sheet_view.bounds);
    }
}

/// Shows a selector that corrects the detected sheet type (tileset or character) until the sheet is edited.
fn show_sheet_type_selector(ui: &mut Ui, context: &mut UiContext<'_>, path: &AssetPath, is_tileset: bool) {
    let mut is_tileset_selected = is_tileset;
    show_row(ui, "workshop.holds", |ui| {
        [(true, "palette.tiles"), (false, "palette.characters")]
            .map(|(tiles, key)| ui.selectable_value(&mut is_tileset_selected, tiles, t!(key)))
    });
    context.actions.extend((is_tileset_selected != is_tileset).then(|| Action::ToggleSheetKind(path.clone())));
}

/// Returns a sprite that highlights the pixels of `image` that equal `color`, and dims the rest.
fn create_highlight_mask(image: &Bitmap, color: Color) -> Sprite {
    let (highlighted, dimmed) =
        (Color::rgb(0xff, 0xd5, 0x4a).to_premultiplied(), Color::rgba(0, 0, 0, 150).to_premultiplied());
    let matches_color = |pixel: Color| pixel == color || pixel.a == 0 && color.a == 0;
    Sprite::new(image.map(|pixel| -> Premultiplied {
        if matches_color(pixel) { highlighted } else { dimmed }
    }))
}
