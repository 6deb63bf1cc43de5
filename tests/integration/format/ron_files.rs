//! Tests parsing and serialization of native RON files, and the errors for invalid ones.

use mapchip::format::{Disk, FileKind, MemorySource, document_to_ron, load, load_project, project_to_ron};
use mapchip::model::AssetPath;

use crate::support::documents::{load_assets, load_from_memory};
use crate::support::files::read_fixture;

const MAP: &str = r#"Map(
    version: 1,
    size: (7, 2),
    tile: (16, 16),
    tilesets: {
        "a": "town.tileset.ron",
    },
    layers: [
        Tiles(name: "\"草\"\n", role: Ground, rows: {
            0: "a0.0*7",
            1: ". a0.1 a0.1 a0.1 a2.0hvd",
        }),
        Data(name: "regions", role: Ground, rows: {
            0: ".*4 12",
            1: "",
        }),
        Objects(name: "things", role: Upright, hidden: true, fields: {"note": Text("a\\b")}, objects: [
            (id: "1", at: (8.5, 0.0), shape: Route([(0.0, 0.0), (4.0, 4.0)]), fields: {"to": Link(map: Some("x/y.map.ron"), object: "2")}),
        ]),
    ],
)
"#;
const TILESET: &str =
    "Tileset(version: 1, image: \"town.png\", grid: (cell: (16, 16), spacing: (4, 2), margin: (2, 1)))";

/// Loads `map` with `tileset` and returns the re-serialized map, or the error message.
fn load_and_serialize(map: impl AsRef<[u8]>, tileset: &str) -> Result<String, String> {
    let files = [("a.map.ron", map.as_ref()), ("town.tileset.ron", tileset.as_bytes())];
    let path = AssetPath::new("a.map.ron");
    let assets = load_from_memory(&files).and_then(|loaded| loaded.whole()).map_err(|error| error.to_string())?;
    Ok(document_to_ron(&path, &assets.documents[&path]).unwrap())
}

#[test]
fn map_round_trips_byte_for_byte() {
    assert_eq!(load_and_serialize(MAP, TILESET).unwrap(), MAP);
}

#[test]
fn sample_files_match_serializer_output() {
    for entry in std::fs::read_dir("maps").unwrap() {
        let path = Disk::locate(entry.unwrap().path());
        let serialized = match FileKind::from_path(&path) {
            Some(FileKind::Project) => project_to_ron(&path, &load_project(&Disk, &path).unwrap()),
            Some(FileKind::Image) | None => continue,
            Some(_) => document_to_ron(&path, &load_assets(&path).documents[&path]),
        };
        assert_eq!(serialized.unwrap(), std::fs::read_to_string(&path).unwrap(), "{path}");
    }
}

#[test]
fn encoding_and_whitespace_variants_parse_identically() {
    let utf16: Vec<_> = format!("\u{feff}{MAP}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let reformatted = MAP
        .replace("a0.0*7", "a0.0*3\ta0.0  a0.0*3 ")
        .replace("1: \"\",", "// none")
        .replace("x/y", r".\\x\\y")
        .replace("    ", "\t");
    for text in [utf16, format!("\u{feff}{}", MAP.replace('\n', "\r\n")).into_bytes(), reformatted.into_bytes()] {
        assert_eq!(load_and_serialize(text, TILESET).unwrap(), MAP);
    }
}

#[test]
fn error_reports_file_location_and_reason() {
    for (old, new, expected_location, expected_reason) in [
        ("tile: (16, 16)", "tile: (16, 0)", "a.map.ron:4:", "the tile size in pixels must be from 1 to 4096, not 0"),
        ("size: (7, 2)", "size: (7, 9000)", "a.map.ron:3:", "from 1 to 8192, not 9000"),
        ("size: (7, 2),", "size: (7, 2)", "a.map.ron:", "expected a comma"),
        ("role: Ground", "rol: Ground", "a.map.ron:9:", "`rol`"),
        ("1: \". a0.1", "0: \". a0.1", "a.map.ron:11:", "the key 0 appears twice"),
        ("1: \". a0.1", "2: \". a0.1", "a.map.ron:11:17", "the map has only 2 rows"),
        ("a0.0*7", "a0.0*8", "a.map.ron:10:17", "longer than the map's 7 columns"),
        ("a0.0*7", "a0.0*99999999999999999999", "a.map.ron:10:17", "needs a count"),
        ("a2.0hvd", "a2,0", "a.map.ron:11:34: layer \"\\\"草\\\"\\n\", cell (4, 1)", "is not a cell"),
        ("a2.0hvd", "a2.0dh", "a.map.ron:11:34", "h, v and d, in that order"),
        ("a2.0hvd", "b2.0", "a.map.ron:11:34", "needs a tileset called \"b\""),
        ("a2.0hvd", "a20.0", "cell (4, 1)", "cell (20, 0) is outside town.png"),
        ("\"town.tileset", "\"gone.tileset", "a.map.ron: tileset \"a\"", "gone.tileset.ron: cannot be read"),
        ("version: 1,", "future: Thing([1]), version: 2,", "a.map.ron: version", "needs a newer mapchip"),
        ("    tile:", "<<<<<<< ours\n    tile:", "a.map.ron:4:1", "merge conflict"),
    ] {
        let message = load_and_serialize(MAP.replacen(old, new, 1), TILESET).unwrap_err();
        assert!(message.contains(expected_location) && message.contains(expected_reason), "{new}: {message}");
    }
    for (old, new, expected) in [
        ("town.png", "gone.png", "town.tileset.ron: image: gone.png: cannot be read"),
        ("town.png", "a.map.ron", "town.tileset.ron: image: a.map.ron: not a readable image"),
        ("cell: (16, 16)", "cell: (0, 16)", "the cell size in pixels must be from 1"),
    ] {
        let message = load_and_serialize(MAP, &TILESET.replace(old, new)).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn wrong_extension_error_suggests_correct_extension() {
    let map_error = load_and_serialize(TILESET, TILESET).unwrap_err();
    assert!(map_error.contains("found `Tileset`") && map_error.ends_with("named NAME.tileset.ron"), "{map_error}");
    let tileset_error = load_and_serialize(MAP, MAP).unwrap_err();
    assert!(tileset_error.ends_with("named NAME.map.ron"), "{tileset_error}");
}

#[test]
fn manual_examples_match_serializer_output() {
    let examples =
        include_str!("../../../docs/files.md").split("```ron\n").skip(1).filter_map(|rest| rest.split("```").next());
    let names = ["town.tileset.ron", "small.character.ron", "a.map.ron"].map(AssetPath::new);
    let images = ["town.png", "small.png", "sky.png"]
        .map(|name| (AssetPath::new(name), read_fixture(&format!("depth-scenes/{name}"))));
    let source = MemorySource(names.iter().cloned().zip(examples.map(Vec::from)).chain(images).collect());
    let assets = load(&source, &names[2]).unwrap().whole().unwrap();
    for name in &names {
        assert_eq!(document_to_ron(name, &assets.documents[name]).unwrap().as_bytes(), source.0[name], "{name}");
    }
}
