//! The display layout and sprites of a tileset or character sheet.

use std::sync::{Arc, OnceLock};

use eframe::egui::Context;

use crate::bitmap::{Bitmap, Color, Sprite};
use crate::compose::{Draw, DrawList, apply_color_key, slice_tile};
use crate::geometry::{CellPoint, CellRect, CellSize, PixelOffset, PixelRect, PixelSize, iter_points};
use crate::model::{AssetPath, Assets, Grid, TileId, Tileset};

/// The maximum layout width of an image collection, in pixels, unless a single image is wider.
const COLLECTION_WIDTH: i32 = 512;
/// Images with more pixels are color-keyed on a background thread, to avoid stalling a frame.
const MAX_SYNC_PIXELS: usize = 1 << 19;

#[derive(Default)]
enum SheetContent {
    #[default]
    Missing,
    /// The keyed sprite, with its source image and color key.
    Sheet(Arc<OnceLock<Sprite>>, Arc<Bitmap>, Option<Color>),
    /// One slot per tile, in row-major order. Each sprite is created from the tileset and assets when first drawn.
    Collection(Vec<(TileId, OnceLock<Option<Sprite>>)>, Arc<Tileset>, Assets),
}

pub struct SheetView {
    content: SheetContent,
    /// The cell layout in the source image.
    source_grid: Grid,
    /// The cell layout on screen: `source_grid`, or a grid without spacing and margin.
    pub display_grid: Grid,
    pub cell_count: CellSize,
    pub bounds: PixelRect,
}

impl Default for SheetView {
    fn default() -> Self {
        let grid = Grid::from_cell_size(PixelSize::splat(1));
        Self {
            content: SheetContent::Missing,
            source_grid: grid,
            display_grid: grid,
            cell_count: CellSize::zero(),
            bounds: PixelRect::zero(),
        }
    }
}

impl SheetView {
    /// Updates the view from the document at `path`. If `packed`, spacing and margin are omitted.
    pub fn update_from_document(&mut self, ctx: &Context, assets: &Assets, path: &AssetPath, packed: bool) {
        let Some((sheet, key)) = assets.documents.get(path).and_then(|document| document.sheet()) else {
            return self.update_collection(assets, path);
        };
        let Some(image) = assets.images.get(&sheet.image) else { return *self = Self::default() };
        if !matches!(&self.content, SheetContent::Sheet(_, cached, cached_key) if Arc::ptr_eq(cached, image) && *cached_key == key)
        {
            self.content = SheetContent::Sheet(prepare_sprite(ctx, image.clone(), key), image.clone(), key);
        }
        (self.source_grid, self.cell_count) = (sheet.grid, sheet.grid.count_cells(image.size()));
        self.display_grid = if packed { Grid::from_cell_size(sheet.grid.cell) } else { sheet.grid };
        self.bounds = if packed { self.pixel_rect(CellRect::from_size(self.cell_count)) } else { image.bounds() };
    }

    fn update_collection(&mut self, assets: &Assets, path: &AssetPath) {
        let Some(tileset) = assets.tileset(path) else { return *self = Self::default() };
        if matches!(&self.content, SheetContent::Collection(.., cached) if cached.is_current_subset_of(assets, path)) {
            return;
        }
        let (mut tiles, mut cell) = (Vec::new(), PixelSize::splat(1));
        for (&id, tile) in &tileset.tiles {
            if let Some((_, region)) = tile.image.as_ref().and_then(|tile_image| assets.resolve_tile_image(tile_image))
            {
                tiles.push((id, OnceLock::new()));
                cell = cell.max(region.size());
            }
        }
        let columns = (COLLECTION_WIDTH / cell.width).clamp(1, 8);
        self.cell_count = CellSize::new(columns, (tiles.len() as i32 + columns - 1) / columns);
        self.display_grid = Grid { spacing: PixelOffset::splat(2), ..Grid::from_cell_size(cell) };
        self.content = SheetContent::Collection(tiles, tileset.clone(), assets.subset_for(path));
        self.bounds = self.pixel_rect(CellRect::from_size(self.cell_count));
    }

    pub fn is_collection(&self) -> bool {
        matches!(self.content, SheetContent::Collection(..))
    }

    /// Returns the display rectangle of `cells`, in pixels.
    pub fn pixel_rect(&self, cells: CellRect) -> PixelRect {
        let last = (cells.max - euclid::vec2(1, 1)).min(self.cell_count.to_vector().to_point());
        PixelRect::new(
            self.display_grid.cell_rect(cells.min.min(last + euclid::vec2(1, 1))).min,
            self.display_grid.cell_rect(last).max,
        )
    }

    /// Returns the display cells that intersect `area`.
    pub fn visible_cells(&self, area: PixelRect) -> CellRect {
        let cells = crate::geometry::rect_from_corners(
            self.display_grid.cell_at(area.min),
            self.display_grid.cell_at(area.max),
        );
        cells.intersection(&CellRect::from_size(self.cell_count)).unwrap_or_default()
    }

