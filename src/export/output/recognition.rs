//! Recognises an earlier output of the same job by its contents.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::format::{Disk, Pack, Source, load_project};
use crate::geometry::CellSize;
use crate::model::AssetPath;

/// Bytes read from the start of a file: enough for any image signature, and for a flat map's fields up to `source`.
const HEADER_LENGTH: u64 = 8192;
const MAX_SAVED_GAME_LENGTH: u64 = 16 << 20;

/// The kind of file that an export job writes, with the data that identifies the job.
#[derive(Clone, Debug)]
pub enum OutputKind {
    /// A render, a screenshot or an atlas.
    Image,
    /// A flat export.
    FlatMap {
        /// The exported map.
        source: AssetPath,
        /// The map's size in cells.
        size: CellSize,
    },
    /// A map, tileset or character in the native format.
    NativeDocument,
    /// A TMX or TMJ file.
    TiledMap {
        /// The exported map.
        source: AssetPath,
        /// The map's size in cells.
        size: CellSize,
    },
    /// A TSX or TSJ file.
    TiledTileset {
        /// The exported tileset, if the caller has not yet verified that the existing file came from it.
        source: Option<AssetPath>,
    },
    /// An image that a Tiled export generates.
    TiledImage,
    /// A pack or a standalone game.
    Pack {
        /// The `name` of the project.
        project_name: String,
    },
    /// A saved game.
    SavedGame,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputMatch {
    /// The file is empty or is verified as an earlier output of the same job.
    Certain,
    /// The file is treated as an earlier output, but may contain user edits.
    Probable,
    Unrelated,
}

impl OutputMatch {
    pub fn certain_if(is_match: bool) -> Self {
        if is_match { Self::Certain } else { Self::Unrelated }
    }

