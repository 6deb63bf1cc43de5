//! Architecture tests: a module imports only from lower layers, and no two files import each other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const LAYERS: [&[&str]; 11] = [
    &["message"],
    &["geometry", "bitmap"],
    &["model"],
    &["error"],
    &["compose", "format", "inspect"],
    &["render"],
    &["play"],
    &["check", "export"],
    &["edit"],
    &["ui"],
    &["cli"],
];

/// Adds each source file under `directory` to `sources`, keyed by module path, with comments and tests removed.
fn collect_sources(directory: &Path, sources: &mut BTreeMap<PathBuf, String>) {
    for path in directory.read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|path| !path.ends_with("tests"))
    {
        if path.is_dir() {
            collect_sources(&path, sources);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            let code = text
                .split("#[cfg(test)]\nmod tests {")
                .next()
                .unwrap()
                .lines()
                .filter(|line| !line.trim_start().starts_with("//"));
            sources.insert(path.strip_prefix("src").unwrap().with_extension(""), code.collect::<Vec<_>>().join("\n"));
        }
    }
}

/// Returns the `crate::` and `super::` paths in `code`, relative to the crate root.
fn parse_imports(file: &Path, code: &str) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for (prefix, base) in [("crate::", Path::new("")), ("super::", file.parent().unwrap())] {
        for rest in code.split(prefix).skip(1) {
            let path_text = rest.split(|ch: char| !ch.is_alphanumeric() && !"_:".contains(ch)).next().unwrap();
            let path = base.join(path_text.replace("::", "/"));
            match rest[path_text.len()..].strip_prefix('{') {
                Some(list) => paths.extend(
                    list.split('}').next().unwrap().split(',').map(|name| path.join(name.trim().replace("::", "/"))),
                ),
                None => paths.push(path),
            }
        }
    }
    paths
}

fn read_all_sources() -> BTreeMap<PathBuf, String> {
    let mut files = BTreeMap::new();
    collect_sources(Path::new("src"), &mut files);
    files.retain(|file, _| !["lib", "main", "internal"].map(Path::new).contains(&file.as_path()));
    files
}

fn get_top_level_module(path: &Path) -> &str {
    path.iter().next().unwrap().to_str().unwrap()
}

#[test]
fn modules_import_only_lower_layers() {
    let layer = |name| LAYERS.iter().position(|layer| layer.contains(&name)).ok_or(name.to_owned()).unwrap();
    let files = read_all_sources();
    let dependencies: Vec<_> = files
        .iter()
        .flat_map(|(file, code)| parse_imports(file, code).into_iter().map(move |imported| (file, imported)))
        // `i18n!` generates this function in the crate root; it belongs to no layer.
        .filter(|(_, imported)| imported != Path::new("_rust_i18n_try_translate"))
        .collect();
    assert!(dependencies.len() > 500);
    for (file, imported) in &dependencies {
        // Within the lowest layer, `bitmap` may import `geometry` for its pixel units.
        let is_allowed = get_top_level_module(imported) == get_top_level_module(file)
            || (get_top_level_module(file), get_top_level_module(imported)) == ("bitmap", "geometry");
        assert!(
            is_allowed || layer(get_top_level_module(imported)) < layer(get_top_level_module(file)),
            "{file:?} uses {imported:?}"
        );
    }
}

#[test]
fn files_have_no_mutual_imports() {
    let files = read_all_sources();
    let resolve_file =
        |path: PathBuf| path.ancestors().find_map(|ancestor| files.get_key_value(ancestor)).map(|(file, _)| file);
    let edges: BTreeSet<_> = files
        .iter()
        .flat_map(|(file, code)| {
            parse_imports(file, code).into_iter().filter_map(resolve_file).map(move |imported| (file, imported))
        })
        .collect();
    let mutual_imports: Vec<_> = edges.iter().filter(|(from, to)| from < to && edges.contains(&(to, from))).collect();
    assert!(edges.len() > 100 && mutual_imports.is_empty(), "{mutual_imports:?}");
}

#[test]
fn gui_crates_are_used_only_by_ui_module() {
    for (file, code) in read_all_sources().iter().filter(|(file, _)| get_top_level_module(file) != "ui") {
        assert!(!["egui::", "eframe::", "rfd::"].iter().any(|name| code.contains(name)), "{file:?}");
        assert!(file.starts_with("render/gpu") || !code.contains("wgpu::"), "{file:?}");
    }
}
