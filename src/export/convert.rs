//! Converts maps and tilesets between the native and Tiled formats.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::input_map::get_input_map;
use super::output::{ExportReport, OutputBatch, OutputKind, OverwriteGuard, OverwritePolicy};
use super::tiled::{TiledSyntax, TiledWriter};
use crate::error::ExportError;
use crate::export::ExportWarning;
use crate::format::{
    Error, FileKind, FileNameAllocator, SavePlan, document_to_ron, merge_comments, sanitize_file_name,
};
use crate::model::{AssetPath, Assets, Document, HasPaths};

/// An editable file format for maps and tilesets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DocumentFormat {
    /// mapchip's native RON format.
    Ron,
    /// Tiled's XML.
    Tmx,
    /// Tiled's JSON.
    Tmj,
}

impl DocumentFormat {
    /// Returns the format that the extension of `path` selects, or `None` if the extension is unknown.
    pub fn from_path(path: &AssetPath) -> Option<Self> {
        let extensions_by_format: [(&[&str], _); 3] =
            [(&["ron"], Self::Ron), (&["tmx", "tsx"], Self::Tmx), (&["tmj", "tsj", "json"], Self::Tmj)];
        extensions_by_format
            .into_iter()
            .find(|(extensions, _)| extensions.iter().any(|extension| path.has_extension(extension)))
            .map(|(_, format)| format)
    }

    /// Returns the extension of a map file in this format, without the leading dot.
    pub fn map_extension(self) -> &'static str {
        match self {
            Self::Ron => "map.ron",
            Self::Tmx => "tmx",
            Self::Tmj => "tmj",
        }
    }
}

/// Converts the map or tileset at `source_path` to `output_path`, whose extension selects the format. Required tilesets
/// are written to the same directory.
///
/// # Errors
///
/// Returns an error in the same cases as [`convert_maps`].
pub fn convert_document(
    assets: &Assets,
    source_path: &AssetPath,
    output_path: &AssetPath,
    overwrite_policy: OverwritePolicy,
) -> Result<ExportReport, Error> {
    convert_maps(assets, &[(source_path.clone(), output_path.clone())], output_path.directory(), overwrite_policy)
}

/// Pairs each of `maps` with a unique output path under `output_directory`, preserving file stems and subdirectories.
/// The result is the input of [`convert_maps`].
pub fn plan_output_paths(
    output_directory: &Path,
    maps: &[AssetPath],
    format: DocumentFormat,
) -> Vec<(AssetPath, AssetPath)> {
    let is_common_ancestor = |base_directory: &&Path| maps.iter().all(|map| map.starts_with(base_directory));
    let base_directory =
        maps.first().and_then(|first| first.directory().ancestors().find(is_common_ancestor)).unwrap_or(Path::new(""));
    let mut names: BTreeMap<PathBuf, FileNameAllocator> = BTreeMap::new();
    let plan_path = |map: &AssetPath| {
        let relative_directory = map.directory().strip_prefix(base_directory).unwrap_or(Path::new(""));
        let sanitize_component = |component: &std::ffi::OsStr| {
            sanitize_file_name(component.to_string_lossy().trim_end_matches(".ldtk"), "maps")
        };
        let subdirectory: PathBuf = relative_directory.iter().map(sanitize_component).collect();
        let name = names.entry(subdirectory.clone()).or_default().allocate_name(&map.stem(), "map");
        (
            map.clone(),
            AssetPath::new(output_directory.join(subdirectory).join(format!("{name}.{}", format.map_extension()))),
        )
    };
    maps.iter().map(plan_path).collect()
}

