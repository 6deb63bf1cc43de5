//! Automatic selection of a suitable layer for a newly selected brush.

use std::ops::RangeInclusive;

use crate::bitmap::Coverage;
use crate::compose::{Millis, TileSprite};
use crate::edit::documents::tabs::MapSelection;
use crate::edit::documents::workspace::Workspace;
use crate::edit::notifications::state::Notifications;
use crate::edit::notifications::status::StatusMessage;
use crate::edit::tools::{Brush, require_paintable_layer};
use crate::model::{Assets, Depth, Map, Role, Tile, TileRef};

/// The number of tiles that are sampled to classify a large brush.
const MAX_SAMPLED_TILES: usize = 64;
const FLAT_ROLES: RangeInclusive<Role> = Role::Ground..=Role::Background;

fn is_upright_tile(tile: &Tile) -> bool {
    matches!(tile.depth, Depth::Upright { .. })
}

/// Returns `true` if the tiles of `brush` are flat and opaque.
pub fn is_ground_brush(assets: &Assets, brush: &Brush) -> bool {
    let is_flat_and_opaque =
        |sprite: TileSprite| sprite.depth == Depth::Flat && sprite.frame_at(Millis(0)).0.coverage() == Coverage::Opaque;
    brush
        .tile_refs()
        .take(MAX_SAMPLED_TILES)
        .all(|tile_ref| TileSprite::from_sample(assets, tile_ref).is_some_and(is_flat_and_opaque))
}

/// Selects the layer suggested for `brush`, if any, and shows a status message.
pub fn select_layer_for_brush(workspace: &mut Workspace<'_>, notifications: &mut Notifications, brush: &Brush) {
    let Some((map, selection)) = workspace.active_map() else { return };
    let Some(layer) = suggest_layer(workspace.assets(), map, selection, brush) else { return };
    notifications.show_status(StatusMessage::LayerAutoSelected { name: map.layers[layer].name.clone() });
    workspace.update_selection(|selection| (selection.layer, selection.is_layer_explicit) = (layer, false));
}

/// Returns the index of a better layer for `brush` if the current one is clearly unsuitable. For example, a
/// transparent tile on the lowest layer leaves a hole in the ground, and a flat tile on an upright layer occludes
/// characters.
fn suggest_layer(assets: &Assets, map: &Map, selection: &MapSelection, brush: &Brush) -> Option<usize> {
    let first_tile = brush.tile_refs().next()?;
    let (current_layer, tileset) = (map.layers.get(selection.layer)?, assets.tileset(&first_tile.tileset)?);
    let is_upright = |tile_ref: &TileRef| assets.tile(tile_ref).is_some_and(is_upright_tile);
    let (all_upright, none_upright) = (brush.tile_refs().all(is_upright), !brush.tile_refs().any(is_upright));
    let is_candidate = |&index: &usize| {
        let layer = require_paintable_layer(map, &MapSelection { layer: index, ..MapSelection::default() });
        layer.is_ok_and(|layer| layer.cells().is_some() && !layer.attach && layer.level == current_layer.level)
    };
    let draw_order = map.layer_indices_by_draw_order();
    let find_candidates = |roles: RangeInclusive<Role>| {
        draw_order.iter().copied().filter(is_candidate).filter(move |&index| roles.contains(&map.layers[index].role))
    };
    let is_lowest = |index| draw_order.first() == Some(&index);
    let is_tile_layer = current_layer.cells().is_some();
    match current_layer.role {
        _ if current_layer.attach || current_layer.rules.is_some() => None,
        role if all_upright && (FLAT_ROLES.contains(&role) || !is_tile_layer) => {
            find_candidates(Role::Upright..=Role::Upright).next_back()
        }
        _ if is_lowest(selection.layer) && is_tile_layer => {
            let would_leave_hole = !selection.is_layer_explicit
                && !map.tile_table.tile_refs().is_empty()
                && !is_ground_brush(assets, brush);
            find_candidates(FLAT_ROLES).find(|&index| !is_lowest(index)).filter(|_| would_leave_hole)
        }
        role if brush.is_terrain() && (role == Role::Upright && none_upright || !is_tile_layer) => {
            let top = find_candidates(Role::Ground..=Role::Ground).next_back();
            top.filter(|&top| !is_lowest(top) || is_ground_brush(assets, brush))
                .or(find_candidates(FLAT_ROLES).next_back())
        }
        _ if !is_tile_layer => find_candidates(FLAT_ROLES).next_back(),
        // If the tileset has no upright tiles, the upright layer is the only way to y-sort a tile, so keep it
        // selected.
        Role::Upright if none_upright && tileset.tiles.values().any(is_upright_tile) => {
            find_candidates(FLAT_ROLES).next_back()
        }
        _ => None,
    }
}
