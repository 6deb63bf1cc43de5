//! Repository paths, fixtures and directory trees.
//!
//! `tests/fixtures/village` is a frozen copy of the sample project, for tests that need a realistic project. Only tests
//! of the sample itself read `maps` and `assets`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use mapchip::format::{Disk, MemorySource, Source};
use mapchip::model::AssetPath;

pub fn get_repository_path(path: &str) -> AssetPath {
    Disk::locate(Path::new(env!("CARGO_MANIFEST_DIR")).join(path))
}

pub fn get_fixture_path(path: &str) -> AssetPath {
    get_repository_path(&format!("tests/fixtures/{path}"))
}

pub fn get_format_1_path(name: &str) -> AssetPath {
    get_fixture_path(&format!("format-1/{name}"))
}

pub fn get_import_path(name: &str) -> AssetPath {
    get_fixture_path(&format!("import/{name}"))
}

pub fn get_village_path(name: &str) -> AssetPath {
    get_fixture_path(&format!("village/maps/{name}"))
}

pub fn read_fixture(path: &str) -> Vec<u8> {
    fs::read(get_fixture_path(path)).unwrap()
}

/// Returns an in-memory source with every file in the fixture `directories`.
pub fn read_into_memory(directories: &[&str]) -> MemorySource {
    let paths = directories.iter().flat_map(|directory| Disk.list(&get_fixture_path(directory)).unwrap());
    MemorySource(paths.filter_map(|path| Some((path.clone(), Disk.read(&path).ok()?))).collect())
}

/// Returns a temporary directory and a function that resolves names in it.
pub fn create_temp_directory() -> (tempfile::TempDir, impl Fn(&str) -> AssetPath) {
    let directory = tempfile::tempdir().unwrap();
    let root = Disk::locate(directory.path());
    (directory, move |name: &str| AssetPath::new(root.join(name)))
}

/// Returns the contents of every file under `path`. An unreadable file, such as a dangling link, has no bytes.
pub fn read_tree(path: &Path) -> BTreeMap<AssetPath, Vec<u8>> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| read_tree(&entry.unwrap().path())).collect(),
        Err(_) => BTreeMap::from([(AssetPath::new(path), fs::read(path).unwrap_or_default())]),
    }
}

pub fn copy_directory(source: &Path, destination: &Path) {
    fs::create_dir_all(destination).unwrap();
    for path in source.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let target = destination.join(path.file_name().unwrap());
        if path.is_dir() {
            copy_directory(&path, &target);
        } else {
            fs::write(target, fs::read(path).unwrap()).unwrap();
        }
    }
}
