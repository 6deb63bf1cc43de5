//! Converts Wang sets and legacy terrain types to terrains.

use std::collections::{BTreeMap, BTreeSet};

use super::tile_index::TileIndex;
use crate::error::ImportValueType;
use crate::format::import::tiled::syntax::element::{Element, ElementError};
use crate::format::import::warning::ImportWarningKind;
use crate::model::{AutotileLayout, AutotileTable, NeighborMask, Terrain, TileId, Tileset};

const EDGE_BITS: u8 = 0b0101_0101;
/// A colour with fewer tile variants than this is not imported as a terrain.
const MIN_VARIANT_COUNT: usize = 3;

/// The 1-based colours of a tile, clockwise from its top edge, in the bit order of [`NeighborMask`].
type WangId = [u8; 8];

struct WangSet<'a> {
    names: Vec<&'a str>,
    tiles: Vec<(u32, WangId)>,
}

/// Adds a terrain to `tileset` for each colour that has transition tiles to one other colour. Returns warnings for
/// dropped data.
pub fn add_terrains(
    root: &Element,
    tile_index: &TileIndex,
    tileset: &mut Tileset,
) -> Result<Vec<ImportWarningKind>, ElementError> {
    let mut probabilities = BTreeMap::new();
    for tile in root.find_children("tile") {
        probabilities.insert(tile.parse_id("id")?, tile.parse_number("probability", 1.0)?);
    }
    let mut warnings = Vec::new();
    for mut set in read_wang_sets(root)? {
        // If several tiles have the same mask, the one with the highest probability is used.
        let get_probability = |id: &u32| probabilities.get(id).copied().unwrap_or(1.0);
        set.tiles.retain(|&(id, _)| tile_index.contains(id));
        set.tiles.sort_by(|a, b| get_probability(&b.0).total_cmp(&get_probability(&a.0)));
        if set.names.len() > 2 {
            let terrains = set.names.iter().map(|&name| name.to_owned()).collect();
            warnings.push(ImportWarningKind::TerrainTransitions { terrains });
        }
        let existing_names: BTreeSet<_> = tileset.terrains().map(|(_, terrain)| terrain.name.clone()).collect();
        for (color, &name) in (1..=u8::MAX).zip(&set.names).filter(|(_, name)| !existing_names.contains(**name)) {
            let is_unassigned = |(anchor, _): &(TileId, AutotileLayout)| tileset.tile(*anchor).terrain.is_none();
            match set.build_layout(color, tile_index).filter(is_unassigned) {
                Some((anchor, layout)) => {
                    tileset.update_tile(anchor, |tile| tile.terrain = Some(Terrain::new(name, layout)))
                }
                None => warnings.push(ImportWarningKind::IncompleteTerrain { name: name.into() }),
            }
        }
    }
    Ok(warnings)
}

fn read_wang_sets(root: &Element) -> Result<Vec<WangSet<'_>>, ElementError> {
    let mut sets = Vec::new();
    for set in root.find_grandchildren("wangsets") {
        let colors = set.children.iter().filter(|child| child.tag.ends_with("color"));
        let mut tiles = Vec::new();
        for tile in set.find_children("wangtile") {
            let colors = tile.parse_attribute("wangid", ImportValueType::WangId, parse_wang_id)?.unwrap_or_default();
            let is_flipped = tile.parse_bool("hflip", false)?
                || tile.parse_bool("vflip", false)?
                || tile.parse_bool("dflip", false)?;
            tiles.extend((!is_flipped).then_some((tile.parse_id("tileid")?, colors)));
        }
        sets.push(WangSet { names: colors.map(|color| color.attribute_or_empty("name")).collect(), tiles });
    }
    let mut tiles = Vec::new();
    for tile in root.find_children("tile") {
        let colors = tile.parse_attribute("terrain", ImportValueType::TerrainCorners, parse_terrain_corners)?;
        tiles.extend(Some(tile.parse_id("id")?).zip(colors));
    }
    sets.push(WangSet {
        names: root.find_grandchildren("terraintypes").iter().map(|kind| kind.attribute_or_empty("name")).collect(),
        tiles,
    });
    Ok(sets)
}

fn parse_wang_id(text: &str) -> Option<WangId> {
    // Before Tiled 1.5, each colour is a hexadecimal digit, least significant first.
    if let Some(digits) = text.strip_prefix("0x") {
        let number = u32::from_str_radix(digits, 16).ok()?;
        return Some(std::array::from_fn(|index| (number >> (4 * index) & 15) as u8));
    }
    text.split(',').map(|color| color.trim().parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn parse_terrain_corners(text: &str) -> Option<WangId> {
    let parse_color = |text: &str| if text.is_empty() { Some(0) } else { text.parse::<u8>().ok()?.checked_add(1) };
    let corners = text.split(',').map(str::trim).map(parse_color).collect::<Option<Vec<_>>>()?;
    let [top_left, top_right, bottom_left, bottom_right] = corners.try_into().ok()?;
    Some([0, top_right, 0, bottom_right, 0, bottom_left, 0, top_left])
}

fn compute_mask(colors: &WangId, predicate: impl Fn(u8) -> bool) -> u8 {
    colors.iter().rev().fold(0, |mask, &color| mask << 1 | u8::from(predicate(color)))
}

impl WangSet<'_> {
    /// Returns the tile filled with `color`, and the layout of its transitions to the colour that has the most of them.
    fn build_layout(&self, color: u8, tile_index: &TileIndex) -> Option<(TileId, AutotileLayout)> {
        let used_bits =
            self.tiles.iter().fold(0, |used_bits, (_, colors)| used_bits | compute_mask(colors, |color| color != 0));
        let (bits, layout): (u8, fn(AutotileTable) -> AutotileLayout) =
            match (used_bits & EDGE_BITS, used_bits & !EDGE_BITS) {
                (0, _) => (!EDGE_BITS, AutotileLayout::Corners),
                (_, 0) => (EDGE_BITS, AutotileLayout::Edges),
                _ => (u8::MAX, AutotileLayout::Blob),
            };
        let build_table = |other_color: u8| {
            let mut table = BTreeMap::new();
            for (id, colors) in &self.tiles {
                let color_mask = compute_mask(colors, |candidate| candidate == color);
                let is_valid_mask = bits != u8::MAX || NeighborMask(color_mask).normalize().0 == color_mask;
                if is_valid_mask
                    && (color_mask | compute_mask(colors, |candidate| candidate == other_color)) & bits == bits
                {
                    table.entry(color_mask).or_insert(*id);
                }
            }
            table
        };
        let matching_tiles = self.tiles.iter().filter(|(_, colors)| colors.contains(&color));
        let other_colors: BTreeSet<u8> =
            matching_tiles.flat_map(|(_, colors)| *colors).filter(|&other_color| other_color != color).collect();
        let table = other_colors.into_iter().map(build_table).max_by_key(BTreeMap::len)?;
        let table: BTreeMap<_, _> =
            table.into_iter().filter_map(|(mask, id)| Some((mask, tile_index.to_tile_id(id)?))).collect();
        (table.len() >= MIN_VARIANT_COUNT).then_some((*table.get(&bits)?, layout(AutotileTable(table))))
    }
}
