//! Builds a depth-sorted draw list from the visible part of a scene.

use std::ops::Range;

use super::attachment::find_host_tile;
use super::character::CharacterInstance;
use super::depth::{DepthBand, DrawInfo, DrawSource, SortKey, TieBreaker, compute_flat_sort_key};
use super::draw_list::{Draw, DrawList, Millis, View};
use super::scene::{LayerSprites, Scene};
use super::sprites::image_layer::{ImageLayerSprite, compute_parallax_offset, compute_scroll_offset};
use super::sprites::tile_object::TileObjectSprite;
use crate::bitmap::{Color, Coverage, Premultiplied};
use crate::geometry::{
    CellPoint, CellRect, PixelOffset, PixelPoint, PixelRect, PixelSize, cell_origin, find_overlapping_cells,
};
use crate::model::limits::OFFSET;
use crate::model::{Cell, CellGrid, Depth, DrawOrder, ImageLayer, Layer, LayerData};

/// Composes `view` of `scene`, with the map's characters at their initial positions.
pub fn compose<'a>(scene: &'a Scene, view: &View) -> DrawList<'a> {
    compose_with(scene, view, scene.map().characters.iter().map(CharacterInstance::from))
}

/// Composes `view` of `scene` with `characters` instead of the map's own. `Tag` is `()`, or [`DrawInfo`] to record each
/// draw's source.
pub fn compose_with<'a, 'f, Tag: Copy + From<DrawInfo>>(
    scene: &'a Scene,
    view: &View,
    characters: impl IntoIterator<Item = CharacterInstance<'f>>,
) -> DrawList<'a, Tag> {
    DrawListBuilder::new(scene, view, true).build(characters)
}

/// Returns every draw that is non-transparent at `pixel`, back to front, including those behind opaque tiles.
pub fn find_draws_at<'a, 'f>(
    scene: &'a Scene,
    view: &View,
    characters: impl IntoIterator<Item = CharacterInstance<'f>>,
    pixel: PixelPoint,
) -> Vec<Draw<'a, DrawInfo>> {
    let view = View { area: PixelRect::from_origin_and_size(pixel, PixelSize::splat(1)), ..*view };
    let mut draws = DrawListBuilder::new(scene, &view, false).build(characters).draws;
    draws.retain(|draw| draw.sample_pixel(pixel).alpha() > 0);
    draws
}

/// A visible layer with its tint and offset for the current view.
struct LayerPass<'a> {
    index: usize,
    layer_order: u16,
    layer: &'a Layer,
    tint: Premultiplied,
    offset: PixelOffset,
}

