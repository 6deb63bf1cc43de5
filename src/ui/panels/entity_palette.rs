//! The palette pages for placing characters and objects.

use eframe::egui::{ScrollArea, Ui};
use lucide_icons::Icon;
use rust_i18n::t;

use crate::edit::tools::Placement;
use crate::edit::{Action, Command};
use crate::model::{self, Effect, Object, ObjectTypeShape, Shape, Trigger};
use crate::ui::thumbnails;
use crate::ui::widgets::{UiContext, show_help_text, show_list_row};

pub fn show_characters(ui: &mut Ui, context: &mut UiContext<'_>) {
    let (editor, assets) = (context.editor, context.editor.assets());
    let mut sheets: Vec<_> = assets.documents.keys().filter(|path| assets.character(path).is_some()).collect();
    // Sorts by stem: by full path, "hero 2" would precede "hero".
    sheets.sort_by_cached_key(|path| path.stem());
    show_help_text(ui, &t!(if sheets.is_empty() { "palette.no_characters" } else { "palette.place" }));
    ScrollArea::vertical().id_salt("characters").auto_shrink(false).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            for path in sheets {
                let placement = Placement::Character(path.clone());
                let (name, is_selected) =
                    (t!("palette.place_one", name = path.stem()), editor.tools.placement.as_ref() == Some(&placement));
                if thumbnails::show_button(ui, assets, (path, None), &name, 68.0, is_selected).clicked() {
                    context.dispatch(Action::StartPlacement(placement));
                }
            }
        });
        context.show_command_button(ui, Command::NewCharacter);
    });
}

pub fn show_objects(ui: &mut Ui, context: &mut UiContext<'_>) {
    let create_object = |object_type: &str, actions| Object { kind: object_type.into(), actions, ..Object::default() };
    let create_touch_object = |object_type, effect| {
        create_object(object_type, vec![model::Action { when: Trigger::Touch, effect, ..Default::default() }])
    };
    let built_in = [
        (Icon::Signpost, "object.sign", create_object("sign", vec![model::Action::default()])),
        (
            Icon::DoorOpen,
            "object.door",
            create_touch_object("door", Effect::Go { map: None, object: String::new(), facing: None }),
        ),
        (Icon::Zap, "object.trigger", create_touch_object("trigger", Effect::Event(String::new()))),
        (Icon::ChevronsUp, "object.stairs", create_touch_object("stairs", Effect::Stairs(1))),
        (Icon::MapPin, "object.place", Object { shape: Shape::Point, ..create_object("place", Vec::new()) }),
        (
            Icon::Route,
            "object.route",
            Object { shape: Shape::Route(vec![Default::default(); 2]), ..create_object("route", Vec::new()) },
        ),
    ];
    let built_in =
        built_in.map(|(icon, key, object)| (icon, t!(key).into_owned(), Placement::Object(Box::new(object))));
    let custom =
        context.editor.session.object_types().into_iter().flat_map(|object_types| &object_types.0).map(|object_type| {
            let icon = match object_type.shape {
                ObjectTypeShape::Area => Icon::Square,
                ObjectTypeShape::Point => Icon::MapPin,
                ObjectTypeShape::Route => Icon::Route,
            };
            (icon, object_type.name.clone(), Placement::ObjectType(Box::new(object_type.clone())))
        });
    show_help_text(ui, &t!("palette.draw"));
    ScrollArea::vertical().id_salt("objects").auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for (icon, name, placement) in built_in.into_iter().chain(custom) {
            if show_list_row(ui, icon, &name, context.editor.tools.placement.as_ref() == Some(&placement)).clicked() {
                context.dispatch(Action::StartPlacement(placement));
            }
        }
        context.show_command_button(ui, Command::EditObjectTypes);
    });
}
