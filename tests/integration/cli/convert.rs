//! Tests of the `mapchip convert` and `mapchip render` commands.

use std::fs;

use mapchip::model::{AssetPath, Value};

use crate::support::documents::load_assets;
use crate::support::files::{create_temp_directory, get_fixture_path, get_import_path};
use crate::support::images::read_premultiplied;
use crate::support::interchange::format_tmx;
use crate::support::program::{EXECUTABLE, run_file_command};

fn list_file_names(directory: &AssetPath) -> Vec<String> {
    let mut names: Vec<_> =
        directory.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn directory_conversion_shares_tilesets() {
    let (_directory, temp_path) = create_temp_directory();
    assert_eq!(run_file_command("convert", &get_import_path(""), &temp_path("out"), &[]).0, 0);
    let tilesets = ["Town", "backgrounds", "props", "town-2"].map(|name| format!("{name}.tileset.ron"));
    let mut expected = [&tilesets[..], &["caves", "endless.map.ron", "square.map.ron"].map(String::from)].concat();
    expected.sort();
    assert_eq!(list_file_names(&temp_path("out")), expected);
    assert_eq!(list_file_names(&temp_path("out/caves")), ["Depths.map.ron", "Mouth.map.ron"]);
    let endless = temp_path("out/endless.map.ron");
    assert_eq!(
        load_assets(&endless).map(&endless).unwrap().fields.0["exit"],
        Value::File(temp_path("out/square.map.ron"))
    );
}

#[test]
fn conversion_succeeds_with_closed_stdout() {
    let ((_directory, temp_path), (reader, writer)) = (create_temp_directory(), std::io::pipe().unwrap());
    drop(reader);
    let mut process = std::process::Command::new(EXECUTABLE);
    let result = process
        .arg("convert")
        .args([&*get_import_path("caves.ldtk"), &*temp_path("out")])
        .stdout(writer)
        .output()
        .unwrap();
    assert!(result.status.success(), "{}", String::from_utf8_lossy(&result.stderr));
}

#[test]
fn directory_conversion_continues_after_unsupported_map() {
    let (_directory, temp_path) = create_temp_directory();
    fs::copy(get_fixture_path("depth-scenes/town.png"), temp_path("town.png")).unwrap();
    for (name, text) in
        [("a.tmx", format_tmx("")), ("b.tmx", format_tmx("")), ("c.tmx", "<map orientation='isometric'/>".into())]
    {
        fs::write(temp_path(name), text).unwrap();
    }
    let (status, stderr) = run_file_command("convert", &temp_path(""), &temp_path("out"), &[]);
    assert!(status == 1 && stderr.contains("c.tmx:1:1: isometric maps are not supported"), "{stderr}");
    assert_eq!(list_file_names(&temp_path("out")), ["a.map.ron", "b.map.ron", "town.tileset.ron"]);
}

#[test]
fn overwrite_requires_force_and_never_replaces_input() {
    let (_directory, temp_path) = create_temp_directory();
    let (map, image) = (temp_path("a.tmx"), temp_path("town.png"));
    fs::copy(get_fixture_path("depth-scenes/town.png"), &image).unwrap();
    fs::write(&map, format_tmx(""))
        .and(fs::write(temp_path("b.tmx"), "old"))
        .and(fs::write(temp_path("town.tsx"), "mine"))
        .unwrap();
    assert!(run_file_command("convert", &map, &temp_path("b.tmx"), &[]).1.contains("exists already"));
    assert_eq!(fs::read(temp_path("b.tmx")).unwrap(), b"old");
    for _ in 0..2 {
        assert_eq!(run_file_command("convert", &map, &temp_path("b.tmx"), &["--force"]).0, 0);
    }
    assert_eq!(list_file_names(&temp_path("")), ["a.tmx", "b.tmx", "town-2.tsx", "town.png", "town.tsx"]);
    assert_eq!(fs::read(temp_path("town.tsx")).unwrap(), b"mine");
    for (command, output, flags) in [("convert", &map, &["--force"][..]), ("render", &image, &[])] {
        let (status, stderr) = run_file_command(command, &map, output, flags);
        assert!(status == 1 && stderr.contains("is used by the project"), "{stderr}");
    }
}

#[test]
fn render_selects_level_and_layer_by_name() {
    let (_directory, temp_path) = create_temp_directory();
    let (project, png) = (get_import_path("caves.ldtk"), temp_path("a.png"));
    assert_eq!(
        run_file_command("render", &project, &png, &["--level", "Depths", "--layer", "Floor", "--scale", "3"]).0,
        0
    );
    assert_eq!(read_premultiplied(&png).size(), euclid::size2(48, 48));
    assert!(run_file_command("render", &project, &png, &["--level", "Top"]).1.contains("it has Mouth, Depths"));
    assert!(run_file_command("render", &project, &png, &["--layer", "Sky"]).1.contains("has no layer called \"Sky\""));
}
