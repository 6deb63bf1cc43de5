//! First-run workflow: creating a project, adding sheets, painting and packing.

use std::fs;

use crate::edit::documents::workspace::Workspace;
use crate::edit::editor::borrow_workspace;
use crate::edit::playtest::{PlaytestSource, find_playtest_start};
use crate::edit::test_support::{FLOWER, GRASS, OAK, TestSession};
use crate::edit::tools::Placement;
use crate::edit::{Action, Command, Prompt, StatusMessage};
use crate::format::{Disk, FileKind, load};
use crate::model::{AssetPath, Behavior};
use crate::play::{Game, Setup};

fn resolve_temp_path(session: &TestSession, name: &str) -> AssetPath {
    Disk::locate(session.temp_directory.path().join(name))
}

fn create_project_session() -> TestSession {
    let mut session = TestSession::open_village();
    session.dispatch_action(Action::NewProject(resolve_temp_path(&session, "game")));
    session
}

fn current_layer_name(session: &TestSession) -> &str {
    &session.active_map().layers[session.editor.active_map().unwrap().1.layer].name
}

#[test]
fn new_project_replaces_open_project_after_save() {
    let mut session = TestSession::open_village();
    session.run_command(Command::AddLayer);
    session.dispatch_action(Action::NewProject(resolve_temp_path(&session, "game")));
    let Some(Prompt::UnsavedChanges { paths, next_action }) = session.editor.notifications.prompt.take() else {
        panic!("nothing was asked")
    };
    assert!(session.editor.active_map().is_some());
    session.dispatch_action(Action::Save { paths, next_action: Some(next_action) });
    assert_eq!(session.editor.session.project().unwrap().name, "game");
    assert!(
        session.editor.session.tabs.as_slice().is_empty()
            && session.editor.session.documents.history.undo_label().is_none()
    );
    assert!(session.editor.assets().documents.keys().all(|path| path.starts_with(resolve_temp_path(&session, "game"))));
    assert!(fs::read_to_string(session.resolve_path("village.map.ron")).unwrap().contains("\"layer\""));
}

#[test]
fn opened_image_sheet_kind_is_detected_and_can_be_toggled() {
    let mut session = create_project_session();
    for (image, sheet) in
        [("hero", "hero.character.ron"), ("cat", "cat.character.ron"), ("village", "village.tileset.ron")]
    {
        session.dispatch_action(Action::Open(resolve_temp_path(&session, &format!("assets/art/{image}.png"))));
        assert_eq!(session.editor.active_document().unwrap().0.name(), sheet);
    }
    session.dispatch_action(Action::ToggleSheetKind(resolve_temp_path(&session, "game/hero.character.ron")));
    let names: Vec<_> = session.editor.session.documents.store.unsaved_paths().iter().map(AssetPath::name).collect();
    assert_eq!(names, ["cat.character.ron", "hero.tileset.ron", "village.tileset.ron"]);
}

#[test]
fn eight_character_sheet_creates_eight_documents() {
    let mut session = create_project_session();
    let image = resolve_temp_path(&session, "people.png");
    let pixel_color = |position: crate::geometry::PixelPoint| {
        let is_sprite_pixel = (6..18).contains(&(position.x % 24)) && position.y % 32 > 8;
        if is_sprite_pixel { crate::bitmap::Color::WHITE } else { crate::bitmap::Color::CLEAR }
    };
    crate::export::write_bitmap(&image, &crate::bitmap::Bitmap::from_fn((288, 256).into(), pixel_color)).unwrap();
    session.dispatch_action(Action::Open(image));
    let first = resolve_temp_path(&session, "game/people.character.ron");
    for _ in 0..2 {
        session.dispatch_action(Action::AddRemainingCharacters(first.clone()));
        assert_eq!(session.editor.session.list_files(FileKind::Character).len(), 8);
    }
    let last = session.editor.assets().character(&first.resolve("people 8.character.ron")).unwrap();
    assert_eq!(last.frames(crate::model::Facing::Down)[0], (10, 6).into());
}

#[test]
fn external_image_is_copied_into_project() {
    let mut session = create_project_session();
    let image = resolve_temp_path(&session, "assets/art/village.png");
    session.dispatch_action(Action::Open(image.clone()));
    assert!(session.editor.session.has_external_image());
    session.dispatch_action(Action::CopyImageIntoProject);
    assert!(
        !session.editor.session.has_external_image() && session.serialize_document().contains("image: \"village.png\"")
    );
    assert_eq!(fs::read(resolve_temp_path(&session, "game/village.png")).unwrap(), fs::read(image).unwrap());
    session.run_command(Command::Undo);
    assert!(session.editor.session.has_external_image());
}

