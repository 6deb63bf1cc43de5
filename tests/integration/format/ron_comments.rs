//! Tests that saving a hand-edited RON file preserves each comment next to the item that it describes.

use mapchip::format::{FileKind, document_from_ron, document_to_ron};
use mapchip::internal::{is_native, transfer_comments};
use mapchip::model::AssetPath;
use proptest::collection::vec;
use proptest::strategy::Strategy;

use crate::support::program::EXECUTABLE;
use crate::support::property::{check_property_with_seed, select_from};

const MAP: &str = r#"// The village.

Map(
    version: 1,
    size: (7 /* columns */, 3), // in cells
    tile: (16, 16),
    tilesets: {
        "a": "town.tileset.ron", // outdoors
    },

    /* Layers, /* nested */
       from the back. */
    layers: [
        // lawn
        Tiles(name: "grass", role: Ground, rows: { // north first
            0: "a0.0*7", // hedge
            // pond
            1: ". a0.1",
            2: "a0.0*7", // fence
            // no more rows
        }),
        // props
        Objects(name: "things", role: Upright, objects: [
            // deep
            (id: "well", at: (8.0, 0.0), /* secret */ hidden: true),
            (id: "sign", at: (32.0, 0.0), fields: {"url": Text("http://a/*b")}), // readable
        ]),
        Objects(name: "spare", role: Upright, objects: [
            (id: "rock", at: (0.0, 0.0)),
        ]),
    ],
    characters: [
        (name: "hero", sheet: "a.character.ron", at: (1, 1), behavior: Player), // you
        (name: "cat", sheet: "b.character.ron", at: (2, 1)), // meows
    ],
) // end
// 終
"#;

fn format_document(name: &str, text: &str) -> String {
    let path = AssetPath::new(name);
    document_to_ron(&path, &document_from_ron(&path, text).unwrap()).unwrap()
}

/// Saves `MAP` with `edits` applied to the document, and checks that a second save changes nothing.
fn save_edited(edits: &[(&str, &str)]) -> String {
    let apply_edit = |text: String, &(old, new): &(&str, &str)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    };
    let uncommented = format_document("a.map.ron", &edits.iter().fold(format_document("a.map.ron", MAP), apply_edit));
    let saved = transfer_comments(&[MAP], uncommented.clone());
    assert_eq!(format_document("a.map.ron", &saved), uncommented);
    assert_eq!(transfer_comments(&[&saved], uncommented), saved);
    saved
}

#[track_caller]
fn assert_contains(text: &str, expected: &str) {
    let unindented = text.lines().map(str::trim_start).collect::<Vec<_>>().join("\n");
    assert!(unindented.contains(expected), "expected\n{expected}\nin\n{text}");
}

#[test]
fn unchanged_document_round_trips_byte_for_byte() {
    assert_eq!(save_edited(&[]), MAP);
}

#[test]
fn crlf_file_preserves_comments() {
    assert_eq!(transfer_comments(&[&MAP.replace('\n', "\r\n")], format_document("a.map.ron", MAP)), MAP);
}

#[test]
fn comments_stay_attached_to_edited_and_renamed_items() {
    let saved = save_edited(&[("grass", "turf"), (". a0.1", "a2.0"), ("\"well\"", "\"pit\"")]);
    assert_contains(&saved, "// lawn\nTiles(name: \"turf\"");
    assert_contains(&saved, "// pond\n1: \"a2.0\",");
    assert_contains(&saved, "// deep\n(id: \"pit\", at: (8.0, 0.0), /* secret */ hidden: true)");
}

#[test]
fn comments_stay_attached_to_reordered_and_renamed_items() {
    let hero = r#"(name: "hero", sheet: "a.character.ron", at: (1, 1), behavior: Player),"#;
    let renamed = format!("(2, 1)), {}", hero.replace("hero", "Ann"));
    let inserted = r#"layers: [Tiles(name: "new", role: Ground),"#;
    let saved = save_edited(&[(hero, ""), ("(2, 1)),", &renamed), ("layers: [", inserted), ("grass", "turf")]);
    assert_contains(&saved, "(2, 1)), // meows\n(name: \"Ann\"");
    assert_contains(&saved, "behavior: Player), // you");
    assert_contains(&saved, "// lawn\nTiles(name: \"turf\"");
}

