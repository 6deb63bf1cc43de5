//! Selects the importer for a non-native file.

use super::context::ImportContext;
use super::embedded::import_embedded_document;
use super::importer::{FileRole, Importer};
use super::importers::IMPORTERS;
use crate::error::Error;
use crate::format::source::Source;
use crate::model::AssetPath;

/// Imports the documents in `path` into `context`. `path` is a file, or a document embedded in one.
pub fn import_file(context: &mut ImportContext<'_>, path: &AssetPath) -> Result<(), Error> {
    match find_container(path) {
        Some(container) => import_embedded_document(context, &container, path, import_file),
        None => select_importer(context.source, path).import(context, path),
    }
}

/// Returns the container file of the embedded document at `path`, or `None` if `path` is not embedded.
fn find_container(path: &AssetPath) -> Option<AssetPath> {
    let parent = AssetPath::new(path.directory());
    (IMPORTERS.iter().any(|importer| importer.is_container(&parent)) && !parent.is_dir()).then_some(parent)
}

/// Selects by file name, then by contents, and otherwise returns the last importer.
fn select_importer(source: &dyn Source, path: &AssetPath) -> &'static dyn Importer {
    let [other_importers @ .., default_importer] = IMPORTERS;
    IMPORTERS
        .into_iter()
        .find(|importer| importer.classify_path(path).is_some_and(|role| role != FileRole::Ambiguous))
        .or_else(|| other_importers.into_iter().find(|importer| importer.matches_contents(source, path)))
        .unwrap_or(default_importer)
}
