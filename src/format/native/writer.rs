//! Serializes a document of any type.

use super::map::map_to_ron;
use super::object_types::object_types_to_ron;
use super::project::project_to_ron;
use super::sheets::{character_to_ron, tileset_to_ron};
use super::stamps::stamps_to_ron;
use crate::error::Error;
use crate::model::{AssetPath, Document};

/// Serializes `document` as RON, with paths relative to `path`.
///
/// # Errors
///
/// Returns an error if the document exceeds a format limit or cannot be serialized.
pub fn document_to_ron(path: &AssetPath, document: &Document) -> Result<String, Error> {
    match document {
        Document::Map(map) => map_to_ron(path, map),
        Document::Tileset(tileset) => tileset_to_ron(path, tileset),
        Document::Character(character) => character_to_ron(path, character),
        Document::Project(project) => project_to_ron(path, project),
        Document::ObjectTypes(object_types) => object_types_to_ron(path, object_types),
        Document::Stamps(stamps) => stamps_to_ron(path, stamps),
    }
}
