//! The form for a character sheet's frames, vertical offset and outline.

use eframe::egui::{ComboBox, Label, Ui};
use lucide_icons::Icon;
use rust_i18n::t;

use super::state::{SheetEditorState, SheetTool, SheetToolOptions, dispatch_edit};
use crate::bitmap::Color;
use crate::edit::Action;
use crate::edit::sheets::{CharacterPreset, CharacterSheetEdit, WalkDirection};
use crate::geometry::PixelSize;
use crate::model::{AssetPath, CharacterSheet, Diagonal};
use crate::ui::forms::{FACING_OPTIONS, edit_number, edit_optional_color, show_row};
use crate::ui::widgets::{UiContext, show_icon_button, show_icon_toggle, show_right_to_left};

const DIAGONAL_LABEL_KEYS: [&str; 4] = ["facing.down_left", "facing.down_right", "facing.up_left", "facing.up_right"];

pub fn show(
    ui: &mut Ui,
    context: &mut UiContext<'_>,
    path: &AssetPath,
    sheet: &CharacterSheet,
    state: &mut SheetEditorState,
    options: &mut SheetToolOptions,
) {
    let image_size = context.editor.assets().images.get(&sheet.sheet.image).map(|image| image.size());
    let mut edits = Vec::from_iter(image_size.and_then(|size| select_preset(ui, sheet, size)));
    let other_character_count = context.editor.session.documents.find_remaining_characters(path).len();
    if other_character_count > 0 && ui.button(t!("preset.add_others", count = other_character_count)).clicked() {
        context.dispatch(Action::AddRemainingCharacters(path.clone()));
    }
    let straight = FACING_OPTIONS.map(|(facing, key)| (WalkDirection::Cardinal(facing), key));
    let diagonal = Diagonal::ALL.map(WalkDirection::Diagonal).into_iter().zip(DIAGONAL_LABEL_KEYS);
    let mut show_frames_row = |ui: &mut Ui, (direction, key)| {
        show_row(ui, key, |ui| {
            show_right_to_left(ui, |ui| edits.extend(edit_frames(ui, sheet, direction, state, options)))
        })
    };
    for direction in straight {
        show_frames_row(ui, direction);
    }
    eframe::egui::CollapsingHeader::new(t!("workshop.diagonals"))
        .default_open(!sheet.diagonal.is_empty())
        .show_unindented(ui, |ui| {
            for direction in diagonal {
                show_frames_row(ui, direction);
            }
        });
    let (mut lift, mut outline, mut ignores_bushes) = (sheet.lift, sheet.outline, sheet.ignores_bushes);
    show_row(ui, "workshop.lift", |ui| edit_number(ui, &mut lift, -4096..=4096));
    edit_optional_color(ui, "workshop.outline", &mut outline, Color::rgb(20, 20, 20));
    ui.checkbox(&mut ignores_bushes, t!("workshop.ignores_bushes"));
    edits.extend((lift != sheet.lift).then_some(CharacterSheetEdit::SetLift(lift)));
    edits.extend((outline != sheet.outline).then_some(CharacterSheetEdit::SetOutline(outline)));
    edits.extend(
        (ignores_bushes != sheet.ignores_bushes).then_some(CharacterSheetEdit::SetIgnoresBushes(ignores_bushes)),
    );
    for edit in edits {
        dispatch_edit(context, path, edit);
    }
}

/// Shows the preset controls. Returns the edit that applies the clicked preset, if any.
fn select_preset(ui: &mut Ui, sheet: &CharacterSheet, size: PixelSize) -> Option<CharacterSheetEdit> {
    let character_count = |preset: CharacterPreset| preset.character_count(&sheet.sheet.image);
    let current = CharacterPreset::find_matching(sheet, size);
    let current_entry = CharacterPreset::ALL
        .into_iter()
        .find(|&(preset, _)| current.is_some_and(|(current_preset, _)| current_preset == preset));
    let mut selected = None;
    show_row(ui, "preset.title", |ui| {
        ComboBox::from_id_salt("preset")
            .selected_text(t!(current_entry.map_or("preset.own", |(_, key)| key)))
            .width(ui.available_width())
            .show_ui(ui, |ui| {
                selected = CharacterPreset::ALL
                    .into_iter()
                    .filter(|(_, key)| ui.selectable_label(false, t!(*key)).clicked())
                    .last()
                    .map(|(preset, _)| (preset, 0));
            });
    });
    if let Some((preset, index)) = current.filter(|&(preset, ..)| character_count(preset) > 1) {
        show_row(ui, "preset.which", |ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            let clicked = (0..character_count(preset))
                .filter(|&other_index| {
                    ui.selectable_label(other_index == index, (other_index + 1).to_string()).clicked()
                })
                .last();
            selected = selected.or(clicked.map(|index| (preset, index)));
        });
    }
    selected.map(|(preset, character_index)| CharacterSheetEdit::ApplyPreset {
        preset,
        image_size: size,
        character_index,
    })
}

/// Shows the frames of the walk cycle `direction`. Returns an edit if the remove button was clicked.
fn edit_frames(
    ui: &mut Ui,
    sheet: &CharacterSheet,
    direction: WalkDirection,
    state: &mut SheetEditorState,
    options: &mut SheetToolOptions,
) -> Option<CharacterSheetEdit> {
    let is_picking = state.tool == SheetTool::Frames && options.direction == direction;
    if show_icon_toggle(ui, Icon::Plus, &t!("workshop.add_frames"), is_picking).clicked() {
        (state.tool, options.direction) = (if is_picking { SheetTool::Select } else { SheetTool::Frames }, direction);
    }
    let frame_ids = match direction {
        WalkDirection::Cardinal(facing) => sheet.walk.get(&facing)?,
        WalkDirection::Diagonal(diagonal) => sheet.diagonal.get(&diagonal)?,
    };
    let is_remove_clicked = show_icon_button(ui, Icon::Delete, &t!("workshop.remove_frame")).clicked();
    let text = frame_ids.iter().map(|id| format!("{},{}", id.column, id.row)).collect::<Vec<_>>().join("  ");
    ui.with_layout(eframe::egui::Layout::left_to_right(eframe::egui::Align::Center), |ui| {
        ui.add(Label::new(text).truncate())
    });
    is_remove_clicked.then_some(CharacterSheetEdit::RemoveLastFrame(direction))
}
