//! The property forms for the selected character or object.

use eframe::egui::{TextEdit, Ui};
use lucide_icons::Icon;
use rust_i18n::t;

use crate::edit::{Action, Command, MapEdit};
use crate::model::limits::{OFFSET, TILE_OBJECT_SIDE};
use crate::model::{AssetPath, Behavior, Character, Effect, Map, Object, Shape};
use crate::ui::focus::FocusTarget;
use crate::ui::forms::{
    self, FACING_OPTIONS, edit_number, edit_number_pair, edit_opacity, edit_text, select_variant, show_row,
};
use crate::ui::widgets::{UiContext, show_icon_toggle, show_right_to_left};

pub fn show_character_properties(ui: &mut Ui, context: &mut UiContext<'_>, path: &AssetPath, map: &Map, index: usize) {
    let Some(original) = map.characters.get(index) else { return };
    let mut character: Character = original.clone();
    show_name_row(ui, context, &mut character.name);
    show_row(ui, "form.facing", |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for ((facing, key), icon) in
            FACING_OPTIONS.into_iter().zip([Icon::ArrowDown, Icon::ArrowLeft, Icon::ArrowRight, Icon::ArrowUp])
        {
            if show_icon_toggle(ui, icon, &t!(key), character.facing == facing).clicked() {
                character.facing = facing;
            }
        }
    });
    let behaviors = [
        (Behavior::Stand, "behavior.stand"),
        (Behavior::Player, "behavior.player"),
        (Behavior::Wander(3), "behavior.wander"),
        (Behavior::Route(String::new()), "behavior.route"),
    ];
    let has_changed = select_variant(ui, "form.behavior", &mut character.behavior, &behaviors);
    FocusTarget::new("behavior").show_after_choice(ui, has_changed, |ui| match &mut character.behavior {
        Behavior::Wander(radius) => drop(show_row(ui, "behavior.reach", |ui| edit_number(ui, radius, 1..=255))),
        Behavior::Route(id) => edit_text(ui, "action.object", id),
        _ => {}
    });
    forms::edit_actions(ui, context, &mut character.actions);
    edit_number_pair(
        ui,
        "form.cell",
        [&mut character.at.x, &mut character.at.y],
        0..=map.size.width.max(map.size.height) - 1,
    );
    edit_number_pair(ui, "form.nudge", [&mut character.nudge.x, &mut character.nudge.y], -4096..=4096);
    show_row(ui, "form.level", |ui| edit_number(ui, &mut character.level, 0..=255));
    edit_opacity(ui, &mut character.opacity);
    forms::edit_fields(ui, path, &mut character.fields);
    if character != *original {
        context.dispatch(Action::EditMap(MapEdit::SetCharacter(index, character)));
    }
}

fn show_name_row(ui: &mut Ui, context: &mut UiContext<'_>, name: &mut String) {
    show_row(ui, "form.name", |ui| {
        show_right_to_left(ui, |ui| {
            context.show_command_icon(ui, Icon::Trash2, Command::Delete);
            ui.add(TextEdit::singleline(name).desired_width(f32::INFINITY));
        });
    });
}

pub fn show_object_properties(
    ui: &mut Ui,
    context: &mut UiContext<'_>,
    path: &AssetPath,
    map: &Map,
    (layer, index): (usize, usize),
) {
    let Some(original) = map.layers.get(layer).and_then(|layer| layer.objects().get(index)) else { return };
    let mut object: Object = original.clone();
    if map.layers[layer].locked {
        ui.disable();
    }
    show_name_row(ui, context, &mut object.name);
    if object.actions.iter().any(|action| matches!(action.effect, Effect::Go { .. })) {
        let commands =
            [Command::LinkDoor, Command::FollowDoor].map(|command| (command, context.editor.can_run(command)));
        let enabled_commands = commands.into_iter().filter_map(|(command, is_enabled)| is_enabled.then_some(command));
        ui.horizontal_wrapped(|ui| {
            for command in enabled_commands {
                context.show_command_button(ui, command);
            }
        });
    }
    forms::edit_actions(ui, context, &mut object.actions);
    // Renaming an id updates links in all maps, so it is committed only when the field loses focus.
    let id = show_row(ui, "form.id", |ui| forms::edit_text_on_blur(ui, &original.id, f32::INFINITY));
    context.actions.extend(id.map(Action::RenameObject));
    edit_text(ui, "form.kind", &mut object.kind);
    edit_number_pair(ui, "form.place", [&mut object.at.x, &mut object.at.y], OFFSET);
    let is_tile = matches!(object.shape, Shape::Tile(_));
    edit_number_pair(
        ui,
        "form.size",
        [&mut object.size.width, &mut object.size.height],
        if is_tile { TILE_OBJECT_SIDE } else { 0..=*OFFSET.end() },
    );
    show_row(ui, "form.rotation", |ui| edit_number(ui, &mut object.rotation, -360..=360));
    if let Shape::Text(content) = &mut object.shape {
        show_row(ui, "field.text", |ui| ui.text_edit_multiline(content));
    }
    if is_tile {
        show_row(ui, "form.hidden", |ui| ui.checkbox(&mut object.hidden, ""));
        edit_text(ui, "form.toggled_by", &mut object.toggled_by);
    }
    // A property that was added to the object type is shown with its default, and stored with the next edit.
    let object_type = context.editor.session.object_types().and_then(|kinds| kinds.get(&original.kind));
    let mut with_defaults = original.clone();
    if let Some(object_type) = object_type {
        _ = (
            object_type.add_missing_fields(&mut with_defaults, path),
            object_type.add_missing_fields(&mut object, path),
        )
    }
    forms::edit_typed_fields(ui, path, &mut object.fields, object_type.map_or(&[], |object_type| &object_type.fields));
    if object != with_defaults {
        context.dispatch(Action::EditMap(MapEdit::SetObject { layer, index, object }));
    }
}
