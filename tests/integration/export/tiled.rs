use std::sync::Arc;

use euclid::point2;
use mapchip::export::{OverwritePolicy, convert_document};
use mapchip::model::{
    AssetPath, Assets, Cell, CellGrid, DataKind, Document, Layer, LayerData, Map, Object, Role, Shape, TileRef,
    TileRefKind, Tileset, Value,
};

use crate::support::documents::load_assets;
use crate::support::files::{create_temp_directory, get_fixture_path, get_import_path};
use crate::support::images::{count_differing_pixels, read_premultiplied, render_map};
use crate::support::interchange::{format_cell_tokens, list_native_maps};

/// Formats the data that must round-trip, excluding tileset paths and the IDs that Tiled assigns.
fn summarize_map(map: &Map) -> String {
    let summarize_layer = |index: usize| {
        let mut layer = map.layers[index].clone();
        layer.fields.0.remove("tiled:draworder");
        if let Some(Value::List(groups)) = layer.fields.0.get_mut("tiled:groups") {
            for group in groups.iter_mut() {
                drop(if let Value::Record { fields, .. } = group { fields.0.remove("tiled:id") } else { None })
            }
        }
        let content = match std::mem::replace(&mut layer.data, LayerData::Objects(Arc::default())) {
            LayerData::Tiles(_) => format_cell_tokens(map, index).join(" "),
            LayerData::Data(kind, cells) => format!("{kind:?} {:?}", cells.iter_non_empty().collect::<Vec<_>>()),
            LayerData::Image(image_layer) => format!("{image_layer:?}"),
            LayerData::Objects(objects) => {
                objects.iter().map(|object| format!("{:?}\n", normalize_object(object))).collect()
            }
            other => panic!("unexpected layer data {other:?}"),
        };
        format!("{layer:?}\n{content}\n")
    };
    let mut order = map.layer_indices_by_draw_order();
    order.sort_by_key(|&index| map.layers[index].level);
    let layers: String = order.into_iter().map(summarize_layer).collect();
    format!(
        "{:?}\n{:?}\n{layers}",
        (map.size, map.tile, map.fill, map.order, map.looping, &map.music, &map.fields),
        map.characters
    )
}

fn normalize_object(object: &Object) -> Object {
    let mut object = object.clone();
    if let Shape::Tile(tile_ref) = &mut object.shape {
        tile_ref.tileset = AssetPath::new(tile_ref.tileset.stem());
    }
    if object.id.parse::<u32>().is_ok() {
        object.id.clear();
    }
    object
}

fn list_tilesets<'a>(assets: &'a Assets, map: &'a Map) -> impl Iterator<Item = &'a Arc<Tileset>> {
    let mut paths: Vec<_> =
        map.tilesets.values().chain(map.object_tile_refs().map(|tile_ref| &tile_ref.tileset)).collect();
    paths.sort_by_key(|path| path.stem());
    paths.dedup();
    paths.into_iter().map(|path| assets.tileset(path).unwrap())
}

fn assert_tiled_round_trip(assets: &Assets, source_path: &AssetPath) {
    for name in ["out.tmx", "out.tmj"] {
        let (_directory, temp_path) = create_temp_directory();
        let output_path = temp_path(name);
        convert_document(assets, source_path, &output_path, OverwritePolicy::Refuse).unwrap();
        let reimported = load_assets(&output_path);
        let (before, after) = (assets.map(source_path).unwrap(), reimported.map(&output_path).unwrap());
        for (expected, actual) in summarize_map(before).lines().zip(summarize_map(after).lines()) {
            assert_eq!(expected, actual, "{source_path} as {name}");
        }
        assert_eq!(before.layers.len(), after.layers.len(), "{source_path} as {name}");
        assert_eq!(
            list_tilesets(assets, before).count(),
            list_tilesets(&reimported, after).count(),
            "{source_path} as {name}"
        );
        for (expected, actual) in list_tilesets(assets, before).zip(list_tilesets(&reimported, after)) {
            // Preserved XML gains explicit default attributes when converted through JSON.
            let normalize_tileset = |tileset: &Tileset| {
                let mut tiles = tileset.tiles.clone();
                for tile in tiles.values_mut() {
                    tile.fields.0.retain(|name, _| name != "tiled:<objectgroup>");
                }
                (tiles, tileset.offset, tileset.color_key)
            };
            assert_eq!(normalize_tileset(expected), normalize_tileset(actual), "{source_path} as {name}");
        }
        for time in [0, 300] {
            assert!(
                render_map(assets, source_path, time) == render_map(&reimported, &output_path, time),
                "{source_path} as {name} at {time}"
            );
        }
    }
}

#[test]
fn native_maps_round_trip_through_tiled() {
    for path in list_native_maps().iter() {
        assert_tiled_round_trip(&load_assets(path), path);
    }
}

#[test]
fn multi_cell_tile_corner_round_trips_as_single_cell() {
    let path = get_fixture_path("depth-scenes/tree.map.ron");
    let mut assets = load_assets(&path);
    let mut map = Map::clone(assets.map(&path).unwrap());
    let tree = map.tile_table.get(map.layers[1].cells().unwrap().get(point2(1, 3))).unwrap();
    let corner = map.intern_tile(&TileRef { form: TileRefKind::Corner, ..tree.clone() });
    for position in [point2(0, 1), point2(3, 3)] {
        map.layers[1].grid_mut().unwrap().set(position, corner);
    }
    assets.documents.insert(path.clone(), Document::Map(Arc::new(map)));
    assert_tiled_round_trip(&assets, &path);
}

