//! The drawing API for scenes.

use super::font_cache::FontCache;
use crate::bitmap::{Color, Sprite};
use crate::compose::{Draw, DrawList};
use crate::geometry::{
    PixelOffset, PixelPoint, PixelRect, PixelSize, cell_origin, find_overlapping_cells, iter_points,
};

const PANEL_COLOR: Color = Color::rgba(20, 24, 48, 235);
const BORDER_COLOR: Color = Color::rgb(236, 232, 216);
const SHADOW_COLOR: Color = Color::rgba(0, 0, 0, 200);

/// Appends draws to a frame. Positions are relative to the top left of the screen.
pub struct Painter<'a> {
    /// The draw list being built. Its area is the camera rectangle in map pixels.
    pub list: DrawList<'a>,
    font: &'a FontCache,
}

impl<'a> Painter<'a> {
    /// Creates a painter with an empty draw list that covers `camera`.
    pub fn new(camera: PixelRect, font: &'a FontCache) -> Self {
        Self { list: DrawList::new(camera, Vec::new()), font }
    }

    /// Returns the screen rectangle, with its origin at (0, 0).
    pub fn screen(&self) -> PixelRect {
        PixelRect::from_size(self.list.area.size())
    }

    /// Draws `sprite` with its top left at `position`.
    pub fn sprite(&mut self, sprite: &'a Sprite, position: PixelPoint) {
        self.push_draw(Draw::new(sprite, position), Color::WHITE);
    }

    /// Fills `area` with `color`.
    pub fn fill(&mut self, area: PixelRect, color: Color) {
        let (white, Some(area)) = (&self.font.white_sprite, area.intersection(&self.screen())) else { return };
        for tile_index in iter_points(find_overlapping_cells(area, white.size())) {
            if let Some(clipped) = Draw::new(white, cell_origin(tile_index, white.size())).clipped(area) {
                self.push_draw(clipped, color);
            }
        }
    }

    /// Draws a dark panel with a light border in `area`.
    pub fn panel(&mut self, area: PixelRect) {
        self.fill(area, PANEL_COLOR);
        let inner = area.inflate(-1, -1);
        let (horizontal_size, vertical_size) =
            (PixelSize::new(inner.width() - 2, 1), PixelSize::new(1, inner.height() - 2));
        let (right, bottom) = (inner.width() - 1, inner.height() - 1);
        for (offset, size) in [
            ((1, 0), horizontal_size),
            ((1, bottom), horizontal_size),
            ((0, 1), vertical_size),
            ((right, 1), vertical_size),
        ] {
            self.fill(PixelRect::from_origin_and_size(inner.min + PixelOffset::from(offset), size), BORDER_COLOR);
        }
    }

    /// Draws `line` in `color` with a drop shadow, with its top left at `position`.
    pub fn text(&mut self, line: &str, position: PixelPoint, color: Color) {
        self.text_in(self.font, line, position, color);
    }

    /// Like [`Self::text`], but uses `font` instead of the default font.
    pub fn text_in(&mut self, font: &'a FontCache, line: &str, position: PixelPoint, color: Color) {
        let right = self.screen().max.x;
        for (offset, color) in [(1, SHADOW_COLOR), (0, color)] {
            let mut pen = position + PixelOffset::new(offset, offset + font.baseline());
            for glyph in font.list_glyphs(line) {
                if pen.x > right {
                    break;
                }
                self.push_draw(Draw::new(&glyph.sprite, pen + glyph.offset), color);
                pen.x += glyph.advance;
            }
        }
    }

    fn push_draw(&mut self, draw: Draw<'a>, color: Color) {
        let draw = Draw { tint: color.to_premultiplied(), ..draw }.clipped(self.screen());
        self.list.draws.extend(draw.map(|draw| draw.translate(self.list.area.min.to_vector())));
    }
}
