//! The `GameScene` trait and scene transitions.

use crate::error::Error;
use crate::play::input::state::Input;
use crate::play::text::Painter;
use crate::play::world::World;

/// One mode of the game, such as the title, a menu or a battle. Only the topmost scene is updated.
pub trait GameScene: Send + Sync {
    /// Returns the scene's name, as used in reports.
    fn name(&self) -> &str;

    /// Called when the scene is pushed onto the stack.
    ///
    /// # Errors
    ///
    /// Returns an error if the scene cannot load its resources. The scene is pushed regardless.
    fn enter(&mut self, _world: &mut World) -> Result<(), Error> {
        Ok(())
    }

    /// Runs one tick and returns the requested transition.
    ///
    /// # Errors
    ///
    /// Returns an error if the update fails. The game displays it and continues.
    fn update(&mut self, world: &mut World, input: &Input) -> Result<Next, Error>;

    /// Draws the scene to `painter`, over the scenes below it.
    fn draw<'a>(&'a self, world: &'a World, painter: &mut Painter<'a>);

    /// Called when the scene is removed from the stack.
    fn leave(&mut self, _world: &mut World) {}

    /// Returns `true` if the scene covers the screen, so that the scenes below it are not drawn. Default: `false`.
    fn is_opaque(&self) -> bool {
        false
    }
}

/// The transition that a scene requests after a tick.
pub enum Next {
    /// Leaves the stack unchanged.
    Stay,
    /// Pushes the scene registered under this name.
    Open(String),
    /// Pushes this scene.
    Push(Box<dyn GameScene>),
    /// Pops the topmost scene.
    Close,
    /// Replaces the entire stack with the scene registered under this name.
    Switch(String),
    /// Clears the stack, which ends the game.
    Quit,
}
