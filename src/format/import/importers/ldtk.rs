//! Detection of LDtk files.

#[cfg(feature = "import")]
use crate::error::Error;
#[cfg(feature = "import")]
use crate::format::import::context::ImportContext;
use crate::format::import::importer::{FileRole, Importer, classify_by_extension};
#[cfg(feature = "import")]
use crate::format::import::ldtk::{import_external_level, import_project};
#[cfg(feature = "import")]
use crate::format::source::Source;
use crate::model::AssetPath;

/// Older projects have the extension `.json`.
const ROLES_BY_EXTENSION: [(&str, FileRole); 3] =
    [("ldtk", FileRole::Map), ("ldtkl", FileRole::ProjectMember), ("json", FileRole::Ambiguous)];

/// Imports LDtk projects and their external levels.
pub struct LdtkImporter;

impl Importer for LdtkImporter {
    fn classify_path(&self, path: &AssetPath) -> Option<FileRole> {
        classify_by_extension(path, &ROLES_BY_EXTENSION)
    }

    #[cfg(feature = "import")]
    fn matches_contents(&self, source: &dyn Source, path: &AssetPath) -> bool {
        const HEADER_BYTES: usize = 1024;
        source.text(path).is_ok_and(|text| text[..text.floor_char_boundary(HEADER_BYTES)].contains("LDtk Project JSON"))
    }

    /// Projects embed levels and tilesets.
    #[cfg(feature = "import")]
    fn is_container(&self, path: &AssetPath) -> bool {
        path.has_extension("ldtk") || path.has_extension("json")
    }

    /// LDtk writes backups of `NAME.ldtk` to `NAME/backups`.
    #[cfg(feature = "import")]
    fn excludes_directory(&self, directory: &AssetPath) -> bool {
        directory.name() == "backups" && directory.directory().with_added_extension("ldtk").is_file()
    }

    #[cfg(feature = "import")]
    fn import(&self, context: &mut ImportContext<'_>, path: &AssetPath) -> Result<(), Error> {
        match self.classify_path(path) {
            Some(FileRole::ProjectMember) => import_external_level(context, path),
            _ => import_project(context, path),
        }
    }
}
