//! Writing after a directory with open files was renamed, moved or deleted.

use std::fs;

use crate::edit::StatusMessage;
use crate::edit::test_support::{TestSession, WaitForEditor};
use crate::edit::{
    Action, Command, ExportKind, ExportRequest, MissingDirectory, Prompt, RecoveryAction, RecoveryPrompt,
};
use crate::format::{Disk, load};
use crate::model::{AssetPath, Document, Project};

/// Opens the sample from `HOME/game`, and edits the village.
fn open_edited_game() -> (TestSession, AssetPath) {
    let mut session = TestSession::open_village();
    let game = session.resolve_path("../game");
    crate::edit::project::sample::install_sample(&game).unwrap();
    session.dispatch_action(Action::Open(game.clone()));
    session.run_command(Command::AddLayer);
    (session, game)
}

fn join_path(directory: &AssetPath, relative_path: &str) -> AssetPath {
    AssetPath::new(directory.join(relative_path))
}

fn take_prompt(session: &mut TestSession) -> MissingDirectory {
    match session.editor.notifications.prompt.take() {
        Some(Prompt::Recovery(RecoveryPrompt::DirectoryMoved(missing))) => missing,
        other => panic!("expected the moved-directory prompt, found {other:?}"),
    }
}

fn answer_prompt(session: &mut TestSession, missing: MissingDirectory, destination: &AssetPath) {
    let relocation =
        session.editor.session.files.plan_relocation(session.editor.assets(), &missing.path, destination).unwrap();
    session.dispatch_action(Action::Recovery(RecoveryAction::Relocate(relocation)));
}

#[test]
fn save_after_a_rename_prompts_and_preserves_edits_and_undo() {
    let (mut session, mut game) = open_edited_game();
    for (command, new_name) in [(Command::Save, "../renamed"), (Command::SaveAll, "../archive/2027/game")] {
        let (expected_text, expected_canvas, new_game) =
            (session.serialize_document(), session.render_canvas(), session.resolve_path(new_name));
        fs::create_dir_all(new_game.directory()).unwrap();
        fs::rename(&game, &new_game).unwrap();
        session.editor.wait_until(|editor| {
            matches!(editor.notifications.status_message, Some(StatusMessage::DirectoryMissing { .. }))
        });
        session.run_command(command);
        let missing = take_prompt(&mut session);
        assert_eq!((&missing.path, missing.suggestion.as_ref()), (&game, Some(&new_game)));
        answer_prompt(&mut session, missing, &new_game);
        session.editor.poll_background_work();
        session.editor.wait_for_jobs();
        assert!(!game.exists());
        assert_eq!(fs::read_to_string(new_game.join("maps/village.map.ron")).unwrap(), expected_text);
        assert_eq!(
            (session.editor.session.documents.store.unsaved_paths(), &session.editor.notifications.problems),
            (vec![], &vec![])
        );
        assert!(session.render_canvas() == expected_canvas);
        assert_eq!(session.editor.settings.last, Some(join_path(&new_game, "maps")));
        session.run_command(Command::Undo);
        assert_ne!(session.serialize_document(), expected_text);
        session.run_command(Command::Redo);
        assert_eq!(session.serialize_document(), expected_text);
        session.run_command(Command::AddObjectLayer);
        game = new_game;
    }
}

#[test]
fn quit_saves_to_the_new_location_and_then_exits() {
    let (mut session, game) = open_edited_game();
    let (expected_text, new_game) = (session.serialize_document(), session.resolve_path("../renamed"));
    fs::rename(&game, &new_game).unwrap();
    session.run_command(Command::Quit);
    let Some(Prompt::UnsavedChanges { paths, next_action }) = session.editor.notifications.prompt.take() else {
        panic!("expected a prompt")
    };
    session.dispatch_action(Action::Save { paths, next_action: Some(next_action) });
    assert!(!session.editor.should_exit);
    let missing = take_prompt(&mut session);
    // The project directory is accepted in place of its parent, which is what moved.
    answer_prompt(&mut session, missing, &join_path(&new_game, "maps"));
    assert!(session.editor.should_exit);
    assert_eq!(fs::read_to_string(new_game.join("maps/village.map.ron")).unwrap(), expected_text);
}

