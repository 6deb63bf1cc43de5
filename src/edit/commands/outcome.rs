//! The results of actions.

use super::action::Prompt;
use crate::edit::notifications::status::StatusMessage;
use crate::format::Error;

/// What happened to a dispatched action.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ActionOutcome {
    Applied,
    /// A job completes the action later.
    Started,
    /// The action runs when the current background edit completes.
    Queued,
    /// A prompt was opened, and waits for the user.
    NeedsInput,
    /// The action does not apply, for a reason that the status bar shows.
    Rejected(StatusMessage),
    /// An error was added to the problem list.
    Failed,
}

/// The reason why an action stopped before it completed.
#[derive(Debug)]
pub enum Interruption {
    NeedsInput(Box<Prompt>),
    Rejected(StatusMessage),
    Failed(Error),
}

/// The result of one step of an action. `Notifications::report_result` shows an `Err` to the user.
pub type ActionResult<T = ()> = Result<T, Interruption>;

impl From<Prompt> for Interruption {
    fn from(prompt: Prompt) -> Self {
        Self::NeedsInput(Box::new(prompt))
    }
}

impl From<StatusMessage> for Interruption {
    fn from(message: StatusMessage) -> Self {
        Self::Rejected(message)
    }
}

impl From<Error> for Interruption {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}
