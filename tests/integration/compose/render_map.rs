//! Tests of `mapchip::render_map`.

use euclid::size2;
use mapchip::bitmap::Premultiplied;
use mapchip::error::{ErrorKind, ExportError};
use mapchip::render_map;

fn render_file(name: &str, text: &str) -> Result<mapchip::bitmap::Bitmap<Premultiplied>, mapchip::Error> {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join(name), text).unwrap();
    render_map(directory.path().join(name))
}

#[test]
fn bitmap_has_size_of_map() {
    let bitmap = render_file("a.map.ron", "Map(version: 1, size: (3, 2), tile: (8, 8), layers: [])").unwrap();
    assert_eq!(bitmap.size(), size2(24, 16));
}

#[test]
fn sample_map_is_drawn_opaque() {
    let bitmap = render_map("maps/village.map.ron").unwrap();
    assert!(bitmap.pixels().iter().all(|pixel| pixel.alpha() == 255));
    assert!(bitmap.pixels().iter().any(|pixel| *pixel != bitmap.pixels()[0]));
}

#[test]
fn missing_dependency_is_error() {
    let map = r#"Map(version: 1, size: (2, 2), tile: (8, 8), layers: [],
        characters: [(name: "a", sheet: "lost.character.ron", at: (1, 0))])"#;
    let error = render_file("a.map.ron", map).unwrap_err();
    assert!(error.to_string().contains("lost.character.ron"), "{error}");
}

#[test]
fn tileset_is_rejected() {
    let error = render_map("maps/village.tileset.ron").unwrap_err();
    assert!(matches!(*error.kind, ErrorKind::Export(ExportError::NotAMap)), "{error}");
}

#[test]
fn oversized_map_is_rejected_before_allocation() {
    let error =
        render_file("a.map.ron", "Map(version: 1, size: (1024, 1024), tile: (64, 64), layers: [])").unwrap_err();
    assert!(matches!(*error.kind, ErrorKind::Export(ExportError::BitmapTooLarge { .. })), "{error}");
}
