//! Autosave, crash recovery and the local history.

use std::fs;
use std::sync::Arc;

use crate::edit::test_support::{FLOWER, TestSession, WaitForEditor};
use crate::edit::{Action, Command, Editor, OrphanedAutosave, Prompt, RecoveryAction, RecoveryPrompt};
use crate::format::{Disk, Source, document_to_ron, load};
use crate::model::{AssetPath, Assets};

fn paint_cell(session: &mut TestSession, cell: (i32, i32)) {
    session.select_brush(FLOWER, FLOWER);
    session.click_cell(cell);
}

/// Starts another editor with the same user settings.
fn start_second_editor(session: &TestSession) -> Editor {
    let mut editor = Editor::new(session.editor.settings.clone(), Arc::new(|| {}));
    editor.open_initial_paths(&[]);
    editor.wait_for_jobs();
    editor.poll_background_work();
    editor
}

fn take_offered_autosaves(editor: &mut Editor) -> Vec<OrphanedAutosave> {
    match editor.notifications.prompt.take() {
        Some(Prompt::Recovery(RecoveryPrompt::Recover(orphans))) => orphans,
        _ => Vec::new(),
    }
}

/// Drops the editor without prompting, as a panic does, and returns the autosaves that the next editor offers.
fn simulate_crash(session: &mut TestSession) -> Vec<OrphanedAutosave> {
    session.editor = Editor::new(session.editor.settings.clone(), Arc::new(|| {}));
    session.editor = start_second_editor(session);
    take_offered_autosaves(&mut session.editor)
}

fn list_autosaves(editor: &Editor) -> Vec<AssetPath> {
    let files = walkdir::WalkDir::new(editor.settings.autosave_directory().unwrap()).into_iter().flatten();
    files.map(|file| AssetPath::new(file.path())).filter(|path| path.has_extension("ron")).collect()
}

fn serialize_unsaved_documents(editor: &Editor) -> Vec<String> {
    let Assets { documents, .. } = editor.assets();
    editor
        .session
        .documents
        .store
        .unsaved_paths()
        .iter()
        .map(|path| document_to_ron(path, &documents[path]).unwrap())
        .collect()
}

fn open_local_history(session: &mut TestSession) -> RecoveryPrompt {
    session.run_command(Command::LocalHistory);
    session.editor.poll_background_work();
    let Some(Prompt::Recovery(prompt)) = session.editor.notifications.prompt.take() else { panic!("no list") };
    prompt
}

#[test]
fn edit_creates_loadable_autosave_until_saved() {
    let mut session = TestSession::open_village();
    let path = session.resolve_path("village.map.ron");
    let before = fs::read(&path).unwrap();
    paint_cell(&mut session, (1, 0));
    session.editor.wait_until(|editor| !list_autosaves(editor).is_empty());
    let autosave_path = Disk::locate(&list_autosaves(&session.editor)[0]);
    let assets = load(&Disk, &autosave_path).unwrap().whole().unwrap();
    assert_eq!(document_to_ron(&path, &assets.documents[&autosave_path]).unwrap(), session.serialize_document());
    assert_eq!(fs::read(&path).unwrap(), before);
    session.run_command(Command::Save);
    assert!(simulate_crash(&mut session).is_empty());
    assert_eq!(session.editor.settings.autosave_directory().unwrap().read_dir().unwrap().count(), 0);
}

#[test]
fn new_and_imported_documents_recover_after_repeated_crashes() {
    let mut session = TestSession::with_empty_map(3, 3);
    paint_cell(&mut session, (1, 1));
    session.dispatch_action(Action::AddTileset(session.resolve_path("../assets/art/hero.png")));
    let tiled = r#"<map width="2" height="1" tilewidth="16" tileheight="16"><layer><data encoding="csv">1,2</data></layer>
        <tileset firstgid="1" name="町" tilewidth="18" tileheight="18"><image source="../assets/art/hero.png"/></tileset></map>"#;
    fs::write(session.resolve_path("town.tmx"), tiled).unwrap();
    session.dispatch_action(Action::Open(session.resolve_path("town.tmx")));
    paint_cell(&mut session, (1, 0));
    let expected_text = serialize_unsaved_documents(&session.editor);
    assert_eq!(expected_text.len(), 3);
    // The first recovery prompt is left unanswered.
    assert_eq!(simulate_crash(&mut session).len(), 3);
    for _ in 0..2 {
        let orphans = simulate_crash(&mut session);
        assert_eq!(orphans.len(), 3);
        session.dispatch_action(Action::Recovery(RecoveryAction::Recover(orphans)));
        assert_eq!(
            (serialize_unsaved_documents(&session.editor), &session.editor.notifications.problems),
            (expected_text.clone(), &vec![])
        );
    }
    assert!(!session.resolve_path("new.map.ron").exists());
}

