//! Edits that run as background jobs, and the actions queued behind them.

use std::sync::Arc;

use crate::edit::StatusMessage;
use crate::edit::commands::outcome::ActionOutcome;
use crate::edit::test_support::{FLOWER, GRASS, TestSession, WaitForEditor};
use crate::edit::tools::{Brush, PointerEvent, PressKind};
use crate::edit::{Action, Command, EntityId, MapEdit};
use crate::geometry::{iter_points, rect_from_corners};
use crate::model::{Layer, Rule, RuleOutput, TileId, TileRef, TileRefKind};

impl TestSession {
    /// Makes every cell edit run as a job, whose result is applied only when the editor is polled or waits for jobs.
    fn with_forced_jobs(mut self) -> Self {
        (self.editor.jobs.max_sync_cost, self.editor.jobs.sync_timeout) = (0, None);
        self
    }

    /// Dispatches `actions` without waiting for jobs.
    fn enqueue_actions(&mut self, actions: impl IntoIterator<Item = Action>) {
        for action in actions {
            self.editor.dispatch_action(action);
        }
    }

    fn create_drag_actions(&self, press: PressKind, cells: &[(i32, i32)]) -> Vec<Action> {
        let moves = cells[1..].iter().map(|&cell| PointerEvent::Move(self.cell_center(cell)));
        let events = [PointerEvent::Press(self.cell_center(cells[0]), press)]
            .into_iter()
            .chain(moves)
            .chain([PointerEvent::Release]);
        events.map(Action::Pointer).collect()
    }
}

/// Creates a map with one flower tile, and starts a background fill of the other cells.
fn start_background_fill() -> TestSession {
    let mut session = TestSession::with_empty_map(3, 1);
    session.select_brush(FLOWER, FLOWER);
    session.click_cell((2, 0));
    session.select_brush(GRASS, GRASS);
    session.run_command(Command::FillTool);
    let mut session = session.with_forced_jobs();
    session.enqueue_actions(session.create_drag_actions(PressKind::Primary, &[(0, 0)]));
    assert!(
        session.editor.jobs.is_editing() && session.editor.jobs.current_job().is_some_and(|(_, can_cancel)| can_cancel)
    );
    assert_eq!(session.format_layer(), ["..5"]);
    session
}

#[test]
fn save_and_undo_queue_behind_running_edit() {
    let mut session = start_background_fill();
    session.enqueue_actions([Command::Save, Command::Undo].map(Action::RunCommand));
    session.editor.wait_until(|editor| editor.jobs.current_job().is_none());
    assert_eq!(session.format_layer(), ["..5"]);
    session.run_command(Command::Redo);
    assert_eq!(session.format_layer(), ["005"]);
    assert_eq!(std::fs::read_to_string(&*session.resolve_path("new.map.ron")).unwrap(), session.serialize_document());
}

#[test]
fn dispatch_returns_outcome_of_action() {
    let mut session = start_background_fill();
    assert_eq!(session.editor.dispatch_action(Action::RunCommand(Command::ToggleGrid)), ActionOutcome::Queued);
    session.editor.wait_for_jobs();
    let cases = [
        (Action::RunCommand(Command::ToggleGrid), ActionOutcome::Applied),
        (Action::RunCommand(Command::Redo), ActionOutcome::Rejected(StatusMessage::NoRedo)),
        (Action::SelectLayer(99), ActionOutcome::Rejected(StatusMessage::TargetMissing)),
        (Action::EditMap(MapEdit::RemoveLayer(99)), ActionOutcome::Rejected(StatusMessage::EditRejected)),
        (Action::NewMap(session.resolve_path("village.map.ron"), Default::default()), ActionOutcome::Failed),
        (Action::RunCommand(Command::Close), ActionOutcome::NeedsInput),
        (Action::RunCommand(Command::Save), ActionOutcome::Started),
    ];
    for (action, expected) in cases {
        assert_eq!(session.editor.dispatch_action(action), expected);
    }
    session.editor.wait_for_jobs();
}

#[test]
fn queued_edit_for_another_tab_shows_status_message() {
    let mut session = start_background_fill();
    session.enqueue_actions([
        Action::Activate(session.resolve_path("village.map.ron")),
        Action::EditMap(MapEdit::RemoveLayer(0)),
    ]);
    session.editor.wait_for_jobs();
    assert_eq!(session.editor.notifications.status_message, Some(StatusMessage::TargetMissing));
}

#[test]
fn cancel_discards_edit_and_queued_actions() {
    let mut session = start_background_fill();
    session.enqueue_actions([Action::RunCommand(Command::Undo), Action::CancelJob]);
    assert!(session.editor.jobs.current_job().is_none() && !session.editor.tools.is_dragging());
    session.editor.wait_for_jobs();
    assert_eq!(
        (session.format_layer(), session.editor.session.documents.history.list_labels().1),
        (vec!["..5".to_owned()], 1)
    );
    session.click_cell((0, 0));
    assert_eq!(session.format_layer(), ["005"]);
}

