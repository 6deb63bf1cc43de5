//! Estimation of the memory that a document version does not share with the next version.

use std::sync::Arc;

use crate::model::{CellGrid, Character, Document, Layer, LayerData, Map, Object, Tile, TileRef};

/// The estimated heap size of one item's names, custom properties and actions.
const ITEM_HEAP_BYTES: usize = 128;
/// The estimated size of a document that has no large collections.
const SMALL_DOCUMENT_BYTES: usize = 16 << 10;

fn estimate_item_bytes<T>(count: usize) -> usize {
    count * (size_of::<T>() + ITEM_HEAP_BYTES)
}

fn estimate_unshared_item_bytes<T>(old: &Arc<Vec<T>>, new: &Arc<Vec<T>>) -> usize {
    if Arc::ptr_eq(old, new) { 0 } else { estimate_item_bytes::<T>(old.len()) }
}

/// Returns the number of bytes in `old` that `new` does not share. Cell data is exact; the rest is estimated.
pub fn estimate_unshared_bytes(old: &Document, new: &Document) -> usize {
    match (old, new) {
        (Document::Map(old), Document::Map(new)) => estimate_map_bytes(old, new),
        (Document::Tileset(old), _) => estimate_item_bytes::<Tile>(old.tiles.len()),
        (Document::Stamps(old), _) => old.tile_refs().count() * 2 * size_of::<TileRef>(),
        _ => SMALL_DOCUMENT_BYTES,
    }
}

fn estimate_map_bytes(old: &Map, new: &Map) -> usize {
    let layer_bytes = old.layers.iter().enumerate().map(|(index, layer)| {
        // One undo step either moves or renames a layer, so match it by index or by name.
        let candidates =
            new.layers.get(index).into_iter().chain(new.layers.iter().find(|candidate| candidate.name == layer.name));
        candidates
            .map(|candidate| estimate_layer_bytes(layer, Some(candidate)))
            .min()
            .unwrap_or_else(|| estimate_layer_bytes(layer, None))
    });
    let tile_table_bytes =
        if Arc::ptr_eq(&old.tile_table, &new.tile_table) { 0 } else { 3 * size_of_val(old.tile_table.tile_refs()) };
    let character_bytes = estimate_unshared_item_bytes::<Character>(&old.characters, &new.characters);
    layer_bytes.sum::<usize>() + estimate_item_bytes::<Layer>(old.layers.len()) + tile_table_bytes + character_bytes
}

fn estimate_layer_bytes(old: &Layer, new: Option<&Layer>) -> usize {
    match (&old.data, new.map(|layer| &layer.data)) {
        (LayerData::Tiles(old) | LayerData::Data(_, old), Some(LayerData::Tiles(new) | LayerData::Data(_, new))) => {
            old.count_unshared_bytes(new)
        }
        (LayerData::Tiles(old) | LayerData::Data(_, old), _) => {
            old.count_unshared_bytes(&CellGrid::new(Default::default()))
        }
        (LayerData::Objects(old), Some(LayerData::Objects(new))) => estimate_unshared_item_bytes(old, new),
        _ => estimate_item_bytes::<Object>(old.objects().len()),
    }
}
