//! Relinks a map reimported from Tiled to the project's original files.
//!
//! An export references Tiled copies of tilesets and maps, and other files by relative paths, which break if the export
//! is moved. The files that the import overwrites identify the project file for each of those paths.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::tilesets::origin::{ExportOrigin, TilesetChange, get_packed_image_path};
use crate::format::file_kind::{FileKind, is_native};
use crate::format::fs::file_names::sanitize_file_name;
use crate::format::native::document_from_ron;
use crate::format::source::{Disk, Source};
use crate::model::{AssetPath, Assets, Document, HasPaths};

/// The maximum number of ancestor directories of an output that are searched for a file with a stale path.
const MAX_SEARCH_DEPTH: usize = 4;

/// The project files that correspond to imported documents.
#[derive(Debug, Default)]
pub struct Relinks {
    /// The project path for each imported path.
    pub paths: BTreeMap<AssetPath, AssetPath>,
    /// The original of each tileset that was edited after export, and is therefore not in `paths`.
    pub edited_tilesets: BTreeMap<AssetPath, AssetPath>,
}

/// One document that is converted to RON.
#[derive(Clone, Copy)]
struct Conversion<'a> {
    from: &'a AssetPath,
    to: &'a AssetPath,
    /// Whether mapchip exported one of its tilesets.
    is_export: bool,
}

/// Finds the project files that the imported documents correspond to. `moves` maps the old path of each written
/// document to its new path.
pub fn find_relinks(assets: &Assets, moves: &BTreeMap<AssetPath, AssetPath>) -> Relinks {
    let conversions = moves.iter().filter(|(from, to)| !is_native(from) && is_native(to));
    let conversions: Vec<_> =
        conversions.filter_map(|(from, to)| Some((from, to, assets.documents.get(from)?))).collect();
    let (mut originals, mut origins, mut references) = (OriginalIndex::default(), BTreeMap::new(), BTreeMap::new());
    for (from, to, document) in conversions {
        originals.add_document(to);
        let mut is_export = false;
        let mut paths = list_paths(document);
        for path in document.dependencies().into_iter().filter(|path| !is_native(path)) {
            let origin = origins.entry(path.clone()).or_insert_with(|| {
                paths.extend(assets.documents.get(&path).into_iter().flat_map(list_paths));
                ExportOrigin::from_file(&path, assets.tileset(&path)?)
            });
            is_export |= origin.is_some();
        }
        for path in paths.into_iter().filter(|path| !moves.contains_key(path) && (is_export || to.is_file())) {
            references.entry(path).or_insert(Conversion { from, to, is_export });
        }
    }
    let mut relinks = Relinks::default();
    for (path, &conversion) in references.iter().filter(|(path, _)| !origins.contains_key(*path)) {
        relinks.paths.extend(originals.find_file(path, conversion).map(|original| (path.clone(), original)));
    }
    for (path, origin) in origins.iter().filter_map(|(path, origin)| Some((path, origin.as_ref()?))) {
        let Some((&conversion, document)) = references.get(path).zip(assets.documents.get(path)) else { continue };
        let Some(original) = originals.find_tileset(&origin.path, conversion).filter(|_| !originals.contains(path))
        else {
            continue;
        };
        let mut document = document.clone();
        document.visit_paths_mut(&mut |path| *path = relinks.paths.get(path).unwrap_or(path).clone());
        if is_unedited(path, &document, origin.change, &original) {
            relinks.paths.insert(path.clone(), original);
        } else {
            relinks.edited_tilesets.insert(path.clone(), original);
        }
    }
    relinks
}

/// Returns `true` if `original` can replace `document`, the import of the tileset at `path`, without losing an edit.
fn is_unedited(path: &AssetPath, document: &Document, change: TilesetChange, original: &AssetPath) -> bool {
    match change {
        TilesetChange::None => true,
        TilesetChange::Directories => read_document(original).is_some_and(|original| {
            let original_paths = list_paths(&original);
            list_paths(document).difference(&original_paths).all(|candidate| *candidate == get_packed_image_path(path))
        }),
        TilesetChange::Contents => read_document(original).as_ref() == Some(document),
    }
}

/// The overwritten files and the paths that they and their tilesets reference, keyed by sanitized stem.
#[derive(Default)]
struct OriginalIndex(BTreeMap<String, BTreeSet<AssetPath>>);

impl OriginalIndex {
    fn add_document(&mut self, path: &AssetPath) {
        let Some(document) = read_document(path) else { return };
        self.add_path(path.clone());
        for path in list_paths(&document) {
            if self.add_path(path.clone()) && FileKind::from_path(&path) == Some(FileKind::Tileset) {
                self.add_document(&path);
            }
        }
    }

