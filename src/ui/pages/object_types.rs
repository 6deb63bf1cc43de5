//! The form for the object types in `kinds.ron`.

use std::mem::discriminant;

use eframe::egui::{Frame, Ui};
use lucide_icons::Icon;
use rust_i18n::t;

use crate::bitmap::Color;
use crate::edit::find_unused_name;
use crate::model::{AssetPath, FieldDefinition, FieldType, Object, ObjectType, ObjectTypeShape, ObjectTypes};
use crate::ui::focus::FocusTarget;
use crate::ui::forms::{self, edit_name_list, select_variant, show_combo_box, show_row};
use crate::ui::widgets::{show_help_text, show_icon_button};

pub fn show(ui: &mut Ui, path: &AssetPath, object_types: &mut ObjectTypes) {
    show_help_text(ui, &t!("kinds.about"));
    let (existing_names, mut row_number): (Vec<_>, _) =
        (object_types.0.iter().map(|object_type| object_type.name.clone()).collect(), 0);
    object_types.0.retain_mut(|object_type| {
        row_number += 1;
        ui.push_id(row_number, |ui| {
            let target = FocusTarget::new(("kind", &object_type.name));
            Frame::group(ui.style())
                .inner_margin(8)
                .show(ui, |ui| target.show(ui, |ui| edit_object_type(ui, path, object_type, &existing_names)))
                .inner
        })
        .inner
    });
    if ui.button(t!("kinds.add")).clicked() {
        let name = find_unused_name("thing", |name| object_types.get(name).is_some());
        FocusTarget::new(("kind", &name)).request_focus(ui.ctx());
        object_types.0.push(ObjectType {
            name,
            color: Color::rgb(0xff, 0x9a, 0x3c),
            shape: ObjectTypeShape::Area,
            fields: Vec::new(),
        });
    }
}

/// Shows a text field for `name`. Input that is empty or in `existing_names` is not applied.
fn edit_unique_name(ui: &mut Ui, name: &mut String, existing_names: &[String]) {
    *name = forms::edit_buffered_text(ui, name.clone(), 130.0)
        .filter(|new_name| !new_name.is_empty() && !existing_names.contains(new_name))
        .unwrap_or_else(|| name.clone());
}

/// Shows the form for `object_type`. Returns `false` if its remove button was clicked.
fn edit_object_type(ui: &mut Ui, path: &AssetPath, object_type: &mut ObjectType, existing_names: &[String]) -> bool {
    let is_kept = show_row(ui, "form.kind", |ui| {
        edit_unique_name(ui, &mut object_type.name, existing_names);
        ui.name_inputs(t!("field.color"), |ui| forms::edit_color(ui, &mut object_type.color));
        !show_icon_button(ui, Icon::Trash2, &t!("field.remove", name = object_type.name)).clicked()
    });
    select_variant(
        ui,
        "kinds.shape",
        &mut object_type.shape,
        &[
            (ObjectTypeShape::Area, "kinds.area"),
            (ObjectTypeShape::Point, "kinds.point"),
            (ObjectTypeShape::Route, "kinds.route"),
        ],
    );
    let (existing_names, mut row_number): (Vec<_>, _) =
        (object_type.fields.iter().map(|field| field.name.clone()).collect(), 0);
    object_type.fields.retain_mut(|definition| {
        row_number += 1;
        ui.separator();
        let target = FocusTarget::new((ui.unique_id(), &definition.name));
        ui.push_id(row_number, |ui| {
            target.show(ui, |ui| edit_property_definition(ui, path, definition, &existing_names))
        })
        .inner
    });
    if ui.button(t!("field.add")).clicked() {
        let name = find_unused_name("field", |name| existing_names.iter().any(|existing| existing == name));
        FocusTarget::new((ui.unique_id(), &name)).request_focus(ui.ctx());
        object_type.fields.push(FieldDefinition { name, holds: FieldType::Text, default: None });
    }
    is_kept
}

/// Shows the form for a custom property definition. Returns `false` if its remove button was clicked.
fn edit_property_definition(
    ui: &mut Ui,
    path: &AssetPath,
    definition: &mut FieldDefinition,
    existing_names: &[String],
) -> bool {
    let old_type = definition.holds.clone();
    let is_kept = show_row(ui, "field.name", |ui| {
        edit_unique_name(ui, &mut definition.name, existing_names);
        ui.name_inputs(t!("kinds.type"), |ui| edit_field_type(ui, &mut definition.holds, true));
        !show_icon_button(ui, Icon::X, &t!("field.remove", name = definition.name)).clicked()
    });
    let has_changed = definition.holds != old_type;
    FocusTarget::new(ui.unique_id()).show_after_choice(ui, has_changed, |ui| show_type_settings(ui, path, definition));
    is_kept
}

/// Shows the options of a choice, and the default value.
fn show_type_settings(ui: &mut Ui, path: &AssetPath, field: &mut FieldDefinition) {
    if let FieldType::Choice(options) =
        if let FieldType::List(item_type) = &mut field.holds { item_type } else { &mut field.holds }
    {
        edit_name_list(ui, "kinds.options", options);
    }
    field.default.take_if(|default| !field.holds.accepts_value(default));
    let current_default =
        field.default.clone().unwrap_or_else(|| field.holds.default_value(&field.name, &Object::default(), path));
    let mut value = current_default.clone();
    show_row(ui, "kinds.default", |ui| ui.vertical(|ui| forms::edit_value(ui, path, &mut value, Some(&field.holds))));
    field.default = (value != current_default).then_some(value).or(field.default.take());
}

fn edit_field_type(ui: &mut Ui, holds: &mut FieldType, allows_list: bool) {
    let types = [
        (FieldType::Text, "field.text"),
        (FieldType::Int, "field.int"),
        (FieldType::Number, "field.number"),
        (FieldType::Flag, "field.flag"),
        (FieldType::Choice(vec!["a".into(), "b".into()]), "kinds.choice"),
        (FieldType::Color, "field.color"),
        (FieldType::Point, "field.point"),
        (FieldType::File, "field.file"),
        (FieldType::Link, "field.link"),
        (FieldType::List(Box::new(FieldType::Text)), "field.list"),
    ];
    show_combo_box(ui, holds, &types[..types.len() - usize::from(!allows_list)], 110.0, |a, b| {
        discriminant(a) == discriminant(b)
    });
    if let FieldType::List(item_type) = holds {
        edit_field_type(ui, item_type, false);
    }
}
