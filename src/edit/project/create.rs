//! Creation of projects, maps, tilesets and character sheets.

use std::sync::Arc;

use super::defaults::create_default_project;
use crate::edit::commands::action::Action;
use crate::edit::commands::outcome::ActionResult;
use crate::edit::documents::close::discard_changes;
use crate::edit::documents::state::Documents;
use crate::edit::documents::store::DocumentStore;
use crate::edit::documents::workspace::Workspace;
use crate::edit::files::file_state::DiskState;
use crate::edit::files::load::load_document;
use crate::edit::files::save::request::document_extension;
use crate::edit::files::sync::FileSync;
use crate::edit::jobs::continuation::Continuation;
use crate::edit::jobs::job_queue::JobKind;
use crate::edit::jobs::output::{EditorJobs, JobOutput};
use crate::edit::jobs::payloads::DetectedSheet;
use crate::edit::maps::map_edit::find_unused_name;
use crate::edit::notifications::status::StatusMessage;
use crate::edit::tools::Tool;
use crate::error::EditorError;
use crate::format::{self, Error, FileKind, Pack};
use crate::model::{AssetPath, Document, MapTemplate, Project};

/// Creates a project in `directory` and opens it. An existing project there is opened unchanged.
pub fn create_project(jobs: &mut EditorJobs, directory: &AssetPath) {
    let file = AssetPath::new(directory.join(Pack::PROJECT_FILE));
    let project = Document::Project(Arc::new(Project { name: directory.name(), ..create_default_project() }));
    jobs.spawn_job(JobKind::Write, &file.clone(), move || {
        if !file.exists() {
            format::save_document(&file, &project)?;
        }
        Ok(JobOutput::ProjectCreated { file, project })
    });
}

/// Opens the project whose settings `project` were just written to `file`.
pub fn open_created_project(store: &mut DocumentStore, jobs: &mut EditorJobs, file: &AssetPath, project: Document) {
    // The directory may already be open, with a project document that had no file.
    if store.contains(file) {
        store.insert_loaded(file, project, DiskState::read(file));
    }
    jobs.push_output(JobOutput::FollowUp(Action::Open(AssetPath::new(file.directory()))));
}

/// Returns an unused path for `document` in the directory of `sibling`. A number is appended to `name` if necessary.
fn find_unused_path(store: &DocumentStore, sibling: &AssetPath, name: &str, document: &Document) -> AssetPath {
    let make_path = |name: &str| sibling.resolve(format!("{name}.{}", document_extension(document)));
    make_path(&find_unused_name(name, |name| make_path(name).exists() || store.contains(&make_path(name))))
}

pub fn create_map(
    workspace: &mut Workspace<'_>,
    jobs: &mut EditorJobs,
    path: &AssetPath,
    template: &MapTemplate,
) -> ActionResult {
    if path.exists() || workspace.documents.store.contains(path) {
        return Err(Error::new(path, EditorError::PathTaken).into());
    }
    for tileset in &template.tilesets {
        load_document(&workspace.documents.store, jobs, tileset, None);
    }
    workspace.documents.create_document(path, Document::Map(Arc::new(template.create_map())));
    workspace.activate_document(path)?;
    // Select the stamp tool unless an entity placement or a door link is pending.
    if workspace.tools.placement.is_none() && workspace.tools.door_link_source.is_none() {
        workspace.select_tool(Tool::Stamp);
    }
    Ok(())
}

/// Adds `sheet` as an unsaved document and activates it. Returns its path and its continuation.
pub fn add_sheet(
    workspace: &mut Workspace<'_>,
    files: &mut FileSync,
    sheet: DetectedSheet,
) -> ActionResult<(AssetPath, Option<Continuation>)> {
    let DetectedSheet { image_path, image, document, continuation } = sheet;
    files.add_image(&mut workspace.documents.store, &image_path, Arc::new(image));
    let sibling = files.project_file().or(workspace.tabs.last_map.as_ref()).unwrap_or(&image_path);
    let path = find_unused_path(&workspace.documents.store, sibling, &image_path.stem(), &document);
    if matches!(document, Document::Tileset(_)) {
        workspace.tools.tileset = Some(path.clone());
    }
    workspace.documents.create_document(&path, document);
    workspace.activate_document(&path)?;
    Ok((path, continuation))
}

/// Replaces the new tileset at `path` with a character sheet for the same image, or the reverse.
pub fn toggle_sheet_kind(
    workspace: &mut Workspace<'_>,
    files: &mut FileSync,
    jobs: &mut EditorJobs,
    path: &AssetPath,
) -> ActionResult {
    let (sheet, _) =
        workspace.assets().documents.get(path).and_then(Document::sheet).ok_or(StatusMessage::TargetMissing)?;
    if !workspace.documents.can_toggle_sheet_kind(path) {
        return Err(StatusMessage::SheetKindFixed.into());
    }
    let kind = if workspace.assets().tileset(path).is_some() { FileKind::Character } else { FileKind::Tileset };
    jobs.push_output(JobOutput::FollowUp(Action::NewSheet(sheet.image.clone(), kind)));
    discard_changes(workspace, files, std::slice::from_ref(path));
    Ok(())
}

pub fn add_remaining_characters(documents: &mut Documents, path: &AssetPath) -> ActionResult {
    let characters = documents.find_remaining_characters(path);
    if characters.is_empty() {
        return Err(StatusMessage::TargetMissing.into());
    }
    for character in characters {
        let (name, document) = (character.sheet.image.stem(), Document::Character(Arc::new(character)));
        documents.create_document(&find_unused_path(&documents.store, path, &name, &document), document);
    }
    Ok(())
}

/// Opens an unsaved copy of the loaded document at `from`, in the same directory.
pub fn duplicate_document(workspace: &mut Workspace<'_>, from: &AssetPath) -> ActionResult {
    let document = workspace.assets().documents.get(from).ok_or(StatusMessage::TargetMissing)?;
    let to = find_unused_path(&workspace.documents.store, from, &from.stem(), document);
    let copy = match document {
        Document::Map(map) => Document::Map(Arc::new(map.duplicate_as(from, &to))),
        _ => document.clone(),
    };
    workspace.documents.create_document(&to, copy);
    Ok(workspace.activate_document(&to)?)
}
