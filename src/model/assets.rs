//! The in-memory store of loaded documents and images.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::asset_path::AssetPath;
use super::document::Document;
use super::event::character::CharacterSheet;
use super::map::tile_map::Map;
use super::map::tile_ref::TileRef;
use super::project::object_type::ObjectTypes;
use super::project::stamps::Stamps;
use super::tileset::grid::TileId;
#[cfg(feature = "editor")]
use super::tileset::terrain::AutotileLayout;
use super::tileset::terrain::Terrain;
use super::tileset::tile::{Sheet, Tile, TileImage, Tileset};
use crate::bitmap::Bitmap;
use crate::geometry::{CellRect, CellSize, PixelRect};

/// Above this many images, [`Assets::subset_for`] shares the whole image map, which is faster than looking each one up.
/// Panels call it every frame.
#[cfg(feature = "editor")]
const MAX_SUBSET_IMAGES: usize = 500;

/// Loaded documents and images, keyed by path. Clones share the underlying data.
#[derive(Clone, Debug, Default)]
pub struct Assets {
    /// Maps, tilesets, character sheets, and a project's settings, object types and stamps.
    pub documents: BTreeMap<AssetPath, Document>,
    /// Decoded images, with no colour key applied.
    pub images: BTreeMap<AssetPath, Arc<Bitmap>>,
}

impl Assets {
    /// Returns only the document at `path` and its images. If it references more than 500 images, all images are
    /// included.
    #[cfg(feature = "editor")]
    pub(crate) fn subset_for(&self, path: &AssetPath) -> Self {
        let document = self.documents.get_key_value(path);
        let image_paths = document.map_or_default(|(_, document)| document.image_paths());
        let subset_images =
            image_paths.iter().filter_map(|&image| Some((image.clone(), self.images.get(image)?.clone())));
        Self {
            images: if image_paths.len() > MAX_SUBSET_IMAGES { self.images.clone() } else { subset_images.collect() },
            documents: document.into_iter().map(|(path, document)| (path.clone(), document.clone())).collect(),
        }
    }

    /// Returns `true` if `self`, an earlier result of [`Self::subset_for`] for `path`, is still up to date with `full`.
    #[cfg(feature = "editor")]
    pub(crate) fn is_current_subset_of(&self, full: &Self, path: &AssetPath) -> bool {
        match self.images.len() > MAX_SUBSET_IMAGES {
            true => self.sheet_address(path) == full.sheet_address(path) && self.shares_images_with(full),
            false => self.shares_sheets_with(&full.subset_for(path)),
        }
    }

    /// Returns `true` if both stores have pointer-identical sheets and images at the same paths, so that sprites cached
    /// for one are valid for the other. Other documents may differ.
    pub(crate) fn shares_sheets_with(&self, other: &Self) -> bool {
        fn iter_sheet_addresses(assets: &Assets) -> impl Iterator<Item = (&AssetPath, usize)> {
            assets.documents.iter().filter_map(|(path, document)| Some((path, get_sheet_address(document)?)))
        }
        iter_sheet_addresses(self).eq(iter_sheet_addresses(other)) && self.shares_images_with(other)
    }

    /// Returns `true` if the sheet at `path` and its images are pointer-identical in both stores.
    pub(crate) fn shares_sheet_at(&self, other: &Self, path: &AssetPath) -> bool {
        let is_shared_image =
            |image| self.images.get(image).map(Arc::as_ptr) == other.images.get(image).map(Arc::as_ptr);
        self.sheet_address(path) == other.sheet_address(path)
            && self.documents.get(path).is_none_or(|document| document.image_paths().into_iter().all(is_shared_image))
    }

    fn sheet_address(&self, path: &AssetPath) -> Option<usize> {
        get_sheet_address(self.documents.get(path)?)
    }

    fn shares_images_with(&self, other: &Self) -> bool {
        fn iter_image_pointers(assets: &Assets) -> impl Iterator<Item = (&AssetPath, *const Bitmap)> {
            assets.images.iter().map(|(path, image)| (path, Arc::as_ptr(image)))
        }
        iter_image_pointers(self).eq(iter_image_pointers(other))
    }

    /// Adds the assets of `other` that `self` lacks. Existing assets are kept, since they may have unsaved edits.
    pub(crate) fn add_missing(&mut self, mut other: Self) {
        // `append` merges in a single pass, and the appended entries take precedence.
        other.documents.append(&mut self.documents);
        other.images.append(&mut self.images);
        *self = other;
    }

    /// Returns the map at `path`, if it is loaded.
    pub fn map(&self, path: &AssetPath) -> Option<&Arc<Map>> {
        if let Document::Map(map) = self.documents.get(path)? { Some(map) } else { None }
    }

