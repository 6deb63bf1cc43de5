//! Tests of game frames and of rendering them into a caller-provided buffer.

use std::collections::BTreeSet;
use std::sync::Arc;

use euclid::{point2, rect, size2};
use mapchip::bitmap::Premultiplied;
use mapchip::compose::{Scene, compose};
use mapchip::geometry::PixelRect;
use mapchip::internal::iter_points;
use mapchip::model::{AssetPath, Character, CharacterSheet, Diagonal, Document, MovementSettings, Project, TileId};
use mapchip::render::cpu::{Surface, render, render_scaled};

use crate::support::game::{format_map, play_and_observe, play_keys, start_game, start_game_with_project};

/// A map layout with a tree, a sign, an arch and bush tiles.
const MAP_LAYOUT: [&str; 6] = ["@.......", ".T.#....", "........", ".\"\".A...", ".\"\".....", "........"];

#[test]
fn game_frames_match_editor_rendering() {
    let input_keys = "right:32 down:32 left:32 up:32 right:64 down:32 left:48 down+right:23 down+left:23 right:64 \
        up:48 up+right:23 down+right:23 down:32 down+left:23 left:64 up+left:23 up+right:23 left:32";
    for free in [false, true] {
        let project = Project {
            resolution: size2(128, 96),
            walking: MovementSettings { free, ..MovementSettings::default() },
            ..Project::default()
        };
        let mut game = start_game_with_project(project, &[&format_map(&MAP_LAYOUT.join("/"), "", "")]);
        let (mut editor_scene, mut directions) = (game.world().field().scene().clone(), BTreeSet::new());
        let mut previous = game.world().field().player().bounds(&editor_scene).min;
        play_and_observe(&mut game, input_keys, |game| {
            let (player, mut map) = (game.world().field().player(), (**editor_scene.map()).clone());
            let character = Character::new("", player.sheet.clone(), player.at);
            map.characters =
                Arc::new(vec![Character { nudge: player.pixel_offset, facing: player.facing, ..character }]);
            editor_scene = Scene::new(Arc::new(map), game.world().assets());
            assert!(render(&game.frame()) == render(&compose(&editor_scene, &game.world().view())), "at {player:?}");
            let current = player.bounds(&editor_scene).min;
            directions.insert((current - std::mem::replace(&mut previous, current)).to_tuple());
        });
        directions.remove(&(0, 0));
        assert_eq!(directions.len(), 8, "{directions:?}");
    }
}

#[test]
fn scaled_render_respects_clip_and_pitch() {
    let game = start_game_with_project(
        Project { resolution: size2(32, 24), ..Project::default() },
        &[&format_map("T#/@~", "", "")],
    );
    let (frame, pitch) = (game.frame(), 103);
    let unscaled = render(&frame);
    for (scale, origin, clip) in
        [(3, (-7, -5), (4, 2, 61, 50)), (2, (50, 30), (-9, -9, 999, 999)), (1, (5, 5), (0, 0, 5, 99))]
    {
        let clip: PixelRect = rect(clip.0, clip.1, clip.2, clip.3).to_box2d();
        let mut pixels = vec![Premultiplied::WHITE; pitch * 70 - 20];
        render_scaled(&frame, Surface { pixels: &mut pixels, pitch, clip }, origin.into(), scale.try_into().unwrap());
        for (position, &pixel) in iter_points(PixelRect::from_size(size2(pitch as i32, 70))).zip(&pixels) {
            let source = point2(
                (position.x - origin.0).div_euclid(scale.into()),
                (position.y - origin.1).div_euclid(scale.into()),
            );
            let expected = unscaled.get(source).filter(|_| clip.contains(position)).unwrap_or(Premultiplied::WHITE);
            assert_eq!(pixel, expected, "{position:?} at scale {scale}");
        }
    }
}

/// Returns the pixels of the frame after replaying `keys`, with `edit` applied to the player's sheet.
fn render_with_sheet_edit(layout: &str, keys: &str, edit: fn(&mut CharacterSheet)) -> Vec<Premultiplied> {
    let mut game = start_game(&[&format_map(layout, "", "")]);
    let (mut assets, path) = (game.world().assets().clone(), AssetPath::new("tall.character.ron"));
    let mut sheet = (**assets.character(&path).unwrap()).clone();
    edit(&mut sheet);
    assets.documents.insert(path, Document::Character(Arc::new(sheet)));
    game.update_assets(&assets);
    play_keys(&mut game, keys);
    render(&game.frame()).pixels().to_vec()
}

#[test]
fn diagonal_frames_are_used_only_during_diagonal_movement() {
    let add_diagonal_frames =
        |sheet: &mut CharacterSheet| sheet.diagonal = [(Diagonal::DownRight, vec![TileId::new(0, 3)])].into();
    let is_frame_changed = |keys| {
        render_with_sheet_edit("@./..", keys, add_diagonal_frames) != render_with_sheet_edit("@./..", keys, |_| {})
    };
    assert_eq!(["down+right:9", "down+right:9 wait:30", "right:9"].map(is_frame_changed), [true, false, false]);
}

#[test]
fn ignores_bushes_disables_bush_effect() {
    let ignore_bushes = |sheet: &mut CharacterSheet| sheet.ignores_bushes = true;
    let is_frame_changed =
        |keys| render_with_sheet_edit("@\"", keys, ignore_bushes) != render_with_sheet_edit("@\"", keys, |_| {});
    assert_eq!(["wait:1", "right:16"].map(is_frame_changed), [false, true]);
}
