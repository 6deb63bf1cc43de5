//! The contents of an editable file.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::asset_path::{AssetPath, HasPaths};
use super::event::character::CharacterSheet;
use super::map::tile_map::Map;
use super::project::config::Project;
use super::project::object_type::ObjectTypes;
use super::project::stamps::Stamps;
use super::tileset::tile::{Sheet, Tileset};
use crate::bitmap::Color;

/// An immutable snapshot of one file. Cheap to clone.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Document {
    /// A map.
    Map(Arc<Map>),
    /// A tileset.
    Tileset(Arc<Tileset>),
    /// A character sheet.
    Character(Arc<CharacterSheet>),
    /// A project's settings.
    Project(Arc<Project>),
    /// A project's object types.
    ObjectTypes(Arc<ObjectTypes>),
    /// A project's stamps.
    Stamps(Arc<Stamps>),
}

impl Document {
    /// Returns the paths of the tilesets and character sheets that this document references, without duplicates.
    pub fn dependencies(&self) -> Vec<AssetPath> {
        let paths: BTreeSet<_> = match self {
            Self::Map(map) => {
                let tilesets = map.tilesets.values().chain(map.object_tile_refs().map(|tile_ref| &tile_ref.tileset));
                tilesets.chain(map.characters.iter().map(|character| &character.sheet)).collect()
            }
            Self::Stamps(stamps) => stamps.tile_refs().map(|tile_ref| &tile_ref.tileset).collect(),
            _ => BTreeSet::new(),
        };
        paths.into_iter().cloned().collect()
    }

    /// Returns the sheet and its colour key, or `None` if the document has no sheet.
    pub fn sheet(&self) -> Option<(&Sheet, Option<Color>)> {
        match self {
            Self::Map(_) | Self::Project(_) | Self::ObjectTypes(_) | Self::Stamps(_) => None,
            Self::Tileset(tileset) => Some((tileset.sheet.as_ref()?, tileset.color_key)),
            Self::Character(character) => Some((&character.sheet, character.color_key)),
        }
    }

    /// Returns mutable references to the sheet and its colour key, or `None` if the document has no sheet.
    pub fn sheet_mut(&mut self) -> Option<(&mut Sheet, &mut Option<Color>)> {
        match self {
            Self::Map(_) | Self::Project(_) | Self::ObjectTypes(_) | Self::Stamps(_) => None,
            Self::Tileset(tileset) => {
                let Tileset { sheet, color_key, .. } = Arc::make_mut(tileset);
                Some((sheet.as_mut()?, color_key))
            }
            Self::Character(character) => {
                let CharacterSheet { sheet, color_key, .. } = Arc::make_mut(character);
                Some((sheet, color_key))
            }
        }
    }

    /// Returns the paths of the images that this document references.
    pub fn image_paths(&self) -> Vec<&AssetPath> {
        match self {
            Self::Map(map) => map.layer_images().map(|(_, image)| image).collect(),
            Self::Tileset(tileset) => tileset.image_paths().collect(),
            Self::Character(character) => vec![&character.sheet.image],
            Self::Project(_) | Self::ObjectTypes(_) | Self::Stamps(_) => Vec::new(),
        }
    }
}

impl HasPaths for Document {
    fn visit_paths_mut(&mut self, visit: &mut dyn FnMut(&mut AssetPath)) {
        match self {
            Self::Map(map) => Arc::make_mut(map).visit_paths_mut(visit),
            Self::Tileset(tileset) => Arc::make_mut(tileset).visit_paths_mut(visit),
            Self::Character(sheet) => Arc::make_mut(sheet).visit_paths_mut(visit),
            Self::Project(project) => Arc::make_mut(project).visit_paths_mut(visit),
            Self::ObjectTypes(object_types) => Arc::make_mut(object_types).visit_paths_mut(visit),
            Self::Stamps(stamps) => Arc::make_mut(stamps).visit_paths_mut(visit),
        }
    }
}
