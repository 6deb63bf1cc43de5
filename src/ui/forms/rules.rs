//! The visual editor for auto-layer rules.

use std::sync::Arc;

use eframe::egui::{Align2, Button, ComboBox, FontId, Frame, Grid, Response, Ui, Vec2};
use lucide_icons::Icon;
use rust_i18n::t;

use super::controls::{edit_number, edit_percentage, show_row};
use super::list_edit::ListEdit;
use crate::edit::{Action, Editor, MapEdit};
use crate::model::{Condition, Layer, Map, MatchTarget, Rule, RuleOutput};
use crate::ui::theme::BLOCKED_COLOR;
use crate::ui::thumbnails;
use crate::ui::widgets::{UiContext, show_help_text, show_icon_button, show_right_to_left};

const CELL_SIZE: f32 = 28.0;

/// Shows the rule editor for `layer`, which is an editable copy of the layer at `index` in `map`.
pub fn edit_rules(ui: &mut Ui, context: &mut UiContext<'_>, map: &Map, index: usize, layer: &mut Layer) {
    let (editor, current_source) = (context.editor, map.find_rule_source(index));
    let format_source_name = |source: Option<usize>| {
        source.map_or_else(|| t!("rules.by_hand").into_owned(), |source| map.layers[source].name.clone())
    };
    show_row(ui, "rules.source", |ui| {
        ComboBox::from_id_salt("source")
            .selected_text(format_source_name(current_source))
            .width(ui.available_width())
            .truncate()
            .show_ui(ui, |ui| {
                let sources = (0..map.layers.len())
                    .filter(|&other_index| other_index != index && map.layers[other_index].grid().is_some());
                let clicked = [None].into_iter().chain(sources.map(Some)).filter(|&source| {
                    ui.selectable_label(source == current_source, format_source_name(source)).clicked()
                });
                context
                    .actions
                    .extend(clicked.map(|source| Action::EditMap(MapEdit::SetRuleSource { layer: index, source })));
            });
    });
    let Some(rules) = &mut layer.rules else { return show_help_text(ui, &t!("rules.about")) };
    let selected_target = match current_source.is_some_and(|source| map.layers[source].cells().is_none()) {
        true => Some(MatchTarget::Number(editor.tools.data_value.max(1))),
        false => editor.tools.first_brush_tile().cloned().map(MatchTarget::Tile),
    };
    let (mut rule_list, mut list_edit) = (rules.list.clone(), ListEdit::default());
    for (rule_index, rule) in rule_list.iter_mut().enumerate() {
        let seed = rule.seed;
        let add_contents = |ui: &mut Ui| {
            let cell_range = ui.horizontal(|ui| {
                let id = ui.unique_id().with("is large");
                let mut is_large = rule.pattern_size() == 5 || ui.data(|data| data.get_temp(id)) == Some(true);
                if ui
                    .add_enabled(rule.pattern_size() == 3, eframe::egui::Checkbox::new(&mut is_large, "5 × 5"))
                    .changed()
                {
                    ui.data_mut(|data| data.insert_temp(id, is_large));
                }
                show_right_to_left(ui, |ui| list_edit.show_buttons(ui, rule_index, "rules.remove"));
                if is_large { 0..5 } else { 1..4 }
            });
            edit_pattern(ui, editor, rule, cell_range.inner, selected_target.as_ref());
            edit_outputs(ui, editor, rule);
        };
        ui.push_id(("rule", seed), |ui| Frame::group(ui.style()).inner_margin(4).show(ui, add_contents));
    }
    list_edit.apply_to_list(&mut rule_list);
    rule_list.extend(ui.button(t!("rules.add")).clicked().then(|| map.create_rule()));
    show_help_text(ui, &t!("rules.tip"));
    if rule_list != rules.list {
        Arc::make_mut(rules).list = rule_list;
    }
}

