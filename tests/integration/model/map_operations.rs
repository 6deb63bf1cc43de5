//! Tests map resizing, tile replacement, and ID changes that update links.

use std::sync::Arc;

use euclid::{point2, rect, size2, vec2};
use mapchip::format::document_to_ron;
use mapchip::geometry::{CellOffset, CellRect, FinePoint};
use mapchip::internal::{TileUsage, iter_points};
use mapchip::model::*;
use proptest::collection::vec;
use proptest::prelude::{Strategy, any};

use super::rule_strategies::{arb_condition, with_conditions};
use crate::support::documents::{load_map_text, map_to_ron};
use crate::support::property::{check_property, check_property_with_seed};

const TOWN_MAP: &str = r#"Map(version: 1, size: (6, 4), tile: (16, 8), tilesets: {"a": "a.tileset.ron"},
    fields: {"world:at": Point((160.0, 0.0))},
    layers: [
        Tiles(name: "ground", id: "ground", role: Ground, rows: {0: "a1.0 a1.0hv a2.0 a1.0t", 3: ".*5 a2.0"}),
        Tiles(name: "flowers", role: Ground, source: "ground", rules: [(when: "!a1.0v", chance: 0.5, put: "a3.0")]),
        Data(name: "walls", role: Ground, rows: {1: ". 1"}),
        Picture(name: "sky", role: Ground, image: "sky.png", parallax: (0.5, 1.0)),
        Objects(name: "things", role: Upright, objects: [
            (id: "door", at: (80.0, 24.0), size: (16.0, 8.0), actions: [(effect: Go(object: "beat"))]),
            (id: "beat", at: (8.0, 4.0), shape: Route([(0.0, 0.0), (80.0, 0.0)])),
            (id: "pot", at: (16.0, 8.0), size: (16.0, 8.0), shape: Tile((tileset: "a.tileset.ron", tile: (1, 0), flip: "d")),
                fields: {"spots": List([Point((20.0, 4.0))]), "key": Link(map: Some("town.map.ron"), object: "door")},
                actions: [(effect: Go(map: Some("inn.map.ron"), object: "door"))]),
        ]),
    ],
    characters: [(name: "guard", sheet: "guard.character.ron", at: (5, 1), behavior: Route("beat"))],
)"#;
const INN_MAP: &str = r#"Map(version: 1, size: (1, 1), tile: (16, 16), layers: [Objects(name: "things", role: Upright, objects: [
    (id: "door", actions: [(effect: Go(map: Some("town.map.ron"), object: "door")), (effect: Go(object: "door"))]),
])])"#;

fn get_map_path(stem: &str) -> AssetPath {
    AssetPath::new(format!("/game/{stem}.map.ron"))
}

fn parse_map(stem: &str, text: &str) -> Map {
    let mut map = load_map_text(&get_map_path(stem), text).unwrap();
    map.follow_rules(None);
    map
}

fn serialize_map(stem: &str, map: &Map) -> String {
    map_to_ron(&get_map_path(stem), map)
}

fn create_cell_rect(x: i32, y: i32, width: i32, height: i32) -> CellRect {
    rect(x, y, width, height).to_box2d()
}

fn get_object_outline(map: &Map, index: usize) -> Vec<(f64, f64)> {
    map.layers[4].objects()[index].outline().into_iter().map(FinePoint::to_tuple).collect()
}

#[test]
fn expanding_left_edge_offsets_all_content() {
    let town = parse_map("town", TOWN_MAP);
    let mut expanded = town.resize_to_area(create_cell_rect(-3, -1, 10, 5)).unwrap();
    expanded.follow_rules(Some(&town));
    for layer in [0, 1, 2] {
        let (old, new) = (town.layers[layer].grid().unwrap(), expanded.layers[layer].grid().unwrap());
        assert!(
            mapchip::internal::iter_points(town.cell_bounds())
                .all(|position| old.get(position) == new.get(position + vec2(3, 1))),
            "{layer}"
        );
    }
    assert_eq!((expanded.characters[0].at, expanded.layers[3].offset), (point2(8, 2), vec2(24, 8)));
    assert_eq!(get_object_outline(&expanded, 1), [(56.0, 12.0), (136.0, 12.0)]);
    assert_eq!(expanded.layers[4].objects()[2].fields.0["spots"], Value::List(vec![Value::Point(point2(68.0, 12.0))]));
    assert_eq!(expanded.fields.0["world:at"], Value::Point(point2(112.0, -8.0)));
    let mut restored = expanded.resize_to_area(create_cell_rect(3, 1, 6, 4)).unwrap();
    restored.follow_rules(Some(&expanded));
    assert_eq!(serialize_map("town", &restored), serialize_map("town", &town));
}

