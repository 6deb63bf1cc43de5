//! Property tests: generated documents round-trip through RON unchanged.

use std::sync::Arc;

use mapchip::format::{document_from_ron, document_to_ron};
use mapchip::model::{CellGrid, Document, Map};
use proptest::strategy::Strategy;

use super::document_strategies::{arb_character_sheet, arb_map, arb_path, arb_stamps, arb_tileset};
use crate::support::property::check_property;

/// Formats `document` for comparison. Tile table indices may change on save, so cells are resolved to tile references.
fn format_normalized(document: &Document) -> String {
    let Document::Map(map) = document else { return format!("{document:?}") };
    let (mut stripped, mut tile_refs) = (Map { tile_table: Arc::default(), ..Map::clone(map) }, Vec::new());
    let mut data_values = Vec::new();
    for (index, layer) in stripped.layers.iter_mut().enumerate() {
        let is_tile_layer = layer.cells().is_some();
        let Some(grid) = layer.grid_mut() else { continue };
        for (position, cell) in std::mem::replace(grid, CellGrid::new((0, 0).into())).iter_non_empty() {
            if is_tile_layer {
                tile_refs.push((index, position, map.tile_table.get(cell)))
            } else {
                data_values.push((index, position, cell))
            }
        }
    }
    format!("{stripped:?} {tile_refs:?} {data_values:?}")
}

fn assert_round_trips(file_name: &str, documents: impl Strategy<Value = Document>) {
    check_property(300, (arb_path(), documents), |(sibling_path, document)| {
        let path = sibling_path.resolve(file_name);
        let text = document_to_ron(&path, &document).unwrap();
        let reparsed = document_from_ron(&path, &text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(format_normalized(&reparsed), format_normalized(&document));
        assert_eq!(document_to_ron(&path, &reparsed).unwrap(), text);
    });
}

#[test]
fn maps_round_trip() {
    assert_round_trips("a.map.ron", arb_map().prop_map(Arc::new).prop_map(Document::Map));
}

#[test]
fn tilesets_round_trip() {
    assert_round_trips("a.tileset.ron", arb_tileset().prop_map(Arc::new).prop_map(Document::Tileset));
}

#[test]
fn character_sheets_round_trip() {
    assert_round_trips("a.character.ron", arb_character_sheet().prop_map(Arc::new).prop_map(Document::Character));
}

#[test]
fn stamps_round_trip() {
    assert_round_trips("stamps.ron", arb_stamps().prop_map(Arc::new).prop_map(Document::Stamps));
}
