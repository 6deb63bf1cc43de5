//! Checks for unreadable files and for tile references that their tilesets do not contain.

use std::collections::BTreeSet;

use crate::check::diagnostic::{Diagnostic, DiagnosticTarget};
use crate::check::kind::DiagnosticKind;
use crate::check::loader::LoadedProject;
use crate::check::map_context::{MapEntity, list_entities};
use crate::error::{Error, ErrorKind};
use crate::format::{Source, find_first_error, find_tile_ref_error};
use crate::model::{AssetPath, Cell, Document, Layer, LayerData, Map, Project, Shape, TileRef};

/// Returns a diagnostic if `dependency` failed to load: for `referrer` if it is missing, or for `dependency` itself if
/// it is malformed.
fn check_dependency(loaded: &LoadedProject, referrer: &AssetPath, dependency: &AssetPath) -> Option<Diagnostic> {
    let cause = loaded.errors.get(dependency)?.clone();
    if !matches!(*cause.error().kind, ErrorKind::Read { .. } | ErrorKind::Image(_)) {
        return Some(cause.into());
    }
    let path = referrer.make_relative(dependency).to_string();
    Some(Diagnostic::new(DiagnosticKind::MissingAsset { path, cause }, referrer))
}

pub fn check_document(loaded: &LoadedProject, path: &AssetPath, document: &Document) -> Vec<Diagnostic> {
    let files: BTreeSet<_> =
        document.dependencies().into_iter().chain(document.image_paths().into_iter().cloned()).collect();
    let mut diagnostics = Vec::new();
    for file in &files {
        diagnostics.extend(check_dependency(loaded, path, file).map(|diagnostic| match document {
            Document::Map(map) if diagnostic.file == *path => locate_first_reference(diagnostic, map, file),
            _ => diagnostic,
        }));
    }
    match document {
        Document::Map(map) => diagnostics.extend(check_missing_tiles(loaded, path, map)),
        _ => {
            if let Some(error) = find_first_error(path, document, &loaded.assets) {
                let kind = DiagnosticKind::MissingAsset { path: path.name(), cause: error.into() };
                diagnostics.push(Diagnostic::new(kind, path));
            }
        }
    }
    diagnostics
}

fn locate_first_reference(diagnostic: Diagnostic, map: &Map, file: &AssetPath) -> Diagnostic {
    let references_file = |entity: &MapEntity<'_>| match entity.target {
        DiagnosticTarget::Character(index) => map.characters[index].sheet == *file,
        _ => entity
            .object
            .is_some_and(|object| matches!(&object.shape, Shape::Tile(tile_ref) if tile_ref.tileset == *file)),
    };
    let find_in_layer = |(index, layer): (usize, &Layer)| match &layer.data {
        LayerData::Image(image_layer) => (image_layer.image == *file).then_some((DiagnosticTarget::Layer(index), None)),
        _ => {
            let uses_tileset = |cell| map.tile_table.get(cell).is_some_and(|tile_ref| tile_ref.tileset == *file);
            layer
                .cells()?
                .iter_non_empty()
                .find(|&(_, cell)| uses_tileset(cell))
                .map(|(position, _)| (DiagnosticTarget::Layer(index), Some(position)))
        }
    };
    let entity_location = list_entities(map)
        .find(references_file)
        .map(|entity_location| (entity_location.target, Some(entity_location.position.cell)));
    let (target, cell) = entity_location
        .or_else(|| map.layers.iter().enumerate().find_map(find_in_layer))
        .unwrap_or((DiagnosticTarget::File, None));
    diagnostic.with_location(target, cell)
}

/// Reports each tile reference that has no image, at its first cell, and each tile object that has no image.
fn check_missing_tiles(loaded: &LoadedProject, path: &AssetPath, map: &Map) -> Vec<Diagnostic> {
    let check_tile_ref = |tile_ref: &TileRef| {
        let cause = Error::new(&tile_ref.tileset, find_tile_ref_error(tile_ref, &loaded.assets)?).into();
        Some(Diagnostic::new(DiagnosticKind::MissingAsset { path: tile_ref.tileset.name(), cause }, path))
    };
    let (mut missing, mut diagnostics): (Vec<_>, _) =
        (map.tile_table.tile_refs().iter().map(check_tile_ref).collect(), Vec::new());
    for (index, layer) in map.layers.iter().enumerate() {
        let Some(cells) = layer.cells().filter(|_| missing.iter().any(Option::is_some)) else { continue };
        let take_diagnostic = |(position, cell): (_, Cell)| {
            Some(missing.get_mut(cell.index())?.take()?.with_location(DiagnosticTarget::Layer(index), position))
        };
        diagnostics.extend(cells.iter_non_empty().filter_map(take_diagnostic));
    }
    diagnostics.extend(list_entities(map).filter_map(|entity| match &entity.object?.shape {
        Shape::Tile(tile_ref) => Some(check_tile_ref(tile_ref)?.with_location(entity.target, entity.position.cell)),
        _ => None,
    }));
    diagnostics
}

/// Reports the missing files that `project` references, excluding its start map.
pub fn check_project_files(
    loaded: &LoadedProject,
    source: &dyn Source,
    path: &AssetPath,
    project: &Project,
) -> Vec<Diagnostic> {
    let sheet_diagnostics =
        project.party.iter().chain(&project.new_map.tilesets).filter_map(|file| check_dependency(loaded, path, file));
    let images = project.screens().into_iter().filter_map(|screen| screen.picture.as_ref());
    let audio_and_font = project.audio_paths().chain(&project.font.file);
    sheet_diagnostics
        .chain(images.filter_map(|image| check_image_exists(source, path, image)))
        .chain(audio_and_font.filter_map(|file| check_file_exists(source, path, file)))
        .collect()
}

fn check_image_exists(source: &dyn Source, referrer: &AssetPath, image: &AssetPath) -> Option<Diagnostic> {
    let cause = source.bytes(image).err()?.into();
    let path = referrer.make_relative(image).to_string();
    Some(Diagnostic::new(DiagnosticKind::MissingAsset { path, cause }, referrer))
}

/// Returns a diagnostic for `referrer` if the audio or font `file` cannot be read.
pub fn check_file_exists(source: &dyn Source, referrer: &AssetPath, file: &AssetPath) -> Option<Diagnostic> {
    let cause = source.bytes(file).err()?.into();
    let path = referrer.make_relative(file).to_string();
    Some(Diagnostic::new(DiagnosticKind::MissingFile { path, cause }, referrer))
}
