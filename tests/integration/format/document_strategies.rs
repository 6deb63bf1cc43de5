//! Proptest strategies for documents. They are boxed because nested value trees are large in debug builds.

use std::sync::Arc;

use mapchip::bitmap::Color;
use mapchip::geometry::{CellPoint, CellSize, FinePoint};
use mapchip::model::{
    Action, AssetPath, AutotileLayout, Cell, CellGrid, Character, CharacterSheet, DataKind, Depth, Effect, Facing,
    Fields, Flip, Frame, Grid, ImageLayer, Layer, LayerData, Map, NeighborMask, Object, Parallax, Passage, Role, Shape,
    Sheet, Stamp, Stamps, Terrain, Tile, TileId, TileRef, TileRefKind, Tileset, Value, Wrap,
};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::{BoxedStrategy, Just, Strategy, any, prop_oneof};
use proptest::sample::Index;

use crate::support::property::select_from;

/// Fragments that need escaping or resemble RON syntax, separated by `|`.
const TEXT_FRAGMENTS: &str = "a|草|\"|\"#|\\|\n|\r|\t|\0| |//|/*|)|'|\u{feff}|🌲|\n<<<<<<< ";
/// The maximum nesting of lists and records in a field value.
const MAX_VALUE_DEPTH: u32 = 5;

fn arb_list<S: Strategy + 'static>(item: S) -> BoxedStrategy<Vec<S::Value>> {
    vec(item, 0..4).boxed()
}

fn arb_text() -> BoxedStrategy<String> {
    arb_list(select_from(TEXT_FRAGMENTS.split('|'))).prop_map(|fragments| fragments.concat()).boxed()
}

pub fn arb_path() -> BoxedStrategy<AssetPath> {
    let directory = select_from(["/game/maps", "/game/maps/村 2", "/game/art", "/"]);
    (directory, select_from(["town", "Town", "町", "a \"b\"", "2"]))
        .prop_map(|(directory, stem)| AssetPath::new(format!("{directory}/{stem}.tileset.ron")))
        .boxed()
}

fn arb_number() -> BoxedStrategy<f64> {
    prop_oneof![4 => select_from([0.0, 1.0, 0.1 + 0.2, 1e-300]), 1 => -100.0..100.0_f64].boxed()
}

fn arb_point() -> BoxedStrategy<FinePoint> {
    (arb_number(), arb_number()).prop_map(FinePoint::from).boxed()
}

fn arb_color() -> BoxedStrategy<Color> {
    (any::<[u8; 3]>(), select_from([255, 0, 7])).prop_map(|([r, g, b], a)| Color { a, ..Color::rgb(r, g, b) }).boxed()
}

fn arb_tile_id() -> BoxedStrategy<TileId> {
    (select_from([0, 1, 12, u16::MAX]), 0..20_u16).prop_map(|(column, row)| TileId::new(column, row)).boxed()
}

fn arb_tile_ref() -> BoxedStrategy<TileRef> {
    let form = prop_oneof![
        3 => select_from([TileRefKind::Tile, TileRefKind::Corner, TileRefKind::Terrain]),
        1 => any::<u8>().prop_map(|bits| TileRefKind::Pinned(NeighborMask(bits).normalize())),
    ];
    (arb_path(), arb_tile_id(), form, any::<[bool; 3]>())
        .prop_map(|(path, tile, form, [horizontal, vertical, diagonal])| {
            let base = TileRef { form, ..TileRef::new(path, tile) };
            match form {
                TileRefKind::Tile | TileRefKind::Corner => {
                    TileRef { flip: Flip { horizontal, vertical, diagonal }, ..base }
                }
                _ => base,
            }
        })
        .boxed()
}

fn arb_value(depth: u32) -> BoxedStrategy<Value> {
    let scalar = prop_oneof![
        any::<bool>().prop_map(Value::Flag),
        select_from([0, i64::MIN, i64::MAX]).prop_map(Value::Int),
        arb_number().prop_map(Value::Number),
        arb_color().prop_map(Value::Color),
        arb_point().prop_map(Value::Point),
        arb_path().prop_map(Value::File),
        arb_text().prop_map(Value::Text),
        (arb_text(), arb_text()).prop_map(|(kind, value)| Value::Choice { kind, value }),
        (option::of(arb_path()), arb_text()).prop_map(|(map, object)| Value::Link { map, object }),
    ]
    .boxed();
    if depth == 0 {
        return scalar;
    }
    let item = arb_value(depth - 1);
    prop_oneof![
        9 => scalar,
        1 => arb_list(item.clone()).prop_map(Value::List),
        1 => (arb_text(), arb_fields_of(item)).prop_map(|(kind, fields)| Value::Record { kind, fields }),
    ]
    .boxed()
}

