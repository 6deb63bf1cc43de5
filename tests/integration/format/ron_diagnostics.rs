//! Tests that RON parse errors report the location, the field path, the expected type and a valid example.

use mapchip::format::{Error, ErrorKind, Expected, document_from_ron};
use mapchip::internal::is_native;
use mapchip::model::AssetPath;

const MAP: &str = r##"Map(
    version: 1,
    size: (7, 2),
    tile: (16, 16),
    fill: Some("#203040"),
    tilesets: {"a": "town.tileset.ron"},
    layers: [
        Tiles(name: "grass", role: Ground, level: 1, rows: {0: "a0.0*7"}),
        Objects(name: "props", role: Upright, hidden: true, objects: [
            (id: "well", at: (8.5, 0.0), fields: {"depth": Int(3), "exit": Point((1.0, 2.0))}),
        ]),
    ],
)"##;

fn get_parse_error(name: &str, text: &str) -> Error {
    document_from_ron(&AssetPath::new(name), text).unwrap_err()
}

#[test]
fn message_has_location_field_type_and_example() {
    assert_eq!(
        get_parse_error("a.map.ron", &MAP.replace("(16, 16)", "(16.0, 16.0)")).to_string(),
        "a.map.ron:4:12: tile[0]: expected an integer, found `16.0`; example: `tile: (16, 16)`"
    );
}

#[test]
fn mismatch_error_exposes_expected_type() {
    let error = get_parse_error("a.map.ron", &MAP.replace("level: 1", "level: 300"));
    let ErrorKind::Mismatch { expected, .. } = *error.kind else { unreachable!("{error}") };
    assert_eq!(expected, Expected::IntegerInRange { min: 0, max: 255 });
}

#[test]
fn syntax_errors_report_field_type_and_example() {
    let (layer_path, property_path) = (r#"layers["grass"]"#, r#"layers["props"].objects["well"].fields["depth"]"#);
    let mut failures = Vec::new();
    for (old, new, field, expected_type, example) in [
        (r##"Some("#203040")"##, r##""#ffeedd""##, "fill", "an option", r##"fill: Some("#ffeedd")"##),
        (r##"Some("#203040")"##, "red", "fill", "an option", r##"fill: Some("#203040")"##),
        (r##"Some("#203040")"##, "null", "fill", "an option", "fill: None"),
        (r#""grass""#, "16", "layers[0].name", "a string", r#"name: "16""#),
        (r#""grass""#, "'grass'", "layers[0].name", "a string", r#"name: "grass""#),
        ("Int(3)", "3", property_path, "one of the variants", r#""depth": Int(3)"#),
        ("Int(3)", "1.5", property_path, "one of the variants", r#""depth": Number(1.5)"#),
        ("Int(3)", r#""deep""#, property_path, "one of the variants", r#""depth": Text("deep")"#),
        ("Int(3)", "Int", property_path, "a variant with its values", r#""depth": Int(1)"#),
        ("Int(3)", r#"Int("3")"#, property_path, "an integer", r#""depth": Int(3)"#),
        ("Point((1.0, 2.0))", "Point(1.0, 2.0)", r#"["exit"]"#, "a variant with", r#""exit": Point((1.0, 2.0))"#),
        ("Upright", r#""Upright""#, ".role", "one of the variants", "role: Upright"),
        ("Upright", "Uprigth", ".role", "one of the variants", "role: Upright"),
        ("Upright", "", ".role", "one of the variants", "role: Ground"),
        ("(7, 2)", "[7, 2]", "size", "a tuple of length 2", "size: (7, 2)"),
        ("(7, 2)", "(7, 2, 1)", "size", "a tuple of length 2", "size: (7, 2)"),
        ("(7, 2)", "7", "size", "a tuple of length 2", "size: (7, 7)"),
        ("(7, 2)", "(width: 7, height: 2)", "size", "a tuple of length 2", "size: (1, 1)"),
        ("(7, 2),", "(7, 2)", "size", "a comma", "size: (7, 2),"),
        ("(7, 2),", "(7, 2);", "size", "a comma", "size: (7, 2),"),
        ("(7, 2),", "(7, 2,", "size", "a closing `)`", "size: (..)"),
        ("size:", "size =", "", "a colon", "size: (1, 1)"),
        ("role: Ground", "rol: Ground", ".rol", "one of the fields", "role: Ground"),
        ("role: Ground", r#""role": Ground"#, layer_path, "one of the fields", "role: Ground"),
        ("role: Ground, ", "", layer_path, "the required field `role`", "role: Ground"),
        ("size:", "# note\n size:", "", "one of the fields", "version: 1"),
        (
            r#" "grass""#,
            "\u{3000}\"grass\"",
            ".name",
            "a string in double quotes, found `\\u{3000}`",
            r#"name: "text""#,
        ),
        ("hidden: true", "hidden: True", ".hidden", "a boolean", "hidden: true"),
        ("{0:", r#"{"0":"#, ".rows", "an integer", r#"0: "a0.0*7""#),
        (r#"{"a":"#, "{a:", "tilesets", "a string", r#""a": "town.tileset.ron""#),
        (r#"{"a": "town.tileset.ron"}"#, r#"("a": "b")"#, "tilesets", "a map", r#"tilesets: {"a": "b"}"#),
        (r#"ron"}"#, "ron}", "tilesets", "a closing `\"`", r#""a": "..""#),
        ("    ],\n)", "", "layers", "a closing `]`", "layers: [..]"),
    ] {
        let message = get_parse_error("a.map.ron", &MAP.replacen(old, new, 1)).to_string();
        let (location, reason) = message.split_once(": expected ").unwrap_or_default();
        if !(location.contains(field)
            && reason.starts_with(expected_type)
            && reason.ends_with(&format!(": `{example}`")))
        {
            failures.push(format!("{new} => {message}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn validation_error_includes_field_path() {
    let message = get_parse_error("a.map.ron", &MAP.replace("(16, 16)", "(16, 0)")).to_string();
    assert!(message.contains(": tile: the tile size in pixels must be from 1"), "{message}");
}

/// Returns the byte range of each number, string and variant without values that follows `: `.
fn find_atom_values(text: &str) -> Vec<std::ops::Range<usize>> {
    let is_outside_string = |index: usize| text[..index].replace("\\\"", "").matches('"').count().is_multiple_of(2);
    let find_value = |(index, _): (usize, &str)| {
        let (start, rest) = (index + 2, &text[index + 2..]);
        let length = rest.find([',', ')', '}', ']'])?;
        let is_atom =
            !rest[..length].contains(['(', '[', '{']) && is_outside_string(index) && is_outside_string(start + length);
        is_atom.then_some(start..start + length)
    };
    text.match_indices(": ").filter_map(find_value).collect()
}

#[test]
fn type_mismatch_in_any_field_reports_location_and_example() {
    let paths =
        std::fs::read_dir("tests/fixtures/format-1").unwrap().map(|entry| AssetPath::new(entry.unwrap().path()));
    let mut case_count = 0;
    for path in paths.filter(is_native) {
        let text = std::fs::read_to_string(&path).unwrap();
        for value in find_atom_values(&text) {
            let error = get_parse_error(&path.name(), &format!("{}?{}", &text[..value.start], &text[value.end..]));
            let ErrorKind::Mismatch { found, example, .. } = &*error.kind else { unreachable!("{error}") };
            assert_eq!(found, "?", "{error}");
            assert_eq!(error.location.position.unwrap().0, text[..value.start].split('\n').count(), "{error}");
            assert!(!example.ends_with(".."), "{error}");
            case_count += 1;
        }
    }
    assert!(case_count > 100, "{case_count}");
}