#[test]
fn cropping_clamps_entities_to_nearest_edge() {
    let cropped = parse_map("town", TOWN_MAP).resize_to_area(create_cell_rect(1, 0, 3, 2)).unwrap();
    assert_eq!(cropped.characters[0].at, point2(2, 1));
    assert_eq!(get_object_outline(&cropped, 0)[0], (32.0, 8.0));
    assert_eq!(get_object_outline(&cropped, 1), [(0.0, 4.0), (40.0, 4.0)]);
    assert_eq!(cropped.layers[0].cells().unwrap().iter_non_empty().count(), 3);
}

#[test]
fn shifting_looping_map_wraps_content() {
    let town = Map { looping: (true, false), ..parse_map("town", TOWN_MAP) };
    let shifted = town.resize_to_area(create_cell_rect(-1, 0, 6, 4)).unwrap();
    assert_eq!((shifted.characters[0].at, get_object_outline(&shifted, 0)[0]), (point2(0, 1), (0.0, 24.0)));
    assert!(!shifted.layers[0].cells().unwrap().get(point2(0, 3)).is_empty());
}

#[test]
fn resize_rejects_invalid_area() {
    let town = parse_map("town", TOWN_MAP);
    for area in [
        create_cell_rect(0, 0, 0, 4),
        create_cell_rect(0, 0, 9000, 4),
        CellRect::new(point2(i32::MIN, 0), point2(i32::MAX, 1)),
    ] {
        assert!(town.resize_to_area(area).is_err());
    }
}

#[test]
fn replace_tile_preserves_flips_in_cells_objects_and_rules() {
    let mut town = parse_map("town", TOWN_MAP);
    let old = TileRef::new(get_map_path("town").resolve("a.tileset.ron"), TileId::new(1, 0));
    let new = TileRef::new(get_map_path("town").resolve("b.tileset.ron"), TileId::new(4, 5));
    let create_cell_usage = |x| TileUsage::Cell { layer: 0, position: point2(x, 0) };
    let expected_usages = [
        create_cell_usage(0),
        create_cell_usage(1),
        TileUsage::Rule { layer: 1, index: 0 },
        TileUsage::Object { layer: 4, index: 2 },
    ];
    assert_eq!(town.find_tile_usages(&old).collect::<Vec<_>>(), expected_usages);
    assert_eq!((town.replace_tile(&old, &new), town.find_tile_usages(&old).count()), (4, 0));
    let text = serialize_map("town", &town);
    for fragment in ["b4.5 b4.5hv a2.0 a1.0t", "!b4.5v", r#"(tileset: "b.tileset.ron", tile: (4, 5), flip: "d")"#] {
        assert!(text.contains(fragment), "{fragment} in {text}");
    }
}

