//! Renames or moves a file and updates every reference to it.

use super::local_history::LocalHistory;
use super::transaction::Transaction;
use crate::error::{Error, FormatError};
use crate::format::file_kind::{FileKind, is_native};
use crate::format::native::comments::restore_comments;
use crate::format::native::{document_from_ron, document_to_ron};
use crate::format::source::{Disk, Source};
use crate::model::{AssetPath, Assets, HasPaths};

/// All changes of a file move, computed before any file is modified.
///
/// Files are rewritten from their contents on disk, so a move never writes unsaved edits.
#[derive(Clone, Debug)]
pub struct RenamePlan {
    /// The current path.
    pub from: AssetPath,
    /// The destination path.
    pub to: AssetPath,
    /// Files of other editors that appear to reference `from`. They are never rewritten, so the caller should warn
    /// about them.
    pub foreign_referrers: Vec<AssetPath>,
    /// The contents to write at `to`. `None` if the file was never saved.
    contents: Option<Vec<u8>>,
    /// The path and updated text of each other file that references `from`.
    references: Vec<(AssetPath, String)>,
}

impl RenamePlan {
    /// Plans a move of `from` to `to`, searching `files` for references. `files` should include `project.ron`.
    ///
    /// # Errors
    ///
    /// Returns an error if `from` cannot be renamed, `to` exists or has a different file type, or a possible referrer
    /// cannot be parsed.
    pub fn new<'a>(
        from: &AssetPath,
        to: &AssetPath,
        files: impl IntoIterator<Item = &'a AssetPath>,
    ) -> Result<Self, Error> {
        let mut plan = Self {
            from: from.clone(),
            to: to.clone(),
            foreign_referrers: Vec::new(),
            contents: None,
            references: Vec::new(),
        };
        let is_document = !matches!(FileKind::from_path(from), None | Some(FileKind::Image));
        match FileKind::from_path(from) {
            Some(FileKind::Project | FileKind::ObjectTypes | FileKind::Stamps) => {
                return Err(Error::new(from, FormatError::ReservedName));
            }
            _ if is_document && !is_native(from) => {
                return Err(Error::new(from, FormatError::RenameForeignFile));
            }
            kind if FileKind::from_path(to) != kind || is_native(from) != is_native(to) => {
                return Err(Error::new(to, FormatError::ExtensionMismatch { original: from.name().to_string() }));
            }
            _ => plan.check_destination_available()?,
        }
        if from.symlink_metadata().is_ok() {
            let rewritten = if is_document { plan.rewrite_document(from, to, &Disk.text(from)?)? } else { None };
            plan.contents = Some(rewritten.map_or_else(|| Disk.bytes(from), |text| Ok(text.into_bytes()))?);
        }
        // RON may escape other characters, so search only for the longest segment without them.
        let name = from.name();
        let segments = name.split(|ch: char| !ch.is_alphanumeric() && !" ._-".contains(ch));
        let search_text = segments.max_by_key(|segment| segment.len()).unwrap_or_default();
        let may_refer =
            |file: &&AssetPath| !matches!(FileKind::from_path(file), None | Some(FileKind::Image)) && file.is_file();
        for file in files.into_iter().filter(|file| *file != from).filter(may_refer) {
            if FileKind::from_path(file) == Some(FileKind::Project) {
                plan.references.extend(redirect_saved_game(file, from, to));
            }
            if !is_native(file) {
                plan.foreign_referrers
                    .extend(Disk.text(file).is_ok_and(|text| text.contains(&name)).then(|| file.clone()));
            } else if let Some(text) = Some(Disk.text(file)?).filter(|text| text.contains(search_text)) {
                let text = plan.rewrite_document(file, file, &text)?;
                plan.references.extend(text.map(|text| (file.clone(), text)));
            }
        }
        Ok(plan)
    }

    /// Returns the files other than the moved one that [`Self::write`] modifies.
    pub fn referrers(&self) -> impl Iterator<Item = &AssetPath> {
        self.references.iter().map(|(path, _)| path)
    }

    /// Returns a copy of `value` with each reference to `from` replaced by `to`, or `None` if it has no such reference.
    pub fn redirect_paths<T: HasPaths + Clone>(&self, value: &T) -> Option<T> {
        let (mut value, mut is_changed) = (value.clone(), false);
        value.visit_paths_mut(&mut |path| {
            if *path == self.from {
                (*path, is_changed) = (self.to.clone(), true);
            }
        });
        is_changed.then_some(value)
    }

    /// Applies the move to `assets` in memory. Documents that do not reference the file keep their `Arc` identity.
    pub fn apply_to(&self, assets: &mut Assets) {
        for document in assets.documents.values_mut() {
            if let Some(updated) = self.redirect_paths(document) {
                *document = updated;
            }
        }
        let (document, image) = (assets.documents.remove(&self.from), assets.images.remove(&self.from));
        assets.documents.extend(document.map(|document| (self.to.clone(), document)));
        assets.images.extend(image.map(|image| (self.to.clone(), image)));
    }

    /// Applies the move on disk in one transaction.
    ///
    /// # Errors
    ///
    /// Returns an error if the destination exists or a file cannot be written.
    pub fn write(&self) -> Result<(), Error> {
        self.stage_changes()?.commit()
    }

    /// Copies each affected document to `history`, then applies the move as [`Self::write`] does.
    ///
    /// # Errors
    ///
    /// Returns an error if the backup or the move fails.
    pub fn write_with_history(&self, history: &LocalHistory) -> Result<(), Error> {
        let transaction = self.stage_changes()?;
        history.keep_files(transaction.replaced_paths().filter(|path| is_native(path)))?;
        transaction.commit()
    }

    /// Stages the new file first and the removal last, so that even a power failure leaves no dangling reference.
    fn stage_changes(&self) -> Result<Transaction, Error> {
        self.check_destination_available()?;
        let mut transaction = Transaction::new();
        // On a case-insensitive file system, removing the old file last would remove the new one.
        let is_same_file = self.to.symlink_metadata().is_ok();
        if let Some(bytes) = &self.contents {
            if is_same_file {
                transaction.remove(&self.from)?;
            }
            transaction.create_file(&self.to, &self.from, bytes)?;
        }
        for (path, text) in &self.references {
            transaction.write(path, text.as_bytes())?;
        }
        if self.contents.is_some() && !is_same_file {
            transaction.remove(&self.from)?;
        }
        Ok(transaction)
    }

    /// Returns an error if `to` exists, unless it is the same file with a name that differs only in case.
    fn check_destination_available(&self) -> Result<(), Error> {
        let (from, to) = (&self.from, &self.to);
        let is_listed = || {
            to.directory()
                .read_dir()
                .is_ok_and(|entries| entries.flatten().any(|entry| Some(&*entry.file_name()) == to.file_name()))
        };
        let is_case_change =
            from.directory() == to.directory() && from.name().to_lowercase() == to.name().to_lowercase();
        let is_taken = from == to || to.symlink_metadata().is_ok() && (!is_case_change || is_listed());
        if is_taken { Err(Error::new(to, FormatError::DestinationExists)) } else { Ok(()) }
    }

    /// Returns the text of the document at `old_path` after a move to `new_path`, or `None` if `text` needs no change.
    fn rewrite_document(
        &self,
        old_path: &AssetPath,
        new_path: &AssetPath,
        text: &str,
    ) -> Result<Option<String>, Error> {
        let document = document_from_ron(old_path, text)?;
        let changed =
            self.redirect_paths(&document).or((old_path.directory() != new_path.directory()).then_some(document));
        changed.map(|document| Ok(restore_comments(old_path, document_to_ron(new_path, &document)?))).transpose()
    }
}

/// Returns the path and updated text of the default save file of `project_file`, if it was saved on the map `from`.
///
/// A save file from 0.1.0 has no map signature, so the runtime could not locate the renamed map by itself.
fn redirect_saved_game(project_file: &AssetPath, from: &AssetPath, to: &AssetPath) -> Option<(AssetPath, String)> {
    let path = project_file.resolve("game.save");
    let format_field = |map| ron::to_string(&project_file.make_relative(map)).ok().map(|text| format!("map: {text}"));
    let (text, old_field) = (Disk.text(&path).ok()?, format_field(from)?);
    let remainder = text.strip_prefix('(')?.trim_start().strip_prefix(&old_field)?;
    Some((path, format!("(\n    {}{remainder}", format_field(to)?)))
}
