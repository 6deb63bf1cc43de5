//! The tab bar, import banner and toolbar above the map canvas.

use eframe::egui::{Button, Frame, ScrollArea, Ui};
use lucide_icons::Icon;
use rust_i18n::t;

use crate::edit::tools::{ScatterOptions, Tool};
use crate::edit::{Action, Command};
use crate::format::FileKind;
use crate::ui::forms::edit_number;
use crate::ui::widgets::{
    UiContext, create_icon_text, create_primary_button, get_file_icon, show_icon_button, show_right_to_left,
};

pub fn show_tab_bar(ui: &mut Ui, context: &mut UiContext<'_>) {
    let editor = context.editor;
    let add_tabs = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for tab in editor.session.tabs.as_slice() {
            let is_active = editor.session.tabs.active_tab().is_some_and(|active| active.id == tab.id);
            let fill = if is_active { ui.visuals().selection.bg_fill } else { ui.visuals().panel_fill };
            Frame::NONE.fill(fill).corner_radius(4).show(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                let unsaved_marker = if editor.session.documents.store.is_unsaved(&tab.path) { " •" } else { "" };
                let atoms = (
                    create_icon_text(get_file_icon(FileKind::from_path(&tab.path))).size(13.0),
                    tab.path.stem() + unsaved_marker,
                );
                let response = ui
                    .add(Button::new(atoms).frame_when_inactive(false))
                    .accessible_name(tab.path.name())
                    .on_hover_text(tab.path.to_string());
                if show_icon_button(ui, Icon::X, &t!("tab.close", name = tab.path.name())).clicked()
                    || response.middle_clicked()
                {
                    context.dispatch(Action::Close(tab.path.clone()));
                } else if response.clicked() {
                    context.dispatch(Action::Activate(tab.path.clone()));
                }
                let visible_tab_id = eframe::egui::Id::unique("tab in view");
                if is_active
                    && ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(visible_tab_id), tab.id))
                        != tab.id
                {
                    ui.scroll_to_rect(ui.min_rect(), None);
                }
            });
        }
    };
    ui.style_mut().always_scroll_the_only_direction = true;
    ScrollArea::horizontal().show(ui, |ui| ui.horizontal(add_tabs));
}

/// Shows the Save As and Make Playable buttons for a map in a foreign format.
pub fn show_import_bar(ui: &mut Ui, context: &mut UiContext<'_>) {
    ui.horizontal(|ui| {
        ui.weak(t!("import.banner"));
        show_right_to_left(ui, |ui| {
            for command in [Command::SaveAs, Command::MakePlayable] {
                context.show_command_button(ui, command);
            }
        });
    });
}

pub fn show_toolbar(ui: &mut Ui, context: &mut UiContext<'_>) {
    use Command as C;
    let groups: [&[(Icon, Command)]; 2] = [
        &[
            (Icon::MousePointer2, C::MoveTool),
            (Icon::Stamp, C::StampTool),
            (Icon::Mountain, C::TerrainTool),
            (Icon::PaintBucket, C::FillTool),
            (Icon::Square, C::RectangleTool),
            (Icon::Circle, C::EllipseTool),
            (Icon::Trees, C::ScatterTool),
            (Icon::Eraser, C::EraseTool),
            (Icon::SquareDashed, C::SelectTool),
            (Icon::Wand, C::WandTool),
            (Icon::CircleHelp, C::InspectDepth),
        ],
        &[(Icon::Undo2, C::Undo), (Icon::Redo2, C::Redo)],
    ];
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        for group in groups {
            for &(icon, command) in group.iter() {
                context.show_command_icon(ui, icon, command);
            }
            ui.separator();
        }
        show_tool_options(ui, context);
        show_right_to_left(ui, |ui| {
            let is_playing = context.editor.session.playtest.is_active();
            let (icon, name) =
                if is_playing { (Icon::Square, t!("play.stop")) } else { (Icon::Play, t!("play.start")) };
            let button = create_primary_button(format!("{}  {name}", icon.unicode()));
            if ui.add(button).accessible_name(name).on_hover_text(t!("play.tip")).clicked() {
                context.dispatch(Action::RunCommand(C::Play));
            }
            ui.add_space(6.0);
            // These commands are also in the menus, so they are omitted in a narrow window.
            for (icon, command) in [
                (Icon::Scan, C::ZoomFit),
                (Icon::Grid3X3, C::ToggleGrid),
                (Icon::Ban, C::ShowPassage),
                (Icon::Layers2, C::DimOtherLayers),
                (Icon::PictureInPicture2, C::ToggleMinimap),
            ] {
                if ui.available_width() >= 32.0 {
                    context.show_command_icon(ui, icon, command);
                }
            }
        });
    });
}

/// Shows the options of the active tool.
fn show_tool_options(ui: &mut Ui, context: &mut UiContext<'_>) {
    use Command as C;
    let tools = &context.editor.tools;
    let commands: &[_] = match tools.tool {
        Tool::Scatter => {
            let mut spread: ScatterOptions = tools.scatter_options;
            edit_number(ui, &mut spread.radius, 1..=16)
                .accessible_name(t!("tool.radius"))
                .on_hover_text(t!("tool.radius"));
            edit_number(ui, &mut spread.density, 1..=100)
                .accessible_name(t!("tool.density"))
                .on_hover_text(t!("tool.density"));
            context.actions.extend((spread != tools.scatter_options).then_some(Action::SetScatterOptions(spread)));
            &[]
        }
        Tool::Select(_) | Tool::Paste => &[(Icon::Layers, C::ToggleAllLayers), (Icon::Equal, C::SameTileTool)],
        Tool::Move => &[(Icon::RotateCw, C::RotateRight), (Icon::DoorOpen, C::LinkDoor)],
        tool if tool.uses_brush() => &[
            (Icon::Dices, C::ToggleRandomMode),
            (Icon::MoveHorizontal, C::FlipHorizontal),
            (Icon::MoveVertical, C::FlipVertical),
            (Icon::RotateCw, C::RotateRight),
        ],
        _ => &[],
    };
    for &(icon, command) in commands.iter() {
        context.show_command_icon(ui, icon, command);
    }
}
