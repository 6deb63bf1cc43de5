//! Depth sorting: the band of each draw, and the y-sort key within the upright band.

use crate::geometry::CellPoint;
use crate::model::{Depth, Role};

/// The four depth bands, back to front. The first three repeat for each level; `Foreground` is drawn last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DepthBand {
    /// Flat content of ground layers.
    Ground,
    /// Flat content of background layers.
    Background,
    /// Characters and upright tiles, drawn in ascending order of foot line.
    Upright {
        /// The foot line, in map pixels.
        foot: i32,
    },
    /// Flat content of foreground layers.
    Foreground,
}

impl DepthBand {
    /// Returns the band for a layer's `role` and a tile's `depth`. `bottom` is the cell's bottom edge in map pixels.
    #[inline]
    pub(crate) fn from_role_and_depth(role: Role, depth: Depth, bottom: i32) -> Self {
        match (depth, role) {
            (Depth::Upright { foot }, _) => Self::Upright { foot: bottom + foot },
            (_, Role::Upright) => Self::Upright { foot: bottom },
            (_, Role::Ground) => Self::Ground,
            (_, Role::Background) => Self::Background,
            (_, Role::Foreground) => Self::Foreground,
        }
    }
}

/// The map element that produced a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DrawSource {
    /// A cell of a tile layer.
    Tile {
        /// The layer's index in the map.
        layer: usize,
        /// The cell's coordinates.
        cell: CellPoint,
    },
    /// A tile object.
    Object {
        /// The layer's index in the map.
        layer: usize,
        /// The object's index in its layer.
        object: usize,
    },
    /// An image layer, by layer index.
    ImageLayer(usize),
    /// A character, by its index among the composed character instances.
    Character(usize),
}

/// The source of a draw and the values that determined its sort order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DrawInfo {
    /// The map element that produced the draw.
    pub source: DrawSource,
    /// The elevation level.
    pub level: u8,
    /// The depth band, including the foot line if it is upright.
    pub band: DepthBand,
}

impl From<DrawInfo> for () {
    fn from(_: DrawInfo) {}
}

/// The sort key of an upright draw. Fields are compared in declaration order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SortKey {
    pub level: u8,
    pub foot: i32,
    pub tie_breaker: TieBreaker,
}

/// Orders draws with equal foot lines: tiles before characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TieBreaker {
    Tile { layer_order: u16, row: i32, column: i32 },
    Character(u32),
}

/// Returns the sort key of a layer's flat draws: `level`, or the maximum for foreground layers.
pub fn compute_flat_sort_key(role: Role, level: u8) -> u16 {
    if role == Role::Foreground { u16::MAX } else { level.into() }
}
