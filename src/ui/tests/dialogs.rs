//! Tests of dialog stacking order and of pointer input in dialog combo boxes.

use eframe::egui::accesskit::{Action as AccessibleAction, Role};
use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect};
use egui_kittest::kittest::{NodeT, Queryable};

use super::driver::UiDriver;
use crate::edit::{Action, Command, MissingDirectory, Prompt, RecoveryPrompt};

/// How the press and the release of a click are distributed over frames.
#[derive(Clone, Copy, Debug)]
enum ClickTiming {
    /// As with a touchpad tap, or a slow frame.
    SingleFrame,
    SeparateFrames,
}

fn click_at(driver: &mut UiDriver, position: Pos2, timing: ClickTiming) {
    driver.harness.hover_at(position);
    driver.harness.step();
    for pressed in [true, false] {
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        let event = Event::PointerButton { pos: position, button, pressed, modifiers };
        match timing {
            ClickTiming::SingleFrame => driver.harness.input_mut().events.push(event),
            ClickTiming::SeparateFrames => driver.harness.event(event),
        }
    }
    driver.wait_until_idle();
}

/// Returns the prompt to test after `previous`. The match is exhaustive, so a new dialog must be linked into the chain.
fn get_next_prompt(driver: &UiDriver, previous: &Prompt) -> Option<Prompt> {
    let (path, next_action) = (driver.resolve_path("village.map.ron"), Box::new(Action::DismissPrompt));
    Some(match previous {
        Prompt::NewProject => Prompt::NewMap,
        Prompt::NewMap => Prompt::SelectFile(Command::AddTileset),
        Prompt::SelectFile(_) => Prompt::SaveAs { from: path, next_action: None },
        Prompt::SaveAs { .. } => Prompt::ConfirmOverwrite { path, changed_externally: true, next_action },
        Prompt::ConfirmOverwrite { .. } => Prompt::UnsavedChanges { paths: vec![path], next_action },
        Prompt::UnsavedChanges { .. } => Prompt::Recovery(RecoveryPrompt::Recover(Vec::new())),
        Prompt::Recovery(question) => match question {
            RecoveryPrompt::Recover(_) => {
                Prompt::Recovery(RecoveryPrompt::LocalHistory { versions: Vec::new(), deleted: Vec::new() })
            }
            RecoveryPrompt::LocalHistory { .. } => Prompt::Recovery(RecoveryPrompt::ExternalChange(path)),
            RecoveryPrompt::ExternalChange(_) => Prompt::Recovery(RecoveryPrompt::LocateFile(path)),
            RecoveryPrompt::LocateFile(_) => {
                Prompt::Recovery(RecoveryPrompt::UntrustedExport { directory: path.clone(), map: path })
            }
            RecoveryPrompt::UntrustedExport { .. } => {
                Prompt::Recovery(RecoveryPrompt::DirectoryMoved(MissingDirectory { path, suggestion: None }))
            }
            RecoveryPrompt::DirectoryMoved(_) => Prompt::Import,
        },
        Prompt::Import => Prompt::Export,
        Prompt::Export => Prompt::Pack,
        Prompt::Pack => Prompt::MakePlayable,
        Prompt::MakePlayable => Prompt::Resize,
        Prompt::Resize => Prompt::MoveFile(path),
        Prompt::MoveFile(_) => Prompt::DeleteFile(path),
        Prompt::DeleteFile(_) => Prompt::QuickPick { lists_commands: true },
        Prompt::QuickPick { .. } => Prompt::Shortcuts,
        Prompt::Shortcuts => return None,
    })
}

/// Returns the rectangle and the selected option of each combo box that is not at one of `excluded_rects`.
fn find_combo_boxes(driver: &UiDriver, excluded_rects: &[Rect]) -> Vec<(Rect, Option<String>)> {
    let combo_boxes = driver.harness.query_all_by_role(Role::ComboBox).map(|node| (node.rect(), node.value()));
    combo_boxes.filter(|(rect, _)| !excluded_rects.contains(rect)).collect()
}

fn find_buttons(driver: &UiDriver) -> Vec<(Rect, String)> {
    let nodes = driver.harness.query_all_by(|node| node.data().supports_action(AccessibleAction::Click));
    let buttons = nodes.filter(|node| node.accesskit_node().role() != Role::ComboBox);
    buttons.filter_map(|node| Some((node.rect(), node.accesskit_node().label()?))).collect()
}

