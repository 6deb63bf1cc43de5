//! Finds the upright tile that an attached decoration, such as a window or a sign, is sorted with.

use super::depth::DepthBand;
use super::scene::Scene;
use crate::geometry::{
    CellPoint, PixelOffset, PixelPoint, PixelRect, cell_origin, find_overlapping_cells, iter_points,
};
use crate::model::{Layer, Role};

/// The upright tile that a decoration is drawn immediately after.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct HostTile {
    /// The index of the tile's layer.
    pub layer: usize,
    /// The tile's cell. On a looping map this is the copy nearest the decoration, and may be out of bounds.
    pub cell: CellPoint,
    /// The tile's foot line in map pixels, excluding the layer offset.
    pub foot: i32,
}

/// Returns the host of the cell at `position` in the layer with index `layer`, or `None` if that layer lacks `attach`
/// or no tile qualifies.
///
/// The host is the upright tile on the same level whose sprite contains the cell's center. The topmost such layer wins,
/// then the largest foot line. The result does not depend on the view.
pub(crate) fn find_host_tile(scene: &Scene, layer: usize, position: CellPoint) -> Option<HostTile> {
    let map = scene.map();
    let attached_layer = map.layers.get(layer).filter(|attached_layer| attached_layer.attach)?;
    let center = cell_origin(position, map.tile) + map.tile / 2 + attached_layer.offset;
    let can_host =
        |candidate: &Layer| !candidate.attach && !candidate.hidden && candidate.level == attached_layer.level;
    let find_in_role = |role: Role| {
        let layers = map.layers.iter().enumerate().rev();
        let mut layers = layers.filter(move |(_, candidate)| candidate.role == role && can_host(candidate));
        layers.find_map(|(index, candidate)| find_frontmost_tile(scene, index, center - candidate.offset))
    };
    Role::ALL.into_iter().rev().find_map(find_in_role)
}

fn find_frontmost_tile(scene: &Scene, index: usize, pixel: PixelPoint) -> Option<HostTile> {
    let (map, layer) = (scene.map(), &scene.map().layers[index]);
    let (cells, row_offset) = (layer.cells()?, PixelOffset::new(0, map.tile.height));
    let search_area =
        PixelRect::new(pixel - scene.extent.max.to_vector(), pixel - scene.extent.min.to_vector() + PixelOffset::one());
    let hit_test_cell = |cell: CellPoint| {
        let tile_sprite = scene.get_tile_sprite(cells, map.wrap_position(cell))?;
        let bottom_left = cell_origin(cell, map.tile) + row_offset;
        let DepthBand::Upright { foot } = DepthBand::from_role_and_depth(layer.role, tile_sprite.depth, bottom_left.y)
        else {
            return None;
        };
        tile_sprite.compute_extent().translate(bottom_left.to_vector()).contains(pixel).then_some(HostTile {
            layer: index,
            cell,
            foot,
        })
    };
    iter_points(find_overlapping_cells(search_area.translate(-row_offset), map.tile))
        .filter_map(hit_test_cell)
        .max_by_key(|host| host.foot)
}
