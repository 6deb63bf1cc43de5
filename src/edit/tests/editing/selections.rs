//! Selections, the clipboard, and random and rule-based painting.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::edit::StatusMessage;
use crate::edit::test_support::{FLOWER, GRASS, OAK, TestSession};
use crate::edit::tools::{Placement, PressKind, ScatterOptions};
use crate::edit::{Action, Command, MapEdit};
use crate::model::{Condition, Document, Layer, MatchTarget, Object, Rule, RuleOutput, TileId, TileRef, Tileset};

/// Creates a map with two disconnected regions of flower tiles.
fn create_two_region_session() -> TestSession {
    let mut session = TestSession::with_empty_map(6, 3);
    session.select_brush(FLOWER, FLOWER);
    session.drag_pointer((0, 0), (1, 0));
    session.click_cell((0, 1));
    session.click_cell((4, 2));
    session
}

fn paint_selection_and_undo(session: &mut TestSession) -> Vec<String> {
    session.select_brush(GRASS, GRASS);
    session.run_command(Command::RectangleTool);
    session.drag_pointer((0, 0), (5, 2));
    let rows = session.format_layer();
    session.run_command(Command::Undo);
    rows
}

#[test]
fn selection_modes_and_modifiers_combine_regions() {
    let mut session = create_two_region_session();
    session.run_command(Command::WandTool);
    session.click_cell((0, 0));
    assert_eq!(paint_selection_and_undo(&mut session), ["00....", "0.....", "....5."]);
    session.run_command(Command::SameTileTool);
    session.click_cell((0, 0));
    session.run_command(Command::SelectTool);
    session.drag_with_button(PressKind::Shift, (3, 0), (5, 1));
    session.drag_with_button(PressKind::Ctrl, (1, 0), (4, 0));
    assert_eq!(paint_selection_and_undo(&mut session), ["05...0", "0..000", "....0."]);
}

#[test]
fn selection_moves_and_pastes_to_other_layer() {
    let mut session = create_two_region_session();
    session.run_command(Command::SelectTool);
    session.drag_pointer((0, 0), (1, 1));
    session.drag_pointer((0, 0), (3, 1));
    assert_eq!(session.format_layer(), ["......", "...55.", "...55."], "its empty cell leaves the map as it is");
    session.run_command(Command::Cut);
    session.dispatch_action(Action::SelectLayer(2));
    session.run_command(Command::Paste);
    session.click_cell((1, 1));
    assert_eq!(session.format_layer(), ["55....", "55....", "......"]);
}

#[test]
fn all_layer_paste_includes_objects_and_characters() {
    let mut session = TestSession::open_village();
    let (village, character_count) = (session.resolve_path("village.map.ron"), session.active_map().characters.len());
    session.run_command(Command::SelectTool);
    session.run_command(Command::ToggleAllLayers);
    session.drag_pointer((13, 2), (20, 15));
    session.run_command(Command::Copy);
    session.run_command(Command::Paste);
    session.click_cell((27, 14));
    assert!(session.active_map().characters.len() > character_count);
    let ids: Vec<_> = session.active_map().objects().map(|(_, object)| &object.id).collect();
    assert!(ids.iter().any(|id| *id == "inn-door 2") && ids.iter().collect::<BTreeSet<_>>().len() == ids.len());
    session.run_command(Command::Undo);

    session.dispatch_action(Action::Open(session.resolve_path("house.map.ron")));
    session.click_cell((4, 7));
    assert!(session.active_map().find_object("inn-door").is_none(), "nothing is pasted until it is asked for");
    session.run_command(Command::Paste);
    session.click_cell((4, 7));
    assert_eq!(session.active_map().find_object("inn-door").unwrap().1.at.to_tuple(), (64.0, 80.0));
    assert!(
        session.active_map().characters.iter().any(|character| character.name == "elder")
            && session.active_map().tilesets.contains_key("village")
    );
    assert!(!session.editor.session.documents.store.is_unsaved(&village));
}

#[test]
fn ellipse_tool_paints_inscribed_ellipse() {
    let mut session = TestSession::with_empty_map(7, 5);
    session.select_brush(FLOWER, FLOWER);
    session.run_command(Command::EllipseTool);
    session.drag_pointer((6, 4), (0, 0));
    assert_eq!(session.format_layer(), [".55555.", "5555555", "5555555", "5555555", ".55555."]);
}

