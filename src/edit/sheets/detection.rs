//! Creation of tilesets and character sheets from the inspection of an image.

use std::sync::Arc;

use super::presets::CharacterPreset;
use crate::bitmap::Coverage;
use crate::format::FileKind;
use crate::geometry::PixelSize;
use crate::inspect::Inspection;
use crate::model::{AssetPath, CharacterSheet, Document, Grid, Sheet, Tileset};

/// Returns `FileKind::Character` if the grid matches a character layout and no cell is fully opaque, otherwise
/// `FileKind::Tileset`.
pub fn detect_sheet_kind(image: &AssetPath, inspection: &Inspection) -> FileKind {
    let Some(grid) = inspection.grids.first().map(|best| best.grid) else { return FileKind::Tileset };
    let (count, preset) =
        (grid.count_cells(inspection.size), CharacterPreset::detect_from_image(image, inspection.size, &grid));
    let has_character_layout = preset != CharacterPreset::Rows || count.height == 4 && (3..=4).contains(&count.width);
    let has_no_opaque_tile = inspection.tiles.iter().all(|tile| tile.coverage != Coverage::Opaque);
    if has_character_layout && has_no_opaque_tile { FileKind::Character } else { FileKind::Tileset }
}

/// Creates a document of `kind` for `image`, with the best grid and the color key from `inspection`.
pub fn create_sheet_document(kind: FileKind, image: &AssetPath, inspection: &Inspection) -> Document {
    let grid = inspection.grids.first().map_or(Grid::from_cell_size(PixelSize::splat(16)), |best| best.grid);
    let (sheet, color_key) = (Sheet { image: image.clone(), grid }, inspection.color_key.as_ref().map(|key| key.color));
    if kind != FileKind::Character {
        return Document::Tileset(Arc::new(Tileset { sheet: Some(sheet), color_key, ..Tileset::default() }));
    }
    let mut character = CharacterSheet::new(sheet, color_key);
    CharacterPreset::detect_from_image(image, inspection.size, &grid).apply_layout(&mut character, inspection.size, 0);
    Document::Character(Arc::new(character))
}

/// Returns `document` with its image replaced by `image`, a copy downscaled by `factor`, and its grid scaled to match.
pub fn downscale_sheet(mut document: Document, image: &AssetPath, factor: i32) -> Document {
    if let Some((sheet, _)) = document.sheet_mut() {
        let Grid { cell, spacing, margin } = sheet.grid;
        // Round up, since a source pixel that the image edge clips still becomes one pixel.
        let margin = margin.map(|margin| (margin + factor - 1) / factor);
        *sheet = Sheet {
            image: image.clone(),
            grid: Grid { cell: (cell / factor).max(PixelSize::splat(1)), spacing: spacing / factor, margin },
        };
    }
    document
}
