//! Structs for deserializing the RON or JSON output of `mapchip export`. Copy them into your game: they depend only on
//! serde.
//!
//! Pairs are `(x, y)` with the origin at the top left. Grids are row-major. Paths are relative to the file. A sprite
//! number is its index in `sprites` plus 1; 0 means no sprite.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Deserialize)]
pub struct FlatMap {
    /// Format version, currently 1. Later releases may add fields without incrementing it.
    pub version: u32,
    /// Map size in cells.
    pub size: (i32, i32),
    /// Cell size in pixels.
    pub tile: (i32, i32),
    /// Background color as RGBA.
    pub fill: [u8; 4],
    pub order: Order,
    pub looping: (bool, bool),
    pub music: Option<String>,
    pub fields: Fields,
    /// Paths of the PNG atlases. Color keys, flips, multi-cell tiles, outlines, scaling and rotation are already
    /// applied.
    pub images: Vec<String>,
    pub sprites: Vec<Sprite>,
    /// Layers in draw order, back to front.
    pub layers: Vec<Layer>,
    pub characters: Vec<Character>,
    pub levels: Vec<Level>,
}

/// Draw order of a layer's flat tiles: the direction within a row, then the direction between rows.
#[derive(Clone, Copy, Deserialize)]
pub enum Order {
    RightDown,
    RightUp,
    LeftDown,
    LeftUp,
}

#[derive(Deserialize)]
pub struct Sprite {
    /// Animation frames, looping from time 0. A static sprite has one frame.
    pub frames: Vec<Frame>,
    /// Offset in pixels from the bottom left of the cell to the bottom left of the image.
    pub offset: (i32, i32),
    /// For an upright tile, the offset in pixels from the bottom edge of its cell down to its foot line.
    pub foot: Option<i32>,
    pub kind: String,
    pub fields: Fields,
}

#[derive(Deserialize)]
pub struct Frame {
    /// Index into `FlatMap::images`.
    pub image: usize,
    /// The source rectangle: x, y, width and height.
    pub rect: [i32; 4],
    pub ms: u64,
}

#[derive(Deserialize)]
pub struct Layer {
    pub name: String,
    pub role: Role,
    pub level: u8,
    /// RGBA multiplier that combines the layer's tint and opacity.
    pub color: [u8; 4],
    pub offset: (i32, i32),
    /// Scroll factor per axis: 1.0 is fixed to the map and 0.0 to the screen.
    pub parallax: (f64, f64),
    pub hidden: bool,
    pub fields: Fields,
    pub content: Content,
    /// The layer's decoration tiles, in row-major order.
    pub attached: Vec<Attached>,
}

/// A decoration: the tile at `at` is drawn directly after the upright tile at `cell` of `layers[layer]`, regardless of
/// its own depth.
#[derive(Deserialize)]
pub struct Attached {
    pub at: (i32, i32),
    pub layer: usize,
    pub cell: (i32, i32),
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
pub enum Role {
    Ground,
    Background,
    Upright,
    Foreground,
}

#[derive(Deserialize)]
pub enum Content {
    /// One sprite number per cell.
    Tiles(Vec<u32>),
    /// One data value per cell. Data layers are not drawn.
    Data(DataKind, Vec<u32>),
    /// An image layer. `scroll` is in pixels per second.
    Picture {
        sprite: u32,
        wrap: (Wrap, Wrap),
        scroll: (f64, f64),
    },
    Objects(Vec<Object>),
}

#[derive(Deserialize)]
pub enum DataKind {
    Regions,
    /// Passability overrides, already included in [`Level::passage`].
    Passage,
}

/// Wrap mode outside an image's bounds. A border color is `#rrggbb` or `#rrggbbaa`.
#[derive(Deserialize)]
pub enum Wrap {
    Once,
    Repeat,
    Mirror,
    Clamp,
    Border(String),
}

#[derive(Deserialize)]
pub struct Object {
    pub sprite: u32,
    /// Top-left position of the sprite in pixels, excluding the layer's offset.
    pub drawn_at: (i32, i32),
    pub about: ObjectDetails,
}

/// The object's fields as stored in the map file. Add others, such as `actions`, if your game needs them.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ObjectDetails {
    pub id: String,
    pub name: String,
    pub kind: String,
    pub at: (f64, f64),
    pub size: (f64, f64),
    /// Clockwise rotation around `at`, in degrees.
    pub rotation: f64,
    pub shape: Shape,
    pub hidden: bool,
    pub fields: Fields,
}

/// An object's shape. Points are relative to the object's `at`.
#[derive(Default, Deserialize)]
pub enum Shape {
    #[default]
    Rectangle,
    Ellipse,
    Point,
    Polygon(Vec<(f64, f64)>),
    Route(Vec<(f64, f64)>),
    Text(String),
}

#[derive(Deserialize)]
pub struct Character {
    /// Sprite number of the initial pose.
    pub sprite: u32,
    /// Top-left position of the sprite in map pixels.
    pub drawn_at: (i32, i32),
    /// Y coordinate of the foot line in map pixels.
    pub foot: i32,
    /// Y coordinate from which [`Bush::rows`] is measured upwards.
    pub frame_bottom: i32,
    pub level: u8,
    pub alpha: u8,
    /// Sprite numbers of the walk cycles for down, left, right and up. The first frame of each is the idle pose.
    pub walk: [Vec<u32>; 4],
    pub about: CharacterDetails,
}

/// The character's fields as stored in the map file. Add `facing`, `behavior` or `actions` if your game needs them.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CharacterDetails {
    pub name: String,
    /// Position in cells.
    pub at: (i32, i32),
    pub fields: Fields,
}

/// Passability and bush data for one height level of the map.
#[derive(Deserialize)]
pub struct Level {
    pub level: u8,
    /// Passability flags per cell, resolved across all layers. Bits 1, 2, 4 and 8 block the bottom, left, right and top
    /// side. Bit 16 blocks the cell; with it, 32 marks a counter that allows interaction across it, and 64 a cell with
    /// no floor.
    pub passage: Vec<u8>,
    pub bushes: Vec<Bush>,
}

/// A bush cell: within it, the bottom `rows` pixel rows of a character have their alpha multiplied by `alpha / 255`.
#[derive(Deserialize)]
pub struct Bush {
    pub at: (i32, i32),
    pub rows: i32,
    pub alpha: u8,
}

pub type Fields = BTreeMap<String, Value>;

#[derive(Debug, PartialEq, Deserialize)]
pub enum Value {
    Flag(bool),
    Int(i64),
    Number(f64),
    Text(String),
    Color(String),
    Point((f64, f64)),
    File(String),
    Choice {
        kind: String,
        value: String,
    },
    Link {
        #[serde(default)]
        map: Option<String>,
        object: String,
    },
    List(Vec<Value>),
    Record {
        #[serde(default)]
        kind: String,
        fields: Fields,
    },
}
