//! Serialization of `NAME.tileset.ron` and `NAME.character.ron`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::serialization::{
    FORMAT_VERSION, implicit_some, parse_ron, relativize_paths, resolve_paths, serialize_file, serialize_inline,
};
use crate::bitmap::Color;
use crate::error::{Context, Error, FormatError, Location};
use crate::geometry::PixelOffset;
use crate::model::serde_helpers::{deserialize_distance, deserialize_offset, deserialize_unique_keys, is_default};
use crate::model::{AssetPath, CharacterSheet, Diagonal, Facing, Fields, Grid, Sheet, Tile, TileId, Tileset};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Tileset", deny_unknown_fields)]
struct TilesetFile {
    version: u64,
    #[serde(default, with = "implicit_some", skip_serializing_if = "is_default")]
    image: Option<AssetPath>,
    #[serde(default, with = "implicit_some", skip_serializing_if = "is_default")]
    grid: Option<Grid>,
    #[serde(default, skip_serializing_if = "is_default")]
    color_key: Option<Color>,
    #[serde(default, deserialize_with = "deserialize_offset", skip_serializing_if = "is_default")]
    offset: PixelOffset,
    #[serde(default, skip_serializing_if = "is_default")]
    fields: Fields,
    #[serde(default, deserialize_with = "deserialize_unique_keys", skip_serializing_if = "is_default")]
    tiles: BTreeMap<TileId, Tile>,
}

pub fn read_tileset(path: &AssetPath, text: &str) -> Result<Tileset, Error> {
    let TilesetFile { version: _, image, grid, color_key, offset, fields, mut tiles } =
        parse_ron(path, "Tileset", text)?;
    let sheet = match (image, grid) {
        (Some(image), Some(grid)) => Some(Sheet { image, grid }),
        (None, None) => None,
        (Some(_), None) => {
            return Err(Error::with_location(
                path,
                Location::from_context(Context::from_field("image")),
                FormatError::RequiresField { name: "grid" },
            ));
        }
        (None, Some(_)) => {
            return Err(Error::with_location(
                path,
                Location::from_context(Context::from_field("grid")),
                FormatError::RequiresField { name: "image" },
            ));
        }
    };
    tiles.retain(|_, tile| !is_default(tile));
    Ok(resolve_paths(path, Tileset { sheet, color_key, offset, tiles, fields }))
}

pub fn tileset_to_ron(path: &AssetPath, tileset: &Tileset) -> Result<String, Error> {
    let Tileset { sheet, color_key, offset, tiles, fields } = relativize_paths(path, tileset);
    let (image, grid) = sheet.map(|sheet| (sheet.image, sheet.grid)).unzip();
    serialize_file(
        path,
        "Tileset",
        &TilesetFile { version: FORMAT_VERSION, image, grid, color_key, offset, fields, tiles },
    )
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Character", deny_unknown_fields)]
struct CharacterFile {
    version: u64,
    image: AssetPath,
    #[serde(serialize_with = "serialize_inline")]
    grid: Grid,
    #[serde(default, skip_serializing_if = "is_default")]
    color_key: Option<Color>,
    #[serde(default, deserialize_with = "deserialize_distance", skip_serializing_if = "is_default")]
    lift: i32,
    #[serde(default, skip_serializing_if = "is_default")]
    outline: Option<Color>,
    #[serde(deserialize_with = "deserialize_unique_keys")]
    walk: BTreeMap<Facing, Vec<TileId>>,
    #[serde(default, deserialize_with = "deserialize_unique_keys", skip_serializing_if = "is_default")]
    diagonal: BTreeMap<Diagonal, Vec<TileId>>,
    #[serde(default, skip_serializing_if = "is_default")]
    ignores_bushes: bool,
}

pub fn read_character(path: &AssetPath, text: &str) -> Result<CharacterSheet, Error> {
    let CharacterFile { version: _, image, grid, color_key, lift, outline, walk, diagonal, ignores_bushes } =
        parse_ron(path, "Character", text)?;
    if walk.values().all(Vec::is_empty) {
        return Err(Error::with_location(
            path,
            Location::from_context(Context::from_field("walk")),
            FormatError::NoWalkFrames,
        ));
    }
    Ok(resolve_paths(
        path,
        CharacterSheet { sheet: Sheet { image, grid }, color_key, lift, outline, walk, diagonal, ignores_bushes },
    ))
}

pub fn character_to_ron(path: &AssetPath, character: &CharacterSheet) -> Result<String, Error> {
    let CharacterSheet { sheet: Sheet { image, grid }, color_key, lift, outline, walk, diagonal, ignores_bushes } =
        relativize_paths(path, character);
    serialize_file(
        path,
        "Character",
        &CharacterFile {
            version: FORMAT_VERSION,
            image,
            grid,
            color_key,
            lift,
            outline,
            walk,
            diagonal,
            ignores_bushes,
        },
    )
}
