//! Streams the passability of one level, resolving single cells only near tiles and objects.

use std::collections::BTreeSet;
use std::io;

use super::grid_writer::GridWriter;
use crate::geometry::{
    CellOffset, CellPoint, CellRect, CellSize, find_overlapping_cells, iter_points, rect_from_corners,
};
use crate::model::{Assets, Map, Passage, Shape, compute_footprint};
use crate::play::Passability;

/// The side of a block in cells. It equals that of a layer's chunks.
const BLOCK_SIDE: i32 = 64;

enum PassageBlock {
    Uniform(u8),
    /// Encoded passage of each cell, in row-major order.
    Mixed(Vec<u8>),
}

pub fn write_passage(
    passability: &Passability,
    assets: &Assets,
    level: u8,
    writer: &mut GridWriter<'_>,
) -> io::Result<()> {
    let map = passability.scene().map();
    let occupied_blocks = find_occupied_blocks(map, assets, level);
    for top in (0..map.size.height).step_by(BLOCK_SIDE as usize) {
        let resolve_block = |left| {
            let origin = CellPoint::new(left, top);
            let area = CellRect::from_origin_and_size(origin, CellSize::splat(BLOCK_SIDE));
            let block = match occupied_blocks.contains(&(origin / BLOCK_SIDE).to_tuple()) {
                true => PassageBlock::Mixed(
                    passability.list_passages(level, area).map(|(_, cell)| encode_passage(cell)).collect(),
                ),
                false => PassageBlock::Uniform(encode_passage(passability.get_passage(level, origin))),
            };
            (block, BLOCK_SIDE.min(map.size.width - left) as usize)
        };
        let blocks: Vec<_> = (0..map.size.width).step_by(BLOCK_SIDE as usize).map(resolve_block).collect();
        for row in 0..BLOCK_SIDE.min(map.size.height - top) as usize {
            for (block, width) in &blocks {
                match block {
                    PassageBlock::Uniform(bits) => writer.push_run((*bits).into(), *width)?,
                    PassageBlock::Mixed(cells) => {
                        cells[row * width..][..*width].iter().try_for_each(|&bits| writer.push_run(bits.into(), 1))?
                    }
                }
            }
        }
    }
    Ok(())
}

/// Returns the column and row of each block that a tile, a data cell or a tile object on `level` can affect.
fn find_occupied_blocks(map: &Map, assets: &Assets, level: u8) -> BTreeSet<(i32, i32)> {
    let footprints =
        map.tile_table.tile_refs().iter().flat_map(|tile_ref| compute_footprint(assets, tile_ref, map.tile));
    let extent = footprints.fold(CellRect::from_size(CellSize::splat(1)), |extent, part| extent.union(&part));
    let grids = map.layers.iter().filter(|layer| layer.level == level).filter_map(|layer| layer.cells());
    let chunk_origins = grids.flat_map(|cells| {
        let rows = (0..map.size.height).step_by(BLOCK_SIDE as usize);
        rows.flat_map(|y| cells.iter_row_spans(y, 0..map.size.width).map(move |(x, _)| CellPoint::new(x, y)))
    });
    let tile_areas = chunk_origins.map(|origin| {
        CellRect::new(
            origin + extent.min.to_vector(),
            origin + CellOffset::splat(BLOCK_SIDE - 1) + extent.max.to_vector(),
        )
    });
    let objects =
        map.objects().filter(|(layer, object)| layer.level == level && matches!(object.shape, Shape::Tile(_)));
    let object_areas =
        objects.map(|(_, object)| find_overlapping_cells(object.bounds().round_out().to_i32(), map.tile).inflate(1, 1));
    // On a looping map, a footprint that crosses an edge continues at the opposite one.
    let list_shifts = |is_looping: bool, size: i32| if is_looping { vec![-size, 0, size] } else { vec![0] };
    let (x_shifts, y_shifts) =
        (list_shifts(map.looping.0, map.size.width), list_shifts(map.looping.1, map.size.height));
    let shifts: Vec<_> = x_shifts.iter().flat_map(|&x| y_shifts.iter().map(move |&y| CellOffset::new(x, y))).collect();
    tile_areas
        .chain(object_areas)
        .flat_map(|area| shifts.iter().filter_map(move |&shift| area.translate(shift).intersection(&map.cell_bounds())))
        .flat_map(|area| {
            iter_points(rect_from_corners(area.min / BLOCK_SIDE, (area.max - CellOffset::one()) / BLOCK_SIDE))
        })
        .map(CellPoint::to_tuple)
        .collect()
}

fn encode_passage(passage: Passage) -> u8 {
    match passage {
        Passage::Open => 0,
        Passage::Sides { down, left, right, up } => {
            u8::from(down) | u8::from(left) << 1 | u8::from(right) << 2 | u8::from(up) << 3
        }
        Passage::Solid => 16,
        Passage::Counter => 16 | 32,
        Passage::Below => 16 | 64,
    }
}
