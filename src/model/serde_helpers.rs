//! Serde helpers that validate during deserialization, so that errors report the line number.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::limits::{self, Quantity};
use super::value_error::ValueError;
use crate::geometry::{CellOffset, CellPoint, CellSize, FinePoint, FineSize, PixelOffset, PixelSize};
use crate::message::record_serde_error;

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

macro_rules! define_range_checked_deserializers {
    ($($name:ident: $type:ty, $quantity:ident, $range:ident, $to_numbers:expr;)*) => {$(
        pub fn $name<'de, D: Deserializer<'de>>(input: D) -> Result<$type, D::Error> {
            let value = <$type>::deserialize(input)?;
            limits::check_range(Quantity::$quantity, $to_numbers(value), limits::$range)
                .map_err(|error| Error::custom(record_serde_error(error)))?;
            Ok(value)
        }
    )*};
}

define_range_checked_deserializers! {
    deserialize_map_size: CellSize, MapSize, MAP_SIDE, CellSize::to_array;
    deserialize_stamp_size: CellSize, StampSize, STAMP_SIDE, CellSize::to_array;
    deserialize_tile_size: PixelSize, TileSize, TILE_SIDE, PixelSize::to_array;
    deserialize_cell_size: PixelSize, CellSize, SHEET_SIDE, PixelSize::to_array;
    deserialize_tile_cell_size: CellSize, TileSizeInCells, SHEET_SIDE, CellSize::to_array;
    deserialize_gap: PixelOffset, Gap, GAP, PixelOffset::to_array;
    deserialize_offset: PixelOffset, Offset, OFFSET, PixelOffset::to_array;
    deserialize_distance: i32, Distance, OFFSET, std::iter::once;
    deserialize_cell_position: CellPoint, CellCoordinate, CELL_COORDINATE, CellPoint::to_array;
    deserialize_fine_position: FinePoint, Position, OFFSET, FinePoint::to_array;
    deserialize_fine_size: FineSize, Size, OFFSET, FineSize::to_array;
    deserialize_factors: (f64, f64), Factor, OFFSET, <[f64; 2]>::from;
    deserialize_resolution: PixelSize, Resolution, SCREEN_SIDE, PixelSize::to_array;
    deserialize_font_size: i32, FontSize, FONT_SIZE, std::iter::once;
    deserialize_step_ticks: i32, StepTicks, STEP_TICKS, std::iter::once;
    deserialize_chance: f32, Chance, CHANCE, std::iter::once;
    deserialize_cell_offset: CellOffset, CellOffset, OFFSET, CellOffset::to_array;
    deserialize_degrees: f64, Angle, OFFSET, std::iter::once;
}

/// Deserializes an `f64`, rejecting NaN because it would make a document unequal to itself.
pub fn deserialize_non_nan<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    Some(f64::deserialize(deserializer)?)
        .filter(|value| !value.is_nan())
        .ok_or_else(|| Error::custom(record_serde_error(ValueError::NotANumber)))
}

/// Deserializes a map, rejecting duplicate keys because saving would drop one of their values.
pub fn deserialize_unique_keys<'de, D, K, V>(deserializer: D) -> Result<BTreeMap<K, V>, D::Error>
where
    D: Deserializer<'de>,
    K: Deserialize<'de> + Ord + fmt::Debug,
    V: Deserialize<'de>,
{
    struct UniqueKeysVisitor<K, V>(PhantomData<(K, V)>);

    impl<'de, K: Deserialize<'de> + Ord + fmt::Debug, V: Deserialize<'de>> Visitor<'de> for UniqueKeysVisitor<K, V> {
        type Value = BTreeMap<K, V>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a map")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
            let mut map = BTreeMap::new();
            while let Some(key) = entries.next_key()? {
                if map.contains_key(&key) {
                    return Err(Error::custom(record_serde_error(ValueError::DuplicateKey {
                        key: format!("{key:?}"),
                    })));
                }
                map.insert(key, entries.next_value()?);
            }
            Ok(map)
        }
    }

    deserializer.deserialize_map(UniqueKeysVisitor(PhantomData))
}
