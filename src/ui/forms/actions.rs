//! The form for the in-game actions of an object or character.

use eframe::egui::collapsing_header::CollapsingState;
use eframe::egui::{CollapsingHeader, ComboBox, Context, Frame, TextEdit, Ui};
use rust_i18n::t;

use super::controls::{edit_name_list, edit_number, edit_text, select_variant, show_combo_box, show_row};
use super::list_edit::ListEdit;
use crate::edit;
use crate::format::FileKind;
use crate::model::{Action, AssetPath, Effect, Facing, Layer, Trigger};
use crate::ui::focus::FocusTarget;
use crate::ui::widgets::{UiContext, show_help_text, show_right_to_left};

pub const FACING_OPTIONS: [(Facing, &str); 4] = [
    (Facing::Down, "facing.down"),
    (Facing::Left, "facing.left"),
    (Facing::Right, "facing.right"),
    (Facing::Up, "facing.up"),
];

/// The inputs of an action's form that can receive focus. The window shows one list of actions at a time.
#[derive(Clone, Copy, Debug, Hash)]
enum ActionField {
    Message,
    Effect,
    Switches,
}

impl ActionField {
    fn to_target(self, action_index: usize) -> FocusTarget {
        FocusTarget::new(("action", action_index, self))
    }
}

/// Focuses the empty text field that the first of a new object's `actions` requires, if there is one.
pub fn focus_first_action(ctx: &Context, actions: &[Action]) {
    match actions.first().map(|action| &action.effect) {
        Some(Effect::Nothing) => ActionField::Message.to_target(0).request_focus(ctx),
        Some(Effect::Scene(_) | Effect::Event(_)) => ActionField::Effect.to_target(0).request_focus(ctx),
        Some(Effect::Go { .. } | Effect::Stairs(_)) | None => {}
    }
}

pub fn edit_actions(ui: &mut Ui, context: &mut UiContext<'_>, actions: &mut Vec<Action>) {
    let mut reorder = ListEdit::default();
    for (index, action) in actions.iter_mut().enumerate() {
        let add_contents = |ui: &mut Ui| {
            ui.horizontal(|ui| {
                let triggers = [
                    (Trigger::Use, "action.use"),
                    (Trigger::Touch, "action.touch"),
                    (Trigger::Arrive, "action.arrive"),
                ];
                ui.name_inputs(t!("action.when"), |ui| {
                    show_combo_box(ui, &mut action.when, &triggers, 120.0, PartialEq::eq)
                });
                show_right_to_left(ui, |ui| reorder.show_buttons(ui, index, "action.remove"));
            });
            let message = TextEdit::multiline(&mut action.say)
                .hint_text(t!("action.say").into_owned())
                .desired_rows(2)
                .desired_width(f32::INFINITY);
            ActionField::Message.to_target(index).show(ui, |ui| ui.add(message).accessible_name(t!("action.say")));
            edit_effect(ui, context, &mut action.effect, ActionField::Effect.to_target(index));
            let uses_switches = [&action.needs, &action.sets, &action.clears].iter().any(|names| !names.is_empty());
            let switches = ActionField::Switches.to_target(index);
            let section =
                CollapsingHeader::new(t!("action.switches")).default_open(uses_switches).show_unindented(ui, |ui| {
                    show_help_text(ui, &t!("action.about_switches"));
                    switches.show(ui, |ui| edit_name_list(ui, "action.needs", &mut action.needs));
                    edit_name_list(ui, "action.sets", &mut action.sets);
                    edit_name_list(ui, "action.clears", &mut action.clears);
                });
            let header = section.header_response;
            if header.clicked() && CollapsingState::load(ui.ctx(), header.id).is_some_and(|state| state.is_open()) {
                switches.request_focus(ui.ctx());
            }
        };
        ui.push_id(("action", index), |ui| Frame::group(ui.style()).inner_margin(4).show(ui, add_contents));
    }
    reorder.apply_to_list(actions);
    if ui.button(t!("action.add")).on_hover_text(t!("action.order")).clicked() {
        ActionField::Message.to_target(actions.len()).request_focus(ui.ctx());
        actions.push(Action::default());
    }
}

fn edit_effect(ui: &mut Ui, context: &mut UiContext<'_>, effect: &mut Effect, target: FocusTarget) {
    let options = [
        (Effect::Nothing, "action.nothing"),
        (Effect::Go { map: None, object: String::new(), facing: None }, "action.go"),
        (Effect::Stairs(1), "action.stairs"),
        (Effect::Scene("ending".into()), "action.scene"),
        (Effect::Event(String::new()), "action.event"),
    ];
    let has_changed = select_variant(ui, "action.then", effect, &options);
    target.show_after_choice(ui, has_changed, |ui| match effect {
        Effect::Nothing => {}
        Effect::Go { map, object, facing } => {
            edit_destination(ui, context, map, object);
            let options: Vec<_> = [(None, "action.as_before")]
                .into_iter()
                .chain(FACING_OPTIONS.map(|(facing, key)| (Some(facing), key)))
                .collect();
            show_row(ui, "form.facing", |ui| show_combo_box(ui, facing, &options, ui.available_width(), PartialEq::eq));
        }
        Effect::Stairs(level) => drop(show_row(ui, "action.upper_level", |ui| edit_number(ui, level, 1..=255))),
        Effect::Scene(name) | Effect::Event(name) => edit_text(ui, "form.name", name),
    });
}

fn edit_destination(ui: &mut Ui, context: &mut UiContext<'_>, map: &mut Option<AssetPath>, object: &mut String) {
    let editor = context.editor;
    let current_map = editor.active_document().map(|(path, _)| path);
    let format_map_name =
        |map: Option<&AssetPath>| map.map_or_else(|| t!("action.this_map").into_owned(), AssetPath::stem);
    show_row(ui, "action.map", |ui| {
        ComboBox::from_id_salt("map")
            .selected_text(format_map_name(map.as_ref()))
            .width(ui.available_width())
            .truncate()
            .show_ui(ui, |ui| {
                let other_maps =
                    editor.session.list_files(FileKind::Map).into_iter().filter(|&path| Some(path) != current_map);
                for option in [None].into_iter().chain(other_maps.map(Some)) {
                    ui.selectable_value(map, option.cloned(), format_map_name(option));
                }
            });
    });
    let target_map = map.as_ref().or(current_map);
    let combo_box = show_row(ui, "action.object", |ui| {
        ComboBox::from_id_salt("object").selected_text(&*object).width(ui.available_width()).truncate().show_ui(
            ui,
            |ui| {
                let layers =
                    target_map.and_then(|path| editor.assets().map(path)).into_iter().flat_map(|map| &map.layers);
                for option in layers.flat_map(Layer::objects).filter(|option| !option.id.is_empty()) {
                    ui.selectable_value(object, option.id.clone(), format!("{}  {}", option.id, option.name));
                }
            },
        )
    });
    if let Some(path) = target_map.filter(|_| combo_box.response.clicked()) {
        context.dispatch(edit::Action::Load(path.clone()));
    }
}
