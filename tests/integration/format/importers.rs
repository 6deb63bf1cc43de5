//! Tests of importer selection, directory search, and typed import errors and warnings.

use mapchip::error::{ImportError, ImportValueType};
use mapchip::format::{Disk, ErrorKind, FileKind, Loaded, MemorySource, load, load_all};
use mapchip::format::{ImportWarning, ImportWarningKind};
use mapchip::internal::find_map_files;
use mapchip::model::AssetPath;

use crate::support::documents::load_from_memory;
use crate::support::interchange::format_tmx;

const TILED_JSON: &str = r#"{"width": 1, "height": 1, "tilewidth": 8, "tileheight": 8, "layers": [], "tilesets": []}"#;

/// Returns an LDtk project with a level for each of `level_names`. Each level has one warning.
fn format_ldtk_project(level_names: &[&str]) -> String {
    let layer = r#"{"__identifier": "Icons", "__type": "Tiles", "__cWid": 1, "__cHei": 1, "__gridSize": 16,
        "gridTiles": [{"px": [0, 0], "src": [0, 0]}]}"#;
    let format_level =
        |name| format!(r#"{{"identifier": "{name}", "pxWid": 16, "pxHei": 16, "layerInstances": [{layer}]}}"#);
    let levels = level_names.iter().map(format_level).collect::<Vec<_>>().join(",");
    format!(r#"{{"__header__": {{"fileType": "LDtk Project JSON"}}, "defs": {{}}, "levels": [{levels}]}}"#)
}

fn create_source(name: &str, text: &str) -> MemorySource {
    MemorySource([(AssetPath::new(name), text.as_bytes().to_vec())].into())
}

fn get_import_error(result: Result<Loaded, mapchip::format::Error>) -> ImportError {
    match *result.unwrap_err().kind {
        ErrorKind::Import(error) => error,
        other => panic!("expected an import error, found {other:?}"),
    }
}

#[test]
fn file_kind_covers_imported_extensions() {
    for name in ["a.tmx", "a.TMJ", "a.json", "a.world", "a.ldtk", "a.ldtkl"] {
        assert_eq!(FileKind::from_path(&AssetPath::new(name)), Some(FileKind::Map), "{name}");
    }
    for name in ["a.tsx", "a.tsj"] {
        assert_eq!(FileKind::from_path(&AssetPath::new(name)), Some(FileKind::Tileset), "{name}");
    }
    assert_eq!(FileKind::from_path(&AssetPath::new("a.tx")), None);
}

#[test]
fn json_importer_is_selected_by_contents() {
    let load_maps = |text: &str| load_from_memory(&[("a.json", text)]).unwrap().maps;
    assert_eq!(load_maps(TILED_JSON), [AssetPath::new("a.json")]);
    assert_eq!(load_maps(&format_ldtk_project(&["A"])), [AssetPath::new("a.json/A.ldtkl")]);
}

#[test]
fn undetected_json_reports_syntax_error() {
    assert!(matches!(get_import_error(load_from_memory(&[("a.json", "{\"a\": ")])), ImportError::TruncatedJson { .. }));
}

#[test]
fn directory_search_returns_worlds_first_and_skips_other_files() {
    let directory = tempfile::tempdir().unwrap();
    let root = Disk::locate(directory.path());
    std::fs::create_dir_all(root.join("game/backups")).unwrap();
    for name in ["a.tmx", "a.tsx", "items.json", "game.ldtk", "game/A.ldtkl", "game/backups/old.ldtk", "z.world"] {
        std::fs::write(root.join(name), "{}").unwrap();
    }
    std::fs::write(root.join("b.json"), TILED_JSON).unwrap();
    std::fs::write(root.join("c.json"), format_ldtk_project(&["A"])).unwrap();
    let names: Vec<_> = find_map_files(&root).unwrap().iter().map(AssetPath::name).collect();
    assert_eq!(names, ["z.world", "a.tmx", "b.json", "c.json", "game.ldtk"]);
}

#[test]
fn embedded_level_excludes_warnings_of_other_levels() {
    let path = AssetPath::new("a.ldtk/B.ldtkl");
    let loaded = load(&create_source("a.ldtk", &format_ldtk_project(&["A", "B"])), &path).unwrap();
    let kind = ImportWarningKind::TilesWithoutImage { layer: "Icons".into() };
    assert_eq!(loaded.warnings, [ImportWarning { file: path, kind }]);
}

#[test]
fn missing_level_error_lists_existing_levels() {
    let result = load(&create_source("a.ldtk", &format_ldtk_project(&["A", "B"])), &AssetPath::new("a.ldtk/C.ldtkl"));
    let levels = vec!["A.ldtkl".to_owned(), "B.ldtkl".to_owned()];
    assert_eq!(get_import_error(result), ImportError::LevelNotFound { name: "C.ldtkl".into(), levels });
}

#[test]
fn shared_tileset_is_imported_once() {
    let map = "<map width='1' height='1' tilewidth='8' tileheight='8'><tileset firstgid='1' source='t.tsx'/></map>";
    let mut source = create_source("t.tsx", "<tileset tilerendersize='grid'/>");
    let paths = ["a.tmx", "b.tmx"].map(AssetPath::new);
    source.0.extend(paths.iter().map(|path| (path.clone(), map.as_bytes().to_vec())));
    let expected = ImportWarning { file: AssetPath::new("t.tsx"), kind: ImportWarningKind::TileRenderSize };
    assert_eq!(load_all(&source, &paths).warnings, [expected]);
}

#[test]
fn invalid_attribute_error_has_name_type_and_value() {
    let result = load_from_memory(&[("a.tmx", &format_tmx("<objectgroup visible='maybe'/>"))]);
    let expected = ImportError::InvalidAttribute {
        name: "visible".into(),
        expected: ImportValueType::Boolean,
        found: "maybe".into(),
    };
    assert_eq!(get_import_error(result), expected);
}

#[test]
fn invalid_extension_property_error_names_layer_and_property() {
    let layer =
        "<objectgroup name='a'><properties><property name='mapchip:role' value='Sky'/></properties></objectgroup>";
    let message = load_from_memory(&[("a.tmx", &format_tmx(layer))]).unwrap_err().to_string();
    assert!(message.starts_with("a.tmx:3:1: layer \"a\", property \"mapchip:role\": "), "{message}");
}
