//! One-click conversions of the selected block or the entire sheet to an upright tile, terrains or animations.

use eframe::egui::Ui;
use lucide_icons::Icon;
use rust_i18n::t;

use super::state::{SheetEditorState, dispatch_edit};
use crate::edit::Action;
use crate::edit::sheets::{ReshapeOperation, TilesetEdit};
use crate::geometry::CellRect;
use crate::inspect::autotile::{AutotileCandidate, detect_block_autotiles, detect_sheet_autotiles};
use crate::model::{AssetPath, Assets, Depth, Tileset};
use crate::ui::widgets::{UiContext, create_icon_text, show_help_text};

const MAX_CANDIDATES: usize = 4;

/// Caches the detected candidates for a sheet and a block, because detection reads pixels.
#[derive(Default)]
pub struct Suggestions(Option<(Assets, Option<CellRect>, Vec<AutotileCandidate>)>);

impl Suggestions {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut UiContext<'_>,
        path: &AssetPath,
        tileset: &Tileset,
        state: &mut SheetEditorState,
    ) {
        let candidates = self.detect_candidates(context.editor.assets(), path, tileset, state.selection);
        let can_make_upright = |&block: &CellRect| {
            let tile = state.selected_tile(tileset).map(|id| (tileset.tile(id), tileset.tile_bounds(id)));
            tile.is_some_and(|(tile, tile_block)| {
                tile.terrain.is_none() && (tile_block != block || tile.depth == Depth::Flat)
            })
        };
        let upright_block = state.selection.filter(|_| tileset.sheet.is_some()).filter(can_make_upright);
        if candidates.is_empty() && upright_block.is_none() {
            return;
        }
        show_help_text(ui, &t!(if state.selection.is_some() { "terrain.block" } else { "terrain.sheet" }));
        let show_button =
            |ui: &mut Ui, icon, key: &str| ui.button((create_icon_text(icon), t!(key))).accessible_name(t!(key));
        if let Some(block) = upright_block
            && show_button(ui, Icon::TreePine, "workshop.stand").on_hover_text(t!("workshop.stand_tip")).clicked()
        {
            context.dispatch(Action::ReshapeTiles(path.clone(), vec![ReshapeOperation::JoinUpright(block, 0)]));
        }
        for candidate in candidates.iter().take(MAX_CANDIDATES) {
            let is_terrain = candidate.parts.iter().any(|part| part.terrain.is_some());
            if show_button(ui, if is_terrain { Icon::Mountain } else { Icon::Film }, candidate.key).clicked() {
                dispatch_edit(context, path, TilesetEdit::ApplyAutotile(candidate.clone()));
                // Selects the terrain's anchor tile, which holds its settings.
                state.selection =
                    state.selection.and(candidate.parts.first()).map(|part| tileset.tile_bounds(part.tile));
            }
        }
    }

    fn detect_candidates(
        &mut self,
        assets: &Assets,
        path: &AssetPath,
        tileset: &Tileset,
        block: Option<CellRect>,
    ) -> &[AutotileCandidate] {
        let cached = self.0.take().filter(|(cached_assets, cached_block, _)| {
            cached_assets.is_current_subset_of(assets, path) && *cached_block == block
        });
        let (.., candidates) = self.0.insert(cached.unwrap_or_else(|| {
            let source = assets.subset_for(path);
            let mut candidates = block.map_or_else(
                || detect_sheet_autotiles(&source, tileset),
                |block| detect_block_autotiles(&source, tileset, block),
            );
            // Omits candidates that overlap a joined tile or are already applied.
            candidates.retain(|candidate| {
                !candidate.is_applied_to(tileset)
                    && block.is_none_or(|block| !tileset.multi_cell_tiles().any(|(_, cells)| cells.intersects(&block)))
            });
            (source, block, candidates)
        }));
        candidates
    }
}