    /// Returns the tileset at `path`, if it is loaded.
    pub fn tileset(&self, path: &AssetPath) -> Option<&Arc<Tileset>> {
        if let Document::Tileset(tileset) = self.documents.get(path)? { Some(tileset) } else { None }
    }

    /// Returns the character sheet at `path`, if it is loaded.
    pub fn character(&self, path: &AssetPath) -> Option<&Arc<CharacterSheet>> {
        if let Document::Character(sheet) = self.documents.get(path)? { Some(sheet) } else { None }
    }

    /// Returns the object types at `path`, if they are loaded.
    pub fn object_types(&self, path: &AssetPath) -> Option<&Arc<ObjectTypes>> {
        if let Document::ObjectTypes(object_types) = self.documents.get(path)? { Some(object_types) } else { None }
    }

    /// Returns the stamps at `path`, if they are loaded.
    pub fn stamps(&self, path: &AssetPath) -> Option<&Arc<Stamps>> {
        if let Document::Stamps(stamps) = self.documents.get(path)? { Some(stamps) } else { None }
    }

    /// Returns the number of columns and rows in `sheet`, or `None` if its image is not loaded.
    pub fn sheet_dimensions(&self, sheet: &Sheet) -> Option<CellSize> {
        Some(sheet.grid.count_cells(self.images.get(&sheet.image)?.size()))
    }

    /// Returns the bitmap and source rectangle of `tile_image`, or `None` if the image is not loaded or the rectangle
    /// is empty.
    pub(crate) fn resolve_tile_image(&self, tile_image: &TileImage) -> Option<(&Bitmap, PixelRect)> {
        let image = self.images.get(&tile_image.file)?;
        let to_rect = |(x, y, width, height)| euclid::rect::<u16, _>(x, y, width, height).to_i32().to_box2d();
        Some((image, tile_image.part.map_or(image.bounds(), to_rect).intersection(&image.bounds())?))
    }

    /// Returns `true` if `tileset` has a loaded image or sheet cell for `id`.
    pub fn has_tile(&self, tileset: &Tileset, id: TileId) -> bool {
        match &tileset.tile(id).image {
            Some(tile_image) => self.images.contains_key(&tile_image.file),
            None => {
                let count = tileset.sheet.as_ref().and_then(|sheet| self.sheet_dimensions(sheet));
                count.is_some_and(|count| CellRect::from_size(count).contains(id.to_cell()))
            }
        }
    }

    /// Returns the tile that `tile_ref` refers to, or `None` if its tileset is not loaded.
    pub fn tile(&self, tile_ref: &TileRef) -> Option<&Tile> {
        Some(self.tileset(&tile_ref.tileset)?.tile(tile_ref.tile))
    }

    /// Returns the terrain that `tile_ref` refers to, pinned or not. Returns `None` for a plain tile, even a terrain's
    /// anchor tile.
    pub fn terrain(&self, tile_ref: &TileRef) -> Option<&Terrain> {
        self.tile(tile_ref)?.terrain.as_ref().filter(|_| tile_ref.is_terrain())
    }

    /// Returns `true` if `tile_ref` is a terrain with the [`AutotileLayout::Corners`] layout.
    #[cfg(feature = "editor")]
    pub(crate) fn is_corner_terrain(&self, tile_ref: &TileRef) -> bool {
        self.terrain(tile_ref).is_some_and(|terrain| matches!(terrain.layout, AutotileLayout::Corners(_)))
    }
}

/// Returns the allocation address of a tileset or character sheet, which identifies its version.
fn get_sheet_address(document: &Document) -> Option<usize> {
    match document {
        Document::Map(_) | Document::Project(_) | Document::ObjectTypes(_) | Document::Stamps(_) => None,
        Document::Tileset(tileset) => Some(Arc::as_ptr(tileset).addr()),
        Document::Character(character) => Some(Arc::as_ptr(character).addr()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bitmap::Color;

    #[test]
    fn add_missing_keeps_existing_assets() {
        let create_assets = |names: [&str; 2]| Assets {
            documents: names.map(|name| (AssetPath::new(name), Document::Tileset(Arc::default()))).into(),
            images: names
                .map(|name| (AssetPath::new(name), Bitmap::from_pixel((1, 1).into(), Color::WHITE).into()))
                .into(),
        };
        let (old, new) = (create_assets(["a", "b"]), create_assets(["b", "c"]));
        let mut merged = old.clone();
        merged.add_missing(new.clone());
        for (name, expected_source) in [("a", &old), ("b", &old), ("c", &new)] {
            let path = AssetPath::new(name);
            assert!(
                merged.shares_sheet_at(expected_source, &path)
                    && Arc::ptr_eq(&merged.images[&path], &expected_source.images[&path]),
                "{name}"
            );
        }
    }
}
