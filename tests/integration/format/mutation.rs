//! Fuzz tests: a corrupt file yields an error, or documents that render and round-trip. It never causes a panic.

use std::cell::Cell;
use std::ops::Range;

use mapchip::compose::{Millis, Scene, View, compose};
use mapchip::format::{Loaded, MemorySource, document_from_ron, document_to_ron, load, load_project};
use mapchip::model::AssetPath;
use proptest::collection::vec;
use proptest::prelude::{Just, Strategy, any, prop_oneof};
use proptest::sample::Index;

use super::format_1::DOCUMENTS;
use crate::support::documents::load_text;
use crate::support::files::{get_format_1_path, get_import_path, read_into_memory};
use crate::support::property::{check_property, select_from};

const BOUNDARY_NUMBERS: &str = "0 1 -1 2 7 31 33 255 256 4096 8192 8193 32768 65535 65536 67108864 268435456 2147483647 \
    -2147483648 4294967295 4294967296 9223372036854775807 18446744073709551616 1e300 -1e300 1e-300 NaN inf 0.001 -0.5";
const TEXT_FRAGMENTS: [&str; 26] = [
    "", " ", "\t", "\n", "\0", ".", "*", "*0", "*8192", "h", "t", "c", "hvd", "草", "\u{3000}", "\\", "\\u{41}", "\"",
    "'", "(", "[", "{", "<", "../", "null", "&#0;",
];
/// Each text file in the import fixtures, and the root file that loads it.
const IMPORT_FILES: [(&str, &str); 7] = [
    ("square.tmx", "square.tmx"),
    ("town.tsx", "square.tmx"),
    ("chest.tx", "square.tmx"),
    ("endless.tmj", "endless.tmj"),
    ("island.world", "island.world"),
    ("caves.ldtk", "caves.ldtk"),
    ("caves/0001-Depths.ldtkl", "caves.ldtk"),
];
const IMPORT_DIRECTORIES: [&str; 3] = ["import", "import/caves", "depth-scenes"];

/// An edit at an offset that is relative to the file length.
type Mutation = (Index, Edit);

