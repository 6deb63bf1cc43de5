//! The trait that each imported file format implements.

#[cfg(feature = "import")]
use super::context::ImportContext;
#[cfg(feature = "import")]
use crate::error::Error;
#[cfg(feature = "import")]
use crate::format::source::Source;
use crate::model::AssetPath;

/// The role of a file in an imported format, as determined by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileRole {
    /// A file that references other map files. A directory search returns it before them, so that they are imported as
    /// its members.
    World,
    /// A file that contains one or more maps.
    Map,
    /// A map that belongs to a project file. It can be opened directly, but a directory search returns only the project.
    ProjectMember,
    /// A tileset.
    Tileset,
    /// A generic extension such as `.json`, so that only the contents show whether the file is a map of this format.
    Ambiguous,
}

/// Detects and imports the files of another editor.
pub trait Importer {
    /// Returns the role of `path`, or `None` if the format does not use such a name. Does not access the file.
    fn classify_path(&self, path: &AssetPath) -> Option<FileRole>;

    /// Returns `true` if the contents of `path` appear to be a map or project in this format. Called only if no importer
    /// identifies `path` by its name.
    #[cfg(feature = "import")]
    fn matches_contents(&self, source: &dyn Source, path: &AssetPath) -> bool;

    /// Returns `true` if a file named `path` can embed documents, whose paths then have `path` as their parent.
    #[cfg(feature = "import")]
    fn is_container(&self, path: &AssetPath) -> bool;

    /// Returns `true` if a directory search must skip `directory`, for example because it contains backups.
    #[cfg(feature = "import")]
    fn excludes_directory(&self, _directory: &AssetPath) -> bool {
        false
    }

    /// Reads `path` through `context.source`, and adds its documents, warnings and non-fatal errors to
    /// `context.loaded`. The caller loads the images and validates the documents.
    ///
    /// # Errors
    ///
    /// Returns an error if `path` itself cannot be read or parsed.
    #[cfg(feature = "import")]
    fn import(&self, context: &mut ImportContext<'_>, path: &AssetPath) -> Result<(), Error>;
}

/// Returns the role that `roles_by_extension` assigns to the extension of `path`.
pub fn classify_by_extension(path: &AssetPath, roles_by_extension: &[(&str, FileRole)]) -> Option<FileRole> {
    roles_by_extension.iter().find(|(extension, _)| path.has_extension(extension)).map(|&(_, role)| role)
}