#[test]
fn brush_selects_suitable_layer_unless_layer_is_explicit() {
    let mut session = TestSession::with_empty_map(8, 8);
    session.select_brush(GRASS, GRASS);
    session.click_cell((0, 0));
    assert_eq!(current_layer_name(&session), "grass");
    for (tile, layer) in [(FLOWER, "paths"), (OAK, "scenery"), (FLOWER, "plants"), (OAK, "scenery")] {
        session.select_brush(tile, tile);
        assert_eq!(
            (current_layer_name(&session), &session.editor.notifications.status_message),
            (layer, &Some(StatusMessage::LayerAutoSelected { name: layer.into() }))
        );
    }
    session.run_command(Command::AddObjectLayer);
    session.select_brush(OAK, OAK);
    assert_eq!(current_layer_name(&session), "scenery");
    session.dispatch_action(Action::SelectLayer(0));
    session.select_brush(FLOWER, FLOWER);
    assert_eq!(current_layer_name(&session), "grass");
}

#[test]
fn diagonal_terrain_stroke_is_four_connected() {
    let mut session = TestSession::with_empty_map(3, 3);
    session.run_command(Command::TerrainTool);
    session.drag_pointer((0, 0), (2, 2));
    assert_eq!(session.format_layer(), ["00.", ".00", "..0"]);
}

#[test]
fn tileset_removal_and_deletion_require_no_references() {
    let mut session = TestSession::with_empty_map(4, 4);
    let (map, copy) = (session.resolve_path("new.map.ron"), session.resolve_path("village 2.tileset.ron"));
    session.dispatch_action(Action::Duplicate(session.resolve_path("village.tileset.ron")));
    session.dispatch_action(Action::Activate(map.clone()));
    let tileset = session.editor.assets().tileset(&copy).unwrap().clone();
    let cell = crate::geometry::rect_from_corners(GRASS.into(), GRASS.into());
    session.dispatch_action(Action::SelectBrush(crate::edit::tools::Brush::from_sheet(&copy, &tileset, cell)));
    session.click_cell((0, 0));
    session.run_command(Command::Save);
    session.dispatch_action(Action::RemoveTileset(copy.clone()));
    assert_eq!(
        session.editor.notifications.status_message,
        Some(StatusMessage::TilesetInUse { name: "village 2".into() })
    );
    session.select_brush((1, 0), (1, 0));
    session.click_cell((0, 0));
    session.dispatch_action(Action::RemoveTileset(copy.clone()));
    session.dispatch_action(Action::DeleteFile(copy.clone()));
    assert_eq!(
        session.editor.notifications.status_message,
        Some(StatusMessage::FileInUse { dependent: "new.map.ron".into() }),
        "its file still names it"
    );
    session.run_command(Command::Save);
    session.dispatch_action(Action::DeleteFile(copy.clone()));
    assert!(!copy.exists() && session.format_layer()[0] == "1...");
    load(&Disk, &map).unwrap().whole().unwrap();
}

#[test]
fn new_project_packs_and_starts_with_default_settings() {
    let mut session = create_project_session();
    session.dispatch_action(Action::Open(resolve_temp_path(&session, "assets/art/hero.png")));
    session.dispatch_action(Action::NewMap(
        resolve_temp_path(&session, "game/town.map.ron"),
        session.editor.session.create_map_template(),
    ));
    for cell in [(3, 4), (5, 4)] {
        session.dispatch_action(Action::StartPlacement(Placement::Character(resolve_temp_path(
            &session,
            "game/hero.character.ron",
        ))));
        session.click_cell(cell);
    }
    let behaviors: Vec<_> =
        session.active_map().characters.iter().map(|character| character.behavior.clone()).collect();
    assert_eq!(behaviors, [Behavior::Player, Behavior::Stand]);
    session.dispatch_action(Action::Open(resolve_temp_path(&session, "assets/art/cat.png")));
    session.dispatch_action(Action::NewMap(
        resolve_temp_path(&session, "game/inn.map.ron"),
        session.editor.session.create_map_template(),
    ));
    let party = create_playtest_setup(&mut session).unwrap().project.party;
    assert_eq!(party, [resolve_temp_path(&session, "game/hero.character.ron")], "the town's player walks the inn too");
    let pack_path = resolve_temp_path(&session, "game.zip");
    session.dispatch_action(Action::Pack { output_path: pack_path.clone(), standalone: false, overwrite: false });
    let Some(Prompt::UnsavedChanges { paths, next_action }) = session.editor.notifications.prompt.take() else {
        panic!("nothing was asked")
    };
    session.dispatch_action(Action::Save { paths, next_action: Some(next_action) });
    let game = Game::new(Setup::open(pack_path).unwrap()).unwrap();
    assert_eq!(game.world().field().path().name(), "town.map.ron");
}

fn create_playtest_setup(TestSession { editor, .. }: &mut TestSession) -> Option<crate::play::Setup> {
    let workspace = &borrow_workspace!(editor);
    PlaytestSource { workspace, files: &editor.session.files, scene: None }
        .create_setup(find_playtest_start(workspace)?)
}
