//! The form for typed custom properties.

use eframe::egui::{ComboBox, DragValue, TextEdit, Ui};
use lucide_icons::Icon;
use rust_i18n::t;

use super::controls::{edit_buffered_text, edit_color, edit_number, edit_text_on_blur};
use super::paths::edit_path;
use crate::bitmap::Color;
use crate::model::limits::OFFSET;
use crate::model::{AssetPath, FieldDefinition, FieldType, Fields, Object, Value};
use crate::ui::file_dialog::FileDialogMode;
use crate::ui::focus::FocusTarget;
use crate::ui::widgets::{show_icon_button, show_right_to_left};

/// Shows the form for `fields`. File values are shown relative to `document_path`.
pub fn edit_fields(ui: &mut Ui, document_path: &AssetPath, fields: &mut Fields) {
    edit_typed_fields(ui, document_path, fields, &[]);
}

/// Shows the form for `fields`, using the property types that `definitions` declares.
pub fn edit_typed_fields(ui: &mut Ui, document_path: &AssetPath, fields: &mut Fields, definitions: &[FieldDefinition]) {
    let (mut renamed, form_id) = (None, ui.unique_id());
    for (index, (name, value)) in fields.0.iter_mut().enumerate() {
        ui.push_id(("field", index), |ui| {
            ui.horizontal(|ui| {
                // The list is sorted by name, so a rename is committed on blur to keep rows from moving during input.
                let new_name = FocusTarget::new((form_id, name))
                    .show(ui, |ui| ui.name_inputs(t!("field.name"), |ui| edit_text_on_blur(ui, name, 68.0)));
                renamed = new_name.map(|new_name| (name.clone(), Some(new_name))).or(renamed.take());
                show_right_to_left(ui, |ui| {
                    if show_icon_button(ui, Icon::X, &t!("field.remove", name = name)).clicked() {
                        renamed = Some((name.clone(), None));
                    }
                    let field_type = definitions.iter().find(|field| field.name == *name).map(|field| &field.holds);
                    ui.vertical(|ui| ui.name_inputs(name, |ui| self::edit_value(ui, document_path, value, field_type)));
                });
            });
        });
    }
    if let Some((old_name, new_name)) =
        renamed.filter(|(_, new_name)| new_name.as_ref().is_none_or(|new_name| !fields.0.contains_key(new_name)))
    {
        let value = fields.0.remove(&old_name);
        fields.0.extend(new_name.zip(value));
    }
    if let Some((key, value)) = show_add_menu(ui, &t!("field.add"), document_path) {
        let name = crate::edit::find_unused_name(key.trim_start_matches("field."), |name| fields.0.contains_key(name));
        FocusTarget::new((form_id, &name)).request_focus(ui.ctx());
        fields.0.insert(name, value);
    }
}

fn show_add_menu(ui: &mut Ui, title: &str, document_path: &AssetPath) -> Option<(&'static str, Value)> {
    let menu = ui.menu_button(title, |ui| {
        let default_values = [
            ("field.text", Value::Text(String::new())),
            ("field.int", Value::Int(0)),
            ("field.number", Value::Number(0.0)),
            ("field.flag", Value::Flag(false)),
            ("field.color", Value::Color(Color::WHITE)),
            ("field.point", Value::Point(Default::default())),
            ("field.file", Value::File(document_path.clone())),
            ("field.link", Value::Link { map: None, object: String::new() }),
            ("field.list", Value::List(Vec::new())),
        ];
        default_values.into_iter().filter(|(key, _)| ui.button(t!(*key)).clicked()).last()
    });
    menu.inner.flatten()
}

pub fn edit_value(ui: &mut Ui, document_path: &AssetPath, value: &mut Value, field_type: Option<&FieldType>) {
    if let (Value::Choice { value: selected, .. }, Some(FieldType::Choice(options))) = (&mut *value, field_type) {
        let combo_box =
            ComboBox::from_id_salt(ui.next_auto_id()).selected_text(&*selected).width(ui.available_width()).truncate();
        return drop(combo_box.show_ui(ui, |ui| {
            for option in options.iter() {
                drop(ui.selectable_value(selected, option.clone(), option));
            }
        }));
    }
    let item_type = if let Some(FieldType::List(item_type)) = field_type { Some(&**item_type) } else { None };
    match value {
        Value::Flag(flag) => drop(ui.checkbox(flag, "")),
        // `DragValue` converts through `f64`, which would round large integers.
        Value::Int(integer) => {
            *integer = edit_buffered_text(ui, integer.to_string(), f32::INFINITY)
                .and_then(|text| text.trim().parse().ok())
                .unwrap_or(*integer)
        }
        Value::Number(float) => drop(ui.add(DragValue::new(float).speed(0.05).clamp_existing_to_range(false))),
        Value::Text(text) | Value::Choice { value: text, .. } => {
            drop(ui.add(TextEdit::multiline(text).desired_rows(1).desired_width(f32::INFINITY)))
        }
        Value::Color(rgba) => drop(ui.horizontal(|ui| edit_color(ui, rgba))),
        Value::Point(point) => {
            drop(ui.horizontal(|ui| [&mut point.x, &mut point.y].map(|coordinate| edit_number(ui, coordinate, OFFSET))))
        }
        Value::File(file) => {
            let mut edited_path = Some(file.clone());
            edit_path(ui, document_path, &mut edited_path, FileDialogMode::OpenFile);
            *file = edited_path.unwrap_or_else(|| file.clone());
        }
        Value::Link { map, object } => {
            ui.add(TextEdit::singleline(object).hint_text(t!("form.id").into_owned()).desired_width(f32::INFINITY))
                .accessible_name(t!("form.id"));
            ui.name_inputs(t!("action.map"), |ui| edit_path(ui, document_path, map, FileDialogMode::OpenFile));
        }
        Value::List(values) => {
            let (list_id, mut index) = (ui.unique_id(), 0_usize);
            values.retain_mut(|value| {
                let target = FocusTarget::new((list_id, index));
                index += 1;
                let add_row = |ui: &mut Ui| {
                    let is_kept = !show_icon_button(ui, Icon::X, &t!("field.remove_item")).clicked();
                    target.show(ui, |ui| ui.vertical(|ui| self::edit_value(ui, document_path, value, item_type)));
                    is_kept
                };
                ui.horizontal(|ui| show_right_to_left(ui, add_row)).inner
            });
            let new_item = match item_type {
                Some(item_type) => ui
                    .button(t!("field.add_item"))
                    .clicked()
                    .then(|| item_type.default_value("", &Object::default(), document_path)),
                None => show_add_menu(ui, &t!("field.add_item"), document_path).map(|(_, value)| value),
            };
            if let Some(new_item) = new_item {
                FocusTarget::new((list_id, values.len())).request_focus(ui.ctx());
                values.push(new_item);
            }
        }
        Value::Record { fields: members, .. } => edit_fields(ui, document_path, members),
    }
}