struct DrawListBuilder<'a, Tag> {
    scene: &'a Scene,
    view: View,
    /// The cells in view. `covered` records, for each, whether an opaque tile in front has been found.
    cells: CellRect,
    covered: Vec<bool>,
    is_culling_enabled: bool,
    /// Ordered front to back, so that occluded tiles can be culled.
    flat_draws: Vec<Draw<'a, Tag>>,
    upright_draws: Vec<(SortKey, Draw<'a, Tag>)>,
    /// Decorations, front to back, each with the sort key of its host tile.
    attached_draws: Vec<(SortKey, Draw<'a, Tag>)>,
    /// The draw order and offset of each visible layer, by layer index. Used only for decorations.
    layer_placements: Vec<(u16, PixelOffset)>,
    next_change: Option<Millis>,
}

/// Returns the offsets of the repetitions of `0..length` that intersect `range`, or only 0 if `is_looping` is false.
fn list_wrap_offsets(is_looping: bool, length: i32, range: Range<i32>) -> impl DoubleEndedIterator<Item = i32> + Clone {
    let indices = if is_looping { range.start.div_euclid(length)..=(range.end - 1).div_euclid(length) } else { 0..=0 };
    indices.map(move |index| index * length)
}

impl<'a, Tag: Copy + From<DrawInfo>> DrawListBuilder<'a, Tag> {
    fn new(scene: &'a Scene, view: &View, is_culling_enabled: bool) -> Self {
        let cells = find_overlapping_cells(view.area, scene.map().tile);
        let cell_count = if view.area.is_empty() { 0 } else { cells.size().to_usize().area() };
        let (covered, flat_draws) = (vec![false; cell_count], Vec::with_capacity(cell_count + cell_count / 2));
        let (upright_draws, attached_draws, layer_placements) = Default::default();
        Self {
            scene,
            view: *view,
            cells,
            covered,
            is_culling_enabled,
            flat_draws,
            upright_draws,
            attached_draws,
            layer_placements,
            next_change: None,
        }
    }

    fn build<'f>(mut self, characters: impl IntoIterator<Item = CharacterInstance<'f>>) -> DrawList<'a, Tag> {
        let mut passes = self.collect_layer_passes();
        let layers_top_down: Vec<_> = passes.iter().rev().map(|pass| pass.layer).collect();
        for (index, character) in characters.into_iter().enumerate() {
            self.add_character(index, &character, &layers_top_down);
        }

        if passes.iter().any(|pass| pass.layer.attach) {
            self.layer_placements.resize(self.scene.map().layers.len(), Default::default());
            for pass in &passes {
                self.layer_placements[pass.index] = (pass.layer_order, pass.offset);
            }
        }
        passes.sort_by_key(|pass| compute_flat_sort_key(pass.layer.role, pass.layer.level));
        let mut spans = Vec::new();
        for pass in passes.iter().rev() {
            let start = self.flat_draws.len();
            match (&pass.layer.data, &self.scene.layers[pass.index]) {
                (LayerData::Tiles(cells), _) => self.add_tile_layer(pass, cells),
                (LayerData::Image(image_layer), LayerSprites::Image(sprite)) => {
                    self.add_image_layer(pass, image_layer, sprite)
                }
                (_, LayerSprites::Objects(object_sprites)) => self.add_tile_objects(pass, object_sprites),
                _ => {}
            }
            spans.push((compute_flat_sort_key(pass.layer.role, pass.layer.level), start..self.flat_draws.len()));
        }

        // The sort is stable, so a decoration stays immediately after the host whose sort key it shares.
        self.upright_draws.extend(self.attached_draws.drain(..).rev());
        self.upright_draws.sort_by_key(|&(sort_key, _)| sort_key);
        let mut draws = Vec::with_capacity(self.flat_draws.len() + self.upright_draws.len());
        let mut upright_draws = self.upright_draws.as_slice();
        for (order, span) in spans.into_iter().rev() {
            let lower_levels;
            (lower_levels, upright_draws) = upright_draws
                .split_at(upright_draws.partition_point(|(sort_key, _)| u16::from(sort_key.level) < order));
            draws.extend(lower_levels.iter().map(|&(_, draw)| draw));
            draws.extend(self.flat_draws[span].iter().rev());
        }
        draws.extend(upright_draws.iter().map(|&(_, draw)| draw));
        let fill = self.scene.map().fill.unwrap_or(Color::CLEAR).to_premultiplied();
        DrawList {
            area: self.view.area,
            background: self.covered.contains(&false).then_some(fill),
            draws,
            next_change: self.next_change,
        }
    }

    /// Returns the visible layers, bottom to top.
    fn collect_layer_passes(&self) -> Vec<LayerPass<'a>> {
        let (map, camera) = (self.scene.map(), self.view.camera);
        let compute_offset = |camera, factor| {
            compute_parallax_offset(camera, factor).clamp((*OFFSET.start()).into(), (*OFFSET.end()).into()) as i32
        };
        let create_pass = |(layer_order, index): (u16, usize)| {
            let layer = &map.layers[index];
            let tint = layer.tint.unwrap_or(Color::WHITE).to_premultiplied().multiply_alpha(layer.opacity.to_alpha());
            let (x, y) = layer.parallax.0;
            LayerPass {
                index,
                layer_order,
                layer,
                tint,
                offset: layer.offset + PixelOffset::new(compute_offset(camera.x, x), compute_offset(camera.y, y)),
            }
        };
        (0..)
            .zip(map.layer_indices_by_draw_order())
            .map(create_pass)
            .filter(|pass| !pass.layer.hidden && !self.view.area.is_empty())
            .collect()
    }

    #[inline]
    fn record_change_time(&mut self, time: Option<Millis>) {
        if let Some(time) = time {
            self.next_change = Some(self.next_change.map_or(time, |existing| existing.min(time)));
        }
    }

    /// Adds `draw` to `band`. `position` breaks ties among the upright draws of one layer.
    #[inline]
    fn push_draw(
        &mut self,
        pass: &LayerPass<'_>,
        draw: Draw<'a>,
        source: DrawSource,
        band: DepthBand,
        position: CellPoint,
    ) {
        let level = pass.layer.level;
        let draw = draw.with_tag(pass.tint, DrawInfo { source, level, band }.into());
        match band {
            DepthBand::Upright { foot } => {
                let tie_breaker =
                    TieBreaker::Tile { layer_order: pass.layer_order, row: position.y, column: position.x };
                self.upright_draws.push((SortKey { level, foot, tie_breaker }, draw));
            }
            _ => self.flat_draws.push(draw),
        }
    }

    fn add_tile_layer(&mut self, pass: &LayerPass<'_>, cells: &CellGrid) {
        let (map, extent) = (self.scene.map(), self.scene.extent);
        // Include every cell whose sprite, anchored at the cell's bottom left, can intersect the view.
        let area = self.view.area.translate(-pass.offset - PixelOffset::new(0, map.tile.height));
        let candidates =
            PixelRect::new(area.min - extent.max.to_vector() + map.tile, area.max - extent.min.to_vector());
        let mut candidates = find_overlapping_cells(candidates, map.tile);
        if !map.looping.1 {
            (candidates.min.y, candidates.max.y) = (candidates.min.y.max(0), candidates.max.y.min(map.size.height));
        }
        let is_bottom_up = matches!(map.order, DrawOrder::RightUp | DrawOrder::LeftUp);
        for row_offset in 0..candidates.height() {
            let y = if is_bottom_up { candidates.min.y + row_offset } else { candidates.max.y - 1 - row_offset };
            let (row, row_start) = (y.rem_euclid(map.size.height), self.flat_draws.len());
            for left in list_wrap_offsets(map.looping.0, map.size.width, candidates.x_range()).rev() {
                for (first_column, run) in
                    cells.iter_row_spans(row, candidates.min.x - left..candidates.max.x - left).rev()
                {
                    for (offset, &cell) in run.iter().enumerate().rev().filter(|(_, cell)| !cell.is_empty()) {
                        let column = first_column + offset as i32;
                        self.add_tile(pass, cells, cell, CellPoint::new(column, row), CellPoint::new(left + column, y));
                    }
                }
            }
            if matches!(map.order, DrawOrder::LeftDown | DrawOrder::LeftUp) {
                self.flat_draws[row_start..].reverse();
            }
        }
    }

    /// Adds the tile stored at `map_cell` and displayed at `view_cell`. The two differ on a looping map.
    #[inline(always)]
    fn add_tile(
        &mut self,
        pass: &LayerPass<'_>,
        cells: &CellGrid,
        cell: Cell,
        map_cell: CellPoint,
        view_cell: CellPoint,
    ) {
        let (scene, tile_size) = (self.scene, self.scene.map().tile);
        let Some(tile_sprite) = scene.resolve_cell_sprite(cell, cells, map_cell) else { return };
        let (sprite, next_change) = tile_sprite.frame_at(self.view.time);
        let cell_top_left = cell_origin(view_cell, tile_size);
        let bottom_left = cell_top_left + pass.offset + PixelOffset::new(0, tile_size.height);
        let draw = Draw::new(sprite, bottom_left + tile_sprite.offset - PixelOffset::new(0, sprite.size().height));
        if !draw.target.intersects(&self.view.area) {
            return;
        }
        self.record_change_time(next_change);
        if pass.layer.attach && self.try_attach_decoration(pass, draw, map_cell, view_cell) {
            return;
        }
        let band = DepthBand::from_role_and_depth(pass.layer.role, tile_sprite.depth, bottom_left.y);
        if draw.target == PixelRect::from_origin_and_size(cell_top_left, tile_size)
            && !matches!(band, DepthBand::Upright { .. })
        {
            let relative_cell = view_cell - self.cells.min;
            let covered =
                &mut self.covered[relative_cell.y as usize * self.cells.width() as usize + relative_cell.x as usize];
            if *covered {
                return;
            }
            *covered = self.is_culling_enabled && sprite.coverage() == Coverage::Opaque && pass.tint.alpha() == 255;
        }
        if sprite.coverage() != Coverage::Empty {
            self.push_draw(pass, draw, DrawSource::Tile { layer: pass.index, cell: map_cell }, band, view_cell);
        }
    }

    /// Adds `draw` as a decoration of its host tile. Returns `false` if it has no host.
    #[inline(never)]
    fn try_attach_decoration(
        &mut self,
        pass: &LayerPass<'_>,
        draw: Draw<'a>,
        map_cell: CellPoint,
        view_cell: CellPoint,
    ) -> bool {
        let Some(host) = find_host_tile(self.scene, pass.index, view_cell) else { return false };
        let (level, (layer_order, offset)) = (pass.layer.level, self.layer_placements[host.layer]);
        let (foot, tie_breaker) =
            (host.foot + offset.y, TieBreaker::Tile { layer_order, row: host.cell.y, column: host.cell.x });
        let info = DrawInfo {
            source: DrawSource::Tile { layer: pass.index, cell: map_cell },
            level,
            band: DepthBand::Upright { foot },
        };
        self.attached_draws.push((SortKey { level, foot, tie_breaker }, draw.with_tag(pass.tint, info.into())));
        true
    }

    fn add_image_layer(&mut self, pass: &LayerPass<'_>, settings: &ImageLayer, sprite: &'a ImageLayerSprite) {
        let (layer, camera) = (pass.layer, self.view.camera);
        let axes = [
            (layer.offset.x, settings.scroll.0, camera.x, layer.parallax.0.0),
            (layer.offset.y, settings.scroll.1, camera.y, layer.parallax.0.1),
        ];
        let start = axes.map(|(offset, speed, camera, parallax)| {
            let (scroll_offset, next_change) = compute_scroll_offset(speed, self.view.time);
            self.record_change_time(next_change);
            i128::from(offset) + scroll_offset + compute_parallax_offset(camera, parallax)
        });
        for draw in sprite.build_draws(start, self.view.area) {
            self.push_draw(
                pass,
                draw,
                DrawSource::ImageLayer(pass.index),
                DepthBand::from_role_and_depth(layer.role, Depth::Flat, 0),
                CellPoint::zero(),
            );
        }
    }

    fn add_tile_objects(&mut self, pass: &LayerPass<'_>, sprites: &'a [TileObjectSprite]) {
        for TileObjectSprite { object, position, sprite: tile_sprite } in sprites.iter().rev() {
            let (sprite, next_change) = tile_sprite.frame_at(self.view.time);
            let draw = Draw::new(sprite, *position + pass.offset);
            for wrap_offset in self.list_visible_wrap_offsets(draw.target) {
                let band = DepthBand::from_role_and_depth(
                    pass.layer.role,
                    tile_sprite.depth,
                    draw.target.max.y + wrap_offset.y,
                );
                self.record_change_time(next_change);
                let source = DrawSource::Object { layer: pass.index, object: *object };
                self.push_draw(pass, draw.translate(wrap_offset), source, band, CellPoint::new(*object as i32, 0));
            }
        }
    }

    fn add_character(&mut self, index: usize, character: &CharacterInstance<'_>, layers_top_down: &[&Layer]) {
        let character_draw = character.compute_draw(self.scene);
        for wrap_offset in self.list_visible_wrap_offsets(character_draw.draw.target) {
            let (level, foot) = (character.level, character_draw.foot + wrap_offset.y);
            let info = DrawInfo { source: DrawSource::Character(index), level, band: DepthBand::Upright { foot } };
            let sort_key = SortKey { level, foot, tie_breaker: TieBreaker::Character(index as u32) };
            character_draw.split_by_bushes(self.scene, layers_top_down, self.view.time, |draw| {
                self.upright_draws.push((sort_key, draw.translate(wrap_offset).with_tag(draw.tint, info.into())));
            });
        }
    }

    /// Returns the offsets at which `bounds` intersects the view: several on a looping map, otherwise at most (0, 0).
    fn list_visible_wrap_offsets(&self, bounds: PixelRect) -> impl Iterator<Item = PixelOffset> + use<Tag> {
        let (map, area) = (self.scene.map(), self.view.area);
        let (size, offset_range) =
            (map.bounds().size(), PixelRect::new(area.min - bounds.max.to_vector(), area.max - bounds.min.to_vector()));
        let x_offsets = list_wrap_offsets(map.looping.0, size.width, offset_range.x_range());
        let offsets = list_wrap_offsets(map.looping.1, size.height, offset_range.y_range())
            .flat_map(move |y| x_offsets.clone().map(move |x| PixelOffset::new(x, y)));
        offsets.filter(move |&wrap_offset| bounds.translate(wrap_offset).intersects(&area))
    }
}