/// Converts each (source, output) pair of `conversions` to the format of the first output. Links between the documents
/// are preserved, and their shared tilesets are written to `output_directory`.
///
/// # Errors
///
/// Returns an error if an extension does not match its document, a document cannot be exported, `overwrite_policy`
/// rejects an existing file, or writing fails.
pub fn convert_maps(
    assets: &Assets,
    conversions: &[(AssetPath, AssetPath)],
    output_directory: &Path,
    overwrite_policy: OverwritePolicy,
) -> Result<ExportReport, Error> {
    let mut output = OutputBatch::default();
    for (source_path, output_path) in conversions {
        validate_output_name(assets, source_path, output_path)?;
    }
    let output_paths: BTreeMap<_, _> = conversions.iter().cloned().collect();
    match conversions.first().and_then(|(_, output_path)| DocumentFormat::from_path(output_path)) {
        Some(DocumentFormat::Tmx) => add_tiled_files(
            TiledWriter::new(assets, output_directory, TiledSyntax::Xml, &mut output),
            assets,
            &output_paths,
        )?,
        Some(DocumentFormat::Tmj) => add_tiled_files(
            TiledWriter::new(assets, output_directory, TiledSyntax::Json, &mut output),
            assets,
            &output_paths,
        )?,
        _ => {
            let plan = SavePlan::from_moves(assets, output_paths, output_directory)?;
            for fork in &plan.forked_tilesets {
                output.add_warning(ExportWarning::ForkedTileset(fork.clone()));
            }
            for (path, document) in plan.build_documents(assets) {
                // An existing tileset file has equivalent contents, though its line endings may differ.
                if !path.exists() || conversions.iter().any(|(_, output_path)| *output_path == path) {
                    let source = conversions
                        .iter()
                        .find(|(_, output_path)| *output_path == path)
                        .map_or(&path, |(source_path, _)| source_path);
                    let text = merge_comments(source, &path, document_to_ron(&path, &document)?);
                    output.add_file(&path, text.into_bytes())?;
                }
            }
        }
    }
    let Some((first_source, _)) = conversions.first() else { return Ok(ExportReport::default()) };
    let sources: BTreeMap<_, _> =
        conversions.iter().map(|(source_path, output_path)| (output_path, source_path)).collect();
    let guard = OverwriteGuard::new(first_source, overwrite_policy).with_assets(assets);
    output.write_files(&guard, |path| get_output_kind(assets, path, sources.get(path).copied()))
}

/// Returns the kind of output that a conversion writes to `path`. `source` is `None` for an auxiliary file.
fn get_output_kind(assets: &Assets, path: &AssetPath, source: Option<&AssetPath>) -> OutputKind {
    match source.and_then(|source| Some((source, assets.map(source)?))) {
        _ if DocumentFormat::from_path(path) == Some(DocumentFormat::Ron) => OutputKind::NativeDocument,
        _ if DocumentFormat::from_path(path).is_none() => OutputKind::TiledImage,
        Some((source, map)) => OutputKind::TiledMap { source: source.clone(), size: map.size },
        None => OutputKind::TiledTileset { source: source.cloned() },
    }
}

fn validate_output_name(assets: &Assets, source_path: &AssetPath, output_path: &AssetPath) -> Result<(), Error> {
    let (kind, extensions) = match assets.documents.get(source_path) {
        Some(Document::Tileset(_)) => (FileKind::Tileset, vec![".tileset.ron", ".tsx", ".tsj"]),
        Some(Document::Character(_)) => (FileKind::Character, vec![".character.ron"]),
        _ => (get_input_map(assets, source_path).map(|_| FileKind::Map)?, vec![".map.ron", ".tmx", ".tmj", ".json"]),
    };
    if DocumentFormat::from_path(output_path).is_none() || FileKind::from_path(output_path) != Some(kind) {
        return Err(Error::new(output_path, ExportError::UnsupportedExtension { extensions }));
    }
    Ok(())
}

fn add_tiled_files(
    mut writer: TiledWriter<'_>,
    assets: &Assets,
    conversions: &BTreeMap<AssetPath, AssetPath>,
) -> Result<(), Error> {
    for (source_path, output_path) in conversions {
        let Some(map) = assets.map(source_path) else {
            writer.add_tileset(source_path, output_path)?;
            continue;
        };
        let mut map = map.clone();
        if conversions.len() > 1 {
            let remap_path = &mut |path: &mut AssetPath| *path = conversions.get(path).unwrap_or(path).clone();
            std::sync::Arc::make_mut(&mut map).visit_paths_mut(remap_path);
        }
        writer.add_map(&map, output_path)?;
    }
    Ok(())
}
