//! Project-wide search and replacement of tiles and object ids.

use std::sync::Arc;

use super::index::SearchResults;
use crate::edit::commands::outcome::ActionResult;
use crate::edit::documents::state::apply_auto_layer_rules;
use crate::edit::documents::tabs::EntityId;
use crate::edit::documents::workspace::Workspace;
use crate::edit::jobs::output::{EditorJobs, JobOutput};
use crate::edit::jobs::payloads::UsageSelection;
use crate::edit::maps::navigation::navigate_to;
use crate::edit::notifications::status::StatusMessage;
use crate::edit::preview::Preview;
use crate::edit::tools::CellSelection;
use crate::model::{AssetPath, Assets, Document, Map, Stamps, TileRef, TileUsage};

fn iter_maps(assets: &Assets) -> impl Iterator<Item = (&AssetPath, &Arc<Map>)> {
    assets.documents.keys().filter_map(|path| Some((path, assets.map(path)?)))
}

pub(crate) fn count_all_cells(assets: &Assets) -> usize {
    iter_maps(assets).map(|(_, map)| map.cell_count()).fold(0, usize::saturating_add)
}

fn search_tile(assets: &Assets, tile_ref: TileRef) -> SearchResults {
    let search_map = |(path, map): (&AssetPath, &Arc<Map>)| {
        let (path, counts) = (path.clone(), map.count_tile_usages(&tile_ref).into_iter().enumerate());
        counts.filter(|&(_, count)| count > 0).map(move |(layer, count)| (path.clone(), layer, count))
    };
    SearchResults { matches: iter_maps(assets).flat_map(search_map).collect(), tile_ref }
}

/// Replaces `old_tile` with `new_tile` in all maps and stamps. Returns the changed documents and the replacement count.
fn replace_tile_usages(assets: &Assets, old_tile: &TileRef, new_tile: &TileRef) -> (Vec<(AssetPath, Document)>, usize) {
    let (mut documents, mut total_count) = (Vec::new(), 0);
    for (path, document) in &assets.documents {
        let mut document = document.clone();
        let count = match &mut document {
            Document::Map(map) => Map::replace_tile(Arc::make_mut(map), old_tile, new_tile),
            Document::Stamps(stamps) => Stamps::replace_tile(Arc::make_mut(stamps), old_tile, new_tile),
            _ => 0,
        };
        total_count += count;
        documents.extend((count > 0).then(|| (path.clone(), document)));
    }
    apply_auto_layer_rules(&mut documents, assets);
    (documents, total_count)
}

/// Searches the loaded maps for `tile_ref`.
pub fn find_usages(assets: &Assets, jobs: &mut EditorJobs, tile_ref: TileRef) {
    let (tileset, cost) = (tile_ref.tileset.clone(), count_all_cells(assets));
    jobs.run_edit(assets, &tileset, cost, |assets| JobOutput::UsagesFound(search_tile(assets, tile_ref)));
}

/// Computes the selection of the matches of `search` on layer `layer_index` of the map at `path`.
pub fn select_usages(
    assets: &Assets,
    jobs: &mut EditorJobs,
    search: Option<&SearchResults>,
    path: AssetPath,
    layer_index: usize,
) -> ActionResult {
    let (map, search) = assets.map(&path).zip(search).ok_or(StatusMessage::TargetMissing)?;
    let layer = map.layers.get(layer_index).ok_or(StatusMessage::TargetMissing)?;
    let object = map.find_non_cell_usages(&search.tile_ref, layer_index).find_map(|usage| match usage {
        TileUsage::Object { layer, index } => Some(EntityId::Object { layer, index }),
        _ => None,
    });
    let grid_and_matcher = layer.cells().cloned().zip(map.create_cell_matcher(&search.tile_ref));
    jobs.run_edit(assets, &path.clone(), map.size.to_usize().area(), move |_| {
        let cells = grid_and_matcher.and_then(|(grid, is_match)| CellSelection::from_predicate(&grid, is_match));
        JobOutput::UsagesSelected(UsageSelection { path, layer_index, cells, object })
    });
    Ok(())
}

/// Navigates to `usages` and selects them.
pub fn show_usages(workspace: &mut Workspace<'_>, preview: &mut Preview, usages: UsageSelection) -> ActionResult {
    let UsageSelection { path, layer_index, cells, object } = usages;
    let first_run = cells.as_ref().and_then(|cells| cells.iter_runs().next());
    navigate_to(workspace, preview, &path, first_run.map(|run| run.min), object)?;
    workspace.update_selection(|selection| (selection.layer, selection.cells) = (layer_index, cells));
    Ok(())
}

/// Computes the replacement of `old_tile` with `new_tile` in the loaded maps and stamps.
pub fn replace_usages(assets: &Assets, jobs: &mut EditorJobs, old_tile: TileRef, new_tile: TileRef) {
    jobs.run_edit(assets, &old_tile.tileset.clone(), count_all_cells(assets), move |assets| {
        let (documents, usage_count) = replace_tile_usages(assets, &old_tile, &new_tile);
        JobOutput::UsagesReplaced { documents, usage_count, new_tile }
    });
}

/// Commits the result of [`replace_usages`] as one undo step, which belongs to the active document if that changed.
pub fn commit_replacement(workspace: &mut Workspace<'_>, mut documents: Vec<(AssetPath, Document)>) {
    documents.sort_by_key(|(path, _)| workspace.tabs.active_path() != Some(path));
    workspace.commit_separate_step_without_rules("step.replace", documents);
}

/// Changes the id of an object in the map at `path`, and updates the references to it in all loaded maps.
pub fn rename_object(workspace: &mut Workspace<'_>, path: &AssetPath, old_id: &str, new_id: String) -> ActionResult {
    let documents = workspace.assets().plan_object_rename(path, old_id, &new_id);
    workspace.commit_separate_step("step.change_object", documents.ok_or(StatusMessage::IdTaken { id: new_id })?);
    Ok(())
}
