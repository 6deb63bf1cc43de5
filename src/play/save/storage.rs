//! The storage backends of a saved game.

use crate::error::Error;
use crate::format::{Disk, Source, write_if_changed};
use crate::model::AssetPath;

/// Stores the text of one saved game, for example in a database or a platform's cloud storage.
///
/// Pass an implementation to [`Game::with_save_storage`](crate::play::Game::with_save_storage).
pub trait SaveStorage: Send + Sync {
    /// Returns the path that identifies the saved game in error messages. It need not exist on disk.
    fn path(&self) -> AssetPath;

    /// Returns the text of the last [`write`](Self::write), or `None` if there is no saved game.
    ///
    /// # Errors
    ///
    /// Returns an error if a saved game may exist but cannot be read.
    fn read(&self) -> Result<Option<String>, Error>;

    /// Replaces the saved game with `text`.
    ///
    /// # Errors
    ///
    /// Returns an error if `text` cannot be stored. The previous saved game should then be intact.
    fn write(&mut self, text: &str) -> Result<(), Error>;

    /// Returns `true` if a saved game exists. By default an unreadable one counts, so that loading reports the error.
    fn has_save(&self) -> bool {
        !matches!(self.read(), Ok(None))
    }
}

/// Stores a saved game in a file, which is replaced atomically. [`Setup::save_file`](crate::play::Setup::save_file)
/// selects this storage.
#[derive(Clone, Debug)]
pub struct FileSaveStorage {
    path: AssetPath,
}

impl FileSaveStorage {
    /// Creates a storage for the file at `path`, which need not exist.
    pub fn new(path: AssetPath) -> Self {
        Self { path }
    }
}

impl SaveStorage for FileSaveStorage {
    fn path(&self) -> AssetPath {
        self.path.clone()
    }

    fn read(&self) -> Result<Option<String>, Error> {
        self.has_save().then(|| Disk.text(&self.path)).transpose()
    }

    fn write(&mut self, text: &str) -> Result<(), Error> {
        write_if_changed(&self.path, text.as_bytes())?;
        Ok(())
    }

    fn has_save(&self) -> bool {
        self.path.is_file()
    }
}
