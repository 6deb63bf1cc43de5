//! Images and documents are reloaded when their files change, and freed when their project is closed.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use crate::bitmap::{Bitmap, Color};
use crate::edit::test_support::{FLOWER, TestSession, WaitForEditor};
use crate::edit::{Action, Command, Prompt, RecoveryAction, RecoveryPrompt};
use crate::format::{Disk, Source};
use crate::model::AssetPath;

const SHEET: &str = "../assets/art/village.png";

/// Writes an uncompressed BMP, so that every color gives the same file size. The decoder ignores the extension.
fn write_solid_image(path: &Path, color: Color) {
    let image = image::RgbImage::from_pixel(256, 256, image::Rgb([color.r, color.g, color.b]));
    image.save_with_format(path, image::ImageFormat::Bmp).unwrap();
}

fn wait_for_color(session: &mut TestSession, path: &AssetPath, color: Color) {
    let expected = Bitmap::from_pixel((256, 256).into(), color);
    session.editor.wait_until(|editor| editor.assets().images.get(path).is_some_and(|image| **image == expected));
}

fn preserve_modification_time(path: &Path, write: impl FnOnce()) {
    let (fingerprint, time) = (Disk.fingerprint(&AssetPath::new(path)), path.metadata().unwrap().modified().unwrap());
    write();
    fs::File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
    assert_eq!(Disk.fingerprint(&AssetPath::new(path)), fingerprint);
}

#[test]
fn image_reloads_after_its_directory_is_recreated() {
    let mut session = TestSession::open_village();
    let (sheet, original_canvas) = (session.resolve_path(SHEET), session.render_canvas());
    for red in [10, 20] {
        fs::remove_dir_all(sheet.directory()).unwrap();
        session.editor.wait_until(|editor| editor.session.files.missing_files.contains(&sheet));
        fs::create_dir(sheet.directory()).unwrap();
        write_solid_image(&sheet, Color::rgb(red, 0, 0));
        wait_for_color(&mut session, &sheet, Color::rgb(red, 0, 0));
        assert!(
            !session
                .editor
                .notifications
                .problems
                .iter()
                .any(|problem| problem.message.to_string().contains("village.png"))
        );
    }
    assert!(session.render_canvas() != original_canvas);
}

#[test]
fn image_reloads_after_its_directory_is_swapped() {
    let mut session = TestSession::open_village();
    let (sheet, staging) = (session.resolve_path(SHEET), session.resolve_path("../staging"));
    for red in [10, 20] {
        fs::create_dir_all(staging.join("art")).unwrap();
        write_solid_image(&staging.join("art/village.png"), Color::rgb(red, 0, 0));
        fs::rename(session.resolve_path("../assets"), session.resolve_path(&format!("../old-{red}"))).unwrap();
        fs::rename(&staging, session.resolve_path("../assets")).unwrap();
        wait_for_color(&mut session, &sheet, Color::rgb(red, 0, 0));
    }
}

#[cfg(unix)]
#[test]
fn symlinked_image_reloads_when_its_target_is_rewritten_or_changed() {
    let mut session = TestSession::open_village();
    let sheet = session.resolve_path(SHEET);
    fs::create_dir(session.resolve_path("../targets")).unwrap();
    for red in [10, 20] {
        let target = session.resolve_path(&format!("../targets/{red}.png"));
        write_solid_image(&target, Color::rgb(red, 0, 0));
        fs::remove_file(&sheet).unwrap();
        std::os::unix::fs::symlink(&target, &sheet).unwrap();
        wait_for_color(&mut session, &sheet, Color::rgb(red, 0, 0));
        preserve_modification_time(&target, || write_solid_image(&target, Color::rgb(red, 9, 9)));
        wait_for_color(&mut session, &sheet, Color::rgb(red, 9, 9));
    }
}

#[cfg(unix)]
#[test]
fn focus_reloads_an_image_without_waiting_for_the_poller() {
    let session = TestSession::open_village();
    let (sheet, target) = (session.resolve_path(SHEET), session.resolve_path("../target.png"));
    fs::rename(&sheet, &target).unwrap();
    std::os::unix::fs::symlink(&target, &sheet).unwrap();
    let mut session = session.restart_editor();
    write_solid_image(&target, Color::WHITE);
    session.dispatch_action(Action::Recovery(RecoveryAction::RescanFiles));
    session.editor.poll_background_work();
    session.editor.wait_for_jobs();
    assert!(*session.editor.assets().images[&sheet] == Bitmap::from_pixel((256, 256).into(), Color::WHITE));
}

