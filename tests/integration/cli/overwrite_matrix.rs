//! Tests every writing command against every type of existing file, with and without `--force`.

use crate::support::files::read_fixture;
use crate::support::workspace::Workspace;

const IN_USE_MESSAGE: &str = "never overwritten";
const NEEDS_FORCE_MESSAGE: &str = "--force";

/// Pairs of command template and output extension. `{}` is the output path; `+` encodes a space within an argument.
const COMMANDS: [(&str, &str); 11] = [
    ("render game/a.map.ron -o {}", "png"),
    ("render game/a.map.ron -o {}", "gif"),
    ("play game --keys action:1+wait:2 --screenshot {}", "png"),
    ("export game/a.map.ron -o {}", "ron"),
    ("export game/a.map.ron -o {}", "json"),
    ("convert game/a.map.ron {}", "tmx"),
    ("convert game/a.map.ron {}", "tmj"),
    ("convert game/a.map.ron {}", "map.ron"),
    ("pack game -o {}", "zip"),
    ("pack game --standalone -o {}", "exe"),
    ("play game/a.map.ron --keys menu:1+wait:2+down:1+wait:2+action:1+wait:2 --save {}", "save"),
];

/// Files that the project references. Only the first three are inputs of `a.map.ron`.
const REFERENCED_FILES: [&str; 19] = [
    "game/a.map.ron",
    "game/town.tileset.ron",
    "game/small.png",
    "game/project.ron",
    "game/b.map.ron",
    "game/cellar.ron",
    "game/spare.tileset.ron",
    "game/source.json",
    "game/caves.ldtk",
    "art/spare.png",
    "art/broken.png",
    "art/title.png",
    "art/step.wav",
    "art/font.ttf",
    "art/tiled.tsx",
    "art/tiled & co.png",
    "art/chest.tx",
    "art/ldtk.png",
    "art/linked.tmx",
];

