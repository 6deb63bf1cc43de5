//! Writes a project as a ZIP archive, optionally appended to a runtime executable.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::contents::PackContents;
use crate::error::ExportError;
use crate::export::ExportWarning;
use crate::export::output::{OutputKind, OverwriteGuard, OverwritePolicy};
use crate::format::{
    Disk, Error, ErrorKind, Pack, Source, document_to_ron, is_native, project_to_ron, to_slash_path, write_atomically,
};
use crate::model::ops::unique_name::generate_name_candidates;
use crate::model::{AssetPath, Document, HasPaths};

/// The executable that is copied to make a standalone game.
#[derive(Clone, Debug)]
pub struct RuntimeExecutable {
    /// Path of the executable.
    pub file: AssetPath,
    /// Licence notices of its linked libraries.
    pub notices: String,
    /// Whether it was built with the `audio` feature.
    pub has_audio: bool,
    /// Whether it was built with the `editor` feature, which provides the window.
    pub has_window: bool,
}

/// Summary of a written pack.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PackReport {
    /// Number of entries in the archive.
    pub file_count: usize,
    /// Canonical paths of the packed files that are outside the project directory.
    pub external_files: Vec<AssetPath>,
    /// Warnings about content or features that the packed game does not have.
    pub warnings: Vec<ExportWarning>,
}

/// Packs the project at `project_file` into `output_path`. With `runtime`, the output is a standalone executable. The
/// output is reproducible: identical inputs give identical bytes.
///
/// # Errors
///
/// Returns an error if a file is missing or too large, a door has no valid destination, `overwrite_policy` rejects an
/// existing file, or writing fails.
pub fn write_pack(
    project_file: &AssetPath,
    output_path: &AssetPath,
    runtime: Option<&RuntimeExecutable>,
    overwrite_policy: OverwritePolicy,
) -> Result<PackReport, Error> {
    let PackContents { mut project, documents, files, mut warnings } =
        PackContents::collect_dependencies(&Disk, project_file)?;
    let sources: Vec<_> = documents.keys().chain(&files).collect();
    let canonicalize = |path: &AssetPath| dunce::canonicalize(path).map_or_else(|_| path.clone(), AssetPath::new);
    let inputs = sources.iter().copied().chain(runtime.map(|runtime| &runtime.file));
    let guard = OverwriteGuard::new(project_file, overwrite_policy).with_inputs(inputs);
    guard.authorize_write(output_path, OutputKind::Pack { project_name: project.name.clone() })?;
    let project_directory = canonicalize(&AssetPath::new(project_file.directory()));
    let external_files =
        sources.iter().copied().map(canonicalize).filter(|path| !path.starts_with(&project_directory)).collect();
    let has_music = |document: &Document| matches!(document, Document::Map(map) if map.music.is_some());
    let has_sound = project.audio_paths().next().is_some() || documents.values().any(has_music);
    if runtime.is_some_and(|runtime| has_sound && !runtime.has_audio) {
        warnings.push(ExportWarning::RuntimeWithoutAudio);
    }
    if runtime.is_some_and(|runtime| !runtime.has_window) {
        warnings.push(ExportWarning::RuntimeWithoutWindow);
    }

    let entry_names = assign_entry_names(project_file, &documents, &files);
    // Paths of unpacked files are reduced to the file name, so that local directory names do not leak.
    let mut remap_path =
        |path: &mut AssetPath| *path = entry_names.get(path).cloned().unwrap_or(AssetPath::new(path.name()));
    let mut entries = BTreeMap::new();
    project.visit_paths_mut(&mut remap_path);
    let name = AssetPath::new(Pack::PROJECT_FILE);
    entries.insert(name.clone(), project_to_ron(&name, &project)?.into_bytes());
    for (path, name) in &entry_names {
        let bytes = match documents.get(path).cloned() {
            Some(mut document) => {
                document.visit_paths_mut(&mut remap_path);
                document_to_ron(name, &document)?.into_bytes()
            }
            None => Disk.bytes(path)?,
        };
        if bytes.len() as u64 > Pack::MAX_ENTRY_BYTES {
            return Err(Error::new(
                path,
                ExportError::PackEntryTooLarge { size: bytes.len(), max: Pack::MAX_ENTRY_BYTES },
            ));
        }
        entries.insert(name.clone(), bytes);
    }
    entries.extend(runtime.map(|runtime| (AssetPath::new(Pack::NOTICES_FILE), runtime.notices.clone().into_bytes())));

    let prefix_bytes = runtime.map(|runtime| Disk.bytes(&runtime.file)).transpose()?.unwrap_or_default();
    write_atomically(output_path, |file| file.write_all(&build_archive(prefix_bytes, &entries)?))?;
    if runtime.is_some() {
        make_executable(output_path).map_err(|error| Error::new(output_path, ErrorKind::Write { source: error }))?;
    }
    Ok(PackReport { file_count: entries.len(), external_files, warnings })
}

/// Maps each file to its entry name: its project-relative path, or a path under `outside`.
fn assign_entry_names(
    project_file: &AssetPath,
    documents: &BTreeMap<AssetPath, Document>,
    files: &BTreeSet<AssetPath>,
) -> BTreeMap<AssetPath, AssetPath> {
    let mut used_names = BTreeSet::from([Pack::PROJECT_FILE, Pack::NOTICES_FILE].map(AssetPath::new));
    let mut paths: Vec<_> = documents.keys().chain(files).collect();
    // Native project files are named first, so that the names that saved games refer to stay stable.
    paths.sort_by_key(|path| !(path.starts_with(project_file.directory()) && is_native(path)));
    let assign_name = |path: &AssetPath| {
        let extension = match documents.get(path).filter(|_| !is_native(path)) {
            Some(Document::Map(_)) => ".map.ron",
            Some(Document::Tileset(_)) => ".tileset.ron",
            Some(Document::Character(_)) => ".character.ron",
            _ => "",
        };
        let file_name = path.name() + extension;
        let preferred_name =
            path.directory().strip_prefix(project_file.directory()).map(|directory| directory.join(&file_name));
        let fallback_names = generate_name_candidates("outside", '/')
            .map(|directory| AssetPath::new(format!("{directory}/{file_name}")));
        let entry_name = preferred_name
            .into_iter()
            .map(AssetPath::new)
            .chain(fallback_names)
            .find(|name| used_names.insert(name.clone()))?;
        Some((path.clone(), entry_name))
    };
    paths.into_iter().filter_map(assign_name).collect()
}

/// Appends a ZIP archive of `entries` to `prefix_bytes`. Offsets are relative to the start of the file, so any ZIP tool
/// can open a standalone game.
fn build_archive(prefix_bytes: Vec<u8>, entries: &BTreeMap<AssetPath, Vec<u8>>) -> io::Result<Vec<u8>> {
    let mut cursor = Cursor::new(prefix_bytes);
    cursor.set_position(cursor.get_ref().len() as u64);
    let mut zip = ZipWriter::new(cursor);
    for (name, bytes) in entries {
        zip.start_file(to_slash_path(name), SimpleFileOptions::DEFAULT)?;
        zip.write_all(bytes)?;
    }
    zip.set_comment(Pack::SIGNATURE)?;
    Ok(zip.finish()?.into_inner())
}

/// Adds the execute permission for every user class that has the read permission.
#[cfg(unix)]
fn make_executable(path: &AssetPath) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = path.metadata()?.permissions().mode();
    std::fs::set_permissions(path, PermissionsExt::from_mode(mode | (mode & 0o444) >> 2))
}

#[cfg(not(unix))]
fn make_executable(_path: &AssetPath) -> io::Result<()> {
    Ok(())
}