    /// Returns the tile id at `cell`, which may lie inside a joined tile, or `None` if `cell` is out of bounds.
    pub fn tile_id_at(&self, cell: CellPoint) -> Option<TileId> {
        CellRect::from_size(self.cell_count).contains(cell).then_some(())?;
        match &self.content {
            SheetContent::Collection(tiles, ..) => {
                Some(tiles.get((cell.y * self.cell_count.width + cell.x) as usize)?.0)
            }
            _ => TileId::from_cell(cell),
        }
    }

    /// Converts `block` from tileset cells to display cells.
    pub fn to_display_cells(&self, block: CellRect) -> CellRect {
        let SheetContent::Collection(tiles, ..) = &self.content else { return block };
        let slot = tiles.binary_search_by_key(&TileId::from_cell(block.min), |(id, _)| Some(*id)).unwrap_or(0) as i32;
        CellRect::from_origin_and_size(
            CellPoint::new(slot % self.cell_count.width, slot / self.cell_count.width),
            CellSize::splat(1),
        )
    }

    pub fn build_draw_list(&self, area: PixelRect) -> DrawList<'_> {
        let cells = iter_points(self.visible_cells(area));
        let draws = match &self.content {
            SheetContent::Sheet(sprite, ..)
                if let Some(sprite) = sprite.get().filter(|_| self.display_grid == self.source_grid) =>
            {
                vec![Draw::new(sprite, (0, 0).into())]
            }
            SheetContent::Sheet(sprite, ..) if let Some(sprite) = sprite.get() => cells
                .map(|cell| Draw {
                    target: self.display_grid.cell_rect(cell),
                    source: self.source_grid.cell_rect(cell).min,
                    ..Draw::new(sprite, (0, 0).into())
                })
                .collect(),
            SheetContent::Missing | SheetContent::Sheet(..) => Vec::new(),
            SheetContent::Collection(tiles, tileset, assets) => {
                let create_draw = |cell: CellPoint| {
                    let (id, sprite) = tiles.get((cell.y * self.cell_count.width + cell.x) as usize)?;
                    let create_sprite = || slice_tile(assets, tileset, *id, CellSize::splat(1)).map(Sprite::new);
                    let (sprite, slot) =
                        (sprite.get_or_init(create_sprite).as_ref()?, self.display_grid.cell_rect(cell));
                    Some(Draw::new(sprite, (slot.min.x, slot.max.y - sprite.size().height).into()))
                };
                cells.filter_map(create_draw).collect()
            }
        };
        DrawList::new(area, draws)
    }
}

/// Applies `key` to `image` and returns the sprite. For a large image, a background thread sets it later.
fn prepare_sprite(ctx: &Context, image: Arc<Bitmap>, key: Option<Color>) -> Arc<OnceLock<Sprite>> {
    let (sprite, is_large) = (Arc::<OnceLock<_>>::default(), image.pixels().len() > MAX_SYNC_PIXELS);
    let (slot, ctx) = (sprite.clone(), ctx.clone());
    let prepare = move || _ = slot.set(Sprite::new(image.map(|color| apply_color_key(color, key))));
    if is_large {
        crate::edit::spawn_worker(move || {
            prepare();
            ctx.request_repaint();
        });
    } else {
        prepare();
    }
    sprite
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Document, TileImage};
    use crate::render::cpu;

    #[test]
    fn collection_view_reflects_image_changes() {
        let (path, image_path) = (AssetPath::new("a.tileset.ron"), |index| AssetPath::new(format!("{index}.png")));
        let gradient = |position: crate::geometry::PixelPoint| Color::rgb(position.x as u8, position.y as u8, 9);
        for tile_count in [3, 600] {
            let (mut tileset, mut assets) = (Tileset::default(), Assets::default());
            for index in 0..tile_count {
                let tile_image = TileImage { file: image_path(index), part: Some((1, 2, 4, 99)) };
                tileset.update_tile(TileId::new(index, 0), |tile| tile.image = Some(tile_image));
                assets.images.insert(image_path(index), Arc::new(Bitmap::from_fn((8, 8).into(), gradient)));
            }
            assets.documents.insert(path.clone(), Document::Tileset(Arc::new(tileset)));
            let (ctx, mut sheet_view) = (Context::default(), SheetView::default());
            let mut render_second_slot = |assets: &Assets| {
                sheet_view.update_from_document(&ctx, assets, &path, true);
                cpu::render(&sheet_view.build_draw_list(sheet_view.display_grid.cell_rect((1, 0).into())))
                    .map(|pixel| pixel.straight())
            };
            assert_eq!(
                render_second_slot(&assets),
                Bitmap::from_fn((4, 6).into(), |position| gradient(position + PixelOffset::new(1, 2)))
            );
            assets.images.insert(image_path(1), Arc::new(Bitmap::from_pixel((8, 8).into(), Color::WHITE)));
            assert_eq!(render_second_slot(&assets), Bitmap::from_pixel((4, 6).into(), Color::WHITE));
        }
    }
}
