//! The origin and checksum recorded in an exported tileset, used on import to detect edits.

use std::sync::Arc;

use flate2::Crc;
use serde::{Deserialize, Serialize};

use super::reader::read_tileset;
use crate::format::fs::file_names::to_slash_path;
use crate::format::import::tiled::extensions::take_extension;
use crate::format::import::tiled::properties::read_fields;
use crate::format::import::tiled::syntax::element::Element;
use crate::format::import::tiled::syntax::parser::parse_document;
use crate::format::native::document_to_ron;
use crate::format::source::{Disk, MemorySource, Source};
use crate::model::{AssetPath, Document, HasPaths, Tileset};

/// CRC-32 checksums of an imported Tiled tileset, independent of its formatting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TilesetChecksum {
    /// Covers everything except the directory components of paths.
    contents: u32,
    /// Covers the paths as written. Repairing them after the export was moved changes only this checksum.
    paths: u32,
}

impl TilesetChecksum {
    /// Computes the checksums of `root`, or `None` if it is not a valid tileset. `packed_image` is the file at
    /// [`get_packed_image_path`], if it exists.
    pub fn from_element(path: &AssetPath, root: &Element, packed_image: Option<&[u8]>) -> Option<Self> {
        // With no files and no directory, the result depends on neither the images nor the location.
        let path = AssetPath::new(path.name());
        let mut tileset = read_tileset(&MemorySource::default(), &path, "", root).ok()?.tileset;
        let (mut contents, mut paths) = (Crc::new(), Crc::new());
        if tileset.sheet.as_ref().is_some_and(|sheet| sheet.image == get_packed_image_path(&path)) {
            contents.update(packed_image.unwrap_or_default());
        }
        tileset.visit_paths_mut(&mut |path| {
            paths.update(to_slash_path(path).as_bytes());
            *path = AssetPath::new(path.name());
        });
        contents.update(document_to_ron(&path, &Document::Tileset(Arc::new(tileset))).ok()?.as_bytes());
        Some(Self { contents: contents.sum(), paths: paths.sum() })
    }
}

/// Returns the path of the repacked sheet for a tileset that is exported to `path`.
pub fn get_packed_image_path(path: &AssetPath) -> AssetPath {
    path.resolve(format!("{}.packed.png", path.stem()))
}

/// How an exported tileset has changed since the export.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TilesetChange {
    None,
    /// Only the directory components of its paths changed.
    Directories,
    /// The contents changed, or the export has no checksum.
    Contents,
}

/// The tileset that a Tiled tileset was exported from.
#[derive(Clone, Debug)]
pub struct ExportOrigin {
    /// The path of the original tileset. Stale if the export was moved.
    pub path: AssetPath,
    pub change: TilesetChange,
}

impl ExportOrigin {
    /// Reads the origin of the file at `path`, or `None` if mapchip did not export it. `tileset` is its import,
    /// including unsaved edits.
    pub fn from_file(path: &AssetPath, tileset: &Tileset) -> Option<Self> {
        let root = parse_document(path, &Disk.text(path).ok()?).ok()?;
        let mut fields = read_fields(&root, &["tile", "wangsets"]).ok()?;
        let origin = path.resolve(take_extension::<AssetPath>(&root, &mut fields, "from").ok()??);
        let expected = take_extension::<TilesetChecksum>(&root, &mut fields, "content_checksum").ok()?;
        let actual =
            TilesetChecksum::from_element(path, &root, Disk.read(&get_packed_image_path(path)).ok().as_deref())?;
        let matches_file = read_tileset(&Disk, path, &path.stem(), &root).ok()?.tileset == *tileset;
        let change = match expected.filter(|_| matches_file) {
            Some(expected) if expected == actual => TilesetChange::None,
            Some(expected) if expected.contents == actual.contents => TilesetChange::Directories,
            _ => TilesetChange::Contents,
        };
        Some(Self { path: origin, change })
    }
}