#[test]
fn quit_prompts_for_in_progress_edit() {
    let mut session = TestSession::open_village().with_forced_jobs();
    session.enqueue_actions([
        Action::EditMap(MapEdit::SetBounds(rect_from_corners((1, 1).into(), (9, 9).into()))),
        Action::RunCommand(Command::Quit),
    ]);
    assert!(!session.editor.should_exit);
    session.editor.wait_for_jobs();
    assert!(!session.editor.should_exit && session.editor.notifications.prompt.is_some());
}

#[test]
fn background_edit_is_autosaved() {
    let mut session = start_background_fill();
    session.editor.wait_for_jobs();
    let (state, text) = (session.temp_directory.path().join("state"), session.serialize_document());
    let rows = text.lines().find(|line| line.contains("0.0 ")).unwrap().to_owned();
    let contains_edit =
        |entry: walkdir::DirEntry| std::fs::read_to_string(entry.path()).is_ok_and(|contents| contents.contains(&rows));
    session.editor.wait_until(|_| walkdir::WalkDir::new(&state).into_iter().flatten().any(contains_edit));
}

#[test]
fn concurrent_load_is_applied_after_edit() {
    let mut session = TestSession::open_village().with_forced_jobs();
    let resize = Action::EditMap(MapEdit::SetBounds(rect_from_corners((0, 0).into(), (9, 9).into())));
    session.enqueue_actions([Action::Open(session.resolve_path("forest.map.ron")), resize]);
    session.editor.wait_until(|editor| editor.jobs.current_job().is_none());
    assert_eq!(session.editor.active_document().unwrap().0.name(), "forest.map.ron");
    let width = |name| session.editor.assets().map(&session.resolve_path(name)).unwrap().size.width;
    assert!(width("village.map.ron") == 10 && width("forest.map.ron") > 10);
}

#[test]
fn queued_actions_with_stale_targets_are_rejected() {
    let mut session = start_background_fill();
    session.enqueue_actions([
        Action::Activate(session.resolve_path("village.map.ron")),
        Action::EditMap(MapEdit::RemoveLayer(0)),
    ]);
    session.enqueue_actions(session.create_drag_actions(PressKind::Primary, &[(0, 0)]));
    session.editor.wait_for_jobs();
    assert_eq!(session.editor.session.documents.store.unsaved_paths(), [session.resolve_path("new.map.ron")]);
    let last = EntityId::Character(session.active_map().characters.len() - 1);
    session.enqueue_actions(
        [MapEdit::SetBounds(session.active_map().cell_bounds()), MapEdit::RemoveEntity(last)].map(Action::EditMap),
    );
    session.enqueue_actions([Action::SelectEntity(last), Action::RunCommand(Command::RotateRight)]);
    session.editor.wait_for_jobs();
    assert_eq!(session.editor.active_map().unwrap().1.entity, None);
}

#[test]
fn small_map_edits_run_synchronously() {
    let mut session = TestSession::with_empty_map(100, 100);
    session.editor.jobs.sync_timeout = None;
    session.select_brush(GRASS, GRASS);
    session.enqueue_actions(
        [Action::RunCommand(Command::FillTool)]
            .into_iter()
            .chain(session.create_drag_actions(PressKind::Primary, &[(0, 0)])),
    );
    session.enqueue_actions([Action::EditMap(MapEdit::SetBounds(rect_from_corners((1, 1).into(), (2, 1).into())))]);
    assert_eq!(session.format_layer(), ["00"]);
}

/// Opens the village map and adds auto-layer rules whose source is layer 1.
fn open_village_with_rules() -> TestSession {
    let mut session = TestSession::open_village();
    session.dispatch_action(Action::EditMap(MapEdit::SetRuleSource { layer: 2, source: Some(1) }));
    session
}

fn generate_random_actions(session: &TestSession, rng: &mut fastrand::Rng) -> Vec<Action> {
    use Command as C;
    let tools = [
        C::StampTool,
        C::TerrainTool,
        C::FillTool,
        C::RectangleTool,
        C::EllipseTool,
        C::ScatterTool,
        C::EraseTool,
        C::SelectTool,
        C::WandTool,
    ];
    let other_commands = [
        C::SameTileTool,
        C::Copy,
        C::Cut,
        C::Paste,
        C::Delete,
        C::Deselect,
        C::PinTerrain,
        C::Undo,
        C::Redo,
        C::ToggleAllLayers,
    ];
    let tile_ref = TileRef::new(session.resolve_path("village.tileset.ron"), TileId::new(rng.u16(..6), 0));
    let cells = [(); 4].map(|()| (rng.i32(-2..38), rng.i32(-2..28)));
    let auto_layer_index = session.active_map().layers.iter().position(|layer| layer.rules.is_some());
    vec![match (rng.u8(..12), auto_layer_index) {
        (0, _) => Action::SelectBrush(Brush::from_tile(tile_ref, None)),
        (1 | 2, _) => Action::RunCommand(rng.choice(tools).unwrap()),
        (3 | 4, _) => Action::RunCommand(rng.choice(other_commands).unwrap()),
        (5, _) => Action::SelectLayer(rng.usize(..4)),
        (6, _) => Action::EditMap(MapEdit::SetBounds(session.active_map().cell_bounds().translate((1, -1).into()))),
        (7, Some(index)) => {
            let mut layer: Layer = session.active_map().layers[index].clone();
            let mut rule =
                Rule { results: vec![RuleOutput { tile_ref: Some(tile_ref), weight: 1 }], ..Rule::default() };
            rule.pattern[rng.usize(..5)][2] = crate::model::Condition::Filled;
            Arc::make_mut(layer.rules.as_mut().unwrap()).list = vec![rule];
            Action::EditMap(MapEdit::SetLayer(index, layer))
        }
        _ => {
            return session.create_drag_actions(
                rng.choice([PressKind::Primary, PressKind::Primary, PressKind::Shift]).unwrap(),
                &cells,
            );
        }
    }]
}

