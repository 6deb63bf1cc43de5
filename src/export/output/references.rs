//! Reads the paths that one document refers to, even if it does not load.

use std::collections::BTreeSet;
use std::path::Path;

use super::recognition::{is_flat_map, read_header};
use crate::format::{Disk, FileKind, Source, document_from_ron, is_native};
use crate::model::{AssetPath, Document, HasPaths};

/// A longer quoted string is layer data or prose.
const MAX_PATH_LENGTH: usize = 4096;

/// The application that produced a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DocumentOrigin {
    Native,
    /// Tiled or LDtk.
    Foreign,
    /// A Tiled file that started as an export from mapchip.
    Exported,
}

/// Returns `true` if `path` has the extension of a document or a Tiled template.
fn has_document_name(path: &AssetPath) -> bool {
    FileKind::from_path(path).is_some_and(|kind| kind != FileKind::Image)
        || path.has_extension("tx")
        || path.has_extension("tj")
}

/// Reads `path` as text. Returns `None` if it is unreadable, or its extension or header shows that it is not a
/// document.
fn read_document_text(path: &AssetPath) -> Option<String> {
    (has_document_name(path) && !is_flat_map(&read_header(path)?)).then(|| Disk.text(path).ok())?
}

/// Returns the origin of the document at `path`, or `None` for any other file, such as game data in RON or JSON.
pub fn classify_document(path: &AssetPath) -> Option<DocumentOrigin> {
    if is_native(path) {
        let is_document = FileKind::from_path(path) != Some(FileKind::Map)
            || path.has_extension("map.ron")
            || read_document_text(path).is_some_and(|text| document_from_ron(path, &text).is_ok());
        return is_document.then_some(DocumentOrigin::Native);
    }
    let text = read_document_text(path)?;
    let has_keys = |keys: &[&str]| keys.iter().all(|key| text.contains(key));
    let is_document = !path.has_extension("json")
        || has_keys(&["\"layers\"", "\"tilesets\""])
        || has_keys(&["\"tilewidth\"", "\"tilecount\""])
        || has_keys(&["LDtk Project JSON"]);
    is_document.then(|| if text.contains("mapchip:") { DocumentOrigin::Exported } else { DocumentOrigin::Foreign })
}

/// Returns every path that `document` refers to.
pub fn collect_paths(mut document: Document) -> BTreeSet<AssetPath> {
    let mut paths = BTreeSet::new();
    document.visit_paths_mut(&mut |path| _ = paths.insert(path.clone()));
    paths
}

/// Returns the paths that the file at `path` refers to. The result is exact for a valid native document. For other
/// files it is every quoted file name, which also covers the templates, external levels and backgrounds that importers
/// resolve.
pub fn read_references(path: &AssetPath) -> BTreeSet<AssetPath> {
    let Some(text) = read_document_text(path) else { return BTreeSet::new() };
    if is_native(path)
        && let Ok(document) = document_from_ron(path, &text)
    {
        return collect_paths(document);
    }
    // The paths in an external level are relative to its LDtk project, one directory up.
    let base = if path.has_extension("ldtkl") { AssetPath::new(path.directory()) } else { path.clone() };
    let names: BTreeSet<_> = text.split('"').chain(text.split('\'')).filter(|text| is_file_name(text)).collect();
    names.into_iter().flat_map(list_unescaped_forms).map(|name| base.resolve(AssetPath::from_portable(&name))).collect()
}

fn is_file_name(text: &str) -> bool {
    let is_extension = |extension: &str| {
        extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && extension.bytes().any(|byte| byte.is_ascii_alphabetic())
    };
    text.len() <= MAX_PATH_LENGTH
        && Path::new(text).extension().and_then(|extension| extension.to_str()).is_some_and(is_extension)
}

/// Returns `text` unchanged, and with its RON, JSON and XML escapes decoded.
fn list_unescaped_forms(text: &str) -> Vec<String> {
    let quoted = format!("\"{text}\"");
    let forms = [Some(text.to_owned()), ron::from_str(&quoted).ok()].into_iter();
    #[cfg(feature = "import")]
    let forms =
        forms.chain([serde_json::from_str(&quoted).ok(), quick_xml::escape::unescape(text).ok().map(String::from)]);
    forms.flatten().collect()
}
