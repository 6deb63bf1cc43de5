//! Tests auto-layer rules, which generate one layer's tiles from a source layer.

use std::sync::Arc;

use euclid::{point2, size2};
use mapchip::geometry::{CellPoint, CellSize};
use mapchip::internal::iter_points;
use mapchip::model::*;
use proptest::collection::vec;
use proptest::prelude::{Strategy, any, prop_oneof};
use proptest::sample::Index;

use super::rule_strategies::{arb_condition, with_conditions};
use crate::support::documents::{load_map_text, map_to_ron};
use crate::support::property::{check_property, select_from};

const MAP_TEXT: &str = r#"Map(
    version: 1,
    size: (4, 3),
    tile: (16, 16),
    tilesets: {
        "a": "a.tileset.ron",
    },
    layers: [
        Tiles(name: "cliffs", id: "top \"1\"", role: Ground, rows: {
            0: "a0.0t a0.0t a1.0",
            1: ". a0.0t",
            2: "",
        }),
        Tiles(name: "faces", role: Background, source: "top \"1\"", origin: (1, 0), rules: [
            (when: "? a0.0t ? / ? !a0.0t ? / ? ? ?", put: "a2.0h"),
            (when: "? ? ? ? ? / ? ? ? ? ? / # ? . ? ? / ? ? ? ? ? / ? ? ? ? 7", chance: 0.25, put: "a3.0*3 .", seed: 4),
        ], rows: {
            0: "",
            1: "a2.0h",
            2: ". a2.0h",
        }),
    ],
)
"#;

fn get_map_path() -> AssetPath {
    AssetPath::new("/game/a.map.ron")
}

fn parse_map(text: &str) -> Result<Map, String> {
    load_map_text(&get_map_path(), text).map_err(|error| error.to_string())
}

fn serialize_map(map: &Map) -> String {
    map_to_ron(&get_map_path(), map)
}

fn create_tile_ref(column: u16) -> TileRef {
    TileRef::new(get_map_path().resolve("a.tileset.ron"), TileId::new(column, 0))
}

fn paint_cell(map: &mut Map, layer: usize, position: CellPoint, column: u16) {
    let cell = if column == 0 { Cell::EMPTY } else { map.intern_tile(&create_tile_ref(column)) };
    map.layers[layer].cells_mut().unwrap().set(position, cell);
}

fn get_rules_mut(map: &mut Map, layer: usize) -> &mut Vec<Rule> {
    &mut Arc::make_mut(map.layers[layer].rules.as_mut().unwrap()).list
}

fn create_rule(columns: &[(u16, u16)], chance: f32) -> Rule {
    let results = columns
        .iter()
        .map(|&(column, weight)| RuleOutput { tile_ref: Some(create_tile_ref(column)), weight })
        .collect();
    Rule { results, chance, ..Rule::default() }
}

/// Creates a map in which layer 2 is the rule source of layer 1, and layer 1 is the source of layer 0.
fn create_chained_map(size: CellSize) -> Map {
    let mut map = Map::new(size, size2(16, 16));
    map.layers = ["c", "b", "a"].map(|name| map.create_tile_layer(name, Role::Ground)).into();
    assert!(map.set_rule_source(1, 2) && map.set_rule_source(0, 1));
    map
}

fn count_tiles(map: &Map, layer: usize, column: u16) -> usize {
    map.layers[layer]
        .cells()
        .unwrap()
        .iter_non_empty()
        .filter(|&(_, cell)| map.tile_table.get(cell) == Some(&create_tile_ref(column)))
        .count()
}

#[test]
fn rules_round_trip_and_reproduce_stored_cells() {
    let mut map = parse_map(MAP_TEXT).unwrap();
    assert_eq!(serialize_map(&map), MAP_TEXT);
    map.layers[1].data = LayerData::Tiles(CellGrid::new(map.size));
    map.follow_rules(None);
    assert_eq!(serialize_map(&map), MAP_TEXT);
}