#[test]
fn imported_maps_round_trip_through_ron_and_tiled() {
    for name in ["square.tmx", "endless.tmj", "caves.ldtk/Mouth.ldtkl"] {
        let (_directory, temp_path) = create_temp_directory();
        let (source_path, ron) = (get_import_path(name), temp_path("a.map.ron"));
        let imported = load_assets(&source_path);
        convert_document(&imported, &source_path, &ron, OverwritePolicy::Refuse).unwrap();
        let saved = load_assets(&ron);
        assert_eq!(summarize_map(imported.map(&source_path).unwrap()), summarize_map(saved.map(&ron).unwrap()));
        assert_tiled_round_trip(&saved, &ron);
    }
}

#[test]
fn special_characters_and_extreme_values_round_trip() {
    let path = get_import_path("square.tmx");
    let mut assets = load_assets(&path);
    let mut map = Map::clone(assets.map(&path).unwrap());
    let special_text = " \"it's\" <a> & \\ \r\n\t町]]> ";
    let mut numbers = CellGrid::new(map.size);
    numbers.set(point2(1, 2), Cell::from_number(4_000_000_000));
    map.layers.push(Layer::new(special_text, Role::Foreground, LayerData::Data(DataKind::Regions, numbers)));
    let note = Object {
        id: special_text.into(),
        name: special_text.into(),
        shape: Shape::Text(special_text.into()),
        ..Object::default()
    };
    map.layers.push(Layer { level: 1, ..Layer::new("notes", Role::Upright, LayerData::Objects(Arc::new(vec![note]))) });
    // The layer's opacity exceeds that of its group.
    map.layers[1].opacity = 0.75.try_into().unwrap();
    map.fields.0.extend([
        (special_text.to_owned(), Value::Text(special_text.into())),
        ("bell".to_owned(), Value::Text("\u{7}".into())),
        ("far".to_owned(), Value::Link { map: Some(get_import_path("endless.tmj")), object: "gate".into() }),
        ("spots".to_owned(), Value::List(vec![Value::Point(point2(0.5, 2.0))])),
    ]);
    let (_directory, temp_path) = create_temp_directory();
    assets.documents.insert(path.clone(), Document::Map(Arc::new(map.clone())));
    for output_path in ["a.tmx", "a.tmj", "a.map.ron"].map(&temp_path) {
        convert_document(&assets, &path, &output_path, OverwritePolicy::Refuse).unwrap();
        let reimported = load_assets(&output_path).map(&output_path).unwrap().clone();
        let layer = |name: &str| reimported.layers.iter().find(|layer| layer.name == name).unwrap();
        assert_eq!(reimported.fields, map.fields, "{output_path}");
        assert_eq!((layer(special_text), layer("notes")), (&map.layers[4], &map.layers[5]), "{output_path}");
        assert_eq!(layer("Fringe").opacity, map.layers[1].opacity, "{output_path}");
    }
}

#[test]
fn group_settings_are_exported_on_group_element() {
    let (_directory, temp_path) = create_temp_directory();
    convert_document(
        &load_assets(&get_import_path("square.tmx")),
        &get_import_path("square.tmx"),
        &temp_path("a.tmx"),
        OverwritePolicy::Refuse,
    )
    .unwrap();
    let text = std::fs::read_to_string(temp_path("a.tmx")).unwrap();
    let line = |name: &str| text.lines().find(|line| line.contains(name)).unwrap();
    assert!(line("Houses").ends_with(r##"name="Houses" offsetx="2" opacity="0.5" tintcolor="#ff8080">"##), "{text}");
    assert!(line("Fringe").ends_with(r#"height="3" opacity="0.5" offsety="-3">"#), "{text}");
}

#[test]
#[ignore = "needs Tiled's tmxrasterizer"]
fn tmxrasterizer_output_matches_cpu_renderer() {
    for (source_path, name) in
        list_native_maps().iter().flat_map(|source_path| [(source_path, "out.tmx"), (source_path, "out.tmj")])
    {
        let (_directory, temp_path) = create_temp_directory();
        let mut assets = load_assets(source_path);
        let mut map = Map::clone(assets.map(source_path).unwrap());
        // tmxrasterizer omits the fill color, outlines shapes, and enlarges the image to fit offset layers.
        map.fill = None;
        map.layers.retain(|layer| layer.offset == Default::default() && matches!(layer.data, LayerData::Tiles(_)));
        assets.documents.insert(source_path.clone(), Document::Map(Arc::new(map)));
        convert_document(&assets, source_path, &temp_path(name), OverwritePolicy::Refuse).unwrap();
        let mut rasterizer = std::process::Command::new("tmxrasterizer");
        rasterizer
            .env("QT_QPA_PLATFORM", "offscreen")
            .arg("--no-smoothing")
            .args([&*temp_path(name), &*temp_path("out.png")]);
        assert!(rasterizer.output().unwrap().status.success());
        assert_eq!(
            count_differing_pixels(&render_map(&assets, source_path, 0), &read_premultiplied(&temp_path("out.png"))),
            0,
            "{source_path} as {name}"
        );
    }
}
