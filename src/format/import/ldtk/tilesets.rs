//! Converts LDtk tilesets, and collects level backgrounds into an image collection tileset.

use std::collections::BTreeMap;

use super::schema::{Tile, TilesetDefinition};
use crate::error::ErrorKind;
use crate::format::fs::file_names::FileNameAllocator;
use crate::geometry::{PixelOffset, PixelPoint, PixelRect, PixelSize};
use crate::model::limits::Quantity;
use crate::model::{AssetPath, Flip, Grid, Sheet, TileId, TileImage, TileRef, Tileset, Value, limits};

struct TilesetEntry {
    path: AssetPath,
    tileset: Tileset,
    image_bounds: PixelRect,
}

pub struct TilesetRegistry {
    by_uid: BTreeMap<i64, TilesetEntry>,
    backgrounds: (AssetPath, Tileset),
}

impl TilesetRegistry {
    /// Converts `definitions`, skipping those without an image file, such as LDtk's built-in icons.
    pub fn new(project: &AssetPath, definitions: &[TilesetDefinition]) -> Result<Self, ErrorKind> {
        let mut names = FileNameAllocator::default();
        let mut allocate_path =
            |name| AssetPath::new(project.join(format!("{}.tileset", names.allocate_name(name, "tileset"))));
        let mut by_uid = BTreeMap::new();
        for definition in definitions {
            let Some(image) = &definition.rel_path else { continue };
            let tileset = convert_tileset(definition, project.resolve(image))?;
            let image_bounds = PixelRect::from_size(PixelSize::new(definition.px_wid.into(), definition.px_hei.into()));
            by_uid.insert(
                definition.uid,
                TilesetEntry { path: allocate_path(&definition.identifier), tileset, image_bounds },
            );
        }
        Ok(Self { by_uid, backgrounds: (allocate_path("backgrounds"), Tileset::default()) })
    }

    pub fn find_path(&self, uid: Option<i64>) -> Option<&AssetPath> {
        Some(&self.by_uid.get(&uid?)?.path)
    }

    /// Returns the tile reference and pixel size for `tile` in the tileset `uid`, or `None` if it is out of bounds.
    pub fn resolve_tile(&mut self, uid: Option<i64>, tile: &Tile) -> Option<(TileRef, PixelSize)> {
        let TilesetEntry { path, tileset, image_bounds } = self.by_uid.get_mut(&uid?)?;
        let Sheet { image: file, grid } = tileset.sheet.clone()?;
        let cell = grid.cell_at(PixelPoint::from(tile.src.map(i32::from)));
        let (id, cell_rect) = (TileId::from_cell(cell)?, grid.cell_rect(cell));
        // LDtk counts a partial last column or row as tiles, and mapchip does not.
        let source_rect = cell_rect.intersection(image_bounds)?;
        if source_rect != cell_rect {
            tileset.update_tile(id, |tile| tile.image = Some(create_tile_image(file, source_rect)));
        }
        let flip = Flip { horizontal: tile.f & 1 != 0, vertical: tile.f & 2 != 0, diagonal: false };
        Some((TileRef { flip, ..TileRef::new(path.clone(), id) }, source_rect.size()))
    }

    /// Returns a tile reference for the `source_rect` region of the background image `file`, adding the tile if it is
    /// new.
    pub fn add_background(&mut self, file: AssetPath, source_rect: PixelRect) -> TileRef {
        const COLUMNS: usize = 16;
        let (path, tileset) = &mut self.backgrounds;
        let image = Some(create_tile_image(file, source_rect));
        let existing_id = tileset.tiles.iter().find(|(_, tile)| tile.image == image).map(|(&id, _)| id);
        let count = tileset.tiles.len();
        let id = existing_id.unwrap_or(TileId::new((count % COLUMNS) as u16, (count / COLUMNS) as u16));
        tileset.update_tile(id, |tile| tile.image = image);
        TileRef::new(path.clone(), id)
    }

    pub fn into_tilesets(self) -> impl Iterator<Item = (AssetPath, Tileset)> {
        self.by_uid.into_values().map(|entry| (entry.path, entry.tileset)).chain([self.backgrounds])
    }
}

fn create_tile_image(file: AssetPath, source_rect: PixelRect) -> TileImage {
    TileImage {
        file,
        part: Some((
            source_rect.min.x as u16,
            source_rect.min.y as u16,
            source_rect.width() as u16,
            source_rect.height() as u16,
        )),
    }
}

fn convert_tileset(definition: &TilesetDefinition, image: AssetPath) -> Result<Tileset, ErrorKind> {
    let &TilesetDefinition { tile_grid_size, spacing, padding, columns, .. } = definition;
    limits::check_range(Quantity::GridSize, [tile_grid_size], limits::SHEET_SIDE)?;
    limits::check_range(Quantity::Gap, [spacing, padding], limits::GAP)?;
    let (spacing, margin) = (PixelOffset::splat(spacing.into()), PixelOffset::splat(padding.into()));
    let grid = Grid { cell: PixelSize::splat(tile_grid_size.into()), spacing, margin };
    let mut tileset = Tileset { sheet: Some(Sheet { image, grid }), ..Tileset::default() };
    let mut set_property = |tile_index: u32, name: &str, value: Value| {
        let id = TileId::new((tile_index % columns.max(1)) as u16, (tile_index / columns.max(1)) as u16);
        tileset.update_tile(id, |tile| drop(tile.fields.0.insert(name.to_owned(), value)));
    };
    for custom in &definition.custom_data {
        set_property(custom.tile_id, "data", Value::Text(custom.data.clone()));
    }
    for tag in &definition.enum_tags {
        for &tile_index in &tag.tile_ids {
            set_property(tile_index, &tag.enum_value_id, Value::Flag(true));
        }
    }
    Ok(tileset)
}
