//! The project directory: its settings and its file list.

use std::collections::BTreeSet;
use std::path::Path;

use crate::format::{Disk, Error, FileKind, is_native, load_project};
use crate::model::{AssetPath, Project};

/// Bounds the scan, in case a large directory such as the home directory is opened by mistake.
const MAX_SCAN_ENTRIES: usize = 50_000;
const MAX_SCAN_DEPTH: usize = 8;

#[derive(Clone, Debug)]
pub struct ProjectDirectory {
    /// The path of `project.ron`, which may not exist.
    pub project_file: AssetPath,
    pub project: Project,
    /// The project's maps, tilesets and character sheets.
    pub files: BTreeSet<(FileKind, AssetPath)>,
}

impl ProjectDirectory {
    /// Scans the project that contains `path`, and also returns any error from loading its settings. If no ancestor has
    /// a `project.ron`, the file's own directory is the project.
    pub fn from_path(path: &AssetPath) -> (Self, Option<Error>) {
        let project_file_in = |directory: &Path| AssetPath::new(directory.join("project.ron"));
        let existing_file = if path.is_dir() {
            [project_file_in(path), project_file_in(&path.join("maps"))].into_iter().find(|file| file.is_file())
        } else {
            path.ancestors().skip(1).map(project_file_in).find(|file| file.is_file())
        };
        let depth = if existing_file.is_some() || path.is_dir() { MAX_SCAN_DEPTH } else { 1 };
        let load_result = existing_file.as_ref().map(|file| load_project(&Disk, file)).transpose();
        let file =
            existing_file.unwrap_or_else(|| project_file_in(if path.is_dir() { path } else { path.directory() }));
        let walker = walkdir::WalkDir::new(file.directory()).max_depth(depth).into_iter();
        let is_included = |entry: &walkdir::DirEntry| match entry.file_type().is_dir() {
            true => entry.depth() == 0 || Disk::should_search(entry.path()),
            false => !entry.file_name().as_encoded_bytes().starts_with(b"."),
        };
        let entries = walker.filter_entry(is_included);
        let files = entries
            .take(MAX_SCAN_ENTRIES)
            .flatten()
            .filter_map(|entry| classify_file(AssetPath::new(entry.path())))
            .collect();
        match load_result {
            Ok(project) => (Self { project_file: file, project: project.unwrap_or_default(), files }, None),
            Err(error) => (Self { project_file: file, project: Project::default(), files }, Some(error)),
        }
    }

    pub fn root(&self) -> &Path {
        self.project_file.directory()
    }

    /// Updates the file list after `path` was written, created or deleted.
    pub fn refresh_entry(&mut self, path: &AssetPath) {
        self.files.retain(|(_, existing)| existing != path);
        if path.starts_with(self.root()) && path.is_file() {
            self.files.extend(classify_file(path.clone()));
        }
    }

    pub fn files_of_kind(&self, kind: FileKind) -> impl Iterator<Item = &AssetPath> {
        self.files.iter().filter(move |(file_kind, _)| *file_kind == kind).map(|(_, path)| path)
    }

    /// Returns the map to activate when the project is opened.
    pub fn initial_map(&self) -> Option<&AssetPath> {
        self.project.start.as_ref().or_else(|| self.files_of_kind(FileKind::Map).min_by_key(|path| !is_native(path)))
    }
}

fn classify_file(path: AssetPath) -> Option<(FileKind, AssetPath)> {
    // A game's directory contains many RON and JSON files that are not maps.
    let is_ambiguous = |kind| {
        kind == FileKind::Map && (path.has_extension("json") || is_native(&path) && !path.has_extension("map.ron"))
    };
    let kind = FileKind::from_path(&path).filter(|&kind| !matches!(kind, FileKind::Image) && !is_ambiguous(kind))?;
    Some((kind, path))
}
