//! Operations that involve several project files.

use std::fs;

use crate::edit::maps::doors::find_object_by_id;
use crate::edit::test_support::{FLOWER, GRASS, OAK, TestSession, WaitForEditor};
use crate::edit::tools::Placement;
use crate::edit::{Action, Command, MapEdit};
use crate::format::{Disk, load};
use crate::geometry::CellRect;
use crate::model::{self, Effect, Object, Trigger};

fn create_place_door_action() -> Action {
    let go_action = model::Action {
        when: Trigger::Touch,
        effect: Effect::Go { map: None, object: String::new(), facing: None },
        ..Default::default()
    };
    Action::StartPlacement(Placement::Object(Box::new(Object {
        kind: "door".into(),
        actions: vec![go_action],
        ..Object::default()
    })))
}

/// Follows the selected door, and returns the active map's name and the selected object's ID.
fn follow_selected_door(session: &mut TestSession) -> (String, String) {
    session.run_command(Command::FollowDoor);
    (session.editor.active_document().unwrap().0.stem(), session.editor.session.selected_object().unwrap().id.clone())
}

#[test]
fn door_link_is_bidirectional_and_one_undo_step() {
    let mut session = TestSession::with_empty_map(5, 5);
    session.dispatch_action(create_place_door_action());
    session.click_cell((2, 4));
    session.dispatch_action(Action::Open(session.resolve_path("forest.map.ron")));
    session.click_cell((3, 3));
    assert_eq!(follow_selected_door(&mut session), ("new".into(), "door-2-4".into()));
    assert_eq!(follow_selected_door(&mut session), ("forest".into(), "door-3-3".into()));
    session.run_command(Command::Undo);
    assert_eq!(session.editor.session.documents.store.unsaved_paths(), [session.resolve_path("new.map.ron")]);
}

#[test]
fn door_link_survives_undo_resize_and_rename() {
    let mut session = TestSession::open_village();
    let (door, before) = (
        find_object_by_id(session.active_map(), "inn-door").unwrap(),
        session.active_map().find_object("inn-door").unwrap().1.at,
    );
    session.dispatch_action(Action::SelectEntity(door));
    session.dispatch_action(Action::RenameObject("front".into()));
    session.select_brush(FLOWER, FLOWER);
    session.click_cell((20, 17));
    session.run_command(Command::Undo);
    session.dispatch_action(Action::EditMap(MapEdit::SetBounds(CellRect::new((-3, 0).into(), (36, 26).into()))));
    session.dispatch_action(Action::SelectEntity(door));
    assert_eq!(follow_selected_door(&mut session).0, "house");
    assert_eq!(follow_selected_door(&mut session), ("village".into(), "front".into()));
    assert_eq!(session.editor.session.selected_object().unwrap().at, before + euclid::vec2(48.0, 0.0));
}

#[test]
fn tile_search_and_replace_include_unopened_maps() {
    let mut session = TestSession::open_village();
    let find_usages = |session: &mut TestSession, tile| {
        session.select_brush(tile, tile);
        session.run_command(Command::FindUsages);
        session.editor.session.index.search.as_ref().unwrap().matches.clone()
    };
    let sum_counts = |usages: &[(_, _, usize)]| usages.iter().map(|(.., count)| count).sum::<usize>();
    let (flowers, grass) = (find_usages(&mut session, FLOWER), find_usages(&mut session, GRASS));
    assert!(grass.iter().any(|(path, ..)| path.stem() == "forest"));
    session.dispatch_action(Action::ShowUsages(grass[0].0.clone(), grass[0].1));
    let selection = session.editor.active_map().unwrap().1.cells.as_ref().unwrap();
    assert_eq!(selection.iter_runs().map(|row| row.width() as usize).sum::<usize>(), grass[0].2);
    session.select_brush(FLOWER, FLOWER);
    session.dispatch_action(Action::ReplaceUsages);
    assert_eq!(
        (sum_counts(&find_usages(&mut session, FLOWER)), find_usages(&mut session, GRASS)),
        (sum_counts(&flowers) + sum_counts(&grass), vec![])
    );
    session.run_command(Command::Undo);
    assert_eq!(session.editor.session.documents.store.unsaved_paths(), []);
}

