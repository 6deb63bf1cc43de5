//! External file changes, save failures and untrusted export paths.

use std::fs;
use std::sync::Arc;

use crate::edit::jobs::job_queue::JobKind;
use crate::edit::test_support::{FLOWER, TestSession, WaitForEditor};
use crate::edit::{Action, Command, Editor, Prompt, RecoveryAction, RecoveryPrompt};
use crate::error::EditorError;
use crate::format::{Disk, load};
use crate::model::{AssetPath, Document, Project};

fn open_edited_village() -> (TestSession, AssetPath) {
    let mut session = TestSession::open_village();
    session.select_brush(FLOWER, FLOWER);
    session.click_cell((1, 0));
    let path = session.resolve_path("village.map.ron");
    (session, path)
}

fn edit_tileset(session: &mut TestSession) -> AssetPath {
    let path = session.resolve_path("village.tileset.ron");
    let mut tileset = session.editor.assets().tileset(&path).unwrap().clone();
    Arc::make_mut(&mut tileset).offset.x += 1;
    session.dispatch_action(Action::ReplaceDocument {
        path: path.clone(),
        label: "step.join",
        document: Document::Tileset(tileset),
    });
    path
}

/// Replaces the first `pattern` in the file at `path` with `replacement`, and returns the new contents.
fn replace_in_file(path: &AssetPath, pattern: &str, replacement: &str) -> String {
    let text = fs::read_to_string(path).unwrap().replacen(pattern, replacement, 1);
    fs::write(path, &text).unwrap();
    text
}

fn has_lawn_layer(editor: &Editor) -> bool {
    editor.active_map().unwrap().0.layers[0].name == "lawn"
}

/// Confirms the overwrite prompt, and returns the path that it referred to.
fn confirm_overwrite(session: &mut TestSession) -> AssetPath {
    let Some(Prompt::ConfirmOverwrite { path, next_action, .. }) = session.editor.notifications.prompt.take() else {
        panic!("no question")
    };
    session.dispatch_action(*next_action);
    path
}

#[test]
fn external_change_with_unsaved_edits_prompts_and_reload_is_undoable() {
    let (mut session, path) = open_edited_village();
    let (local_text, external_text) = (session.serialize_document(), replace_in_file(&path, "\"grass\"", "\"lawn\""));
    session.editor.wait_until(|editor| {
        matches!(editor.notifications.prompt, Some(Prompt::Recovery(RecoveryPrompt::ExternalChange(_))))
    });
    session.dispatch_action(Action::DismissPrompt);
    session.dispatch_action(Action::Recovery(RecoveryAction::RescanFiles));
    session.editor.poll_background_work();
    assert!(session.editor.notifications.prompt.is_none(), "one change is asked about once");
    session.dispatch_action(Action::Recovery(RecoveryAction::Reload(path)));
    assert_eq!(
        (session.serialize_document(), session.editor.session.documents.store.unsaved_paths()),
        (external_text, vec![])
    );
    session.run_command(Command::Undo);
    assert_eq!(session.serialize_document(), local_text);
}

#[test]
fn discarding_edits_loads_current_file_contents() {
    let (mut session, path) = open_edited_village();
    replace_in_file(&path, "\"grass\"", "\"lawn\"");
    session.editor.wait_until(|editor| editor.notifications.prompt.is_some());
    session.dispatch_action(Action::Discard { paths: vec![path], next_action: Box::new(Action::DismissPrompt) });
    session.editor.wait_until(has_lawn_layer);
}

#[test]
fn external_change_during_load_is_detected() {
    let mut session = TestSession::open_village();
    let path = session.resolve_path("house.map.ron");
    let loaded = load(&Disk, &path).unwrap();
    replace_in_file(&path, "Map(", "// Theirs.\nMap(");
    let Editor { session: project, notifications, .. } = &mut session.editor;
    project.files.merge_loaded(&mut project.documents.store, notifications, loaded);
    assert!(crate::edit::files::sync::is_changed_externally(&session.editor.session.documents.store, &path));
}