#[test]
fn random_fill_matches_weights_and_preview() {
    let mut session = TestSession::with_empty_map(60, 60);
    let path = session.resolve_path("village.tileset.ron");
    let mut tileset = Tileset::clone(session.editor.assets().tileset(&path).unwrap());
    for (column, weight) in [(0, 9), (2, 0)] {
        tileset.update_tile(TileId::new(column, 0), |tile| tile.weight = weight);
    }
    session.dispatch_action(Action::ReplaceDocument {
        path,
        label: "step.tile",
        document: Document::Tileset(Arc::new(tileset)),
    });
    session.select_brush((0, 0), (2, 0));
    for command in [Command::FillTool, Command::ToggleRandomMode] {
        session.run_command(command);
    }
    session.move_pointer((3, 3));
    let preview = session.render_canvas();
    session.click_cell((3, 3));
    let counts = ['0', '1', '2'].map(|column| session.format_layer().concat().matches(column).count());
    assert!((290..430).contains(&counts[1]) && counts[0] + counts[1] == 3600, "{counts:?}");
    assert!(session.render_map(&session.resolve_path("new.map.ron")) == preview);
}

#[test]
fn scatter_avoids_occupied_and_impassable_cells() {
    let mut session = TestSession::with_empty_map(30, 12);
    session.select_brush((0, 7), (0, 7));
    session.run_command(Command::RectangleTool);
    session.drag_pointer((10, 0), (14, 11));
    session.select_brush(OAK, (13, 9));
    session.run_command(Command::ScatterTool);
    session.dispatch_action(Action::SetScatterOptions(ScatterOptions { radius: 4, density: 100 }));
    for y in 3..6 {
        session.drag_pointer((0, y), (29, y));
    }
    let (map, selection) = session.editor.active_map().unwrap();
    let tileset = session.editor.assets().tileset(&session.resolve_path("village.tileset.ron")).unwrap();
    let width = |cell| tileset.tile(map.tile_table.get(cell).unwrap().tile).size.width;
    let occupied_cells: Vec<_> = map.layers[selection.layer]
        .cells()
        .unwrap()
        .iter_non_empty()
        .flat_map(|(position, cell)| (position.x..position.x + width(cell)).map(move |x| (x, position.y)))
        .collect();
    assert!(occupied_cells.len() > 100 && occupied_cells.iter().collect::<BTreeSet<_>>().len() == occupied_cells.len());
    assert!(occupied_cells.iter().all(|(x, _)| (0..10).contains(x) || (15..30).contains(x)));
}

#[test]
fn auto_layer_updates_during_painting_and_is_read_only() {
    let mut session = TestSession::with_empty_map(3, 3);
    let make_tile_ref = |column| TileRef::new(session.resolve_path("village.tileset.ron"), TileId::new(column, 0));
    let (above, result) = (make_tile_ref(0), make_tile_ref(5));
    session.dispatch_action(Action::EditMap(MapEdit::SetRuleSource { layer: 2, source: Some(0) }));
    let mut rule =
        Rule { results: vec![RuleOutput { tile_ref: Some(result), weight: 1 }], ..session.active_map().create_rule() };
    (rule.pattern[1][2], rule.pattern[2][2]) = (Condition::Is(MatchTarget::Tile(above)), Condition::Empty);
    let mut layer = session.active_map().layers[2].clone();
    Arc::make_mut(layer.rules.as_mut().unwrap()).list.push(rule);
    session.dispatch_action(Action::EditMap(MapEdit::SetLayer(2, layer)));
    session.select_brush(GRASS, GRASS);
    session.move_pointer((1, 0));
    assert_eq!(
        session.editor.session.preview.scene.as_ref().unwrap().map().layers[2]
            .cells()
            .unwrap()
            .iter_non_empty()
            .count(),
        1,
        "in the preview too"
    );
    session.drag_pointer((1, 0), (1, 1));
    session.dispatch_action(Action::SelectLayer(2));
    session.click_cell((0, 0));
    assert_eq!(
        (
            session.format_layer(),
            matches!(session.editor.notifications.status_message, Some(StatusMessage::LayerGenerated { .. }))
        ),
        (["...", "...", ".5."].map(String::from).to_vec(), true)
    );
}

#[test]
fn terrain_rendering_is_independent_of_paint_order() {
    let images = [[0, 1, 2, 3], [3, 0, 2, 1]].map(|order| {
        let mut session = TestSession::with_empty_map(5, 5);
        session.run_command(Command::TerrainTool);
        for step in order {
            session.click_cell([(1, 1), (2, 1), (2, 2), (1, 2)][step]);
        }
        session.render_map(&session.resolve_path("new.map.ron"))
    });
    assert!(images[0] == images[1] && images[0].get((32, 32).into()).unwrap().alpha() == 255);
}