#[test]
fn moving_files_preserves_references_and_undo_history() {
    let mut session = TestSession::open_village();
    session.select_brush(OAK, OAK);
    session.click_cell((21, 19));
    session.run_command(Command::Save);
    let expected_image = session.render_map(&session.resolve_path("village.map.ron"));
    for (from, to) in [
        ("village.map.ron", "towns/home.map.ron"),
        ("village.tileset.ron", "sets/outside.tileset.ron"),
        ("../assets/art/village.png", "sets/outside.png"),
    ] {
        session.dispatch_action(Action::MoveFile { from: session.resolve_path(from), to: session.resolve_path(to) });
        assert!(!session.resolve_path(from).exists());
    }
    let map_path = session.resolve_path("towns/home.map.ron");
    assert_eq!(
        (
            session.editor.active_document().unwrap().0,
            &session.editor.notifications.problems,
            session.editor.session.documents.store.unsaved_paths()
        ),
        (&map_path, &vec![], vec![])
    );
    assert!(
        session.render_map(&map_path) == expected_image
            && session.editor.session.project().unwrap().start.as_ref() == Some(&map_path)
    );
    assert!(load(&Disk, &session.resolve_path("forest.map.ron")).unwrap().whole().is_ok());
    assert!(fs::read_to_string(session.resolve_path("house.map.ron")).unwrap().contains("towns/home.map.ron"));
    session.run_command(Command::Undo);
    session.run_command(Command::Save);
    assert!(
        load(&Disk, &map_path).unwrap().whole().is_ok()
            && session.editor.notifications.problems.is_empty()
            && session.editor.notifications.prompt.is_none()
    );
}

#[test]
fn duplicated_map_gets_new_object_ids() {
    let mut session = TestSession::open_village();
    let collect_ids =
        |session: &TestSession| session.active_map().objects().map(|(_, object)| object.id.clone()).collect::<Vec<_>>();
    let original = collect_ids(&session);
    session.dispatch_action(Action::Duplicate(session.resolve_path("village.map.ron")));
    assert_eq!(session.editor.session.documents.store.unsaved_paths(), [session.resolve_path("village 2.map.ron")]);
    assert!(
        collect_ids(&session).len() == original.len() && collect_ids(&session).iter().all(|id| !original.contains(id))
    );
}

#[test]
fn stamp_is_saved_with_map_and_persists_after_restart() {
    let mut session = TestSession::with_empty_map(4, 1);
    session.select_brush((5, 0), (6, 0));
    session.dispatch_action(Action::SaveStamp("1".into()));
    session.run_command(Command::Save);
    session.editor = crate::edit::Editor::new(
        crate::edit::test_support::create_test_settings(session.temp_directory.path()),
        std::sync::Arc::new(|| {}),
    );
    session.dispatch_action(Action::Open(session.resolve_path("new.map.ron")));
    session.dispatch_action(Action::SelectStamp("1".into()));
    session.click_cell((1, 0));
    assert_eq!(session.format_layer(), [".56."]);
}

#[test]
fn world_layout_follows_door_links() {
    let mut session = TestSession::open_village();
    session.editor.wait_until(|editor| editor.session.index.map_index.maps.len() == 3);
    let layout = session.editor.session.index.map_index.compute_layout(Some(&session.resolve_path("village.map.ron")));
    let [village, forest, house] =
        ["village", "forest", "house"].map(|name| layout[&session.resolve_path(&format!("{name}.map.ron"))]);
    assert!(forest.min.x > village.max.x && house.max.y < village.min.y && !house.intersects(&forest));
}

#[test]
fn deleted_map_is_stored_in_local_history() {
    let mut session = TestSession::open_village();
    let village = session.resolve_path("village.map.ron");
    session.dispatch_action(Action::DeleteFile(village.clone()));
    assert!(!village.exists() && session.editor.active_document().is_none());
    assert_eq!(session.editor.settings.local_history().unwrap().versions().len(), 1);
}

#[test]
fn standalone_sheet_opens_project_in_its_directory() {
    let mut session = TestSession::open_village();
    let directory = tempfile::tempdir().unwrap();
    let image = Disk::locate(directory.path().join("hero.png"));
    fs::copy(session.resolve_path("../assets/art/hero.png"), &image).unwrap();
    session.editor = crate::edit::Editor::new(
        crate::edit::test_support::create_test_settings(session.temp_directory.path()),
        std::sync::Arc::new(|| {}),
    );
    session.dispatch_action(Action::NewSheet(image.clone(), crate::format::FileKind::Tileset));
    let template = session.editor.session.create_map_template();
    assert_eq!(session.editor.session.files.directory.as_ref().unwrap().root(), image.directory());
    assert_eq!((template.tilesets, template.tile.to_tuple()), (vec![image.resolve("hero.tileset.ron")], (18, 18)));
}
