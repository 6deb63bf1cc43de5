//! Warnings about data that an import dropped.

use std::fmt;

use crate::error::ImportLocation;
use crate::message::{ENGLISH, Localize, Quoted, Translator, define_messages};
use crate::model::AssetPath;

/// Data in another editor's file that the imported documents do not reproduce.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImportWarning {
    /// The path of the file or embedded document that contains the data.
    pub file: AssetPath,
    /// The data that was dropped.
    pub kind: ImportWarningKind,
}

impl Localize for ImportWarning {
    fn localize(&self, translator: Translator<'_>) -> String {
        format!("{}: {}", self.file.name(), self.kind.localize(translator))
    }
}

impl fmt::Display for ImportWarning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.localize(ENGLISH))
    }
}

define_messages! {
    /// The data that an [`ImportWarning`] is about. Each message is a noun phrase, for a list of dropped data.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum ImportWarningKind {
        UnresolvedTiles { tileset: String } => "the tile references to {tileset}; reopen the map once that file can be read",
        TemplateLink { template: String } => "links to the template {template}; its values are copied to each object",
        WorldProperties => "the custom properties of the world",
        ParallaxOrigin => "the parallax origin; parallax is relative to the top left of the view",
        EmptyGroup { group: ImportLocation } => "the empty {group}",
        BlendMode { layer: ImportLocation } => "the blend mode of {layer}",
        MissingImageSource { layer: ImportLocation } => "the image of {layer}, which has no `source`",
        FractionalOffset { layer: ImportLocation } => "the fractional part of the offset of {layer}",
        InvalidTint { layer: ImportLocation } => "the tint of {layer}, which Tiled ignores because it does not start with `#`",
        TilesOutsideMap { layer: ImportLocation } => "the tiles of {layer} that are outside the map",
        ObjectOpacity { object: ImportLocation } => "the opacity of {object}",
        CapsuleShape { object: ImportLocation } => "the round ends of {object}",
        MissingOriginalLayer { object: ImportLocation } => "{object}, whose original layer no longer exists",
        IncompatibleOriginalLayer { object: ImportLocation } => "{object}, whose original layer cannot contain its type",
        TileRenderSize => "the stretching of tiles to the map's grid",
        FillMode => "the fill mode that preserves the aspect ratio of a stretched tile",
        MissingFrameTile { tile_id: u32, frame_tile_id: u32 } =>
            "an animation frame of tile {tile_id}, which references the missing tile {frame_tile_id}",
        TerrainTransitions { terrains: Vec<String> } =>
            "some transitions between the terrains {terrains}; each keeps its transitions to one other terrain",
        IncompleteTerrain { name: Quoted } => "the terrain {name}, which has too few tiles to paint with",
        OversizedBackground { image: String, max: i32 } => "the background {image}, whose scaled size exceeds {max} px per side",
        TilesWithoutImage { layer: Quoted } => "the tiles of layer {layer}, whose tileset has no image file",
        UnusedTileset { name: Quoted } => "the tileset {name}, which no layer uses",
        AutoLayerRules { layers: Vec<String> } => "the rules of the layers {layers}; the generated tiles are kept",
        ParallaxScaling { layers: Vec<String> } => "the parallax scaling of the layers {layers}",
        TilesetsWithoutImage { tilesets: Vec<String> } => "the tilesets {tilesets}, which have no image file",
        EntityDefinitions { entities: Vec<String> } => "the definitions of the entities {entities}; their instances are kept",
        EnumDefinitions { enums: Vec<String> } => "the definitions of the enums {enums}; field values are kept",
    }
}
