//! The `field` scene, which updates movement on the map and executes triggered actions.

use super::message::MessageScene;
use super::scene::{GameScene, Next};
use crate::compose::compose_with;
use crate::error::Error;
use crate::model::{Button, Effect};
use crate::play::input::state::Input;
use crate::play::movement::TriggeredAction;
use crate::play::text::Painter;
use crate::play::world::World;

#[derive(Default)]
pub struct MapScene {
    /// The action whose effect is deferred until its message is closed.
    deferred_action: Option<TriggeredAction>,
}

impl GameScene for MapScene {
    fn name(&self) -> &str {
        "field"
    }

    fn update(&mut self, world: &mut World, input: &Input) -> Result<Next, Error> {
        world.music = world.field().scene().map().music.clone();
        if let Some(triggered) = self.deferred_action.take() {
            return apply_effect(&triggered, world);
        }
        if input.pressed(Button::Menu) {
            return Ok(Next::Open("pause".into()));
        }
        let Some(triggered) = world.update_map(input) else { return Ok(Next::Stay) };
        world.change_switches(&triggered.action.clears, &triggered.action.sets);
        if triggered.action.say.is_empty() {
            return apply_effect(&triggered, world);
        }
        let message = MessageScene::new(&triggered.action.say);
        self.deferred_action = Some(triggered).filter(|triggered| triggered.action.effect != Effect::Nothing);
        Ok(Next::Push(Box::new(message)))
    }

    fn draw<'a>(&'a self, world: &'a World, painter: &mut Painter<'a>) {
        painter.list = compose_with(world.field().scene(), &world.view(), world.field().list_characters());
    }

    fn is_opaque(&self) -> bool {
        true
    }
}

fn apply_effect(triggered: &TriggeredAction, world: &mut World) -> Result<Next, Error> {
    match &triggered.action.effect {
        Effect::Nothing | Effect::Stairs(_) => {}
        Effect::Go { map, object, facing } => {
            let map = map.as_ref().unwrap_or(world.field().path()).clone();
            world.teleport_party(triggered, &map, object, *facing)?;
        }
        Effect::Scene(name) if name == "field" => {}
        Effect::Scene(name) => return Ok(Next::Open(name.clone())),
        Effect::Event(name) => world.emit_event(name.clone()),
    }
    Ok(Next::Stay)
}
