//! Errors in the files of other editors, and the parts of those files that an error can be in.

use crate::message::{Quoted, define_messages};

define_messages! {
    /// The reason why a file of another editor cannot be imported.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum ImportError {
        DocumentNotFound { name: String } => "contains no document named {name}",
        LevelNotFound { name: String, levels: Vec<String> } => "contains no document named {name}; its levels are {levels}",
        InvalidJson { reason: String } => "not valid JSON: {reason}",
        TruncatedJson { reason: String } => "the file is truncated: {reason}",
        /// The JSON is well formed, but a field is missing or has the wrong type.
        JsonSchemaMismatch { reason: String } => "unexpected JSON structure: {reason}",
        JsonTypeMismatch { expected: ImportValueType, found: String } => "expected {expected}, found `{found}`",
        InvalidXml { reason: String } => "not valid XML: {reason}",
        TruncatedXml { tag: String } => "the file is truncated: it ends inside <{tag}>",
        MissingRootElement => "the file is truncated: it ends before the root element",
        NotTiledFile => "is not a Tiled map or tileset",
        UnexpectedRootElement { expected: TiledElementKind } => "is not a Tiled {expected}",
        StandaloneTemplate => "is a template, which is imported with the maps that use it",
        EmptyTemplate => "the template has no object",
        UnsupportedOrientation { orientation: String } => "{orientation} maps are not supported, only orthogonal ones",
        InvalidAttribute { name: String, expected: ImportValueType, found: Quoted } =>
            "`{name}` must be {expected}, not {found}",
        InvalidPoint { found: Quoted } => "expected a point as X,Y, found {found}",
        MissingImageSource => "the image has no `source`; images embedded in a Tiled file are not supported",
        TileIdTooLarge { id: u32 } => "tile ID {id} is too large; its column and row must be at most 65535",
        GidWithoutTileset { gid: u32 } => "no tileset contains GID {gid}",
        GidOutOfRange { gid: u32, tileset: String, tile_id: u32 } => "GID {gid} is invalid: {tileset} has no tile {tile_id}",
        InvalidGid { found: Quoted } => "expected a GID from 0 to 4294967295, found {found}",
        UnsupportedEncoding { encoding: Quoted } => "the encoding {encoding} is not supported; expected csv or base64",
        UnsupportedCompression { compression: Quoted } =>
            "the compression {compression} is not supported; expected zlib, gzip or zstd",
        InvalidBase64 { reason: String } => "the layer data is not valid Base64: {reason}",
        Decompression { reason: String } => "the compressed layer data is corrupt: {reason}",
        EmptyLayerData => "the layer data is truncated: it is empty",
        TruncatedLayerData { row: i32, width: i32, height: i32 } =>
            "the layer data is truncated: it ends in row {row} of {width}x{height} cells",
        ExcessLayerData { width: i32, height: i32 } => "the layer data is longer than its {width}x{height} cells",
        InRow { row: i32, source: Box<ImportError> } => "row {row}: {source}",
        EmptyWorld => "the world has no maps",
        InvalidRegex { reason: String } => "not a valid regular expression: {reason}",
        EmptyProject => "the project has no levels",
        TileOutsideTileset { position: (i32, i32), source_position: (i32, i32) } =>
            "the tile at {position} has the source position {source_position}, which is outside its tileset",
        IntGridSizeMismatch { value_count: usize, columns: usize, rows: usize } =>
            "the integer grid has {value_count} values for {columns}x{rows} cells",
    }
}

define_messages! {
    /// The type that an imported attribute or JSON value must have.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum ImportValueType {
        Boolean => "true or false",
        Integer => "an integer",
        UnsignedInteger => "an integer from 0 to 4294967295",
        Number => "a number",
        Color => "a color (#rrggbb or #aarrggbb)",
        RenderOrder => "right-down, right-up, left-down or left-up",
        WangId => "8 color indices",
        TerrainCorners => "4 terrain indices",
        Array => "an array",
        Object => "an object",
    }
}

define_messages! {
    /// The type of an element of a Tiled file.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum TiledElementKind {
        /// A tile, object or image layer.
        Layer => "layer",
        Group => "group",
        Object => "object",
        Tileset => "tileset",
        Tile => "tile",
        Template => "template",
        Property => "property",
        Other => "element",
    }
}

define_messages! {
    /// A part of a Tiled or LDtk file.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum ImportLocation {
        NamedElement { kind: TiledElementKind, name: Quoted } => "{kind} {name}",
        NumberedElement { kind: TiledElementKind, id: String } => "{kind} {id}",
        AnonymousElement { kind: TiledElementKind } => "{kind}",
        WorldMaps => "maps",
        WorldMap { name: Quoted } => "map {name}",
        WorldPattern { regex: Quoted } => "pattern {regex}",
        TilesetDefinitions => "tilesets",
        Level { name: Quoted } => "level {name}",
        LevelLayer { level: Quoted, layer: Quoted } => "level {level}, layer {layer}",
    }
}