fn edit_pattern(
    ui: &mut Ui,
    editor: &Editor,
    rule: &mut Rule,
    cells: std::ops::Range<usize>,
    selected_target: Option<&MatchTarget>,
) {
    Grid::new("pattern").spacing(Vec2::splat(2.0)).min_col_width(CELL_SIZE).show(ui, |ui| {
        for y in cells.clone() {
            for x in cells.clone() {
                let condition = &mut rule.pattern[y][x];
                let response = show_condition_button(ui, editor, condition, (x as i32 - 2, y as i32 - 2));
                match (&*condition, selected_target) {
                    _ if response.secondary_clicked() => *condition = Condition::Anything,
                    _ if !response.clicked() => {}
                    (Condition::Is(current_target), new_target)
                        if new_target.is_none_or(|new_target| new_target == current_target) =>
                    {
                        *condition = Condition::IsNot(current_target.clone())
                    }
                    (Condition::Anything | Condition::Is(_), Some(new_target)) => {
                        *condition = Condition::Is(new_target.clone())
                    }
                    (Condition::Filled, _) => *condition = Condition::Empty,
                    (Condition::Empty, _) => *condition = Condition::Anything,
                    _ => *condition = Condition::Filled,
                }
            }
            ui.end_row();
        }
    });
}

fn show_condition_button(ui: &mut Ui, editor: &Editor, condition: &Condition, (x, y): (i32, i32)) -> Response {
    let (key, symbol) = match condition {
        Condition::Anything => ("rules.anything", String::new()),
        Condition::Empty => ("rules.empty", Icon::CircleDashed.unicode().into()),
        Condition::Filled => ("rules.filled", Icon::Asterisk.unicode().into()),
        Condition::Is(target) | Condition::IsNot(target) => {
            let number = if let MatchTarget::Number(number) = target { number.to_string() } else { String::new() };
            (if matches!(condition, Condition::Is(_)) { "rules.is" } else { "rules.is_not" }, number)
        }
    };
    let (name, is_center) = (format!("{x}, {y}: {}", t!(key)), (x, y) == (0, 0));
    let response = match condition {
        Condition::Is(MatchTarget::Tile(tile_ref)) | Condition::IsNot(MatchTarget::Tile(tile_ref)) => {
            thumbnails::show_button(
                ui,
                editor.assets(),
                (&tile_ref.tileset, Some(tile_ref.tile)),
                &name,
                CELL_SIZE,
                is_center,
            )
        }
        _ => ui
            .add_sized(Vec2::splat(CELL_SIZE), Button::new(symbol).small().selected(is_center))
            .accessible_name(&name)
            .on_hover_text(name),
    };
    if matches!(condition, Condition::IsNot(_)) {
        ui.painter().text(
            response.rect.center(),
            Align2::CENTER_CENTER,
            Icon::Ban.unicode(),
            FontId::proportional(24.0),
            BLOCKED_COLOR,
        );
    }
    response
}

fn edit_outputs(ui: &mut Ui, editor: &Editor, rule: &mut Rule) {
    edit_percentage(ui, "rules.chance", &mut rule.chance);
    rule.results.retain_mut(|RuleOutput { tile_ref, weight }| {
        let add_row = |ui: &mut Ui| {
            match tile_ref {
                Some(tile_ref) => drop(thumbnails::show_button(
                    ui,
                    editor.assets(),
                    (&tile_ref.tileset, Some(tile_ref.tile)),
                    &t!("rules.result"),
                    CELL_SIZE,
                    false,
                )),
                None => drop(ui.weak(t!("rules.nothing"))),
            }
            ui.weak(t!("workshop.weight"));
            edit_number(ui, weight, 0..=1000).accessible_name(t!("workshop.weight"));
            !show_icon_button(ui, Icon::X, &t!("field.remove_item")).clicked()
        };
        ui.horizontal(add_row).inner
    });
    if ui.add_enabled(editor.tools.brush.is_some(), Button::new(t!("rules.put"))).clicked() {
        let tile_refs = editor.tools.brush.iter().flat_map(|brush| brush.weighted_tiles(editor.assets()));
        rule.results.extend(
            tile_refs.take(64).map(|(tile_ref, weight)| RuleOutput { tile_ref: Some(tile_ref.clone()), weight }),
        );
    }
}
