//! Autotile detection for a selected block of a sheet.

use super::candidate::{AutotileCandidate, AutotilePart, Playback};
use super::rpg_maker::{VX_TICKS, XP_TICKS, create_rm2000_water_parts, split_into_blocks};
use super::sampler::SheetSampler;
use super::seam_cost::rank_candidates;
use super::tile_order::TILE_ORDERS;
use crate::geometry::{CellOffset, CellRect, CellSize};
use crate::model::{Assets, AutotileLayout, Tileset};

/// The maximum length of a row that is detected as an animation.
const MAX_FRAMES: i32 = 32;
/// The maximum number of adjacent blocks that are detected as separate terrains.
const MAX_TERRAINS: i32 = 256;

/// Returns the autotile candidates for `block` of the tileset's sheet, most likely first. Empty if no layout matches
/// its size.
pub fn detect_block_autotiles(assets: &Assets, tileset: &Tileset, block: CellRect) -> Vec<AutotileCandidate> {
    let Some(sampler) = SheetSampler::from_tileset(assets, tileset)
        .filter(|sampler| !block.is_empty() && sampler.cell_bounds().contains_box(&block))
    else {
        return Vec::new();
    };
    let interpretations = match_table_layouts(block, "terrain")
        .into_iter()
        .chain(match_subtile_layouts(block, "terrain"))
        .chain(match_animation_strip(block));
    let candidates =
        interpretations.map(|(key, parts)| (sampler, AutotileCandidate { key, grid: sampler.grid, parts }));
    let patch = find_best_patch(sampler, block).map(|candidate| (sampler, candidate));
    rank_candidates(candidates.chain(patch)).into_iter().map(|(_, candidate)| candidate).collect()
}

/// Returns the 3x3 patch at either end of `block` with the adjacent inner-corner tiles that give the lowest seam cost.
fn find_best_patch(sampler: SheetSampler<'_>, block: CellRect) -> Option<AutotileCandidate> {
    const INNER_CORNER_OFFSETS: [(i8, i8); 8] = [(-2, 0), (-2, 1), (3, 0), (3, 1), (0, 3), (1, 3), (0, -2), (1, -2)];
    let size = CellSize::splat(3);
    let corners = [block.min, block.max - size]
        .into_iter()
        .filter(|_| [(3, 3), (5, 3), (3, 5)].contains(&block.size().to_tuple()));
    let patches = corners.flat_map(|corner| {
        let is_on_sheet = move |&(x, y): &(i8, i8)| {
            let start = corner + CellOffset::new(x.into(), y.into());
            sampler.cell_bounds().contains_box(&CellRect::from_origin_and_size(start, CellSize::splat(2)))
        };
        let inner_corner_offsets =
            [None].into_iter().chain(INNER_CORNER_OFFSETS.into_iter().filter(is_on_sheet).map(Some));
        inner_corner_offsets.map(move |inner_corner_offset| {
            vec![AutotilePart::new(corner, "terrain", Some(AutotileLayout::Patch(inner_corner_offset)))]
        })
    });
    let candidates =
        patches.map(|parts| (sampler, AutotileCandidate { key: "autotile.patch", grid: sampler.grid, parts }));
    rank_candidates(candidates).into_iter().next().map(|(_, candidate)| candidate)
}

/// The translation key and parts of a candidate.
pub type Interpretation = (&'static str, Vec<AutotilePart>);

/// Returns the whole-tile layouts whose size equals that of `block`.
pub fn match_table_layouts(block: CellRect, name: &str) -> Vec<Interpretation> {
    let matching = TILE_ORDERS.iter().filter(|table_order| table_order.size() == block.size());
    let layouts = matching.filter_map(|table_order| Some((table_order.key, table_order.create_layout(block.min)?)));
    layouts.map(|(key, (tile, layout))| (key, vec![AutotilePart::new(tile.to_cell(), name, Some(layout))])).collect()
}

/// Returns the subtile layouts that fill `block` exactly, both as adjacent terrains and as the frames of one terrain.
pub fn match_subtile_layouts(block: CellRect, name: &str) -> Vec<Interpretation> {
    let layouts = [
        (AutotileLayout::Xp, "autotile.xp", Some(("autotile.xp_animated", XP_TICKS))),
        (AutotileLayout::Floor, "autotile.floor", Some(("autotile.floor_animated", VX_TICKS))),
        (AutotileLayout::Wolf, "autotile.wolf", Some(("autotile.wolf_animated", XP_TICKS))),
        (AutotileLayout::Wall, "autotile.wall", None),
    ];
    let mut interpretations = Vec::new();
    let mut add = |key, layout: &AutotileLayout, frame_offset: CellOffset, playback, ticks| {
        interpretations.push((
            key,
            vec![AutotilePart::new(block.min, name, Some(layout.clone())).with_animation(
                frame_offset,
                playback,
                ticks,
            )],
        ));
    };
    let mut multi_terrain = Vec::new();
    for (layout, key, animated) in &layouts {
        let Some(size) = layout.block_size() else { continue };
        let (column_count, row_count) = (block.width() / size.width, block.height() / size.height);
        let frame_offset = CellOffset::new(size.width, 0);
        if (column_count * size.width, row_count * size.height) != block.size().to_tuple() {
            continue;
        }
        match (column_count, row_count, *animated) {
            (1, 1, _) => add(*key, layout, frame_offset, Playback::Loop(1), 0),
            (3, 1, Some((key, VX_TICKS))) => add(key, layout, frame_offset, Playback::PingPong, VX_TICKS),
            (2..=MAX_FRAMES, 1, Some((key, ticks))) => {
                add(key, layout, frame_offset, Playback::Loop(column_count), ticks)
            }
            _ => {}
        }
        multi_terrain.extend(
            (2..=MAX_TERRAINS)
                .contains(&(column_count * row_count))
                .then(|| (*key, split_into_blocks(name, layout, block))),
        );
    }
    match block.size().to_tuple() {
        (2, frames @ (1 | 3)) => {
            add("autotile.waterfall", &AutotileLayout::Waterfall, (0, 1).into(), Playback::Loop(frames), VX_TICKS)
        }
        (width @ (3 | 6), 8) => {
            interpretations.push(("autotile.water_2000", create_rm2000_water_parts(block.min, width == 6)))
        }
        _ => {}
    }
    interpretations.extend(multi_terrain);
    interpretations
}

/// Interprets a single row or column as the animation frames of a plain tile.
pub fn match_animation_strip(block: CellRect) -> Option<Interpretation> {
    let (frame_offset, count) = match block.size().to_tuple() {
        (count @ 2..=MAX_FRAMES, 1) => ((1, 0), count),
        (1, count @ 2..=MAX_FRAMES) => ((0, 1), count),
        _ => return None,
    };
    Some((
        "autotile.strip",
        vec![AutotilePart::new(block.min, "", None).with_animation(frame_offset, Playback::Loop(count), XP_TICKS)],
    ))
}
