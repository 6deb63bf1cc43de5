//! Cutting, copying and pasting one object or character.

use std::collections::BTreeSet;

use crate::edit::test_support::TestSession;
use crate::edit::{Action, Command, EntityId};
use crate::model::{Behavior, Effect, Object};

fn select_door(session: &mut TestSession) -> Object {
    let is_door = |object: &&Object| object.actions.iter().any(|action| matches!(action.effect, Effect::Go { .. }));
    let door = session.active_map().objects().map(|(_, object)| object).find(is_door).unwrap().clone();
    session.dispatch_action(Action::SelectEntity(
        crate::edit::maps::doors::find_object_by_id(session.active_map(), &door.id).unwrap(),
    ));
    door
}

#[test]
fn pasted_objects_get_unique_ids_and_one_undo_step_each() {
    let mut session = TestSession::open_village();
    let (door, original_text) = (select_door(&mut session), session.serialize_document());
    session.run_command(Command::Copy);
    let mut copies = vec![door.clone()];
    for _ in 0..2 {
        session.run_command(Command::Paste);
        copies.push(session.editor.session.selected_object().unwrap().clone());
    }
    assert_eq!(copies.iter().map(|object| &object.id).collect::<BTreeSet<_>>().len(), 3);
    assert_eq!(copies.iter().map(|object| object.at.to_i32().to_tuple()).collect::<BTreeSet<_>>().len(), 3);
    assert_eq!(copies[2].actions, door.actions);
    for command in [Command::Undo; 2] {
        session.run_command(command);
    }
    assert_eq!(session.serialize_document(), original_text);
}

#[test]
fn cut_object_is_pasted_at_the_pointer_on_a_map_without_object_layers() {
    let mut session = TestSession::open_village();
    let door = select_door(&mut session);
    session.run_command(Command::Cut);
    assert!(session.active_map().find_object(&door.id).is_none());
    session.dispatch_action(Action::NewMap(
        session.resolve_path("new.map.ron"),
        session.editor.session.create_map_template(),
    ));
    session.move_pointer((2, 3));
    session.run_command(Command::Paste);
    let copy = session.editor.session.selected_object().unwrap();
    assert_eq!((&copy.id, &copy.actions), (&door.id, &door.actions));
    assert!(copy.bounds().contains(session.cell_center((2, 3)).to_f64()));
}

#[test]
fn pasted_character_gets_a_unique_name_and_is_not_a_second_player() {
    let mut session = TestSession::open_village();
    let index =
        session.active_map().characters.iter().position(|character| character.behavior == Behavior::Player).unwrap();
    let (player, character_count) =
        (session.active_map().characters[index].clone(), session.active_map().characters.len());
    session.dispatch_action(Action::SelectEntity(EntityId::Character(index)));
    session.run_command(Command::Copy);
    session.move_pointer((1, 1));
    session.run_command(Command::Paste);
    let copy = &session.active_map().characters[character_count];
    assert_ne!(copy.name, player.name);
    assert_eq!((copy.at, &copy.sheet, &copy.behavior), ((1, 1).into(), &player.sheet, &Behavior::Stand));
    session.run_command(Command::Delete);
    assert_eq!(session.active_map().characters.len(), character_count);
}
