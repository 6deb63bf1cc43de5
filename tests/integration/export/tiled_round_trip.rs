//! Tests that exporting a map to Tiled and re-importing it over the original preserves references to project files.

use std::collections::BTreeSet;
use std::fs;

use mapchip::format::Disk;
use mapchip::internal::{HasPaths, find_map_files};
use mapchip::model::{AssetPath, Map, Value};

use crate::support::documents::{load_assets, load_map};
use crate::support::files::{copy_directory, get_fixture_path};
use crate::support::program::{get_stderr, run_successfully};

/// A temporary directory with a copy of the village fixture in `game`, and of the format 1 fixture in `game/maps/old`.
struct Workspace(tempfile::TempDir);

impl Workspace {
    fn new() -> Self {
        let workspace = Self(tempfile::tempdir().unwrap());
        copy_directory(&get_fixture_path("village"), &workspace.get_path("game"));
        copy_directory(&get_fixture_path("format-1"), &workspace.get_path("game/maps/old"));
        fs::remove_file(workspace.get_path("game/maps/old/project.ron")).unwrap();
        for name in ["game/maps/village.tileset.ron", "game/maps/old/town.tileset.ron"] {
            workspace.replace_text(name, "    version: 1,", "  version:1, // Edited by hand.");
        }
        workspace
    }

    fn get_path(&self, name: &str) -> AssetPath {
        Disk::locate(self.0.path().join(name))
    }

    /// Runs `mapchip convert` with `arguments`, asserts success and returns standard error.
    fn run_convert(&self, arguments: &[&str]) -> String {
        get_stderr(&run_successfully(self.0.path(), &[&["convert"], arguments].concat()))
    }

    fn replace_text(&self, name: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.get_path(name)).unwrap();
        assert!(text.contains(old), "{name} lacks {old}");
        fs::write(self.get_path(name), text.replacen(old, new, 1)).unwrap();
    }

    fn move_directory(&self, from: &str, to: &str) {
        fs::create_dir_all(self.get_path(to).directory()).unwrap();
        fs::rename(self.get_path(from), self.get_path(to)).unwrap();
    }

    fn load_map(&self, name: &str) -> Map {
        Map::clone(&load_map(&self.get_path(name)))
    }

    /// Returns every path reference of every map, and every file in the maps' directories.
    fn list_references(&self) -> BTreeSet<String> {
        let mut references = BTreeSet::new();
        for path in find_map_files(&self.get_path("game/maps")).unwrap().iter().filter(|path| path.has_extension("ron"))
        {
            let mut map = self.load_map(path.to_str().unwrap());
            map.visit_paths_mut(&mut |target| _ = references.insert(format!("{path} -> {target}")));
            // Rows refer to tilesets by alias. A tileset that only objects use gains an alias on import.
            let aliases = map
                .tilesets
                .iter()
                .filter(|(_, target)| map.tile_table.tile_refs().iter().any(|tile_ref| tile_ref.tileset == **target));
            references.extend(aliases.map(|(name, target)| format!("{path}: {name} = {target}")));
            let files = path.directory().read_dir().unwrap().map(|entry| entry.unwrap().path());
            references.extend(files.filter(|file| file.is_file()).map(|file| file.display().to_string()));
        }
        references
    }

    #[track_caller]
    fn assert_references(&self, expected: &BTreeSet<String>) {
        let actual = self.list_references();
        assert_eq!(actual.symmetric_difference(expected).collect::<Vec<_>>(), Vec::<&String>::new());
    }
}

#[test]
fn single_map_reimport_preserves_references() {
    for (format, export_directory, moved_directory) in
        [("tmx", "export", "export"), ("tmj", "export", "a/b/c/moved"), ("tmx", "game/maps/.export/tiled", "moved")]
    {
        let workspace = Workspace::new();
        let expected = workspace.list_references();
        workspace.run_convert(&["game/maps", export_directory, "--to", format]);
        workspace.move_directory(export_directory, moved_directory);
        for name in ["village", "house", "old/town", "old/rules"] {
            let (from, to) = (format!("{moved_directory}/{name}.{format}"), format!("game/maps/{name}.map.ron"));
            workspace.run_convert(&[&from, &to, "--force"]);
        }
        workspace.assert_references(&expected);
    }
}

#[test]
fn project_reimport_preserves_references() {
    for moved_directory in ["export", "a/b/moved"] {
        let workspace = Workspace::new();
        let expected = workspace.list_references();
        workspace.run_convert(&["game/maps", "export", "--to", "tmx"]);
        workspace.move_directory("export", moved_directory);
        workspace.run_convert(&[moved_directory, "game/maps", "--force"]);
        workspace.assert_references(&expected);
    }
}

