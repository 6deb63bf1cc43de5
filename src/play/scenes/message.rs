//! The paginated message box.

use std::collections::VecDeque;

use super::scene::{GameScene, Next};
use crate::bitmap::Color;
use crate::error::Error;
use crate::geometry::{PixelOffset, PixelPoint, PixelRect, PixelSize};
use crate::model::Button;
use crate::play::input::state::Input;
use crate::play::text::Painter;
use crate::play::world::World;

const MAX_LINES_PER_PAGE: i32 = 3;

/// A scene that displays text over the map until it is dismissed. A blank line starts a new page.
#[derive(Debug)]
pub struct MessageScene {
    text: String,
    pages: VecDeque<Vec<String>>,
    panel: PixelRect,
}

impl MessageScene {
    /// Creates a message scene for `text`. Layout is deferred until the scene is pushed.
    pub fn new(text: &str) -> Self {
        Self { text: text.into(), pages: VecDeque::new(), panel: PixelRect::zero() }
    }
}

impl GameScene for MessageScene {
    fn name(&self) -> &str {
        "message"
    }

    fn enter(&mut self, world: &mut World) -> Result<(), Error> {
        let (screen, line_height) = (world.project().resolution, world.font().line_height());
        let (margin, lines_per_page) =
            (line_height / 4, MAX_LINES_PER_PAGE.min(screen.height / line_height - 1).max(1));
        let size = PixelSize::new(screen.width - 2 * margin, line_height * (lines_per_page + 1));
        // Move the box to the top of the screen if it would cover the player.
        let (map_state, bottom) = (world.field(), screen.height - margin - size.height);
        let player_bottom = map_state.player().bounds(map_state.scene()).max.y - map_state.camera().min.y;
        let hides_player = player_bottom > bottom && !map_state.scene().map().looping.1;
        self.panel =
            PixelRect::from_origin_and_size(PixelPoint::new(margin, if hides_player { margin } else { bottom }), size);
        let wrapped = world.font().wrap_text(&self.text, size.width - line_height - line_height / 2);
        let paragraphs = wrapped.split(String::is_empty);
        self.pages =
            paragraphs.flat_map(|paragraph| paragraph.chunks(lines_per_page as usize)).map(<[_]>::to_vec).collect();
        world.play_sound(world.project().sounds.message.clone());
        Ok(())
    }

    fn update(&mut self, world: &mut World, input: &Input) -> Result<Next, Error> {
        if input.confirms() || input.pressed(Button::Menu) {
            self.pages.pop_front();
            world.play_sound(world.project().sounds.message.clone().filter(|_| !self.pages.is_empty()));
        }
        Ok(if self.pages.is_empty() { Next::Close } else { Next::Stay })
    }

    fn draw<'a>(&'a self, world: &'a World, painter: &mut Painter<'a>) {
        let line_height = world.font().line_height();
        painter.panel(self.panel);
        for (row, text) in (0..).zip(self.pages.front().into_iter().flatten()) {
            painter.text(
                text,
                self.panel.min + PixelOffset::new(line_height / 2, line_height / 2 + row * line_height),
                Color::WHITE,
            );
        }
        if self.pages.len() > 1 {
            painter.text(
                "▼",
                self.panel.max - PixelOffset::new(line_height * 3 / 4, line_height + line_height / 4),
                Color::WHITE,
            );
        }
    }
}
