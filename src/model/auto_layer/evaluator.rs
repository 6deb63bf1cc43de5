//! Evaluates one layer's rules, compiled to the map's cell values, over a region of a chunk.

use super::random::{WeightedTable, hash_cell};
use super::rule::{Condition, MatchTarget, Rule, Rules};
use crate::geometry::{CellOffset, CellPoint, CellRect};
use crate::model::map::cell_grid::{CellGrid, ChunkRegion};
use crate::model::map::row_mask::{build_cell_mask, build_range_mask, iter_set_bits};
use crate::model::map::tile_map::Map;
use crate::model::map::tile_ref::{Cell, TileRef, TileRefKind};

pub struct RuleEvaluator {
    origin: CellOffset,
    /// For each distinct match target, the cell values that match it.
    match_sets: Vec<Vec<Cell>>,
    rules: Vec<CompiledRule>,
}

struct CompiledRule {
    /// Per condition: the cell offset, an index into [`RuleEvaluator::match_sets`], and whether the cell must match.
    conditions: Vec<(CellOffset, usize, bool)>,
    seed: u64,
    /// The rule's probability, scaled to 2^32.
    threshold: u64,
    outputs: WeightedTable<Cell>,
}

impl RuleEvaluator {
    /// Compiles `rules`, adding the tiles that they reference to the tile table of `map`.
    pub fn new(map: &mut Map, rules: &Rules, is_data_source: bool) -> Self {
        let mut evaluator = Self { origin: rules.origin, match_sets: Vec::new(), rules: Vec::new() };
        for (index, rule) in rules.list.iter().enumerate() {
            // Salt duplicate seeds. Otherwise a later rule would select only cells that an earlier one has already
            // assigned.
            let same_seed_count = rules.list[..index].iter().filter(|earlier| earlier.seed == rule.seed).count();
            let conditions = rule.conditions().map(|(offset, condition)| {
                let set_index = evaluator.intern_match_set(
                    resolve_condition_value(map, condition, is_data_source),
                    map,
                    is_data_source,
                );
                (offset, set_index, matches!(condition, Condition::Is(_) | Condition::Empty))
            });
            let conditions = conditions.collect();
            let mut intern_output = |tile_ref: &Option<TileRef>| {
                tile_ref.as_ref().map_or(Cell::EMPTY, |tile_ref| map.intern_tile(tile_ref))
            };
            evaluator.rules.push(CompiledRule {
                conditions,
                seed: (same_seed_count as u64) << 32 | u64::from(rule.seed),
                threshold: (f64::from(rule.chance) * 2_f64.powi(32)) as u64,
                outputs: rule.results.iter().map(|output| (intern_output(&output.tile_ref), output.weight)).collect(),
            });
        }
        evaluator
    }

    fn intern_match_set(&mut self, value: Option<Cell>, map: &Map, is_data_source: bool) -> usize {
        self.match_sets.iter().position(|existing| existing.first() == value.as_ref()).unwrap_or_else(|| {
            let tile_ref = value.and_then(|value| map.tile_table.get(value));
            let terrain = tile_ref.filter(|tile_ref| tile_ref.form == TileRefKind::Terrain && !is_data_source);
            self.match_sets.push(
                value
                    .into_iter()
                    .chain(terrain.into_iter().flat_map(|tile_ref| find_pinned_cells(map, tile_ref)))
                    .collect(),
            );
            self.match_sets.len() - 1
        })
    }

    /// Writes the rules' output for `source` into `region`. Each condition is evaluated for a whole row as a bitmask.
    pub fn evaluate_region(&self, map: &Map, source: &CellGrid, region: &mut ChunkRegion<'_>) {
        let (area, padded_area) = (region.area, region.area.inflate(Rule::RADIUS, Rule::RADIUS));
        let source_cells = read_clamped_area(map, source, padded_area);
        let match_bits = |row: &[Cell], value: Cell| {
            let (first, rest) = row.split_at(row.len().min(64));
            let rest = rest.iter().rev().fold(0, |bits, &cell| bits << 1 | u128::from(cell == value));
            rest << 64 | u128::from(build_cell_mask(first, |cell| cell == value))
        };
        let match_row = |row| {
            self.match_sets
                .iter()
                .map(move |values| values.iter().fold(0, |bits, &value| bits | match_bits(row, value)))
        };
        let match_masks: Vec<_> = source_cells.chunks(padded_area.width() as usize).flat_map(match_row).collect();
        for (start, row) in region.rows_mut() {
            let evaluate_condition = |&(offset, set_index, must_match): &(CellOffset, usize, bool)| {
                let source_position = (start + offset - padded_area.min).to_usize();
                let bits =
                    (match_masks[source_position.y * self.match_sets.len() + set_index] >> source_position.x) as u64;
                if must_match { bits } else { !bits }
            };
            let mut unassigned = build_range_mask(0..area.width());
            row.fill(Cell::EMPTY);
            for rule in &self.rules {
                let matching = rule.conditions.iter().fold(unassigned, |bits, test| bits & evaluate_condition(test));
                let hash_column = |x: usize| hash_cell(rule.seed, start + CellOffset::new(x as i32, 0) - self.origin);
                // Hashing twice is cheaper than an unpredictable branch on the hash.
                let selected = iter_set_bits(matching)
                    .fold(0, |bits, x| bits | u64::from(u64::from(hash_column(x).0) < rule.threshold) << x);
                for x in iter_set_bits(selected) {
                    let Some(&cell) = rule.outputs.select(hash_column(x).1) else { break };
                    (row[x], unassigned) = (cell, unassigned & !(1 << x));
                }
            }
        }
    }
}

/// Returns the cell value that `condition` compares against, or `None` if the source layer cannot contain it.
fn resolve_condition_value(map: &mut Map, condition: &Condition, is_data_source: bool) -> Option<Cell> {
    let (Condition::Is(target) | Condition::IsNot(target)) = condition else { return Some(Cell::EMPTY) };
    match *target {
        MatchTarget::Tile(ref tile_ref) => (!is_data_source).then_some(map.intern_tile(tile_ref)),
        MatchTarget::Number(number) => is_data_source.then_some(Cell::from_number(number)),
    }
}

/// Returns the cell values of the pinned variants of `terrain`.
fn find_pinned_cells(map: &Map, terrain: &TileRef) -> impl Iterator<Item = Cell> {
    map.tile_table
        .entries()
        .filter(|(_, tile_ref)| matches!(tile_ref.form, TileRefKind::Pinned(_)) && tile_ref.is_same_tile(terrain))
        .map(|(cell, _)| cell)
}

/// Copies `area` of `source` in row-major order. Coordinates wrap on looping axes and are clamped otherwise.
fn read_clamped_area(map: &Map, source: &CellGrid, area: CellRect) -> Vec<Cell> {
    let mut cells = vec![Cell::EMPTY; area.size().to_usize().area()];
    let resolve_position = |x, y| map.clamp_position(map.wrap_position(CellPoint::new(x, y)));
    for (y, row) in area.y_range().zip(cells.chunks_mut(area.width() as usize)) {
        source.read_cells(CellPoint::new(area.min.x, resolve_position(0, y).y), row);
        for x in (area.min.x..0).chain(map.size.width..area.max.x) {
            row[(x - area.min.x) as usize] = source.get(resolve_position(x, y));
        }
    }
    cells
}
