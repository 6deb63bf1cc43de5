//! The errors and warnings in the problem list.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use crate::format::Error;
use crate::message::{ENGLISH, Localize, Translator, define_messages};
use crate::model::AssetPath;

trait AnyMessage: Localize + Any + Send + Sync {}

impl<T: Localize + Any + Send + Sync> AnyMessage for T {}

/// A typed message of any enum. It is translated when it is shown.
#[derive(Clone)]
pub struct SharedMessage(Arc<dyn AnyMessage>);

impl SharedMessage {
    pub fn new(message: impl Localize + Send + Sync + 'static) -> Self {
        Self(Arc::new(message))
    }

    /// Returns the message if its type is `T`.
    pub fn downcast_ref<T: Any>(&self) -> Option<&T> {
        let message: &dyn Any = &*self.0;
        message.downcast_ref()
    }
}

impl Localize for SharedMessage {
    fn localize(&self, translator: Translator<'_>) -> String {
        self.0.localize(translator)
    }
}

impl fmt::Display for SharedMessage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.localize(ENGLISH))
    }
}

impl fmt::Debug for SharedMessage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// Messages are equal if they would be shown as identical lines. Their fields, such as `io::Error`, have no equality.
impl PartialEq for SharedMessage {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

define_messages! {
    /// Says in which operation another error or warning occurred.
    #[derive(Debug)]
    pub enum ProblemContext {
        NotImported { warning: SharedMessage } => "not imported: {warning}",
        AutosaveFailed { source: Error } => "no recovery copy was written: {source}",
        HistoryBackupFailed { source: Error } => "not kept in the local history: {source}",
        InHistoryVersion { source: Error, backup_path: AssetPath } => "{source} (in the version kept at {backup_path})",
    }
}

/// An error or a warning. It is listed until the user clears it.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub is_error: bool,
    pub message: SharedMessage,
    /// The missing or unreadable file that caused the problem. The UI offers to locate it.
    pub missing_file: Option<AssetPath>,
}