#[test]
fn random_actions_give_same_result_with_and_without_jobs() {
    for seed in 0..3 {
        let (mut session, mut rng) = (open_village_with_rules(), fastrand::Rng::with_seed(seed));
        let mut actions = Vec::new();
        session.editor.jobs.max_sync_cost = usize::MAX;
        for _ in 0..120 {
            let next_actions = generate_random_actions(&session, &mut rng);
            session.enqueue_actions(next_actions.clone());
            actions.extend(next_actions.into_iter().chain([Action::EndUndoGroup]));
            session.dispatch_action(Action::EndUndoGroup);
        }
        let capture_state = |session: &TestSession| {
            (
                session.serialize_document(),
                session.editor.session.documents.history.list_labels(),
                session.editor.active_map().unwrap().1.clone(),
            )
        };
        let expected = capture_state(&session);
        // The actions contain paths in this directory, so the second editor must open the same directory.
        let mut session = session.restart_editor();
        session.dispatch_action(Action::EditMap(MapEdit::SetRuleSource { layer: 2, source: Some(1) }));
        let mut session = session.with_forced_jobs();
        session.enqueue_actions(actions);
        session.editor.wait_for_jobs();
        assert!(capture_state(&session) == expected, "seed {seed}");
    }
}

#[test]
fn pin_and_paste_across_chunks_match_per_cell_reference() {
    let (mut session, mut rng) = (TestSession::with_empty_map(150, 70), fastrand::Rng::with_seed(0));
    session.run_command(Command::TerrainTool);
    let mut cell = || (rng.i32(0..150), rng.i32(0..70));
    for _ in 0..30 {
        session.drag_pointer(cell(), cell());
    }
    let (original, layer) = (session.active_map().clone(), session.editor.active_map().unwrap().1.layer);
    let tile_at = |map: &crate::model::Map, position| {
        map.tile_table.get(map.layers[layer].cells().unwrap().get(position)).cloned()
    };
    for command in [Command::SelectAll, Command::PinTerrain, Command::Copy] {
        session.run_command(command);
    }
    let pinned = session.active_map().clone();
    let expected_pinned_tile = |position| {
        let unpinned = tile_at(&original, position)?;
        let neighbor_mask = original.compute_neighbor_mask(
            original.layers[layer].cells()?,
            position,
            session.editor.assets().terrain(&unpinned)?,
        );
        Some(TileRef { form: TileRefKind::Pinned(neighbor_mask.normalize()), ..unpinned })
    };
    assert!(
        iter_points(original.cell_bounds())
            .all(|position| tile_at(&pinned, position) == expected_pinned_tile(position))
    );
    session.run_command(Command::PinTerrain);
    assert!(
        iter_points(original.cell_bounds())
            .all(|position| tile_at(session.active_map(), position) == tile_at(&original, position))
    );
    // Undo removes the pinned tiles from the tile table, so the paste must add them again.
    for command in [Command::Undo, Command::Undo, Command::Paste] {
        session.run_command(command);
    }
    session.click_cell((75 + 7, 35 - 3));
    let expected = |position| tile_at(&pinned, position - euclid::vec2(7, -3)).or(tile_at(&original, position));
    assert!(
        iter_points(original.cell_bounds())
            .all(|position| tile_at(session.active_map(), position) == expected(position))
    );
}

#[test]
fn stale_sheet_edit_is_rejected_during_background_join() {
    let mut session = TestSession::open_village().with_forced_jobs();
    let (path, rect) = (session.resolve_path("village.tileset.ron"), rect_from_corners((5, 0).into(), (6, 0).into()));
    let original = session.editor.assets().documents[&path].clone();
    session
        .enqueue_actions([Action::ReshapeTiles(path.clone(), vec![crate::edit::sheets::ReshapeOperation::Join(rect)])]);
    let completion = session.editor.jobs.wait_for_job(crate::edit::jobs::job_queue::JobKind::Read).unwrap();
    session.editor.complete_job(completion);
    assert!(session.editor.jobs.is_editing());
    let outcome = session.editor.dispatch_action(Action::ReplaceDocument {
        path: path.clone(),
        label: "step.tile",
        document: original,
    });
    assert_eq!(outcome, ActionOutcome::Rejected(StatusMessage::EditInProgress));
    session.editor.wait_for_jobs();
    assert_eq!(session.editor.assets().tileset(&path).unwrap().tile_bounds(TileId::new(5, 0)), rect);
}
