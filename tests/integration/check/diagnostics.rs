//! Tests that the sample project passes `check`, and that each injected defect is reported.

use std::io;
use std::sync::Arc;

use euclid::{point2, size2};
use mapchip::bitmap::{Bitmap, Color};
use mapchip::check::{Diagnostic, DiagnosticKind, DiagnosticTarget, check};
use mapchip::format::{Disk, MemorySource, Source, document_from_ron, load_project};
use mapchip::model::*;

use crate::support::files::get_village_path;
use crate::support::program::{get_stdout, run_mapchip};

/// The village fixture with `(path suffix, old, new)` text replacements applied. An empty `old` makes the file missing.
struct PatchedSource<'a>(&'a [(&'a str, &'a str, &'a str)]);

impl Source for PatchedSource<'_> {
    fn read(&self, path: &AssetPath) -> io::Result<Vec<u8>> {
        let mut bytes = Disk.read(path)?;
        for (_, old, new) in self.0.iter().filter(|(name, ..)| path.ends_with(name)) {
            let text = String::from_utf8(bytes).ok().filter(|_| !old.is_empty()).ok_or(io::ErrorKind::NotFound)?;
            assert!(text.contains(old), "{old}");
            bytes = text.replacen(old, new, 1).into();
        }
        Ok(bytes)
    }
}

fn check_village(source: &dyn Source, in_memory: &Assets) -> Vec<Diagnostic> {
    let files = ["project.ron", "village.map.ron", "house.map.ron", "forest.map.ron"].map(get_village_path);
    check(source, in_memory, Some((&files[0], &load_project(source, &files[0]).unwrap())), &files)
}

/// Formats each diagnostic as its key, file stem and name.
fn summarize_diagnostics(diagnostics: &[Diagnostic]) -> Vec<String> {
    diagnostics
        .iter()
        .map(|diagnostic| {
            format!("{} {} {}", diagnostic.kind.key(), diagnostic.file.stem(), diagnostic.kind.format_report_fields().0)
        })
        .collect()
}

fn get_detail(diagnostic: &Diagnostic) -> String {
    diagnostic.kind.format_report_fields().1
}

fn check_with_replacement(file: &str, old: &str, new: &str) -> Vec<Diagnostic> {
    check_village(&PatchedSource(&[(file, old, new)]), &Assets::default())
}

/// Checks the village with `edit` applied to an in-memory copy of the map `name`, which overrides the file on disk.
fn check_with_map_edit(name: &str, edit: impl FnOnce(&mut Map)) -> Vec<Diagnostic> {
    let Document::Map(mut map) =
        document_from_ron(&get_village_path(name), &Disk.text(&get_village_path(name)).unwrap()).unwrap()
    else {
        unreachable!()
    };
    edit(Arc::make_mut(&mut map));
    check_village(
        &Disk,
        &Assets { documents: [(get_village_path(name), Document::Map(map))].into(), ..Assets::default() },
    )
}

fn set_cells(map: &mut Map, layer_name: &str, cells: &[(i32, i32)], cell: Cell) {
    let grid = map.layers.iter_mut().find(|layer| layer.name == layer_name).unwrap().grid_mut().unwrap();
    for &position in cells.iter() {
        grid.set(position.into(), cell);
    }
}

const WALL: Cell = Cell::from_number(1);

#[test]
fn unmodified_village_has_no_diagnostics() {
    assert_eq!(check_village(&Disk, &Assets::default()), []);
}

#[test]
fn missing_and_invalid_files_are_reported_without_false_positives() {
    for (file, old, new, expected) in [
        ("elder.character.ron", "", "", "missing_art village elder.character.ron"),
        ("interior.tileset.ron", "", "", "missing_art house interior.tileset.ron"),
        ("interior.tileset.ron", ".png", "-lost.png", "missing_art interior ../assets/art/interior-lost.png"),
        ("interior.tileset.ron", "grid:", "grit:", "broken_file interior interior.tileset.ron"),
        ("title.png", "", "", "missing_art project ../assets/art/title.png"),
        ("door.wav", "", "", "missing_file project ../assets/sound/door.wav"),
        ("house.map.ron", "tile: (0, 0)", "tile: (90, 0)", "missing_art house chest.tileset.ron"),
        ("village.map.ron", "behavior: Player", "behavior: Stand", "no_start project village.map.ron"),
    ] {
        let diagnostics = check_with_replacement(file, old, new);
        assert!(summarize_diagnostics(&diagnostics) == [expected] && diagnostics[0].is_error, "{diagnostics:#?}");
    }
    let diagnostics = check_with_map_edit("village.map.ron", |map| {
        let missing_tile = map.intern_tile(&TileRef::new(get_village_path("village.tileset.ron"), TileId::new(900, 0)));
        set_cells(map, "plants", &[(3, 4), (5, 6)], missing_tile);
    });
    assert_eq!(
        (diagnostics.len(), diagnostics[0].target, diagnostics[0].cell),
        (1, DiagnosticTarget::Layer(2), Some(point2(3, 4)))
    );
}

#[test]
fn dangling_references_are_reported() {
    let diagnostics = check_with_replacement("house.map.ron", "object: \"inn-door\"", "object: \"inn\"");
    assert_eq!(summarize_diagnostics(&diagnostics), ["dead_door house door"]);
    assert_eq!((&*get_detail(&diagnostics[0]), diagnostics[0].cell), ("village.map.ron#inn", Some(point2(7, 11))));
    let diagnostics = check_with_replacement("village.map.ron", "house.map.ron", "hose.map.ron");
    assert_eq!(
        summarize_diagnostics(&diagnostics),
        ["dead_door village inn-door", "unreachable_map house house.map.ron"]
    );
    for (old, new, expected) in [
        ("Route(\"field-round\")", "Route(\"field\")", "dead_link village farmer"),
        ("id: \"blue-door\"", "id: \"cottage-door\"", "duplicate_id village cottage-door"),
        ("name: \"plants\",", "name: \"plants\", source: \"lawn\",", "lost_source village plants"),
    ] {
        assert_eq!(summarize_diagnostics(&check_with_replacement("village.map.ron", old, new)), [expected]);
    }
}

#[test]
fn blocked_door_destinations_are_reported() {
    let diagnostics = check_with_replacement("house.map.ron", "facing: Some(Down)", "facing: Some(Up)");
    assert_eq!(summarize_diagnostics(&diagnostics), ["arrival_in_wall house door"]);
    let partially_blocked =
        check_with_map_edit("forest.map.ron", |map| set_cells(map, "walls", &[(0, 5), (1, 5)], WALL));
    assert_eq!(
        (summarize_diagnostics(&partially_blocked), &*get_detail(&partially_blocked[0])),
        (vec!["arrival_in_wall village east-road".into()], "forest.map.ron#west-road (0, 5)")
    );
    assert_eq!(
        summarize_diagnostics(&check_with_map_edit("village.map.ron", |map| set_cells(
            map,
            "walls",
            &[(17, 15)],
            WALL
        ))),
        ["arrival_in_wall village hero"]
    );
}

#[test]
fn door_in_wall_without_facing_is_accepted() {
    let diagnostics = check_with_replacement("house.map.ron", "facing: Some(Down)", "facing: None");
    assert_eq!(summarize_diagnostics(&diagnostics), Vec::<String>::new());
}

#[test]
fn unreachable_entities_are_reported_across_doors_and_levels() {
    let diagnostics = check_with_map_edit("village.map.ron", |map| {
        set_cells(map, "walls", &[(15, 12), (17, 12), (16, 11), (16, 13)], WALL)
    });
    assert_eq!(
        (summarize_diagnostics(&diagnostics), diagnostics[0].target),
        (vec!["unreachable village elder".into()], DiagnosticTarget::Character(1))
    );
    let no_stairs = check_with_replacement("forest.map.ron", "effect: Stairs(1)", "when: Arrive");
    assert_eq!(summarize_diagnostics(&no_stairs), ["unreachable forest tower-door"]);
    let blocked_exit = check_with_map_edit("village.map.ron", |map| {
        set_cells(map, "walls", &[(34, 12), (34, 13), (35, 11), (35, 14)], WALL)
    });
    assert_eq!(
        summarize_diagnostics(&blocked_exit),
        ["unreachable village east-road", "unreachable_map forest forest.map.ron"]
    );
}

#[test]
fn holes_are_reported_but_background_fill_is_not() {
    let clear_cells = |map: &mut Map, cells: &[(i32, i32)]| {
        let names: Vec<_> =
            map.layers.iter().filter(|layer| layer.cells().is_some()).map(|layer| layer.name.clone()).collect();
        for name in names.iter() {
            set_cells(map, name, cells, Cell::EMPTY);
        }
    };
    let diagnostics = check_with_map_edit("village.map.ron", |map| clear_cells(map, &[(17, 14), (18, 14)]));
    assert_eq!(
        (diagnostics.len(), &diagnostics[0].kind, diagnostics[0].cell, diagnostics[0].is_error),
        (
            1,
            &DiagnosticKind::GroundGap { file_name: "village.map.ron".into(), cell_count: 2 },
            Some(point2(17, 14)),
            false
        )
    );
    assert_eq!(get_detail(&diagnostics[0]), "2");
    assert_eq!(
        summarize_diagnostics(&check_with_map_edit("house.map.ron", |map| clear_cells(map, &[(10, 6)]))),
        ["hole house house.map.ron"]
    );
}

/// Creates a map with one tree. Tile 0 is ground, 1 a solid trunk and 2 a treetop. `rows` fills the foreground layer.
fn create_tree_assets(character_height: i32, rows: &str) -> Assets {
    let tileset = r#"Tileset(version: 1, image: "a.png", grid: (cell: (8, 8)), tiles: {(1, 0): (passage: Solid)})"#;
    let character_sheet = format!(
        r#"Character(version: 1, image: "a.png", grid: (cell: (8, {character_height})), walk: {{Down: [(0, 0)]}})"#
    );
    let ground: String = (0..7).map(|row| format!("{row}: \"a0.0*5\",")).collect();
    let map = format!(
        r#"Map(version: 1, size: (5, 7), tile: (8, 8), tilesets: {{"a": "a.tileset.ron"}}, layers: [
            Tiles(name: "grass", role: Ground, rows: {{{ground}}}),
            Tiles(name: "trunks", role: Background, rows: {{2: ". . a1.0"}}),
            Tiles(name: "crowns", role: Foreground, rows: {{{rows}}}),
        ], characters: [(name: "hero", sheet: "a.character.ron", at: (4, 6), behavior: Player)])"#
    );
    let parse_document = |(name, text): (&str, &str)| {
        (get_village_path(name), document_from_ron(&get_village_path(name), text).unwrap())
    };
    let documents = [("a.tileset.ron", tileset), ("a.character.ron", &character_sheet), ("a.map.ron", &map)]
        .map(parse_document)
        .into();
    Assets {
        documents,
        images: [(get_village_path("a.png"), Arc::new(Bitmap::from_pixel(size2(32, 32), Color::WHITE)))].into(),
    }
}

