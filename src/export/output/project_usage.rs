//! Finds every file that a project uses, without decoding any image.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::Path;

use rayon::prelude::*;

use super::references::{DocumentOrigin, classify_document, collect_paths, read_references};
use crate::format::{Disk, Pack, Source, walk_breadth_first};
use crate::model::{AssetPath, Assets};

/// Bounds the search below a map that has no `project.ron`, whose directory may be the home directory.
const MAX_UNDECLARED_ENTRIES: usize = 2000;

/// Identifies a regular file under any name: through symlinks, hard links and differences in letter case.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileId(#[cfg(unix)] (u64, u64), #[cfg(not(unix))] std::path::PathBuf);

impl FileId {
    #[cfg(unix)]
    pub fn from_path(path: &Path) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        path.metadata().ok().filter(|metadata| metadata.is_file()).map(|file| Self((file.dev(), file.ino())))
    }

    #[cfg(not(unix))]
    pub fn from_path(path: &Path) -> Option<Self> {
        dunce::canonicalize(path).ok().filter(|path| path.is_file()).map(Self)
    }

    /// Returns the id of the file that stores the document at `path`.
    pub fn from_document_path(path: &AssetPath) -> Option<Self> {
        Self::from_path(&find_containing_file(path)?)
    }
}

/// Returns the nearest existing ancestor of `path` if it is a file. LDtk levels, embedded tilesets and pack entries
/// have paths nested under their container file.
fn find_containing_file(path: &AssetPath) -> Option<AssetPath> {
    path.ancestors().find(|ancestor| ancestor.exists()).filter(|ancestor| ancestor.is_file()).map(AssetPath::new)
}

/// The kind of document from which a file is reachable, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Usage {
    /// Only from Tiled files that mapchip exported.
    Exported,
    /// From Tiled or LDtk files that no native document refers to.
    Foreign,
    /// From a native document, or from the job's source.
    Native,
}

pub struct UsageEntry {
    pub usage: Usage,
    /// `None` for a document that was found in the project's directory.
    pub referrer: Option<AssetPath>,
}

/// The documents of a project and everything that they refer to, transitively.
#[derive(Default)]
pub struct ProjectUsage {
    files: BTreeMap<FileId, UsageEntry>,
    /// Keyed by path, not by id, because references are relative to the path that a document is opened with.
    visited_paths: BTreeSet<AssetPath>,
}

impl ProjectUsage {
    /// Scans the project of `source`, and those that `outputs` lie in. References from `outputs` themselves are
    /// ignored, since the job rewrites them.
    pub fn scan_projects(source: &AssetPath, assets: Option<&Assets>, outputs: &[&AssetPath]) -> Self {
        let candidates = list_candidates(source, outputs);
        let documents: Vec<_> =
            candidates.into_par_iter().filter_map(|path| Some((classify_document(&path)?, path))).collect();
        let list_roots = |expected: DocumentOrigin| {
            documents.iter().filter(move |(origin, _)| *origin == expected).map(|(_, path)| (path.clone(), None))
        };
        let unsaved_references = assets.iter().flat_map(|assets| &assets.documents).flat_map(|(referrer, document)| {
            collect_paths(document.clone()).into_iter().map(move |path| (path, Some(referrer.clone())))
        });
        let native_roots = list_roots(DocumentOrigin::Native).chain([(source.clone(), None)]).chain(unsaved_references);
        let mut project = Self { visited_paths: outputs.iter().map(Disk::locate).collect(), ..Self::default() };
        project.add_reachable(native_roots.collect(), Usage::Native);
        project.add_reachable(list_roots(DocumentOrigin::Foreign).collect(), Usage::Foreign);
        project.add_reachable(list_roots(DocumentOrigin::Exported).collect(), Usage::Exported);
        project
    }

    pub fn get_entry(&self, id: &FileId) -> Option<&UsageEntry> {
        self.files.get(id)
    }

    /// Adds the files that are reachable from `roots`, which are paths with their referrers. Existing entries are not
    /// overwritten. This does not load documents, since one that is invalid must still protect its files.
    fn add_reachable(&mut self, roots: Vec<(AssetPath, Option<AssetPath>)>, usage: Usage) {
        let read_level = |level: Vec<(AssetPath, Option<AssetPath>)>| {
            let mut unread_files = Vec::new();
            for (path, referrer) in level {
                let Some(file) = find_containing_file(&path) else { continue };
                let Some(id) = FileId::from_path(&file) else { continue };
                self.files.entry(id).or_insert(UsageEntry { usage, referrer });
                if self.visited_paths.insert(Disk::locate(&file)) {
                    unread_files.push(file);
                }
            }
            unread_files
                .par_iter()
                .flat_map_iter(|file| read_references(file).into_iter().map(move |path| (path, Some(file.clone()))))
                .collect()
        };
        walk_breadth_first(roots, |(path, _)| path.clone(), read_level);
    }
}

/// Lists the files of the projects that contain `source` and `outputs`. Without a `project.ron`, lists a bounded number
/// of files from their directories.
fn list_candidates(source: &AssetPath, outputs: &[&AssetPath]) -> BTreeSet<AssetPath> {
    let source = find_containing_file(source).unwrap_or_else(|| source.clone());
    let targets = outputs.iter().filter_map(|path| dunce::canonicalize(path).ok()).map(AssetPath::new);
    let output_paths = outputs.iter().map(|&path| path.clone()).chain(targets).map(|path| (path, 1));
    let mut entry_limits = BTreeMap::new();
    for (path, undeclared_limit) in output_paths.chain([(source, MAX_UNDECLARED_ENTRIES)]) {
        let project_directory =
            path.directory().ancestors().find(|directory| directory.join(Pack::PROJECT_FILE).is_file());
        let limit = if project_directory.is_some() { usize::MAX } else { undeclared_limit };
        entry_limits.insert(AssetPath::new(project_directory.unwrap_or(path.directory())), limit);
    }
    entry_limits.into_iter().flat_map(|(directory, limit)| list_files(directory, limit)).collect()
}

/// Lists the files under `root`, breadth first. No further directory is opened once `entry_limit` entries were seen.
fn list_files(root: AssetPath, entry_limit: usize) -> Vec<AssetPath> {
    let (mut files, mut directories, mut entry_count) = (Vec::new(), VecDeque::from([root]), 0);
    while let Some(directory) = directories.pop_front().filter(|_| entry_count < entry_limit) {
        let paths = Disk.list(&directory).inspect_err(|error| log::debug!("cannot list {directory}: {error}"));
        for path in paths.unwrap_or_default() {
            entry_count += 1;
            if !path.is_dir() {
                files.push(path);
            } else if Disk::should_search(&path) {
                directories.push_back(path);
            }
        }
    }
    files
}
