//! Saves documents as RON, together with the imported tilesets that they depend on.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;

use super::atomic::write_if_changed;
use super::file_names::sanitize_file_name;
use crate::error::Error;
use crate::format::file_kind::is_native;
#[cfg(feature = "import")]
use crate::format::import::tiled::relink::{Relinks, find_relinks};
use crate::format::native::comments::restore_comments;
use crate::format::native::{document_from_ron, document_to_ron};
use crate::format::source::{Disk, Source};
use crate::message::{ENGLISH, Localize, Translator, define_messages};
use crate::model::ops::unique_name::generate_name_candidates;
use crate::model::{AssetPath, Assets, Document, HasPaths};

/// Writes `document` to `path`, preserving the comments of the existing file. Skips the write if nothing changed.
///
/// # Errors
///
/// Returns an error if `document` cannot be serialized or `path` cannot be written.
pub fn save_document(path: &AssetPath, document: &Document) -> Result<(), Error> {
    write_if_changed(path, restore_comments(path, document_to_ron(path, document)?).as_bytes())
}

/// The output paths of documents and of the imported files that they depend on.
#[derive(Clone, Debug, Default)]
pub struct SavePlan {
    /// The new path of each document, keyed by its old path.
    pub moves: BTreeMap<AssetPath, AssetPath>,
    /// For a map reimported from Tiled, the project file that corresponds to each imported path. These files are not
    /// written.
    pub relinks: BTreeMap<AssetPath, AssetPath>,
    /// The tilesets that were edited after export. The caller should warn about them.
    pub forked_tilesets: Vec<ForkedTileset>,
}

/// An exported tileset that was edited. It is saved as a copy, since other maps may use its original.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ForkedTileset {
    /// The Tiled file.
    pub edited: AssetPath,
    /// The tileset that it was exported from.
    pub original: AssetPath,
    /// The path of the saved copy.
    pub copy: AssetPath,
}

define_messages! {
    /// A warning about a completed save.
    #[derive(Clone, Debug, PartialEq, Eq)]
    enum SavePlanWarning {
        ForkedTileset { edited: AssetPath, copy: AssetPath, original: AssetPath } =>
            "{edited} was edited after its export, so the map uses the copy {copy}; {original} is unchanged",
    }
}

impl Localize for ForkedTileset {
    fn localize(&self, translator: Translator<'_>) -> String {
        let Self { edited, original, copy } = self.clone();
        SavePlanWarning::ForkedTileset { edited, copy, original }.localize(translator)
    }
}

impl fmt::Display for ForkedTileset {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.localize(ENGLISH))
    }
}

impl SavePlan {
    /// Plans to write the document at `from` to `to`. Imported tilesets go in the same directory and never overwrite a
    /// file: an identical file is reused, and a name collision gets a numeric suffix.
    ///
    /// # Errors
    ///
    /// Returns an error if an imported tileset cannot be serialized.
    pub fn new(assets: &Assets, from: &AssetPath, to: &AssetPath) -> Result<Self, Error> {
        Self::from_moves(assets, BTreeMap::from([(from.clone(), to.clone())]), to.directory())
    }

    /// Plans to write several documents, given as old and new paths in `moves`. Their imported tilesets go in
    /// `directory`.
    ///
    /// # Errors
    ///
    /// Returns an error if an imported tileset cannot be serialized.
    pub fn from_moves(
        assets: &Assets,
        mut moves: BTreeMap<AssetPath, AssetPath>,
        directory: &Path,
    ) -> Result<Self, Error> {
        let case_fold = |path: &AssetPath| path.to_string().to_lowercase();
        let mut planned: BTreeMap<_, _> = moves.values().map(|new_path| (case_fold(new_path), None)).collect();
        #[cfg(feature = "import")]
        let Relinks { paths: relinks, edited_tilesets } = find_relinks(assets, &moves);
        #[cfg(not(feature = "import"))]
        let (relinks, edited_tilesets) = (BTreeMap::new(), BTreeMap::new());
        let dependencies = moves.keys().filter_map(|path| assets.documents.get(path)).flat_map(Document::dependencies);
        let dependencies: BTreeSet<_> =
            dependencies.filter(|path| !is_native(path) && !moves.contains_key(path)).collect();
        let copied = dependencies.iter().filter(|path| !relinks.contains_key(*path));
        for (old_path, document) in copied.filter_map(|path| assets.documents.get_key_value(path)) {
            let build_path = |name: String| AssetPath::new(directory.join(format!("{name}.tileset.ron")));
            let stem = sanitize_file_name(&old_path.stem(), "tileset");
            let mut document = document.clone();
            document.visit_paths_mut(&mut |path| *path = relinks.get(path).unwrap_or(path).clone());
            let text = document_to_ron(&build_path(stem.clone()), &document)?;
            let is_available = |path: &AssetPath| match planned.get(&case_fold(path)) {
                Some(planned_entry) => planned_entry
                    .as_ref()
                    .is_some_and(|(planned_path, planned_entry)| planned_path == path && *planned_entry == text),
                None if path.symlink_metadata().is_ok() => {
                    // Compare normalized text, ignoring comments and formatting.
                    let existing = Disk.text(path).and_then(|existing| document_from_ron(path, &existing));
                    existing
                        .and_then(|existing| document_to_ron(path, &existing))
                        .is_ok_and(|existing| existing == text)
                }
                None => !assets.documents.contains_key(path),
            };
            if let Some(new_path) = generate_name_candidates(stem, '-').map(build_path).find(is_available) {
                planned.insert(case_fold(&new_path), Some((new_path.clone(), text)));
                moves.insert(old_path.clone(), new_path);
            }
        }
        let describe_fork =
            |(edited, original)| Some(ForkedTileset { copy: moves.get(&edited)?.clone(), edited, original });
        let forked_tilesets = edited_tilesets.into_iter().filter_map(describe_fork).collect();
        Ok(Self { moves, relinks, forked_tilesets })
    }

    /// Removes from `errors` those that writing `moves` resolves, such as the broken paths of a relocated export.
    #[cfg(feature = "import")]
    pub fn remove_repaired_errors(assets: &Assets, moves: &[(AssetPath, AssetPath)], errors: &mut Vec<Error>) {
        if errors.iter().any(|error| error.missing_dependency().is_some()) {
            let relinks = find_relinks(assets, &moves.iter().cloned().collect()).paths;
            let is_repaired = |path: &AssetPath| relinks.get(path).is_some_and(|original| original.is_file());
            errors.retain(|error| {
                !error.missing_dependency().is_some_and(|path| is_repaired(path) || is_repaired(&error.file))
            });
        }
    }

    /// Replaces the paths in `document` according to `moves` and `relinks`.
    pub fn redirect_paths(&self, document: &mut Document) {
        document.visit_paths_mut(&mut |path| {
            if let Some(new_path) = self.moves.get(path).or_else(|| self.relinks.get(path)) {
                *path = new_path.clone();
            }
        });
    }

    /// Returns each document with its new path and updated references. Maps come last, so that writing in order never
    /// leaves a dangling reference.
    pub fn build_documents(&self, assets: &Assets) -> Vec<(AssetPath, Document)> {
        let get_moved_document =
            |(old_path, new_path): (_, &AssetPath)| Some((new_path.clone(), assets.documents.get(old_path)?.clone()));
        let mut files: Vec<_> = self.moves.iter().filter_map(get_moved_document).collect();
        files.sort_by_key(|(_, document)| matches!(document, Document::Map(_)));
        for (_, document) in &mut files {
            self.redirect_paths(document);
        }
        files
    }
}
