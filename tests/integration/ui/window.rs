//! End-to-end tests that drive the editor window with X11 mouse and keyboard events.
#![cfg(feature = "editor")]

use std::process::Command;

use crate::support::desktop::{Desktop, wait_until};
use mapchip::bitmap::Premultiplied;
use mapchip::format::{Disk, load};
use mapchip::internal::slice_tile;
use mapchip::model::TileId;

use crate::support::program::EXECUTABLE;

#[test]
#[ignore = "needs Xvfb, openbox, xdotool, ImageMagick and a graphics adapter"]
fn edits_persist_after_save_and_reopen() {
    let mut desktop = Desktop::new();
    desktop.launch_app(&[], "village.map.ron");
    let before = desktop.load_saved_map("village");

    let cell_to_screen = desktop.locate_cells("village", (18, 16), (3, 2));
    let assets = load(&Disk, &desktop.get_map_path("village")).unwrap().whole().unwrap();
    let tileset = assets.tileset(&before.tilesets["village"]).unwrap();
    let oak_position = desktop.find_image(
        &slice_tile(&assets, tileset, TileId::new(0, 9), (3, 3).into()).unwrap().map(Premultiplied::straight),
    );

    desktop.click_at((oak_position.0 + 24, oak_position.1 + 24));
    desktop.drag_mouse(cell_to_screen((21, 19)), cell_to_screen((18, 19)));
    desktop.wait_for_title("*village.map.ron");
    desktop.click_at(cell_to_screen((14, 17)));
    desktop.press_key("ctrl+z");
    desktop.press_key("c");
    desktop.click_at(cell_to_screen((21, 18)));
    desktop.press_key("z");
    desktop.press_key("ctrl+s");
    desktop.wait_for_title("village.map.ron");
    desktop.quit_app();

    let after = desktop.load_saved_map("village");
    let get_scenery_cells = |map: &mapchip::model::Map| {
        map.layers.iter().find(|layer| layer.name == "scenery").unwrap().cells().unwrap().clone()
    };
    let get_tile = |cell: (i32, i32)| {
        after.tile_table.get(get_scenery_cells(&after).get(cell.into())).map(|tile_ref| tile_ref.tile)
    };
    assert_eq!([(20, 19), (17, 19), (13, 17)].map(get_tile), [Some(TileId::new(0, 9)), Some(TileId::new(0, 9)), None]);
    let new_character = after.characters.last().unwrap();
    assert_eq!((after.characters.len(), new_character.at.to_tuple()), (before.characters.len() + 1, (21, 18)));
    assert_eq!(new_character.facing, mapchip::model::Facing::Left);

    // With no path argument the editor reopens the last project, and its canvas matches the output of `render`.
    desktop.launch_app(&[], "village.map.ron");
    assert_eq!(desktop.locate_cells("village", (17, 16), (6, 4))((0, 0)), cell_to_screen((0, 0)));
    desktop.quit_app();
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and a graphics adapter"]
fn unsaved_edits_are_recovered_after_kill_and_full_disk() {
    let mut desktop = Desktop::new();
    desktop.launch_app(&[], "village.map.ron");
    let (layer_count, before) =
        (desktop.load_saved_map("village").layers.len(), std::fs::read(desktop.get_map_path("village")).unwrap());
    let state_directory = desktop.home_directory.path().join(".local/state/mapchip");
    let count_ron_files = |directory| {
        let files = walkdir::WalkDir::new(state_directory.join(directory)).into_iter().flatten();
        files.filter(|file| file.path().extension().is_some_and(|extension| extension == "ron")).count()
    };
    desktop.press_key("ctrl+shift+n");
    wait_until("a recovery copy is written", || count_ron_files("recovery") == 1);
    desktop.kill_app();

    desktop.launch_app(&[], "village.map.ron");
    desktop.press_key("Return");
    desktop.wait_for_title("*village.map.ron");
    desktop.set_file_size_limit("1000");
    desktop.press_key("ctrl+s");
    desktop.press_key("ctrl+shift+n");
    desktop.wait_for_title("*village.map.ron");
    assert_eq!(std::fs::read(desktop.get_map_path("village")).unwrap(), before);

    desktop.set_file_size_limit("unlimited");
    desktop.press_key("ctrl+s");
    desktop.wait_for_title("village.map.ron");
    desktop.quit_app();
    assert_eq!(desktop.load_saved_map("village").layers.len(), layer_count + 2);
    assert_eq!((count_ron_files("recovery"), count_ron_files("history")), (0, 1));
}

#[test]
#[cfg(target_os = "linux")]
fn missing_display_is_reported() {
    let mut command = Command::new(EXECUTABLE);
    let output =
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET").output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(1) && message.contains("no display") && message.lines().count() == 1,
        "{message}"
    );
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn missing_graphics_driver_error_suggests_package() {
    let output = Desktop::new()
        .create_command(EXECUTABLE)
        .env("WGPU_BACKEND", "vulkan")
        .env("VK_ICD_FILENAMES", "none")
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains("mesa-vulkan-drivers"), "{message}");
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool, ImageMagick and a graphics adapter"]
fn terrain_edits_are_saved_and_play_test_switches_map() {
    let mut desktop = Desktop::new();
    desktop.launch_app(&[], "village.map.ron");
    let cell_to_screen = desktop.locate_cells("village", (18, 16), (3, 2));
    for key in ["t", "p"] {
        desktop.press_key(key);
    }
    desktop.drag_mouse(cell_to_screen((19, 17)), cell_to_screen((20, 18)));
    desktop.press_key("r");
    desktop.drag_mouse(cell_to_screen((19, 17)), cell_to_screen((20, 18)));
    desktop.drag_mouse(cell_to_screen((19, 17)), cell_to_screen((21, 17)));
    for key in ["Escape", "e"] {
        desktop.press_key(key);
    }
    desktop.click_at(cell_to_screen((22, 18)));
    desktop.press_key("ctrl+s");
    desktop.wait_for_title("village.map.ron");
    let map = desktop.load_saved_map("village");
    let paths = map.layers.iter().find(|layer| layer.name == "paths").unwrap().cells().unwrap();
    let terrain = paths.iter_non_empty().filter(|&(position, cell)| {
        position.x > 18 && position.y > 16 && map.tile_table.get(cell).unwrap().is_terrain()
    });
    assert_eq!(terrain.map(|(position, _)| position.to_tuple()).collect::<Vec<_>>(), [(21, 17), (22, 17), (21, 18)]);

    // The party starts in front of the inn and enters it; the editor switches to the inn's map.
    desktop.press_key("v");
    desktop.click_at(cell_to_screen((17, 9)));
    desktop.press_key("F5");
    desktop.run_xdotool("keydown Up");
    desktop.wait_for_title("house.map.ron");
    desktop.run_xdotool("keyup Up");
    desktop.press_key("Escape");
    desktop.quit_app();
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and a graphics adapter"]
fn game_window_exits_on_quit() {
    let mut desktop = Desktop::new();
    desktop
        .launch_app(&["play", concat!(env!("CARGO_MANIFEST_DIR"), "/maps"), "--save", "none.save"], "Sample village");
    for key in ["Down", "Return"] {
        desktop.press_key(key);
    }
    desktop.wait_for_exit();
}