#[cfg(unix)]
#[test]
fn document_replaced_with_the_same_size_and_time_is_detected() {
    let mut session = TestSession::open_village();
    let path = session.resolve_path("village.map.ron");
    let rename_layer = |old_name: &str, new_name: &str| {
        let text = fs::read_to_string(&path).unwrap().replacen(old_name, new_name, 1);
        preserve_modification_time(&path, || fs::write(&path, text).unwrap());
    };
    rename_layer("\"grass\"", "\"lawns\"");
    session.editor.wait_until(|editor| editor.active_map().unwrap().0.layers[0].name == "lawns");
    session.run_command(Command::AddLayer);
    rename_layer("\"lawns\"", "\"field\"");
    session.editor.wait_until(|editor| {
        matches!(editor.notifications.prompt, Some(Prompt::Recovery(RecoveryPrompt::ExternalChange(_))))
    });
}

#[test]
fn deleted_tileset_is_reported_until_it_is_restored() {
    let mut session = TestSession::open_village();
    let (tileset, backup) = (session.resolve_path("village.tileset.ron"), session.resolve_path("backup"));
    fs::rename(&tileset, &backup).unwrap();
    session.editor.wait_until(|editor| {
        editor.notifications.problems.iter().any(|problem| problem.message.to_string().contains("village.tileset.ron"))
    });
    fs::rename(&backup, &tileset).unwrap();
    session.editor.wait_until(|editor| editor.notifications.problems.is_empty());
}

#[test]
fn map_thumbnail_is_recomputed_after_an_image_reloads() {
    let mut session = TestSession::open_village();
    let map = session.resolve_path("village.map.ron");
    session.editor.wait_until(|editor| editor.session.index.map_index.maps.contains_key(&map));
    let original = session.editor.session.index.map_index.maps[&map].clone();
    write_solid_image(&session.resolve_path(SHEET), Color::WHITE);
    session.editor.wait_until(|editor| editor.session.index.map_index.maps[&map].thumbnail != original.thumbnail);
}

#[test]
fn switching_projects_frees_assets_and_reopening_reads_them_again() {
    let mut session = TestSession::open_village();
    session.select_brush(FLOWER, FLOWER);
    session.click_cell((1, 0));
    for command in [Command::SelectAll, Command::Copy, Command::Save] {
        session.run_command(command);
    }
    let images: Vec<_> = session.editor.assets().images.values().map(Arc::downgrade).collect();
    let map = Arc::downgrade(session.editor.active_map().unwrap().0);
    assert!(images.len() > 1);
    session.dispatch_action(Action::NewProject(session.resolve_path("../other")));
    assert_eq!(session.editor.assets().images.len(), 0);
    session.editor.wait_until(|_| map.strong_count() == 0 && images.iter().all(|image| image.strong_count() == 0));

    let sheet = session.resolve_path(SHEET);
    write_solid_image(&sheet, Color::WHITE);
    session.dispatch_action(Action::Open(session.resolve_path("project.ron")));
    assert!(*session.editor.assets().images[&sheet] == Bitmap::from_pixel((256, 256).into(), Color::WHITE));
    write_solid_image(&sheet, Color::rgb(1, 2, 3));
    wait_for_color(&mut session, &sheet, Color::rgb(1, 2, 3));
}

#[test]
fn closing_the_last_tab_of_an_earlier_project_frees_it() {
    let (mut session, other_session) = (TestSession::open_village(), TestSession::open_village());
    session.dispatch_action(Action::Open(other_session.resolve_path("house.map.ron")));
    let other_canvas = session.render_canvas();
    session.dispatch_action(Action::Close(session.resolve_path("village.map.ron")));
    let (assets, other_root) = (session.editor.assets(), other_session.resolve_path(".."));
    let paths = assets.documents.keys().chain(assets.images.keys());
    assert_eq!(paths.filter(|path| !path.starts_with(&other_root)).collect::<Vec<_>>(), Vec::<&AssetPath>::new());
    assert!(session.render_canvas() == other_canvas);
}
