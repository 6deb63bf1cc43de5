//! Adding and removing a map's tilesets. Painting with a tileset also adds it.

use std::sync::Arc;

use crate::edit::commands::outcome::ActionResult;
use crate::edit::documents::workspace::Workspace;
use crate::edit::notifications::status::StatusMessage;
use crate::error::EditorError;
use crate::format::Error;
use crate::model::{AssetPath, Document, Map};

/// Adds the loaded `tileset` to the most recently active map.
pub fn add_tileset_to_last_map(workspace: &mut Workspace<'_>, tileset: &AssetPath) -> ActionResult {
    let path = workspace.tabs.last_map.clone().ok_or(StatusMessage::NoMap)?;
    let mut map = Map::clone(workspace.assets().map(&path).ok_or(StatusMessage::NoMap)?);
    if workspace.assets().tileset(tileset).is_none() {
        return Err(Error::new(tileset, EditorError::NotTileset).into());
    }
    map.add_tileset(tileset);
    workspace.commit_separate_step("step.add_tileset", vec![(path, Document::Map(Arc::new(map)))]);
    workspace.tools.tileset = Some(tileset.clone());
    Ok(())
}

pub fn remove_tileset(workspace: &mut Workspace<'_>, tileset: &AssetPath) -> ActionResult {
    let (path, map, _) = workspace.require_active_map()?;
    let map = map.without_tileset(tileset).ok_or_else(|| StatusMessage::TilesetInUse { name: tileset.stem() })?;
    workspace.commit_separate_step("step.remove_tileset", vec![(path.clone(), Document::Map(Arc::new(map)))]);
    Ok(())
}
