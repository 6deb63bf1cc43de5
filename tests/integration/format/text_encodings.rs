//! Tests parser limits and tolerance of encoding, formatting and path variants.

use std::fs;

use mapchip::format::{Disk, Source, document_from_ron, document_to_ron, load};
use mapchip::internal::limits::MAX_NESTING;
use mapchip::model::AssetPath;

use super::format_1::DOCUMENTS;
use crate::support::files::{get_format_1_path, read_into_memory};

fn parse_and_serialize_map(size: i32, map_fields: &str) -> Result<String, String> {
    let (path, text) =
        (AssetPath::new("a.map.ron"), format!("Map(version: 1, size: ({size}, {size}), tile: (8, 8), {map_fields})"));
    let document = document_from_ron(&path, &text).map_err(|error| error.to_string())?;
    Ok(document_to_ron(&path, &document).unwrap())
}

#[test]
fn exceeded_limit_is_reported() {
    let format_layers = |count, rows: &str| {
        format!("layers: [{}]", format!("Data(name: \"\", role: Ground, rows: {{{rows}}}),").repeat(count))
    };
    let filled_rows: String = (0..8192).map(|y| format!("{y}: \"1*8192\",")).collect();
    assert!(
        parse_and_serialize_map(8192, &format_layers(1, "")).is_ok()
            && parse_and_serialize_map(1, &format_layers(256, "")).is_ok()
    );
    for (size, map_fields, expected) in [
        (8193, format_layers(1, ""), "from 1 to 8192"),
        (1, format_layers(257, ""), "the number of layers must be from 0 to 256"),
        (8192, format_layers(5, &filled_rows), "the number of painted cells must be from 0 to 268435456"),
        (1, format!("fields: {{\"a\": {}", "List([".repeat(100_000)), "the limit of 64 levels"),
    ] {
        let message = parse_and_serialize_map(size, &map_fields).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn custom_properties_nest_up_to_64_levels() {
    for (open, close) in [("List([", "])"), ("Record(fields: {\"a\": ", "})")] {
        let format_fields = |depth| format!("fields: {{\"a\": {}Int(1){}}}", open.repeat(depth), close.repeat(depth));
        let format_test_cases = |depth| {
            let fields = format_fields(depth);
            [
                format!("{fields}, layers: []"),
                format!("layers: [Objects(name: \"\", role: Ground, objects: [({fields})])]"),
            ]
        };
        for (at_limit, over_limit) in format_test_cases(MAX_NESTING).iter().zip(format_test_cases(MAX_NESTING + 1)) {
            assert_eq!(parse_and_serialize_map(1, at_limit).unwrap().matches(open).count(), MAX_NESTING);
            assert!(parse_and_serialize_map(1, &over_limit).unwrap_err().contains("the limit of 64 levels"));
        }
    }
}

#[test]
fn formatting_variants_parse_identically_for_all_file_types() {
    let original = read_into_memory(&["format-1"]);
    let transforms: [fn(&str) -> Vec<u8>; 6] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.replace("    ", "\t").replace(",\n", ", // 註\n/* */").into(),
        |text| text.replace(",\n)", ")").replace(",\n    }", "}").replace(",\n    ]", "]").into(),
        |text| text.replace("#ff8080", "#FF8080").replace("#e0a030", "#E0A030").into(),
        |text| text.replace("\"town.tileset", r#"".\\絵 1\\..\\town.tileset"#).into(),
    ];
    for (path, transform) in
        DOCUMENTS.map(get_format_1_path).iter().flat_map(|path| transforms.map(|transform| (path, transform)))
    {
        let (mut files, text) = (original.clone(), original.text(path).unwrap().replace("\r\n", "\n"));
        files.0.insert(path.clone(), transform(&text));
        let assets = load(&files, path).unwrap().whole().unwrap();
        assert_eq!(document_to_ron(path, &assets.documents[path]).unwrap(), text);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn path_case_mismatch_error_suggests_existing_file() {
    let directory = tempfile::tempdir().unwrap();
    let resolve_path = |name| Disk::locate(directory.path().join(name));
    fs::create_dir_all(resolve_path("Art/町 É")).unwrap();
    fs::copy(get_format_1_path("town.png"), resolve_path("Art/町 É/Town.PNG")).unwrap();
    let get_load_error = |image| {
        fs::write(
            resolve_path("a.tileset.ron"),
            format!("Tileset(version: 1, image: {image:?}, grid: (cell: (16, 16)))"),
        )
        .unwrap();
        load(&Disk, &resolve_path("a.tileset.ron")).unwrap().whole().err().map(|error| error.to_string())
    };
    assert_eq!(get_load_error(r"Art\町 É\Town.PNG"), None);
    for image in ["Art/町 É/town.png", "art/町 é/Town.PNG"] {
        assert!(get_load_error(image).unwrap().ends_with("Art/町 É/Town.PNG differs only in letter case"));
    }
    assert!(!get_load_error("art/other.png").unwrap().contains("letter case"));
}
