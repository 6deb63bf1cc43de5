//! Backward compatibility tests. Version 0.1 wrote the files in `tests/fixtures/format-1`; never edit them, because every later
//! version must load them losslessly.

use mapchip::bitmap::Color;
use mapchip::compose::{Millis, Scene, View, compose};
use mapchip::format::{Disk, Source, document_to_ron, load, load_image, load_project, project_to_ron};

use crate::support::files::get_format_1_path;

pub const DOCUMENTS: [&str; 7] = [
    "town.map.ron",
    "town.tileset.ron",
    "loose.tileset.ron",
    "small.character.ron",
    "kinds.ron",
    "stamps.ron",
    "rules.map.ron",
];

#[test]
fn format_1_files_round_trip_losslessly() {
    // Normalize line endings, which a Windows checkout may have converted to CRLF.
    let read_text = |path| Disk.text(path).unwrap().replace("\r\n", "\n");
    let (paths, project) = (DOCUMENTS.map(get_format_1_path), get_format_1_path("project.ron"));
    for path in &paths {
        let assets = load(&Disk, path).unwrap().whole().unwrap();
        assert_eq!(document_to_ron(path, &assets.documents[path]).unwrap(), read_text(path));
    }
    assert_eq!(project_to_ron(&project, &load_project(&Disk, &project).unwrap()).unwrap(), read_text(&project));
}

#[test]
fn format_1_map_matches_expected_image() {
    let path = get_format_1_path("town.map.ron");
    let assets = load(&Disk, &path).unwrap().whole().unwrap();
    let map = assets.map(&path).unwrap();
    let scene = Scene::new(map.clone(), &assets);
    let draw_list = compose(&scene, &View::new(map.bounds(), Millis(0)));
    let expected = load_image(&Disk, &get_format_1_path("expected.png")).unwrap().map(Color::to_premultiplied);
    assert!(mapchip::render::cpu::render(&draw_list) == expected);
}
