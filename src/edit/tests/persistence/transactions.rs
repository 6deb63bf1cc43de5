//! Operations on several files are atomic, on disk and in memory.

use std::fs;

use crate::edit::test_support::{FLOWER, TestSession};
use crate::edit::{Action, ExportKind, ExportRequest};
use crate::format::tests::failure_injection::{fail_each_write, read_tree};
use crate::format::{Disk, Source};

const TWO_TILESETS: &str = r#"<map orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">
 <tileset firstgid="1" name="one" tilewidth="16" tileheight="16"><image source="../assets/art/hero.png"/></tileset>
 <tileset firstgid="900" name="two" tilewidth="8" tileheight="8"><image source="../assets/art/hero.png"/></tileset>
 <layer name="ground" width="2" height="1"><data encoding="csv">1,900</data></layer>
</map>"#;

/// Fails each write of `action` in turn, and asserts that the editor's state is unchanged after each failure.
/// Returns the number of failures.
fn inject_write_failures(session: &mut TestSession, action: &Action) -> usize {
    let get_state = |session: &TestSession| {
        let editor = &session.editor;
        let active_path = editor.active_document().unwrap().0.clone();
        (
            editor.assets().documents.clone(),
            editor.session.documents.store.unsaved_paths(),
            editor.session.project().cloned(),
            active_path,
        )
    };
    let expected = get_state(session);
    fail_each_write(&session.resolve_path(""), || {
        session.dispatch_action(action.clone());
        let has_failed = session
            .editor
            .notifications
            .problems
            .drain(..)
            .any(|problem| problem.message.to_string().contains("cannot be written"));
        assert!(!has_failed || get_state(session) == expected, "a failure changed the editor's state");
        !has_failed
    })
}

#[test]
fn rename_and_move_are_atomic_and_keep_history() {
    for (from, to) in
        [("village.map.ron", "town.map.ron"), ("village.tileset.ron", "tilesets/outdoor/town.tileset.ron")]
    {
        let mut session = TestSession::open_village();
        let (from, to, original) =
            (session.resolve_path(from), session.resolve_path(to), read_tree(&session.resolve_path("")));
        let failure_count =
            inject_write_failures(&mut session, &Action::MoveFile { from: from.clone(), to: to.clone() });
        assert!(failure_count >= 7, "{failure_count} failures");
        assert!(to.is_file() && !from.exists() && session.editor.session.documents.store.contains(&to));

        let (actual, versions) =
            (read_tree(&session.resolve_path("")), session.editor.settings.local_history().unwrap().versions());
        let changed: Vec<_> = original.iter().filter(|(path, bytes)| actual.get(*path) != Some(bytes)).collect();
        assert!(changed.len() >= 2);
        for (path, bytes) in changed {
            let version = versions.iter().find(|version| *version.file == **path).unwrap();
            assert_eq!(&Disk.read(&version.backup_path).ok(), bytes, "{path:?}");
        }
    }
}

#[test]
fn rename_updates_the_project_in_memory() {
    let mut session = TestSession::open_village();
    let to = session.resolve_path("town.map.ron");
    session.dispatch_action(Action::MoveFile { from: session.resolve_path("village.map.ron"), to: to.clone() });
    assert_eq!(session.editor.session.project().unwrap().start, Some(to));
}

#[test]
fn save_as_with_imported_tilesets_is_atomic() {
    let mut session = TestSession::open_village();
    let (from, to) = (session.resolve_path("town.tmx"), session.resolve_path("imported/town.map.ron"));
    fs::write(&from, TWO_TILESETS).unwrap();
    session.dispatch_action(Action::Open(from.clone()));
    session.select_brush(FLOWER, FLOWER);
    session.click_cell((1, 0));
    session.dispatch_action(Action::DismissPrompt);
    // 1 directory, and 3 steps for each of 3 files.
    assert_eq!(
        inject_write_failures(
            &mut session,
            &Action::SaveAs { from, to: to.clone(), overwrite: false, next_action: None }
        ),
        10
    );
    assert!(["town.map.ron", "one.tileset.ron", "two.tileset.ron"].iter().all(|name| to.resolve(name).is_file()));
    assert_eq!(session.editor.session.documents.store.unsaved_paths(), []);
}

#[test]
fn export_with_side_files_is_atomic() {
    for (kind, name) in [(ExportKind::Tiled, "export/village.tmx"), (ExportKind::Flat, "export/village.json")] {
        let mut session = TestSession::open_village();
        let export = ExportRequest { kind, output_path: session.resolve_path(name), image_options: Default::default() };
        let action = Action::Export { request: export, overwrite: false };
        assert!(inject_write_failures(&mut session, &action) >= 7, "{name}");
    }
}

#[test]
fn import_of_a_directory_is_atomic() {
    let mut session = TestSession::open_village();
    let from = session.resolve_path("../tiled");
    fs::create_dir(&from).unwrap();
    for name in ["a.tmx", "b.tmx"].iter() {
        fs::write(from.join(name), TWO_TILESETS).unwrap();
    }
    let action = Action::Import { source: from, output_directory: session.resolve_path("imported"), overwrite: false };
    assert_eq!(inject_write_failures(&mut session, &action), 13);
}
