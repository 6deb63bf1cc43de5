//! The warnings of a successful export.

use crate::format::ForkedTileset;
use crate::format::import::ImportWarning;
use crate::message::{Quoted, define_messages};
use crate::model::AssetPath;

define_messages! {
    /// Something that the user should know about the output of an export, a conversion or a pack.
    #[derive(Clone, Debug, PartialEq)]
    #[non_exhaustive]
    pub enum ExportWarning {
        TiledLayerScroll { layer: Quoted } => "not shown by Tiled: the scrolling of layer {layer}",
        TiledLayerWrap { layer: Quoted } => "not shown by Tiled: the wrap mode of image layer {layer}",
        TiledMapLooping => "not shown by Tiled: the looping of the map's edges",
        NotImported { warning: ImportWarning } => "not carried over: {warning}",
        PropertyFileMissing { path: AssetPath } => "a custom property refers to {path}, which is not a file and was not packed",
        ExternalFile { path: AssetPath } => "packed from outside the project: {path}",
        RuntimeWithoutAudio =>
            "the game will be silent: its audio files are packed, but this mapchip was built without `audio`; \
            build one with `cargo build --release --features audio,gamepad` and pack again",
        RuntimeWithoutWindow => "this mapchip was built without `editor`, so the game runs only with --keys",
        @wraps
        /// A conversion saved an edited tileset as a copy.
        ForkedTileset(ForkedTileset),
    }
}
