//! A vertical menu controlled by buttons or the pointer.

use crate::bitmap::Color;
use crate::geometry::{PixelOffset, PixelPoint, PixelRect, PixelSize};
use crate::model::Button;
use crate::play::input::state::Input;
use crate::play::text::Painter;
use crate::play::world::World;

const SELECTED_COLOR: Color = Color::rgb(255, 220, 110);

#[derive(Default)]
pub struct Menu<T> {
    items: Vec<(T, String)>,
    selected_index: usize,
    panel: PixelRect,
}

impl<T: Copy> Menu<T> {
    /// Creates a menu from `items`, each with its English label, centered at `center_y_percent` of the screen height.
    pub fn new(world: &World, items: &[(T, &str)], center_y_percent: i32) -> Self {
        let items: Vec<_> = items.iter().map(|&(item, label)| (item, world.translate_text(label).to_owned())).collect();
        let (screen, line_height) = (world.project().resolution, world.font().line_height());
        let max_label_width =
            items.iter().map(|(_, label)| world.font().measure_width(label)).max().unwrap_or(0).min(screen.width);
        let size = PixelSize::new(max_label_width + line_height * 5 / 2, line_height * (items.len() as i32 + 1));
        let top = (screen.height * center_y_percent / 100 - size.height / 2).min(screen.height - size.height).max(0);
        let panel = PixelRect::from_origin_and_size(PixelPoint::new((screen.width - size.width) / 2, top), size);
        Self { items, selected_index: 0, panel }
    }

    /// Updates the selection from `input`. Returns the item confirmed in this tick, if any.
    pub fn update(&mut self, world: &World, input: &Input) -> Option<T> {
        let (item_count, line_height) = (self.items.len().max(1), world.font().line_height());
        let index_delta =
            usize::from(input.pressed(Button::Down)) + usize::from(input.pressed(Button::Up)) * (item_count - 1);
        self.selected_index = (self.selected_index + index_delta) % item_count;
        match input.click().filter(|&position| self.panel.contains(position)) {
            Some(position) => {
                self.selected_index = (((position.y - self.panel.min.y - line_height / 2) / line_height).max(0)
                    as usize)
                    .min(item_count - 1)
            }
            None if input.pressed(Button::Action) => {}
            None => return None,
        }
        self.items.get(self.selected_index).map(|&(item, _)| item)
    }

    pub fn draw(&self, world: &World, painter: &mut Painter<'_>) {
        let line_height = world.font().line_height();
        painter.panel(self.panel);
        for (index, (_, label)) in self.items.iter().enumerate() {
            let position =
                self.panel.min + PixelOffset::new(line_height / 2, line_height / 2 + index as i32 * line_height);
            if index == self.selected_index {
                painter.text("▶", position, SELECTED_COLOR);
            }
            painter.text(
                label,
                position + PixelOffset::new(line_height, 0),
                if index == self.selected_index { SELECTED_COLOR } else { Color::WHITE },
            );
        }
    }
}
