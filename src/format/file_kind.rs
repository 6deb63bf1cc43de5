//! File type detection from file names.

use super::import::importer::FileRole;
use super::import::importers::classify_path;
use crate::bitmap::IMAGE_EXTENSIONS;
use crate::model::{AssetPath, ObjectTypes, Stamps};

/// The type of a file, as determined by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum FileKind {
    /// `project.ron`.
    Project,
    /// A native or imported map, or a world of several maps.
    Map,
    /// A native or imported tileset.
    Tileset,
    /// A character sheet.
    Character,
    /// An image.
    Image,
    /// `kinds.ron`.
    ObjectTypes,
    /// `stamps.ron`.
    Stamps,
}

impl FileKind {
    /// Returns the type of `path`, or `None` if it is not supported.
    pub fn from_path(path: &AssetPath) -> Option<Self> {
        let kinds_by_extension: [(&[&str], _); 4] = [
            (&["tileset.ron"], Self::Tileset),
            (&["character.ron"], Self::Character),
            (&["ron"], Self::Map),
            (IMAGE_EXTENSIONS, Self::Image),
        ];
        let reserved_names = [
            ("project.ron", Self::Project),
            (ObjectTypes::FILE_NAME, Self::ObjectTypes),
            (Stamps::FILE_NAME, Self::Stamps),
        ];
        if let Some((_, kind)) = reserved_names.into_iter().find(|(name, _)| path.name().eq_ignore_ascii_case(name)) {
            return Some(kind);
        }
        kinds_by_extension
            .into_iter()
            .find(|(extensions, _)| extensions.iter().any(|extension| path.has_extension(extension)))
            .map(|(_, kind)| kind)
            .or_else(|| classify_path(path).map(Self::from_role))
    }

    fn from_role(role: FileRole) -> Self {
        match role {
            FileRole::Tileset => Self::Tileset,
            FileRole::World | FileRole::Map | FileRole::ProjectMember | FileRole::Ambiguous => Self::Map,
        }
    }
}

/// Returns `true` if `path` has the extension of mapchip's native RON format.
pub fn is_native(path: &AssetPath) -> bool {
    path.has_extension("ron")
}