#[test]
fn duplicated_map_gets_new_ids_and_updated_internal_links() {
    let copy = parse_map("town", TOWN_MAP).duplicate_as(&get_map_path("town"), &get_map_path("port"));
    let text = serialize_map("port", &copy);
    let fragments =
        [r#"id: "door-port""#, r#"Go(object: "beat-port")"#, r#"Route("beat-port")"#, r#"Link(object: "door-port")"#];
    for fragment in fragments.into_iter().chain([r#"Go(map: Some("inn.map.ron"), object: "door")"#]) {
        assert!(text.contains(fragment), "{fragment} in {text}");
    }
    assert_eq!(copy.duplicate_as(&get_map_path("port"), &get_map_path("bay")).layers[4].objects()[0].id, "door-bay");
}

#[test]
fn object_rename_updates_only_matching_links() {
    let maps = [("inn", INN_MAP), ("lone", &*INN_MAP.replace("town", "far")), ("town", TOWN_MAP)]
        .map(|(stem, text)| (get_map_path(stem), parse_map(stem, text)));
    let documents = maps.map(|(path, map)| (path, Document::Map(Arc::new(map)))).into();
    let assets = Assets { documents, ..Assets::default() };
    let changed = assets.plan_object_rename(&get_map_path("town"), "door", "gate").unwrap();
    let counts: Vec<_> = changed
        .iter()
        .map(|(path, document)| (path.stem(), document_to_ron(path, document).unwrap()))
        .map(|(stem, text)| (stem, text.matches("\"gate\"").count(), text.matches("\"door\"").count()))
        .collect();
    assert_eq!(counts, [("town".to_owned(), 2, 1), ("inn".to_owned(), 1, 2)]);
    for (old, new) in [("door", "pot"), ("door", ""), ("nothing", "gate")] {
        assert_eq!(assets.plan_object_rename(&get_map_path("town"), old, new), None);
    }
}

#[test]
fn object_rename_updates_project_and_object_types() {
    let create_linking_documents = |id: &str| {
        let link = Value::Link { map: Some(get_map_path("town")), object: id.into() };
        let project = Project { fields: Fields([("home".into(), link.clone())].into()), ..Project::default() };
        let fields = vec![FieldDefinition { name: "to".into(), holds: FieldType::Link, default: Some(link) }];
        let object_type =
            ObjectType { name: "warp".into(), color: Default::default(), shape: ObjectTypeShape::Area, fields };
        [
            (
                get_map_path("town").resolve(ObjectTypes::FILE_NAME),
                Document::ObjectTypes(Arc::new(ObjectTypes(vec![object_type]))),
            ),
            (get_map_path("town").resolve("project.ron"), Document::Project(Arc::new(project))),
        ]
    };
    let mut assets = Assets { documents: create_linking_documents("door").into(), ..Assets::default() };
    assets.documents.insert(get_map_path("town"), Document::Map(Arc::new(parse_map("town", TOWN_MAP))));
    assert_eq!(
        assets.plan_object_rename(&get_map_path("town"), "door", "gate").unwrap()[1..],
        create_linking_documents("gate")
    );
}

/// Returns two plain tiles, a terrain and its pinned variant.
fn list_tile_refs() -> [TileRef; 4] {
    [
        (0, TileRefKind::Tile),
        (1, TileRefKind::Tile),
        (2, TileRefKind::Terrain),
        (2, TileRefKind::Pinned(NeighborMask(1))),
    ]
    .map(|(column, form)| TileRef { form, ..TileRef::new(get_map_path("a"), TileId::new(column, 0)) })
}

/// A multi-chunk map with large blocks under a fixed noise of single cells.
#[derive(Clone, Debug)]
struct MapLayout {
    size: (i32, i32),
    looping: (bool, bool),
    /// The x, y and index in `list_tile_refs` of each block.
    blocks: Vec<(i32, i32, usize)>,
}

impl MapLayout {
    fn build_map(self) -> Map {
        let mut map = Map { looping: self.looping, ..Map::new(self.size.into(), (16, 16).into()) };
        let (cells, mut grid) = (list_tile_refs().map(|tile_ref| map.intern_tile(&tile_ref)), CellGrid::new(map.size));
        for (x, y, index) in self.blocks {
            grid.fill(create_cell_rect(x, y, 70, 70), cells[index]);
        }
        let mut rng = fastrand::Rng::with_seed(0);
        for _ in 0..3000 {
            grid.fill(create_cell_rect(rng.i32(0..200), rng.i32(0..140), 1, 1), rng.choice(cells).unwrap());
        }
        map.layers = vec![Layer::new("a", Role::Ground, LayerData::Tiles(grid))];
        map
    }
}

fn arb_map_layout() -> impl Strategy<Value = MapLayout> {
    ((129..200, 60..140), any::<(bool, bool)>(), vec((0..200, 0..140, 0..4_usize), 4))
        .prop_map(|(size, looping, blocks)| MapLayout { size, looping, blocks })
}

#[test]
fn chunked_resize_matches_per_cell_reference() {
    for (seed, offset) in (0..).zip([(0, 0), (64, -64), (-128, 0), (5, -70), (-63, 1), (300, 0)]) {
        check_property_with_seed(
            seed,
            4,
            (arb_map_layout(), proptest::option::of((1..260, 1..200))),
            |(layout, new_size)| {
                let old = layout.build_map();
                let size = new_size.map_or(old.size, Into::into);
                let new = old.resize_to_area(CellRect::from_origin_and_size(offset.into(), size)).unwrap();
                let looping =
                    (old.looping.0 && size.width == old.size.width, old.looping.1 && size.height == old.size.height);
                let (wrapping_map, mut expected) = (Map { looping, ..old.clone() }, CellGrid::new(size));
                for position in iter_points(new.cell_bounds()) {
                    expected.set(
                        position,
                        old.layers[0]
                            .cells()
                            .unwrap()
                            .get(wrapping_map.wrap_position(position + vec2(offset.0, offset.1))),
                    );
                }
                assert!(new.layers[0].cells() == Some(&expected), "{offset:?}");
            },
        );
    }
}

#[test]
fn usage_counts_match_usage_list() {
    check_property(1, arb_map_layout(), |layout| {
        let map = layout.build_map();
        for tile_ref in &list_tile_refs() {
            assert_eq!(map.count_tile_usages(tile_ref), [map.find_tile_usages(tile_ref).count()]);
        }
    });
    let old = TileRef::new(get_map_path("town").resolve("a.tileset.ron"), TileId::new(1, 0));
    assert_eq!(parse_map("town", TOWN_MAP).count_tile_usages(&old), [2, 1, 0, 0, 1]);
}

#[test]
fn row_rule_evaluation_matches_per_cell_reference() {
    let patterns = vec(vec(arb_condition(list_tile_refs().into()), 3), 5);
    check_property(6, (arb_map_layout(), patterns), |(layout, patterns)| {
        let mut map = layout.build_map();
        let create_rule = |(column, conditions)| {
            let tile_ref = Some(TileRef::new(get_map_path("b"), TileId::new(column, 0)));
            with_conditions(Rule { results: vec![RuleOutput { tile_ref, weight: 1 }], ..Rule::default() }, conditions)
        };
        let rules: Vec<_> = (0..).zip(patterns).map(create_rule).collect();
        map.layers.push(map.create_tile_layer("b", Role::Ground));
        map.set_rule_source(1, 0);
        Arc::make_mut(map.layers[1].rules.as_mut().unwrap()).list = rules.clone();
        map.follow_rules(None);
        let get_tile_ref =
            |layer: usize, position| map.tile_table.get(map.layers[layer].cells().unwrap().get(position));
        for position in iter_points(map.cell_bounds()) {
            let is_satisfied = |(offset, condition): (CellOffset, &Condition)| {
                let actual = get_tile_ref(
                    0,
                    map.wrap_position(position + offset).clamp(point2(0, 0), map.cell_bounds().max - vec2(1, 1)),
                );
                let matches_target = |target: &MatchTarget| {
                    let (MatchTarget::Tile(target), Some(actual)) = (target, actual) else { return false };
                    actual == target || target.form == TileRefKind::Terrain && actual.is_same_tile(target)
                };
                match condition {
                    Condition::Is(target) => matches_target(target),
                    Condition::IsNot(target) => !matches_target(target),
                    _ => actual.is_some() == (*condition == Condition::Filled),
                }
            };
            let first_match = rules.iter().find(|rule| rule.conditions().all(is_satisfied));
            assert_eq!(
                get_tile_ref(1, position),
                first_match.and_then(|rule| rule.results[0].tile_ref.as_ref()),
                "{position:?}"
            );
        }
    });
}

#[test]
fn tile_size_change_preserves_entity_cells() {
    let town = parse_map("town", TOWN_MAP);
    let rescaled = town.with_tile_size(size2(24, 32)).unwrap();
    let find_object = |id| rescaled.find_object(id).unwrap().1;
    assert_eq!((find_object("door").at, find_object("door").size), (point2(120.0, 96.0), size2(24.0, 32.0)));
    assert_eq!(find_object("beat").outline(), [point2(12.0, 16.0), point2(132.0, 16.0)]);
    assert_eq!((find_object("pot").at, find_object("pot").size), (point2(24.0, 32.0), size2(16.0, 8.0)));
    assert_eq!(find_object("pot").fields.0["spots"], Value::List(vec![Value::Point(point2(30.0, 16.0))]));
    assert_eq!(serialize_map("town", &rescaled.with_tile_size(town.tile).unwrap()), serialize_map("town", &town));
    assert!(town.with_tile_size(size2(0, 16)).is_err());
}
