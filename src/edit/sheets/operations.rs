//! Sheet operations that also change other files.

use std::sync::Arc;

use super::{ReshapeOperation, SheetAnalyzer, SheetEdit, downscale_sheet, reshape_tileset};
use crate::bitmap::Bitmap;
use crate::edit::commands::outcome::ActionResult;
use crate::edit::documents::state::apply_auto_layer_rules;
use crate::edit::documents::tabs::Tabs;
use crate::edit::documents::workspace::Workspace;
use crate::edit::files::sync::FileSync;
use crate::edit::jobs::job_queue::JobKind;
use crate::edit::jobs::output::{EditorJobs, JobOutput};
use crate::edit::jobs::payloads::SheetImage;
use crate::edit::notifications::state::Notifications;
use crate::edit::notifications::status::StatusMessage;
use crate::edit::project::search::count_all_cells;
use crate::error::EditorError;
use crate::export::write_bitmap;
use crate::format::{Disk, Error, Source, write_if_changed};
use crate::model::ops::unique_name::generate_name_candidates;
use crate::model::{AssetPath, Assets};

/// Returns an unused path in the directory of `sibling`, made of `stem`, a number if necessary, and `extension`.
fn find_unused_file_path(sibling: &AssetPath, stem: &str, extension: &str) -> Option<AssetPath> {
    generate_name_candidates(stem, '-')
        .map(|name| sibling.resolve(name + extension))
        .find(|new_path| !new_path.exists())
}

/// Applies `edit` to the tileset or character sheet at `path`.
pub fn apply_sheet_edit(workspace: &mut Workspace<'_>, path: AssetPath, edit: SheetEdit) -> ActionResult {
    let (label, document) = (edit.undo_label(), workspace.assets().documents.get(&path));
    let edited = document.and_then(|document| edit.apply(document)).ok_or(StatusMessage::TargetMissing)?;
    workspace.commit_documents(label, vec![(path, edited)]);
    Ok(())
}

/// Computes `operations` on `tileset` and on the loaded maps that use it.
pub fn reshape_tiles(assets: &Assets, jobs: &mut EditorJobs, tileset: AssetPath, operations: Vec<ReshapeOperation>) {
    let label = if matches!(operations[..], [ReshapeOperation::Split(_)]) { "step.split" } else { "step.join" };
    let cost = count_all_cells(assets).saturating_mul(operations.len());
    jobs.run_edit(assets, &tileset.clone(), cost, move |assets| match reshape_tileset(assets, &tileset, &operations) {
        Ok(mut documents) => {
            apply_auto_layer_rules(&mut documents, assets);
            JobOutput::DocumentsEdited(label, documents)
        }
        Err(message) => JobOutput::Rejected(message),
    });
}

/// Returns the active sheet's path, its image's path and the decoded image.
pub fn find_active_sheet(tabs: &Tabs, assets: &Assets) -> Option<(AssetPath, AssetPath, Arc<Bitmap>)> {
    let (path, document) = tabs.active_document(assets)?;
    let (image_path, image) = assets.images.get_key_value(&document.sheet()?.0.image)?;
    Some((path.clone(), image_path.clone(), image.clone()))
}

/// Writes the active sheet's image at the native resolution that `analyzer` detected.
pub fn save_downscaled_image(
    tabs: &Tabs,
    assets: &Assets,
    analyzer: &SheetAnalyzer,
    jobs: &mut EditorJobs,
) -> ActionResult {
    let (sheet_path, old_path, image) = find_active_sheet(tabs, assets).ok_or(StatusMessage::TargetMissing)?;
    let upscaling = analyzer.analysis.as_ref().ok_or(StatusMessage::AnalysisPending)?.inspection.upscale;
    let image_path = find_unused_file_path(&old_path, &format!("{}-1x", old_path.stem()), ".png");
    let image_path = image_path.ok_or_else(|| Error::new(&old_path, EditorError::PathTaken))?;
    jobs.spawn_job(JobKind::Write, &image_path.clone(), move || {
        let image = Arc::new(upscaling.downscale_bitmap(&image));
        write_bitmap(&image_path, &image)?;
        let (label, downscale_factor) = ("step.true_size", upscaling.factor);
        Ok(JobOutput::SheetImageWritten(SheetImage { label, sheet_path, image_path, image, downscale_factor }))
    });
    Ok(())
}

/// Copies the active sheet's image into the directory of the sheet's file.
pub fn copy_image_into_project(tabs: &Tabs, assets: &Assets, jobs: &mut EditorJobs) -> ActionResult {
    let (sheet_path, old_path, image) = find_active_sheet(tabs, assets).ok_or(StatusMessage::TargetMissing)?;
    let extension = old_path.name().split_off(old_path.stem().len());
    let image_path = find_unused_file_path(&sheet_path, &old_path.stem(), &extension);
    let image_path = image_path.ok_or_else(|| Error::new(&old_path, EditorError::PathTaken))?;
    jobs.spawn_job(JobKind::Write, &image_path.clone(), move || {
        write_if_changed(&image_path, &Disk.bytes(&old_path)?)?;
        let (label, downscale_factor) = ("step.copy_image", 1);
        Ok(JobOutput::SheetImageWritten(SheetImage { label, sheet_path, image_path, image, downscale_factor }))
    });
    Ok(())
}

/// Makes the sheet use the image that was `written`, as one undo step.
pub fn replace_sheet_image(
    workspace: &mut Workspace<'_>,
    files: &mut FileSync,
    notifications: &mut Notifications,
    written: SheetImage,
) -> ActionResult {
    let SheetImage { label, sheet_path, image_path, image, downscale_factor } = written;
    let version = workspace.documents.store.version(&sheet_path).ok_or(StatusMessage::TargetMissing)?;
    files.add_image(&mut workspace.documents.store, &image_path, image);
    let document = downscale_sheet(version.document, &image_path, downscale_factor);
    workspace.commit_separate_step(label, vec![(sheet_path, document)]);
    notifications.show_status(StatusMessage::Saved { name: image_path.name() });
    Ok(())
}
