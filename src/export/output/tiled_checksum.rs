//! The checksum that shows whether an exported Tiled file has been edited since.
//!
//! It is a comment in XML and a member of `editorsettings` in JSON, so no loader exposes it, and Tiled drops it on save.

use crate::format::import::tiled::extensions::{EXTENSION_PREFIX, has_extension, to_ron};
use crate::format::import::tiled::syntax::element::Element;
use crate::format::import::tiled::syntax::parser::parse_document;
use crate::format::import::tiled::syntax::xml::write_xml;
use crate::format::{Disk, Source, to_slash_path};
use crate::geometry::CellSize;
use crate::model::AssetPath;

const CHECKSUM_KEY: &[u8] = b"mapchip:checksum";
/// In both markers, three bytes separate [`CHECKSUM_KEY`] from the digits.
const XML_MARKER: &[u8] = b"\n<!-- mapchip:checksum = 00000000 -->";
const JSON_MARKER: &[u8] = b"\n \"editorsettings\": {\"mapchip:checksum\":\"00000000\"},";
const SEPARATOR_LENGTH: usize = 3;
const DIGIT_COUNT: usize = 8;
const XML_DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

/// Inserts the checksum into `bytes`, the contents for `path`. A map's checksum also covers the path of its `source`.
pub fn insert_checksum(path: &AssetPath, source: Option<&AssetPath>, bytes: &mut Vec<u8>) {
    let (marker, delimiter) = if bytes.starts_with(b"<") { (XML_MARKER, b'>') } else { (JSON_MARKER, b'{') };
    let Some(index) = bytes.iter().position(|&byte| byte == delimiter) else { return };
    bytes.splice(index + 1..index + 1, marker.iter().copied());
    if let Some(start) = find_digits(bytes) {
        let checksum = compute_checksum(path, source, bytes, start);
        bytes[start..start + DIGIT_COUNT].copy_from_slice(checksum.as_bytes());
    }
}

/// Returns whether the checksum in `bytes` is valid, or `None` if there is no checksum.
pub fn verify_checksum(path: &AssetPath, source: Option<&AssetPath>, bytes: &[u8]) -> Option<bool> {
    let start = find_digits(bytes)?;
    Some(bytes[start..start + DIGIT_COUNT] == *compute_checksum(path, source, bytes, start).as_bytes())
}

fn find_digits(bytes: &[u8]) -> Option<usize> {
    let start = bytes.windows(CHECKSUM_KEY.len()).position(|window| window == CHECKSUM_KEY)?
        + CHECKSUM_KEY.len()
        + SEPARATOR_LENGTH;
    (start + DIGIT_COUNT <= bytes.len()).then_some(start)
}

/// Computes the CRC-32 of `bytes` without the checksum digits. Skips carriage returns, since git may add them on
/// checkout.
fn compute_checksum(path: &AssetPath, source: Option<&AssetPath>, bytes: &[u8], digits_start: usize) -> String {
    let mut crc = flate2::Crc::new();
    crc.update(source.map_or_default(|source| to_slash_path(&path.make_relative(source))).as_bytes());
    for part in [&bytes[..digits_start], &bytes[digits_start + DIGIT_COUNT..]] {
        if part.contains(&b'\r') {
            for line in part.split(|&byte| byte == b'\r') {
                crc.update(line);
            }
        } else {
            crc.update(part);
        }
    }
    format!("{:08x}", crc.sum())
}

/// A parsed Tiled file, used to recognize an earlier export by properties other than its checksum.
pub struct ExistingTiledFile {
    path: AssetPath,
    root: Element,
}

impl ExistingTiledFile {
    pub fn parse(path: &AssetPath, text: &str) -> Option<Self> {
        Some(Self { path: path.clone(), root: parse_document(path, text).ok()? })
    }

    /// Returns `true` if `text` has the layout that mapchip 0.1 exported, without a checksum. Tiled adds `tiledversion`
    /// on save.
    pub fn has_legacy_layout(&self, text: &str) -> bool {
        let is_printed_form = || {
            let mut printed = String::from(XML_DECLARATION);
            write_xml(&self.root, Some(0), &mut printed);
            printed.lines().eq(text.lines())
        };
        self.root.attribute_or_empty("version") == "1.8"
            && self.root.attribute("tiledversion").is_none()
            && (text.starts_with('{') || is_printed_form())
    }

    /// Returns `true` if the file is a tileset that was exported from `source`.
    pub fn is_export_of(&self, source: &AssetPath) -> bool {
        let (name, value) = (format!("{EXTENSION_PREFIX}from"), to_ron(&self.path.make_relative(source)));
        let is_source = |property: &Element| {
            property.attribute_or_empty("name") == name && property.attribute_or_empty("value") == value
        };
        self.root.find_grandchildren("properties").iter().any(is_source)
    }

    /// Returns `true` if the file is a map that refers to a tileset exported by mapchip.
    pub fn has_exported_tileset(&self) -> bool {
        let mut paths = self
            .root
            .find_children("tileset")
            .filter_map(|tileset| Some(self.path.resolve(tileset.parse_path("source")?)));
        paths.any(|path| {
            Disk.text(&path)
                .and_then(|text| parse_document(&path, &text))
                .is_ok_and(|root| has_extension(&root, "from"))
        })
    }

    pub fn has_size(&self, size: CellSize) -> bool {
        self.root.attribute_or_empty("width") == size.width.to_string()
            && self.root.attribute_or_empty("height") == size.height.to_string()
    }
}
