//! Helpers for the import and export tests.

use mapchip::model::{AssetPath, Map, TileRef};

use super::files::get_repository_path;

/// Returns the paths of the depth test scenes and the sample project's maps.
pub fn list_native_maps() -> Vec<AssetPath> {
    let maps = ["tests/fixtures/depth-scenes", "maps"]
        .map(|directory| mapchip::internal::find_map_files(&get_repository_path(directory)).unwrap())
        .concat();
    assert!(maps.len() > 17);
    maps
}

/// Returns the TMX text of a 2x2 map with `layers` and with `town.png` as its tileset.
pub fn format_tmx(layers: &str) -> String {
    let tileset =
        r#"<tileset firstgid="1" name="town" tilewidth="16" tileheight="16"><image source="town.png"/></tileset>"#;
    format!("<map width=\"2\" height=\"2\" tilewidth=\"16\" tileheight=\"16\">\n{tileset}\n{layers}\n</map>")
}

/// Returns the cells of `layer` as tokens such as `2.1h`, in row-major order.
pub fn format_cell_tokens(map: &Map, layer: usize) -> Vec<String> {
    let format_token = |tile_ref @ TileRef { tile, flip, .. }: &TileRef| {
        format!("{}.{}{flip}{}", tile.column, tile.row, if tile_ref.is_terrain() { "t" } else { "" })
    };
    let cells = map.layers[layer].cells().unwrap();
    mapchip::internal::iter_points(map.cell_bounds())
        .map(|position| map.tile_table.get(cells.get(position)).map_or(".".into(), format_token))
        .collect()
}
