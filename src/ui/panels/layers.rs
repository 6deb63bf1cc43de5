//! The layers panel, grouped by role with the frontmost layer on top.

use std::collections::BTreeSet;

use eframe::egui::{Align, Id, Key, Layout, Response, RichText, ScrollArea, Sense, Stroke, TextEdit, Ui};
use lucide_icons::Icon;
use rust_i18n::t;

use crate::edit::{Action, Command, MapEdit, is_in_group};
use crate::model::{Layer, LayerData, Map, Role};
use crate::ui::forms::ROLE_OPTIONS;
use crate::ui::theme::ACCENT_COLOR;
use crate::ui::widgets::{
    UiContext, create_icon_text, show_heading, show_icon_button, show_list_row, show_right_to_left,
};

/// The index of the layer that is being dragged.
struct DraggedLayer(usize);

#[derive(Default)]
pub struct LayersPanel {
    renaming_index: Option<usize>,
    /// The names of the groups whose layers are not listed.
    collapsed_groups: BTreeSet<String>,
}

impl LayersPanel {
    pub fn show(&mut self, ui: &mut Ui, context: &mut UiContext<'_>) {
        let Some((map, selection)) = context.editor.active_map() else { return };
        show_heading(ui, &t!("layers.title"), |ui| {
            for (icon, command) in [
                (Icon::Trash2, Command::RemoveLayer),
                (Icon::ArrowDown, Command::LowerLayer),
                (Icon::ArrowUp, Command::RaiseLayer),
            ] {
                context.show_command_icon(ui, icon, command);
            }
            let add_button = show_icon_button(ui, Icon::Plus, &t!("layers.add"));
            eframe::egui::Popup::menu(&add_button).show(|ui| {
                for command in
                    [Command::AddLayer, Command::AddImageLayer, Command::AddObjectLayer, Command::AddDataLayer]
                {
                    context.show_command_button(ui, command);
                }
            });
        });
        ScrollArea::vertical().id_salt("layers").auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (role, title) in ROLE_OPTIONS {
                let layer_indices: Vec<_> =
                    (0..map.layers.len()).rev().filter(|&index| map.layers[index].role == role).collect();
                let header = ui.horizontal(|ui| {
                    ui.spacing_mut().interact_size.y = 16.0;
                    ui.label(RichText::new(t!(title)).small().weak());
                    ui.take_available_width();
                });
                let header = header.response.on_hover_text(t!(format!("{title}_tip")));
                handle_layer_drop(ui, context, &header, role, |_| layer_indices.first().copied());
                for (position, &index) in layer_indices.iter().enumerate() {
                    let group = &map.layers[index].group;
                    if !group.is_empty()
                        && position
                            .checked_sub(1)
                            .is_none_or(|previous| map.layers[layer_indices[previous]].group != *group)
                    {
                        ui.push_id(("group", index), |ui| {
                            ui.horizontal(|ui| {
                                show_right_to_left(ui, |ui| self.show_group_row(ui, context, map, group))
                            })
                        });
                    }
                    if self.collapsed_groups.contains(group) {
                        continue;
                    }
                    let row = ui.push_id(index, |ui| {
                        ui.horizontal(|ui| {
                            show_right_to_left(ui, |ui| {
                                self.show_layer_row(ui, context, map, index, index == selection.layer)
                            })
                        })
                    });
                    handle_layer_drop(ui, context, &row.response, role, |is_upper_half| {
                        if is_upper_half { Some(index) } else { layer_indices.get(position + 1).copied() }
                    });
                }
            }
        });
    }

    fn show_group_row(&mut self, ui: &mut Ui, context: &mut UiContext<'_>, map: &Map, name: &str) {
        let all_layers_match =
            |predicate: fn(&Layer) -> bool| map.layers.iter().filter(|layer| is_in_group(layer, name)).all(predicate);
        let (hidden, locked) = show_layer_toggles(
            ui,
            name,
            all_layers_match(|layer| layer.hidden),
            all_layers_match(|layer| layer.locked),
        );
        context.actions.extend(
            hidden.or(locked).map(|_| Action::EditMap(MapEdit::SetGroup { name: name.to_owned(), hidden, locked })),
        );
        let icon = if self.collapsed_groups.contains(name) { Icon::Folder } else { Icon::FolderOpen };
        if ui.vertical(|ui| show_list_row(ui, icon, name, false)).inner.clicked() && !self.collapsed_groups.remove(name)
        {
            self.collapsed_groups.insert(name.to_owned());
        }
    }

    fn show_layer_row(&mut self, ui: &mut Ui, context: &mut UiContext<'_>, map: &Map, index: usize, is_current: bool) {
        let original = &map.layers[index];
        let mut set_layer = |layer: Layer| context.dispatch(Action::EditMap(MapEdit::SetLayer(index, layer)));
        let (hidden, locked) = show_layer_toggles(ui, &original.name, original.hidden, original.locked);
        if hidden.or(locked).is_some() {
            set_layer(Layer {
                hidden: hidden.unwrap_or(original.hidden),
                locked: locked.unwrap_or(original.locked),
                ..original.clone()
            });
        }
        let field_id = Id::unique("layer name");
        if self.renaming_index == Some(index) {
            let mut name = original.name.clone();
            let response = ui
                .add(TextEdit::singleline(&mut name).id(field_id).desired_width(f32::INFINITY))
                .accessible_name(t!("layers.rename"));
            self.renaming_index = self
                .renaming_index
                .filter(|_| response.has_focus() && !ui.input(|input| input.key_pressed(Key::Enter)));
            return if response.changed() {
                set_layer(Layer { name, ..original.clone() })
            };
        }
        let icon = match original.data {
            LayerData::Tiles(_) if original.rules.is_some() => Icon::Sparkles,
            LayerData::Tiles(_) => Icon::Grid2X2,
            LayerData::Data(..) => Icon::Hash,
            LayerData::Image(_) => Icon::Image,
            LayerData::Objects(_) => Icon::Shapes,
        };
        let response = ui
            .with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add_space(if original.group.is_empty() { 0.0 } else { 12.0 });
                show_list_row(ui, icon, &original.name, is_current)
            })
            .inner
            .interact(Sense::drag());
        response.dnd_set_drag_payload(DraggedLayer(index));
        if response.double_clicked() {
            self.renaming_index = Some(index);
            ui.memory_mut(|memory| memory.request_focus(field_id));
        } else if response.clicked() {
            context.dispatch(Action::SelectLayer(index));
        }
    }
}

