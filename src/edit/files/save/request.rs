//! The start of a save, with checks against data loss and against overwriting external changes.

use std::collections::{BTreeMap, BTreeSet};

use super::completion::SaveOutput;
use super::transaction::SaveTransaction;
use crate::edit::commands::action::{Action, Prompt};
use crate::edit::commands::outcome::ActionResult;
use crate::edit::documents::state::Documents;
use crate::edit::documents::tabs::Tabs;
use crate::edit::files::relocation::detection::{create_relocation_prompt, find_directory_blocking_save};
use crate::edit::files::sync::FileSync;
use crate::edit::jobs::job_queue::JobKind;
use crate::edit::jobs::output::{EditorJobs, JobOutput};
use crate::edit::notifications::status::StatusMessage;
use crate::edit::settings::Settings;
use crate::error::EditorError;
use crate::format::{self, Disk, Error, FileKind, Fingerprint, SavePlan, Source, is_native};
use crate::model::{AssetPath, Document};

/// Starts the jobs that save documents. No write job may be running, so that an older save never overwrites a newer one.
pub struct DocumentSaver<'a> {
    pub documents: &'a mut Documents,
    pub tabs: &'a Tabs,
    pub files: &'a mut FileSync,
    pub jobs: &'a mut EditorJobs,
    pub settings: &'a Settings,
}

