use std::io::Write;

use base64::Engine;
use euclid::{point2, size2, vec2};
use flate2::Compression;
use mapchip::bitmap::Color;
use mapchip::format::{Disk, load};
use mapchip::internal::WorldPosition;
use mapchip::model::{AssetPath, AutotileLayout, DrawOrder, LayerData, Passage, Shape, TileId, Value, Wrap};

use crate::support::documents::{load_assets, load_from_memory};
use crate::support::files::get_import_path;
use crate::support::interchange::{format_cell_tokens, format_tmx};

#[test]
fn all_layer_encodings_decode_identically() {
    let raw: Vec<u8> = [1_u32, 0, 9 | 1 << 31, 28].into_iter().flat_map(u32::to_le_bytes).collect();
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), Compression::default());
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Compression::default());
    zlib.write_all(&raw).and(gzip.write_all(&raw)).unwrap();
    let zstd = ruzstd::encoding::compress_to_vec(&raw[..], ruzstd::encoding::CompressionLevel::Fastest);
    let encoded = [("", raw), ("zlib", zlib.finish().unwrap()), ("gzip", gzip.finish().unwrap()), ("zstd", zstd)];
    let encoded = encoded.map(|(compression, bytes)| {
        let text = base64::engine::general_purpose::STANDARD.encode(bytes);
        format!("<data encoding='base64' compression='{compression}'>\n  {text}\n </data>")
    });
    let text_encoded = [
        "<data encoding='csv'>1, 0,\r\n2147483657,28</data>".to_owned(),
        "<data><tile gid='1'/><tile/><tile gid='2147483657'/><tile gid='28'/></data>".to_owned(),
    ];
    for data in encoded.iter().chain(&text_encoded) {
        let assets =
            load_from_memory(&[("a.tmx", &format_tmx(&format!("<layer>{data}</layer>")))]).unwrap().whole().unwrap();
        assert_eq!(
            format_cell_tokens(assets.map(&AssetPath::new("a.tmx")).unwrap(), 0),
            ["0.0", ".", "1.1h", "6.3"],
            "{data}"
        );
    }
}

#[test]
fn layers_inherit_group_settings_and_preserve_order() {
    let path = get_import_path("square.tmx");
    let map = load_assets(&path).map(&path).unwrap().clone();
    assert_eq!((map.order, map.fill), (DrawOrder::LeftUp, Some(Color::rgb(0x20, 0x30, 0x40))));
    assert_eq!(format_cell_tokens(&map, 0)[4..8], ["0.1", "1.1h", "2.1v", "3.1d"]);
    assert_eq!(map.layer_indices_by_draw_order(), [0, 1, 2, 3]);
    let (fringe, clouds) = (&map.layers[1], &map.layers[2]);
    assert_eq!(
        (f32::from(fringe.opacity), fringe.offset, fringe.tint),
        (0.25, vec2(2, -3), Some(Color::rgb(255, 128, 128)))
    );
    std::assert_matches!(&clouds.data, LayerData::Image(image_layer) if image_layer.wrap == (Wrap::Repeat, Wrap::Once));
    assert_eq!(clouds.parallax.0, (0.5, 1.0));
}

#[test]
fn custom_properties_preserve_types() {
    let path = get_import_path("square.tmx");
    let fields = load_assets(&path).map(&path).unwrap().fields.0.clone();
    assert_eq!(fields["area"], Value::Number(2.0));
    assert_eq!(fields["door"], Value::Link { map: None, object: "3".into() });
    assert_eq!(fields["light"], Value::Color(Color::rgba(255, 0, 0, 128)));
    assert_eq!(fields["mood"], Value::Choice { kind: "Mood".into(), value: "calm".into() });
    assert_eq!(fields["motto"], Value::Text("\"A <b> &\n町\"".into()));
    assert_eq!(fields["script"], Value::File(get_import_path("scripts/square.lua")));
    assert_eq!(fields["tiled:class"], Value::Text("town".into()));
    let Value::Record { kind, fields } = &fields["shop"] else { panic!("{fields:?}") };
    assert_eq!((&**kind, &fields.0["stock"]), ("Shop", &Value::List(vec![Value::Text("herb".into()), Value::Int(3)])));
}

#[test]
fn objects_inherit_templates_and_use_top_left_origin() {
    let path = get_import_path("square.tmx");
    let loaded = load(&Disk, &path).unwrap();
    let [chest, rotated, _, note, route, _] = loaded.assets.map(&path).unwrap().layers[3].objects() else { panic!() };
    assert_eq!((&*chest.name, &*chest.kind, chest.at), ("chest", "loot", point2(16.0, 0.0)));
    assert_eq!((&chest.fields.0["gold"], &chest.fields.0["locked"]), (&Value::Int(50), &Value::Flag(false)));
    std::assert_matches!(&chest.shape, Shape::Tile(tile_ref) if tile_ref.tile == TileId::new(2, 1));
    assert_eq!((rotated.at, rotated.size), (point2(45.0, 18.0), size2(12.0, 10.0)));
    assert_eq!(note.shape, Shape::Text("Two &\nlines".into()));
    assert_eq!(route.shape, Shape::Route(vec![point2(0.0, 0.0), point2(8.0, 0.5), point2(8.0, 8.0)]));
    let warnings: Vec<_> = loaded.warnings.iter().map(ToString::to_string).collect();
    assert_eq!(warnings, ["square.tmx: links to the template chest.tx; its values are copied to each object"]);
}

