//! Tests of each tool, driven by pointer events.

use crate::edit::StatusMessage;
use crate::edit::test_support::{FIR, FLOWER, GRASS, OAK, TestSession};
use crate::edit::tools::{Placement, PointerEvent, PressKind};
use crate::edit::{Action, Command, MapEdit};
use crate::model::{Facing, Layer, Role};

#[test]
fn click_paints_and_fast_drag_is_interpolated() {
    let mut session = TestSession::with_empty_map(6, 3);
    session.select_brush(FLOWER, FLOWER);
    session.press_pointer((0, 0), PressKind::Primary);
    session.dispatch_action(Action::Pointer(PointerEvent::Release));
    session.drag_pointer((0, 2), (9, 2));
    assert_eq!(session.format_layer(), ["5.....", "......", "555555"]);
    session.run_command(Command::Undo);
    assert_eq!(session.format_layer(), ["5.....", "......", "......"]);
}

#[test]
fn brush_repeats_without_overlap_and_shift_draws_line() {
    let mut session = TestSession::with_empty_map(7, 3);
    session.select_brush((1, 0), (3, 0));
    session.drag_pointer((1, 0), (5, 0));
    session.select_brush(GRASS, GRASS);
    session.click_cell((0, 2));
    session.drag_with_button(PressKind::Shift, (4, 2), (4, 2));
    assert_eq!(session.format_layer(), ["123123.", ".......", "00000.."]);
}

#[test]
fn hover_preview_matches_click_result() {
    let mut session = TestSession::open_village();
    let before = (session.serialize_document(), session.render_canvas());
    session.select_brush(OAK, OAK);
    session.move_pointer((17, 16));
    let preview = session.render_canvas();
    assert!(preview != before.1 && session.serialize_document() == before.0);
    session.click_cell((17, 16));
    assert!(session.render_map(&session.resolve_path("village.map.ron")) == preview);
}

#[test]
fn rectangle_fill_and_delete_affect_expected_cells() {
    let mut session = TestSession::with_empty_map(6, 4);
    session.select_brush(FLOWER, FLOWER);
    session.run_command(Command::RectangleTool);
    session.drag_pointer((3, 2), (2, 0));
    session.select_brush((1, 0), (2, 0));
    session.run_command(Command::FillTool);
    session.click_cell((0, 0));
    assert_eq!(session.format_layer(), ["125512", "125512", "125512", "121212"]);
    session.run_command(Command::SelectTool);
    session.drag_pointer((1, 1), (2, 9));
    session.run_command(Command::Delete);
    assert_eq!(session.format_layer(), ["125512", "1..512", "1..512", "1..212"]);
    session.run_command(Command::StampTool);
    session.select_brush(GRASS, GRASS);
    session.drag_pointer((0, 1), (5, 1));
    assert_eq!(session.format_layer()[1], "100512", "paint stays inside the selection");
    session.run_command(Command::SelectAll);
    session.run_command(Command::Delete);
    assert_eq!(session.format_layer().concat(), ".".repeat(24));
}

#[test]
fn fill_is_four_connected() {
    let mut session = TestSession::with_empty_map(3, 3);
    session.select_brush(FLOWER, FLOWER);
    session.drag_pointer((2, 0), (0, 2));
    session.select_brush(GRASS, GRASS);
    session.run_command(Command::FillTool);
    session.click_cell((0, 0));
    assert_eq!(session.format_layer(), ["005", "05.", "5.."]);
}

#[test]
fn tall_tile_is_picked_and_erased_from_upper_cells() {
    let mut session = TestSession::with_empty_map(5, 4);
    session.select_brush(OAK, OAK);
    let (_, selection) = session.editor.active_map().unwrap();
    assert_eq!(session.active_map().layers[selection.layer].role, Role::Upright, "a tree does not replace the ground");
    session.click_cell((2, 3));
    assert_eq!(session.format_layer()[3], ".0...");
    session.select_brush(FIR, FIR);
    session.drag_with_button(PressKind::Secondary, (2, 1), (2, 1));
    assert_eq!(session.editor.tools.brush.as_ref().unwrap().tile_refs().next().unwrap().tile.to_cell(), OAK.into());
    session.run_command(Command::EraseTool);
    session.click_cell((2, 1));
    assert_eq!(session.format_layer()[3], ".....");
}