#[test]
fn overwrite_confirmation_applies_only_to_prompted_file_version() {
    let (mut session, map) = open_edited_village();
    let tileset = edit_tileset(&mut session);
    for path in [&map, &tileset] {
        drop(replace_in_file(path, "version: 1,", "version: 1, // Theirs."));
    }
    session.run_command(Command::Save);
    assert_eq!(confirm_overwrite(&mut session), map);
    let external_text = replace_in_file(&tileset, "Theirs.", "Theirs again.");
    assert_eq!(confirm_overwrite(&mut session), tileset);
    assert_eq!(fs::read_to_string(&tileset).unwrap(), external_text);
    assert_eq!(confirm_overwrite(&mut session), tileset);
    assert_eq!(session.editor.session.documents.store.unsaved_paths(), []);
}

#[test]
fn merge_conflict_is_reported_and_can_be_overwritten() {
    let mut session = TestSession::open_village();
    let path = session.resolve_path("village.map.ron");
    replace_in_file(&path, "    tile:", "<<<<<<< HEAD\n    tile:");
    session.editor.wait_until(|editor| {
        editor.notifications.problems.iter().any(|problem| problem.message.to_string().contains("merge conflict"))
    });
    session.run_command(Command::Save);
    confirm_overwrite(&mut session);
    assert_eq!(fs::read_to_string(&path).unwrap(), session.serialize_document());
}

#[test]
fn externally_deleted_map_is_unsaved_until_restored() {
    let mut session = TestSession::open_village();
    let (path, text) = (session.resolve_path("village.map.ron"), session.serialize_document());
    fs::remove_file(&path).unwrap();
    session.editor.wait_until(|editor| editor.session.documents.store.is_unsaved(&path));
    session.run_command(Command::Close);
    std::assert_matches!(session.editor.notifications.prompt.take(), Some(Prompt::UnsavedChanges { .. }));
    fs::write(&path, text.replace("\"grass\"", "\"lawn\"")).unwrap();
    session.editor.wait_until(has_lawn_layer);
    assert_eq!(session.editor.session.documents.store.unsaved_paths(), []);
}

#[test]
fn failed_save_writes_no_dependency() {
    let (mut session, map) = open_edited_village();
    let tileset = edit_tileset(&mut session);
    session.dispatch_action(Action::SaveAs {
        from: map.clone(),
        to: map.resolve("project.ron/a.map.ron"),
        overwrite: false,
        next_action: None,
    });
    assert!(session.editor.notifications.problems[0].message.to_string().contains("cannot be written"));
    assert!(!crate::edit::files::sync::is_changed_externally(&session.editor.session.documents.store, &tileset));
    assert!(session.editor.session.documents.store.is_unsaved(&tileset));
}

#[test]
fn invalid_map_does_not_overwrite_file() {
    let mut session = TestSession::open_village();
    let (path, before, mut map) =
        (session.resolve_path("village.map.ron"), session.serialize_document(), session.active_map().clone());
    map.layers[0].offset.x = i32::MAX;
    session
        .borrow_workspace()
        .commit_documents("step.change_layer", vec![(path.clone(), Document::Map(Arc::new(map)))]);
    session.run_command(Command::Save);
    assert!(matches!(
        session.editor.notifications.problems[0].get_editor_error(),
        Some(EditorError::UnreadableSave { .. })
    ));
    assert_eq!(fs::read_to_string(&path).unwrap(), before);
}

#[test]
fn header_comments_are_preserved_by_save_and_save_as() {
    let mut session = TestSession::open_village();
    let (from, to) = (session.resolve_path("house.map.ron"), session.resolve_path("inn.map.ron"));
    replace_in_file(&from, "Map(", "\u{feff}// 宿屋\r\n/* By me. */\r\n\r\nMap(");
    session.dispatch_action(Action::Open(from.clone()));
    session.run_command(Command::AddLayer);
    session.run_command(Command::Save);
    session.dispatch_action(Action::SaveAs { from: from.clone(), to: to.clone(), overwrite: false, next_action: None });
    let expected = format!("// 宿屋\n/* By me. */\n\n{}", session.serialize_document());
    assert_eq!([from, to].map(|path| fs::read_to_string(path).unwrap()), [expected.clone(), expected]);
}

#[test]
fn job_panic_is_reported() {
    let (mut session, path) = open_edited_village();
    session.editor.jobs.spawn_job(JobKind::Write, &path, || panic!("on purpose"));
    session.editor.wait_for_jobs();
    let problem = &session.editor.notifications.problems[0];
    assert!(
        matches!(problem.get_editor_error(), Some(EditorError::JobPanicked { payload }) if payload == "on purpose")
    );
    assert_eq!(problem.message.downcast_ref::<crate::Error>().unwrap().file, path);
}

