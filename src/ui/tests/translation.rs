//! Checks the Japanese message tables against every `define_messages!` enum in the source.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use regex_lite::Regex;

use crate::format::{MemorySource, load};
use crate::model::AssetPath;
use crate::ui::translation::localize_in;

/// Tables that translate values of the standard library, so that no enum in the source defines them.
const FOREIGN_TABLES: [&str; 2] = ["IoError.", "List."];

fn read_files(directory: &str) -> impl Iterator<Item = String> {
    let entries = walkdir::WalkDir::new(format!("{}/{directory}", env!("CARGO_MANIFEST_DIR"))).into_iter().flatten();
    entries
        .filter(|entry| entry.file_type().is_file() && !entry.path().ends_with("src/message.rs"))
        .map(|entry| fs::read_to_string(entry.path()).unwrap().replace('\r', ""))
}

fn find_placeholders(template: &str) -> BTreeSet<String> {
    let placeholder = Regex::new(r"\{\w+\}").unwrap();
    placeholder.find_iter(template).map(|found| found.as_str().to_owned()).collect()
}

/// Returns the placeholders of each English template, by key.
fn collect_english_placeholders() -> BTreeMap<String, BTreeSet<String>> {
    let definition = Regex::new(r"(?ms)^define_messages! \{$.*?enum (\w+) \{$(.*?)^\}").unwrap();
    let variant = Regex::new(r#"(?m)^ +(\w+)(?: \{[^}]*\})? =>\s+"((?:[^"\\]|\\(?s:.))*)""#).unwrap();
    let mut placeholders = BTreeMap::new();
    for source in read_files("src") {
        for definition in definition.captures_iter(&source) {
            for variant in variant.captures_iter(&definition[2]) {
                placeholders.insert(format!("{}.{}", &definition[1], &variant[1]), find_placeholders(&variant[2]));
            }
        }
    }
    placeholders
}

/// Returns the placeholders of each Japanese template, by key.
fn collect_japanese_placeholders() -> BTreeMap<String, BTreeSet<String>> {
    let mut placeholders = BTreeMap::new();
    for file in read_files("assets/locales/messages") {
        let mut table = "";
        for line in file.lines().filter(|line| !line.starts_with('#')) {
            if let Some(name) = line.strip_prefix('[') {
                table = name.trim_end_matches(']');
            } else if let Some((key, template)) = line.split_once(" = ") {
                placeholders.insert(format!("{table}.{key}"), find_placeholders(template));
            }
        }
    }
    placeholders.retain(|key, _| !FOREIGN_TABLES.iter().any(|table| key.starts_with(table)));
    placeholders
}

#[test]
fn every_message_has_japanese_template_with_same_placeholders() {
    let (english, japanese) = (collect_english_placeholders(), collect_japanese_placeholders());
    assert!(english.len() > 100, "found only {} messages", english.len());
    let mismatched_keys: BTreeSet<_> =
        english.keys().chain(japanese.keys()).filter(|key| english.get(*key) != japanese.get(*key)).collect();
    assert_eq!(mismatched_keys, BTreeSet::new());
}

#[test]
fn load_error_is_translated_except_for_user_names() {
    let translate_load_error = |layers: &str, width: u32| {
        let text = format!("Map(version: 1, size: ({width}, 2), tile: (16, 16), tilesets: {{}}, layers: [{layers}])");
        let path = AssetPath::new("a.map.ron");
        let result = load(&MemorySource([(path.clone(), text.into_bytes())].into()), &path);
        localize_in("ja", &result.and_then(|loaded| loaded.whole()).err().unwrap())
    };
    assert_eq!(
        translate_load_error("", 9999),
        "a.map.ron:1:31: size: マップのマス数は 1 から 8192 までです (9999 になっています)"
    );
    let message = translate_load_error(r#"Tiles(name: "is empty, or: \"not\"", role: Ground, rows: {0: ". . ."})"#, 2);
    let expected = r#": レイヤー "is empty, or: \"not\""、マス (2, 0): 行がマップの幅 (2 列) より長くなっています"#;
    assert!(message.ends_with(expected), "{message}");
}
