//! Tests of the sheet edit operations.

use std::sync::Arc;

use super::{
    CharacterPreset, CharacterSheetEdit, MAX_FOOT_OFFSET, SheetEdit, TilePropertyEdit, TilesetEdit, WalkDirection,
};
use crate::bitmap::Color;
use crate::geometry::{CellRect, PixelSize};
use crate::model::{
    AssetPath, AutotileLayout, CharacterSheet, Depth, Diagonal, Document, Facing, Grid, Passage, Sheet, Terrain,
    TileId, Tileset,
};

fn create_sheet() -> Sheet {
    Sheet { image: AssetPath::new("sheet.png"), grid: Grid::from_cell_size(PixelSize::splat(16)) }
}

/// Returns a tileset whose only multi-cell tile is 2x2 cells at (0, 0).
fn create_tileset() -> Tileset {
    let mut tileset = Tileset { sheet: Some(create_sheet()), ..Tileset::default() };
    tileset.update_tile(TileId::new(0, 0), |tile| tile.size = (2, 2).into());
    tileset
}

#[test]
fn grid_and_color_key_apply_to_both_sheet_types() {
    let grid = Grid::from_cell_size(PixelSize::new(24, 32));
    let character = CharacterSheet::new(create_sheet(), None);
    for document in [Document::Tileset(Arc::new(create_tileset())), Document::Character(Arc::new(character))] {
        let edited = SheetEdit::SetGrid(grid).apply(&document).unwrap();
        let edited = SheetEdit::SetColorKey(Some(Color::WHITE)).apply(&edited).unwrap();
        assert_eq!(edited.sheet().map(|(sheet, color_key)| (sheet.grid, color_key)), Some((grid, Some(Color::WHITE))));
    }
}

#[test]
fn edit_for_another_document_type_returns_none() {
    let image_collection = Document::Tileset(Arc::default());
    assert!(SheetEdit::SetGrid(create_sheet().grid).apply(&image_collection).is_none());
    assert!(SheetEdit::from(CharacterSheetEdit::SetLift(4)).apply(&image_collection).is_none());
}

#[test]
fn set_passage_updates_each_tile_that_intersects_the_rect() {
    let mut tileset = create_tileset();
    TilesetEdit::SetPassage(CellRect::new((1, 1).into(), (3, 2).into()), Passage::Solid).apply(&mut tileset);
    let solid_tiles = tileset.tiles.iter().filter(|(_, tile)| tile.passage == Passage::Solid).map(|(&id, _)| id);
    assert_eq!(Vec::from_iter(solid_tiles), [TileId::new(0, 0), TileId::new(2, 1)]);
}

#[test]
fn solid_terrain_layout_sets_passage_only_when_the_layout_changes() {
    let (mut tileset, id) = (create_tileset(), TileId::new(4, 0));
    let set_terrain = |tileset: &mut Tileset, name: &str, layout| {
        TilesetEdit::SetTerrain(id, Some(Terrain::new(name, layout))).apply(tileset);
        tileset.tile(id).passage
    };
    assert_eq!(set_terrain(&mut tileset, "a", AutotileLayout::Floor), Passage::Open);
    assert_eq!(set_terrain(&mut tileset, "a", AutotileLayout::Wall), Passage::Solid);
    tileset.update_tile(id, |tile| tile.passage = Passage::Open);
    assert_eq!(set_terrain(&mut tileset, "renamed", AutotileLayout::Wall), Passage::Open);
}

#[test]
fn painting_upright_depth_preserves_the_clamped_foot_line() {
    let mut tileset = create_tileset();
    TilesetEdit::SetFootLine(TileId::new(0, 0), i32::MAX).apply(&mut tileset);
    let property = TilePropertyEdit::Depth(Depth::Upright { foot: 0 });
    TilesetEdit::PaintProperty(property, vec![(1, 1).into(), (2, 1).into()]).apply(&mut tileset);
    assert_eq!(tileset.tile(TileId::new(0, 0)).depth, Depth::Upright { foot: MAX_FOOT_OFFSET });
    assert_eq!(tileset.tile(TileId::new(2, 1)).depth, Depth::Upright { foot: 0 });
}

#[test]
fn appended_frames_follow_the_tile_and_repeat_the_last_duration() {
    let (mut tileset, id) = (create_tileset(), TileId::new(4, 0));
    TilesetEdit::AppendFrame { tile: id, frame_tile: TileId::new(5, 0) }.apply(&mut tileset);
    tileset.update_tile(id, |tile| tile.frames[1].ms = 50.try_into().unwrap());
    TilesetEdit::AppendFrame { tile: id, frame_tile: TileId::new(6, 0) }.apply(&mut tileset);
    let frames = tileset.tile(id).frames.iter().map(|frame| (frame.at.column, frame.ms.get()));
    assert_eq!(Vec::from_iter(frames), [(4, 200), (5, 50), (6, 50)]);
}

#[test]
fn removing_frames_drops_empty_cycles_and_keeps_one_cardinal_frame() {
    let mut sheet = CharacterSheet::new(create_sheet(), None);
    sheet.walk.clear();
    let directions = [
        WalkDirection::Cardinal(Facing::Down),
        WalkDirection::Cardinal(Facing::Up),
        WalkDirection::Diagonal(Diagonal::UpLeft),
    ];
    for (row, direction) in (0..).zip(directions) {
        CharacterSheetEdit::AppendFrame(direction, TileId::new(0, row)).apply(&mut sheet);
    }
    assert_eq!((sheet.walk.len(), sheet.diagonal.len()), (2, 1));
    for direction in directions {
        CharacterSheetEdit::RemoveLastFrame(direction).apply(&mut sheet);
    }
    assert!(sheet.diagonal.is_empty());
    assert_eq!(Vec::from_iter(sheet.walk), [(Facing::Up, vec![TileId::new(0, 1)])]);
}

#[test]
fn preset_edit_selects_the_character_at_its_index() {
    let mut sheet = CharacterSheet::new(create_sheet(), None);
    let (preset, image_size) = (CharacterPreset::Rm2000, PixelSize::new(288, 256));
    CharacterSheetEdit::ApplyPreset { preset, image_size, character_index: 5 }.apply(&mut sheet);
    assert_eq!(CharacterPreset::find_matching(&sheet, image_size), Some((preset, 5)));
}
