//! Opening, saving and closing.

use std::fs;

use crate::edit::test_support::{FLOWER, TestSession, WaitForEditor, render_scene};
use crate::edit::{Action, Command, Prompt};
use crate::format::{Disk, load};
use crate::model::AssetPath;

const TOWN_TMX: &str = r#"<map version="1.8" orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">
 <tileset firstgid="1" name="町" tilewidth="18" tileheight="18"><image source="../assets/art/hero.png" trans="000000"/></tileset>
 <layer name="ground" width="2" height="1"><data encoding="csv">1,2</data></layer>
</map>"#;

fn assert_file_matches_editor(session: &TestSession, path: &AssetPath) {
    let assets = load(&Disk, path).unwrap().whole().unwrap();
    assert!(
        render_scene(&crate::compose::Scene::new(assets.map(path).unwrap().clone(), &assets))
            == session.render_map(path)
    );
    assert_eq!(
        (session.editor.session.documents.store.unsaved_paths(), &session.editor.notifications.problems),
        (vec![], &vec![])
    );
}

fn paint_cell(session: &mut TestSession) {
    session.select_brush(FLOWER, FLOWER);
    session.click_cell((1, 0));
}

fn save_as(session: &mut TestSession, to: &AssetPath) {
    let from = session.editor.active_document().unwrap().0.clone();
    session.dispatch_action(Action::DismissPrompt);
    session.dispatch_action(Action::SaveAs { from, to: to.clone(), overwrite: false, next_action: None });
}

#[test]
fn saving_unchanged_map_preserves_bytes() {
    let mut session = TestSession::open_village();
    let path = session.resolve_path("house.map.ron");
    let text = format!("// The inn.\n{}", fs::read_to_string(&path).unwrap());
    fs::write(&path, &text).unwrap();
    session.dispatch_action(Action::Open(path.clone()));
    session.run_command(Command::Save);
    assert_eq!(fs::read_to_string(&path).unwrap(), text);
}

#[test]
fn save_as_to_other_directory_preserves_references_and_history() {
    let mut session = TestSession::open_village();
    paint_cell(&mut session);
    let new_path = session.resolve_path("deep/er/村 2.map.ron");
    save_as(&mut session, &new_path);
    assert_file_matches_editor(&session, &new_path);
    assert!(fs::read_to_string(&new_path).unwrap().contains("\"../../village.tileset.ron\""));
    session.run_command(Command::Undo);
    assert_eq!(session.editor.session.documents.store.unsaved_paths(), [new_path]);
}

#[test]
fn tiled_file_is_never_overwritten() {
    let mut session = TestSession::open_village();
    let (town, saved) = (session.resolve_path("town.tmx"), session.resolve_path("town.map.ron"));
    fs::write(&town, TOWN_TMX).unwrap();
    session.dispatch_action(Action::Open(town.clone()));
    paint_cell(&mut session);
    session.run_command(Command::Save);
    std::assert_matches!(session.editor.notifications.prompt, Some(Prompt::SaveAs { .. }));
    save_as(&mut session, &town);
    assert!(session.editor.notifications.problems.pop().unwrap().message.to_string().contains("must end in .map.ron"));
    save_as(&mut session, &saved);
    assert_file_matches_editor(&session, &saved);
    assert!(session.resolve_path("町.tileset.ron").exists());
    session.run_command(Command::Undo);
    session.run_command(Command::Save);
    assert_file_matches_editor(&session, &saved);
    assert_eq!(fs::read_to_string(&town).unwrap(), TOWN_TMX);
}

#[test]
fn new_tileset_is_saved_with_referencing_map() {
    let mut session = TestSession::with_empty_map(3, 3);
    session.dispatch_action(Action::AddTileset(session.resolve_path("../assets/art/hero.png")));
    session.run_command(Command::Close);
    assert!(session.editor.notifications.prompt.is_none());
    session.run_command(Command::Save);
    assert_file_matches_editor(&session, &session.resolve_path("new.map.ron"));
    assert!(
        fs::read_to_string(session.resolve_path("hero.tileset.ron")).unwrap().contains("color_key: Some(\"#000000\")")
    );
}

#[test]
fn close_and_quit_prompt_for_unsaved_changes() {
    let mut session = TestSession::open_village();
    let (path, before) = (session.resolve_path("village.map.ron"), session.serialize_document());
    paint_cell(&mut session);
    session.run_command(Command::Close);
    let Some(Prompt::UnsavedChanges { paths, next_action }) = session.editor.notifications.prompt.take() else {
        panic!("no question")
    };
    session.dispatch_action(Action::Discard { paths, next_action });
    assert!(session.editor.active_document().is_none());
    session.dispatch_action(Action::Open(path.clone()));
    assert_eq!(session.serialize_document(), before);

    paint_cell(&mut session);
    session.run_command(Command::Quit);
    let Some(Prompt::UnsavedChanges { paths, next_action }) = session.editor.notifications.prompt.take() else {
        panic!("no question")
    };
    assert!(!session.editor.should_exit);
    session.dispatch_action(Action::Save { paths, next_action: Some(next_action) });
    assert!(session.editor.should_exit);
    assert_eq!(fs::read_to_string(&path).unwrap(), session.serialize_document());
}

#[test]
fn failed_save_preserves_edits_and_cancels_quit() {
    let mut session = TestSession::open_village();
    let path = session.resolve_path("village.map.ron");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    paint_cell(&mut session);
    session.dispatch_action(Action::Save {
        paths: vec![path.clone()],
        next_action: Some(Box::new(Action::RunCommand(Command::Quit))),
    });
    assert!(
        session.editor.notifications.problems[0].message.to_string().contains("village.map.ron: cannot be written")
    );
    assert!(!session.editor.should_exit && session.editor.session.documents.store.is_unsaved(&path));
}

#[test]
fn externally_changed_file_reloads_or_prompts() {
    let mut session = TestSession::open_village();
    let (path, text) = (session.resolve_path("village.map.ron"), session.serialize_document());
    fs::write(&path, text.replace("\"grass\"", "\"lawn\"")).unwrap();
    session.editor.wait_until(|editor| editor.active_map().unwrap().0.layers[0].name == "lawn");
    paint_cell(&mut session);
    let external_text = text.replace("\"grass\"", "\"meadow\"");
    fs::write(&path, &external_text).unwrap();
    session.run_command(Command::Save);
    std::assert_matches!(
        session.editor.notifications.prompt,
        Some(Prompt::ConfirmOverwrite { changed_externally: true, .. })
    );
    assert_eq!(fs::read_to_string(&path).unwrap(), external_text);
}

#[test]
fn map_with_missing_tileset_preserves_all_cells() {
    let mut session = TestSession::open_village();
    let path = session.resolve_path("house.map.ron");
    let before = fs::read_to_string(&path).unwrap();
    fs::remove_file(session.resolve_path("interior.tileset.ron")).unwrap();
    session.dispatch_action(Action::Open(path.clone()));
    assert!(
        session.editor.notifications.problems[0].message.to_string().contains("interior.tileset.ron: cannot be read")
    );
    assert_eq!(session.serialize_document(), before);
}
