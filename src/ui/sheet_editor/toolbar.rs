//! The sheet editor's toolbar, with the options of the active tool.

use eframe::egui::{Align, Label, Layout, RichText, Ui};
use lucide_icons::Icon;
use rust_i18n::t;

use super::state::{SheetBackground, SheetEditorState, SheetTool, SheetToolOptions};
use super::tile_form::{edit_depth, edit_passage};
use crate::edit::tools::Placement;
use crate::edit::{Action, Command};
use crate::format::FileKind;
use crate::model::Document;
use crate::ui::forms::show_combo_box;
use crate::ui::widgets::{UiContext, create_primary_button, show_icon_toggle, show_right_to_left};

pub fn show(
    ui: &mut Ui,
    context: &mut UiContext<'_>,
    document: &Document,
    state: &mut SheetEditorState,
    options: &mut SheetToolOptions,
) {
    let (is_tileset, has_grid) = (matches!(document, Document::Tileset(_)), document.sheet().is_some());
    let tools = [
        (SheetTool::Select, Icon::MousePointer2, "tool.select", true),
        (SheetTool::Grid, Icon::Grid3X3, "tool.grid", has_grid),
        (SheetTool::Depth, Icon::TreePine, "tool.depth", is_tileset),
        (SheetTool::Foot, Icon::ArrowDownToLine, "tool.foot", is_tileset),
        (SheetTool::Passage, Icon::Ban, "tool.passage", is_tileset),
        (SheetTool::Footprint, Icon::Footprints, "tool.footprint", is_tileset),
        (SheetTool::Fields, Icon::Tag, "tool.fields", is_tileset),
        (SheetTool::Frames, Icon::Film, "tool.frames", true),
        (SheetTool::Eyedropper, Icon::Pipette, "tool.eyedropper", has_grid),
        (SheetTool::Measure, Icon::Ruler, "tool.measure", has_grid),
    ];
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for &(tool, icon, key, _) in tools.iter().filter(|tool| tool.3) {
            if show_icon_toggle(ui, icon, &t!(key), state.tool == tool).clicked() {
                state.tool = tool;
            }
        }
        ui.separator();
        context.show_command_icon(ui, Icon::Undo2, Command::Undo);
        context.show_command_icon(ui, Icon::Redo2, Command::Redo);
        show_right_to_left(ui, |ui| {
            show_use_on_map_button(ui, context, is_tileset);
            ui.add_space(6.0);
            context.show_command_icon(ui, Icon::Scan, Command::ZoomFit);
        });
    });
    ui.horizontal(|ui| {
        show_right_to_left(ui, |ui| {
            let backgrounds = [
                (SheetBackground::Checkerboard, "backdrop.checks"),
                (SheetBackground::Black, "backdrop.black"),
                (SheetBackground::White, "backdrop.white"),
                (SheetBackground::Magenta, "backdrop.magenta"),
            ];
            ui.name_inputs(t!("backdrop.title"), |ui| {
                show_combo_box(ui, &mut options.background, &backgrounds, 90.0, PartialEq::eq)
            });
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 6.0;
                match state.tool {
                    SheetTool::Depth => {
                        ui.name_inputs(t!("tool.depth_brush"), |ui| edit_depth(ui, &mut options.depth, false))
                    }
                    SheetTool::Passage => {
                        ui.name_inputs(t!("tool.passage_brush"), |ui| edit_passage(ui, &mut options.passage))
                    }
                    _ => {}
                }
                let has_help_text = is_tileset || state.tool != SheetTool::Select;
                let help_text = tools
                    .iter()
                    .find(|tool| tool.0 == state.tool && has_help_text)
                    .map(|tool| t!(format!("{}_tip", tool.2)).into_owned());
                ui.add(Label::new(RichText::new(help_text.unwrap_or_default()).weak()).truncate());
            });
        });
    });
}

/// Shows a button that selects the sheet for painting or placing, and opens the last active map or a new one.
fn show_use_on_map_button(ui: &mut Ui, context: &mut UiContext<'_>, is_tileset: bool) {
    let (editor, Some((path, _))) = (context.editor, context.editor.active_document()) else { return };
    if !ui.add(create_primary_button(t!(if is_tileset { "workshop.paint" } else { "workshop.place" }))).clicked() {
        return;
    }
    let map = editor.session.tabs.last_map.as_ref().or(editor.session.list_files(FileKind::Map).first().copied());
    context.dispatch(match is_tileset {
        true => Action::SelectTileset(path.clone()),
        false => Action::StartPlacement(Placement::Character(path.clone())),
    });
    context.dispatch(map.map_or(Action::RunCommand(Command::NewMap), |map| Action::Open(map.clone())));
}
