//! The autosaves of the open project.

use std::sync::Arc;

use super::autosave::Autosaver;
use super::autosave_directory::OrphanedAutosave;
use crate::edit::documents::store::DocumentStore;
use crate::edit::documents::workspace::Workspace;
use crate::edit::files::sync::FileSync;
use crate::edit::jobs::job_queue::RepaintCallback;
use crate::edit::jobs::payloads::RestoredDocument;
use crate::edit::notifications::problem::ProblemContext;
use crate::edit::notifications::state::Notifications;
use crate::edit::settings::Settings;
use crate::format::Error;
use crate::model::AssetPath;

pub struct Recovery {
    pub autosaver: Autosaver,
}

impl Recovery {
    pub fn new(settings: &Settings, repaint_callback: RepaintCallback) -> Self {
        Self { autosaver: Autosaver::new(settings.autosave_directory(), repaint_callback) }
    }

    /// Moves the autosave thread out of `self`, for the next session. The thread lives as long as the process, since
    /// flush callbacks refer to it.
    pub fn take_autosaver(&mut self) -> Self {
        Self { autosaver: std::mem::replace(&mut self.autosaver, Autosaver::new(None, Arc::new(|| {}))) }
    }

    /// Sends the unsaved documents in `store` to the autosave thread, and reports the errors of earlier writes.
    pub fn update_autosaves(&mut self, store: &DocumentStore, notifications: &mut Notifications) {
        self.autosaver.send_snapshots(store);
        notifications.report_errors(
            self.autosaver.take_errors().into_iter().map(|source| ProblemContext::AutosaveFailed { source }),
        );
    }

    /// Restores the loaded autosaves in `results` as unsaved edits, and returns the paths of their documents.
    pub fn apply_autosaves(
        &mut self,
        workspace: &mut Workspace<'_>,
        files: &mut FileSync,
        notifications: &mut Notifications,
        results: Vec<(Result<RestoredDocument, Error>, OrphanedAutosave)>,
    ) -> Vec<AssetPath> {
        let (mut paths, mut recovered) = (Vec::new(), Vec::new());
        for (result, orphan) in results {
            match result {
                Ok(restored) => {
                    paths.push(restored.apply_as_edit(workspace, files, notifications, "safety.step_recover"));
                    if workspace.documents.store.is_unsaved(&orphan.header.file) {
                        // Restore the base fingerprint, so that saving prompts if the file has changed since.
                        workspace.documents.store.set_fingerprint(&orphan.header.file, orphan.header.base);
                    }
                    recovered.push(orphan);
                }
                Err(error) => notifications.report_error(error),
            }
        }
        self.autosaver.send_snapshots(&workspace.documents.store);
        self.autosaver.adopt_orphans(recovered);
        paths
    }
}
