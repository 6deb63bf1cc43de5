//! Deserializes a document of any type.

use std::sync::Arc;

use super::map::read_map;
use super::object_types::read_object_types;
use super::project::read_project;
use super::sheets::{read_character, read_tileset};
use super::stamps::read_stamps;
use crate::error::{Error, FormatError};
use crate::format::file_kind::FileKind;
use crate::model::{AssetPath, Document};

/// Parses `text` as the document at `path`, without loading its dependencies.
///
/// # Errors
///
/// Returns an error if `path` is not a document file name or `text` is invalid.
pub fn document_from_ron(path: &AssetPath, text: &str) -> Result<Document, Error> {
    Ok(match FileKind::from_path(path) {
        Some(FileKind::Map) => Document::Map(Arc::new(read_map(path, text)?)),
        Some(FileKind::Tileset) => Document::Tileset(Arc::new(read_tileset(path, text)?)),
        Some(FileKind::Character) => Document::Character(Arc::new(read_character(path, text)?)),
        Some(FileKind::Project) => Document::Project(Arc::new(read_project(path, text)?)),
        Some(FileKind::ObjectTypes) => Document::ObjectTypes(Arc::new(read_object_types(path, text)?)),
        Some(FileKind::Stamps) => Document::Stamps(Arc::new(read_stamps(path, text)?)),
        _ => return Err(Error::new(path, FormatError::UnknownFileType)),
    })
}
