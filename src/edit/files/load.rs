//! Loading of documents and images in the background.

use std::sync::Arc;

use super::file_state::DiskState;
use super::sync::FileSync;
use crate::compose::Scene;
use crate::edit::documents::store::DocumentStore;
use crate::edit::jobs::continuation::Continuation;
use crate::edit::jobs::job_queue::JobKind;
use crate::edit::jobs::output::{EditorJobs, JobOutput, LoadOutput};
use crate::edit::project::defaults::create_default_project;
use crate::format::{self, Disk, Error, FileKind, Loaded, Source, is_native};
use crate::model::{AssetPath, Document};

/// Loads the document at `path` unless it is in `store`, and then runs `continuation`.
pub fn load_document(
    store: &DocumentStore,
    jobs: &mut EditorJobs,
    path: &AssetPath,
    continuation: Option<Continuation>,
) {
    let path = path.clone();
    if !store.contains(&path) {
        jobs.spawn_job(JobKind::Read, &path.clone(), move || {
            Ok(JobOutput::DocumentsLoaded(read_document(&path, continuation)?))
        });
    } else if continuation.is_some() {
        jobs.push_output(JobOutput::DocumentsLoaded(LoadOutput::new(path, Loaded::default(), continuation)));
    }
}

/// Like [`load_document`], but also activates the document. The worker builds a map's scene, reusing the sprites of
/// `previous_scene`.
pub fn load_and_activate(
    store: &DocumentStore,
    jobs: &mut EditorJobs,
    previous_scene: Option<&Scene>,
    path: &AssetPath,
    continuation: Option<Continuation>,
) {
    let path = path.clone();
    if store.contains(&path) {
        let output = LoadOutput { should_activate: true, ..LoadOutput::new(path, Loaded::default(), continuation) };
        return jobs.push_output(JobOutput::DocumentsLoaded(output));
    }
    let (mut assets, previous_scene) = (store.assets().clone(), previous_scene.cloned());
    jobs.spawn_job(JobKind::Read, &path.clone(), move || {
        let output = read_document(&path, continuation)?;
        assets.add_missing(output.loaded.assets.clone());
        let scene =
            assets.map(&output.path).map(|map| Scene::with_cache(previous_scene.as_ref(), map.clone(), &assets));
        Ok(JobOutput::DocumentsLoaded(LoadOutput { should_activate: true, scene, ..output }))
    });
}

/// Reads the file at `path`. If it contains several maps, the output refers to the first.
fn read_document(path: &AssetPath, continuation: Option<Continuation>) -> Result<LoadOutput, Error> {
    let loaded = format::load(&Disk, path)?;
    let entry_path = loaded.maps.first().filter(|_| !loaded.assets.documents.contains_key(path)).unwrap_or(path);
    Ok(LoadOutput::new(entry_path.clone(), loaded, continuation))
}

/// Loads the project's unloaded maps that may reference `file`, so that one undo step can change them all, and then
/// runs `continuation`.
pub fn load_referencing_maps(
    store: &DocumentStore,
    files: &FileSync,
    jobs: &mut EditorJobs,
    file: &AssetPath,
    continuation: Continuation,
) {
    let maps = files.list_files(store, FileKind::Map).into_iter();
    let mut maps: Vec<_> = maps.filter(|map| is_native(map) && !store.contains(map)).cloned().collect();
    let (path, name) = (file.clone(), file.name());
    jobs.spawn_job(JobKind::Read, file, move || {
        maps.retain(|map| Disk.text(map).is_ok_and(|text| text.contains(&name)));
        let mut loaded = format::load_all(&Disk, &maps);
        let is_fatal = |error: &Error| maps.contains(&error.file) && !loaded.assets.documents.contains_key(&error.file);
        match loaded.errors.iter().position(is_fatal) {
            Some(index) => Err(loaded.errors.remove(index)),
            None => Ok(JobOutput::DocumentsLoaded(LoadOutput::new(path, loaded, Some(continuation)))),
        }
    });
}

/// Loads the image at `path` for a new image layer.
pub fn load_layer_image(files: &mut FileSync, jobs: &mut EditorJobs, path: AssetPath) {
    files.watcher.watch_file(&path);
    jobs.spawn_job(JobKind::Read, &path.clone(), move || {
        let image = format::load_image(&Disk, &path)?;
        Ok(JobOutput::LayerImageLoaded(path, image))
    });
}

/// Loads the configuration files once per project. A missing file gets default contents and is written only after it is
/// edited.
pub fn load_project_config(store: &mut DocumentStore, files: &mut FileSync, jobs: &mut EditorJobs) {
    if files.project_file() == files.loaded_project_file.as_ref() {
        return;
    }
    let Some(paths) = files.config_paths() else { return };
    files.loaded_project_file = Some(paths.project.clone());
    let defaults = [
        (paths.project, Document::Project(Arc::new(create_default_project()))),
        (paths.object_types, Document::ObjectTypes(Arc::default())),
        (paths.stamps, Document::Stamps(Arc::default())),
    ];
    for (path, document) in defaults {
        if path.exists() {
            load_document(store, jobs, &path, None);
        } else if !store.contains(&path) {
            store.insert_loaded(&path, document, DiskState::default());
        }
    }
}
