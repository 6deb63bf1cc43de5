//! The palette panel: tiles, terrains, characters, objects and stamps.

use eframe::egui::{ScrollArea, Ui, Vec2};
use lucide_icons::Icon;
use rust_i18n::t;
use rustc_hash::FxHashMap;

use super::entity_palette;
use super::tileset_selector::TilesetSelector;
use crate::edit::tools::{Brush, Placement, PointerEvent, Tool};
use crate::edit::{Action, Command};
use crate::geometry::{CellOffset, CellPoint, rect_from_corners};
use crate::model::{AssetPath, DataKind, LayerData, TileRef, Tileset};
use crate::ui::canvas::{Camera, CanvasBackground, Gpu, SheetView, Surface, ViewTransform};
use crate::ui::forms::{edit_number, show_row};
use crate::ui::theme::HIGHLIGHT_COLOR;
use crate::ui::thumbnails;
use crate::ui::widgets::{UiContext, show_help_text, show_icon_button, show_right_to_left};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum PalettePage {
    #[default]
    Tiles,
    Characters,
    Objects,
    Stamps,
}

#[derive(Default)]
pub struct Palette {
    page: PalettePage,
    /// The active tool in the previous frame.
    previous_tool: Tool,
    was_placing: bool,
    tileset_selector: TilesetSelector,
    sheet_view: SheetView,
    cameras: FxHashMap<AssetPath, Camera>,
    surface: Surface,
    /// The cell where the current selection drag started.
    anchor: Option<CellPoint>,
    hovered_cell: Option<CellPoint>,
    pub transform: Option<ViewTransform>,
}

