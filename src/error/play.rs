//! Errors in starting, running and saving a game.

use crate::message::{Quoted, define_messages};
use crate::model::AssetPath;

define_messages! {
    /// The reason that a game cannot start or continue.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum PlayError {
        NotAMap => "is not a map",
        MissingStartMap => "has no `start`; set it to the path of the first map",
        MissingPlayer => "there is no player; expected one character with `behavior: Player`",
        MissingObject { id: Quoted, map_name: String } =>
            "leads to the object {id}, and {map_name} has none with that id",
        UnknownScene { name: Quoted, registered_names: Vec<String> } =>
            "unknown scene {name}; registered scenes: {registered_names}",
        InvalidFont { reason: String } => "is not a TrueType or OpenType font ({reason})",
        MissingFontOutlines => "is a font with no outlines, or is corrupt",
        InvalidAudio { reason: String } => "is not an Ogg Vorbis or WAV file ({reason})",
    }
}

impl std::error::Error for PlayError {}

define_messages! {
    /// The reason that a saved game cannot be loaded or replaced.
    #[derive(Clone, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum SavedGameError {
        Malformed { reason: String } => "is not a saved game ({reason})",
        Serialization { reason: String } => "the game state cannot be serialized ({reason})",
        OtherGame { name: Quoted, location: String } =>
            "is a saved game of another game ({name}, {location}); move it, or choose another file with --save",
        MissingMap { map: AssetPath } => "was saved on the map {map}, which this game does not have",
        /// The saved game does not record its project, and its map does not exist.
        UnknownGame { map: AssetPath } => "was saved on the map {map}, so it may belong to another game; move it, or \
            choose another file with --save",
    }
}

impl std::error::Error for SavedGameError {}
