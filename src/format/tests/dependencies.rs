//! Tests of the dependency walker's options and read counts.

use std::io;
use std::sync::Mutex;

use crate::format::{DependencyWalker, ErrorPolicy, Loaded, MemorySource, Source, WalkOptions};
use crate::model::AssetPath;

/// A source that records the name of each file that is read.
struct RecordingSource(MemorySource, Mutex<Vec<String>>);

impl Source for RecordingSource {
    fn read(&self, path: &AssetPath) -> io::Result<Vec<u8>> {
        self.1.lock().unwrap().push(path.name());
        self.0.read(path)
    }
}

/// Creates the maps `a` and `b`, whose doors lead to each other and which both use `tileset`.
fn create_source(tileset: &str) -> RecordingSource {
    let create_map = |destination: &str| {
        format!(
            r#"Map(version: 1, size: (1, 1), tile: (16, 16), tilesets: {{"a": "{tileset}"}}, layers: [
                Objects(name: "doors", role: Ground, objects: [(id: "door", at: (0.0, 0.0), actions: [
                    (when: Touch, effect: Go(map: Some("{destination}"), object: "door")),
                ])]),
            ])"#
        )
    };
    let files = [
        ("a.map.ron", create_map("b.map.ron")),
        ("b.map.ron", create_map("a.map.ron")),
        ("shared.tileset.ron", r#"Tileset(version: 1, image: "gone.png", grid: (cell: (16, 16)))"#.to_owned()),
    ];
    RecordingSource(
        MemorySource(files.map(|(name, text)| (AssetPath::new(name), text.into())).into()),
        Mutex::default(),
    )
}

fn walk_from_first_map(
    source: &RecordingSource,
    follow_doors: bool,
    error_policy: ErrorPolicy,
) -> DependencyWalker<'_> {
    let mut walker = DependencyWalker::new(source, Loaded::default(), WalkOptions { follow_doors, error_policy });
    walker.load_documents([AssetPath::new("a.map.ron")]);
    walker
}

fn list_read_names(source: &RecordingSource) -> Vec<String> {
    let mut names = source.1.lock().unwrap().clone();
    names.sort();
    names
}

#[test]
fn walk_reads_each_document_once_and_no_image() {
    let source = create_source("shared.tileset.ron");
    let errors = walk_from_first_map(&source, true, ErrorPolicy::OncePerReferrer).take_errors();
    assert!(errors.is_empty(), "{errors:?}");
    assert_eq!(list_read_names(&source), ["a.map.ron", "b.map.ron", "shared.tileset.ron"]);
}

#[test]
fn walk_skips_doors_unless_requested() {
    let source = create_source("shared.tileset.ron");
    walk_from_first_map(&source, false, ErrorPolicy::Stop);
    assert_eq!(list_read_names(&source), ["a.map.ron", "shared.tileset.ron"]);
}

#[test]
fn missing_image_is_reported_in_its_referrer() {
    let source = create_source("shared.tileset.ron");
    let mut walker = walk_from_first_map(&source, true, ErrorPolicy::Stop);
    walker.load_images(walker.reachable_paths.clone());
    let referrers: Vec<_> = walker.take_errors().iter().map(|error| error.file.name()).collect();
    assert_eq!(referrers, ["shared.tileset.ron"]);
}

#[test]
fn error_policy_determines_failures_and_reachable_documents() {
    let cases: [(_, &[&str], _); 3] = [
        (ErrorPolicy::Stop, &["a.map.ron"], 1),
        (ErrorPolicy::OncePerFile, &["a.map.ron"], 2),
        (ErrorPolicy::OncePerReferrer, &["a.map.ron", "b.map.ron"], 2),
    ];
    for (error_policy, expected_referrers, expected_document_count) in cases {
        let source = create_source("gone.tileset.ron");
        let mut walker = walk_from_first_map(&source, true, error_policy);
        let referrers: Vec<_> = walker.take_errors().iter().map(|error| error.file.name()).collect();
        assert_eq!(referrers, expected_referrers, "{error_policy:?}");
        assert_eq!(walker.reachable_paths.len(), expected_document_count, "{error_policy:?}");
    }
}
