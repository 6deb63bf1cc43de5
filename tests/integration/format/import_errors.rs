use std::io::Write;

use base64::Engine;
use mapchip::format::Loaded;

use crate::support::documents::load_from_memory;
use crate::support::interchange::{format_cell_tokens, format_tmx};

fn assert_load_error(name: &str, text: &str, expected: &str) {
    let message = load_from_memory(&[(name, text)]).and_then(Loaded::whole).unwrap_err().to_string();
    assert!(message.starts_with(name) && message.contains(expected), "{message}");
}

fn format_csv_map(gids: &str) -> String {
    format_tmx(&format!("<layer name='a'><data encoding='csv'>{gids}</data></layer>"))
}

fn format_zlib_map(bytes: &[u8], max_length: usize) -> String {
    let mut compressed = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    compressed.write_all(bytes).unwrap();
    let compressed: Vec<_> = compressed.finish().unwrap().into_iter().take(max_length).collect();
    let text = base64::engine::general_purpose::STANDARD.encode(compressed);
    format_tmx(&format!("<layer name='a'><data encoding='base64' compression='zlib'>{text}</data></layer>"))
}

#[test]
fn invalid_layer_data_reports_file_location_and_reason() {
    assert_load_error(
        "a.tmx",
        &format_csv_map("1,2,3"),
        ":3:17: layer \"a\": the layer data is truncated: it ends in row 1 of 2x2 cells",
    );
    assert_load_error("a.tmx", &format_csv_map(" "), "the layer data is truncated");
    assert_load_error("a.tmx", &format_csv_map("1,2,3,4,5"), "is longer than its 2x2 cells");
    assert_load_error("a.tmx", &format_csv_map("1,2,x,4"), "row 1: expected a GID from 0 to 4294967295, found \"x\"");
    assert_load_error("a.tmx", &format_csv_map("1,2,3,4294967296"), "found \"4294967296\"");
    assert_load_error(
        "a.tmx",
        &format_csv_map("1,2,29,4"),
        "layer \"a\", cell (0, 1): GID 29 is invalid: town.tsx has no tile 28",
    );
    assert_load_error("a.tmx", &format_zlib_map(&vec![0; 1 << 24], usize::MAX), "is longer than its 2x2 cells");
    assert_load_error("a.tmx", &format_zlib_map(&[0; 16], 4), "truncated");
}

#[test]
fn malformed_files_have_specific_errors() {
    assert_load_error("a.tmx", format_tmx("").trim_end_matches("</map>"), "truncated: it ends inside <map>");
    assert_load_error("a.tmj", "{\"layers\": [", "truncated");
    assert_load_error("a.map.ron", "\n", "is empty");
    assert_load_error("a.ldtk", "{\"levels\": []}", "missing field `defs`");
    assert_load_error(
        "a.tmx",
        &format_tmx("<<<<<<< HEAD\n<layer/>\n=======\n>>>>>>> other"),
        ":3:1: contains an unresolved git merge conflict",
    );
    assert_load_error(
        "a.tmx",
        &format_tmx("<tileset firstgid='99' source='gone.tsx'/>"),
        "tileset: gone.tsx: cannot be read",
    );
    assert_load_error(
        "a.tmx",
        &format_tmx("<objectgroup><object template='gone.tx'/></objectgroup>"),
        "gone.tx: cannot be read",
    );
    assert_load_error(
        "a.tmx",
        &format_tmx("").replacen("tilewidth=\"16\"", "tilewidth=\"0\"", 1),
        "tilewidth must be from 1 to 4096, not 0",
    );
}

#[test]
fn unsupported_map_formats_are_reported() {
    for orientation in ["isometric", "hexagonal", "staggered"] {
        assert_load_error(
            "a.tmx",
            &format!("<map orientation='{orientation}'/>"),
            &format!("{orientation} maps are not supported"),
        );
    }
    assert_load_error("Map001.json", r#"{"tilesetId": 1, "data": []}"#, "RPG Maker's own map files are not supported");
    assert_load_error("Map001.rvdata2", "", "RPG Maker's own map files are not supported");
}

#[test]
fn exceeded_limits_are_reported() {
    assert_load_error("a.tmx", &format_tmx("").replacen("width=\"2\"", "width=\"8193\"", 1), "from 1 to 8192");
    assert_load_error("a.tmx", &format_tmx(&"<layer/>".repeat(257)), "the number of layers");
    assert_load_error("a.tmx", &format_tmx(&"<group>".repeat(100_000)), "nesting");
    assert_load_error("a.tmj", &format!("{}{}", r#"{"layers":["#.repeat(1000), "]}".repeat(1000)), "nesting");
    let format_chunk = |x| format!("<chunk x='{x}' y='0' width='1' height='1'>1</chunk>");
    let infinite = format_tmx(&format!(
        "<layer><data encoding='csv'>{}{}</data></layer>",
        format_chunk(0),
        format_chunk(1_000_000)
    ));
    assert_load_error("a.tmx", &infinite.replacen("<map", "<map infinite='1'", 1), "a map's size in cells");
}

#[test]
fn missing_image_preserves_cells() {
    let text = format_csv_map("1,2,9,4").replace("\"town.png\"", "'gone.png' width='118' height='71'");
    let loaded = load_from_memory(&[("a.tmx", &text)]).unwrap();
    assert_eq!(format_cell_tokens(loaded.assets.map(&loaded.maps[0]).unwrap(), 0), ["0.0", "1.0", "1.1", "3.0"]);
    assert!(loaded.errors[0].to_string().contains("gone.png: cannot be read"));
}
