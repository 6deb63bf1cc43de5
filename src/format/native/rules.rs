//! Serialization of an auto-layer rule as one line.
//!
//! Example: `(when: "? ? ? / ? town0.1t ? / ? . ?", put: "town2.3*3 town2.4")`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::cells::rows::{TilesetAliases, parse_tile_ref};
use super::cells::tokenizer::split_run;
use crate::error::CellError;
use crate::model::serde_helpers::{deserialize_chance, is_default};
use crate::model::{AssetPath, Condition, MatchTarget, Rule, RuleOutput};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Rule", deny_unknown_fields)]
pub struct RuleRecord {
    when: String,
    #[serde(
        default = "default_chance",
        deserialize_with = "deserialize_chance",
        skip_serializing_if = "is_default_chance"
    )]
    chance: f32,
    put: String,
    #[serde(default, skip_serializing_if = "is_default")]
    seed: u32,
}

fn default_chance() -> f32 {
    1.0
}

fn is_default_chance(chance: &f32) -> bool {
    *chance == default_chance()
}

impl RuleRecord {
    pub fn new(rule: &Rule, aliases: &TilesetAliases<'_>) -> Result<Self, CellError> {
        let format_target = |target: &MatchTarget| match target {
            MatchTarget::Tile(tile_ref) => aliases.format_token(tile_ref),
            MatchTarget::Number(number) => Ok(number.to_string()),
        };
        let format_condition = |condition: &Condition| match condition {
            Condition::Anything => Ok("?".to_owned()),
            Condition::Empty => Ok(".".to_owned()),
            Condition::Filled => Ok("#".to_owned()),
            Condition::Is(target) => format_target(target),
            Condition::IsNot(target) => Ok(format!("!{}", format_target(target)?)),
        };
        let format_output = |RuleOutput { tile_ref, weight }: &RuleOutput| {
            let token = tile_ref.as_ref().map_or(Ok(".".to_owned()), |tile_ref| aliases.format_token(tile_ref))?;
            Ok(if *weight == 1 { token } else { format!("{token}*{weight}") })
        };
        let margin = (Rule::SIDE - rule.pattern_size()) / 2;
        let format_row = |row: &[Condition; Rule::SIDE]| {
            try_join(row[margin..Rule::SIDE - margin].iter().map(format_condition), " ")
        };
        Ok(Self {
            when: try_join(rule.pattern[margin..Rule::SIDE - margin].iter().map(format_row), " / ")?,
            chance: rule.chance.clamp(0.0, 1.0),
            put: try_join(rule.results.iter().map(format_output), " ")?,
            seed: rule.seed,
        })
    }

    pub fn parse_rule(&self, tilesets: &BTreeMap<String, AssetPath>) -> Result<Rule, CellError> {
        let rows: Vec<Vec<_>> = self.when.split('/').map(|row| row.split_whitespace().collect()).collect();
        if ![1, 3, Rule::SIDE].contains(&rows.len()) || rows.iter().any(|row| row.len() != rows.len()) {
            return Err(CellError::InvalidPattern);
        }
        let parse_target = |token: &str| match token.parse() {
            Ok(number) => Ok(MatchTarget::Number(number)),
            Err(_) => parse_tile_ref(token, tilesets).map(MatchTarget::Tile),
        };
        let mut rule = Rule { chance: self.chance, seed: self.seed, ..Rule::default() };
        let margin = (Rule::SIDE - rows.len()) / 2;
        for (conditions, tokens) in rule.pattern[margin..].iter_mut().zip(rows) {
            for (condition, token) in conditions[margin..].iter_mut().zip(tokens) {
                *condition = match (token, token.strip_prefix('!')) {
                    ("?", _) => Condition::Anything,
                    (".", _) => Condition::Empty,
                    ("#", _) => Condition::Filled,
                    (_, Some(rest)) => Condition::IsNot(parse_target(rest)?),
                    (_, None) => Condition::Is(parse_target(token)?),
                };
            }
        }
        for token in self.put.split_whitespace() {
            let (name, weight) = split_run(token);
            let weight = weight.map_or(Ok(1), str::parse);
            rule.results.push(RuleOutput {
                tile_ref: (name != ".").then(|| parse_tile_ref(name, tilesets)).transpose()?,
                weight: weight.map_err(|_| CellError::InvalidWeight { token: token.into(), max: u16::MAX })?,
            });
        }
        Ok(rule)
    }
}

fn try_join(tokens: impl Iterator<Item = Result<String, CellError>>, separator: &str) -> Result<String, CellError> {
    Ok(tokens.collect::<Result<Vec<_>, _>>()?.join(separator))
}
