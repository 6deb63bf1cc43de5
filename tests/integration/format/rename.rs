//! Tests that renaming a project file updates every reference to it.

use std::collections::BTreeMap;

use mapchip::format::{Disk, load_project};
use mapchip::internal::{HasPaths, RenamePlan};
use mapchip::model::{AssetPath, Assets};

use crate::support::documents::load_assets;
use crate::support::files::{copy_directory, get_fixture_path, read_tree};

struct VillageProject(tempfile::TempDir);

impl VillageProject {
    fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        copy_directory(&get_fixture_path("village"), project.0.path());
        project
    }

    fn get_path(&self, name: &str) -> AssetPath {
        AssetPath::new(self.0.path().join("maps").join(name))
    }

    fn read_files(&self) -> BTreeMap<AssetPath, Vec<u8>> {
        read_tree(self.0.path())
    }

    fn plan_rename(&self, from: &AssetPath, to: &AssetPath) -> Result<RenamePlan, String> {
        RenamePlan::new(from, to, self.read_files().keys()).map_err(|error| error.to_string())
    }

    /// Loads every map with its dependencies, and asserts that all paths in them and in the project file exist.
    fn load_assets(&self) -> Assets {
        let mut merged = Assets::default();
        for path in self.read_files().keys().filter(|path| path.has_extension("map.ron")) {
            let Assets { documents, images } = load_assets(path);
            merged.documents.extend(documents);
            merged.images.extend(images);
        }
        let assert_exists = &mut |path: &mut AssetPath| assert!(path.is_file(), "{path}");
        for document in merged.documents.values() {
            document.clone().visit_paths_mut(assert_exists);
        }
        load_project(&Disk, &self.get_path("project.ron")).unwrap().visit_paths_mut(assert_exists);
        merged
    }
}

#[test]
fn rename_matches_in_memory_result_and_is_reversible() {
    let project = VillageProject::new();
    let (original_files, assets) = (project.read_files(), project.load_assets());
    let image = assets.tileset(&project.get_path("village.tileset.ron")).unwrap().image_paths().next().unwrap().clone();
    for (from, to) in [
        (project.get_path("village.map.ron"), "towns/Bob's town.map.ron"),
        (project.get_path("village.tileset.ron"), "町.tileset.ron"),
        (project.get_path("hero.character.ron"), "people/hero.character.ron"),
        (image, "art/town.png"),
    ] {
        let (plan, mut in_memory) = (project.plan_rename(&from, &project.get_path(to)).unwrap(), assets.clone());
        plan.write().unwrap();
        plan.apply_to(&mut in_memory);
        let on_disk = project.load_assets();
        assert!(!from.exists() && plan.referrers().count() > 0);
        assert!(on_disk.documents == in_memory.documents && on_disk.images == in_memory.images, "{to}");
        project.plan_rename(&plan.to, &from).unwrap().write().unwrap();
        assert!(
            project.load_assets().documents == assets.documents
                && project.read_files().keys().eq(original_files.keys()),
            "{to}"
        );
    }
}

#[test]
fn invalid_rename_changes_no_files() {
    let project = VillageProject::new();
    std::fs::write(project.get_path("broken.map.ron"), "Map(tilesets: {\"a\": \"forest.tileset.ron\"").unwrap();
    let before = project.read_files();
    for (from, to, expected_message) in [
        ("village.map.ron", "forest.map.ron", "exists already"),
        ("village.map.ron", "village.map.ron", "exists already"),
        ("village.map.ron", "village.tmx", "expected the same extension as"),
        ("project.ron", "game/project.ron", "this file name is reserved"),
        ("forest.tileset.ron", "wood.tileset.ron", "broken.map.ron"),
    ] {
        let error = project.plan_rename(&project.get_path(from), &project.get_path(to)).unwrap_err();
        assert!(error.contains(expected_message), "{error}");
    }
    assert!(project.read_files() == before);
}

#[test]
fn rename_with_read_only_file_changes_no_files() {
    let project = VillageProject::new();
    let plan =
        project.plan_rename(&project.get_path("village.map.ron"), &project.get_path("towns/town.map.ron")).unwrap();
    let original = project.read_files();
    assert!(plan.referrers().any(|path| path.name() == "project.ron"));
    for path in plan.referrers().chain([&plan.from]) {
        let writable = path.metadata().unwrap().permissions();
        let mut read_only = writable.clone();
        read_only.set_readonly(true);
        std::fs::set_permissions(path, read_only).unwrap();
        assert_eq!(plan.write().unwrap_err().file, *path);
        assert!(project.read_files() == original && !project.get_path("towns").exists(), "{path}");
        std::fs::set_permissions(path, writable).unwrap();
    }
}

#[cfg(unix)]
#[test]
fn rename_preserves_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let project = VillageProject::new();
    let (from, to) = (project.get_path("village.map.ron"), project.get_path("towns/town.map.ron"));
    std::fs::set_permissions(&from, PermissionsExt::from_mode(0o600)).unwrap();
    project.plan_rename(&from, &to).unwrap().write().unwrap();
    assert_eq!(to.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn rename_plan_lists_referring_foreign_files() {
    let project = VillageProject::new();
    std::fs::write(project.get_path("rock.png"), "").unwrap();
    std::fs::write(project.get_path("cave.tsx"), "<tileset><image source=\"rock.png\"/></tileset>").unwrap();
    assert_eq!(
        project.plan_rename(&project.get_path("rock.png"), &project.get_path("stone.png")).unwrap().foreign_referrers,
        [project.get_path("cave.tsx")]
    );
}