#[test]
fn deleted_project_is_written_elsewhere_with_its_tilesets_and_images() {
    let (mut session, game) = open_edited_game();
    let expected_canvas = session.render_canvas();
    fs::remove_dir_all(&game).unwrap();
    session.run_command(Command::Save);
    let missing = take_prompt(&mut session);
    assert_eq!(missing.suggestion, None);
    assert!(
        session
            .editor
            .session
            .files
            .plan_relocation(session.editor.assets(), &game, &session.resolve_path("../assets"))
            .is_none(),
        "an unrelated directory"
    );
    let destination = session.resolve_path("../restored");
    answer_prompt(&mut session, missing, &destination);
    assert!(!game.exists());
    assert_eq!(session.editor.session.documents.store.unsaved_paths(), []);
    let mut session = session.restart_editor();
    session.dispatch_action(Action::Open(destination.clone()));
    assert!(session.editor.active_document().unwrap().0.starts_with(&destination));
    assert_eq!(session.editor.notifications.problems, []);
    assert!(session.render_canvas() == expected_canvas);
}

#[test]
fn renamed_subdirectory_marks_its_referrers_unsaved() {
    let mut session = TestSession::open_village();
    let (old_path, project_file) = (session.resolve_path("town/village.map.ron"), session.resolve_path("project.ron"));
    session.dispatch_action(Action::MoveFile { from: session.resolve_path("village.map.ron"), to: old_path.clone() });
    session.run_command(Command::AddLayer);
    fs::rename(old_path.directory(), session.resolve_path("city")).unwrap();
    session.run_command(Command::Save);
    let missing = take_prompt(&mut session);
    let suggestion = missing.suggestion.clone().unwrap();
    answer_prompt(&mut session, missing, &suggestion);
    session.run_command(Command::SaveAll);
    assert!(!old_path.directory().exists());
    let project = crate::format::load_project(&Disk, &project_file).unwrap();
    assert_eq!(project.start, Some(session.resolve_path("city/village.map.ron")));
    assert_eq!(load(&Disk, &project.start.unwrap()).unwrap().errors.len(), 0);
}

#[test]
fn exports_do_not_recreate_the_old_directory() {
    let (mut session, game) = open_edited_game();
    let export_on_save = Some(join_path(&game, "maps/flat"));
    let project = Project { export_on_save, ..session.editor.session.project().unwrap().clone() };
    session.editor.session.documents.store.insert_loaded(
        &join_path(&game, "maps/project.ron"),
        Document::Project(project.into()),
        crate::edit::files::file_state::DiskState::read(&join_path(&game, "maps/project.ron")),
    );
    let new_game = session.resolve_path("../renamed");
    fs::rename(&game, &new_game).unwrap();
    let export = ExportRequest {
        kind: ExportKind::Flat,
        output_path: join_path(&game, "out/village.json"),
        image_options: Default::default(),
    };
    session.dispatch_action(Action::Export { request: export, overwrite: false });
    let missing = take_prompt(&mut session);
    answer_prompt(&mut session, missing, &new_game);
    session.run_command(Command::Save);
    assert!(!game.exists());
    assert!(new_game.join("out/village.json").is_file());
    assert!(new_game.join("maps/flat/village.ron").is_file());
}

#[test]
fn new_subdirectory_is_created_without_a_prompt() {
    let mut session = TestSession::open_village();
    let path = session.resolve_path("caves/deep/first.map.ron");
    session.dispatch_action(Action::NewMap(path.clone(), session.editor.session.create_map_template()));
    session.run_command(Command::Save);
    assert!(path.is_file());
}
