//! Tests of a custom `SaveStorage`, and of moving a game between threads.

use std::io;
use std::sync::{Arc, Mutex};

use mapchip::error::{Error, ErrorKind, SavedGameError};
use mapchip::model::{AssetPath, Project};
use mapchip::play::{Game, SaveStorage, Setup, Start};

use crate::support::game::{create_setup, format_map, play_keys};

#[derive(Clone, Default)]
struct SharedStorage {
    text: Arc<Mutex<Option<String>>>,
    is_full: bool,
}

impl SaveStorage for SharedStorage {
    fn path(&self) -> AssetPath {
        AssetPath::new("slot-1")
    }

    fn read(&self) -> Result<Option<String>, Error> {
        Ok(self.text.lock().unwrap().clone())
    }

    fn write(&mut self, text: &str) -> Result<(), Error> {
        if self.is_full {
            return Err(Error::new(&self.path(), ErrorKind::Write { source: io::ErrorKind::StorageFull.into() }));
        }
        *self.text.lock().unwrap() = Some(text.to_owned());
        Ok(())
    }
}

fn launch_game(storage: &SharedStorage) -> Game {
    let project = Project { start: Some(AssetPath::new("0.map.ron")), ..Project::default() };
    let setup = Setup { start: Start::Title, ..create_setup(project, &[&format_map("@..", "", "")]) };
    Game::with_save_storage(setup, storage.clone()).unwrap()
}

#[test]
fn custom_storage_restores_game_in_new_session() {
    let storage = SharedStorage::default();
    let mut game = launch_game(&storage);
    assert!(!game.world().has_saved_game());
    assert_eq!(play_keys(&mut game, "action:1 right:99"), (2, 0));
    game.world_mut().set_switch("visited", true);
    game.world_mut().save().unwrap();

    let mut game = launch_game(&storage);
    assert_eq!(play_keys(&mut game, "action:1"), (2, 0));
    assert!(game.world().switches().contains("visited"));
}

#[test]
fn storage_write_error_is_returned_by_save() {
    let mut game = launch_game(&SharedStorage { is_full: true, ..SharedStorage::default() });
    let error = game.world_mut().save().unwrap_err();
    assert!(matches!(*error.kind, ErrorKind::Write { .. }), "{error}");
}

#[test]
fn malformed_saved_game_error_names_storage_path() {
    let storage = SharedStorage::default();
    *storage.text.lock().unwrap() = Some("(map: 7".into());
    let error = launch_game(&storage).world_mut().load_saved_game().unwrap_err();
    assert_eq!(error.file, storage.path());
    assert!(matches!(*error.kind, ErrorKind::SavedGame(SavedGameError::Malformed { .. })), "{error}");
}

#[test]
fn game_runs_on_another_thread() {
    let mut game = launch_game(&SharedStorage::default());
    let worker = std::thread::spawn(move || play_keys(&mut game, "action:1 right:99"));
    assert_eq!(worker.join().unwrap(), (2, 0));
}
