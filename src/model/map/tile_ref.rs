//! Tile references, cell values, and the per-map table that interns them.

use std::fmt;
use std::str::FromStr;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::message::record_serde_error;
use crate::model::asset_path::{AssetPath, HasPaths};
use crate::model::serde_helpers::is_default;
use crate::model::tileset::grid::TileId;
use crate::model::tileset::terrain::NeighborMask;
use crate::model::value_error::ValueError;

/// Tile flip flags, serialized as a subset of `hvd`. The diagonal flip is applied first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Flip {
    /// Mirrors left and right.
    pub horizontal: bool,
    /// Mirrors top and bottom.
    pub vertical: bool,
    /// Swaps x and y.
    pub diagonal: bool,
}

impl FromStr for Flip {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut rest = text;
        let [horizontal, vertical, diagonal] =
            ['h', 'v', 'd'].map(|ch| rest.strip_prefix(ch).map(|remainder| rest = remainder).is_some());
        if !rest.is_empty() {
            return Err(ValueError::InvalidFlip);
        }
        Ok(Self { horizontal, vertical, diagonal })
    }
}

impl fmt::Display for Flip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flags = [(self.horizontal, "h"), (self.vertical, "v"), (self.diagonal, "d")];
        flags.into_iter().filter(|(is_set, _)| *is_set).try_for_each(|(_, symbol)| f.write_str(symbol))
    }
}

impl TryFrom<String> for Flip {
    type Error = ValueError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map_err(record_serde_error)
    }
}

impl From<Flip> for String {
    fn from(flip: Flip) -> Self {
        flip.to_string()
    }
}

/// A reference to a tile in a tileset, with its flip flags.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TileRef {
    /// The path of the tileset.
    pub tileset: AssetPath,
    /// The tile's ID in the tileset.
    pub tile: TileId,
    /// The flip flags.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flip: Flip,
    /// How the tile is interpreted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub form: TileRefKind,
}

/// How a [`TileRef`] interprets its tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TileRefKind {
    /// A plain tile.
    #[default]
    Tile,
    /// Only the top-left cell of a multi-cell tile, drawn as its other cells are when referenced individually.
    Corner,
    /// The terrain anchored at the tile, with its shape resolved from its neighbours.
    Terrain,
    /// The terrain with its shape fixed to this neighbour mask. Adjacent cells still connect to it.
    Pinned(NeighborMask),
}

impl TileRef {
    /// Creates an unflipped reference to a plain tile.
    pub fn new(tileset: AssetPath, tile: TileId) -> Self {
        Self { tileset, tile, flip: Flip::default(), form: TileRefKind::Tile }
    }

    /// Creates a reference to the terrain anchored at `tile`.
    pub fn new_terrain(tileset: AssetPath, tile: TileId) -> Self {
        Self { form: TileRefKind::Terrain, ..Self::new(tileset, tile) }
    }

    /// Returns `true` if this is a terrain, pinned or not. Terrains are never flipped.
    pub fn is_terrain(&self) -> bool {
        matches!(self.form, TileRefKind::Terrain | TileRefKind::Pinned(_))
    }

    /// Returns `true` if both refer to the same tile or the same terrain, ignoring flips and pinning.
    pub fn is_same_tile(&self, other: &Self) -> bool {
        (self.tile, self.is_terrain()) == (other.tile, other.is_terrain()) && self.tileset == other.tileset
    }

    /// Returns `new` adapted to replace `self`: a tile inherits the flips, and a terrain the pinned mask.
    pub(crate) fn with_replacement(&self, new: &Self) -> Self {
        let keeps_kind =
            self.is_terrain() == new.is_terrain() && matches!(self.form, TileRefKind::Corner | TileRefKind::Pinned(_));
        let flip = if new.is_terrain() { Flip::default() } else { self.flip };
        Self { flip, form: if keeps_kind { self.form } else { new.form }, ..new.clone() }
    }
}

/// A cell value: empty, or a handle to a [`TileRef`] in the map's [`TileTable`]. On a data layer, it is the integer
/// itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Cell(u32);

impl Cell {
    /// The empty cell.
    pub const EMPTY: Self = Self(0);

    /// Creates a data layer cell with the value `number`. 0 is empty.
    pub const fn from_number(number: u32) -> Self {
        Self(number)
    }

    /// Returns the value of a data layer cell.
    pub fn to_number(self) -> u32 {
        self.0
    }

    /// Returns `true` if the cell is empty.
    #[inline]
    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    /// Returns the index into [`TileTable::tile_refs`]. For the empty cell it is out of bounds for any table.
    #[inline]
    pub fn index(self) -> usize {
        (self.0 as usize).wrapping_sub(1)
    }
}

/// The interned tile references of one map. Append-only, so [`Cell`] values stay valid.
#[derive(Clone, Debug, Default)]
pub struct TileTable {
    tile_refs: Vec<TileRef>,
    cells: FxHashMap<TileRef, Cell>,
}

impl TileTable {
    /// Returns all tile references, indexed by [`Cell::index`].
    pub fn tile_refs(&self) -> &[TileRef] {
        &self.tile_refs
    }

    /// Returns each cell value with its tile reference, in index order.
    pub fn entries(&self) -> impl Iterator<Item = (Cell, &TileRef)> {
        (1..).map(Cell).zip(&self.tile_refs)
    }

    /// Returns the tile reference for `cell`, or `None` if it is empty or not in the table.
    pub fn get(&self, cell: Cell) -> Option<&TileRef> {
        self.tile_refs.get(cell.index())
    }

    /// Returns `true` if one table is a prefix of the other, so that their common cell values are equivalent.
    pub(crate) fn is_compatible_with(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.tile_refs.iter().zip(&other.tile_refs).all(|(left, right)| left == right)
    }

    /// Returns the cell value for `tile_ref`, or `None` if it is not interned.
    pub(crate) fn find_cell(&self, tile_ref: &TileRef) -> Option<Cell> {
        self.cells.get(tile_ref).copied()
    }

    /// Returns the cell value for `tile_ref`, adding it if it is new.
    pub fn intern(&mut self, tile_ref: TileRef) -> Cell {
        *self.cells.entry(tile_ref).or_insert_with_key(|tile_ref| {
            self.tile_refs.push(tile_ref.clone());
            Cell(self.tile_refs.len() as u32)
        })
    }
}

impl HasPaths for TileTable {
    fn visit_paths_mut(&mut self, visit: &mut dyn FnMut(&mut AssetPath)) {
        for tile_ref in self.tile_refs.iter_mut() {
            visit(&mut tile_ref.tileset);
        }
        self.cells = self.entries().map(|(cell, tile_ref)| (tile_ref.clone(), cell)).collect();
    }
}
