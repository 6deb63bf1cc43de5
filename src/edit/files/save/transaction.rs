//! The background part of a save, including the final checks before files are replaced.

use std::collections::BTreeMap;

use crate::error::EditorError;
use crate::format::{self, Disk, Error, Fingerprint, LocalHistory, Source, Transaction};
use crate::model::{AssetPath, Document};

pub struct SaveTransaction {
    history: Option<LocalHistory>,
    /// The files that may be replaced, with their fingerprints when the save was confirmed.
    expected_fingerprints: BTreeMap<AssetPath, Option<Fingerprint>>,
    file_transaction: Transaction,
    /// The files that `file_transaction` writes, or that need no write.
    staged_paths: Vec<AssetPath>,
    /// The fingerprints of the files that now contain their documents. Empty unless the commit succeeded.
    pub written_fingerprints: BTreeMap<AssetPath, Option<Fingerprint>>,
    /// Errors from the local history, which do not fail the save.
    pub history_errors: Vec<Error>,
}

impl SaveTransaction {
    pub fn new(history: Option<LocalHistory>, expected_fingerprints: BTreeMap<AssetPath, Option<Fingerprint>>) -> Self {
        Self {
            history,
            expected_fingerprints,
            file_transaction: Transaction::new(),
            staged_paths: Vec::new(),
            written_fingerprints: BTreeMap::new(),
            history_errors: Vec::new(),
        }
    }

    /// Stages `document` for `path`, with the comments of the file at `from`.
    pub fn stage_document(&mut self, from: &AssetPath, path: &AssetPath, document: &Document) -> Result<(), Error> {
        let expected = self.expected_fingerprints.get(path).copied();
        // An imported tileset reuses an existing file with the same contents.
        if expected.is_none() && path.exists() {
            self.written_fingerprints.insert(path.clone(), Disk.fingerprint(path));
            return Ok(());
        }
        let text = format::restore_comments(
            if format::is_native(from) { from } else { path },
            format::document_to_ron(path, document)?,
        );
        // Edits can exceed a format limit, and a loadable file must not be replaced with one that fails to load.
        format::document_from_ron(path, &text)
            .map_err(|error| Error::new(path, EditorError::UnreadableSave { source: error.kind }))?;
        self.staged_paths.push(path.clone());
        self.file_transaction.write(path, text.as_bytes())
    }

    /// Calls `stage`, and then writes all the files that it staged, or none of them.
    pub fn commit_files<T>(&mut self, stage: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        let result = stage(self);
        let transaction = std::mem::take(&mut self.file_transaction);
        let result = result.and_then(|value| self.commit_transaction(transaction).map(|()| value));
        if result.is_err() {
            self.written_fingerprints.clear();
        }
        result
    }

    fn commit_transaction(&mut self, transaction: Transaction) -> Result<(), Error> {
        if let Some(history) = &self.history {
            self.history_errors.extend(history.keep_files(transaction.replaced_paths()).err());
        }
        for path in &self.staged_paths {
            let expected = self.expected_fingerprints.get(path).copied().flatten();
            if Disk.fingerprint(path).is_some_and(|actual| Some(actual) != expected) {
                return Err(Error::new(path, EditorError::ChangedDuringSave));
            }
        }
        transaction.commit()?;
        self.written_fingerprints
            .extend(self.staged_paths.drain(..).map(|path| (path.clone(), Disk.fingerprint(&path))));
        Ok(())
    }

    /// Records `path` as written without staging it, because the file already contains its document.
    pub fn mark_unchanged(&mut self, path: &AssetPath) {
        self.written_fingerprints.insert(path.clone(), self.expected_fingerprints.get(path).copied().flatten());
    }
}
