//! Stamps: named tile patterns saved with a project.

use crate::geometry::{CellPoint, CellSize};
use crate::model::asset_path::{AssetPath, HasPaths};
use crate::model::map::tile_ref::TileRef;

/// The contents of `stamps.ron`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stamps(pub Vec<Stamp>);

/// A reusable rectangular pattern of tiles.
#[derive(Clone, Debug, PartialEq)]
pub struct Stamp {
    /// The display name.
    pub name: String,
    /// Columns and rows, each from 1 to 1024.
    pub size: CellSize,
    /// Each tile with its position in the stamp. Cells that are not listed leave the map unchanged.
    pub tiles: Vec<(CellPoint, TileRef)>,
}

impl Stamps {
    /// The file name, in the directory of `project.ron`.
    pub const FILE_NAME: &str = "stamps.ron";

    /// Returns the tile references of all stamps.
    pub fn tile_refs(&self) -> impl Iterator<Item = &TileRef> {
        self.0.iter().flat_map(|stamp| &stamp.tiles).map(|(_, tile_ref)| tile_ref)
    }

    /// Replaces every usage of `old` with `new`, preserving flips, and returns the number replaced.
    pub fn replace_tile(&mut self, old: &TileRef, new: &TileRef) -> usize {
        self.tile_refs_mut()
            .filter(|tile_ref| tile_ref.is_same_tile(old))
            .map(|tile_ref| *tile_ref = tile_ref.with_replacement(new))
            .count()
    }

    fn tile_refs_mut(&mut self) -> impl Iterator<Item = &mut TileRef> {
        self.0.iter_mut().flat_map(|stamp| &mut stamp.tiles).map(|(_, tile_ref)| tile_ref)
    }
}

impl HasPaths for Stamps {
    fn visit_paths_mut(&mut self, visit: &mut dyn FnMut(&mut AssetPath)) {
        for tile_ref in self.tile_refs_mut() {
            visit(&mut tile_ref.tileset);
        }
    }
}