fn arb_fields_of(value: BoxedStrategy<Value>) -> BoxedStrategy<Fields> {
    arb_list((arb_text(), value)).prop_map(|entries| Fields(entries.into_iter().collect())).boxed()
}

fn arb_fields() -> BoxedStrategy<Fields> {
    arb_fields_of(arb_value(MAX_VALUE_DEPTH))
}

fn arb_action() -> BoxedStrategy<Action> {
    let go_effect = (arb_path(), arb_text(), option::of(Just(Facing::Up)))
        .prop_map(|(map, object, facing)| Effect::Go { map: Some(map), object, facing });
    let effect = prop_oneof![Just(Effect::Nothing), arb_text().prop_map(Effect::Event), go_effect];
    (arb_text(), arb_list(arb_text()), effect)
        .prop_map(|(say, needs, effect)| Action { say, needs, effect, ..Action::default() })
        .boxed()
}

fn arb_object() -> BoxedStrategy<Object> {
    let shape = prop_oneof![
        Just(Shape::Ellipse),
        arb_list(arb_point()).prop_map(Shape::Route),
        arb_text().prop_map(Shape::Text),
        arb_tile_ref().prop_map(Shape::Tile),
    ];
    (arb_text(), arb_text(), arb_point(), arb_number(), shape, arb_list(arb_action()), arb_fields())
        .prop_map(|(id, name, at, rotation, shape, actions, fields)| Object {
            id,
            name,
            at,
            rotation,
            shape,
            actions,
            fields,
            ..Object::default()
        })
        .boxed()
}

/// A horizontal run of equal cells. Its position is relative to the map size, so that both shrink independently.
#[derive(Clone, Debug)]
struct CellRun<T> {
    x: Index,
    y: Index,
    length: usize,
    item: T,
}

fn arb_runs<S: Strategy + 'static>(item: S) -> BoxedStrategy<Vec<CellRun<S::Value>>> {
    let run = (any::<Index>(), any::<Index>(), select_from([1, 3, 4, 40]), item);
    vec(run.prop_map(|(x, y, length, item)| CellRun { x, y, length, item }), 0..20).boxed()
}

fn build_grid<T>(size: CellSize, runs: Vec<CellRun<T>>, mut to_cell: impl FnMut(T) -> Cell) -> CellGrid {
    let mut grid = CellGrid::new(size);
    for CellRun { x, y, length, item } in runs {
        // A run may start up to 3 cells left of the map.
        let start = CellPoint::new(x.index(size.width as usize + 3) as i32 - 3, y.index(size.height as usize) as i32);
        grid.write_row(start, &vec![to_cell(item); length]);
    }
    grid
}

/// Layer data before it is bound to the size and the tile table of a map.
#[derive(Clone, Debug)]
enum LayerContent {
    Regions(Vec<CellRun<u32>>),
    Tiles(Vec<CellRun<TileRef>>),
    Objects(Vec<Object>),
    Image(ImageLayer),
}

impl LayerContent {
    fn into_layer_data(self, map: &mut Map) -> LayerData {
        match self {
            Self::Regions(runs) => LayerData::Data(DataKind::Regions, build_grid(map.size, runs, Cell::from_number)),
            Self::Tiles(runs) => LayerData::Tiles(build_grid(map.size, runs, |tile_ref| map.intern_tile(&tile_ref))),
            Self::Objects(objects) => LayerData::Objects(Arc::new(objects)),
            Self::Image(image) => LayerData::Image(image),
        }
    }
}

fn arb_layer_content() -> BoxedStrategy<LayerContent> {
    let image = (arb_path(), arb_color(), arb_point()).prop_map(|(image, border, scroll)| ImageLayer {
        image,
        color_key: None,
        wrap: (Wrap::Mirror, Wrap::Border(border)),
        scroll: scroll.to_tuple(),
    });
    prop_oneof![
        1 => arb_runs(any::<u32>()).prop_map(LayerContent::Regions),
        2 => arb_runs(arb_tile_ref()).prop_map(LayerContent::Tiles),
        1 => arb_list(arb_object()).prop_map(LayerContent::Objects),
        1 => image.prop_map(LayerContent::Image),
    ]
    .boxed()
}