#[test]
fn relinking_moved_file_relinks_siblings_and_preserves_cells() {
    let mut session = TestSession::open_village();
    let (path, before) = (session.resolve_path("village.map.ron"), session.render_canvas());
    fs::rename(session.resolve_path("../assets/art"), session.resolve_path("../assets/絵 2")).unwrap();
    session.editor = Editor::new(session.editor.settings.clone(), Arc::new(|| {}));
    session.dispatch_action(Action::Open(path.clone()));
    assert!(session.render_canvas() != before);
    let (missing, new_path) =
        (session.resolve_path("../assets/art/village.png"), session.resolve_path("../assets/絵 2/village.png"));
    session.dispatch_action(Action::Recovery(RecoveryAction::RelinkFile {
        missing: missing.clone(),
        new_path: session.resolve_path("cat.character.ron"),
    }));
    assert!(matches!(
        session.editor.notifications.problems.pop().unwrap().get_editor_error(),
        Some(EditorError::WrongFileKind { .. })
    ));
    session.dispatch_action(Action::Recovery(RecoveryAction::RelinkFile { missing, new_path }));
    assert!(session.render_canvas() == before);
    session.run_command(Command::SaveAll);
    assert_eq!((load(&Disk, &path).unwrap().errors.len(), &session.editor.notifications.problems), (0, &vec![]));
}

#[test]
fn restored_tileset_reloads_automatically() {
    let mut session = TestSession::open_village();
    let (tileset, backup) = (session.resolve_path("interior.tileset.ron"), session.resolve_path("aside"));
    fs::rename(&tileset, &backup).unwrap();
    session.dispatch_action(Action::Open(session.resolve_path("house.map.ron")));
    assert_eq!(session.editor.notifications.problems.len(), 1);
    fs::rename(&backup, &tileset).unwrap();
    session.editor.wait_until(|editor| {
        editor.session.documents.store.contains(&tileset) && editor.notifications.problems.is_empty()
    });
}

fn save_with_export_directory(session: &mut TestSession, directory: &str) {
    let project = Project {
        export_on_save: Some(session.resolve_path(directory)),
        ..session.editor.session.project().unwrap().clone()
    };
    session.editor.session.documents.store.insert_loaded(
        &session.resolve_path("project.ron"),
        Document::Project(Arc::new(project)),
        crate::edit::files::file_state::DiskState::read(&session.resolve_path("project.ron")),
    );
    session.run_command(Command::Save);
    session.editor.poll_background_work();
}

#[test]
fn export_outside_project_directory_requires_confirmation() {
    let mut session = TestSession::open_village();
    save_with_export_directory(&mut session, "flat");
    assert!(session.resolve_path("flat/village.ron").exists());
    for name in ["../game", ".git/hooks"] {
        save_with_export_directory(&mut session, name);
        let Some(Prompt::Recovery(RecoveryPrompt::UntrustedExport { directory, map })) =
            session.editor.notifications.prompt.take()
        else {
            panic!("no question")
        };
        assert!(!session.resolve_path(name).exists());
        session.dispatch_action(Action::Recovery(RecoveryAction::TrustExportDirectory { directory, map }));
        assert!(session.resolve_path(name).join("village.ron").exists());
    }
}

#[cfg(unix)]
#[test]
fn export_on_save_does_not_follow_symlinks() {
    let mut session = TestSession::open_village();
    let link_target = session.resolve_path("../precious.txt");
    fs::write(&link_target, "mine").unwrap();
    fs::create_dir(session.resolve_path("flat")).unwrap();
    std::os::unix::fs::symlink(&link_target, session.resolve_path("flat/village.atlas.png")).unwrap();
    save_with_export_directory(&mut session, "flat");
    assert!(matches!(session.editor.notifications.problems[0].get_editor_error(), Some(EditorError::OutputIsSymlink)));
    assert_eq!(fs::read_to_string(&link_target).unwrap(), "mine");
    std::os::unix::fs::symlink(session.temp_directory.path(), session.resolve_path("out")).unwrap();
    save_with_export_directory(&mut session, "out");
    std::assert_matches!(
        session.editor.notifications.prompt,
        Some(Prompt::Recovery(RecoveryPrompt::UntrustedExport { .. }))
    );
}
