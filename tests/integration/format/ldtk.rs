use euclid::{point2, size2, vec2};
use mapchip::export::{DocumentFormat, ExportReport, OverwritePolicy, convert_maps};
use mapchip::format::{Disk, Loaded, load};
use mapchip::format::{ImportWarning, ImportWarningKind};
use mapchip::internal::{WorldPosition, plan_output_paths};
use mapchip::model::{AssetPath, LayerData, TileId, Value};

use crate::support::documents::{load_assets, load_from_memory};
use crate::support::files::{create_temp_directory, get_import_path};
use crate::support::images::render_map;
use crate::support::interchange::format_cell_tokens;

#[test]
fn stacked_offset_and_translucent_tiles_split_into_layers() {
    let path = get_import_path("caves.ldtk/Mouth.ldtkl");
    let assets = load_assets(&path);
    let map = assets.map(&path).unwrap();
    let names: Vec<_> = map.layers.iter().map(|layer| &*layer.name).collect();
    assert_eq!(
        names,
        ["background", "Collisions", "Collisions 2", "Collisions 3", "Collisions 4", "Collisions values", "Entities"]
    );
    assert_eq!(
        [1, 2, 3, 4].map(|layer| format_cell_tokens(map, layer).join(" ")),
        ["0.0 . . .", "1.1h . . .", "3.1v . . .", ". . . 7.2"]
    );
    assert_eq!((map.layers[3].offset, f32::from(map.layers[3].opacity)), (vec2(13, 5), 0.5));
    let LayerData::Data(_, numbers) = &map.layers[5].data else { panic!() };
    let numbers: Vec<_> =
        numbers.iter_non_empty().map(|(position, cell)| (position.to_tuple(), cell.to_number())).collect();
    assert_eq!(numbers, [((1, 0), 2), ((1, 1), 1)]);
    assert_eq!(map.layers[0].objects()[0].size, size2(32.0, 32.0));
    let tileset = assets.tileset(&map.tilesets["town"]).unwrap();
    assert_eq!(tileset.tile(TileId::new(1, 1)).fields.0["data"], Value::Text("wet".into()));
    assert_eq!(tileset.tile(TileId::new(7, 2)).image.as_ref().unwrap().part, Some((112, 32, 6, 16)));
}

fn save_levels(loaded: &Loaded, directory: &AssetPath) -> ExportReport {
    convert_maps(
        &loaded.assets,
        &plan_output_paths(directory, &loaded.maps, DocumentFormat::Ron),
        directory,
        OverwritePolicy::Refuse,
    )
    .unwrap()
}

#[test]
fn levels_preserve_world_positions_properties_and_links() {
    let (directory, temp_path) = create_temp_directory();
    let loaded = load(&Disk, &get_import_path("caves.ldtk")).unwrap();
    let kind = ImportWarningKind::AutoLayerRules { layers: vec!["Collisions".into()] };
    assert_eq!(loaded.warnings, [ImportWarning { file: get_import_path("caves.ldtk"), kind }]);
    save_levels(&loaded, &Disk::locate(directory.path()));
    let [mouth, depths] = ["Mouth.map.ron", "Depths.map.ron"]
        .map(|name| load_assets(&temp_path(name)).map(&temp_path(name)).unwrap().clone());
    assert_eq!(
        WorldPosition::from_map(&depths),
        Some(WorldPosition { world: "caves".into(), position: point2(32.0, 0.0), depth: 0 })
    );
    assert_eq!(mouth.tilesets["town"], depths.tilesets["town"]);
    let door = &mouth.layers[6].objects()[0];
    assert_eq!((&*door.kind, door.at), ("Door", point2(0.0, 24.0)));
    assert_eq!(door.fields.0["to"], Value::Link { map: Some(temp_path("Depths.map.ron")), object: "e".into() });
    assert_eq!(door.fields.0["keys"], Value::List(vec![Value::Choice { kind: "Key".into(), value: "Gold".into() }]));
    assert_eq!(door.fields.0["note"], Value::Text("\"A <b> &\n町\"".into()));
    assert_eq!(door.fields.0["stop"], Value::Point(point2(16.0, 0.0)));
}

#[test]
fn external_level_file_loads_directly() {
    let loaded = load(&Disk, &get_import_path("caves/0001-Depths.ldtkl")).unwrap();
    assert_eq!(loaded.maps, [get_import_path("caves.ldtk/Depths.ldtkl")]);
    assert_eq!(format_cell_tokens(loaded.assets.map(&loaded.maps[0]).unwrap(), 0), ["2.0"]);
}

fn format_ldtk_project(identifier: &str, tiles: &str) -> String {
    let tileset = r#"{"uid": 1, "identifier": "../../Town", "relPath": "town.png", "pxWid": 118, "pxHei": 71, "tileGridSize": 16}"#;
    let layer =
        r#""__identifier": "A", "__type": "Tiles", "__cWid": 2, "__cHei": 2, "__gridSize": 16, "__tilesetDefUid": 1"#;
    let level = format!(
        r#""identifier": "{identifier}", "pxWid": 32, "pxHei": 32, "layerInstances": [{{{layer}, "gridTiles": [{tiles}]}}]"#
    );
    format!(r#"{{"defs": {{"tilesets": [{tileset}]}}, "levels": [{{{level}}}]}}"#)
}

#[test]
fn deeply_stacked_tiles_become_objects_with_same_rendering() {
    let import_and_render = |tile_count: usize| {
        let tiles = vec![r#"{"px": [3, 5], "src": [0, 0]}"#; tile_count].join(",");
        let loaded = load_from_memory(&[("a.ldtk", &format_ldtk_project("A", &tiles))]).unwrap();
        let layers = &loaded.assets.map(&loaded.maps[0]).unwrap().layers;
        ((layers.len(), layers[0].objects().len()), render_map(&loaded.assets, &loaded.maps[0], 0))
    };
    let (single, stacked) = (import_and_render(1), import_and_render(300));
    assert_eq!((single.0, stacked.0), ((1, 0), (1, 300)));
    assert!(single.1 == stacked.1);
}

#[test]
fn level_names_cannot_escape_output_directory() {
    let (directory, temp_path) = create_temp_directory();
    let loaded = load_from_memory(&[("a.ldtk", &format_ldtk_project("../../up", ""))]).unwrap();
    let report = save_levels(&loaded, &temp_path("out"));
    assert_eq!(report.files.iter().filter(|file| file.directory() == &*temp_path("out")).count(), 2);
    assert_eq!(directory.path().read_dir().unwrap().count(), 1);
}
