//! Undo and redo.

use crate::edit::test_support::{GRASS, TestSession};
use crate::edit::tools::{Placement, PressKind};
use crate::edit::{Action, Command, MapEdit};
use crate::model::Layer;

#[test]
fn random_edits_undo_to_initial_text_and_redo_to_final_text() {
    use Command as C;
    let commands = [
        C::StampTool,
        C::TerrainTool,
        C::FillTool,
        C::RectangleTool,
        C::EraseTool,
        C::SelectTool,
        C::MoveTool,
        C::Delete,
        C::Deselect,
        C::SelectAll,
        C::EllipseTool,
        C::ScatterTool,
        C::WandTool,
        C::SameTileTool,
        C::Copy,
        C::Cut,
        C::Paste,
    ];
    let rare_commands = [
        C::FlipHorizontal,
        C::RotateRight,
        C::AddLayer,
        C::AddDataLayer,
        C::RaiseLayer,
        C::LowerLayer,
        C::RemoveLayer,
        C::Undo,
        C::Redo,
        C::ToggleRandomMode,
        C::ToggleAllLayers,
        C::LinkDoor,
    ];
    for seed in 0..4 {
        let (mut session, mut rng) = (TestSession::open_village(), fastrand::Rng::with_seed(seed));
        let initial_text = session.serialize_document();
        for _ in 0..150 {
            let mut random_cell = |columns, rows| (rng.i32(-2..columns), rng.i32(-2..rows));
            let (from, to, tile) = (random_cell(38, 28), random_cell(38, 28), random_cell(13, 20));
            match rng.u8(..10) {
                0 => session.select_brush((tile.0 + 2, tile.1 + 2), (tile.0 + 2 + seed as i32 % 2, tile.1 + 2)),
                1 | 2 => session.run_command(rng.choice(commands).unwrap()),
                3 => session.run_command(rng.choice(rare_commands).unwrap()),
                4 => {
                    session.dispatch_action(Action::SelectLayer(rng.usize(..session.active_map().layers.len().max(1))))
                }
                5 => session.dispatch_action(Action::StartPlacement(Placement::Character(
                    session.resolve_path("cat.character.ron"),
                ))),
                _ => session.drag_with_button(
                    rng.choice([
                        PressKind::Primary,
                        PressKind::Primary,
                        PressKind::Shift,
                        PressKind::Ctrl,
                        PressKind::Secondary,
                    ])
                    .unwrap(),
                    from,
                    to,
                ),
            }
        }
        let (final_text, mut step_count) = (session.serialize_document(), 0);
        assert_ne!(initial_text, final_text);
        while session.editor.can_run(C::Undo) {
            session.run_command(C::Undo);
            step_count += 1;
        }
        assert_eq!(session.serialize_document(), initial_text, "seed {seed}");
        assert!(session.editor.session.documents.store.unsaved_paths().is_empty());
        for _ in 0..step_count {
            session.run_command(C::Redo);
        }
        assert_eq!(session.serialize_document(), final_text, "seed {seed}");
    }
}

#[test]
fn consecutive_renames_merge_into_one_undo_step() {
    let mut session = TestSession::with_empty_map(2, 1);
    for name in ["s", "sa", "sand"] {
        session.dispatch_action(Action::EditMap(MapEdit::SetLayer(
            0,
            Layer { name: name.into(), ..session.active_map().layers[0].clone() },
        )));
    }
    session.select_brush(GRASS, GRASS);
    session.click_cell((0, 0));
    session.click_cell((0, 0));
    session.run_command(Command::Undo);
    assert_eq!((session.format_layer()[0].as_str(), session.active_map().layers[0].name.as_str()), ("..", "sand"));
    session.run_command(Command::Undo);
    assert_eq!(session.active_map().layers[0].name, "grass");
}

#[test]
fn undo_activates_affected_document() {
    let mut session = TestSession::open_village();
    session.run_command(Command::AddLayer);
    session.dispatch_action(Action::Open(session.resolve_path("forest.map.ron")));
    session.run_command(Command::Undo);
    assert_eq!(session.editor.active_document().unwrap().0.name(), "village.map.ron");
}