impl Palette {
    pub fn show(&mut self, ui: &mut Ui, context: &mut UiContext<'_>, gpu: &mut Gpu) {
        let Some((map, selection)) = context.editor.active_map() else { return };
        let tool = context.editor.tools.tool;
        if std::mem::replace(&mut self.previous_tool, tool) != tool
            && tool.uses_brush()
            && self.page != PalettePage::Stamps
        {
            self.page = PalettePage::Tiles;
        }
        if self.tileset_selector.sync_with_editor(context.editor) {
            self.page = PalettePage::Tiles;
        }
        match context.editor.tools.placement {
            Some(Placement::Character(_)) if !std::mem::replace(&mut self.was_placing, true) => {
                self.page = PalettePage::Characters
            }
            Some(_) => {}
            None => self.was_placing = false,
        }
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (page, key) in [
                (PalettePage::Tiles, "palette.tiles"),
                (PalettePage::Characters, "palette.characters"),
                (PalettePage::Objects, "palette.objects"),
                (PalettePage::Stamps, "palette.stamps"),
            ] {
                ui.selectable_value(&mut self.page, page, t!(key));
            }
        });
        match (self.page, map.layers.get(selection.layer).map(|layer| &layer.data)) {
            (PalettePage::Characters, _) => entity_palette::show_characters(ui, context),
            (PalettePage::Stamps, _) => drop(
                ScrollArea::vertical()
                    .id_salt("stamps")
                    .auto_shrink(false)
                    .show(ui, |ui| crate::ui::pages::show_stamps(ui, context)),
            ),
            (PalettePage::Objects, _) => entity_palette::show_objects(ui, context),
            (PalettePage::Tiles, Some(&LayerData::Data(kind, _))) => show_data_values(ui, context, kind),
            (PalettePage::Tiles, _) => self.show_tiles(ui, context, gpu),
        }
    }

    fn show_tiles(&mut self, ui: &mut Ui, context: &mut UiContext<'_>, gpu: &mut Gpu) {
        let editor = context.editor;
        let Some((map, _)) = editor.active_map() else { return };
        let Some(path) = &self.tileset_selector.selected_tileset(editor, map) else {
            show_help_text(ui, &t!("palette.no_tileset"));
            return context.show_command_button(ui, Command::AddTileset);
        };
        let camera = self.cameras.entry(path.clone()).or_insert_with(Camera::with_fit_width);
        let add_selector_row = |ui: &mut Ui| {
            context.show_command_icon(ui, Icon::Plus, Command::AddTileset);
            if show_icon_button(ui, Icon::Pencil, &t!("palette.edit")).clicked() {
                context.dispatch(Action::Open(path.clone()));
            }
            for (icon, key, command) in [
                (Icon::ZoomIn, "palette.larger", Command::ZoomIn),
                (Icon::ZoomOut, "palette.smaller", Command::ZoomOut),
            ] {
                if show_icon_button(ui, icon, &t!(key)).clicked() {
                    camera.queue_command(command);
                }
            }
            self.tileset_selector.show(ui, context, map, path);
        };
        ui.horizontal(|ui| show_right_to_left(ui, add_selector_row));
        let Some(tileset) = editor.assets().tileset(path) else { return show_help_text(ui, &t!("palette.missing")) };
        self.show_terrains(ui, context, path, tileset);
        self.show_sheet(ui, context, gpu, path, tileset);
    }

    fn show_terrains(&mut self, ui: &mut Ui, context: &mut UiContext<'_>, path: &AssetPath, tileset: &Tileset) {
        if tileset.terrains().next().is_none() {
            return;
        }
        let add_buttons = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(3.0);
            ui.set_row_height(36.0);
            ui.weak(t!("palette.terrains"));
            for (id, terrain) in tileset.terrains() {
                let brush = Brush::from_tile(TileRef::new_terrain(path.clone(), id), None);
                let (name, is_selected) =
                    (t!("palette.terrain", name = terrain.name), context.editor.tools.brush.as_ref() == Some(&brush));
                if thumbnails::show_button(ui, context.editor.assets(), (path, Some(id)), &name, 36.0, is_selected)
                    .clicked()
                {
                    context.dispatch(Action::SelectBrush(brush));
                }
            }
        };
        // A tileset may have dozens of terrains, so their height is limited to leave space for the tiles.
        let height = (ui.available_height() / 3.0).max(36.0);
        ScrollArea::vertical()
            .id_salt("terrains")
            .max_height(height)
            .min_scrolled_height(0.0)
            .auto_shrink([false, true])
            .show(ui, |ui| ui.horizontal_wrapped(add_buttons));
    }

    fn show_sheet(
        &mut self,
        ui: &mut Ui,
        context: &mut UiContext<'_>,
        gpu: &mut Gpu,
        path: &AssetPath,
        tileset: &Tileset,
    ) {
        let (sheet_view, Some(camera)) = (&mut self.sheet_view, self.cameras.get_mut(path)) else { return };
        sheet_view.update_from_document(ui.ctx(), context.editor.assets(), path, true);
        if sheet_view.cell_count.is_empty() {
            return show_help_text(ui, &t!("palette.missing"));
        }
        // A wide sheet scrolls horizontally instead of shrinking its tiles below a legible size.
        camera.min_initial_zoom = if sheet_view.display_grid.cell.width < 32 { 1.0 } else { 0.5 };
        let (transform, pointer_events) = camera.show(ui, &t!("canvas.palette"), sheet_view.bounds, 0.5);
        let create_brush = |from, to| match sheet_view.is_collection() {
            true => sheet_view.tile_id_at(to).map(|id| Brush::from_tile(TileRef::new(path.clone(), id), Some(tileset))),
            false => Some(Brush::from_sheet(path, tileset, rect_from_corners(from, to))),
        };
        for event in pointer_events {
            let to_cell = |pixel| {
                sheet_view
                    .display_grid
                    .cell_at(pixel)
                    .clamp(CellPoint::zero(), (sheet_view.cell_count.to_vector() - CellOffset::one()).to_point())
            };
            match event {
                PointerEvent::Move(pixel) => {
                    self.hovered_cell =
                        (self.anchor.is_some() || sheet_view.bounds.contains(pixel)).then(|| to_cell(pixel))
                }
                PointerEvent::Press(pixel, _) if sheet_view.bounds.contains(pixel) => {
                    (self.anchor, self.hovered_cell) = (Some(to_cell(pixel)), Some(to_cell(pixel)))
                }
                PointerEvent::Release => context.actions.extend(
                    self.anchor
                        .take()
                        .zip(self.hovered_cell)
                        .and_then(|(from, to)| create_brush(from, to))
                        .map(Action::SelectBrush),
                ),
                _ => self.hovered_cell = None,
            }
        }
        self.surface.paint_draw_list(
            ui,
            gpu,
            &transform,
            &sheet_view.build_draw_list(transform.visible_area(sheet_view.bounds)),
            &CanvasBackground {
                outside_color: ui.visuals().panel_fill,
                ..CanvasBackground::with_checkerboard(ui, sheet_view.bounds)
            },
        );
        let hovered_brush = self.hovered_cell.and_then(|to| create_brush(self.anchor.unwrap_or(to), to));
        for (brush, color) in [
            (hovered_brush.as_ref(), eframe::egui::Color32::WHITE),
            (context.editor.tools.brush.as_ref(), HIGHLIGHT_COLOR),
        ] {
            if let Some((_, block)) = brush.and_then(|brush| brush.source.as_ref()).filter(|(source, _)| source == path)
            {
                transform.draw_outline(
                    &ui.painter_at(transform.rect.expand(1.5)),
                    sheet_view.pixel_rect(sheet_view.to_display_cells(*block)),
                    color,
                );
            }
        }
        crate::ui::canvas::show_scroll_bars(ui, camera, sheet_view.bounds);
        self.transform = Some(transform);
    }
}

fn show_data_values(ui: &mut Ui, context: &mut UiContext<'_>, kind: DataKind) {
    let mut value = context.editor.tools.data_value.max(1);
    show_help_text(ui, &t!("palette.data"));
    match kind {
        DataKind::Passage => drop(
            [(1, "palette.wall"), (2, "palette.secret")]
                .map(|(number, key)| ui.radio_value(&mut value, number, t!(key))),
        ),
        DataKind::Regions => drop(show_row(ui, "field.int", |ui| edit_number(ui, &mut value, 1..=i32::MAX))),
    }
    if value != context.editor.tools.data_value.max(1) {
        context.dispatch(Action::SelectDataValue(value));
    }
}
