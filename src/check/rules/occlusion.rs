//! Checks for flat foreground tiles that occlude a character standing in front of them.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::bitmap::Sprite;
use crate::check::diagnostic::{Diagnostic, DiagnosticTarget, Fix};
use crate::check::kind::DiagnosticKind;
use crate::check::map_context::{MapContext, get_character_position};
use crate::check::reachable_cells::ReachableCells;
use crate::compose::{CharacterInstance, Millis, slice_character_frame};
use crate::geometry::{CellOffset, CellPoint, PixelOffset, PixelRect, cell_origin, iter_points, rect_from_corners};
use crate::model::{AssetPath, Assets, CellGrid, Character, Depth, Facing, Layer, Parallax, Role, TileRefKind};
use crate::play::GridPosition;

/// The maximum number of columns that a tree crown or lintel may extend from its support.
const MAX_OVERHANG_COLUMNS: i32 = 4;
/// Pixels with a lower alpha are treated as shadows or lighting, which overlap characters by design.
const MIN_OCCLUDING_ALPHA: u8 = 192;

/// Reports the tiles that occlude the tallest character. `party` lists the sheets that appear on every map.
pub fn check_head_occlusion(
    context: &MapContext,
    reachable: &ReachableCells,
    assets: &Assets,
    party: &[AssetPath],
) -> Vec<Diagnostic> {
    let (map, scene) = (&context.map, context.collision.scene());
    let can_occlude = |layer: &Layer| {
        let is_plain = !layer.hidden && !layer.attach && layer.parallax == Parallax::default();
        layer.role == Role::Foreground && is_plain && layer.opacity.to_alpha() >= MIN_OCCLUDING_ALPHA
    };
    let layers = map.layers.iter().enumerate().filter(|(_, layer)| can_occlude(layer));
    let mut layers = layers.filter_map(|(index, layer)| Some((index, layer, layer.cells()?))).peekable();
    let sheets: BTreeSet<_> = party.iter().chain(map.characters.iter().map(|character| &character.sheet)).collect();
    let sprite_bounds = sheets
        .into_iter()
        .filter(|_| layers.peek().is_some())
        .filter_map(|sheet| Some((sheet, compute_visible_bounds(context, assets, sheet)?)));
    let Some((tallest_sheet, visible_bounds)) = sprite_bounds
        .min_by_key(|(_, visible_bounds)| visible_bounds.min.y)
        .filter(|(_, visible_bounds)| visible_bounds.min.y < 0)
    else {
        return Vec::new();
    };
    let (mut diagnostics, mut reported) = (Vec::new(), BTreeSet::new());
    let occupied: FxHashSet<_> =
        map.characters.iter().map(|character| get_character_position(map, character)).collect();
    for (index, layer, cells) in layers {
        let max_rows = (layer.offset.y.max(0) - visible_bounds.min.y) / map.tile.height + 1;
        let scanner = ColumnScanner { context, cells, level: layer.level, max_rows: max_rows.min(map.size.height) };
        let check_cell = |(position, cell)| {
            let tile_ref = map.tile_table.get(cell).filter(|tile_ref| tile_ref.form != TileRefKind::Corner)?;
            let tile_sprite = scene
                .get_tile_sprite(cells, position)
                .filter(|tile_sprite| !matches!(tile_sprite.depth, Depth::Upright { .. }))?;
            (!reported.contains(&(&tile_ref.tileset, tile_ref.tile))).then_some(())?;
            let (base, is_supported) = scanner.find_structure_base(position)?;
            let front = context
                .collision
                .wrap_position(GridPosition { cell: CellPoint::new(position.x, base + 1), level: layer.level });
            // An unsupported tile may be a canopy, which occludes characters by design.
            let is_accessible = is_supported
                && if reachable.is_visited { reachable.contains(front) } else { context.is_walkable(front) };
            let can_be_occupied = is_accessible || occupied.contains(&front);
            let sprite = tile_sprite.frame_at(Millis(0)).0;
            let top_left =
                layer.offset + tile_sprite.offset + PixelOffset::new(0, map.tile.height - sprite.size().height);
            let visible_bounds = visible_bounds
                .translate(cell_origin(CellPoint::new(0, base + 1 - position.y), map.tile).to_vector() - top_left);
            (can_be_occupied && has_occluding_pixel(sprite, visible_bounds)).then_some(())?;
            reported.insert((&tile_ref.tileset, tile_ref.tile));
            let foot = (base - position.y) * map.tile.height - layer.offset.y;
            let kind = DiagnosticKind::OccludedHead {
                tileset: tile_ref.tileset.stem(),
                tile: tile_ref.tile,
                character: tallest_sheet.stem(),
            };
            let diagnostic =
                Diagnostic::new(kind, &context.path).with_location(DiagnosticTarget::Layer(index), position);
            Some(Diagnostic {
                fix: Some(Fix { tileset: tile_ref.tileset.clone(), tile: tile_ref.tile, foot }),
                ..diagnostic
            })
        };
        diagnostics.extend(cells.iter_non_empty().filter_map(check_cell));
    }
    diagnostics
}

