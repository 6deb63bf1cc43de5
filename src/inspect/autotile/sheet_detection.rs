//! Autotile detection for a whole sheet, based on its file name and size.

use super::block_detection::{match_animation_strip, match_subtile_layouts, match_table_layouts};
use super::candidate::{AutotileCandidate, AutotilePart};
use super::rpg_maker::{create_a1_parts, create_a2_parts, create_a3_parts, create_a4_parts, create_chipset_parts};
use super::sampler::SheetSampler;
use super::seam_cost::{MAX_PLAUSIBLE_COST, rank_candidates};
use crate::model::{Assets, Tileset};

/// A sheet format with autotiles at fixed positions.
struct StandardSheet {
    key: &'static str,
    /// The keyword in a file name that identifies this format.
    keyword: &'static str,
    size_in_cells: (i32, i32),
    /// The cell sizes in pixels at which the format is considered without the keyword.
    cell_sides: &'static [i32],
    create_parts: fn() -> Vec<AutotilePart>,
}

const STANDARD_SHEETS: [StandardSheet; 5] = [
    StandardSheet {
        key: "autotile.chipset",
        keyword: "chipset",
        size_in_cells: (30, 16),
        cell_sides: &[16],
        create_parts: create_chipset_parts,
    },
    StandardSheet {
        key: "autotile.a2",
        keyword: "a2",
        size_in_cells: (16, 12),
        cell_sides: &[32, 48],
        create_parts: create_a2_parts,
    },
    StandardSheet {
        key: "autotile.a1",
        keyword: "a1",
        size_in_cells: (16, 12),
        cell_sides: &[32, 48],
        create_parts: create_a1_parts,
    },
    StandardSheet {
        key: "autotile.a3",
        keyword: "a3",
        size_in_cells: (16, 8),
        cell_sides: &[32, 48],
        create_parts: create_a3_parts,
    },
    StandardSheet {
        key: "autotile.a4",
        keyword: "a4",
        size_in_cells: (16, 15),
        cell_sides: &[32, 48],
        create_parts: create_a4_parts,
    },
];
/// Sheet formats with a single autotile: the key prefix, the height in cells and the accepted cell sizes in pixels.
const SINGLE_AUTOTILE_SHEETS: [(&str, i32, &[i32]); 3] =
    [("autotile.xp", 4, &[32]), ("autotile.wolf", 5, &[16, 32, 40, 48]), ("autotile.strip", 1, &[32])];

/// Returns the standard sheet formats that match the tileset's image, most likely first, each with its own grid. A
/// matching size is not sufficient: the file name must also match, or the seam cost must be low.
pub fn detect_sheet_autotiles(assets: &Assets, tileset: &Tileset) -> Vec<AutotileCandidate> {
    let (Some(sampler), Some(sheet)) = (SheetSampler::from_tileset(assets, tileset), &tileset.sheet) else {
        return Vec::new();
    };
    let (size, name) = (sampler.image.size(), sheet.image.stem());
    let lowercase_name = name.to_lowercase();
    let has_keyword = |keyword: &str| {
        let next_char = |(index, _): (usize, _)| lowercase_name[index + keyword.len()..].chars().next();
        lowercase_name
            .match_indices(keyword)
            .map(next_char)
            .any(|next| next.is_none_or(|next| !next.is_ascii_alphanumeric()))
    };
    let mut candidates = Vec::new();
    let mut add = |sampler, (key, parts)| candidates.push((sampler, key, parts));
    for standard in &STANDARD_SHEETS {
        let side = size.width / standard.size_in_cells.0;
        let is_size_match =
            side >= 2 && size.to_tuple() == (side * standard.size_in_cells.0, side * standard.size_in_cells.1);
        if is_size_match && (standard.cell_sides.contains(&side) || has_keyword(standard.keyword)) {
            add(sampler.with_cell_side(side), (standard.key, (standard.create_parts)()));
        }
    }
    for (key, rows, cell_sides) in SINGLE_AUTOTILE_SHEETS {
        let side = size.height / rows;
        if cell_sides.contains(&side) && size.height % rows == 0 && size.width % side == 0 {
            let (sampler, cells) = (sampler.with_cell_side(side), sampler.with_cell_side(side).cell_bounds());
            let interpretations = match_subtile_layouts(cells, &name).into_iter().chain(match_animation_strip(cells));
            for interpretation in
                interpretations.filter(|(found_key, parts)| found_key.starts_with(key) && parts.len() == 1)
            {
                add(sampler, interpretation);
            }
        }
    }
    for interpretation in match_table_layouts(sampler.cell_bounds(), &name) {
        add(sampler, interpretation);
    }
    let matches_file_name = |candidate: &AutotileCandidate| {
        STANDARD_SHEETS.iter().any(|standard| standard.key == candidate.key && has_keyword(standard.keyword))
    };
    let candidates = rank_candidates(
        candidates
            .into_iter()
            .map(|(sampler, key, parts)| (sampler, AutotileCandidate { key, grid: sampler.grid, parts })),
    );
    let (name_matches, others): (Vec<_>, Vec<_>) =
        candidates.into_iter().partition(|(_, candidate)| matches_file_name(candidate));
    name_matches
        .into_iter()
        .chain(others.into_iter().filter(|(cost, _)| *cost < MAX_PLAUSIBLE_COST))
        .map(|(_, candidate)| candidate)
        .collect()
}