#[test]
fn rotated_brush_paints_rotated_image() {
    let mut session = TestSession::with_empty_map(4, 4);
    session.select_brush((0, 12), (1, 13));
    session.run_command(Command::FlipHorizontal);
    session.run_command(Command::RectangleTool);
    session.drag_pointer((0, 0), (3, 3));
    let before = session.render_map(&session.resolve_path("new.map.ron"));
    session.run_command(Command::RotateRight);
    session.drag_pointer((0, 0), (3, 3));
    let expected = crate::bitmap::Bitmap::from_fn(before.size(), |position| {
        before.get((position.y, 63 - position.x).into()).unwrap()
    });
    assert!(session.render_map(&session.resolve_path("new.map.ron")) == expected);
}

#[test]
fn locked_or_hidden_layer_rejects_painting_with_message() {
    let mut session = TestSession::with_empty_map(2, 1);
    session.select_brush(GRASS, GRASS);
    for (locked, expected_message) in [
        (true, StatusMessage::LayerLocked { name: "grass".into() }),
        (false, StatusMessage::LayerHidden { name: "grass".into() }),
    ] {
        session.dispatch_action(Action::EditMap(MapEdit::SetLayer(
            0,
            Layer { locked, hidden: !locked, ..session.active_map().layers[0].clone() },
        )));
        for tool in [Command::StampTool, Command::FillTool, Command::RectangleTool, Command::EraseTool] {
            session.run_command(tool);
            session.click_cell((0, 0));
            assert_eq!(
                (session.format_layer()[0].as_str(), session.editor.notifications.status_message.clone().unwrap()),
                ("..", expected_message.clone())
            );
        }
    }
}

#[test]
fn character_supports_placement_depth_sorted_drag_rotation_and_deletion() {
    let mut session = TestSession::with_empty_map(5, 6);
    session.select_brush(OAK, OAK);
    session.click_cell((2, 3));
    session.dispatch_action(Action::Pointer(PointerEvent::Leave));
    let tree = session.render_canvas();
    session.dispatch_action(Action::StartPlacement(Placement::Character(session.resolve_path("elder.character.ron"))));
    session.click_cell((0, 5));
    session.press_pointer((0, 5), PressKind::Primary);
    let (crown, trunk) = (session.cell_center((2, 2)), session.cell_center((2, 3)) + euclid::vec2(0, 4));
    session.move_pointer((2, 2));
    assert_eq!(session.render_canvas().get(crown), tree.get(crown), "behind the tree");
    session.move_pointer((2, 4));
    assert_ne!(session.render_canvas().get(trunk), tree.get(trunk), "in front of it");
    session.dispatch_action(Action::Pointer(PointerEvent::Release));
    session.run_command(Command::RotateRight);
    let character = &session.active_map().characters[0];
    assert_eq!((character.name.as_str(), character.at.to_tuple(), character.facing), ("elder", (2, 4), Facing::Left));
    session.run_command(Command::Delete);
    assert!(session.active_map().characters.is_empty());
}

#[test]
fn deselect_and_undo_discard_active_drag() {
    let mut session = TestSession::with_empty_map(4, 1);
    session.select_brush(FLOWER, FLOWER);
    session.click_cell((3, 0));
    for command in [Command::Deselect, Command::Undo] {
        session.press_pointer((0, 0), PressKind::Primary);
        session.run_command(command);
        session.move_pointer((1, 0));
        session.dispatch_action(Action::Pointer(PointerEvent::Release));
        assert_eq!(session.format_layer(), ["...5"]);
    }
}

#[test]
fn raise_layer_steps_through_every_role() {
    let mut session = TestSession::with_empty_map(2, 2);
    let format_draw_order = |session: &TestSession| {
        session
            .active_map()
            .layer_indices_by_draw_order()
            .iter()
            .map(|&index| session.active_map().layers[index].name[..2].to_owned())
            .collect::<Vec<_>>()
            .join(" ")
    };
    let mut actual = Vec::new();
    while session.editor.can_run(Command::RaiseLayer) {
        session.run_command(Command::RaiseLayer);
        actual.push((
            session.active_map().layers[session.editor.active_map().unwrap().1.layer].role,
            format_draw_order(&session),
        ));
    }
    let expected = [
        (Role::Ground, "pa gr pl sc"),
        (Role::Background, "pa gr pl sc"),
        (Role::Background, "pa pl gr sc"),
        (Role::Upright, "pa pl gr sc"),
        (Role::Upright, "pa pl sc gr"),
        (Role::Foreground, "pa pl sc gr"),
    ];
    assert_eq!(actual, expected.map(|(role, format_draw_order)| (role, format_draw_order.to_owned())));
}