    pub fn probable_if(is_match: bool) -> Self {
        if is_match { Self::Probable } else { Self::Unrelated }
    }
}

/// Compares the existing file at `path` with what a job writes as `kind`.
pub fn recognize_file(path: &AssetPath, kind: &OutputKind) -> OutputMatch {
    let Some(header) = read_header(path) else { return OutputMatch::Unrelated };
    match kind {
        _ if header.is_empty() => OutputMatch::Certain,
        OutputKind::Image | OutputKind::TiledImage => OutputMatch::probable_if(is_image(&header)),
        OutputKind::FlatMap { source, size } => recognize_flat_map(path, &header, source, *size),
        OutputKind::Pack { project_name } => {
            OutputMatch::probable_if(read_packed_name(path).as_ref() == Some(project_name))
        }
        OutputKind::SavedGame => OutputMatch::certain_if(is_saved_game(path, &header)),
        // A converted document is edited afterwards, so it is never regarded as generated.
        OutputKind::NativeDocument => OutputMatch::Unrelated,
        #[cfg(feature = "import")]
        OutputKind::TiledMap { .. } | OutputKind::TiledTileset { .. } => recognize_tiled_file(path, kind),
        #[cfg(not(feature = "import"))]
        OutputKind::TiledMap { .. } | OutputKind::TiledTileset { .. } => OutputMatch::Unrelated,
    }
}

/// Reads up to `HEADER_LENGTH` bytes of `path`. Returns `None` unless it is a readable regular file.
pub fn read_header(path: &AssetPath) -> Option<Vec<u8>> {
    let mut header = Vec::new();
    path.is_file().then(|| File::open(path).ok())??.take(HEADER_LENGTH).read_to_end(&mut header).ok()?;
    Some(header)
}

/// Returns `true` if `header` has an image signature. Valid UTF-8 is rejected, because some signatures are two
/// printable characters.
fn is_image(header: &[u8]) -> bool {
    let is_text = !header.contains(&0) && !str::from_utf8(header).is_err_and(|error| error.error_len().is_some());
    image::guess_format(header).is_ok() && !is_text
}

/// Removes whitespace, quotes and brackets from `header`, so that RON and JSON flat maps compare equal.
fn normalize_flat_header(header: &[u8]) -> String {
    String::from_utf8_lossy(header).chars().filter(|&ch| !ch.is_whitespace() && !"\"()[]{}".contains(ch)).collect()
}

pub fn is_flat_map(header: &[u8]) -> bool {
    let text = normalize_flat_header(&header[..header.len().min(512)]);
    let keys = text.split(',').filter_map(|member| Some(member.split_once(':')?.0));
    // A native map starts with similar fields, but never has `order` and `looping` after a numeric `fill`.
    keys.take(6).eq(["version", "size", "tile", "fill", "order", "looping"]) && !text.contains("fill:Some")
}

fn recognize_flat_map(path: &AssetPath, header: &[u8], source: &AssetPath, size: CellSize) -> OutputMatch {
    if !is_flat_map(header) {
        return OutputMatch::Unrelated;
    }
    match read_flat_source(header).map(|recorded| path.resolve(recorded)) {
        // If the recorded directory no longer exists and the file name matches, assume that the project was moved.
        Some(recorded) => OutputMatch::certain_if(
            Disk::locate(&recorded) == Disk::locate(source)
                || recorded.name() == source.name() && !recorded.directory().exists(),
        ),
        None => {
            let size_member = format!(",size:{},{},", size.width, size.height);
            let has_same_size = normalize_flat_header(header).contains(&size_member);
            OutputMatch::probable_if(is_unmarked_export_of(path, source, has_same_size))
        }
    }
}

/// Parses the `source` field, which directly follows `looping`. Returns `None` for exports from mapchip 0.1.
fn read_flat_source(header: &[u8]) -> Option<AssetPath> {
    let text = String::from_utf8_lossy(header);
    let (_, members) = text.split_once("looping")?;
    let (_, members) = members.split_once([')', ']'])?;
    let value = members.trim_start_matches([',', '"', ' ', '\r', '\n']).strip_prefix("source")?.split_once(':')?.1;
    // JSON and RON differ only in the escapes of control characters.
    AssetPath::deserialize(&mut ron::Deserializer::from_str(value).ok()?).ok()
}

/// Guesses whether an export at `path` that records no source came from the map `source`.
fn is_unmarked_export_of(path: &AssetPath, source: &AssetPath, has_same_size: bool) -> bool {
    let has_matching_map = || source.resolve(format!("{}.map.ron", path.stem())).exists();
    path.stem() == source.stem() || has_same_size && !has_matching_map()
}

#[cfg(feature = "import")]
fn recognize_tiled_file(path: &AssetPath, kind: &OutputKind) -> OutputMatch {
    use super::tiled_checksum::{ExistingTiledFile, verify_checksum};

    let Ok(text) = Disk.text(path) else { return OutputMatch::Unrelated };
    let map_source = if let OutputKind::TiledMap { source, .. } = kind { Some(source) } else { None };
    let has_expected_source = |file: &ExistingTiledFile| match kind {
        OutputKind::TiledMap { source, size } => {
            file.has_exported_tileset() && is_unmarked_export_of(path, source, file.has_size(*size))
        }
        OutputKind::TiledTileset { source: Some(source) } => file.is_export_of(source),
        _ => true,
    };
    match verify_checksum(path, map_source, text.as_bytes()) {
        Some(is_valid) if map_source.is_some() => OutputMatch::certain_if(is_valid),
        Some(is_valid) => OutputMatch::certain_if(
            is_valid && ExistingTiledFile::parse(path, &text).as_ref().is_some_and(has_expected_source),
        ),
        None => OutputMatch::probable_if(
            ExistingTiledFile::parse(path, &text)
                .is_some_and(|file| file.has_legacy_layout(&text) && has_expected_source(&file)),
        ),
    }
}

/// Returns the project name in the pack at `path`, or `None` if the file does not end with the pack marker.
fn read_packed_name(path: &AssetPath) -> Option<String> {
    let (mut file, mut trailer) = (File::open(path).ok()?, [0; Pack::SIGNATURE.len()]);
    file.seek(SeekFrom::End(-(trailer.len() as i64))).and_then(|_| file.read_exact(&mut trailer)).ok()?;
    let pack = (trailer == Pack::SIGNATURE.as_bytes()).then(|| Pack::open(path).ok())??;
    Some(load_project(&pack, &pack.entry_path(Pack::PROJECT_FILE)).ok()?.name)
}

/// Returns `true` if `path` is a saved game. A corrupt one also matches, so that it does not prevent the game from
/// starting.
fn is_saved_game(path: &AssetPath, header: &[u8]) -> bool {
    #[derive(Deserialize)]
    #[expect(dead_code, reason = "only the presence of the members matters")]
    struct RequiredMembers {
        map: String,
        place: IgnoredAny,
        switches: IgnoredAny,
    }
    let header = String::from_utf8_lossy(header);
    let has_written_layout =
        header.starts_with('(') && header.contains("\n    map: \"") && header.contains("\n    place: (");
    let is_small = path.metadata().is_ok_and(|metadata| metadata.len() <= MAX_SAVED_GAME_LENGTH);
    has_written_layout || is_small && Disk.text(path).is_ok_and(|text| ron::from_str::<RequiredMembers>(&text).is_ok())
}
