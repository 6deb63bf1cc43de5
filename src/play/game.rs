//! The game loop: input, update and draw.

use std::path::Path;
use std::time::Duration;

use super::clock::Clock;
use super::debug_overlay::DebugOverlay;
use super::input::state::{Controls, Input};
use super::save::{FileSaveStorage, SaveSlot, SaveStorage};
use super::scenes::{GameScene, MessageScene, Next, SceneStack};
use super::setup::{Setup, Start};
use super::text::Painter;
use super::world::World;
use crate::compose::DrawList;
use crate::error::Error;
use crate::message::{ENGLISH, Localize};
use crate::model::{Assets, Button};

/// A running game. It owns no window: the caller supplies input and elapsed time, and renders its frames.
pub struct Game {
    world: World,
    scenes: SceneStack,
    input: Input,
    clock: Clock,
    /// Input from frames that ran no tick, so that short presses are not lost at high frame rates.
    buffered_controls: Controls,
    overlay: DebugOverlay,
}

const fn assert_send_and_sync<T: Send + Sync>() {}
// Engines such as Bevy require both traits of a resource.
const _: () = assert_send_and_sync::<Game>();

impl Game {
    /// Starts the project, pack or map at `path`. See [`Setup::open`].
    ///
    /// # Errors
    ///
    /// Returns an error if [`Setup::open`] or [`Self::new`] fails.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::new(Setup::open(path)?)
    }

    /// Starts a game from `setup`.
    ///
    /// # Errors
    ///
    /// Returns an error if the start map or its player is missing, or if a required file cannot be loaded.
    pub fn new(setup: Setup) -> Result<Self, Error> {
        match setup.save_file.clone() {
            Some(path) => Self::with_save_storage(setup, FileSaveStorage::new(path)),
            None => Self::with_save_slot(setup, SaveSlot::Memory(None)),
        }
    }

    /// Starts a game from `setup` that saves to `storage`. [`Setup::save_file`] is ignored.
    ///
    /// # Errors
    ///
    /// Returns the same errors as [`Self::new`].
    pub fn with_save_storage(setup: Setup, storage: impl SaveStorage + 'static) -> Result<Self, Error> {
        Self::with_save_slot(setup, SaveSlot::Persistent(Box::new(storage)))
    }

    fn with_save_slot(setup: Setup, save_slot: SaveSlot) -> Result<Self, Error> {
        let initial_scene = if setup.start == Start::Title { "title" } else { "field" };
        let (mut world, mut scenes) = (World::new(setup, save_slot)?, SceneStack::new());
        scenes.apply_transition(Next::Switch(initial_scene.into()), &mut world)?;
        let (input, clock, buffered_controls, overlay) = Default::default();
        Ok(Self { world, scenes, input, clock, buffered_controls, overlay })
    }

    /// Runs the ticks that are due after `elapsed`. Call it once per frame.
    ///
    /// # Errors
    ///
    /// Returns an error if [`Self::tick`] fails.
    pub fn advance(&mut self, elapsed: Duration, controls: Controls) -> Result<(), Error> {
        self.overlay.record_frame(elapsed);
        self.buffered_controls = controls | self.buffered_controls;
        for _ in 0..self.clock.advance(elapsed) {
            let buffered_controls = std::mem::take(&mut self.buffered_controls);
            self.tick(controls | buffered_controls)?;
        }
        Ok(())
    }

    /// Runs one tick (1/60 s) with `controls`.
    ///
    /// # Errors
    ///
    /// Returns an error if the active scene fails, for example on a dangling door. The error is also displayed to the
    /// player, and the game remains usable.
    pub fn tick(&mut self, controls: Controls) -> Result<(), Error> {
        self.input.advance(controls);
        self.overlay.is_visible ^= self.input.pressed(Button::Debug);
        self.world.tick_count += 1;
        let result = self.scenes.update(&mut self.world, &self.input);
        if let Err(error) = &result {
            // Use only the file name, because a full path would fill the message box.
            let text = format!("{}{}: {}", error.file.name(), error.location.localize(ENGLISH), error.kind);
            self.change_scene(Next::Push(Box::new(MessageScene::new(&text))))?;
        }
        result
    }

    /// Returns the draw list of the current frame, including text. Its area is the camera rectangle, at the project's
    /// resolution.
    pub fn frame(&self) -> DrawList<'_> {
        let mut painter = Painter::new(self.world.field().camera(), self.world.font());
        self.scenes.draw(&self.world, &mut painter);
        if self.overlay.is_visible {
            self.overlay.draw(&self.input, self.world.font(), &mut painter);
        }
        painter.list
    }

    /// Hot-reloads the documents and images in `assets`. An unchanged file costs only a pointer comparison.
    pub fn update_assets(&mut self, assets: &Assets) {
        self.world.update_assets(assets);
    }

    /// Returns the name of the topmost scene, or `None` after the player has quit.
    pub fn scene(&self) -> Option<&str> {
        self.scenes.top_scene_name()
    }

    /// Registers `factory` under `name`, so that actions and scenes can open it. It may replace a built-in scene.
    pub fn add_scene<S: GameScene + 'static>(&mut self, name: &str, factory: impl Fn() -> S + Send + Sync + 'static) {
        self.scenes.register_scene(name, factory);
    }

    /// Applies the transition `next`, for example to open a battle in response to an event.
    ///
    /// # Errors
    ///
    /// Returns an error if the scene name is not registered or [`GameScene::enter`] fails.
    pub fn change_scene(&mut self, next: Next) -> Result<(), Error> {
        self.scenes.apply_transition(next, &mut self.world)
    }

    /// Returns the shared game state.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Returns a mutable reference to the shared game state.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }
}
