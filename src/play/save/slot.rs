//! Serializes a saved game to its storage, or keeps it in memory.

use super::data::SaveData;
use super::storage::SaveStorage;
use crate::error::{Error, Location, SavedGameError};
use crate::model::AssetPath;

/// The single saved game of a running game.
pub enum SaveSlot {
    Memory(Option<Box<SaveData>>),
    Persistent(Box<dyn SaveStorage>),
}

impl SaveSlot {
    pub fn has_save(&self) -> bool {
        match self {
            Self::Memory(save_data) => save_data.is_some(),
            Self::Persistent(storage) => storage.has_save(),
        }
    }

    /// Returns the path of the storage, or `None` if the slot is in memory.
    pub fn path(&self) -> Option<AssetPath> {
        if let Self::Persistent(storage) = self { Some(storage.path()) } else { None }
    }

    pub fn write(&mut self, save_data: SaveData) -> Result<(), Error> {
        match self {
            Self::Memory(stored) => *stored = Some(Box::new(save_data)),
            Self::Persistent(storage) => {
                let config = ron::ser::PrettyConfig::new().new_line("\n").depth_limit(1);
                let text = ron::ser::to_string_pretty(&save_data, config).map_err(|error| {
                    Error::new(&storage.path(), SavedGameError::Serialization { reason: error.to_string() })
                })?;
                storage.write(&(text + "\n"))?;
            }
        }
        Ok(())
    }

    pub fn read(&self) -> Result<Option<SaveData>, Error> {
        let storage = match self {
            Self::Memory(save_data) => return Ok(save_data.as_deref().cloned()),
            Self::Persistent(storage) => storage,
        };
        let Some(text) = storage.read()? else { return Ok(None) };
        ron::from_str(&text).map(Some).map_err(|error| {
            let location = Location::from_position(error.span.start.line, error.span.start.col);
            let kind = SavedGameError::Malformed { reason: error.code.to_string() };
            Error::with_location(&storage.path(), location, kind)
        })
    }
}
