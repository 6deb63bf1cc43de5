//! Proptest strategies for auto-layer rules.

use mapchip::model::{Condition, MatchTarget, Rule, TileRef};
use proptest::prelude::{Just, Strategy, prop_oneof};

use crate::support::property::select_from;

/// The row and the column in a rule's pattern, and the condition there.
pub type PatternCell = (usize, usize, Condition);

pub fn arb_condition(tile_refs: Vec<TileRef>) -> impl Strategy<Value = PatternCell> {
    let target = select_from(tile_refs).prop_map(MatchTarget::Tile);
    let condition = prop_oneof![
        Just(Condition::Empty),
        Just(Condition::Filled),
        target.clone().prop_map(Condition::Is),
        target.prop_map(Condition::IsNot),
    ];
    (0..5_usize, 0..5_usize, condition)
}

pub fn with_conditions(mut rule: Rule, conditions: Vec<PatternCell>) -> Rule {
    for (row, column, condition) in conditions {
        rule.pattern[row][column] = condition;
    }
    rule
}