#[test]
fn concurrent_editors_use_separate_autosaves() {
    let mut session = TestSession::open_village();
    paint_cell(&mut session, (1, 0));
    let expected_text = serialize_unsaved_documents(&session.editor);
    session.editor.session.recovery.autosaver.create_flush_callback()();
    let mut other_editor = start_second_editor(&session);
    assert!(take_offered_autosaves(&mut other_editor).is_empty());
    other_editor.dispatch_action(Action::RunCommand(Command::AddLayer));
    other_editor.session.recovery.autosaver.create_flush_callback()();
    assert_eq!(list_autosaves(&other_editor).len(), 2);
    other_editor.dispatch_action(Action::RunCommand(Command::Undo));
    drop(other_editor);

    let orphans = simulate_crash(&mut session);
    assert!(take_offered_autosaves(&mut start_second_editor(&session)).is_empty(), "one offer at a time");
    session.dispatch_action(Action::Recovery(RecoveryAction::Recover(orphans)));
    assert_eq!(serialize_unsaved_documents(&session.editor), expected_text);
}

#[test]
fn saving_recovered_document_prompts_if_file_changed() {
    let mut session = TestSession::open_village();
    let external_text = session.serialize_document().replace("\"grass\"", "\"lawn\"");
    paint_cell(&mut session, (1, 0));
    fs::write(session.resolve_path("village.map.ron"), &external_text).unwrap();
    let orphans = simulate_crash(&mut session);
    session.dispatch_action(Action::Recovery(RecoveryAction::Recover(orphans)));
    session.run_command(Command::Save);
    std::assert_matches!(
        session.editor.notifications.prompt,
        Some(Prompt::ConfirmOverwrite { changed_externally: true, .. })
    );
    session.run_command(Command::Undo);
    assert_eq!(session.serialize_document(), external_text);
}

#[test]
fn declined_autosave_is_archived_in_local_history() {
    let mut session = TestSession::open_village();
    paint_cell(&mut session, (1, 0));
    let (expected_text, orphans) = (session.serialize_document(), simulate_crash(&mut session));
    session.dispatch_action(Action::Recovery(RecoveryAction::Archive(orphans)));
    assert!(simulate_crash(&mut session).is_empty());
    let RecoveryPrompt::LocalHistory { versions, .. } = open_local_history(&mut session) else { panic!("no list") };
    assert_eq!(Disk.text(&versions[0].backup_path).unwrap(), expected_text);
}

#[test]
fn unwritable_state_directory_is_reported_and_does_not_block_save() {
    let mut session = TestSession::open_village();
    fs::write(session.editor.settings.state.as_ref().unwrap(), "in the way").unwrap();
    paint_cell(&mut session, (1, 0));
    session.editor.wait_until(|editor| {
        editor.notifications.problems.iter().any(|problem| problem.message.to_string().starts_with("no recovery copy"))
    });
    session.run_command(Command::Save);
    assert!(session.editor.notifications.problems[1].message.to_string().starts_with("not kept in the local history"));
    assert_eq!(fs::read_to_string(session.resolve_path("village.map.ron")).unwrap(), session.serialize_document());
}

#[test]
fn replaced_versions_and_deleted_maps_are_listed_and_restored() {
    let mut session = TestSession::open_village();
    let (house, mut texts) = (session.resolve_path("house.map.ron"), Vec::new());
    for cell in [(1, 0), (2, 0)] {
        texts.insert(0, session.serialize_document());
        paint_cell(&mut session, cell);
        for _ in 0..2 {
            session.run_command(Command::Save);
        }
    }
    let (latest, house_text) = (session.serialize_document(), fs::read_to_string(&house).unwrap());
    session.editor.settings.local_history().unwrap().delete(&house).unwrap();
    let RecoveryPrompt::LocalHistory { versions, deleted } = open_local_history(&mut session) else {
        panic!("no list")
    };
    assert_eq!(versions.iter().map(|version| Disk.text(&version.backup_path).unwrap()).collect::<Vec<_>>(), texts);

    session.dispatch_action(Action::Recovery(RecoveryAction::Restore(versions[1].clone())));
    assert_eq!(session.serialize_document(), texts[1]);
    session.run_command(Command::Undo);
    assert_eq!(session.serialize_document(), latest);
    session.dispatch_action(Action::Recovery(RecoveryAction::Restore(deleted[0].clone())));
    session.run_command(Command::Save);
    assert_eq!((fs::read_to_string(&house).unwrap(), &session.editor.notifications.problems), (house_text, &vec![]));
}

#[test]
fn undo_history_evicts_oldest_steps_over_memory_limit() {
    let mut session = TestSession::with_empty_map(256, 256);
    // A full layer of this size counts as 256 KiB, and one chunk of it as 16 KiB.
    session.editor.session.documents.history.max_bytes = 920 << 10;
    let count_undo_steps =
        |session: &mut TestSession| std::iter::from_fn(|| session.editor.session.documents.history.undo()).count();
    for x in 0..20 {
        paint_cell(&mut session, (x, 0));
    }
    assert_eq!(count_undo_steps(&mut session), 20);
    for column in 1..9 {
        session.select_brush((column, 0), (column, 0));
        session.run_command(Command::RectangleTool);
        session.drag_pointer((0, 0), (255, 255));
    }
    assert_eq!(count_undo_steps(&mut session), 3);
}
