//! Labeled form controls. None modifies its value without user input.

use std::ops::RangeInclusive;

use eframe::egui::{
    Align, CollapsingHeader, ComboBox, DragValue, Label, Layout, Response, RichText, Slider, SliderClamping, TextEdit,
    Ui, emath::Numeric, vec2,
};
use rust_i18n::t;

use crate::bitmap::Color;
use crate::model::{Opacity, Role};
use crate::ui::focus::FocusTarget;

/// The layer roles from front to back, with their translation keys.
pub const ROLE_OPTIONS: [(Role, &str); 4] = [
    (Role::Foreground, "role.foreground"),
    (Role::Upright, "role.upright"),
    (Role::Background, "role.background"),
    (Role::Ground, "role.ground"),
];

/// The minimum and maximum label width, in points. Within this range, a label takes a third of its row.
const LABEL_WIDTH_RANGE: (f32, f32) = (84.0, 150.0);

/// Shows a collapsible section. As in all functions of this module, `key` is the translation key of the label.
pub fn show_section(ui: &mut Ui, key: &str, is_open_by_default: bool, add_contents: impl FnOnce(&mut Ui)) {
    ui.add_space(2.0);
    CollapsingHeader::new(RichText::new(t!(key)).strong().size(14.0))
        .id_salt(key)
        .default_open(is_open_by_default)
        .show_unindented(ui, add_contents);
}

pub fn show_row<R>(ui: &mut Ui, key: &str, add_contents: impl FnOnce(&mut Ui) -> R) -> R {
    let name = t!(key);
    let add_row = |ui: &mut Ui| {
        let width = (ui.available_width() / 3.0).clamp(LABEL_WIDTH_RANGE.0, LABEL_WIDTH_RANGE.1).round();
        ui.allocate_ui_with_layout(
            vec2(width, ui.spacing().interact_size.y),
            Layout::left_to_right(Align::Center),
            |ui| {
                ui.set_min_width(width);
                ui.add(Label::new(RichText::new(&*name).weak()).wrap());
            },
        );
        ui.name_inputs(&*name, add_contents)
    };
    ui.push_id(key, |ui| ui.horizontal(add_row).inner).inner
}

pub fn edit_number<N: Numeric>(ui: &mut Ui, value: &mut N, range: RangeInclusive<i32>) -> Response {
    ui.add(DragValue::new(value).range(range).clamp_existing_to_range(false).speed(0.2).min_size(vec2(48.0, 22.0)))
}

/// Shows a row with x and y number fields, each limited to `range`.
pub fn edit_number_pair<N: Numeric>(ui: &mut Ui, key: &str, values: [&mut N; 2], range: RangeInclusive<i32>) {
    show_row(ui, key, |ui| {
        for (axis, value) in ["x", "y"].into_iter().zip(values) {
            ui.weak(axis);
            edit_number(ui, value, range.clone()).accessible_name(format!("{} {axis}", t!(key)));
        }
    });
}

pub fn edit_text(ui: &mut Ui, key: &str, value: &mut String) {
    show_row(ui, key, |ui| ui.add(TextEdit::singleline(value).desired_width(f32::INFINITY)));
}

/// Returns the id of the next field that [`edit_buffered_text`] adds.
pub fn next_buffered_text_id(ui: &Ui) -> eframe::egui::Id {
    ui.next_auto_id().with("spelled")
}

/// Shows a text field for a value that is formatted as `current`. Returns the new text in a frame in which it changed.
pub fn edit_buffered_text(ui: &mut Ui, current: String, width: f32) -> Option<String> {
    let id = next_buffered_text_id(ui);
    // Partial input may not round-trip through the value, so it is buffered while the field has focus.
    let buffer = ui.data(|data| data.get_temp(id)).filter(|_| ui.memory(|memory| memory.has_focus(id)));
    let mut text = buffer.unwrap_or(current);
    let changed = ui.add(TextEdit::singleline(&mut text).id(id).desired_width(width)).changed();
    ui.data_mut(|data| data.insert_temp(id, text.clone()));
    changed.then_some(text)
}

