//! Data types for the moved-directory prompt and its result.

use crate::model::AssetPath;

/// A directory with open files that no longer exists.
#[derive(Clone, Debug)]
pub struct MissingDirectory {
    pub path: AssetPath,
    /// The directory's new path, if the search found it.
    pub suggestion: Option<AssetPath>,
}

/// A validated replacement of one directory prefix by another.
#[derive(Clone, Debug)]
pub struct Relocation {
    pub from: AssetPath,
    pub to: AssetPath,
    /// Whether `to` is new or empty, so that the files in memory are to be written there.
    pub writes_files: bool,
}

impl Relocation {
    /// Returns the new location of `path`, which is unchanged if it is outside `self.from`.
    pub fn map_path(&self, path: &AssetPath) -> AssetPath {
        path.strip_prefix(&self.from).map_or_else(|_| path.clone(), |suffix| AssetPath::new(self.to.join(suffix)))
    }
}
