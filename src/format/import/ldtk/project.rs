//! Imports an LDtk project: its worlds, levels and shared tilesets.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::fields::FieldContext;
use super::level::{LevelReader, get_level_location};
use super::schema::{Definitions, Level, NamedDefinition, Project, World};
use super::tilesets::TilesetRegistry;
use crate::error::{Error, ImportError, ImportLocation, Location};
use crate::format::fs::file_names::{FileNameAllocator, sanitize_file_name};
use crate::format::import::context::ImportContext;
use crate::format::import::embedded::import_embedded_document;
use crate::format::import::json::parse_lenient_json;
use crate::format::import::warning::ImportWarningKind;
use crate::format::world_position::WorldPosition;
use crate::geometry::FinePoint;
use crate::model::{AssetPath, Document};

fn parse_json<T: DeserializeOwned>(path: &AssetPath, text: &str) -> Result<T, Error> {
    parse_lenient_json(path, text, |text| serde_json::from_str(text))
}

/// Imports the external level file at `path` as a level of its project.
pub fn import_external_level(context: &mut ImportContext<'_>, path: &AssetPath) -> Result<(), Error> {
    let NamedDefinition { identifier } = parse_json(path, &context.source.text(path)?)?;
    // LDtk stores external levels in a directory named after the project.
    let project = AssetPath::new(path.directory().with_added_extension("ldtk"));
    let level = AssetPath::new(project.join(format!("{}.ldtkl", sanitize_file_name(&identifier, "level"))));
    import_embedded_document(context, &project, &level, import_project)
        .map_err(|error| error.with_referrer(path, Location::default()))
}

/// Imports every level of the project at `path`. A level that fails is recorded as an error, and the others still load.
pub fn import_project(context: &mut ImportContext<'_>, path: &AssetPath) -> Result<(), Error> {
    let Project { defs, default_grid_size, world_layout, levels, mut worlds } =
        parse_json(path, &context.source.text(path)?)?;
    worlds.insert(0, World { identifier: path.stem(), world_layout, levels });
    let mut tilesets = TilesetRegistry::new(path, &defs.tilesets).map_err(|error| {
        Error::with_location(path, Location::from_context(ImportLocation::TilesetDefinitions), error)
    })?;
    let mut names = FileNameAllocator::default();
    let mut allocate_level_path =
        |level: &Level| path.join(format!("{}.ldtkl", names.allocate_name(&level.identifier, "level")));
    let level_entries: Vec<_> =
        worlds.iter().flat_map(|world| world.levels.iter().zip(compute_world_positions(world))).collect();
    let level_entries: Vec<_> = level_entries
        .into_iter()
        .map(|(level, world_position)| (level, world_position, AssetPath::new(allocate_level_path(level))))
        .collect();
    if level_entries.is_empty() {
        return Err(Error::new(path, ImportError::EmptyProject));
    }
    let levels: BTreeMap<_, _> =
        level_entries.iter().map(|(level, _, path)| (level.iid.clone(), path.clone())).collect();
    let mut used_tilesets = BTreeSet::new();
    for (level, world_position, level_path) in level_entries {
        let grid_size = default_grid_size.unwrap_or(16);
        let field_context =
            FieldContext { project: path, tilesets: &defs.tilesets, levels: &levels, level_iid: &level.iid, grid_size };
        let mut reader =
            LevelReader { definitions: &defs.layers, tilesets: &mut tilesets, field_context, warnings: Vec::new() };
        let map = match level.external_rel_path.as_ref().filter(|_| level.layer_instances.is_none()) {
            None => reader.read_level(path, level),
            Some(external) => {
                let file = path.resolve(external);
                let location = get_level_location(level);
                let text = context.source.text(&file).map_err(|error| error.with_referrer(path, location));
                let level = text.and_then(|text| parse_json::<Level>(&file, &text));
                level.and_then(|level| reader.read_level(&file, &level))
            }
        };
        match map {
            Err(error) => context.loaded.errors.push(error),
            Ok(mut map) => {
                context.add_warnings(&level_path, reader.warnings);
                world_position
                    .apply_to(&mut map)
                    .map_err(|error| Error::with_location(path, get_level_location(level), error))?;
                used_tilesets.extend(map.tilesets.values().cloned());
                context.loaded.assets.documents.insert(level_path.clone(), Document::Map(Arc::new(map)));
                context.loaded.maps.push(level_path);
            }
        }
    }
    for (file, tileset) in tilesets.into_tilesets() {
        if used_tilesets.contains(&file) {
            context.loaded.assets.documents.insert(file, Document::Tileset(Arc::new(tileset)));
        } else if tileset.sheet.is_some() {
            context.add_warnings(path, [ImportWarningKind::UnusedTileset { name: file.stem().into() }]);
        }
    }
    context.add_warnings(path, list_unsupported_features(&defs));
    Ok(())
}

/// Returns the position of each level of `world`. In a linear layout, levels have no coordinates and are adjacent in
/// order.
fn compute_world_positions(world: &World) -> impl Iterator<Item = WorldPosition> {
    world.levels.iter().scan(FinePoint::zero(), |next_position, level| {
        let position = match world.world_layout.as_deref() {
            Some("LinearHorizontal") => {
                std::mem::replace(next_position, FinePoint::new(next_position.x + f64::from(level.px_wid), 0.0))
            }
            Some("LinearVertical") => {
                std::mem::replace(next_position, FinePoint::new(0.0, next_position.y + f64::from(level.px_hei)))
            }
            _ => FinePoint::new(level.world_x.into(), level.world_y.into()),
        };
        Some(WorldPosition { world: world.identifier.clone(), position, depth: level.world_depth })
    })
}

fn list_unsupported_features(defs: &Definitions) -> Vec<ImportWarningKind> {
    let auto_layers = defs.layers.iter().filter(|layer| !layer.auto_rule_groups.is_empty());
    let scaled_layers = defs.layers.iter().filter(|layer| layer.parallax_scaling && layer.parallax_factor_x != 0.0);
    let imageless_tilesets = defs.tilesets.iter().filter(|tileset| tileset.rel_path.is_none());
    let warnings = [
        collect_names(auto_layers.map(|layer| &layer.identifier))
            .map(|layers| ImportWarningKind::AutoLayerRules { layers }),
        collect_names(scaled_layers.map(|layer| &layer.identifier))
            .map(|layers| ImportWarningKind::ParallaxScaling { layers }),
        collect_names(imageless_tilesets.map(|tileset| &tileset.identifier))
            .map(|tilesets| ImportWarningKind::TilesetsWithoutImage { tilesets }),
        collect_names(defs.entities.iter().map(|definition| &definition.identifier))
            .map(|entities| ImportWarningKind::EntityDefinitions { entities }),
        collect_names(defs.enums.iter().map(|definition| &definition.identifier))
            .map(|enums| ImportWarningKind::EnumDefinitions { enums }),
    ];
    warnings.into_iter().flatten().collect()
}

/// Collects `names`, or returns `None` if there are none.
fn collect_names<'a>(names: impl Iterator<Item = &'a String>) -> Option<Vec<String>> {
    Some(names.cloned().collect::<Vec<_>>()).filter(|names| !names.is_empty())
}