#[test]
fn comment_moves_with_object_between_layers() {
    let well = r#"(id: "well", at: (8.0, 0.0), hidden: true),"#;
    let saved =
        save_edited(&[(well, ""), ("(0.0, 0.0)),", r#"(0.0, 0.0)), (id: "well", at: (9.0, 9.0), hidden: true)"#)]);
    assert_contains(&saved, "(0.0, 0.0)),\n// deep\n(id: \"well\", at: (9.0, 9.0), /* secret */ hidden");
}

#[test]
fn comments_stay_attached_to_rows_after_resize() {
    let saved = save_edited(&[("(7, 3)", "(8, 5)"), ("2: \"", "4: \". "), ("1: \"", "3: \". "), ("0: \"", "2: \". ")]);
    assert_contains(&saved, "2: \". a0.0*7\", // hedge\n// pond\n3: \". . a0.1\",\n4: \". a0.0*7\", // fence");
}

#[test]
fn comments_of_deleted_items_move_to_adjacent_item() {
    let saved = save_edited(&[(r#"(id: "well", at: (8.0, 0.0), hidden: true),"#, "")]);
    assert_contains(&saved, "// deep\n/* secret */\n(id: \"sign\"");
    let saved = save_edited(&[(r#"(name: "cat", sheet: "b.character.ron", at: (2, 1)),"#, "")]);
    assert_contains(&saved, "// you\n// meows\n],");
}

#[test]
fn comment_of_omitted_field_moves_above_parent_item() {
    assert_contains(&save_edited(&[(", hidden: true", "")]), "// deep\n/* secret */\n(id: \"well\", at: (8.0, 0.0)),");
}

#[test]
fn comments_are_preserved_across_reformatting() {
    let old = r##"#![enable(implicit_some)] // shorter
        (tiles: {(2, 0): (
            // blocks
            passage: Solid, // all sides
            size: (1, 1), // default
        ), /* grass */ (1, 0): Tile(depth: Bush(rows: 6, alpha: 0))},
        color_key: "#000000" /* black */, image: r#"//a".png"#, grid: (cell: (16, 16)), version: 1)"##;
    let saved = transfer_comments(&[old], format_document("a.tileset.ron", old));
    assert_contains(&saved, "// shorter\nTileset(");
    assert_contains(&saved, "color_key: Some(\"#000000\") /* black */,");
    assert_contains(&saved, "/* grass */ (1, 0): (depth");
    assert_contains(&saved, "// default\n(2, 0): (\n// blocks\npassage: Solid // all sides\n),");
}

#[test]
fn merge_deduplicates_shared_comments() {
    let modified = MAP.replace("// meows", "// purrs");
    let saved = transfer_comments(&[MAP, &modified], format_document("a.map.ron", MAP));
    assert_eq!(saved, MAP.replace("// meows\n", "// meows\n        // purrs\n"));
}

#[test]
fn malformed_file_comments_are_preserved() {
    let uncommented = format_document("a.map.ron", MAP);
    for old in
        [format!("<<<<<<< ours\n{MAP}"), MAP.replace("]),", ""), "(".repeat(100_000) + MAP, ")]}:,".repeat(9) + MAP]
    {
        let saved = transfer_comments(&[&old], uncommented.clone());
        assert_eq!(saved.matches("// ").count(), MAP.matches("// ").count());
        assert_eq!(format_document("a.map.ron", &saved), uncommented);
    }
}

/// Returns the byte offsets in `text` at which a comment may start.
fn find_token_boundaries(text: &str) -> Vec<usize> {
    let (mut offsets, mut is_quoted, mut previous) = (Vec::new(), false, ' ');
    for (offset, ch) in text.char_indices().chain([(text.len(), ' ')]) {
        if !is_quoted && [previous, ch].iter().any(|neighbor| "()[]{},: \n".contains(*neighbor)) {
            offsets.push(offset);
        }
        is_quoted ^= ch == '"' && previous != '\\';
        previous = if previous == '\\' { '_' } else { ch };
    }
    offsets
}

/// Generates sparse or dense comments for `text`, as byte offsets and templates in which `N` stands for a number.
fn arb_comments(text: &str) -> impl Strategy<Value = Vec<(usize, &'static str)>> + use<> {
    let templates =
        ["// <N> \"(\n", " /* <N> */ ", "\n// <N>\r\n", "\n\n/* <N>\n /* 草 */ */\n\n", "/*<N>*/\n", "\n/*<N>*/"];
    let offsets = find_token_boundaries(text);
    let (offset_count, comment) = (offsets.len(), (select_from(offsets), select_from(templates)));
    (1..39_usize).prop_flat_map(move |mean_interval| vec(comment.clone(), 0..=2 * offset_count / mean_interval))
}

fn insert_comments(text: &str, mut comments: Vec<(usize, &str)>) -> String {
    comments.sort_by_key(|&(offset, _)| offset);
    let mut output = text.to_owned();
    for (number, (offset, template)) in comments.into_iter().enumerate().rev() {
        output.insert_str(offset, &template.replace('N', &number.to_string()));
    }
    output
}

#[test]
fn random_comments_are_preserved_idempotently() {
    let paths = ["tests/fixtures/format-1", "tests/fixtures/village/maps"]
        .into_iter()
        .flat_map(|directory| std::fs::read_dir(directory).unwrap());
    let mut paths: Vec<_> = paths.map(|entry| AssetPath::new(entry.unwrap().path())).filter(is_native).collect();
    paths.sort();
    assert!(paths.len() > 10);
    let format_file = |path: &AssetPath| format_document(&path.name(), &std::fs::read_to_string(path).unwrap());
    for (seed, path) in (0..).zip(&paths) {
        let uncommented = format_file(path);
        // A different document of the same type simulates arbitrary edits.
        let candidates = paths.iter().filter(|candidate| FileKind::from_path(candidate) == FileKind::from_path(path));
        let inputs = (arb_comments(&uncommented), select_from(candidates.cloned()));
        check_property_with_seed(seed, 6, inputs, |(comments, other_path)| {
            let (count, commented) = (comments.len(), insert_comments(&uncommented, comments));
            assert_eq!(format_document(&path.name(), &commented), uncommented, "{path}");
            for new in [uncommented.clone(), format_file(&other_path)] {
                let saved = transfer_comments(&[&commented], new.clone());
                let numbers = saved.split('<').filter_map(|rest| rest.split_once('>')?.0.parse().ok());
                let mut numbers: Vec<usize> = numbers.collect();
                numbers.sort_unstable();
                assert!(numbers.into_iter().eq(0..count), "{path}: a comment is lost or repeated in\n{saved}");
                assert_eq!(format_document(&path.name(), &saved), new, "{path}");
                let resaved = transfer_comments(&[&saved], new);
                assert_eq!(resaved.lines().zip(saved.lines()).find(|(first, second)| first != second), None, "{path}");
                assert_eq!(resaved, saved, "{path}");
            }
        });
    }
}

#[test]
fn convert_preserves_source_and_destination_comments() {
    let directory = tempfile::tempdir().unwrap();
    let (source, destination) = (directory.path().join("a.map.ron"), directory.path().join("b.map.ron"));
    std::fs::write(&source, "Map(version: 1, size: (2, 2), // cells\n tile: (8, 8), layers: [])").unwrap();
    std::fs::write(&destination, "Map(version: 1, size: (1, 1), tile: (8, 8), // pixels\n layers: [])").unwrap();
    for _ in 0..2 {
        let mut command = std::process::Command::new(EXECUTABLE);
        assert!(command.arg("convert").args([&source, &destination]).arg("--force").output().unwrap().status.success());
        let converted = std::fs::read_to_string(&destination).unwrap();
        assert_contains(&converted, "size: (2, 2), // cells\ntile: (8, 8), // pixels\ntilesets");
    }
}
