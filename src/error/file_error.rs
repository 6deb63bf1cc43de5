//! File errors, with the path, the location in the file and the error kind.

use std::{fmt, io};

use super::kind::ErrorKind;
use super::location::Location;
use crate::message::{ENGLISH, Localize, Translator};
use crate::model::AssetPath;

/// An error in reading or writing a file.
#[derive(Debug)]
pub struct Error {
    /// The path of the file.
    pub file: AssetPath,
    /// The location within the file.
    pub location: Location,
    /// The kind of error.
    pub kind: Box<ErrorKind>,
}

impl Error {
    /// Creates an error that applies to all of `file`.
    pub fn new(file: &AssetPath, kind: impl Into<ErrorKind>) -> Self {
        Self::with_location(file, Location::default(), kind)
    }

    /// Creates an error at `location` in `file`.
    pub fn with_location(file: &AssetPath, location: Location, kind: impl Into<ErrorKind>) -> Self {
        Self { file: file.clone(), location, kind: Box::new(kind.into()) }
    }

    /// Wraps this error as a dependency error at `location` in `referrer`. An error that already has a location is
    /// returned unchanged.
    pub(crate) fn with_referrer(self, referrer: &AssetPath, location: Location) -> Self {
        if self.location == Location::default() {
            Self::with_location(referrer, location, ErrorKind::Dependency(self))
        } else {
            self
        }
    }

    /// Returns the path of the referenced file if the error is a dependency that was not found.
    pub fn missing_dependency(&self) -> Option<&AssetPath> {
        let ErrorKind::Dependency(dependency) = &*self.kind else { return None };
        let is_not_found =
            matches!(&*dependency.kind, ErrorKind::Read { source: error } if error.kind() == io::ErrorKind::NotFound);
        is_not_found.then_some(&dependency.file).or_else(|| dependency.missing_dependency())
    }

    /// Returns a merge conflict error if `text` contains Git conflict markers, and otherwise this syntax error.
    pub(crate) fn or_merge_conflict(self, text: &str) -> Self {
        match text.lines().position(|line| line.starts_with("<<<<<<< ")) {
            Some(line) => {
                Self::with_location(&self.file, Location::from_position(line + 1, 1), ErrorKind::MergeConflict)
            }
            None => self,
        }
    }
}

impl Localize for Error {
    fn localize(&self, translator: Translator<'_>) -> String {
        format!("{}{}: {}", self.file, self.location.localize(translator), self.kind.localize(translator))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.localize(ENGLISH))
    }
}

impl std::error::Error for Error {}
