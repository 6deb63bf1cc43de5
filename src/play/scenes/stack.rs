//! The stack of active scenes and the registry of scene factories.

use std::collections::BTreeMap;

use super::map::MapScene;
use super::pause::PauseScene;
use super::scene::{GameScene, Next};
use super::static_screen::StaticScreenScene;
use super::title::TitleScene;
use crate::error::{Error, PlayError};
use crate::play::input::state::Input;
use crate::play::text::Painter;
use crate::play::world::World;

type SceneFactory = Box<dyn Fn() -> Box<dyn GameScene> + Send + Sync>;

/// Returns the names of the built-in scenes.
pub fn list_builtin_scenes() -> Vec<String> {
    SceneStack::new().factories.into_keys().collect()
}

pub struct SceneStack {
    factories: BTreeMap<String, SceneFactory>,
    /// The active scenes, topmost last. Empty after the game has ended.
    active: Vec<Box<dyn GameScene>>,
}

impl SceneStack {
    pub fn new() -> Self {
        let mut stack = Self { factories: BTreeMap::new(), active: Vec::new() };
        stack.register_scene("title", TitleScene::default);
        stack.register_scene("field", MapScene::default);
        stack.register_scene("pause", PauseScene::default);
        stack.register_scene("ending", StaticScreenScene::ending);
        stack.register_scene("game_over", StaticScreenScene::game_over);
        stack
    }

    pub fn register_scene<S: GameScene + 'static>(
        &mut self,
        name: &str,
        factory: impl Fn() -> S + Send + Sync + 'static,
    ) {
        self.factories.insert(name.into(), Box::new(move || Box::new(factory())));
    }

    pub fn top_scene_name(&self) -> Option<&str> {
        self.active.last().map(|scene| scene.name())
    }

    pub fn update(&mut self, world: &mut World, input: &Input) -> Result<(), Error> {
        let Some(top) = self.active.last_mut() else { return Ok(()) };
        let next = top.update(world, input)?;
        self.apply_transition(next, world)
    }

    pub fn apply_transition(&mut self, next: Next, world: &mut World) -> Result<(), Error> {
        let (retained_count, new_scene) = match next {
            Next::Stay => return Ok(()),
            Next::Open(name) => (self.active.len(), Some(self.create_scene(&name, world)?)),
            Next::Push(scene) => (self.active.len(), Some(scene)),
            Next::Close => (self.active.len().saturating_sub(1), None),
            Next::Switch(name) => (0, Some(self.create_scene(&name, world)?)),
            Next::Quit => (0, None),
        };
        for mut scene in self.active.drain(retained_count..).rev() {
            scene.leave(world);
        }
        let Some(mut scene) = new_scene else { return Ok(()) };
        // Push the scene even if `enter` fails, so that the player can still close one whose image is missing.
        let result = scene.enter(world);
        self.active.push(scene);
        result
    }

    pub fn draw<'a>(&'a self, world: &'a World, painter: &mut Painter<'a>) {
        let first_visible_index = self.active.iter().rposition(|scene| scene.is_opaque()).unwrap_or(0);
        for scene in &self.active[first_visible_index..] {
            scene.draw(world, painter);
        }
    }

    fn create_scene(&self, name: &str, world: &World) -> Result<Box<dyn GameScene>, Error> {
        self.factories.get(name).map(|factory| factory()).ok_or_else(|| {
            let registered_names = self.factories.keys().cloned().collect();
            Error::new(world.field().path(), PlayError::UnknownScene { name: name.into(), registered_names })
        })
    }
}
