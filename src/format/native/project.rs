//! Serialization of `project.ron`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::serialization::{FORMAT_VERSION, parse_ron, relativize_paths, resolve_paths, serialize_file};
use crate::error::Error;
use crate::geometry::PixelSize;
use crate::model::serde_helpers::{deserialize_resolution, deserialize_unique_keys, is_default};
use crate::model::{AssetPath, Button, Fields, Font, MapTemplate, MovementSettings, Project, ScreenConfig, Sounds};

/// Defines `ProjectFile`, with a version followed by the fields of `Project`, and the conversions between the two.
macro_rules! project_file {
    ($($(#[$rule:meta])* $field:ident: $type:ty,)*) => {
        #[derive(Serialize, Deserialize)]
        #[serde(rename = "Project", deny_unknown_fields)]
        struct ProjectFile {
            version: u64,
            $($(#[$rule])* $field: $type,)*
        }

        impl From<Project> for ProjectFile {
            fn from(project: Project) -> Self {
                Self { version: FORMAT_VERSION, $($field: project.$field,)* }
            }
        }

        impl From<ProjectFile> for Project {
            fn from(file: ProjectFile) -> Self {
                Self { $($field: file.$field,)* }
            }
        }
    };
}

project_file! {
    #[serde(default, skip_serializing_if = "is_default")]
    name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    start: Option<AssetPath>,
    #[serde(default, skip_serializing_if = "is_default")]
    party: Vec<AssetPath>,
    #[serde(default = "default_resolution", deserialize_with = "deserialize_resolution", skip_serializing_if = "is_default_resolution")]
    resolution: PixelSize,
    #[serde(default, skip_serializing_if = "is_default")]
    font: Font,
    #[serde(default, skip_serializing_if = "is_default")]
    walking: MovementSettings,
    #[serde(default, skip_serializing_if = "is_default")]
    sounds: Sounds,
    #[serde(default, deserialize_with = "deserialize_unique_keys", skip_serializing_if = "is_default")]
    keys: BTreeMap<Button, Vec<String>>,
    #[serde(default, skip_serializing_if = "is_default")]
    title: ScreenConfig,
    #[serde(default, skip_serializing_if = "is_default")]
    ending: ScreenConfig,
    #[serde(default, skip_serializing_if = "is_default")]
    game_over: ScreenConfig,
    #[serde(default, deserialize_with = "deserialize_unique_keys", skip_serializing_if = "is_default")]
    words: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "is_default")]
    export_on_save: Option<AssetPath>,
    #[serde(default, skip_serializing_if = "is_default")]
    new_map: MapTemplate,
    #[serde(default, skip_serializing_if = "is_default")]
    fields: Fields,
}

fn default_resolution() -> PixelSize {
    Project::DEFAULT_RESOLUTION
}

fn is_default_resolution(size: &PixelSize) -> bool {
    *size == default_resolution()
}

pub fn read_project(path: &AssetPath, text: &str) -> Result<Project, Error> {
    Ok(resolve_paths(path, parse_ron::<ProjectFile>(path, "Project", text)?.into()))
}

/// Serializes `project` as RON, with paths relative to `path`.
///
/// # Errors
///
/// Returns an error if a value cannot be serialized.
pub fn project_to_ron(path: &AssetPath, project: &Project) -> Result<String, Error> {
    serialize_file(path, "Project", &ProjectFile::from(relativize_paths(path, project)))
}