#[test]
fn tiles_import_passability_animation_and_terrains() {
    let path = get_import_path("town.tsx");
    let assets = load_assets(&path);
    let get_tile = |column, row| assets.tileset(&path).unwrap().tile(TileId::new(column, row));
    assert_eq!((get_tile(1, 0).passage, &*get_tile(1, 0).kind), (Passage::Solid, "rock"));
    assert_eq!(get_tile(2, 0).passage, Passage::Sides { down: true, left: false, right: false, up: false });
    let frames: Vec<_> = get_tile(3, 0).frames.iter().map(|frame| (frame.at, frame.ms.get())).collect();
    assert_eq!(frames, [(TileId::new(3, 0), 250), (TileId::new(1, 1), 500)]);
    let water = get_tile(0, 1).terrain.as_ref().unwrap();
    let AutotileLayout::Corners(table) = &water.layout else { panic!("{water:?}") };
    let (north_east, south) = (2, 8 + 32);
    assert_eq!((&*water.name, table.0[&north_east], table.0[&south]), ("water", TileId::new(1, 1), TileId::new(2, 1)));
}

#[test]
fn infinite_map_is_cropped_and_objects_are_offset() {
    let path = get_import_path("endless.tmj");
    let map = load_assets(&path).map(&path).unwrap().clone();
    let painted: Vec<_> = map.layers[0].cells().unwrap().iter_non_empty().map(|(position, _)| position).collect();
    assert_eq!((map.size, painted), (size2(32, 32), vec![point2(15, 0), point2(20, 16)]));
    let start = &map.layers[1].objects()[0];
    assert_eq!((&*start.kind, start.at, &start.shape), ("start", point2(256.0, 8.0), &Shape::Point));
}

#[test]
fn world_positions_listed_and_pattern_matched_maps() {
    let get_world_positions = |loaded: mapchip::format::Loaded| -> Vec<_> {
        loaded
            .maps
            .iter()
            .map(|map| WorldPosition::from_map(loaded.assets.map(map).unwrap()).unwrap().position.to_tuple())
            .collect()
    };
    assert_eq!(
        get_world_positions(load(&Disk, &get_import_path("island.world")).unwrap()),
        [(64.0, -48.0), (1000.0 - 256.0, 0.0)]
    );
    let world =
        r#"{"patterns": [{"regexp": "p(\\d+)-(\\d+)\\.tmx", "multiplierX": 32, "multiplierY": 32, "offsetY": -8}]}"#;
    let files = [("a.world", world), ("p2-1.tmx", &format_tmx("")), ("other.tmx", &format_tmx(""))];
    assert_eq!(get_world_positions(load_from_memory(&files).unwrap()), [(64.0, 24.0)]);
}

#[test]
fn legacy_json_properties_are_imported() {
    let legacy_json = r#"{"width": 1, "height": 1, "tilewidth": 16, "tileheight": 16, "layers": [],
        "properties": {"wet": true}, "propertytypes": {"wet": "bool"},
        "tilesets": [{"firstgid": 1, "name": "town", "image": "town.png", "tilewidth": 16, "tileheight": 16,
            "tiles": {"8": {"type": "rock"}}, "tileproperties": {"8": {"weight": "3"}}}]}"#;
    let assets = load_from_memory(&[("a.json", legacy_json)]).unwrap().whole().unwrap();
    assert_eq!(assets.map(&AssetPath::new("a.json")).unwrap().fields.0["wet"], Value::Flag(true));
    let tile = assets.tileset(&AssetPath::new("a.json/town.tsx")).unwrap().tile(TileId::new(1, 1));
    assert_eq!((&*tile.kind, &tile.fields.0["weight"]), ("rock", &Value::Text("3".into())));
}

#[test]
fn embedded_tileset_loads_by_virtual_path() {
    let path = get_import_path("square.tmx/props.tsx");
    assert_eq!(load_assets(&path).tileset(&path).unwrap().offset, vec2(1, -2));
}

#[test]
fn embedded_tilesets_with_colliding_names_stay_distinct() {
    let format_tileset = |first_gid, name| {
        let image = "<image source='town.png'/>";
        format!("<tileset firstgid='{first_gid}' name='{name}' tilewidth='8' tileheight='8'>{image}</tileset>")
    };
    let loaded =
        load_from_memory(&[("a.tmx", &format_tmx(&(format_tileset(100, "town-3") + &format_tileset(300, "town"))))])
            .unwrap();
    assert_eq!(loaded.assets.map(&loaded.maps[0]).unwrap().tilesets.len(), 3);
}

#[test]
fn unsupported_features_produce_warnings() {
    let layers = "<group name='spare'/><objectgroup name='glow' mode='add'><object name='pill'><capsule/></object></objectgroup>";
    let loaded = load_from_memory(&[("a.tmx", &format_tmx(layers))]).unwrap();
    let warnings = loaded.warnings.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n");
    for expected in ["empty group \"spare\"", "blend mode of layer \"glow\"", "round ends of object \"pill\""] {
        assert!(warnings.contains(expected), "{warnings}");
    }
}

#[test]
fn nonstandard_json_is_accepted() {
    let edited = "\u{feff}// the square\r\n{\"width\": 2.0, \"height\": 1, \"tilewidth\": 16, \"tileheight\": 16,\r\n\
        \"layers\": [{\"name\": \"a//b\", \"data\": [9.0, /* 町 */ 2.0],},],\r\n\
        \"tilesets\": [{\"firstgid\": 1.0, \"image\": \"..\\\\town.png\", \"tilewidth\": 16, \"tileheight\": 16}],}";
    let loaded = load_from_memory(&[("町 1/A.TMJ", edited)]).unwrap();
    let map = loaded.assets.map(&loaded.maps[0]).unwrap();
    assert_eq!(
        (&*map.layers[0].name, format_cell_tokens(map, 0).join(" "), loaded.errors.len()),
        ("a//b", "1.1 1.0".into(), 0)
    );
}
