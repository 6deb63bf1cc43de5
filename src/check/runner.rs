//! The entry point, which runs all checks and sorts their diagnostics.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::diagnostic::Diagnostic;
use super::kind::DiagnosticKind;
use super::loader::LoadedProject;
use super::map_context::MapContext;
use super::rules::actions::check_actions;
use super::rules::links::LinkTargets;
use super::rules::placement::check_characters;
use super::rules::settings::check_settings;
use super::rules::switches::SwitchUsage;
use super::rules::{assets, ground_gaps, links, occlusion, reachability};
use crate::format::{FileKind, Source};
use crate::model::{AssetPath, Assets, Document, Project};

/// Checks `files` and the tilesets and sheets that they depend on. Returns diagnostics sorted by severity, then by
/// file.
///
/// Entries of `cached` take precedence over files; the rest is read from `source`. Maps reached through doors are
/// loaded, but their diagnostics are not reported. `project` is the path and contents of the project file: it supplies
/// the start map, and is itself checked only if `files` contains it.
pub fn check(
    source: &dyn Source,
    cached: &Assets,
    project: Option<(&AssetPath, &Project)>,
    files: &[AssetPath],
) -> Vec<Diagnostic> {
    let settings = project.map(|(_, project)| project);
    let (start, party) =
        (settings.and_then(|settings| settings.start.as_ref()), settings.map_or(&[][..], |settings| &settings.party));
    let project = project.filter(|(path, _)| files.contains(path));
    let project_dependencies =
        project.into_iter().flat_map(|(_, project)| project.party.iter().chain(&project.new_map.tilesets));
    let is_document = |path: &&AssetPath| !matches!(FileKind::from_path(path), Some(FileKind::Project));
    let requested = files.iter().filter(is_document).chain(project_dependencies.clone()).chain(start).chain(party);
    let loaded = LoadedProject::load(source, cached, requested.cloned());
    let assets = &loaded.assets;

    let mut scope: BTreeSet<_> = files.iter().chain(project_dependencies).chain(&loaded.imported).cloned().collect();
    let dependencies: Vec<_> =
        scope.iter().filter_map(|path| assets.documents.get(path)).flat_map(Document::dependencies).collect();
    scope.extend(dependencies);
    let documents: Vec<_> = scope.iter().filter_map(|path| assets.documents.get_key_value(path)).collect();
    let mut diagnostics: Vec<_> =
        files.iter().filter_map(|path| loaded.errors.get(path).cloned()).map(Diagnostic::from).collect();
    diagnostics.par_extend(
        documents.par_iter().flat_map_iter(|(path, document)| assets::check_document(&loaded, path, document)),
    );
    // Reachability and rendering checks are unreliable for a map with missing assets, so they are skipped.
    let invalid_paths: BTreeSet<_> = diagnostics.iter().map(|diagnostic| diagnostic.file.clone()).collect();
    let has_valid_assets = |(path, document): &&(&AssetPath, &Document)| {
        !invalid_paths.contains(*path)
            && !document.dependencies().iter().any(|dependency| invalid_paths.contains(dependency))
    };
    let valid_paths: BTreeSet<_> = documents.iter().filter(has_valid_assets).map(|&(path, _)| path).collect();
    let is_valid = |path: &AssetPath| valid_paths.contains(path);

    let contexts = build_map_contexts(assets);
    let (reachable_sets, reachability_diagnostics) = reachability::analyze_reachability(&contexts, start);
    diagnostics.extend(reachability_diagnostics.into_iter().filter(|diagnostic| is_valid(&diagnostic.file)));
    let (link_targets, switch_usage) = (LinkTargets::new(&loaded, source, &contexts), SwitchUsage::new(&contexts));
    // A map that failed to load may set any switch.
    let has_all_maps = loaded.errors.keys().all(|path| FileKind::from_path(path) != Some(FileKind::Map));
    let maps_in_scope = contexts.par_iter().zip(&reachable_sets).filter(|(context, _)| scope.contains(&context.path));
    diagnostics.par_extend(maps_in_scope.flat_map_iter(|(context, reachable)| {
        let visual_diagnostics = is_valid(&context.path).then(|| {
            [
                ground_gaps::check_ground_gaps(context, reachable),
                occlusion::check_head_occlusion(context, reachable, assets, party),
            ]
        });
        let switch_diagnostics = if has_all_maps { switch_usage.check_map(context) } else { Vec::new() };
        let other_diagnostics = [
            links::check_links(&link_targets, context),
            check_characters(context),
            check_actions(context, &switch_usage),
            switch_diagnostics,
        ];
        visual_diagnostics.into_iter().flatten().chain(other_diagnostics).flatten()
    }));
    diagnostics.extend(check_music_files(source, contexts.iter().filter(|context| scope.contains(&context.path))));
    if let Some((path, project)) = project {
        diagnostics.extend(assets::check_project_files(&loaded, source, path, project));
        diagnostics.extend(check_settings(path, project));
        let has_player = |start: &AssetPath| {
            contexts.iter().any(|context| context.path == *start && reachability::find_player(context).is_some())
        };
        if let Some(start) = start.filter(|start| !has_player(start)) {
            let kind = DiagnosticKind::InvalidStartMap { path: path.make_relative(start).to_string() };
            diagnostics.push(Diagnostic::new(kind, path));
        }
    }
    let sort_key = |diagnostic: &Diagnostic| {
        (
            !diagnostic.is_error,
            diagnostic.file.clone(),
            diagnostic.kind.metadata().sort_order,
            diagnostic.target,
            diagnostic.cell.map(|cell| (cell.y, cell.x)),
            diagnostic.kind.format_report_fields(),
        )
    };
    diagnostics.sort_by_cached_key(sort_key);
    diagnostics.dedup();
    diagnostics
}

/// Builds a context for every map in `assets`. Each thread reuses its tile sprites across the maps of its chunk.
fn build_map_contexts(assets: &Assets) -> Vec<MapContext> {
    let mut maps: Vec<_> = assets.documents.keys().filter_map(|path| Some((path, assets.map(path)?))).collect();
    maps.sort_by_key(|(_, map)| map.tile.to_tuple());
    // Building a scene scans all documents passed to it, so maps are excluded.
    let sheets = assets.documents.iter().filter(|(_, document)| !matches!(document, Document::Map(_)));
    let documents = sheets.map(|(path, document)| (path.clone(), document.clone())).collect();
    let sheet_assets = Assets { documents, images: assets.images.clone() };
    let chunks = maps.par_chunks(maps.len().div_ceil(rayon::current_num_threads()).max(1));
    let build_chunk = |chunk: &[_]| {
        let mut contexts = Vec::new();
        for &(path, map) in chunk {
            contexts.push(MapContext::new(path, map, &sheet_assets, contexts.last()));
        }
        contexts
    };
    chunks.flat_map_iter(build_chunk).collect()
}

fn check_music_files<'a>(source: &dyn Source, contexts: impl Iterator<Item = &'a MapContext>) -> Vec<Diagnostic> {
    let mut exists_by_path = BTreeMap::new();
    let check_music = |context: &'a MapContext| {
        let music = context.map.music.as_ref()?;
        let exists = *exists_by_path.entry(music).or_insert_with(|| source.read(music).is_ok());
        (!exists).then(|| assets::check_file_exists(source, &context.path, music))?
    };
    contexts.filter_map(check_music).collect()
}
