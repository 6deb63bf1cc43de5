//! Autotile positions in RPG Maker's standard sheets.

use super::candidate::{AutotilePart, Playback};
use crate::geometry::{CellPoint, CellRect, CellSize, iter_points};
use crate::model::{AutotileLayout, TileId};

/// The frame duration in RPG Maker XP, in ticks. Also used for WOLF, whose frame rate is undocumented.
pub const XP_TICKS: u32 = 15;
/// The frame duration in RPG Maker VX to MZ, in ticks.
pub const VX_TICKS: u32 = 30;
const SEA_TICKS: u32 = 24;
const FLOW_TICKS: u32 = 6;

/// Splits `area` into blocks of `layout`, named `name` plus a number in row-major order.
pub fn split_into_blocks(name: &str, layout: &AutotileLayout, area: CellRect) -> Vec<AutotilePart> {
    let size = layout.block_size().unwrap_or(CellSize::splat(1)).to_vector();
    let count = CellRect::from_size(area.size().to_vector().component_div(size).to_size());
    let origins = iter_points(count).map(|position| area.min + position.to_vector().component_mul(size));
    (1..)
        .zip(origins)
        .map(|(number, position)| AutotilePart::new(position, format!("{name} {number}"), Some(layout.clone())))
        .collect()
}

fn create_rect(x: i32, y: i32, width: i32, height: i32) -> CellRect {
    euclid::rect(x, y, width, height).to_box2d()
}

/// Returns the parts of RPG Maker 2000's 6x8 water block at `origin`, or of its left half unless `is_full_block` is
/// set.
pub fn create_rm2000_water_parts(origin: CellPoint, is_full_block: bool) -> Vec<AutotilePart> {
    let cell_at = |x, y| origin + euclid::vec2(x, y);
    let waters = [
        (0, 0, "shore", AutotileLayout::Shore(0)),
        (0, 6, "deep sea", AutotileLayout::DeepSea),
        (3, 0, "shore 2", AutotileLayout::Shore(3)),
    ];
    let waters = &waters[..2 + usize::from(is_full_block)];
    let water_tiles: Vec<_> = waters.iter().filter_map(|&(x, y, ..)| TileId::from_cell(cell_at(x, y))).collect();
    let waters = waters.iter().map(|(x, y, name, layout)| {
        let part = AutotilePart::new(cell_at(*x, *y), *name, Some(layout.clone())).with_animation(
            (1, 0),
            Playback::PingPong,
            SEA_TICKS,
        );
        // The two rows of shallow sea lie below the first shore.
        let part = if *layout == AutotileLayout::Shore(0) {
            AutotilePart { solid_size: Some(CellSize::new(1, 6)), ..part }
        } else {
            part
        };
        if *layout == AutotileLayout::DeepSea { part } else { part.with_joins(water_tiles.iter().copied()) }
    });
    let animated_tiles = (3..6)
        .map(|x| AutotilePart::new(cell_at(x, 4), "", None).with_animation((0, 1), Playback::Loop(4), FLOW_TICKS));
    waters.chain(animated_tiles.filter(|_| is_full_block).map(AutotilePart::into_solid)).collect()
}

pub fn create_chipset_parts() -> Vec<AutotilePart> {
    let land = [create_rect(0, 8, 6, 8), create_rect(6, 0, 6, 16)]
        .into_iter()
        .flat_map(|area| split_into_blocks("", &AutotileLayout::Xp, area));
    let land = (1..).zip(land).map(|(number, part)| {
        AutotilePart::new(part.tile.to_cell(), format!("land {number}"), Some(AutotileLayout::Xp))
    });
    create_rm2000_water_parts(CellPoint::zero(), true).into_iter().chain(land).collect()
}

pub fn create_a1_parts() -> Vec<AutotilePart> {
    const WATERS: [(u16, u16); 6] = [(8, 0), (8, 3), (0, 6), (0, 9), (8, 6), (8, 9)];
    const OVERLAYS: [(u16, u16); 3] = [(0, 3), (6, 0), (6, 3)];
    let to_cell = |position: (u16, u16)| TileId::from(position).to_cell();
    let waterfalls = WATERS.map(|(x, y)| (x + 6, y));
    let water_tiles = || [(0, 0)].into_iter().chain(OVERLAYS).chain(WATERS).chain(waterfalls).map(TileId::from);
    let create_floor =
        |position, name: String| AutotilePart::new(to_cell(position), name, Some(AutotileLayout::Floor)).into_solid();
    let create_water =
        |position, name| create_floor(position, name).with_animation((2, 0), Playback::PingPong, VX_TICKS);
    let mut parts = vec![
        create_water((0, 0), "sea".into()).with_joins(water_tiles()),
        create_water(OVERLAYS[0], "deep sea".into()),
    ];
    parts.extend(
        (1..).zip(&OVERLAYS[1..]).map(|(number, &position)| create_floor(position, format!("sea decoration {number}"))),
    );
    for (number, (position, waterfall)) in (1..).zip(WATERS.into_iter().zip(waterfalls)) {
        parts.push(create_water(position, format!("water {number}")).with_joins(water_tiles()));
        let waterfall =
            AutotilePart::new(to_cell(waterfall), format!("waterfall {number}"), Some(AutotileLayout::Waterfall));
        parts.push(waterfall.with_animation((0, 1), Playback::Loop(3), VX_TICKS));
    }
    parts
}

pub fn create_a2_parts() -> Vec<AutotilePart> {
    split_into_blocks("ground", &AutotileLayout::Floor, create_rect(0, 0, 16, 12))
}

pub fn create_a3_parts() -> Vec<AutotilePart> {
    let rows = ["roof A", "wall A", "roof B", "wall B"].into_iter().zip([0, 2, 4, 6]);
    rows.flat_map(|(name, y)| split_into_blocks(name, &AutotileLayout::Wall, create_rect(0, y, 16, 2))).collect()
}

pub fn create_a4_parts() -> Vec<AutotilePart> {
    let create_row_parts = |(suffix, y)| {
        let tops = split_into_blocks(&format!("wall top {suffix}"), &AutotileLayout::Floor, create_rect(0, y, 16, 3));
        tops.into_iter().map(AutotilePart::into_solid).chain(split_into_blocks(
            &format!("wall {suffix}"),
            &AutotileLayout::Wall,
            create_rect(0, y + 3, 16, 2),
        ))
    };
    [('A', 0), ('B', 5), ('C', 10)].into_iter().flat_map(create_row_parts).collect()
}