#[test]
fn head_occlusion_is_reported_and_resolved_by_fix() {
    let run_check = |assets: &Assets| check(&MemorySource::default(), assets, None, &[get_village_path("a.map.ron")]);
    let (crown, canopy) = (r#"1: ". a3.0 a2.0""#, r#"4: "a2.0 a2.0""#);
    assert_eq!([run_check(&create_tree_assets(16, crown)), run_check(&create_tree_assets(24, canopy))], [[], []]);
    assert_eq!(
        summarize_diagnostics(&run_check(&create_tree_assets(12, r#"5: ".*4 a2.0""#))),
        ["covered_head a a (2, 0)"]
    );
    let mut assets = create_tree_assets(20, crown);
    let diagnostics = run_check(&assets);
    assert_eq!(summarize_diagnostics(&diagnostics), ["covered_head a a (3, 0)", "covered_head a a (2, 0)"]);
    for fix in diagnostics.iter().map(|diagnostic| diagnostic.fix.as_ref().unwrap()) {
        assert_eq!(fix.foot, 8);
        assets.documents.extend(fix.apply_to(&assets));
    }
    assert_eq!(run_check(&assets), []);
}

#[cfg(feature = "cli")]
#[test]
fn check_command_exits_with_1_only_on_errors() {
    let run_check = |arguments: &[&str]| {
        let output = run_mapchip(&[&["check"], arguments].concat());
        (output.status.code().unwrap(), get_stdout(&output))
    };
    assert_eq!(run_check(&["maps"]), (0, "0 errors, 0 warnings in 4 files\n".into()));
    assert_eq!(
        (run_check(&[]).0, run_check(&["maps/none.map.ron"]).0, run_check(&["maps/house.map.ron"]).0),
        (2, 1, 0)
    );
    let directory = tempfile::tempdir().unwrap();
    let map = r#"Map(version: 1, size: (2, 2), tile: (8, 8), layers: [], characters: [(name: "a", sheet: "lost.character.ron", at: (1, 0))])"#;
    std::fs::write(directory.path().join("a.map.ron"), map).unwrap();
    let (status, text) = run_check(&[directory.path().to_str().unwrap(), "--json"]);
    let report: serde_json::Value = serde_json::from_str(&text).unwrap();
    assert_eq!((status, &report["errors"], &report["findings"][0]["kind"]), (1, &1.into(), &"missing_art".into()));
    assert_eq!(report["findings"][0]["cell"], serde_json::json!([1, 0]));
}

#[test]
#[cfg(feature = "import")]
fn map_search_skips_cargo_target_directory() {
    let directory = tempfile::tempdir().unwrap();
    std::fs::create_dir(directory.path().join("target")).unwrap();
    for name in ["a.map.ron", "target/CACHEDIR.TAG", "target/copy.map.ron"] {
        std::fs::write(directory.path().join(name), "").unwrap();
    }
    let map_paths = mapchip::internal::find_map_files(directory.path()).unwrap();
    assert_eq!(map_paths.iter().map(AssetPath::name).collect::<Vec<_>>(), ["a.map.ron"]);
}
