//! The welcome screen, and the hint that is shown on an empty map.

use eframe::egui::{Align2, Area, Button, Frame, Id, Order, Rect, RichText, Ui, vec2};
use lucide_icons::Icon;
use rust_i18n::t;

use crate::edit::tools::{PointerEvent, PressKind};
use crate::edit::{Action, Command};
use crate::format::FileKind;
use crate::geometry::PixelPoint;
use crate::model::{LayerData, Role};
use crate::ui::widgets::{
    UiContext, create_icon_text, create_primary_button, format_recent_path, get_file_icon, show_help_text,
    show_list_row,
};

const COLUMN_WIDTH: f32 = 380.0;
const MAX_RECENT_PATHS: usize = 5;

pub fn show_welcome_screen(ui: &mut Ui, context: &mut UiContext<'_>) {
    let editor = context.editor;
    if editor.jobs.current_job().is_some() {
        return;
    }
    let is_new = [FileKind::Map, FileKind::Tileset].into_iter().all(|kind| editor.session.list_files(kind).is_empty());
    let (title, description, primary_command) = match editor.session.files.directory {
        Some(_) if is_new => ("welcome.new_title", "welcome.new_advice", (Icon::ImagePlus, Command::NewTileset)),
        _ => ("welcome.title", "welcome.advice", (Icon::FolderPlus, Command::NewProject)),
    };
    let other_commands = [
        (Icon::MapPlus, Command::NewMap),
        (Icon::FolderOpen, Command::Open),
        (Icon::Import, Command::Import),
        (Icon::TreePine, Command::OpenSample),
    ];
    let available_rect = ui.available_rect_before_wrap();
    let column = Align2::CENTER_CENTER
        .align_size_within_rect(vec2(COLUMN_WIDTH, 420.0).min(available_rect.size()), available_rect);
    ui.scope_builder(eframe::egui::UiBuilder::new().max_rect(column), |ui| {
        ui.label(RichText::new(t!(title)).size(22.0).strong());
        show_help_text(ui, &t!(description));
        ui.add_space(10.0);
        for (icon, command) in [primary_command].into_iter().chain(other_commands) {
            let name = t!(command.translation_key());
            let button = Button::new((create_icon_text(icon), &*name, eframe::egui::Atom::grow())).gap(10.0);
            let clicked = ui.add(button.min_size(vec2(column.width(), 30.0))).accessible_name(name).clicked();
            context.actions.extend(clicked.then_some(Action::RunCommand(command)));
        }
        let is_open = |path: &&crate::model::AssetPath| {
            editor.session.files.directory.as_ref().is_some_and(|directory| directory.root() == &***path)
        };
        for (index, path) in
            editor.settings.recent.iter().filter(|path| !is_open(path)).take(MAX_RECENT_PATHS).enumerate()
        {
            if index == 0 {
                ui.add_space(10.0);
                show_help_text(ui, &t!("menu.recent"));
                ui.spacing_mut().item_spacing.y = 1.0;
            }
            let icon = FileKind::from_path(path).map_or(Icon::Folder, |kind| get_file_icon(Some(kind)));
            let row = show_list_row(ui, icon, &format_recent_path(path), false).on_hover_text(path.to_string());
            context.actions.extend(row.clicked().then(|| Action::Open(path.clone())));
        }
    });
}

/// Shows a popup at the top of `canvas_rect` that offers to fill the ground layer, if the map is empty.
pub fn show_empty_map_hint(ui: &Ui, context: &mut UiContext<'_>, canvas_rect: Rect) {
    let editor = context.editor;
    let Some((map, selection)) =
        editor.active_map().filter(|_| !editor.session.playtest.is_active() && !editor.tools.is_dragging())
    else {
        return;
    };
    let has_only_tile_layers = map.layers.iter().all(|layer| matches!(layer.data, LayerData::Tiles(_)));
    if !has_only_tile_layers || !map.tile_table.tile_refs().is_empty() || !map.characters.is_empty() {
        return;
    }
    let is_on_ground = map.layers.get(selection.layer).is_some_and(|layer| layer.role == Role::Ground);
    let add_contents = |ui: &mut Ui| {
        if !editor
            .tools
            .brush
            .as_ref()
            .is_some_and(|brush| is_on_ground && crate::edit::is_ground_brush(editor.assets(), brush))
        {
            ui.add(eframe::egui::Label::new(t!("welcome.pick_ground")).extend());
        } else if ui.add(create_primary_button(t!("welcome.fill"))).clicked() {
            let click = [
                PointerEvent::Press(PixelPoint::zero(), PressKind::Primary),
                PointerEvent::Release,
                PointerEvent::Leave,
            ];
            context.dispatch(Action::RunCommand(Command::FillTool));
            context.actions.extend(click.map(Action::Pointer));
            context.dispatch(Action::RunCommand(Command::StampTool));
        }
    };
    // `Order::CentralView` is reserved for dialogs.
    Area::new(Id::unique("first stroke"))
        .order(Order::Background)
        .pivot(Align2::CENTER_TOP)
        .fixed_pos(canvas_rect.center_top() + vec2(0.0, 12.0))
        .show(ui.ctx(), |ui| Frame::popup(ui.style()).show(ui, add_contents));
}