#[test]
fn map_reimport_preserves_references_after_concurrent_edits() {
    let workspace = Workspace::new();
    let expected = workspace.list_references();
    workspace.run_convert(&["game/maps/old/town.map.ron", "export/copy.tmx"]);
    workspace.move_directory("export", "a/b/moved");
    workspace.replace_text("a/b/moved/copy.tmx", "name=\"trees\"", "name=\"forest\"");
    workspace.replace_text("a/b/moved/town.tsx", "version=\"1.8\"", "version=\"1.10\" tiledversion=\"1.12.1\"");
    workspace.replace_text(
        "game/maps/old/loose.tileset.ron",
        "version: 1,",
        "version: 1, color_key: Some(\"#010203\"),",
    );
    workspace.run_convert(&["a/b/moved/copy.tmx", "game/maps/old/town.map.ron", "--force"]);
    workspace.assert_references(&expected);
    assert!(workspace.load_map("game/maps/old/town.map.ron").layers.iter().any(|layer| layer.name == "forest"));
}

#[test]
fn link_added_in_tiled_resolves_to_project_map() {
    let workspace = Workspace::new();
    workspace.run_convert(&["game/maps", "export", "--to", "tmx"]);
    let properties = "<properties><property name=\"next\" type=\"file\" value=\"old/rules.tmx\"/>";
    workspace.replace_text("export/house.tmx", "<properties>", properties);
    workspace.run_convert(&["export/house.tmx", "game/maps/house.map.ron", "--force"]);
    let expected = Value::File(workspace.get_path("game/maps/old/rules.map.ron"));
    assert_eq!(workspace.load_map("game/maps/house.map.ron").fields.0["next"], expected);
}

#[test]
fn tileset_edited_in_tiled_is_copied_and_reported() {
    let workspace = Workspace::new();
    let (map, tileset) = ("game/maps/village.map.ron", "game/maps/village.tileset.ron");
    let original = fs::read(workspace.get_path(tileset)).unwrap();
    workspace.run_convert(&[map, "export/village.tmx"]);
    workspace.move_directory("export", "a/moved");
    workspace.replace_text(
        "a/moved/village.tsx",
        "<properties>",
        "<properties><property name=\"season\" value=\"fall\"/>",
    );
    // The second import reuses the copy that the first one created.
    for _ in 0..2 {
        workspace.run_convert(&["a/moved/village.tmx", map, "--force"]);
    }
    let assets = load_assets(&workspace.get_path(map));
    let copy = assets.tileset(&workspace.get_path("game/maps/village-2.tileset.ron")).unwrap();
    assert_eq!(copy.fields.0["season"], Value::Text("fall".into()));
    assert_eq!(fs::read(workspace.get_path(tileset)).unwrap(), original);

    workspace.run_convert(&["a/moved/village.tsx", tileset, "--force"]);
    workspace.run_convert(&["a/moved/village.tmx", map, "--force"]);
    assert!(workspace.load_map(map).tilesets.values().any(|path| *path == workspace.get_path(tileset)));

    workspace.replace_text("a/moved/village.tsx", "\"fall\"", "\"winter\"");
    let stderr = workspace.run_convert(&["a/moved/village.tmx", map, "--force"]);
    assert!(stderr.contains("village.tsx was edited") && stderr.contains("village-3.tileset.ron"), "{stderr}");
}

#[test]
fn layer_ids_and_rules_round_trip() {
    for name in ["export/rules.tmx", "export/rules.tmj"] {
        let (workspace, map) = (Workspace::new(), "game/maps/old/rules.map.ron");
        let list_rules = || {
            let layers = workspace.load_map(map).layers.into_iter();
            layers.map(|layer| format!("{} {} {:?}", layer.name, layer.id, layer.rules)).collect::<BTreeSet<_>>()
        };
        let expected = list_rules();
        assert!(expected.iter().any(|layer| layer.contains("town.tileset.ron")));
        workspace.run_convert(&[map, name]);
        workspace.run_convert(&[name, map, "--force"]);
        assert_eq!(list_rules(), expected);
    }
}

#[test]
fn import_into_different_directory_copies_tilesets() {
    let workspace = Workspace::new();
    workspace.run_convert(&["game/maps/village.map.ron", "export/village.tmx"]);
    workspace.run_convert(&["export/village.tmx", "other/village.map.ron"]);
    let tilesets = workspace.load_map("other/village.map.ron").tilesets;
    assert!(!tilesets.is_empty() && tilesets.values().all(|path| path.starts_with(workspace.get_path("other"))));
}
