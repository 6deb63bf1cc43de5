//! Tests layers whose tiles attach to upright tiles below, and the export of attachments, groups and pinned terrain.

use std::sync::Arc;

use euclid::{point2, rect, size2};
use mapchip::bitmap::{Bitmap, Color};
use mapchip::compose::{CharacterInstance, DrawInfo, DrawSource, Millis, Scene, View, compose, compose_with};
use mapchip::format::document_from_ron;
use mapchip::internal::iter_points;
use mapchip::model::{AssetPath, Assets, Map};
use mapchip::render::cpu::render;

const TILESET: &str = r#"Tileset(version: 1, image: "a.png", grid: (cell: (8, 8)), tiles: {
    (0, 0): (size: (3, 3), depth: Upright(foot: 0)),
    (3, 1): (size: (1, 2)),
    (4, 0): (terrain: Some((layout: Wolf))),
})"#;
const CHARACTER_SHEET: &str = r#"Character(version: 1, image: "a.png", grid: (cell: (8, 24)), walk: {Down: [(3, 0)]})"#;
/// A house with a window, a banner that extends above the roof, and a window with no parent tile.
const MAP: &str = r#"Map(version: 1, size: (6, 6), tile: (8, 8), tilesets: {"a": "a.tileset.ron"}, layers: [
    Tiles(name: "windows", group: "town/trim", role: Background, attach: true, rows: {1: ". a3.1", 2: ". . a3.0 . . a3.0"}),
    Tiles(name: "houses", role: Background, rows: {3: ". a0.0", 5: "a4.0t a4.0p0"}),
], characters: [
    (name: "behind", sheet: "a.character.ron", at: (2, 2)),
    (name: "before", sheet: "a.character.ron", at: (2, 4)),
])"#;

fn create_assets(directory: &std::path::Path, map: &str) -> (Assets, AssetPath) {
    let resolve_path = |name| AssetPath::new(directory.join(name));
    let parse_document = |(name, text)| (resolve_path(name), document_from_ron(&resolve_path(name), text).unwrap());
    let documents = [("a.tileset.ron", TILESET), ("a.character.ron", CHARACTER_SHEET), ("a.map.ron", map)]
        .map(parse_document)
        .into();
    let image = Bitmap::from_fn(size2(40, 40), |position| Color::rgb(position.x as u8 * 6, position.y as u8 * 6, 99));
    (Assets { documents, images: [(resolve_path("a.png"), Arc::new(image))].into() }, resolve_path("a.map.ron"))
}

fn create_scene(edit: impl FnOnce(&mut Map)) -> Scene {
    let (assets, path) = create_assets("/game".as_ref(), MAP);
    let mut map = Map::clone(assets.map(&path).unwrap());
    edit(&mut map);
    Scene::new(Arc::new(map), &assets)
}

/// Returns a label for each draw in the top five rows, in back-to-front order.
fn list_draw_order(scene: &Scene) -> Vec<String> {
    let (map, view) = (scene.map(), View::new(rect(0, 0, 48, 40).to_box2d(), Millis(0)));
    let format_source = |source| match source {
        DrawSource::Tile { layer, cell } => format!("{} {}", map.layers[layer].name, cell.x),
        DrawSource::Character(index) => map.characters[index].name.clone(),
        _ => String::new(),
    };
    let draws = compose_with::<DrawInfo>(scene, &view, map.characters.iter().map(CharacterInstance::from)).draws;
    draws.iter().map(|draw| format_source(draw.tag.source)).collect()
}

#[test]
fn decoration_is_drawn_directly_after_parent_tile() {
    assert_eq!(
        list_draw_order(&create_scene(|_| ())),
        ["windows 5", "behind", "houses 1", "windows 1", "windows 2", "before"]
    );
}

#[test]
fn decoration_without_visible_parent_uses_layer_order() {
    for edit in [|map: &mut Map| map.layers[1].hidden = true, |map: &mut Map| map.layers[1].level = 1] {
        assert_eq!(list_draw_order(&create_scene(edit))[..4], ["windows 1", "windows 2", "windows 5", "behind"]);
    }
}

#[test]
fn decoration_attaches_to_topmost_parent() {
    let scene = create_scene(|map| {
        let mut shed = map.create_tile_layer("sheds", mapchip::model::Role::Upright);
        shed.cells_mut().unwrap().set(point2(2, 2), map.layers[0].cells().unwrap().get(point2(2, 2)));
        map.layers.push(shed);
    });
    assert_eq!(list_draw_order(&scene)[1..4], ["sheds 2", "windows 2", "behind"]);
}

#[test]
fn partial_view_matches_crop_of_full_render() {
    // On the looping map, the shift makes the house wrap around the map's corner.
    for (is_looping, shift) in [(false, 0), (true, 2)] {
        let scene = create_scene(|map| {
            map.looping = (is_looping, is_looping);
            Arc::make_mut(&mut map.characters)[0].at.x -= 1;
            *map = map.resize_to_area(rect(shift, shift, 6, 6).to_box2d()).unwrap();
        });
        let render_area = |area| render(&compose(&scene, &View::new(area, Millis(0))));
        let full_image = render_area(scene.map().bounds());
        for origin in iter_points(rect(0, 0, 16, 16).to_box2d()).map(|position| position * 3) {
            let partial_image = render_area(euclid::Box2D::from_origin_and_size(origin, size2(3, 3)));
            assert!(
                iter_points(partial_image.bounds())
                    .all(|position| partial_image.get(position) == full_image.get(origin + position.to_vector())),
                "{origin:?}"
            );
        }
    }
}

#[test]
fn exports_preserve_decorations_groups_and_pinned_terrain() {
    use mapchip::export::{OverwritePolicy, convert_document, export_flat};
    use mapchip::format::{Disk, load};

    let directory = tempfile::tempdir().unwrap();
    let (assets, from) = create_assets(&Disk::locate(directory.path()), MAP);
    let image = assets.images.values().next().unwrap();
    image::save_buffer(&*from.resolve("a.png"), bytemuck::cast_slice(image.pixels()), 40, 40, image::ColorType::Rgba8)
        .unwrap();
    for (path, document) in assets.documents.iter() {
        mapchip::format::save_document(path, document).unwrap();
    }

    let to = from.resolve("out.tmx");
    convert_document(&assets, &from, &to, OverwritePolicy::Refuse).unwrap();
    let reimported = load(&Disk, &to).unwrap().whole().unwrap();
    let summarize_layers = |map: &Map| {
        let list_tile_ref_kinds = |cells: &mapchip::model::CellGrid| {
            cells
                .iter_non_empty()
                .map(|(position, cell)| (position, map.tile_table.get(cell).unwrap().form))
                .collect::<Vec<_>>()
        };
        map.layers
            .iter()
            .map(|layer| (layer.group.clone(), layer.attach, layer.cells().map(list_tile_ref_kinds)))
            .collect::<Vec<_>>()
    };
    assert_eq!(summarize_layers(reimported.map(&to).unwrap()), summarize_layers(assets.map(&from).unwrap()));

    export_flat(&assets, &from, &from.resolve("flat.json"), OverwritePolicy::Refuse).unwrap();
    let flat = std::fs::read_to_string(from.resolve("flat.json")).unwrap();
    assert!(
        flat.contains(r#""attached":[{"at":[1,1],"layer":1,"cell":[1,3]},{"at":[2,2],"layer":1,"cell":[1,3]}]"#),
        "{flat}"
    );
}