/// Returns the bounding box of a character's visible pixels in its idle frame, relative to the top left of its cell.
fn compute_visible_bounds(context: &MapContext, assets: &Assets, path: &AssetPath) -> Option<PixelRect> {
    let sheet = assets.character(path)?;
    let bitmap = slice_character_frame(assets, sheet, *sheet.frames(Facing::Down).first()?)?;
    let visible_pixels =
        iter_points(bitmap.bounds()).filter(|&position| bitmap.get(position).is_some_and(|pixel| pixel.alpha() > 0));
    let top_left = CharacterInstance::from(&Character::new("", path.clone(), CellPoint::zero()))
        .bounds(context.collision.scene())
        .min;
    Some(
        visible_pixels
            .map(|position| rect_from_corners(position, position))
            .reduce(|bounds, pixel| bounds.union(&pixel))?
            .translate(top_left.to_vector()),
    )
}

fn has_occluding_pixel(sprite: &Sprite, area: PixelRect) -> bool {
    let (bitmap, area) = (sprite.bitmap(), area.intersection(&sprite.bitmap().bounds()).unwrap_or_default());
    iter_points(area).any(|position| bitmap.get(position).is_some_and(|pixel| pixel.alpha() >= MIN_OCCLUDING_ALPHA))
}

/// Scans the columns of one foreground layer downwards to find the base of a structure.
struct ColumnScanner<'a> {
    context: &'a MapContext,
    cells: &'a CellGrid,
    level: u8,
    /// The maximum distance in rows at which a character's head can overlap a tile.
    max_rows: i32,
}

impl ColumnScanner<'_> {
    fn is_painted(&self, position: CellPoint) -> bool {
        !self.cells.get(self.context.map.wrap_position(position)).is_empty()
    }

    /// Scans down from `position` through painted cells and then solid cells (such as a trunk). Returns the last row
    /// and whether any cell was solid, or `None` if the scan exceeds `max_rows`.
    fn find_base(&self, position: CellPoint) -> Option<(i32, bool)> {
        let is_solid = |y| {
            self.context
                .collision
                .get_passage(GridPosition { cell: CellPoint::new(position.x, y), level: self.level })
                .is_solid()
        };
        let mut is_supported = is_solid(position.y);
        for y in position.y..position.y + self.max_rows {
            match is_solid(y + 1) {
                true => is_supported = true,
                false if !is_supported && self.is_painted(CellPoint::new(position.x, y + 1)) => {}
                false => return Some((y, is_supported)),
            }
        }
        None
    }

    /// Like [`Self::find_base`], but also accepts a support in a neighboring column.
    fn find_structure_base(&self, position: CellPoint) -> Option<(i32, bool)> {
        let list_neighbors = |direction| {
            (1..=MAX_OVERHANG_COLUMNS).map(move |distance| position + CellOffset::new(direction * distance, 0))
        };
        let neighbors = [-1, 1]
            .into_iter()
            .flat_map(|direction| list_neighbors(direction).take_while(|&neighbor| self.is_painted(neighbor)));
        let mut bases = std::iter::once(position).chain(neighbors).map(|position| self.find_base(position));
        bases.find(|base| base.is_none_or(|(_, is_supported)| is_supported)).unwrap_or_else(|| self.find_base(position))
    }
}