/// Shows a text field. Returns its text when it loses focus, unless that is empty or equals `current`.
pub fn edit_text_on_blur(ui: &mut Ui, current: &str, width: f32) -> Option<String> {
    let id = ui.next_auto_id().with(current);
    let mut buffer = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| current.to_owned());
    let response = ui.add(TextEdit::singleline(&mut buffer).id(id).desired_width(width));
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, buffer.clone()));
    }
    (response.lost_focus() && buffer != current && !buffer.is_empty()).then_some(buffer)
}

/// Shows a text field for a comma-separated list of names.
pub fn edit_name_list(ui: &mut Ui, key: &str, names: &mut Vec<String>) {
    if let Some(text) = show_row(ui, key, |ui| edit_buffered_text(ui, names.join(", "), f32::INFINITY)) {
        *names = text.split([',', '、']).map(str::trim).filter(|name| !name.is_empty()).map(String::from).collect();
    }
}

/// Shows a color picker button and a hex code field.
pub fn edit_color(ui: &mut Ui, value: &mut Color) {
    let mut rgb = [value.r, value.g, value.b];
    if ui.color_edit_button_srgb(&mut rgb).changed() {
        *value = Color::rgba(rgb[0], rgb[1], rgb[2], value.a);
    }
    let buffer = edit_buffered_text(ui, value.to_string(), 72.0);
    *value = buffer.and_then(|text| format!("#{}", text.trim().trim_start_matches('#')).parse().ok()).unwrap_or(*value);
}

pub fn edit_optional_color(ui: &mut Ui, key: &str, value: &mut Option<Color>, default_color: Color) {
    show_row(ui, key, |ui| {
        let mut is_set = value.is_some();
        let target = FocusTarget::new(ui.unique_id());
        let has_changed = ui.checkbox(&mut is_set, "").accessible_name(t!("form.use", name = t!(key))).changed();
        if has_changed {
            *value = is_set.then_some(default_color);
        }
        target.show_after_choice(ui, has_changed, |ui| {
            if let Some(color) = value {
                edit_color(ui, color);
            }
        });
    });
}

/// Shows a percentage slider for `fraction`, which ranges from 0 to 1.
pub fn edit_percentage(ui: &mut Ui, key: &str, fraction: &mut f32) {
    show_row(ui, key, |ui| {
        let mut percent = (*fraction * 100.0).round() as u8;
        ui.spacing_mut().slider_width = (ui.available_width() - 58.0).max(24.0);
        if ui.add(Slider::new(&mut percent, 0..=100).suffix("%").clamping(SliderClamping::Edits)).changed() {
            *fraction = f32::from(percent) / 100.0;
        }
    });
}

pub fn edit_opacity(ui: &mut Ui, value: &mut Opacity) {
    let mut fraction = f32::from(*value);
    edit_percentage(ui, "form.opacity", &mut fraction);
    *value = Opacity::try_from(fraction).unwrap_or(*value);
}

/// Shows a combo box of `options`, each with its translation key. `is_same` identifies the option that matches `value`.
pub fn show_combo_box<T: Clone>(
    ui: &mut Ui,
    value: &mut T,
    options: &[(T, &str)],
    width: f32,
    is_same: impl Fn(&T, &T) -> bool,
) {
    let selected_index = options.iter().position(|(option, _)| is_same(option, value));
    let text = selected_index.map_or_default(|index| t!(options[index].1));
    ComboBox::from_id_salt(ui.next_auto_id()).selected_text(text).width(width).truncate().show_ui(ui, |ui| {
        for (index, (option, key)) in options.iter().enumerate() {
            if ui.selectable_label(selected_index == Some(index), t!(*key)).clicked() && selected_index != Some(index) {
                *value = option.clone();
            }
        }
    });
}

/// Shows a row that selects an enum variant. A newly selected variant is cloned from `options`. Returns `true` if the
/// variant changed.
pub fn select_variant<T: Clone>(ui: &mut Ui, key: &str, value: &mut T, options: &[(T, &str)]) -> bool {
    let old_variant = std::mem::discriminant(value);
    show_row(ui, key, |ui| {
        show_combo_box(ui, value, options, ui.available_width(), |a, b| {
            std::mem::discriminant(a) == std::mem::discriminant(b)
        })
    });
    std::mem::discriminant(value) != old_variant
}