#[test]
fn invalid_rule_error_includes_location() {
    for (old, new, expected_message) in [
        ("? a0.0t ? /", "? a0.0t /", "layer \"faces\": rule 1: `when` must be"),
        ("a3.0*3", "a3.0*x", "rule 2: \"a3.0*x\" needs a weight"),
        ("!a0.0t", "!b0.0t", "needs a tileset called \"b\""),
        ("0.25", "1.5", "a probability must be from 0 to 1"),
        (r#"source: "top \"1\"","#, "", "rules need a `source`"),
    ] {
        let error = parse_map(&MAP_TEXT.replace(old, new)).unwrap_err();
        assert!(error.contains("a.map.ron") && error.contains(expected_message), "{error}");
    }
}

#[test]
fn source_layer_rename_keeps_link_and_removal_keeps_cells() {
    let before = parse_map(MAP_TEXT).unwrap();
    let mut map = before.clone();
    map.layers[0].name = "faces".into();
    map.layers.swap(0, 1);
    map.layers[1].cells_mut().unwrap().set(point2(0, 0), Cell::EMPTY);
    map.follow_rules(Some(&before));
    assert_eq!(
        map.layers[0].cells().unwrap().iter_non_empty().map(|(position, _)| position).collect::<Vec<_>>(),
        [point2(1, 2)]
    );
    let expected_layer = map.layers[0].clone();
    map.layers.pop();
    map.follow_rules(None);
    assert_eq!((map.find_rule_source(0), &map.layers[0]), (None, &expected_layer));
}

#[test]
fn pinned_terrain_matches_terrain_condition() {
    let text = MAP_TEXT.replace(". a0.0t\"", ". a0.0p28\"");
    let mut map = parse_map(&text).unwrap();
    map.follow_rules(None);
    assert!(text != MAP_TEXT && serialize_map(&map) == text);
}

#[test]
fn cyclic_rule_sources_are_rejected() {
    let mut map = create_chained_map(size2(2, 2));
    assert!(!map.set_rule_source(2, 0) && !map.set_rule_source(1, 1) && !map.set_rule_source(1, 9));
    map.layers[0].id = "c".into();
    map.layers[2].rules =
        Some(Arc::new(Rules { source: "c".into(), list: vec![create_rule(&[(1, 1)], 1.0)], ..Rules::default() }));
    map.follow_rules(None);
    assert_eq!(count_tiles(&map, 2, 1), 0);
}

#[test]
fn output_distribution_matches_chance_weight_and_priority() {
    let mut map = create_chained_map(size2(200, 100));
    *get_rules_mut(&mut map, 1) =
        vec![create_rule(&[(1, 3), (2, 1), (3, 0)], 0.1), create_rule(&[(4, 1)], 0.1), create_rule(&[(5, 1)], 1.0)];
    map.follow_rules(None);
    for (column, expected) in [(1, 1500), (2, 500), (3, 0), (4, 1800), (5, 16200)] {
        assert!(
            count_tiles(&map, 1, column).abs_diff(expected) <= expected / 8,
            "{column}: {}",
            count_tiles(&map, 1, column)
        );
    }
}

#[test]
fn rules_match_data_values_and_clamp_at_edges() {
    let mut map = create_chained_map(size2(3, 1));
    let mut numbers = CellGrid::new(map.size);
    numbers.write_row(point2(0, 0), &[7, 1, 0].map(Cell::from_number));
    map.layers[2].data = LayerData::Data(DataKind::Regions, numbers);
    let (mut by_number, mut by_tile) = (create_rule(&[(1, 1)], 1.0), create_rule(&[(2, 1)], 1.0));
    by_number.pattern[2][1] = Condition::Is(MatchTarget::Number(7));
    by_tile.pattern[2][1] = Condition::Is(MatchTarget::Tile(create_tile_ref(1)));
    *get_rules_mut(&mut map, 1) = vec![by_number, by_tile];
    map.follow_rules(None);
    assert_eq!((count_tiles(&map, 1, 1), count_tiles(&map, 1, 2)), (2, 0));
}

fn arb_rule() -> impl Strategy<Value = Rule> {
    let conditions = vec(arb_condition((1..4).map(create_tile_ref).collect()), 1..3);
    (1..4_u16, 1..4_u16, select_from([1.0, 0.5]), conditions).prop_map(|(first, second, chance, conditions)| {
        with_conditions(create_rule(&[(first, 2), (second, 1)], chance), conditions)
    })
}

#[derive(Clone, Debug)]
enum MapEdit {
    SetLooping((bool, bool)),
    InsertRule { layer: usize, rule: Box<Rule> },
    Paint { layer: usize, position: (Index, Index), column: u16 },
}

fn arb_map_edit() -> impl Strategy<Value = MapEdit> {
    let position = || any::<(Index, Index)>();
    prop_oneof![
        7 => (position(), 0..4_u16).prop_map(|(position, column)| MapEdit::Paint { layer: 2, position, column }),
        1 => position().prop_map(|position| MapEdit::Paint { layer: 1, position, column: 9 }),
        1 => any::<(bool, bool)>().prop_map(MapEdit::SetLooping),
        3 => (0..2_usize, arb_rule()).prop_map(|(layer, rule)| MapEdit::InsertRule { layer, rule: Box::new(rule) }),
    ]
}

#[test]
fn incremental_update_matches_full_recompute() {
    let inputs = (select_from([1, 2, 40]), select_from([3, 35]), vec(arb_map_edit(), 0..=50));
    check_property(24, inputs, |(width, height, edits)| {
        let mut map = create_chained_map(size2(width, height));
        map.follow_rules(None);
        for edit in edits {
            let before = map.clone();
            match edit {
                MapEdit::SetLooping(looping) => map.looping = looping,
                MapEdit::InsertRule { layer, rule } => get_rules_mut(&mut map, layer).insert(0, *rule),
                MapEdit::Paint { layer, position: (x, y), column } => {
                    let position = point2(x.index(width as usize), y.index(height as usize)).to_i32();
                    paint_cell(&mut map, layer, position, column);
                }
            }
            map.follow_rules(Some(&before));
            let mut recomputed = map.clone();
            recomputed.follow_rules(None);
            assert!(recomputed == map, "the incremental update differs from a full recompute");
        }
        assert_eq!(serialize_map(&parse_map(&serialize_map(&map)).unwrap()), serialize_map(&map));
    });
}

#[test]
fn incremental_update_evaluates_only_nearby_cells() {
    let mut before = create_chained_map(size2(4096, 4096));
    // `before` is deliberately stale, so every re-evaluated cell appears as a difference.
    get_rules_mut(&mut before, 1).push(create_rule(&[(1, 1)], 1.0));
    let mut map = before.clone();
    paint_cell(&mut map, 2, point2(2047, 100), 2);
    map.follow_rules(Some(&before));
    let cells = map.layers[1].cells().unwrap();
    let changed_cells = cells.diff_chunks(before.layers[1].cells().unwrap()).flat_map(iter_points);
    assert_eq!(changed_cells.filter(|&position| !cells.get(position).is_empty()).count(), 25);
}
