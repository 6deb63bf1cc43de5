//! The reasons why an export or a conversion fails.

use crate::message::define_messages;
use crate::model::AssetPath;

define_messages! {
    /// An error in exporting, converting or packing.
    #[derive(Clone, Debug, PartialEq)]
    #[non_exhaustive]
    pub enum ExportError {
        NotAMap => "is not a map",
        NoConvertibleMaps => "contains no map that can be converted",
        UnsupportedExtension { extensions: Vec<&'static str> } =>
            "unsupported file extension; expected one of {extensions}",
        /// Names are compared case-insensitively.
        DuplicateOutputPath => "two different output files have this path",
        MissingDependency { path: AssetPath } => "cannot be exported because {path} is missing",
        MissingTileset => "cannot be exported because the tileset or its image is missing",
        /// `cause` is the serializer's own text.
        Serialization { cause: String } => "cannot be serialized: {cause}",
        ImageSize { width: f64, height: f64, max: i32 } =>
            "the output image is {width}x{height} px; each side must be from 1 to {max} px",
        BitmapTooLarge { width: i32, height: i32, max_pixels: u64 } =>
            "the map is {width}x{height} px; the maximum for one bitmap is {max_pixels} pixels",
        DownscaleTooLarge { pixel_count: f64, max: u64 } =>
            "one downscaled row averages {pixel_count} pixels; the maximum is {max}",
        AnimationDuration { duration: u64, max: u64 } =>
            "the animation duration is {duration} ms; it must be from 1 to {max} ms",
        GeneratedSheetTooLarge { width: usize, height: usize, max_side: usize, max_pixels: u64 } =>
            "the generated tileset image is {width}x{height} px; the maximum is {max_side} px a side and {max_pixels} pixels",
        TooManyTiles { count: u64, max: u32 } => "the tilesets need {count} tile ids; the maximum in a Tiled map is {max}",
        PackEntryTooLarge { size: usize, max: u64 } => "has {size} bytes; the maximum for a pack entry is {max}",
        /// `cause` is the parser's own text.
        InvalidNotices { cause: String } => "the embedded licence notices cannot be parsed: {cause}",
    }
}
