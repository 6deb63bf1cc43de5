//! Screens with an image and text: the ending, game over, and the title background.

use super::scene::{GameScene, Next};
use crate::bitmap::{Color, Sprite};
use crate::format::{Error, load_image};
use crate::geometry::PixelPoint;
use crate::model::{Font, Project, ScreenConfig};
use crate::play::input::state::Input;
use crate::play::text::{FontCache, Painter};
use crate::play::world::World;

const BACKGROUND_COLOR: Color = Color::rgb(12, 14, 28);

/// The loaded image and wrapped text of a screen.
#[derive(Default)]
pub struct ScreenContent {
    image: Option<Sprite>,
    heading_font: Option<FontCache>,
    /// The text lines, each with a flag that is `true` for a heading line.
    lines: Vec<(String, bool)>,
}

impl ScreenContent {
    /// Loads `config` and starts its music. `default_heading` is used if it has neither an image nor text.
    pub fn load_config(
        &mut self,
        world: &mut World,
        config: &ScreenConfig,
        default_heading: &str,
    ) -> Result<(), Error> {
        world.music = config.music.clone();
        let text = if config.text.is_empty() && config.picture.is_none() {
            world.translate_text(default_heading)
        } else {
            &config.text
        };
        let (heading, body) = text.split_once('\n').unwrap_or((text, ""));
        let (font, width) = (&world.project().font, world.project().resolution.width * 19 / 20);
        let heading_font =
            self.heading_font.insert(FontCache::new(world.source(), &Font { size: 2 * font.size, ..font.clone() })?);
        let body = world.font().wrap_text(body, width).into_iter().map(|line| (line, false));
        self.lines = heading_font.wrap_text(heading, width).into_iter().map(|line| (line, true)).chain(body).collect();
        let bitmap = config.picture.as_ref().map(|path| load_image(world.source(), path)).transpose()?;
        self.image = bitmap.map(|bitmap| Sprite::new(bitmap.map(Color::to_premultiplied)));
        Ok(())
    }

    pub fn draw<'a>(&'a self, world: &'a World, painter: &mut Painter<'a>) {
        let screen = painter.screen();
        painter.list.background = Some(BACKGROUND_COLOR.to_premultiplied());
        if let Some(image) = &self.image {
            painter.sprite(image, screen.center() - image.size() / 2);
        }
        let mut top = screen.height() / if self.image.is_some() { 8 } else { 4 };
        for (text, is_heading) in self.lines.iter().take(screen.height() as usize) {
            let font = self.heading_font.as_ref().filter(|_| *is_heading).unwrap_or(world.font());
            let position = PixelPoint::new((screen.width() - font.measure_width(text)) / 2, top);
            painter.text_in(font, text, position, Color::WHITE);
            top += font.line_height();
        }
    }
}

/// A scene that displays a static screen until the player confirms, then switches to the title.
pub struct StaticScreenScene {
    name: &'static str,
    heading: &'static str,
    get_config: fn(&Project) -> &ScreenConfig,
    content: ScreenContent,
}

impl StaticScreenScene {
    pub fn ending() -> Self {
        Self {
            name: "ending",
            heading: "The End",
            get_config: |project| &project.ending,
            content: ScreenContent::default(),
        }
    }

    pub fn game_over() -> Self {
        Self {
            name: "game_over",
            heading: "Game over",
            get_config: |project| &project.game_over,
            content: ScreenContent::default(),
        }
    }
}

impl GameScene for StaticScreenScene {
    fn name(&self) -> &str {
        self.name
    }

    fn enter(&mut self, world: &mut World) -> Result<(), Error> {
        let config = (self.get_config)(world.project()).clone();
        self.content.load_config(world, &config, self.heading)
    }

    fn update(&mut self, _world: &mut World, input: &Input) -> Result<Next, Error> {
        Ok(if input.confirms() { Next::Switch("title".into()) } else { Next::Stay })
    }

    fn draw<'a>(&'a self, world: &'a World, painter: &mut Painter<'a>) {
        self.content.draw(world, painter);
    }

    fn is_opaque(&self) -> bool {
        true
    }
}
