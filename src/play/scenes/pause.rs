//! The pause menu, drawn over the dimmed map.

use super::menu::Menu;
use super::message::MessageScene;
use super::scene::{GameScene, Next};
use crate::bitmap::Color;
use crate::error::Error;
use crate::model::Button;
use crate::play::input::state::Input;
use crate::play::text::Painter;
use crate::play::world::World;

const DIM_COLOR: Color = Color::rgba(0, 0, 0, 140);

#[derive(Clone, Copy, Default)]
enum PauseMenuItem {
    #[default]
    Resume,
    Save,
    Title,
}

#[derive(Default)]
pub struct PauseScene {
    menu: Menu<PauseMenuItem>,
}

impl GameScene for PauseScene {
    fn name(&self) -> &str {
        "pause"
    }

    fn enter(&mut self, world: &mut World) -> Result<(), Error> {
        self.menu = Menu::new(
            world,
            &[(PauseMenuItem::Resume, "Resume"), (PauseMenuItem::Save, "Save"), (PauseMenuItem::Title, "Title")],
            45,
        );
        Ok(())
    }

    fn update(&mut self, world: &mut World, input: &Input) -> Result<Next, Error> {
        Ok(match self.menu.update(world, input).or(input.pressed(Button::Menu).then_some(PauseMenuItem::Resume)) {
            None => Next::Stay,
            Some(PauseMenuItem::Resume) => Next::Close,
            Some(PauseMenuItem::Save) => {
                world.save()?;
                Next::Push(Box::new(MessageScene::new(world.translate_text("Saved."))))
            }
            Some(PauseMenuItem::Title) => Next::Switch("title".into()),
        })
    }

    fn draw<'a>(&'a self, world: &'a World, painter: &mut Painter<'a>) {
        painter.fill(painter.screen(), DIM_COLOR);
        self.menu.draw(world, painter);
    }
}
