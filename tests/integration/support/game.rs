//! Helpers that build in-memory maps from ASCII layouts and run games on them.

use mapchip::format::MemorySource;
use mapchip::internal::Recording;
use mapchip::model::{AssetPath, Project};
use mapchip::play::{Game, Setup, Start};

use super::files::read_fixture;

const TILESET: &str = r##"Tileset(
    version: 1, image: "town.png", grid: (cell: (16, 16), spacing: (4, 2), margin: (2, 1)), color_key: Some("#000000"),
    tiles: {
        (0, 1): (size: (1, 2), depth: Upright(foot: 0), passage: Solid),
        (1, 0): (depth: Bush(rows: 6, alpha: 0)),
        (1, 2): (depth: Upright(foot: 0), passage: Counter),
        (2, 0): (depth: Upright(foot: 0), passage: Solid),
        (3, 0): (passage: Solid),
        (4, 0): (passage: Sides(right: true)),
        (3, 1): (size: (3, 3), depth: Upright(foot: 0), passage: Solid, footprint: [(0, 2), (2, 2)]),
        (4, 1): (size: (2, 3), depth: Upright(foot: 0), passage: Solid, footprint: [(0, 0)]),
    },
)"##;

/// Returns the RON of a tile layer. `layout` has one character per cell and `/` between rows. `settings` must include
/// the role.
pub fn format_tile_layer(settings: &str, layout: &str) -> String {
    let to_token = |ch| match ch {
        '_' => "a0.0",
        '"' => "a1.0",
        '#' => "a2.0",
        '~' => "a3.0",
        ']' => "a4.0",
        '[' => "a4.0h",
        'v' => "a4.0d",
        'T' => "a0.1",
        'o' => "a1.1",
        '=' => "a1.2",
        'A' => "a3.1",
        'p' => "a4.1",
        'q' => "a4.1h",
        'b' => "a4.1v",
        'd' => "a4.1d",
        _ => ".",
    };
    let row = |(y, row): (usize, &str)| format!("{y}: {:?},", row.chars().map(to_token).collect::<Vec<_>>().join(" "));
    let rows: String = layout.split('/').enumerate().map(row).collect();
    format!("Tiles(name: \"tiles\", {settings}, rows: {{{rows}}}),")
}

/// Returns the RON of an object that covers `cells`, given as x, y, width and height.
pub fn format_object(id: &str, cells: [i32; 4], actions: &str) -> String {
    let [x, y, width, height] = cells.map(|cells| cells * 16);
    format!("(id: {id:?}, at: ({x}.0, {y}.0), size: ({width}.0, {height}.0), actions: [{actions}]),")
}

pub fn format_object_layer(objects: &[String]) -> String {
    format!("Objects(name: \"objects\", role: Upright, objects: [{}]),", objects.concat())
}

pub fn format_npc(position: (i32, i32), extra_fields: &str) -> String {
    format!("(name: \"someone\", sheet: \"small.character.ron\", at: {position:?}, {extra_fields}),")
}

/// Returns the RON of a grass map with the tiles of `layout`, the player at `@`, and additional `layers` and `npcs`.
pub fn format_map(layout: &str, layers: &str, npcs: &str) -> String {
    let rows: Vec<_> = layout.split('/').collect();
    let size = (rows[0].len(), rows.len());
    let ground = format_tile_layer("role: Ground", &vec!["_".repeat(size.0); size.1].join("/"));
    let background = format_tile_layer("role: Background", layout);
    let position = rows.iter().enumerate().find_map(|(y, row)| Some((row.find('@')?, y)));
    let player = position.map(|position| {
        format!("(name: \"hero\", sheet: \"tall.character.ron\", at: {position:?}, behavior: Player),")
    });
    format!(
        "Map(version: 1, size: {size:?}, tile: (16, 16), tilesets: {{\"a\": \"a.tileset.ron\"}},
            layers: [{ground} {background} {layers}], characters: [{} {npcs}])",
        player.unwrap_or_default()
    )
}

/// Creates a setup that stores `maps` as `0.map.ron`, `1.map.ron` and so on, and starts on the first.
pub fn create_setup(project: Project, maps: &[&str]) -> Setup {
    let asset_files = ["town.png", "tall.png", "small.png", "tall.character.ron", "small.character.ron"];
    let asset_files = asset_files.map(|name| (name.to_owned(), read_fixture(&format!("depth-scenes/{name}"))));
    let maps = maps.iter().enumerate().map(|(index, text)| (format!("{index}.map.ron"), text.as_bytes().to_vec()));
    let files = maps.chain(asset_files).chain([("a.tileset.ron".into(), TILESET.into())]);
    let source = MemorySource(files.map(|(name, bytes)| (AssetPath::new(name), bytes)).collect());
    Setup::new(source, AssetPath::new("project.ron"), project, Start::Map(AssetPath::new("0.map.ron")))
}

pub fn start_game(maps: &[&str]) -> Game {
    start_game_with_project(Project::default(), maps)
}

pub fn start_game_with_project(project: Project, maps: &[&str]) -> Game {
    Game::new(create_setup(project, maps)).unwrap()
}

/// Replays `keys` and calls `on_tick` after each tick.
pub fn play_and_observe(game: &mut Game, keys: &str, mut on_tick: impl FnMut(&Game)) {
    for controls in keys.parse::<Recording>().unwrap().iter_ticks() {
        game.tick(controls).unwrap();
        on_tick(game);
    }
}

/// Replays `keys` and returns the player's cell.
pub fn play_keys(game: &mut Game, keys: &str) -> (i32, i32) {
    play_and_observe(game, keys, |_| {});
    game.world().field().player().at.to_tuple()
}

/// Returns the cell of every character on the map.
pub fn get_character_cells(game: &Game) -> Vec<(i32, i32)> {
    game.world().field().list_characters().map(|character| character.at.to_tuple()).collect()
}
