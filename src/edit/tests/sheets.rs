//! Sheet analysis, tile properties, and joining and splitting tiles.

use std::sync::Arc;

use crate::bitmap::Bitmap;
use crate::edit::sheets::{ReshapeOperation, TilePropertyEdit};
use crate::edit::test_support::{FIR, FLOWER, OAK, TestSession, WaitForEditor};
use crate::edit::{Action, Command};
use crate::export::write_bitmap;
use crate::format::{Disk, load_image};
use crate::geometry::{iter_points, rect_from_corners};
use crate::model::{Depth, Passage, TileId, Tileset};

fn get_village_tileset(session: &TestSession) -> &Arc<Tileset> {
    session.editor.assets().tileset(&session.resolve_path("village.tileset.ron")).unwrap()
}

fn apply_reshape(session: &mut TestSession, operation: ReshapeOperation) {
    session.dispatch_action(Action::ReshapeTiles(session.resolve_path("village.tileset.ron"), vec![operation]));
    assert_eq!(
        (&session.editor.notifications.status_message, &session.editor.notifications.problems),
        (&None, &vec![])
    );
}

#[test]
fn split_and_join_preserve_rendering_of_open_and_unopened_maps() {
    let mut session = TestSession::open_village();
    let maps = ["village.map.ron", "forest.map.ron"].map(|name| session.resolve_path(name));
    let mut other_session = TestSession::open_village();
    other_session.dispatch_action(Action::Open(other_session.resolve_path("forest.map.ron")));
    let before = [session.render_map(&maps[0]), other_session.render_canvas()];
    let (text, sheet) = (session.serialize_document(), get_village_tileset(&session).clone());
    let trees = rect_from_corners(OAK.into(), (15, 11).into());
    apply_reshape(&mut session, ReshapeOperation::Split(trees));
    assert_eq!(session.editor.session.documents.store.unsaved_paths().len(), 3);
    assert!(maps.each_ref().map(|map| session.render_map(map)) == before);
    apply_reshape(&mut session, ReshapeOperation::Join(sheet.tile_bounds(TileId::new(0, 9))));
    assert!(maps.each_ref().map(|map| session.render_map(map)) == before);
    assert_eq!(get_village_tileset(&session).tile(TileId::new(0, 9)), sheet.tile(TileId::new(0, 9)));
    session.run_command(Command::Undo);
    session.run_command(Command::Undo);
    session.dispatch_action(Action::Open(maps[0].clone()));
    assert_eq!((session.serialize_document(), session.editor.session.documents.store.unsaved_paths()), (text, vec![]));
}

#[test]
fn join_merges_complete_flipped_blocks_and_skips_partial_blocks() {
    let mut session = TestSession::with_empty_map(8, 2);
    session.dispatch_action(Action::SelectLayer(0));
    session.select_brush((5, 0), (6, 0));
    session.click_cell((0, 0));
    session.run_command(Command::FlipHorizontal);
    session.click_cell((3, 0));
    session.select_brush(FLOWER, FLOWER);
    session.click_cell((6, 0));
    let before = session.render_map(&session.resolve_path("new.map.ron"));
    apply_reshape(&mut session, ReshapeOperation::Join(rect_from_corners((5, 0).into(), (6, 0).into())));
    assert!(session.render_map(&session.resolve_path("new.map.ron")) == before);
    assert!(
        session.serialize_document().contains("\"village5.0 . . village5.0h . . village5.0c\""),
        "{}",
        session.serialize_document()
    );
}

#[test]
fn saving_tileset_saves_maps_updated_with_it() {
    let mut session = TestSession::open_village();
    session.dispatch_action(Action::Open(session.resolve_path("village.tileset.ron")));
    apply_reshape(&mut session, ReshapeOperation::Split(rect_from_corners(FIR.into(), FIR.into())));
    session.run_command(Command::Save);
    assert_eq!(session.editor.session.documents.store.unsaved_paths(), []);
}

#[test]
fn property_edits_apply_to_joined_tile_containing_cell() {
    let session = TestSession::open_village();
    let mut tileset = Tileset::clone(get_village_tileset(&session));
    let oak = TileId::new(0, 9);
    for cell in iter_points(tileset.tile_bounds(oak)) {
        TilePropertyEdit::Footprint(cell.y == 11).apply(&mut tileset, cell);
    }
    TilePropertyEdit::Depth(Depth::Flat).apply(&mut tileset, (1, 10).into());
    let tile = tileset.tile(oak);
    assert_eq!(
        (tile.depth, tile.passage, tile.footprint.len(), tile.effective_footprint().len()),
        (Depth::Flat, Passage::Solid, 0, 3)
    );
}

#[test]
fn resized_sheet_image_reloads_and_preserves_map_cells() {
    let mut session = TestSession::open_village();
    let (image, map) = (session.resolve_path("../assets/art/village.png"), session.resolve_path("village.map.ron"));
    let (original, expected_image, text) =
        (load_image(&Disk, &image).unwrap(), session.render_map(&map), session.serialize_document());
    for (size, is_same) in [(original.size() + euclid::size2(90, 34), true), ((40, 40).into(), false)] {
        write_bitmap(&image, &Bitmap::from_fn(size, |position| original.get(position).unwrap_or_default())).unwrap();
        session.editor.wait_until(|editor| editor.assets().images[&image].size() == size);
        assert_eq!((session.render_canvas() == expected_image, session.serialize_document() == text), (is_same, true));
    }
}

#[test]
fn upscaled_sheet_is_detected_and_can_be_downscaled() {
    let mut session = TestSession::open_village();
    let hero = load_image(&Disk, &session.resolve_path("../assets/art/hero.png")).unwrap();
    let upscaled_path = session.resolve_path("big.png");
    write_bitmap(&upscaled_path, &Bitmap::from_fn(hero.size() * 2, |position| hero.get(position / 2).unwrap()))
        .unwrap();
    session.dispatch_action(Action::NewSheet(upscaled_path, crate::format::FileKind::Character));
    let pitch =
        |session: &TestSession| session.editor.active_document().unwrap().1.sheet().unwrap().0.grid.pitch().to_tuple();
    assert_eq!(pitch(&session), (40, 36));
    session.editor.wait_until(|editor| editor.session.preview.sheet_analyzer.analysis.is_some());
    session.dispatch_action(Action::SaveDownscaledImage);
    assert_eq!((pitch(&session), load_image(&Disk, &session.resolve_path("big-1x.png")).unwrap()), ((20, 18), hero));
}
