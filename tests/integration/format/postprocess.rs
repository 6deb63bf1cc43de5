use euclid::size2;
use mapchip::internal::postprocess::{CollisionSource, apply_collision, find_collision_candidates, infer_roles};
use mapchip::model::Role::{Background, Foreground, Ground, Upright};
use mapchip::model::{DataKind, LayerData, Map, Role};

use crate::support::documents::load_assets;
use crate::support::files::get_import_path;

fn infer_layer_roles(names: &[&str]) -> Vec<Role> {
    let mut map = Map::new(size2(1, 1), size2(16, 16));
    map.layers =
        names.iter().enumerate().map(|(index, name)| map.create_tile_layer(*name, Role::ALL[index.min(1)])).collect();
    infer_roles(&map)
}

#[test]
fn roles_are_inferred_from_names_without_reordering() {
    assert_eq!(
        infer_layer_roles(&["Ground1", "Ground2", "Fringe", "CaveOver2", "Collision"]),
        [Ground, Ground, Upright, Foreground, Foreground]
    );
    assert_eq!(infer_layer_roles(&["Tile Layer 1", "cover", "Above player"]), [Ground, Background, Foreground]);
    assert_eq!(
        infer_layer_roles(&["water", "top", "floor", "walls", "屋根2"]),
        [Ground, Ground, Ground, Background, Foreground]
    );
}

fn import_wall_cells(
    name: &str,
    predicate: impl Fn(&mapchip::internal::postprocess::CollisionCandidate) -> bool,
) -> Vec<(i32, i32)> {
    let assets = load_assets(&get_import_path(name));
    let mut map = Map::clone(assets.map(&get_import_path(name)).unwrap());
    let sources: Vec<_> = find_collision_candidates(&map, &assets)
        .into_iter()
        .filter(predicate)
        .map(|candidate| candidate.source)
        .collect();
    let layer_count = map.layers.len();
    for _ in 0..2 {
        apply_collision(&mut map, &assets, &sources).unwrap();
    }
    let [.., last] = &map.layers[..] else { panic!() };
    let LayerData::Data(DataKind::Passage, cells) = &last.data else { panic!() };
    assert!(map.layers.len() == layer_count + 1 && map.layers.iter().all(|layer| !layer.hidden));
    cells.iter_non_empty().filter(|(_, cell)| cell.to_number() == 1).map(|(position, _)| position.to_tuple()).collect()
}

#[test]
fn collision_sources_merge_into_single_passability_layer() {
    assert_eq!(import_wall_cells("square.tmx", |candidate| candidate.is_likely), [(1, 0), (2, 2), (3, 2)]);
    assert_eq!(import_wall_cells("square.tmx", |candidate| candidate.name == "collides"), [(1, 0)]);
    assert_eq!(import_wall_cells("caves.ldtk/Mouth.ldtkl", |candidate| candidate.is_likely), [(1, 0), (1, 1)]);
    assert_eq!(
        import_wall_cells("caves.ldtk/Mouth.ldtkl", |candidate| matches!(
            candidate.source,
            CollisionSource::Number(_, 2)
        )),
        [(1, 0)]
    );
}