#[derive(Clone, Debug)]
enum Edit {
    Delete { length: usize },
    SetByte(u8),
    Insert(&'static str),
    DeleteLine,
    CopyLine { source: Index },
    CopyWord { source: Index },
    SetNumber(&'static str),
}

fn arb_mutations() -> impl Strategy<Value = Vec<Mutation>> {
    let edit = prop_oneof![
        1 => (0..12_usize).prop_map(|length| Edit::Delete { length }),
        1 => any::<u8>().prop_map(Edit::SetByte),
        2 => select_from(TEXT_FRAGMENTS).prop_map(Edit::Insert),
        1 => Just(Edit::DeleteLine),
        1 => any::<Index>().prop_map(|source| Edit::CopyLine { source }),
        2 => any::<Index>().prop_map(|source| Edit::CopyWord { source }),
        4 => select_from(BOUNDARY_NUMBERS.split(' ')).prop_map(Edit::SetNumber),
    ];
    vec((any::<Index>(), edit), 1..4)
}

/// Returns the range of the first run of `bytes` at or after `position` for which `is_token_byte` holds.
fn find_token_range(bytes: &[u8], position: Index, is_token_byte: fn(&u8) -> bool) -> Range<usize> {
    let search_start = position.index(bytes.len() + 1);
    let offset = search_start + bytes[search_start..].iter().position(is_token_byte).unwrap_or(0);
    let prefix_length = bytes[..offset].iter().rev().take_while(|byte| is_token_byte(byte)).count();
    offset - prefix_length..offset + bytes[offset..].iter().take_while(|byte| is_token_byte(byte)).count()
}

fn apply_mutation(bytes: &mut Vec<u8>, (position, edit): Mutation) {
    let offset = position.index(bytes.len() + 1);
    let find_word = |position| find_token_range(bytes, position, u8::is_ascii_alphabetic);
    let find_line = |position| {
        let line = find_token_range(bytes, position, |byte| *byte != b'\n');
        line.start..bytes.len().min(line.end + 1)
    };
    let (range, replacement): (_, Vec<u8>) = match edit {
        Edit::Delete { length } => (offset..bytes.len().min(offset + length), Vec::new()),
        Edit::SetByte(byte) => (offset..bytes.len().min(offset + 1), vec![byte]),
        Edit::Insert(text) => (offset..offset, text.into()),
        Edit::DeleteLine => (find_line(position), Vec::new()),
        Edit::CopyLine { source } => {
            let start = find_line(position).start;
            (start..start, bytes[find_line(source)].into())
        }
        Edit::CopyWord { source } => (find_word(position), bytes[find_word(source)].into()),
        Edit::SetNumber(number) => (find_token_range(bytes, position, u8::is_ascii_digit), number.into()),
    };
    bytes.splice(range, replacement);
}

fn assert_renders_and_round_trips(loaded: &Loaded) {
    for (path, document) in &loaded.assets.documents {
        if let Some(map) = loaded.assets.map(path) {
            let view = View::new(euclid::rect(0, 0, 64, 64).to_box2d(), Millis(300));
            mapchip::render::cpu::render(&compose(&Scene::new(map.clone(), &loaded.assets), &view));
        }
        let file_name = if loaded.assets.map(path).is_some() { "saved.map.ron" } else { "saved.tileset.ron" };
        let save_path = if path.has_extension("ron") { path.clone() } else { path.resolve(file_name) };
        let text = document_to_ron(&save_path, document).unwrap();
        assert_eq!(document_to_ron(&save_path, &document_from_ron(&save_path, &text).unwrap()).unwrap(), text);
    }
}

/// Calls `run_case`, which returns whether the input loaded. At least 5% of the cases must load and 5% must be
/// rejected.
fn run_fuzz_cases<S: Strategy>(case_count: u32, strategy: S, run_case: impl Fn(S::Value) -> bool) {
    let counts = [Cell::new(0_u32), Cell::new(0)];
    check_property(case_count, strategy, |input| counts[usize::from(run_case(input))].update(|count| count + 1));
    let [rejected, loaded] = counts.map(Cell::into_inner);
    assert!(loaded.min(rejected) >= (loaded + rejected) / 20, "{loaded} loaded and {rejected} were rejected");
}

fn can_load(files: &MemorySource, root: &AssetPath) -> bool {
    load(files, root).inspect(assert_renders_and_round_trips).is_ok()
}

fn corrupt_file(original: &MemorySource, path: &AssetPath, mutations: Vec<Mutation>) -> MemorySource {
    let mut files = original.clone();
    for mutation in mutations {
        apply_mutation(files.0.get_mut(path).unwrap(), mutation);
    }
    files
}

#[test]
fn mutated_rows_do_not_panic() {
    let path = AssetPath::new("a.map.ron");
    let rows = select_from([("Tiles", ". a0.1 bc2.0hvd a0.0*7 .*30 a3.4t a3.4p17 a1.1vc*2"), ("Data", "1*33 . 70")]);
    let inputs = (rows, arb_mutations(), select_from([43, 64, 8192]), 0..4_u8);
    run_fuzz_cases(3000, inputs, |((kind, row), mutations, width, y)| {
        let mut row = Vec::from(row);
        for mutation in mutations {
            apply_mutation(&mut row, mutation);
        }
        let row = String::from_utf8_lossy(&row);
        let text = format!(
            r#"Map(version: 1, size: ({width}, 3), tile: (16, 16), tilesets: {{"a": "a.tileset.ron", "bc": "b.tileset.ron"}},
            layers: [{kind}(name: "", role: Ground, rows: {{{y}: "{row}"}})])"#
        );
        can_load(&MemorySource([(path.clone(), text.into())].into()), &path)
    });
}

#[test]
fn mutated_native_files_do_not_panic() {
    let (original, project) = (read_into_memory(&["format-1"]), get_format_1_path("project.ron"));
    let inputs = (0..DOCUMENTS.len(), arb_mutations(), arb_mutations());
    run_fuzz_cases(500, inputs, |(index, project_mutations, mutations)| {
        let _ = load_project(&corrupt_file(&original, &project, project_mutations), &project);
        // The map at index 0 depends on the sheets at indices 1 to 3.
        let root = get_format_1_path(DOCUMENTS[if index < 4 { 0 } else { index }]);
        can_load(&corrupt_file(&original, &get_format_1_path(DOCUMENTS[index]), mutations), &root)
    });
}

#[test]
fn mutated_import_files_do_not_panic() {
    let original = read_into_memory(&IMPORT_DIRECTORIES);
    run_fuzz_cases(500, (select_from(IMPORT_FILES), arb_mutations()), |((name, root), mutations)| {
        can_load(&corrupt_file(&original, &get_import_path(name), mutations), &get_import_path(root))
    });
}

#[test]
fn imports_with_boundary_numbers_fail_cleanly_or_render_and_reload() {
    let numbers = ["0", "-1", "", "2147483647", "-2147483648", "65535", "1e300", "NaN", "0.001", "4096"];
    let edit = prop_oneof![
        1 => (0..40_usize).prop_map(|length| Edit::Delete { length }),
        5 => select_from(numbers).prop_map(Edit::SetNumber),
    ];
    let (original, loaded_count, rejected_count) = (read_into_memory(&IMPORT_DIRECTORIES), Cell::new(0), Cell::new(0));
    check_property(300, (select_from(IMPORT_FILES), vec((any::<Index>(), edit), 1..3)), |((name, root), mutations)| {
        let Ok(loaded) = load(&corrupt_file(&original, &get_import_path(name), mutations), &get_import_path(root))
        else {
            return rejected_count.update(|count| count + 1);
        };
        for path in &loaded.maps {
            let scene = Scene::new(loaded.assets.map(path).unwrap().clone(), &loaded.assets);
            let view = View::new(euclid::rect(0, 0, 64, 64).to_box2d(), Millis(0));
            mapchip::render::cpu::render(&compose(&scene, &view));
            let save_path = path.resolve("saved.map.ron");
            load_text(&save_path, &document_to_ron(&save_path, &loaded.assets.documents[path]).unwrap()).unwrap();
            loaded_count.update(|count| count + 1);
        }
    });
    let (loaded_count, rejected_count) = (loaded_count.get(), rejected_count.get());
    assert!(loaded_count > 50 && rejected_count > 20, "{loaded_count} loaded and {rejected_count} were rejected");
}