    /// Returns whether `path` is new.
    fn add_path(&mut self, path: AssetPath) -> bool {
        self.0.entry(sanitize_stem(&path)).or_default().insert(path)
    }

    fn contains(&self, path: &AssetPath) -> bool {
        self.0.get(&sanitize_stem(path)).is_some_and(|paths| paths.contains(path))
    }

    fn find_by_stem(&self, path: &AssetPath) -> impl Iterator<Item = &AssetPath> + use<'_> {
        self.0.get(&sanitize_stem(path)).into_iter().flatten()
    }

    /// Returns the project file that corresponds to `path`, or `None` if `path` is already correct or has no match.
    fn find_file(&self, path: &AssetPath, conversion: Conversion<'_>) -> Option<AssetPath> {
        if self.contains(path) {
            return None;
        }
        let is_tiled_map = path.has_extension("tmx") || path.has_extension("tmj");
        is_tiled_map
            .then(|| self.find_map(path, conversion))
            .flatten()
            .or_else(|| self.find_moved_file(path, conversion))
    }

    /// Finds the original of the exported map at `path`. An export of several maps preserves their directory layout.
    fn find_map(&self, path: &AssetPath, conversion: Conversion<'_>) -> Option<AssetPath> {
        let expected =
            conversion.to.resolve(conversion.from.make_relative(path)).resolve(format!("{}.map.ron", path.stem()));
        let iter_maps = || self.find_by_stem(path).filter(|map| FileKind::from_path(map) == Some(FileKind::Map));
        let is_sibling = |map: &&AssetPath| map.directory() == expected.directory() && !map.has_extension("json");
        (iter_maps().filter(is_sibling).max_by_key(|map| is_native(map)).cloned())
            .or_else(|| expected.is_file().then(|| expected.clone()))
            .or_else(|| iter_maps().find(|map| is_native(map) && conversion.is_export).cloned())
    }

    /// Finds the original of `path` by longest common suffix, since moving an export changes only path prefixes.
    fn find_moved_file(&self, path: &AssetPath, conversion: Conversion<'_>) -> Option<AssetPath> {
        let mut candidates: Vec<_> =
            self.find_by_stem(path).filter(|candidate| candidate.file_name() == path.file_name()).cloned().collect();
        if path.exists() {
            // The export may have moved into a copy of the project.
            candidates.retain(|candidate| {
                conversion.is_export && Disk.read(candidate).ok().zip(Disk.read(path).ok()).is_some_and(|(a, b)| a == b)
            });
        } else if conversion.to.is_file() {
            let suffixes = (1..path.iter().count()).map(|start| path.iter().skip(start).collect::<PathBuf>());
            for suffix in suffixes {
                let directories = conversion.to.ancestors().skip(1).take(MAX_SEARCH_DEPTH);
                candidates.extend(
                    directories
                        .map(|directory| AssetPath::new(directory.join(&suffix)))
                        .filter(|candidate| candidate.exists()),
                );
            }
        }
        candidates.into_iter().max_by_key(|candidate| {
            let suffix_length = candidate.iter().rev().zip(path.iter().rev()).take_while(|(a, b)| a == b).count();
            (suffix_length, self.contains(candidate), Reverse(candidate.iter().count()))
        })
    }

    /// Returns the original tileset at `origin`, if it belongs to the destination project.
    fn find_tileset(&self, origin: &AssetPath, conversion: Conversion<'_>) -> Option<AssetPath> {
        let path = self.find_file(origin, conversion).unwrap_or_else(|| origin.clone());
        let is_root = |directory: &&Path| directory.join("project.ron").is_file();
        let root = conversion.to.ancestors().skip(1).find(is_root).unwrap_or(conversion.to.directory());
        (path.is_file() && (self.contains(&path) || is_native(&path) && path.starts_with(root))).then_some(path)
    }
}

/// Returns the stem that an export uses for its copy of `path`.
fn sanitize_stem(path: &AssetPath) -> String {
    sanitize_file_name(&path.stem(), "map")
}

fn read_document(path: &AssetPath) -> Option<Document> {
    (is_native(path) && path.is_file()).then(|| document_from_ron(path, &Disk.text(path).ok()?).ok())?
}

fn list_paths(document: &Document) -> BTreeSet<AssetPath> {
    let mut paths = BTreeSet::new();
    document.clone().visit_paths_mut(&mut |path| _ = paths.insert(path.clone()));
    paths
}