impl DocumentSaver<'_> {
    /// Saves the active document. Stamps and object types are edited while painting, so they are saved with it.
    pub fn save_active_document(&mut self) -> ActionResult {
        let path = self.tabs.active_path().ok_or(StatusMessage::NoDocument)?;
        let paths = self.files.config_paths().map_or_default(|paths| Vec::from(paths.into_array()));
        let is_config_unsaved = paths.iter().any(|path| self.documents.store.is_unsaved(path));
        self.save_document(path, is_config_unsaved.then(|| Box::new(Action::Save { paths, next_action: None })))
    }

    pub fn save_all_documents(&mut self) -> ActionResult {
        self.save_documents(self.documents.store.unsaved_paths(), None)
    }

    /// Saves the unsaved documents in `paths` one at a time, and then runs `next_action`.
    pub fn save_documents(&mut self, mut paths: Vec<AssetPath>, next_action: Option<Box<Action>>) -> ActionResult {
        paths.retain(|path| self.documents.store.is_unsaved(path));
        // Save maps first: that also saves their imported tilesets, which avoids a prompt for each.
        paths.sort_by_key(|path| self.documents.assets().map(path).is_some());
        if let Some(path) = paths.pop() {
            return self.save_document(&path, Some(Box::new(Action::Save { paths, next_action })));
        }
        if let Some(action) = next_action {
            self.jobs.push_output(JobOutput::FollowUp(*action));
        }
        Ok(())
    }

    /// Saves the document at `path`. A file in another editor's format is never overwritten; it prompts for a new name.
    fn save_document(&mut self, path: &AssetPath, next_action: Option<Box<Action>>) -> ActionResult {
        if !is_native(path) {
            return Err(Prompt::SaveAs { from: path.clone(), next_action }.into());
        }
        self.save_document_as(path, path, false, next_action)
    }

    pub fn save_document_as(
        &mut self,
        from: &AssetPath,
        to: &AssetPath,
        overwrite: bool,
        next_action: Option<Box<Action>>,
    ) -> ActionResult {
        self.documents.history.end_undo_group();
        let version = self.documents.store.version(from).ok_or(StatusMessage::TargetMissing)?;
        self.check_destination(&version.document, from, to)?;
        let related_paths: Vec<_> =
            self.find_required_saves(from).into_iter().filter(|path| path != from && is_native(path)).collect();
        if let Some(directory) =
            find_directory_blocking_save(&self.documents.store, self.files, from, to, &related_paths)
        {
            let action = Action::SaveAs { from: from.clone(), to: to.clone(), overwrite: false, next_action };
            return Err(create_relocation_prompt(&self.documents.store, self.files, directory, Some(action)).into());
        }
        let expected_fingerprints: BTreeMap<_, _> =
            related_paths.iter().chain([to]).map(|path| (path.clone(), Disk.fingerprint(path))).collect();
        if let Some((path, changed_externally)) =
            self.find_unconfirmed_overwrite(&expected_fingerprints, (from != to).then_some(to), overwrite)
        {
            let next_action =
                Box::new(Action::SaveAs { from: from.clone(), to: to.clone(), overwrite: true, next_action });
            return Err(Prompt::ConfirmOverwrite { path, changed_externally, next_action }.into());
        }
        let involved_paths = related_paths
            .iter()
            .cloned()
            .chain(version.document.dependencies().into_iter().filter(|path| !is_native(path)));
        let versions: Vec<_> = involved_paths
            .chain([from.clone()])
            .filter_map(|path| Some((self.documents.store.version(&path)?, path)))
            .collect();
        let (assets, from, to) = (self.documents.assets().clone(), from.clone(), to.clone());
        // An unchanged file is not rewritten, which preserves its formatting and comments.
        let is_unchanged = from == to
            && !self.documents.store.is_unsaved(&from)
            && expected_fingerprints[&to]
                .is_some_and(|fingerprint| self.documents.store.fingerprint(&to) == Some(fingerprint))
            && versions.len() == related_paths.len() + 1;
        let mut transaction = SaveTransaction::new(self.settings.local_history(), expected_fingerprints);
        self.jobs.spawn_job(JobKind::Write, &to.clone(), move || {
            let result = transaction.commit_files(|transaction| {
                let related_documents = related_paths.iter().filter_map(|path| assets.documents.get_key_value(path));
                for (path, document) in related_documents {
                    transaction.stage_document(path, path, document)?;
                }
                let plan = SavePlan::new(&assets, &from, &to)?;
                for (path, document) in plan.build_documents(&assets) {
                    match path == to {
                        true if is_unchanged => transaction.mark_unchanged(&path),
                        true if is_native(&from) => transaction.stage_document(&from, &path, &document)?,
                        _ => transaction.stage_document(&path, &path, &document)?,
                    }
                }
                Ok(plan)
            });
            // A map that was reimported from Tiled may now reference files that are not loaded.
            let relinked = result
                .as_ref()
                .ok()
                .filter(|plan| !plan.relinks.is_empty())
                .and_then(|_| format::load(&Disk, &to).ok());
            let SaveTransaction { written_fingerprints, history_errors, .. } = transaction;
            Ok(JobOutput::Saved(SaveOutput {
                path: to,
                result,
                versions,
                relinked,
                written_fingerprints,
                history_errors,
                next_action,
            }))
        });
        Ok(())
    }

    /// Checks that `document`, whose current path is `from`, can be saved as `to`.
    fn check_destination(&self, document: &Document, from: &AssetPath, to: &AssetPath) -> Result<(), Error> {
        let kind = match document {
            Document::Map(_) => FileKind::Map,
            Document::Tileset(_) => FileKind::Tileset,
            Document::Character(_) => FileKind::Character,
            Document::Project(_) => FileKind::Project,
            Document::ObjectTypes(_) => FileKind::ObjectTypes,
            Document::Stamps(_) => FileKind::Stamps,
        };
        if !is_native(to) || FileKind::from_path(to) != Some(kind) {
            return Err(Error::new(
                to,
                EditorError::WrongExtension { expected: document_extension(document).to_owned() },
            ));
        }
        if from != to && (self.tabs.find_index(to).is_some() || self.documents.store.is_unsaved(to)) {
            return Err(Error::new(to, EditorError::OpenInEditor));
        }
        Ok(())
    }

    /// Returns the next file whose overwrite is not confirmed, and whether it was changed externally. A confirmation
    /// applies only to the prompted file with the fingerprint that it had then.
    fn find_unconfirmed_overwrite(
        &mut self,
        files: &BTreeMap<AssetPath, Option<Fingerprint>>,
        new_path: Option<&AssetPath>,
        is_confirmed: bool,
    ) -> Option<(AssetPath, bool)> {
        let mut confirmed = std::mem::take(&mut self.files.confirmed_overwrites);
        confirmed.retain(|_| is_confirmed);
        let is_foreign =
            |path, fingerprint| Some(path) == new_path || self.documents.store.fingerprint(path) != fingerprint;
        let conflicts =
            files.iter().filter(|&(path, &fingerprint)| fingerprint.is_some() && is_foreign(path, fingerprint));
        let (path, fingerprint) =
            conflicts.map(|(path, fingerprint)| (path.clone(), *fingerprint)).find(|file| !confirmed.contains(file))?;
        confirmed.push((path.clone(), fingerprint));
        self.files.confirmed_overwrites = confirmed;
        Some((path.clone(), Some(&path) != new_path))
    }

    /// Returns the unsaved documents to save with `path`: itself, its dependencies, and those that share undo steps
    /// with them.
    fn find_required_saves(&self, path: &AssetPath) -> BTreeSet<AssetPath> {
        let mut required = self.documents.assets().documents.get(path).map_or_default(Document::dependencies);
        required.push(path.clone());
        let related_paths: Vec<_> =
            required.iter().flat_map(|path| self.documents.history.find_related_paths(path)).collect();
        required.into_iter().chain(related_paths).filter(|path| self.documents.store.is_unsaved(path)).collect()
    }
}

/// Returns the file name extension for `document`, such as `map.ron`.
pub fn document_extension(document: &Document) -> &'static str {
    match document {
        Document::Map(_) => "map.ron",
        Document::Tileset(_) => "tileset.ron",
        Document::Character(_) => "character.ron",
        Document::Project(_) => "project.ron",
        Document::ObjectTypes(_) => "kinds.ron",
        Document::Stamps(_) => "stamps.ron",
    }
}
