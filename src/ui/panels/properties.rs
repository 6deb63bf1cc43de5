//! The properties panel, and its forms for the active layer and the map.

use eframe::egui::{ScrollArea, Ui};
use lucide_icons::Icon;
use rust_i18n::t;

use super::entity_properties::{show_character_properties, show_object_properties};
use crate::bitmap::Color;
use crate::edit::{Action, Command, EntityId, MapEdit};
use crate::model::limits::OFFSET;
use crate::model::{AssetPath, DataKind, Layer, LayerData, Map, Object, Wrap};
use crate::ui::focus::FocusTarget;
use crate::ui::forms::{
    self, ROLE_OPTIONS, edit_number, edit_number_pair, edit_opacity, edit_optional_color, edit_text, select_variant,
    show_row, show_section,
};
use crate::ui::widgets::{UiContext, show_list_row};

pub fn show_properties_panel(ui: &mut Ui, context: &mut UiContext<'_>) {
    let (Some((path, _)), Some((map, selection))) = (context.editor.active_document(), context.editor.active_map())
    else {
        return;
    };
    ui.add_space(4.0);
    ScrollArea::vertical().id_salt(("properties", selection.entity.is_some())).auto_shrink(false).show(ui, |ui| {
        match selection.entity {
            Some(EntityId::Character(index)) => show_section(ui, "properties.character", true, |ui| {
                show_character_properties(ui, context, path, map, index)
            }),
            Some(EntityId::Object { layer, index }) => show_section(ui, "properties.object", true, |ui| {
                show_object_properties(ui, context, path, map, (layer, index))
            }),
            None => {}
        }
        if selection.layer < map.layers.len() && selection.entity.is_none() {
            show_section(ui, "properties.layer", true, |ui| {
                show_layer_properties(ui, context, path, map, selection.layer)
            });
        }
        show_section(ui, "properties.map", false, |ui| show_map_properties(ui, context, path, map));
    });
}

fn show_layer_properties(ui: &mut Ui, context: &mut UiContext<'_>, path: &AssetPath, map: &Map, index: usize) {
    let original = &map.layers[index];
    let (mut layer, mut role): (Layer, _) = (original.clone(), original.role);
    edit_text(ui, "form.name", &mut layer.name);
    select_variant(
        ui,
        "form.role",
        &mut role,
        &ROLE_OPTIONS.into_iter().filter(|&(role, _)| original.supports_role(role)).collect::<Vec<_>>(),
    );
    edit_opacity(ui, &mut layer.opacity);
    show_row(ui, "form.level", |ui| edit_number(ui, &mut layer.level, 0..=255));
    edit_text(ui, "form.group", &mut layer.group);
    edit_optional_color(ui, "form.tint", &mut layer.tint, Color::WHITE);
    edit_number_pair(ui, "form.offset", [&mut layer.offset.x, &mut layer.offset.y], OFFSET);
    match &mut layer.data {
        LayerData::Image(image_layer) => {
            edit_number_pair(ui, "form.scroll", [&mut image_layer.scroll.0, &mut image_layer.scroll.1], -9999..=9999);
            edit_number_pair(ui, "form.parallax", [&mut layer.parallax.0.0, &mut layer.parallax.0.1], -99..=99);
            edit_wrap_mode(ui, "form.wrap_x", &mut image_layer.wrap.0);
            edit_wrap_mode(ui, "form.wrap_y", &mut image_layer.wrap.1);
        }
        LayerData::Data(kind, _) => {
            select_variant(
                ui,
                "form.kind",
                kind,
                &[(DataKind::Passage, "form.walls"), (DataKind::Regions, "form.regions")],
            );
        }
        LayerData::Tiles(_) => {
            drop(ui.checkbox(&mut layer.attach, t!("form.attach")).on_hover_text(t!("form.attach_tip")))
        }
        LayerData::Objects(_) => {}
    }
    forms::edit_fields(ui, path, &mut layer.fields);
    if original.cells().is_some() {
        show_section(ui, "rules.title", original.rules.is_some(), |ui| {
            forms::edit_rules(ui, context, map, index, &mut layer)
        });
    }
    if layer != *original {
        context.dispatch(Action::EditMap(MapEdit::SetLayer(index, layer)));
    } else if role != original.role {
        let above = map.layers.iter().rposition(|other| other.role == role);
        context.dispatch(Action::EditMap(MapEdit::MoveLayer { layer: index, role, above }));
    }
    let objects = original.objects();
    if !objects.is_empty() {
        ScrollArea::vertical().id_salt("objects").max_height(200.0).show_rows(ui, 22.0, objects.len(), |ui, rows| {
            for (object_index, Object { id, name, kind, .. }) in
                rows.map(|object_index| (object_index, &objects[object_index]))
            {
                if show_list_row(
                    ui,
                    Icon::Shapes,
                    &format!("{id}  {}", if name.is_empty() { kind } else { name }),
                    false,
                )
                .clicked()
                {
                    context.dispatch(Action::SelectEntity(EntityId::Object { layer: index, index: object_index }));
                }
            }
        });
    }
}

fn edit_wrap_mode(ui: &mut Ui, key: &str, wrap: &mut Wrap) {
    let modes = [
        (Wrap::Once, "wrap.once"),
        (Wrap::Repeat, "wrap.repeat"),
        (Wrap::Mirror, "wrap.mirror"),
        (Wrap::Clamp, "wrap.clamp"),
        (Wrap::Border(Color::rgb(0, 0, 0)), "wrap.border"),
    ];
    let has_changed = select_variant(ui, key, wrap, &modes);
    if let Wrap::Border(color) = wrap {
        FocusTarget::new(key).show_after_choice(ui, has_changed, |ui| {
            ui.push_id(key, |ui| show_row(ui, "field.color", |ui| forms::edit_color(ui, color)))
        });
    }
}

fn show_map_properties(ui: &mut Ui, context: &mut UiContext<'_>, path: &AssetPath, map: &Map) {
    let (mut fill, mut looping, mut music, mut fields) = (map.fill, map.looping, map.music.clone(), map.fields.clone());
    edit_optional_color(ui, "form.fill", &mut fill, Color::rgb(0, 0, 0));
    show_row(ui, "form.looping", |ui| [ui.checkbox(&mut looping.0, "x"), ui.checkbox(&mut looping.1, "y")]);
    context.show_command_button(ui, Command::Resize);
    forms::edit_file_path(ui, "form.music", path, &mut music);
    forms::edit_fields(ui, path, &mut fields);
    if (fill, looping, &music, &fields) != (map.fill, map.looping, &map.music, &map.fields) {
        context.dispatch(Action::EditMap(MapEdit::SetProperties { fill, looping, music, fields }));
    }
}