#[test]
fn area_and_route_objects_are_created_and_resized_by_drag() {
    let mut session = TestSession::with_empty_map(9, 9);
    let make_placement_action = |shape| {
        Action::StartPlacement(Placement::Object(Box::new(crate::model::Object {
            kind: "x".into(),
            shape,
            ..Default::default()
        })))
    };
    session.dispatch_action(make_placement_action(crate::model::Shape::Rectangle));
    session.drag_pointer((1, 1), (3, 2));
    assert_eq!(session.editor.session.selected_object().unwrap().size.to_tuple(), (48.0, 32.0));
    session.dispatch_action(make_placement_action(crate::model::Shape::Route(vec![Default::default(); 2])));
    session.drag_pointer((5, 1), (5, 4));
    session.drag_with_button(PressKind::Ctrl, (7, 4), (7, 4));
    session.drag_pointer((5, 4), (5, 6));
    let vertices: Vec<_> =
        session.editor.session.selected_object().unwrap().outline().iter().map(|vertex| vertex.to_tuple()).collect();
    assert_eq!(vertices, [(88.0, 24.0), (88.0, 104.0), (120.0, 72.0)]);
}

#[test]
fn pinned_terrain_ignores_new_neighbors() {
    let mut session = TestSession::with_empty_map(4, 3);
    let render_first_cell = |session: &TestSession| {
        let image = session.render_map(&session.resolve_path("new.map.ron"));
        crate::bitmap::Bitmap::from_fn((16, 16).into(), |position| image.get(position + euclid::vec2(16, 16)))
    };
    session.run_command(Command::TerrainTool);
    session.click_cell((1, 1));
    let isolated_image = render_first_cell(&session);
    session.run_command(Command::PinTerrain);
    session.click_cell((2, 1));
    assert!(render_first_cell(&session) == isolated_image);
    session.move_pointer((1, 1));
    session.run_command(Command::PinTerrain);
    assert!(render_first_cell(&session) != isolated_image);
}

#[test]
fn clipboard_references_update_after_tileset_rename() {
    let mut session = create_two_region_session();
    let (from, to) = (session.resolve_path("village.tileset.ron"), session.resolve_path("outside.tileset.ron"));
    for command in [Command::SelectAll, Command::Copy, Command::Save] {
        session.run_command(command);
    }
    session.dispatch_action(Action::MoveFile { from: from.clone(), to: to.clone() });
    session.run_command(Command::Paste);
    session.click_cell((4, 1));
    let uses_tileset = |path| session.active_map().tilesets.values().any(|existing| existing == path);
    assert_eq!((session.format_layer()[0].as_str(), uses_tileset(&from), uses_tileset(&to)), ("555...", false, true));
}

/// Creates a map that contains `object`, with its layer selected.
fn create_session_with_object(object: Object) -> TestSession {
    let mut session = TestSession::with_empty_map(9, 9);
    session.dispatch_action(Action::StartPlacement(Placement::Object(Box::new(object))));
    session.click_cell((1, 1));
    session
}

#[test]
fn selection_drag_on_hidden_layer_preserves_objects() {
    let mut session = create_session_with_object(Object::default());
    let layer = session.editor.active_map().unwrap().1.layer;
    session.dispatch_action(Action::EditMap(MapEdit::SetLayer(
        layer,
        Layer { hidden: true, ..session.active_map().layers[layer].clone() },
    )));
    session.run_command(Command::SelectTool);
    session.drag_pointer((0, 0), (2, 2));
    session.drag_pointer((1, 1), (4, 4));
    session.run_command(Command::Delete);
    assert_eq!(session.active_map().objects().count(), 1);
    assert!(matches!(session.editor.notifications.status_message, Some(StatusMessage::LayerHidden { .. })));
}

#[test]
fn pasted_player_becomes_npc() {
    let mut session = TestSession::open_village();
    let (position, count) =
        (session.active_map().player().unwrap().at.to_tuple(), session.active_map().characters.len());
    for command in [Command::ToggleAllLayers, Command::SelectTool] {
        session.run_command(command);
    }
    session.drag_pointer(position, (position.0 + 1, position.1));
    for command in [Command::Copy, Command::Paste] {
        session.run_command(command);
    }
    session.click_cell((2, 2));
    let behaviors: Vec<_> =
        session.active_map().characters[count..].iter().map(|character| character.behavior.clone()).collect();
    assert_eq!(behaviors, [crate::model::Behavior::Stand]);
}

#[test]
fn new_vertex_of_rotated_route_is_at_pointer() {
    let shape = crate::model::Shape::Route(vec![Default::default(); 2]);
    let mut session = create_session_with_object(Object { shape, rotation: 90.0, ..Object::default() });
    session.drag_with_button(PressKind::Ctrl, (7, 4), (7, 4));
    assert_eq!(
        session.editor.session.selected_object().unwrap().outline()[2].round().to_i32(),
        session.cell_center((7, 4))
    );
}
