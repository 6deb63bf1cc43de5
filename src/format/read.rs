//! Reads single documents and images, without their dependencies.

use std::sync::Arc;

use super::file_kind::{FileKind, is_native};
use super::import::importers::ensure_supported_format;
#[cfg(feature = "import")]
use super::import::{context::ImportContext, dispatch::import_file};
use super::loaded::Loaded;
use super::native::{document_from_ron, read_character, read_map, read_tileset};
use super::source::Source;
use crate::bitmap::{self, Bitmap};
use crate::error::{Error, FormatError};
use crate::model::{AssetPath, Document};

/// Decodes the image at `path`.
///
/// # Errors
///
/// Returns an error if the file cannot be read or decoded.
pub fn load_image(source: &dyn Source, path: &AssetPath) -> Result<Bitmap, Error> {
    bitmap::decode(&source.bytes(path)?).map_err(|error| Error::new(path, error))
}

/// Parses the native file at `path` as a document of `kind`.
pub fn parse_document(source: &dyn Source, path: &AssetPath, kind: Option<FileKind>) -> Result<Document, Error> {
    Ok(match kind {
        _ if needs_import(path, kind) => return Err(Error::new(path, FormatError::ImportDisabled)),
        Some(FileKind::Map) => Document::Map(Arc::new(read_map(path, source.text(path)?)?)),
        Some(FileKind::Tileset) => Document::Tileset(Arc::new(read_tileset(path, &source.text(path)?)?)),
        Some(FileKind::Character) => Document::Character(Arc::new(read_character(path, &source.text(path)?)?)),
        Some(FileKind::Project | FileKind::ObjectTypes | FileKind::Stamps) => {
            document_from_ron(path, &source.text(path)?)?
        }
        Some(FileKind::Image) | None => return Err(Error::new(path, FormatError::UnknownFileType)),
    })
}

/// Parses or imports each of `files` that `loaded` does not have, as the given kind. Returns one result for each.
/// Imported files share their tilesets.
pub fn read_documents<'a>(
    source: &dyn Source,
    files: impl IntoIterator<Item = (&'a AssetPath, Option<FileKind>)>,
    loaded: &mut Loaded,
) -> Vec<Result<(), Error>> {
    #[cfg(feature = "import")]
    let mut context = ImportContext::new(source, loaded);
    let read_document = |(path, kind): (&AssetPath, Option<FileKind>)| -> Result<(), Error> {
        #[cfg(feature = "import")]
        let loaded = &mut *context.loaded;
        if loaded.assets.documents.contains_key(path) {
            return Ok(());
        }
        ensure_supported_format(path)?;
        loaded.record_fingerprint(source, path);
        #[cfg(feature = "import")]
        if needs_import(path, kind) {
            return import_file(&mut context, path);
        }
        loaded.insert_document(path, parse_document(source, path, kind)?);
        Ok(())
    };
    files.into_iter().map(read_document).collect()
}

fn needs_import(path: &AssetPath, kind: Option<FileKind>) -> bool {
    matches!(kind, Some(FileKind::Map | FileKind::Tileset)) && !is_native(path)
}
