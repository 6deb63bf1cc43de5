//! Tests which existing files are recognized as a previous output of the same export.

use crate::support::files::read_fixture;
use crate::support::workspace::Workspace;

#[test]
fn edited_tiled_export_requires_force() {
    for (map_extension, tileset_extension) in [("tmx", "tsx"), ("tmj", "tsj")] {
        for edited_path in [format!("out/a.{map_extension}"), format!("out/town.{tileset_extension}")] {
            let (workspace, command) = (Workspace::new(), format!("convert game/a.map.ron out/a.{map_extension}"));
            workspace.assert_succeeds(&command);
            workspace.replace_text(&edited_path, "tileheight", "tileHeight");
            workspace.assert_refused(&command, "--force");
            workspace.assert_succeeds(&format!("{command} --force"));
        }
    }
}

#[test]
fn line_ending_conversion_does_not_require_force() {
    let workspace = Workspace::new();
    workspace.assert_succeeds("convert game/a.map.ron out/a.tmx");
    for name in ["out/a.tmx", "out/town.tsx"] {
        workspace.replace_text(name, "\n", "\r\n");
    }
    workspace.assert_succeeds("convert game/a.map.ron out/a.tmx");
}

#[test]
fn flat_export_is_recognized_after_project_rename() {
    let workspace = Workspace::new();
    workspace.assert_succeeds("export game/a.map.ron -o out/level.ron");
    std::fs::rename(workspace.get_path("game"), workspace.get_path("quest")).unwrap();
    workspace.assert_refused("export quest/b.map.ron -o out/level.ron", "--force");
    workspace.assert_succeeds("export quest/a.map.ron -o out/level.ron");
}

/// Creates a workspace whose `out` directory contains the version 0.1 outputs from `tests/fixtures/legacy-exports`.
fn create_legacy_workspace() -> Workspace {
    let workspace = Workspace::new();
    for name in ["a.ron", "a.json", "a.tmx", "a.tmj", "town.tsx", "town.tsj", "game.zip", "game.save"] {
        workspace.write_file(&format!("out/{name}"), read_fixture(&format!("legacy-exports/{name}")));
    }
    workspace
}

#[test]
fn legacy_outputs_are_overwritten_without_force() {
    let workspace = create_legacy_workspace();
    workspace.write_map("a.map.ron", "a2.0*4");
    for command in [
        "export game/a.map.ron -o out/a.ron",
        "export game/a.map.ron -o out/a.json",
        "convert game/a.map.ron out/a.tmx",
        "convert game/a.map.ron out/a.tmj",
        "pack game -o out/game.zip",
        "play game --keys wait:1 --save out/game.save",
    ] {
        workspace.assert_succeeds(command);
    }
}

#[test]
fn legacy_export_of_different_map_requires_force() {
    let workspace = create_legacy_workspace();
    for command in ["export game/b.map.ron -o out/a.ron", "convert game/b.map.ron out/a.tmx"] {
        workspace.assert_refused(command, "--force");
    }
}

#[test]
fn legacy_tileset_saved_by_tiled_requires_force() {
    let workspace = create_legacy_workspace();
    workspace.replace_text("out/town.tsx", "version=\"1.8\"", "version=\"1.8\" tiledversion=\"1.8.2\"");
    workspace.assert_refused("convert game/b.map.ron out/b.tmx", "town.tsx");
}
