//! Auto-layer rules, which generate a tile layer from the contents of a source layer.

use crate::geometry::CellOffset;
use crate::model::asset_path::{AssetPath, HasPaths};
use crate::model::map::tile_ref::TileRef;

/// The rules of an auto-layer. They determine all of its cells.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rules {
    /// The `id` of the source tile or data layer.
    pub source: String,
    /// The origin of the per-cell hash. It moves with the tiles, so that resizing a map preserves the random output.
    pub origin: CellOffset,
    /// The rules in priority order. Each cell uses the first rule that matches and passes its probability test.
    pub list: Vec<Rule>,
}

/// A neighbourhood pattern, a probability, and the outputs for the centre cell.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    /// The conditions, indexed by row and then column. The centre cell is `[2][2]`.
    pub pattern: [[Condition; Rule::SIDE]; Rule::SIDE],
    /// The probability that the rule applies to a matching cell, from 0.0 to 1.0.
    pub chance: f32,
    /// The possible outputs. One is selected by weight.
    pub results: Vec<RuleOutput>,
    /// The seed for the probability test and output selection.
    pub seed: u32,
}

/// A condition on one source cell. Positions outside the map are clamped to the nearest cell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Condition {
    /// Matches any cell.
    #[default]
    Anything,
    /// Matches an empty cell.
    Empty,
    /// Matches a non-empty cell.
    Filled,
    /// Matches a cell that contains the target.
    Is(MatchTarget),
    /// Matches a cell that is empty or contains another value.
    IsNot(MatchTarget),
}

/// The value that a [`Condition`] compares a cell against.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MatchTarget {
    /// A tile with exactly these flips, or a terrain, pinned or not.
    Tile(TileRef),
    /// A data layer value.
    Number(u32),
}

/// One weighted output of a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleOutput {
    /// The tile or terrain to write. `None` leaves the cell empty and skips later rules.
    pub tile_ref: Option<TileRef>,
    /// The relative selection weight. 0 is never selected.
    pub weight: u16,
}

impl Default for Rule {
    fn default() -> Self {
        Self { pattern: Default::default(), chance: 1.0, results: Vec::new(), seed: 0 }
    }
}

impl Rule {
    /// The side length of a pattern, in cells.
    pub const SIDE: usize = 5;
    /// The distance from the centre of a pattern to its edge, in cells.
    pub const RADIUS: i32 = Self::SIDE as i32 / 2;

    /// Returns the conditions other than [`Condition::Anything`], each with its offset from the centre.
    pub fn conditions(&self) -> impl Iterator<Item = (CellOffset, &Condition)> {
        let rows = (-Self::RADIUS..).zip(&self.pattern);
        let conditions = rows.flat_map(|(y, row)| {
            (-Self::RADIUS..).zip(row).map(move |(x, condition)| (CellOffset::new(x, y), condition))
        });
        conditions.filter(|(_, condition)| **condition != Condition::Anything)
    }

    /// Returns the effective side length of the pattern: 5 if the outer ring has a condition, otherwise 3.
    pub(crate) fn pattern_size(&self) -> usize {
        if self.conditions().all(|(offset, _)| offset.x.abs().max(offset.y.abs()) < Self::RADIUS) {
            3
        } else {
            Self::SIDE
        }
    }

    /// Returns the tile references in the conditions and outputs.
    pub fn tile_refs(&self) -> impl Iterator<Item = &TileRef> {
        let targets = self.pattern.iter().flatten().filter_map(|condition| match condition {
            Condition::Is(MatchTarget::Tile(tile_ref)) | Condition::IsNot(MatchTarget::Tile(tile_ref)) => {
                Some(tile_ref)
            }
            _ => None,
        });
        targets.chain(self.results.iter().filter_map(|output| output.tile_ref.as_ref()))
    }

    /// Returns mutable references to the tile references in the conditions and outputs.
    pub(crate) fn tile_refs_mut(&mut self) -> impl Iterator<Item = &mut TileRef> {
        let targets = self.pattern.iter_mut().flatten().filter_map(|condition| match condition {
            Condition::Is(MatchTarget::Tile(tile_ref)) | Condition::IsNot(MatchTarget::Tile(tile_ref)) => {
                Some(tile_ref)
            }
            _ => None,
        });
        targets.chain(self.results.iter_mut().filter_map(|output| output.tile_ref.as_mut()))
    }
}

impl HasPaths for Rules {
    fn visit_paths_mut(&mut self, visit: &mut dyn FnMut(&mut AssetPath)) {
        for tile_ref in self.list.iter_mut().flat_map(Rule::tile_refs_mut) {
            visit(&mut tile_ref.tileset);
        }
    }
}
