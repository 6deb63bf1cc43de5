//! The overwrite policy in the editor: prompts, the local history, and export on save.

use std::fs;
use std::sync::Arc;

use crate::edit::test_support::TestSession;
use crate::edit::{Action, Command, ExportKind, ExportRequest, Prompt};
use crate::export::ImageRequest;
use crate::model::{AssetPath, Document, Project};

fn export_map(session: &mut TestSession, kind: ExportKind, name: &str) {
    let export =
        ExportRequest { kind, output_path: session.resolve_path(name), image_options: ImageRequest::default() };
    session.dispatch_action(Action::Export { request: export, overwrite: false });
}

/// Closes the prompt, which must be about `expected_path`, and returns the action of its Replace button.
#[track_caller]
fn take_replace_action(session: &mut TestSession, expected_path: &AssetPath) -> Action {
    let Some(Prompt::ConfirmOverwrite { path, next_action, .. }) = session.editor.notifications.prompt.take() else {
        panic!("no prompt; problems: {:?}", session.editor.notifications.problems)
    };
    assert_eq!(path, *expected_path);
    *next_action
}

fn read_history(session: &TestSession, path: &AssetPath) -> Vec<String> {
    let versions = session.editor.settings.local_history().unwrap().versions();
    versions
        .iter()
        .filter(|version| version.file == *path)
        .map(|version| fs::read_to_string(&version.backup_path).unwrap())
        .collect()
}

fn update_project(session: &mut TestSession, update: impl FnOnce(&mut Project)) {
    let mut project = session.editor.session.project().unwrap().clone();
    update(&mut project);
    session.editor.session.documents.store.insert_loaded(
        &session.resolve_path("project.ron"),
        Document::Project(Arc::new(project)),
        crate::edit::files::file_state::DiskState::read(&session.resolve_path("project.ron")),
    );
}

#[test]
fn unrelated_file_is_replaced_after_a_prompt_and_kept_in_history() {
    let mut session = TestSession::with_empty_map(4, 4);
    session.run_command(Command::SaveAll);
    let exports = [(ExportKind::Flat, "x.json"), (ExportKind::Tiled, "x.tmx"), (ExportKind::Image, "x.png")];
    for (kind, name) in exports.map(|(kind, name)| (Some(kind), name)).into_iter().chain([(None, "x.zip")]) {
        let path = session.resolve_path(name);
        let start_job = |session: &mut TestSession| match kind {
            Some(kind) => export_map(session, kind, name),
            None => {
                session.dispatch_action(Action::Pack { output_path: path.clone(), standalone: false, overwrite: false })
            }
        };
        fs::write(&path, "notes").unwrap();
        start_job(&mut session);
        let replace = take_replace_action(&mut session, &path);
        assert_eq!(fs::read(&path).unwrap(), b"notes");
        session.dispatch_action(replace);
        assert_ne!(fs::read(&path).unwrap(), b"notes");
        assert_eq!(read_history(&session, &path), ["notes"]);
        start_job(&mut session);
        assert!(session.editor.notifications.prompt.is_none(), "repeating {name} prompted");
    }
}

#[test]
fn edited_tileset_prompts_when_another_map_is_exported() {
    let mut session = TestSession::open_village();
    export_map(&mut session, ExportKind::Tiled, "export/village.tmx");
    let tileset = session.resolve_path("export/village.tsx");
    let edited = fs::read_to_string(&tileset).unwrap().replace("name=\"village\"", "name=\"edited\"");
    fs::write(&tileset, &edited).unwrap();
    session.dispatch_action(Action::Open(session.resolve_path("forest.map.ron")));
    export_map(&mut session, ExportKind::Tiled, "export/forest.tmx");
    let replace = take_replace_action(&mut session, &tileset);
    assert!(!session.resolve_path("export/forest.tmx").exists());
    session.dispatch_action(replace);
    assert!(session.resolve_path("export/forest.tmx").exists());
    assert_eq!(read_history(&session, &tileset), [edited]);
}

#[test]
fn confirmation_applies_only_to_prompted_version() {
    let mut session = TestSession::open_village();
    let path = session.resolve_path("flat.json");
    export_map(&mut session, ExportKind::Flat, "flat.json");
    fs::write(&path, "notes").unwrap();
    // A dismissed prompt is no confirmation for the next Ctrl+E.
    session.run_command(Command::Export);
    take_replace_action(&mut session, &path);
    session.run_command(Command::Export);
    let replace = take_replace_action(&mut session, &path);
    fs::write(&path, "longer notes").unwrap();
    session.dispatch_action(replace);
    take_replace_action(&mut session, &path);
    assert_eq!(fs::read(&path).unwrap(), b"longer notes");
}

#[test]
fn export_over_input_file_is_rejected_without_prompt() {
    let mut session = TestSession::with_empty_map(4, 4);
    export_map(&mut session, ExportKind::Image, "../assets/art/hero.png");
    assert!(session.editor.notifications.prompt.is_none());
    assert!(session.editor.notifications.problems[0].message.to_string().contains("never overwritten"));
}

#[test]
fn import_prompts_before_replacing_a_map() {
    let mut session = TestSession::open_village();
    export_map(&mut session, ExportKind::Tiled, "export/village.tmx");
    let path = session.resolve_path("imported/village.map.ron");
    fs::create_dir(path.directory()).unwrap();
    fs::write(&path, "notes").unwrap();
    let (from, output_directory) = (session.resolve_path("export/village.tmx"), session.resolve_path("imported"));
    session.dispatch_action(Action::Import { source: from, output_directory, overwrite: false });
    let replace = take_replace_action(&mut session, &path);
    session.dispatch_action(replace);
    assert_eq!(session.editor.active_document().unwrap().0, &path);
    assert_eq!(read_history(&session, &path), ["notes"]);
}

#[test]
fn export_on_save_reports_an_unrelated_file() {
    let mut session = TestSession::open_village();
    let (directory, path) = (session.resolve_path("flat"), session.resolve_path("flat/village.ron"));
    fs::create_dir(&directory).unwrap();
    fs::write(&path, "notes").unwrap();
    update_project(&mut session, |project| project.export_on_save = Some(directory.clone()));
    session.run_command(Command::Save);
    assert!(session.editor.notifications.prompt.is_none());
    assert!(
        session.editor.notifications.problems[0].message.to_string().contains("village.ron: is not an earlier output")
    );
    assert_eq!(fs::read(&path).unwrap(), b"notes");
    assert_eq!(directory.read_dir().unwrap().count(), 1);
}

#[test]
fn pack_saves_default_start_map_without_prompt() {
    let mut session = TestSession::open_village();
    update_project(&mut session, |project| project.start = None);
    session.dispatch_action(Action::Pack {
        output_path: session.resolve_path("game.zip"),
        standalone: false,
        overwrite: false,
    });
    assert!(session.editor.notifications.prompt.is_none());
    assert_eq!(session.editor.session.documents.store.unsaved_paths(), []);
    assert!(crate::play::Game::open(session.resolve_path("game.zip")).is_ok());
}
