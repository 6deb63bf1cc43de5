//! Serialization of auto-layer rules in the property `mapchip:rules`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::error::ErrorKind;
use crate::format::native::{RuleRecord, TilesetAliases};
use crate::geometry::CellOffset;
use crate::model::serde_helpers::deserialize_cell_offset;
use crate::model::{AssetPath, Map, Rule, Rules, TileRef};

/// Rules in the native map syntax, with the tileset aliases that they use.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RulesProperty {
    source: String,
    #[serde(deserialize_with = "deserialize_cell_offset")]
    origin: CellOffset,
    tilesets: BTreeMap<String, AssetPath>,
    list: Vec<RuleRecord>,
}

impl RulesProperty {
    /// Converts `rules`, whose paths must already be relative to the Tiled map.
    pub fn from_rules(rules: &Rules) -> Result<Self, ErrorKind> {
        let mut palette = Map::new((1, 1).into(), (1, 1).into());
        for tile_ref in rules.list.iter().flat_map(Rule::tile_refs) {
            palette.add_tileset(&tile_ref.tileset);
        }
        let aliases = TilesetAliases::new(&palette.tilesets);
        let list = rules.list.iter().map(|rule| RuleRecord::new(rule, &aliases)).collect::<Result<_, _>>()?;
        Ok(Self { source: rules.source.clone(), origin: rules.origin, tilesets: palette.tilesets.clone(), list })
    }

    pub fn into_rules(self) -> Result<Rules, ErrorKind> {
        let list = self.list.iter().map(|record| record.parse_rule(&self.tilesets)).collect::<Result<_, _>>()?;
        Ok(Rules { source: self.source, origin: self.origin, list })
    }
}

/// Returns the tile references that the rules of `map` match or output. No cell needs to use their tilesets.
pub fn list_rule_tile_refs(map: &Map) -> impl Iterator<Item = &TileRef> {
    map.layers.iter().flat_map(|layer| &layer.rules).flat_map(|rules| &rules.list).flat_map(Rule::tile_refs)
}
