//! Saving and selecting the project's named stamps.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::edit::commands::outcome::ActionResult;
use crate::edit::documents::store::DocumentStore;
use crate::edit::documents::workspace::Workspace;
use crate::edit::files::load::load_document;
use crate::edit::files::sync::FileSync;
use crate::edit::jobs::output::EditorJobs;
use crate::edit::notifications::state::Notifications;
use crate::edit::notifications::status::StatusMessage;
use crate::edit::tools::Brush;
use crate::model::limits::STAMP_SIDE;
use crate::model::{Document, Stamps};

/// Saves the brush as the stamp `name`, replacing any stamp with that name.
pub fn save_stamp(
    workspace: &mut Workspace<'_>,
    files: &FileSync,
    notifications: &mut Notifications,
    name: String,
) -> ActionResult {
    let brush = workspace.tools.brush.as_ref().ok_or(StatusMessage::NoBrush)?;
    let path = files.config_paths().ok_or(StatusMessage::NoProject)?.stamps;
    let mut stamps = Stamps::clone(workspace.assets().stamps(&path).ok_or(StatusMessage::NoProject)?);
    if brush.size().width.max(brush.size().height) > *STAMP_SIDE.end() {
        return Err(StatusMessage::StampTooLarge { limit: *STAMP_SIDE.end() }.into());
    }
    stamps.0.retain(|stamp| stamp.name != name);
    stamps.0.push(brush.to_stamp(name.clone()));
    workspace.commit_separate_step("step.stamps", vec![(path, Document::Stamps(Arc::new(stamps)))]);
    notifications.show_status(StatusMessage::StampSaved { name });
    Ok(())
}

/// Returns the stamp `name` as a brush, and starts loading its tilesets.
pub fn load_stamp(store: &DocumentStore, files: &FileSync, jobs: &mut EditorJobs, name: String) -> ActionResult<Brush> {
    let stamps = files.config_paths().and_then(|paths| store.assets().stamps(&paths.stamps));
    let stamp = stamps.and_then(|stamps| stamps.0.iter().find(|stamp| stamp.name == name));
    let brush = stamp.and_then(Brush::from_stamp).ok_or(StatusMessage::NoStamp { name })?;
    let tilesets: BTreeSet<_> = brush.tile_refs().map(|tile_ref| &tile_ref.tileset).collect();
    for tileset in tilesets {
        load_document(store, jobs, tileset, None);
    }
    Ok(brush)
}
