//! Decides whether an output may replace an existing file.
//!
//! 1. A file that the job reads or the project uses is never replaced. The exception is a map or tileset that a
//!    conversion replaces with another of its kind, which then falls under the next rules.
//! 2. An empty file, or an earlier output of the same job, is replaced. For an image, that is any image.
//! 3. Any other file is replaced only with `--force` or the user's confirmation.

use std::collections::BTreeSet;

use super::project_usage::{FileId, ProjectUsage, Usage};
use super::recognition::{OutputKind, OutputMatch, recognize_file};
use crate::format::{Disk, Error, ErrorKind, FileKind, Fingerprint, LocalHistory, Source};
use crate::model::{AssetPath, Assets};

/// How to handle an existing file that is neither in use nor an earlier output of the same job.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum OverwritePolicy {
    /// Writes nothing and returns [`ErrorKind::AlreadyExists`].
    Refuse,
    /// Replaces the file.
    Replace,
    /// Like `Refuse`, except for the files that the user has confirmed.
    Confirm {
        /// Each confirmed file, with its fingerprint at the time of the prompt.
        confirmed_files: Vec<(AssetPath, Option<Fingerprint>)>,
        /// Receives every replaced file that mapchip may be unable to generate again.
        history: Option<LocalHistory>,
    },
}

/// The overwrite policy, applied to one job.
pub struct OverwriteGuard<'a> {
    source: &'a AssetPath,
    policy: OverwritePolicy,
    assets: Option<&'a Assets>,
    inputs: Vec<&'a AssetPath>,
}

impl<'a> OverwriteGuard<'a> {
    /// Creates a guard for a job whose `source` is a document, a `project.ron` or a pack. The project is located from
    /// `source`.
    pub fn new(source: &'a AssetPath, policy: OverwritePolicy) -> Self {
        Self { source, policy, assets: None, inputs: vec![source] }
    }

    /// Also protects the files of `assets`, and those that their unsaved edits refer to.
    pub fn with_assets(self, assets: &'a Assets) -> Self {
        let images = assets.documents.values().flat_map(|document| document.image_paths());
        Self { assets: Some(assets), ..self }.with_inputs(assets.documents.keys().chain(images))
    }

    /// Also protects `inputs`.
    pub fn with_inputs(mut self, inputs: impl IntoIterator<Item = &'a AssetPath>) -> Self {
        self.inputs.extend(inputs);
        self
    }

    /// Checks that an output of `kind` may be written to `path`.
    ///
    /// # Errors
    ///
    /// Returns an error if the existing file is in use, the policy does not allow replacing it, or its backup fails.
    pub fn authorize_write(&self, path: &AssetPath, kind: OutputKind) -> Result<(), Error> {
        self.authorize_writes(&[(path, kind)], &[])
    }

    /// Returns an error unless all `outputs` may be written. `unchanged_outputs` belong to the same job, and hold
    /// their contents already. On success, the files to be replaced have been copied to the history, if there is one.
    pub(super) fn authorize_writes(
        &self,
        outputs: &[(&AssetPath, OutputKind)],
        unchanged_outputs: &[&AssetPath],
    ) -> Result<(), Error> {
        let conflicts: Vec<_> = outputs
            .iter()
            .map(|(path, kind)| (*path, kind))
            .filter(|(path, _)| path.symlink_metadata().is_ok())
            .collect();
        if conflicts.is_empty() {
            return Ok(());
        }
        self.ensure_unused(&conflicts, unchanged_outputs)?;
        let mut backup_paths = Vec::new();
        for (path, kind) in conflicts {
            let output_match = recognize_file(path, kind);
            if output_match == OutputMatch::Unrelated && !self.is_confirmed(path) {
                return Err(Error::new(path, ErrorKind::AlreadyExists));
            }
            backup_paths.extend((output_match != OutputMatch::Certain && path.is_file()).then_some(path));
        }
        match &self.policy {
            OverwritePolicy::Confirm { history: Some(history), .. } => {
                backup_paths.into_iter().try_for_each(|path| history.keep(path))
            }
            _ => Ok(()),
        }
    }

    fn is_confirmed(&self, path: &AssetPath) -> bool {
        match &self.policy {
            OverwritePolicy::Refuse => false,
            OverwritePolicy::Replace => true,
            OverwritePolicy::Confirm { confirmed_files, .. } => {
                confirmed_files.contains(&(path.clone(), Disk.fingerprint(path)))
            }
        }
    }

    fn ensure_unused(
        &self,
        conflicts: &[(&AssetPath, &OutputKind)],
        unchanged_outputs: &[&AssetPath],
    ) -> Result<(), Error> {
        let inputs: BTreeSet<_> = self.inputs.iter().filter_map(|path| FileId::from_document_path(path)).collect();
        let mut usage = None;
        for &(path, kind) in conflicts {
            let Some(id) = FileId::from_path(path) else { continue };
            if inputs.contains(&id) {
                return Err(Error::new(path, ErrorKind::InUseByProject));
            }
            let max_usage = get_max_replaceable_usage(path, kind);
            if max_usage == Some(Usage::Native) {
                continue;
            }
            let usage = usage.get_or_insert_with(|| {
                let outputs = conflicts.iter().map(|&(path, _)| path).chain(unchanged_outputs.iter().copied());
                ProjectUsage::scan_projects(self.source, self.assets, &outputs.collect::<Vec<_>>())
            });
            if let Some(entry) = usage.get_entry(&id).filter(|entry| Some(entry.usage) > max_usage) {
                return Err(Error::new(
                    path,
                    entry.referrer.clone().map_or(ErrorKind::InUseByProject, |referrer| ErrorKind::InUse { referrer }),
                ));
            }
        }
        Ok(())
    }
}

/// Returns the strongest usage at which an output of `kind` may replace `path`, or `None` if the file must be unused.
fn get_max_replaceable_usage(path: &AssetPath, kind: &OutputKind) -> Option<Usage> {
    let target = AssetPath::new(dunce::canonicalize(path).ok()?);
    // A symlink must not let a map replace an image, for example.
    if FileKind::from_path(&target) != FileKind::from_path(path) || target.extension() != path.extension() {
        return None;
    }
    match kind {
        OutputKind::NativeDocument => Some(Usage::Native),
        OutputKind::TiledMap { .. } | OutputKind::TiledTileset { .. } => Some(Usage::Foreign),
        OutputKind::TiledImage => Some(Usage::Exported),
        OutputKind::Image | OutputKind::FlatMap { .. } | OutputKind::Pack { .. } | OutputKind::SavedGame => None,
    }
}