fn create_full_project() -> Workspace {
    let workspace = Workspace::new();
    for name in ["spare", "broken", "title", "tiled & co", "ldtk"] {
        workspace.write_file(&format!("art/{name}.png"), read_fixture("depth-scenes/field.png"));
    }
    workspace.write_map("cellar.ron", "a0.0");
    let format_tileset = |name| format!(r#"Tileset(version: 1, image: "../art/{name}.png", grid: (cell: (16, 16)))"#);
    workspace.write_file("game/spare.tileset.ron", format_tileset("spare"));
    workspace.write_file("game/broken.tileset.ron", format_tileset("broken") + " syntax error");
    let settings = r#"title: (picture: Some("../art/title.png")), sounds: (step: Some("../art/step.wav")),
        fields: {"font": File("../art/font.ttf"), "bonus": File("../art/linked.tmx")}, start:"#;
    workspace.replace_text("game/project.ron", "start:", settings);
    let tiled_map = r#"{"tilesets": [{"source": "..\/art\/tiled.tsx"}], "layers": [{"template": "../art/chest.tx"}]}"#;
    for (name, text) in [
        ("game/source.json", tiled_map),
        ("game/caves.ldtk", r#"{"relPath": "../art/ldtk.png"}"#),
        ("art/tiled.tsx", "<tileset><image source='tiled &amp; co.png'/></tileset>"),
        ("art/chest.tx", "<template/>"),
        ("art/linked.tmx", "<map/>"),
        ("art/step.wav", "RIFF"),
        ("art/font.ttf", "font"),
    ] {
        workspace.write_file(name, text);
    }
    workspace
}

#[cfg(unix)]
#[test]
fn referenced_file_is_never_overwritten_through_symlink() {
    let workspace = create_full_project();
    std::fs::create_dir(workspace.get_path("out")).unwrap();
    for (command, extension) in COMMANDS {
        let link = format!("out/link.{extension}");
        // A conversion may overwrite another map; `conversion_overwrites_only_documents_of_same_type` covers that case.
        let is_replaceable =
            |name: &str| extension == "map.ron" && ["game/b.map.ron", "game/cellar.ron"].contains(&name);
        for name in REFERENCED_FILES.into_iter().filter(|name| !is_replaceable(name)) {
            std::os::unix::fs::symlink(workspace.get_path(name), workspace.get_path(&link)).unwrap();
            for flag in ["", " --force"] {
                workspace.assert_refused(&(command.replace("{}", &link) + flag), IN_USE_MESSAGE);
            }
            std::fs::remove_file(workspace.get_path(&link)).unwrap();
        }
    }
}

#[test]
fn referenced_file_is_never_overwritten_directly() {
    let workspace = create_full_project();
    for (command, extension) in COMMANDS.into_iter().filter(|&(_, extension)| extension != "map.ron") {
        for name in REFERENCED_FILES.into_iter().filter(|name| extension == "save" || name.ends_with(extension)) {
            for flag in ["", " --force"] {
                workspace.assert_refused(&(command.replace("{}", &name.replace(' ', "+")) + flag), IN_USE_MESSAGE);
            }
        }
    }
    workspace.assert_refused("pack game --force -o art/step.wav", IN_USE_MESSAGE);
}

#[test]
fn unreferenced_file_is_overwritten_only_if_recognized_or_forced() {
    let workspace = Workspace::new();
    let mut samples = vec![
        ("empty", Vec::new()),
        ("text", b"BM is how a bitmap starts".to_vec()),
        ("package", br#"{"name": "game", "version": 1}"#.to_vec()),
        ("items", br#"[(name: "herb", price: 8)]"#.to_vec()),
        ("image", read_fixture("depth-scenes/sky.png")),
    ];
    for (name, command, path) in [
        ("other flat map", "export game/b.map.ron -o {}", "out/other.json"),
        ("other Tiled map", "convert game/b.map.ron {}", "out/other.tmx"),
        ("saved game", COMMANDS[10].0, "out/other.save"),
    ] {
        workspace.assert_succeeds(&command.replace("{}", path));
        samples.push((name, workspace.read_file(path)));
    }
    workspace.replace_text("game/project.ron", "\"game\"", "\"other\"");
    workspace.assert_succeeds("pack game -o out/other.zip");
    samples.push(("other pack", workspace.read_file("out/other.zip")));
    workspace.replace_text("game/project.ron", "\"other\"", "\"game\"");

    for (command, extension) in COMMANDS {
        let path = format!("out/target.{extension}");
        let command = command.replace("{}", &path);
        for (index, (name, contents)) in samples.iter().enumerate() {
            workspace.write_file(&path, contents);
            let is_recognized =
                matches!((*name, extension), ("empty", _) | ("image", "png" | "gif") | ("saved game", "save"));
            if !is_recognized {
                workspace.assert_refused(&command, NEEDS_FORCE_MESSAGE);
            }
            // Copying the executable is slow, so the standalone build is tested against the first two samples only.
            if extension != "exe" || index < 2 {
                workspace.assert_succeeds(&(command.clone() + if is_recognized { "" } else { " --force" }));
                assert!(*name == "saved game" || workspace.read_file(&path) != *contents, "{command} left {name}");
            }
        }
        std::fs::remove_file(workspace.get_path(&path)).unwrap();
    }
}

#[test]
fn previous_output_is_overwritten_without_force() {
    let workspace = Workspace::new();
    for (command, extension) in COMMANDS.into_iter().filter(|&(_, extension)| extension != "map.ron") {
        // The output path is inside the project directory; the executable also has the project's name.
        let path = if extension == "exe" { "game/game".to_owned() } else { format!("game/export/result.{extension}") };
        let outputs = ["a0.0*4", "a2.0*4"].map(|row| {
            workspace.write_map("a.map.ron", row);
            workspace.assert_succeeds(&command.replace("{}", &path));
            workspace.read_file(&path)
        });
        assert!(extension == "save" || outputs[0] != outputs[1], "{command} did not update {path}");
    }
}

#[test]
fn conversion_overwrites_only_documents_of_same_type() {
    let workspace = create_full_project();
    workspace.assert_succeeds("convert game/a.map.ron out/a.tmx");
    for target in ["game/a.map.ron", "game/source.json"] {
        let source = if target.ends_with("ron") { "out/a.tmx" } else { "game/b.map.ron" };
        let original = workspace.read_file(target);
        workspace.assert_refused(&format!("convert {source} {target}"), NEEDS_FORCE_MESSAGE);
        workspace.assert_succeeds(&format!("convert {source} {target} --force"));
        assert!(workspace.read_file(target) != original);
    }
}

#[test]
fn atlas_does_not_overwrite_referenced_image() {
    let workspace = Workspace::new();
    workspace.write_file("game/flat.atlas.png", read_fixture("depth-scenes/field.png"));
    workspace.write_file(
        "game/atlas.tileset.ron",
        r#"Tileset(version: 1, image: "flat.atlas.png", grid: (cell: (16, 16)))"#,
    );
    workspace.assert_refused("export game/a.map.ron -o game/flat.json --force", "atlas.tileset.ron");
}

#[test]
fn references_are_protected_without_project_file() {
    let workspace = create_full_project();
    std::fs::remove_file(workspace.get_path("game/project.ron")).unwrap();
    workspace.assert_refused("render game/a.map.ron -o art/spare.png --force", IN_USE_MESSAGE);
}

#[test]
fn default_save_file_is_validated_before_play() {
    let workspace = Workspace::new();
    workspace.write_file("game/game.save", "notes");
    workspace.assert_refused("play game", NEEDS_FORCE_MESSAGE);
}

#[test]
fn failed_main_output_leaves_auxiliary_files_unchanged() {
    for (command, path) in [("export game/a.map.ron -o", "out/a.json"), ("convert game/a.map.ron", "out/a.tmx")] {
        let workspace = Workspace::new();
        workspace.assert_succeeds(&format!("{command} {path}"));
        let mut permissions = workspace.get_path(path).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(workspace.get_path(path), permissions).unwrap();
        workspace.write_map("a.map.ron", "a2.0*4");
        workspace.replace_text(
            "game/town.tileset.ron",
            "version: 1,",
            r#"version: 1, fields: {"edited": Flag(true)},"#,
        );
        workspace.assert_refused(&format!("{command} {path}"), "read-only");
    }
}