/// Shows the lock and visibility toggles. Returns the new `(hidden, locked)` values, each `None` unless it was clicked.
fn show_layer_toggles(ui: &mut Ui, name: &str, hidden: bool, locked: bool) -> (Option<bool>, Option<bool>) {
    let mut show_toggle = |is_on: bool, off, on| {
        let (icon, key): (Icon, &str) = if is_on { on } else { off };
        let (name, icon_text) = (
            t!(key, name = name),
            if is_on {
                create_icon_text(icon).color(ui.visuals().warn_fg_color)
            } else {
                create_icon_text(icon).weak()
            },
        );
        ui.add(eframe::egui::Button::selectable(false, icon_text.size(13.0)))
            .accessible_name(&*name)
            .on_hover_text(name)
            .clicked()
            .then_some(!is_on)
    };
    let locked = show_toggle(locked, (Icon::LockOpen, "layers.lock"), (Icon::Lock, "layers.unlock"));
    (show_toggle(hidden, (Icon::Eye, "layers.hide"), (Icon::EyeOff, "layers.show")), locked)
}

/// Handles a layer dropped on `row`. `get_layer_below(is_upper_half)` returns the index of the layer to insert it
/// above.
fn handle_layer_drop(
    ui: &Ui,
    context: &mut UiContext<'_>,
    row: &Response,
    role: Role,
    get_layer_below: impl Fn(bool) -> Option<usize>,
) {
    let (Some(dragged), Some(pointer)) = (row.dnd_hover_payload::<DraggedLayer>(), ui.ctx().pointer_latest_pos())
    else {
        return;
    };
    let is_upper_half = pointer.y < row.rect.center().y;
    let line_y =
        if get_layer_below(is_upper_half) == get_layer_below(false) { row.rect.bottom() } else { row.rect.top() };
    ui.painter().hline(row.rect.x_range(), line_y, Stroke::new(2.0, ACCENT_COLOR));
    if row.dnd_release_payload::<DraggedLayer>().is_some() {
        context.dispatch(Action::EditMap(MapEdit::MoveLayer {
            layer: dragged.0,
            role,
            above: get_layer_below(is_upper_half),
        }));
    }
}
