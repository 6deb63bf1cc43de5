//! The panels of the editor window and their layout.

use std::collections::BTreeMap;

use eframe::egui::{Context, Id, Panel, Ui, Vec2, vec2};

use super::canvas::{Gpu, MapCanvas, WorldView};
use super::dialogs::Dialogs;
use super::panels::{self, LayersPanel, Palette};
use super::sheet_editor::SheetEditor;
use super::theme::create_panel_frame;
use super::thumbnails;
use super::widgets::UiContext;
use crate::model::Document;

/// The minimum window width, in points, at which the palette fits tiles at 2x zoom.
const WIDE_LAYOUT_WIDTH: f32 = 1700.0;
const NARROW_LAYOUT_WIDTH: f32 = 1200.0;
/// The UI is scaled down in a window smaller than this size, in points.
const MIN_UNSCALED_SIZE: Vec2 = vec2(940.0, 500.0);

pub fn update_ui_scale(ctx: &Context) {
    let window_size = ctx.content_rect().size() * ctx.zoom_factor();
    // Quantizing the factor avoids rasterizing the glyphs again in every frame of a resize.
    let factor = ((window_size / MIN_UNSCALED_SIZE).min_elem() * 20.0 + 0.01).floor() / 20.0;
    ctx.set_zoom_factor(factor.clamp(0.5, 1.0));
}

#[derive(Default)]
pub struct Panels {
    pub gpu: Gpu,
    pub canvas: MapCanvas,
    pub world: WorldView,
    pub sheet_editor: SheetEditor,
    pub palette: Palette,
    pub dialogs: Dialogs,
    pub layers: LayersPanel,
    pub sizes: PanelSizes,
    /// The editor's `project_generation` for which the panels' caches were filled.
    pub project_generation: u64,
}

/// The persisted sizes of panels that the user has resized, by name. Other panels are sized from the window.
#[derive(Default)]
pub struct PanelSizes(pub BTreeMap<String, f32>);

impl PanelSizes {
    /// Shows a resizable panel and records its size when dragged. `axis` is 0 for a side panel and 1 for a top panel.
    fn show(
        &mut self,
        ui: &mut Ui,
        (name, axis): (&str, usize),
        create_panel: impl FnOnce(Id) -> Panel,
        default_size: f32,
        add_contents: impl FnOnce(&mut Ui, &mut Self),
    ) {
        let requested_size = self.0.get(name).copied().filter(|size| size.is_finite()).unwrap_or(default_size);
        // egui caches a panel's size by id, so the id includes `default_size` to reset the size when the window
        // changes.
        let size = create_panel(Id::unique((name, default_size as u32)))
            .resizable(true)
            .default_size(requested_size)
            .show(ui, |ui| add_contents(ui, self))
            .response
            .rect
            .size()[axis];
        if (size - requested_size).abs() > 2.0 && ui.ctx().dragged_id().is_some() {
            self.0.insert(name.to_owned(), size);
        }
    }
}

/// The content of the central panel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CentralView {
    Welcome,
    World,
    Map,
    Sheet,
    /// The form for project settings, object types or stamps.
    Page,
}

impl CentralView {
    pub fn from_editor(editor: &crate::edit::Editor) -> Self {
        match editor.active_document().map(|(_, document)| document) {
            _ if editor.view_options.show_world => Self::World,
            None => Self::Welcome,
            Some(Document::Map(_)) => Self::Map,
            Some(Document::Tileset(_) | Document::Character(_)) => Self::Sheet,
            Some(_) => Self::Page,
        }
    }
}

impl Panels {
    /// Shows all panels that surround the central view.
    pub fn show(&mut self, ui: &mut Ui, context: &mut UiContext<'_>) {
        let (editor, central_view) = (context.editor, CentralView::from_editor(context.editor));
        if std::mem::replace(&mut self.project_generation, editor.session.generation) != editor.session.generation {
            (self.canvas, self.world, self.sheet_editor, self.palette) = Default::default();
            thumbnails::clear_cache(ui.ctx());
        }
        let zoom = match central_view {
            CentralView::Map => self.canvas.zoom(),
            CentralView::Sheet => self.sheet_editor.zoom(),
            _ => None,
        };
        Panel::top("menu").frame(create_panel_frame(8, 4)).show(ui, |ui| panels::show_menu_bar(ui, context));
        Panel::bottom("status")
            .frame(create_panel_frame(10, 3))
            .show(ui, |ui| panels::show_status_bar(ui, context, zoom));
        // In a narrow window the toolbar does not fit between the side panels, so it spans the full width.
        let is_narrow = ui.available_width() < NARROW_LAYOUT_WIDTH;
        if is_narrow {
            self.show_toolbars(ui, context, central_view);
        }
        if !editor.view_options.panels_hidden {
            self.show_side_panels(ui, context, central_view);
        }
        panels::show_bottom_panels(ui, context);
        if editor.active_document().is_some() {
            Panel::top("tabs").frame(create_panel_frame(6, 4)).show(ui, |ui| panels::show_tab_bar(ui, context));
        }
        if !is_narrow {
            self.show_toolbars(ui, context, central_view);
        }
    }

    fn show_toolbars(&mut self, ui: &mut Ui, context: &mut UiContext<'_>, central_view: CentralView) {
        let editor = context.editor;
        if central_view == CentralView::Map {
            if editor.active_document().is_some_and(|(path, _)| !crate::format::is_native(path))
                && !editor.session.playtest.is_active()
            {
                Panel::top("imported")
                    .frame(create_panel_frame(10, 4))
                    .show(ui, |ui| panels::show_import_bar(ui, context));
            }
            Panel::top("tools").frame(create_panel_frame(6, 4)).show(ui, |ui| panels::show_toolbar(ui, context));
        } else if central_view == CentralView::Sheet {
            Panel::top("sheet tools")
                .frame(create_panel_frame(6, 4))
                .show(ui, |ui| self.sheet_editor.show_toolbar(ui, context));
        }
    }

    fn show_side_panels(&mut self, ui: &mut Ui, context: &mut UiContext<'_>, central_view: CentralView) {
        let (is_wide, height) = (ui.available_width() >= WIDE_LAYOUT_WIDTH, ui.available_height());
        let top_panel = |id| Panel::top(id).frame(create_panel_frame(0, 2)).min_size(80.0);
        let left_panel = |id| Panel::left(id).frame(create_panel_frame(10, 8)).size_range(240.0..=480.0);
        self.sizes.show(ui, ("left", 0), left_panel, if is_wide { 290.0 } else { 256.0 }, |ui, sizes| {
            if central_view == CentralView::Map {
                sizes.show(ui, ("files", 1), top_panel, height * 0.38, |ui, _| panels::show_project_panel(ui, context));
                panels::show_properties_panel(ui, context);
            } else {
                panels::show_project_panel(ui, context);
            }
        });
        let right_panel = |id| Panel::right(id).frame(create_panel_frame(10, 8)).size_range(280.0..=900.0);
        if central_view == CentralView::Map {
            self.sizes.show(ui, ("right", 0), right_panel, if is_wide { 544.0 } else { 290.0 }, |ui, sizes| {
                sizes.show(ui, ("layers", 1), top_panel, (height * 0.42).min(320.0), |ui, _| {
                    self.layers.show(ui, context)
                });
                self.palette.show(ui, context, &mut self.gpu);
            });
        } else if central_view == CentralView::Sheet {
            self.sizes.show(ui, ("workshop", 0), right_panel, 320.0, |ui, _| {
                self.sheet_editor.show_side_panel(ui, context, &mut self.gpu)
            });
        }
    }
}
