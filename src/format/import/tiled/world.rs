//! Imports Tiled `.world` files, which list maps and their positions.

use std::sync::Arc;

use serde::Deserialize;

use super::map::{CORNER_PROPERTY, read_tiled_file};
use crate::error::{Error, ErrorKind, ImportError, ImportLocation, Location};
use crate::format::import::context::ImportContext;
use crate::format::import::json::parse_lenient_json;
use crate::format::import::warning::ImportWarningKind;
use crate::format::source::Source;
use crate::format::world_position::WorldPosition;
use crate::geometry::FinePoint;
use crate::model::{AssetPath, Document, Value};

#[derive(Default, Deserialize)]
#[serde(default)]
struct World {
    maps: Vec<MapEntry>,
    patterns: Vec<MapPattern>,
    properties: Vec<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MapEntry {
    file_name: AssetPath,
    #[serde(default)]
    x: f64,
    #[serde(default)]
    y: f64,
}

/// Selects maps in the world's directory by file name. Two capture groups give the position.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MapPattern {
    regexp: String,
    multiplier_x: Option<f64>,
    multiplier_y: Option<f64>,
    #[serde(default)]
    offset_x: f64,
    #[serde(default)]
    offset_y: f64,
}

impl MapPattern {
    fn find_maps(&self, source: &dyn Source, world: &AssetPath) -> Result<Vec<MapEntry>, ErrorKind> {
        let regex = regex_lite::Regex::new(&self.regexp)
            .map_err(|error| ImportError::InvalidRegex { reason: error.to_string() })?;
        let match_file = |file: &AssetPath| {
            let name = file.name();
            let captures = regex.captures(&name)?;
            let parse_group = |group| captures.get(group)?.as_str().parse::<i32>().ok().map(f64::from);
            let x = parse_group(1)? * self.multiplier_x.unwrap_or(1.0) + self.offset_x;
            let y = parse_group(2)? * self.multiplier_y.unwrap_or(1.0) + self.offset_y;
            Some(MapEntry { file_name: AssetPath::new(&name), x, y })
        };
        Ok(source
            .list(world.directory())
            .map_err(|source| ErrorKind::Read { source })?
            .iter()
            .filter_map(match_file)
            .collect())
    }
}

/// Imports every map of the world at `path`. A map that fails is recorded as an error, and the others still load.
pub fn read_world(context: &mut ImportContext<'_>, path: &AssetPath, text: &str) -> Result<(), Error> {
    let World { mut maps, patterns, properties } = parse_lenient_json(path, text, |text| serde_json::from_str(text))?;
    for pattern in &patterns {
        let location = || Location::from_context(ImportLocation::WorldPattern { regex: (&pattern.regexp).into() });
        maps.extend(
            pattern.find_maps(context.source, path).map_err(|error| Error::with_location(path, location(), error))?,
        );
    }
    if maps.is_empty() {
        return Err(Error::new(path, ImportError::EmptyWorld));
    }
    if !properties.is_empty() {
        context.add_warnings(path, [ImportWarningKind::WorldProperties]);
    }
    for MapEntry { file_name, x, y } in maps {
        let file = path.resolve(file_name);
        if !context.loaded.assets.documents.contains_key(&file)
            && let Err(error) = context.source.text(&file).and_then(|text| read_tiled_file(context, &file, &text))
        {
            context.loaded.errors.push(error.with_referrer(path, Location::from_context(ImportLocation::WorldMaps)));
        }
        if let Some(Document::Map(map)) = context.loaded.assets.documents.get_mut(&file) {
            let corner = if let Some(&Value::Point(position)) = map.fields.0.get(CORNER_PROPERTY) {
                position
            } else {
                FinePoint::zero()
            };
            let position = FinePoint::new(x, y) + corner.to_vector();
            let result = WorldPosition { world: path.stem(), position, depth: 0 }.apply_to(Arc::make_mut(map));
            result.map_err(|error| {
                Error::with_location(
                    path,
                    Location::from_context(ImportLocation::WorldMap { name: file.name().into() }),
                    error,
                )
            })?;
        }
    }
    Ok(())
}