/// Opens `prompt`, changes the value of each combo box, and cancels. Returns the number of combo boxes.
fn change_dialog_combo_boxes(driver: &mut UiDriver, prompt: &Prompt, timing: ClickTiming) -> usize {
    let panel_rects: Vec<_> = find_combo_boxes(driver, &[]).into_iter().map(|(rect, _)| rect).collect();
    driver.apply_action(Action::ShowPrompt(Box::new(prompt.clone())));
    let dialog_layer = driver.harness.ctx.memory(|memory| memory.top_modal_layer());
    assert!(dialog_layer.is_some(), "{prompt:?} shows no dialog");
    let combo_box_count = find_combo_boxes(driver, &panel_rects).len();
    for index in 0..combo_box_count {
        let ((combo_box_rect, old_value), old_buttons) =
            (find_combo_boxes(driver, &panel_rects).remove(index), find_buttons(driver));
        click_at(driver, combo_box_rect.center(), timing);
        let (option_rect, option) = find_buttons(driver)
            .into_iter()
            .find(|button| !old_buttons.contains(button) && Some(&button.1) != old_value.as_ref())
            .unwrap();
        let top_layer = driver.harness.ctx.layer_id_at(option_rect.center());
        assert_ne!(top_layer, dialog_layer, "{prompt:?}, {timing:?}: list {index} is behind the dialog");
        click_at(driver, option_rect.center(), timing);
        assert_eq!(
            find_combo_boxes(driver, &panel_rects)[index].1,
            Some(option),
            "{prompt:?}, {timing:?}: list {index}"
        );
    }
    driver.press_key(Modifiers::NONE, Key::Escape);
    assert!(driver.editor().notifications.prompt.is_none(), "{prompt:?} stays open after Escape");
    combo_box_count
}

#[test]
fn dialog_combo_boxes_accept_clicks_after_reopening() {
    for timing in [ClickTiming::SingleFrame, ClickTiming::SeparateFrames] {
        let mut driver = UiDriver::new();
        let prompts: Vec<_> =
            std::iter::successors(Some(Prompt::NewProject), |previous| get_next_prompt(&driver, previous)).collect();
        for prompt in &prompts {
            let combo_box_counts = [(); 2].map(|()| change_dialog_combo_boxes(&mut driver, prompt, timing));
            assert_eq!(combo_box_counts[0], combo_box_counts[1], "{prompt:?}");
            if matches!(prompt, Prompt::Export | Prompt::MakePlayable) {
                assert_ne!(combo_box_counts[0], 0, "{prompt:?}");
            }
        }
    }
}

#[test]
fn dialog_closes_open_menu() {
    let mut driver = UiDriver::new();
    driver.click_label("File");
    assert!(driver.contains_text("Pack the game…"));
    driver.apply_action(Action::RunCommand(Command::Resize));
    assert!(!driver.contains_text("Pack the game…"));
}

#[test]
fn dialog_blocks_canvas_popup_opened_later() {
    let mut driver = UiDriver::new();
    driver.apply_action(Action::NewMap(
        driver.resolve_path("empty.map.ron"),
        driver.editor().session.create_map_template(),
    ));
    let card_position = driver.harness.get_by_label(&rust_i18n::t!("welcome.pick_ground")).rect().center();
    driver.apply_action(Action::Open(driver.resolve_path("village.map.ron")));
    driver.apply_action(Action::ShowPrompt(Box::new(Prompt::Shortcuts)));
    driver.apply_action(Action::Open(driver.resolve_path("empty.map.ron")));
    let ctx = &driver.harness.ctx;
    let card_layer = ctx.memory(|memory| memory.areas().layer_id_at(card_position, &Default::default())).unwrap();
    assert!(!ctx.memory(|memory| memory.allows_interaction(card_layer)));
}

#[test]
fn export_dialog_keeps_last_used_format() {
    let mut driver = UiDriver::new();
    driver.apply_action(Action::RunCommand(Command::ExportAs));
    driver.select_option("Format", "Tiled map (TMX)");
    driver.press_key(Modifiers::NONE, Key::Enter);
    assert!(driver.resolve_path("export/village.tmx").exists());
    driver.apply_action(Action::Open(driver.resolve_path("forest.map.ron")));
    driver.apply_action(Action::RunCommand(Command::ExportAs));
    let format = driver.harness.get_by_role_and_label(Role::ComboBox, "Format").value();
    assert_eq!(format.as_deref(), Some("Tiled map (TMX)"));
    assert!(driver.contains_text("forest.tmx"));
}
