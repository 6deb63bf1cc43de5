//! The title screen.

use super::menu::Menu;
use super::scene::{GameScene, Next};
use super::static_screen::ScreenContent;
use crate::error::Error;
use crate::play::input::state::Input;
use crate::play::text::Painter;
use crate::play::world::World;

#[derive(Clone, Copy, Default)]
enum TitleMenuItem {
    Continue,
    #[default]
    NewGame,
    Quit,
}

#[derive(Default)]
pub struct TitleScene {
    content: ScreenContent,
    menu: Menu<TitleMenuItem>,
}

impl GameScene for TitleScene {
    fn name(&self) -> &str {
        "title"
    }

    fn enter(&mut self, world: &mut World) -> Result<(), Error> {
        let items = [
            (TitleMenuItem::Continue, "Continue"),
            (TitleMenuItem::NewGame, "New game"),
            (TitleMenuItem::Quit, "Quit"),
        ];
        self.menu = Menu::new(world, &items[usize::from(!world.has_saved_game())..], 80);
        let (config, name) = (world.project().title.clone(), world.project().name.clone());
        self.content.load_config(world, &config, &name)
    }

    fn update(&mut self, world: &mut World, input: &Input) -> Result<Next, Error> {
        match self.menu.update(world, input) {
            None => return Ok(Next::Stay),
            Some(TitleMenuItem::Quit) => return Ok(Next::Quit),
            Some(TitleMenuItem::Continue) => world.load_saved_game()?,
            Some(TitleMenuItem::NewGame) => world.start_new_game()?,
        }
        Ok(Next::Switch("field".into()))
    }

    fn draw<'a>(&'a self, world: &'a World, painter: &mut Painter<'a>) {
        self.content.draw(world, painter);
        self.menu.draw(world, painter);
    }

    fn is_opaque(&self) -> bool {
        true
    }
}