fn arb_character() -> BoxedStrategy<Character> {
    (arb_text(), arb_path(), -9..99, arb_list(arb_action()), arb_fields())
        .prop_map(|(name, sheet, x, actions, fields)| Character {
            actions,
            fields,
            ..Character::new(name, sheet, CellPoint::new(x, 0))
        })
        .boxed()
}

pub fn arb_map() -> BoxedStrategy<Map> {
    let role = select_from([Role::Ground, Role::Foreground]);
    let appearance = (0.0..1.0_f32, arb_point(), any::<u8>(), any::<bool>(), arb_color());
    let layers = arb_list((arb_text(), role, arb_layer_content(), appearance, arb_fields()));
    ((1..70, 1..70, 1..4097), layers, arb_list(arb_character()), arb_fields(), option::of(arb_path()), any::<bool>())
        .prop_map(|((width, height, tile_width), layers, characters, fields, music, is_looping)| {
            let mut map = Map::new((width, height).into(), (tile_width, 16).into());
            for (name, role, content, (opacity, parallax, level, hidden, tint), fields) in layers {
                let base = Layer::new(name, role, content.into_layer_data(&mut map));
                let (opacity, parallax) = (opacity.try_into().unwrap(), Parallax(parallax.to_tuple()));
                map.layers.push(Layer { opacity, parallax, level, hidden, tint: Some(tint), fields, ..base });
            }
            Map { characters: Arc::new(characters), fields, music, looping: (is_looping, true), ..map }
        })
        .boxed()
}

fn arb_sheet() -> BoxedStrategy<Sheet> {
    (arb_path(), 1..=u8::MAX)
        .prop_map(|(image, width)| Sheet {
            image,
            grid: ron::from_str::<Grid>(&format!("(cell: ({width}, 8), margin: (0, 3))")).unwrap(),
        })
        .boxed()
}

fn arb_tile() -> BoxedStrategy<Tile> {
    let depth = prop_oneof![
        (-99..99).prop_map(|foot| Depth::Upright { foot }),
        any::<(u16, u8)>().prop_map(|(rows, alpha)| Depth::Bush { rows, alpha }),
    ];
    let passage = select_from([Passage::Open, Passage::Solid, Passage::Counter]);
    let terrain = option::of(arb_text().prop_map(|name| Terrain::new(name, AutotileLayout::Wolf)));
    let frame = (arb_tile_id(), 1..=u32::MAX).prop_map(|(at, ms)| Frame { at, ms: ms.try_into().unwrap() });
    (depth, passage, arb_list(arb_tile_id()), terrain, arb_list(frame), arb_fields())
        .prop_map(|(depth, passage, footprint, terrain, frames, fields)| Tile {
            depth,
            passage,
            footprint,
            terrain,
            frames,
            fields,
            ..Tile::default()
        })
        .boxed()
}

pub fn arb_tileset() -> BoxedStrategy<Tileset> {
    (option::of(arb_sheet()), arb_list((arb_tile_id(), arb_tile())), arb_fields())
        .prop_map(|(sheet, tiles, fields)| Tileset {
            sheet,
            tiles: tiles.into_iter().collect(),
            fields,
            ..Tileset::default()
        })
        .boxed()
}

pub fn arb_character_sheet() -> BoxedStrategy<CharacterSheet> {
    (arb_sheet(), arb_color(), arb_list(arb_tile_id()))
        .prop_map(|(sheet, color_key, frames)| {
            let mut character = CharacterSheet::new(sheet, Some(color_key));
            character.walk.insert(Facing::Left, frames);
            character
        })
        .boxed()
}

pub fn arb_stamps() -> BoxedStrategy<Stamps> {
    let stamp = (arb_text(), arb_list((0..5, arb_tile_ref()))).prop_map(|(name, rows)| {
        let tiles = rows.into_iter().zip(0..).map(|((x, tile_ref), y)| (CellPoint::new(x, y), tile_ref)).collect();
        Stamp { name, size: (5, 4).into(), tiles }
    });
    arb_list(stamp).prop_map(Stamps).boxed()
}
