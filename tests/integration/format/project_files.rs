//! Tests the object type file `kinds.ron` and the stamp file `stamps.ron`.

use euclid::{point2, size2};
use mapchip::format::{document_from_ron, document_to_ron};
use mapchip::model::*;

use crate::support::documents::load_text;

const OBJECT_TYPES_TEXT: &str = r##"Kinds(
    version: 1,
    kinds: [
        (name: "chest", color: "#e0a030", fields: [
            (name: "gold", holds: Int, default: Some(Int(10))),
            (name: "lock", holds: Choice(["none", "iron"])),
            (name: "sound", holds: File, default: Some(File("audio/lid.wav"))),
            (name: "guards", holds: List(Link)),
            (name: "exit", holds: Point, default: Some(Text("of the wrong type"))),
        ]),
        (name: "beat \"2\"", color: "#3080e0", shape: Route),
    ],
)
"##;
const STAMPS_TEXT: &str = r#"Stamps(
    version: 1,
    tilesets: {
        "town": "art/town.tileset.ron",
    },
    stamps: [
        (name: "well", size: (5, 2), rows: {
            0: ". town1.0h",
            1: "town0.1t*5",
        }),
    ],
)
"#;

fn get_asset_path(name: &str) -> AssetPath {
    AssetPath::new(format!("/game/{name}"))
}

fn parse_assets(name: &str, text: &str) -> Assets {
    load_text(&get_asset_path(name), text).unwrap().assets
}

#[test]
fn object_types_and_stamps_round_trip() {
    for (name, text) in [(ObjectTypes::FILE_NAME, OBJECT_TYPES_TEXT), (Stamps::FILE_NAME, STAMPS_TEXT)] {
        assert_eq!(
            document_to_ron(&get_asset_path(name), &parse_assets(name, text).documents[&get_asset_path(name)]).unwrap(),
            text
        );
    }
}

#[test]
fn manual_examples_match_serializer_output() {
    let pages = [include_str!("../../../docs/files.md"), include_str!("../../../docs/terrains-and-rules.md")].concat();
    let examples: Vec<_> = pages.split("```ron\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    for (name, prefix) in [(ObjectTypes::FILE_NAME, "Kinds("), (Stamps::FILE_NAME, "Stamps("), ("a.map.ron", "Map(")] {
        let text = examples.iter().rfind(|text| text.starts_with(prefix)).unwrap();
        let mut document = document_from_ron(&get_asset_path(name), text).unwrap();
        if let Document::Map(map) = &mut document {
            std::sync::Arc::make_mut(map).follow_rules(None);
        }
        assert_eq!(document_to_ron(&get_asset_path(name), &document).unwrap(), *text);
    }
}

#[test]
fn errors_include_location() {
    for (name, text, expected_message) in [
        (ObjectTypes::FILE_NAME, OBJECT_TYPES_TEXT.replace("version: 1", "version: 2"), "needs a newer mapchip"),
        (ObjectTypes::FILE_NAME, OBJECT_TYPES_TEXT.replace("holds: Int", "holds: Gold"), "kinds.ron:5:"),
        (Stamps::FILE_NAME, STAMPS_TEXT.replace("*5", "*6"), "stamps.ron:9:17: stamp \"well\", cell (0, 1)"),
        (Stamps::FILE_NAME, STAMPS_TEXT.replace("(5, 2)", "(0, 2)"), "a stamp's size in cells must be from 1"),
    ] {
        let error = document_from_ron(&get_asset_path(name), &text).unwrap_err().to_string();
        assert!(error.contains(expected_message), "{error}");
    }
}

#[test]
fn object_type_fills_defaults_and_preserves_overrides() {
    let (assets, map) = (parse_assets(ObjectTypes::FILE_NAME, OBJECT_TYPES_TEXT), get_asset_path("town.map.ron"));
    let object_types = assets.object_types(&get_asset_path(ObjectTypes::FILE_NAME)).unwrap();
    let object_type = object_types.get("chest").unwrap();
    let mut chest = object_type.create_object(point2(32.0, 16.0), size2(16, 16), &map);
    assert!(object_type.fields.iter().all(|field| field.holds.accepts_value(&chest.fields.0[&field.name])));
    assert_eq!((&*chest.kind, &chest.fields.0["sound"]), ("chest", &Value::File(get_asset_path("audio/lid.wav"))));
    chest.fields.0.insert("gold".into(), Value::Int(99));
    let expected = chest.clone();
    chest.fields.0.remove("lock");
    assert!(object_type.add_missing_fields(&mut chest, &map) && !object_type.add_missing_fields(&mut chest, &map));
    assert_eq!(chest, expected);
    assert_eq!(
        object_types.0[1].create_object(point2(0.0, 0.0), size2(16, 8), &map).outline(),
        [point2(8.0, 4.0), point2(24.0, 4.0)]
    );
}

#[test]
fn stamp_depends_on_tileset_and_supports_tile_replacement() {
    let (assets, tileset) = (parse_assets(Stamps::FILE_NAME, STAMPS_TEXT), get_asset_path("art/town.tileset.ron"));
    assert_eq!(assets.documents[&get_asset_path(Stamps::FILE_NAME)].dependencies(), std::slice::from_ref(&tileset));
    let mut stamps = Stamps::clone(assets.stamps(&get_asset_path(Stamps::FILE_NAME)).unwrap());
    let [old, new] = [1, 7].map(|column| TileRef::new(tileset.clone(), TileId::new(column, 0)));
    assert_eq!(stamps.replace_tile(&old, &new), 1);
    assert_eq!(stamps.0[0].tiles[0], (point2(1, 0), TileRef { flip: "h".parse().unwrap(), ..new }));
}
