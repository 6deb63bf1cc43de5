//! Serialization of one layer of a map file.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::cells::rows::{PackedCells, Rows, TilesetAliases};
use super::cells::tokenizer::RowError;
use super::rules::RuleRecord;
use super::serialization::{implicit_some, serialize_inline, serialize_inline_items};
use crate::bitmap::Color;
use crate::error::CellError;
use crate::geometry::{CellOffset, CellSize, PixelOffset};
use crate::model::serde_helpers::{deserialize_cell_offset, deserialize_factors, deserialize_offset, is_default};
use crate::model::{
    AssetPath, Cell, CellGrid, DataKind, Fields, ImageLayer, Layer, LayerData, Object, Opacity, Parallax, Role, Rules,
    Wrap,
};

/// Defines the layer variants with their common fields. Serde's `flatten` would turn the RON struct into a map.
macro_rules! layer_kinds {
    ($($kind:ident { $($(#[$rule:meta])* $field:ident: $type:ty,)* })*) => {
        #[derive(Serialize, Deserialize)]
        #[serde(rename = "Layer", deny_unknown_fields)]
        pub enum LayerFile<'a> {$(
            $kind {
                #[serde(serialize_with = "serialize_inline")]
                name: String,
                #[serde(default, serialize_with = "serialize_inline", skip_serializing_if = "is_default")]
                id: String,
                #[serde(default, serialize_with = "serialize_inline", skip_serializing_if = "is_default")]
                group: String,
                role: Role,
                #[serde(default, skip_serializing_if = "is_default")]
                level: u8,
                #[serde(default, skip_serializing_if = "is_default")]
                attach: bool,
                #[serde(default, skip_serializing_if = "is_default")]
                opacity: Opacity,
                #[serde(default, skip_serializing_if = "is_default")]
                tint: Option<Color>,
                #[serde(default, deserialize_with = "deserialize_offset", skip_serializing_if = "is_default")]
                offset: PixelOffset,
                #[serde(default, skip_serializing_if = "is_default")]
                parallax: Parallax,
                #[serde(default, skip_serializing_if = "is_default")]
                hidden: bool,
                #[serde(default, skip_serializing_if = "is_default")]
                locked: bool,
                #[serde(default, serialize_with = "serialize_inline", skip_serializing_if = "is_default")]
                fields: Fields,
                $($(#[$rule])* $field: $type,)*
            },
        )*}

        /// The fields that are specific to one layer type.
        pub enum LayerBody<'a> {$($kind { $($field: $type,)* },)*}

        impl<'a> LayerFile<'a> {
            /// Splits the record into a layer without data and its type-specific fields.
            pub fn split(self) -> (Layer, LayerBody<'a>) {
                let data = LayerData::Objects(Arc::default());
                match self {$(
                    Self::$kind { name, id, group, role, level, attach, opacity, tint, offset, parallax, hidden, locked, fields, $($field,)* } => (
                        Layer { name, id, group, role, level, attach, opacity, tint, offset, parallax, hidden, locked, fields, rules: None, data },
                        LayerBody::$kind { $($field,)* },
                    ),
                )*}
            }

            /// Converts `layer` to a record. `tile_tokens` has the token for each tile reference of the map.
            pub fn new(layer: Layer, tile_tokens: &[String], aliases: &TilesetAliases<'_>) -> Result<Self, CellError> {
                let Layer { name, id, group, role, level, attach, opacity, tint, offset, parallax, hidden, locked, fields, rules, data } = layer;
                Ok(match LayerBody::new(data, rules.as_deref(), tile_tokens, aliases)? {$(
                    LayerBody::$kind { $($field,)* } => {
                        Self::$kind { name, id, group, role, level, attach, opacity, tint, offset, parallax, hidden, locked, fields, $($field,)* }
                    }
                )*})
            }
        }
    };
}

layer_kinds! {
    Tiles {
        #[serde(default, with = "implicit_some", skip_serializing_if = "is_default")]
        source: Option<String>,
        #[serde(default, deserialize_with = "deserialize_cell_offset", skip_serializing_if = "is_default")]
        origin: CellOffset,
        #[serde(default, serialize_with = "serialize_inline_items", skip_serializing_if = "Vec::is_empty")]
        rules: Vec<RuleRecord>,
        #[serde(borrow, default)]
        rows: Rows<'a>,
    }
    Data {
        #[serde(default, skip_serializing_if = "is_default")]
        kind: DataKind,
        #[serde(borrow, default)]
        rows: Rows<'a>,
    }
    Picture {
        #[serde(serialize_with = "serialize_inline")]
        image: AssetPath,
        #[serde(default, skip_serializing_if = "is_default")]
        color_key: Option<Color>,
        #[serde(default, skip_serializing_if = "is_default")]
        wrap: (Wrap, Wrap),
        #[serde(default, deserialize_with = "deserialize_factors", skip_serializing_if = "is_default")]
        scroll: (f64, f64),
    }
    Objects {
        #[serde(default, serialize_with = "serialize_inline_items")]
        objects: Arc<Vec<Object>>,
    }
}

impl LayerBody<'_> {
    fn new(
        data: LayerData,
        rules: Option<&Rules>,
        tile_tokens: &[String],
        aliases: &TilesetAliases<'_>,
    ) -> Result<Self, CellError> {
        Ok(match data {
            LayerData::Tiles(cells) => {
                let records = rules.iter().flat_map(|rules| &rules.list).map(|rule| RuleRecord::new(rule, aliases));
                Self::Tiles {
                    source: rules.map(|rules| rules.source.clone()),
                    origin: rules.map_or(CellOffset::zero(), |rules| rules.origin),
                    rules: records.collect::<Result<_, _>>()?,
                    rows: Rows::from_tile_grid(&cells, tile_tokens),
                }
            }
            LayerData::Data(kind, cells) => Self::Data {
                kind,
                rows: Rows::from_grid(&cells, |cell, text| text.push_str(&cell.to_number().to_string())),
            },
            LayerData::Image(ImageLayer { image, color_key, wrap, scroll }) => {
                Self::Picture { image, color_key, wrap, scroll }
            }
            LayerData::Objects(objects) => Self::Objects { objects },
        })
    }

    /// Parses the auto-layer rules. Returns `None` if the layer has no rule `source`.
    pub fn parse_rules(&self, tilesets: &BTreeMap<String, AssetPath>) -> Result<Option<Arc<Rules>>, CellError> {
        match self {
            Self::Tiles { source: Some(source), origin, rules, .. } => {
                let parse_rule = |(number, record): (u32, &RuleRecord)| {
                    record.parse_rule(tilesets).map_err(|error| CellError::InRule { number, source: Box::new(error) })
                };
                let list = (1..).zip(rules).map(parse_rule).collect::<Result<_, _>>()?;
                Ok(Some(Arc::new(Rules { source: source.clone(), origin: *origin, list })))
            }
            Self::Tiles { origin, rules, .. } if !rules.is_empty() || !is_default(origin) => {
                Err(CellError::MissingRuleSource)
            }
            _ => Ok(None),
        }
    }

    /// Returns the number of non-empty cells.
    pub fn count_painted_cells(&self) -> usize {
        if let Self::Tiles { rows, .. } | Self::Data { rows, .. } = self { rows.count_painted_cells() } else { 0 }
    }

    /// Returns the layer data with an empty grid, and separately its packed cells. `resolve_tile` converts a row token
    /// to a cell.
    pub fn parse_data(
        &self,
        size: CellSize,
        resolve_tile: impl FnMut(&str) -> Result<Cell, CellError>,
    ) -> Result<(LayerData, Option<PackedCells>), RowError<'_>> {
        let parse_number = |token: &str| {
            token.parse().map(Cell::from_number).map_err(|_| CellError::InvalidNumber { token: token.into() })
        };
        Ok(match self {
            Self::Tiles { rows, .. } => {
                (LayerData::Tiles(CellGrid::new(size)), Some(rows.parse_cells(size, resolve_tile)?))
            }
            Self::Data { kind, rows } => {
                (LayerData::Data(*kind, CellGrid::new(size)), Some(rows.parse_cells(size, parse_number)?))
            }
            &Self::Picture { ref image, color_key, wrap, scroll } => {
                (LayerData::Image(ImageLayer { image: image.clone(), color_key, wrap, scroll }), None)
            }
            Self::Objects { objects } => (LayerData::Objects(objects.clone()), None),
        })
    }
}
