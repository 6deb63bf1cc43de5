//! Ranks autotile candidates by seam cost: in the correct layout, colours are continuous across adjacent subtiles.

use rustc_hash::FxHashSet;

use super::candidate::{AutotileCandidate, AutotilePart};
use super::sampler::{SheetSampler, color_distance};
use crate::geometry::{CellOffset, CellPoint, PixelOffset};
use crate::model::{AutotileLayout, NeighborMask, SubtileCoord, TerrainShape, TileId};

/// The maximum number of parts or frames sampled to score a candidate.
const MAX_SAMPLED_PARTS: usize = 32;
/// Added to every seam error, so that the animation factor also ranks candidates with zero error.
const BASE_COST: f32 = 1.0;
/// The cost multiplier for a candidate with several terrains, which is less likely than one terrain filling the block.
const MULTI_TERRAIN_PENALTY: f32 = 1.5;
/// The cost threshold for a candidate. Real autotiles score up to about 140; most other sheets of the same size score
/// many times that.
pub const MAX_PLAUSIBLE_COST: f32 = 250.0;

/// Returns the non-blank `candidates` with their costs, lowest cost first. The sort is stable.
pub fn rank_candidates<'a>(
    candidates: impl IntoIterator<Item = (SheetSampler<'a>, AutotileCandidate)>,
) -> Vec<(f32, AutotileCandidate)> {
    let mut scored = Vec::new();
    for (sampler, mut candidate) in candidates {
        candidate.parts.retain(|part| !sampler.is_blank(part));
        let costs: Vec<_> =
            candidate.parts.iter().take(MAX_SAMPLED_PARTS).map(|part| compute_part_cost(&sampler, part)).collect();
        match costs[..] {
            [] => {}
            [single_cost] => scored.push((single_cost, candidate)),
            _ => scored.push((MULTI_TERRAIN_PENALTY * costs.iter().sum::<f32>() / costs.len() as f32, candidate)),
        }
    }
    scored.sort_by(|a, b| a.0.total_cmp(&b.0));
    scored
}

fn compute_part_cost(sampler: &SheetSampler<'_>, part: &AutotilePart) -> f32 {
    let Some(terrain) = &part.terrain else {
        // A plain animation has no seams to score, so it ranks first or last.
        return if sampler.has_similar_frames(part) { BASE_COST } else { MAX_PLAUSIBLE_COST };
    };
    let frame_origins: Vec<_> = part.frames.iter().map(|frame| frame.at).take(MAX_SAMPLED_PARTS).collect();
    let frame_cost = |origin| BASE_COST + compute_seam_error(sampler, origin, &terrain.layout);
    match frame_origins.len() {
        0 => frame_cost(part.tile),
        count => {
            let mean = frame_origins.into_iter().map(frame_cost).sum::<f32>() / count as f32;
            if sampler.has_similar_frames(part) { mean / 2.0 } else { mean * 4.0 }
        }
    }
}

/// Returns the mean squared colour discontinuity over all seams that `layout` can produce.
fn compute_seam_error(sampler: &SheetSampler<'_>, origin: TileId, layout: &AutotileLayout) -> f32 {
    let shapes: Vec<_> =
        (0..=u8::MAX).map(|mask| subtile_positions(origin, layout.resolve_shape(origin, NeighborMask(mask)))).collect();
    let mut seams = FxHashSet::default();
    for is_horizontal in [true, false] {
        let (direction, pairs) = if is_horizontal { ((1, 0), [(1, 0), (3, 2)]) } else { ((0, 1), [(2, 0), (3, 1)]) };
        let (direction, perpendicular) = (CellOffset::from(direction), CellOffset::from(direction).yx());
        // Enumerate two connected cells with all 16 states of the four cells adjacent to both.
        for filled in 0..16_u8 {
            let adjacent = [perpendicular, perpendicular + direction, -perpendicular, direction - perpendicular];
            let is_filled = |position: CellOffset| {
                adjacent.iter().position(|&offset| offset == position).is_none_or(|bit| filled >> bit & 1 == 1)
            };
            for is_outer_filled in [true, false] {
                let is_outer = |position: CellOffset| !(0..=1).contains(&position.dot(direction));
                let neighbor_mask_at = |from| {
                    NeighborMask::from_fn(|to| if is_outer(from + to) { is_outer_filled } else { is_filled(from + to) })
                };
                let [first, second] =
                    [CellOffset::zero(), direction].map(|cell| shapes[usize::from(neighbor_mask_at(cell).0)]);
                for (far, near) in pairs {
                    seams.insert((is_horizontal, first[far], second[near]));
                    seams.extend(layout.table().is_none().then_some((is_horizontal, first[near], first[far])));
                }
            }
        }
    }
    seams.iter().map(|&(is_horizontal, a, b)| compute_discontinuity(sampler, is_horizontal, a, b).powi(2)).sum::<f32>()
        / seams.len() as f32
}

/// Returns the positions of the four subtiles of `shape`, in half cells from the sheet's origin.
fn subtile_positions(origin: TileId, shape: TerrainShape) -> [CellPoint; 4] {
    let (origin, subtiles): (_, [SubtileCoord; 4]) = match shape {
        TerrainShape::Tile(tile) => (tile, [(0, 0), (1, 0), (0, 1), (1, 1)]),
        TerrainShape::Subtiles(subtiles) => (origin, subtiles),
    };
    subtiles.map(|(x, y)| origin.to_cell() * 2 + CellOffset::new(x.into(), y.into()))
}

/// Returns how much the colour difference across the seam of two subtiles exceeds the differences just inside them.
fn compute_discontinuity(sampler: &SheetSampler<'_>, is_horizontal: bool, first: CellPoint, second: CellPoint) -> f32 {
    let subtile_size = (sampler.grid.cell / 2).to_vector().max(PixelOffset::one());
    let (thickness, seam_length) =
        if is_horizontal { (subtile_size.x, subtile_size.y) } else { (subtile_size.y, subtile_size.x) };
    let sample_pixel = |subtile: CellPoint, depth: i32, seam_offset: i32| {
        let offset =
            if is_horizontal { PixelOffset::new(depth, seam_offset) } else { PixelOffset::new(seam_offset, depth) };
        let corner = PixelOffset::new(subtile.x & 1, subtile.y & 1).component_mul(subtile_size);
        sampler.sample_pixel(CellPoint::new(subtile.x >> 1, subtile.y >> 1), corner + offset)
    };
    let excess_distance = |seam_offset| {
        let [a, b] = [(thickness - 2).max(0), thickness - 1].map(|depth| sample_pixel(first, depth, seam_offset));
        let [c, d] = [0, 1.min(thickness - 1)].map(|depth| sample_pixel(second, depth, seam_offset));
        color_distance(b, c) - (color_distance(a, b) + color_distance(c, d)) / 2.0
    };
    ((0..seam_length).map(excess_distance).sum::<f32>() / seam_length as f32).max(0.0)
}
