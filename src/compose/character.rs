//! Character positioning, and clipping of characters by bush tiles.

use super::draw_list::{Draw, Millis};
use super::scene::Scene;
use crate::bitmap::{Coverage, Premultiplied};
use crate::geometry::{
    CellPoint, PixelOffset, PixelPoint, PixelRect, cell_origin, cell_to_pixel_rect, find_overlapping_cells, iter_points,
};
use crate::model::{AssetPath, Character, Depth, Diagonal, Facing, Layer, Opacity, Role};

/// The drawable state of a character, in the editor or in the running game.
#[derive(Clone, Copy, Debug)]
pub struct CharacterInstance<'a> {
    /// The path of the character sheet.
    pub sheet: &'a AssetPath,
    /// The cell that the character occupies.
    pub at: CellPoint,
    /// The offset in pixels from that cell.
    pub pixel_offset: PixelOffset,
    /// The facing direction.
    pub facing: Facing,
    /// The diagonal movement direction. If the sheet has frames for it, they replace those of `facing`.
    pub diagonal: Option<Diagonal>,
    /// The index into the looping walk animation. 0 is the idle frame.
    pub frame_index: usize,
    /// The elevation level.
    pub level: u8,
    /// The opacity of the sprite.
    pub opacity: Opacity,
}

impl<'a> From<&'a Character> for CharacterInstance<'a> {
    fn from(character: &'a Character) -> Self {
        let Character { ref sheet, at, nudge: pixel_offset, facing, level, opacity, .. } = *character;
        Self { sheet, at, pixel_offset, facing, diagonal: None, frame_index: 0, level, opacity }
    }
}

/// A character's unclipped draw, with the data needed to sort and split it.
#[derive(Clone, Copy)]
pub struct CharacterDraw<'a> {
    pub draw: Draw<'a>,
    pub foot: i32,
    /// The bottom edge of the frame in map pixels, excluding any outline.
    frame_bottom: i32,
    level: u8,
    ignores_bushes: bool,
}

impl CharacterInstance<'_> {
    /// Returns the bounds of the character's sprite in map pixels.
    pub fn bounds(&self, scene: &Scene) -> PixelRect {
        self.compute_draw(scene).draw.target
    }

    pub(super) fn compute_draw<'s>(&self, scene: &'s Scene) -> CharacterDraw<'s> {
        let (sprites, tile_size) = (scene.get_character_sprites(self.sheet), scene.map().tile);
        let sprite = sprites.get_frame(self.facing, self.diagonal, self.frame_index);
        let top_left = cell_origin(self.at, tile_size) + self.pixel_offset;
        let foot = top_left.y + tile_size.height;
        let frame_bottom = foot - sprites.lift;
        let frame_origin = PixelPoint::new(
            top_left.x + (tile_size.width - sprites.frame_size.width).div_euclid(2),
            frame_bottom - sprites.frame_size.height,
        );
        let draw = Draw::new(sprite, frame_origin - (sprite.size() - sprites.frame_size) / 2);
        let draw = Draw { tint: Premultiplied::WHITE.multiply_alpha(self.opacity.to_alpha()), ..draw };
        CharacterDraw { draw, foot, frame_bottom, level: self.level, ignores_bushes: sprites.ignores_bushes }
    }
}

impl<'a> CharacterDraw<'a> {
    /// Calls `emit` with the entire draw, or with per-cell parts if it overlaps a bush tile. `layers` is ordered top to
    /// bottom.
    pub fn split_by_bushes(&self, scene: &Scene, layers: &[&Layer], time: Millis, mut emit: impl FnMut(Draw<'a>)) {
        let tile_size = scene.map().tile;
        let cells = find_overlapping_cells(self.draw.target, tile_size);
        let find_bush = |cell| find_bush_at(scene, layers, self.level, scene.map().wrap_position(cell), time);
        if self.ignores_bushes || iter_points(cells).all(|cell| find_bush(cell).is_none()) {
            return emit(self.draw);
        }
        for cell in iter_points(cells) {
            let mut visible_area = cell_to_pixel_rect(cell, tile_size);
            if let Some((rows, alpha)) = find_bush(cell) {
                let mut covered_area = visible_area;
                covered_area.min.y =
                    (self.frame_bottom - i32::from(rows)).clamp(visible_area.min.y, visible_area.max.y);
                visible_area.max.y = covered_area.min.y;
                if let Some(clipped) = self.draw.clipped(covered_area).filter(|_| alpha > 0) {
                    emit(Draw { tint: clipped.tint.multiply_alpha(alpha), ..clipped });
                }
            }
            if let Some(draw) = self.draw.clipped(visible_area) {
                emit(draw);
            }
        }
    }
}

/// Returns the `rows` and `alpha` of the topmost bush tile in `cell`, or `None` if there is none or an opaque floor
/// tile covers it. `layers` lists the visible layers, top to bottom.
pub(crate) fn find_bush_at(
    scene: &Scene,
    layers: &[&Layer],
    level: u8,
    cell: CellPoint,
    time: Millis,
) -> Option<(u16, u8)> {
    for layer in layers.iter().filter(|layer| layer.level == level) {
        let Some(tile_sprite) = layer.cells().and_then(|cells| scene.get_tile_sprite(cells, cell)) else { continue };
        match tile_sprite.depth {
            Depth::Bush { rows, alpha } => return Some((rows, alpha)),
            Depth::Flat
                if layer.role <= Role::Background
                    && layer.is_opaque()
                    && tile_sprite.frame_at(time).0.coverage() == Coverage::Opaque =>
            {
                return None;
            }
            _ => {}
        }
    }
    None
}
