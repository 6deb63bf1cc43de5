//! Schema of a flat file. `docs/examples/flat_map.rs` documents each field and must be kept in sync.

use serde::Serialize;

use crate::geometry::{CellPoint, CellSize, PixelOffset, PixelPoint, PixelSize};
use crate::model::{self, AssetPath, DataKind, DrawOrder, Fields, Parallax, Role, Wrap};

pub const VERSION: u32 = 1;

/// Placeholder in the serialized text for a per-cell list, replaced when the list is streamed.
#[derive(Clone, Copy, Serialize)]
#[serde(transparent)]
pub struct GridPlaceholder(pub u64);

#[derive(Serialize)]
pub struct FlatMap {
    pub version: u32,
    pub size: CellSize,
    pub tile: PixelSize,
    pub fill: [u8; 4],
    pub order: DrawOrder,
    pub looping: (bool, bool),
    /// Path of the exported map. The overwrite policy expects it directly after `looping`.
    pub source: AssetPath,
    pub music: Option<AssetPath>,
    pub fields: Fields,
    pub images: Vec<String>,
    pub sprites: Vec<Sprite>,
    pub layers: Vec<Layer>,
    pub characters: Vec<Character>,
    pub levels: Vec<Level>,
}

#[derive(Default, Serialize)]
pub struct Sprite {
    pub frames: Vec<Frame>,
    pub offset: PixelOffset,
    pub foot: Option<i32>,
    pub kind: String,
    pub fields: Fields,
}

#[derive(Default, Serialize)]
pub struct Frame {
    pub image: usize,
    pub rect: [i32; 4],
    pub ms: u64,
}

#[derive(Serialize)]
pub struct Layer {
    pub name: String,
    pub role: Role,
    pub level: u8,
    pub color: [u8; 4],
    pub offset: PixelOffset,
    pub parallax: Parallax,
    pub hidden: bool,
    pub fields: Fields,
    pub content: Content,
    pub attached: Vec<Attached>,
}

#[derive(Serialize)]
pub struct Attached {
    pub at: CellPoint,
    pub layer: usize,
    pub cell: CellPoint,
}

#[derive(Serialize)]
pub enum Content {
    Tiles(GridPlaceholder),
    Data(DataKind, GridPlaceholder),
    Picture { sprite: u32, wrap: (Wrap, Wrap), scroll: (f64, f64) },
    Objects(Vec<Object>),
}

#[derive(Serialize)]
pub struct Object {
    pub sprite: u32,
    pub drawn_at: PixelPoint,
    pub about: model::Object,
}

#[derive(Serialize)]
pub struct Character {
    pub sprite: u32,
    pub drawn_at: PixelPoint,
    pub foot: i32,
    pub frame_bottom: i32,
    pub level: u8,
    pub alpha: u8,
    pub walk: [Vec<u32>; 4],
    pub about: model::Character,
}

#[derive(Serialize)]
pub struct Level {
    pub level: u8,
    pub passage: GridPlaceholder,
    pub bushes: Vec<Bush>,
}

#[derive(Serialize)]
pub struct Bush {
    pub at: CellPoint,
    pub rows: u16,
    pub alpha: u8,
}
