//! A fuzz test of the UI. Most input is applied as actions, because a frame is far more expensive; the rest is sent as
//! events.

use eframe::egui::{Event, Key, Role, pos2};
use egui_kittest::kittest::{NodeT, Queryable};
use fastrand::Rng;

use super::driver::UiDriver;
use crate::edit::test_support::WaitForEditor;
use crate::edit::tools::{Brush, PointerEvent, PressKind};
use crate::edit::{Action, Command, Editor, Prompt};
use crate::error::EditorError;
use crate::format::{Disk, FileKind, Source, document_from_ron, document_to_ron};
use crate::geometry::{CellPoint, PixelPoint, rect_from_corners};

const ACTION_COUNT: usize = 20_000;
/// On average, one action in this many is a click, drag or text input event.
const ACTIONS_PER_UI_EVENT: u32 = 150;
/// Controls with effects outside the test: the native file dialog and the process-wide locale.
const EXCLUDED_LABELS: [&str; 3] = ["Browse…", "Folder…", "Language"];

fn get_editor_mut(driver: &mut UiDriver) -> &mut Editor {
    &mut driver.harness.state_mut().as_mut().unwrap().editor
}

fn generate_action(rng: &mut Rng, editor: &Editor) -> Option<Action> {
    let pixel = PixelPoint::new(rng.i32(-20..400), rng.i32(-20..300));
    Some(match rng.u8(..40) {
        0..14 => Action::RunCommand(*rng.choice(Command::ALL)?),
        14..20 => Action::Pointer(PointerEvent::Press(
            pixel,
            rng.choice([
                PressKind::Primary,
                PressKind::Primary,
                PressKind::Shift,
                PressKind::Ctrl,
                PressKind::Secondary,
            ])?,
        )),
        20..26 => Action::Pointer(PointerEvent::Move(pixel)),
        26..32 => Action::Pointer(PointerEvent::Release),
        32 => Action::Pointer(PointerEvent::Leave),
        33..35 => Action::SelectLayer(rng.choice(0..editor.active_map()?.0.layers.len())?),
        35..38 => {
            let path = rng.choice(editor.active_map()?.0.tilesets.values())?;
            let corner = CellPoint::new(rng.i32(0..8), rng.i32(0..8));
            let block = rect_from_corners(corner, corner + euclid::vec2(rng.i32(0..2), rng.i32(0..2)));
            Action::SelectBrush(Brush::from_sheet(path, editor.assets().tileset(path)?, block))
        }
        _ => {
            let kind =
                rng.choice([FileKind::Map, FileKind::Map, FileKind::Map, FileKind::Tileset, FileKind::Character])?;
            Action::Open(rng.choice(editor.session.list_files(kind))?.clone())
        }
    })
}

fn answer_prompt(rng: &mut Rng, driver: &mut UiDriver, prompt: Prompt) -> Option<Action> {
    if rng.u8(..32) == 0 {
        driver.harness.run_steps(2);
        driver.harness.key_press(Key::Enter);
        driver.harness.step();
        return None;
    }
    get_editor_mut(driver).dispatch_action(Action::DismissPrompt);
    match prompt {
        Prompt::UnsavedChanges { paths, next_action } if rng.bool() => Some(Action::Discard { paths, next_action }),
        Prompt::UnsavedChanges { paths, next_action } => Some(Action::Save { paths, next_action: Some(next_action) }),
        Prompt::ConfirmOverwrite { next_action, .. } => Some(*next_action),
        _ => None,
    }
}

fn send_random_input(rng: &mut Rng, driver: &mut UiDriver) {
    driver.harness.step();
    if rng.u8(..5) == 0 {
        let [from, to] = [(); 2].map(|()| pos2(300.0 + rng.f32() * 600.0, 150.0 + rng.f32() * 600.0));
        return driver.drag_pointer(from, to);
    }
    let role = rng.choice([Role::Button, Role::Button, Role::CheckBox, Role::ComboBox, Role::SpinButton]).unwrap();
    let is_excluded = |name: String| EXCLUDED_LABELS.iter().any(|label| name.contains(label));
    let controls =
        driver.harness.query_all_by_role(role).filter(|node| !node.accesskit_node().label().is_some_and(is_excluded));
    if let Some(control) = rng.choice(controls.collect::<Vec<_>>()) {
        control.click_accesskit();
        if role == Role::SpinButton {
            control.focus();
            driver.harness.event(Event::Text(rng.i32(-9..40).to_string()));
        }
    }
    driver.harness.step();
}

/// Set the `UI_SEED` environment variable to use a different random seed.
#[test]
fn documents_round_trip_after_random_actions() {
    let mut rng = Rng::with_seed(std::env::var("UI_SEED").map_or(1, |seed| seed.parse().unwrap()));
    let (mut driver, mut action_count, mut undo_labels) = (UiDriver::new(), 0, std::collections::BTreeSet::new());
    while action_count < ACTION_COUNT {
        match driver.editor().notifications.prompt.clone() {
            Some(prompt) => {
                if let Some(action) = answer_prompt(&mut rng, &mut driver, prompt) {
                    get_editor_mut(&mut driver).dispatch_action(action);
                }
            }
            None if rng.u32(..ACTIONS_PER_UI_EVENT) == 0 => send_random_input(&mut rng, &mut driver),
            None => match generate_action(&mut rng, driver.editor()) {
                Some(action) => _ = get_editor_mut(&mut driver).dispatch_action(action),
                None => continue,
            },
        }
        let editor = get_editor_mut(&mut driver);
        editor.wait_for_jobs();
        // Polling starts thumbnail and diagnostic jobs, which would dominate the run time.
        if action_count % 100 == 0 {
            editor.poll_background_work();
        }
        editor.should_exit = false;
        undo_labels.extend(editor.session.documents.history.undo_label());
        action_count += 1;
    }
    assert!(undo_labels.len() >= 10, "the run made only these kinds of edit: {undo_labels:?}");

    let editor = get_editor_mut(&mut driver);
    editor.dispatch_action(Action::RunCommand(Command::SaveAll));
    editor.wait_for_jobs();
    assert_eq!(editor.session.documents.store.unsaved_paths(), [], "{:?}", editor.notifications.problems);
    for (path, document) in &editor.assets().documents {
        let text = document_to_ron(path, document).unwrap();
        // The object type and stamp documents have no file until they are modified.
        let saved = editor.session.documents.store.fingerprint(path).map_or(text.clone(), |_| Disk.text(path).unwrap());
        assert_eq!(document_to_ron(path, &document_from_ron(path, &saved).unwrap()).unwrap(), text);
    }
    let is_internal_error =
        |error: &EditorError| matches!(error, EditorError::JobPanicked { .. } | EditorError::UnreadableSave { .. });
    assert!(
        !editor.notifications.problems.iter().any(|problem| problem.get_editor_error().is_some_and(is_internal_error)),
        "{:?}",
        editor.notifications.problems
    );
}
