//! The current prompt, status message and problem list.

use std::collections::VecDeque;

use super::problem::{Problem, ProblemContext, SharedMessage};
use super::status::StatusMessage;
use crate::edit::commands::action::Prompt;
use crate::edit::commands::outcome::{ActionOutcome, ActionResult, Interruption};
use crate::edit::recovery::prompts::RecoveryPrompt;
use crate::message::Localize;

#[derive(Default)]
pub struct Notifications {
    pub prompt: Option<Prompt>,
    /// Prompts that are deferred until the open dialog closes or the drag ends.
    pub deferred_prompts: VecDeque<RecoveryPrompt>,
    pub status_message: Option<StatusMessage>,
    pub problems: Vec<Problem>,
}

impl Notifications {
    pub fn show_status(&mut self, message: StatusMessage) {
        self.status_message = Some(message);
    }

    /// Shows the prompt, status message or error of `result`, and returns the corresponding outcome.
    pub fn report_result(&mut self, result: ActionResult) -> ActionOutcome {
        match result {
            Ok(()) => ActionOutcome::Applied,
            Err(Interruption::NeedsInput(prompt)) => {
                self.prompt = Some(*prompt);
                ActionOutcome::NeedsInput
            }
            Err(Interruption::Rejected(message)) => {
                self.show_status(message.clone());
                ActionOutcome::Rejected(message)
            }
            Err(Interruption::Failed(error)) => {
                self.report_error(error);
                ActionOutcome::Failed
            }
        }
    }

    pub fn report_error(&mut self, error: impl Localize + Send + Sync + 'static) {
        self.add_problem(Problem { is_error: true, message: SharedMessage::new(error), missing_file: None });
    }

    pub fn report_errors(&mut self, errors: impl IntoIterator<Item = impl Localize + Send + Sync + 'static>) {
        for error in errors {
            self.report_error(error);
        }
    }

    pub fn report_warnings(&mut self, warnings: impl IntoIterator<Item = impl Localize + Send + Sync + 'static>) {
        for warning in warnings {
            self.add_problem(Problem { is_error: false, message: SharedMessage::new(warning), missing_file: None });
        }
    }

    pub fn report_import_warnings(
        &mut self,
        warnings: impl IntoIterator<Item = impl Localize + Send + Sync + 'static>,
    ) {
        let add_context = |warning| ProblemContext::NotImported { warning: SharedMessage::new(warning) };
        self.report_warnings(warnings.into_iter().map(add_context));
    }

    /// Appends `problem`, replacing an earlier occurrence of it.
    pub fn add_problem(&mut self, mut problem: Problem) {
        let is_duplicate =
            |existing: &mut Problem| existing.is_error == problem.is_error && existing.message == problem.message;
        let duplicate = self.problems.extract_if(.., is_duplicate).last();
        problem.missing_file = problem.missing_file.or(duplicate.and_then(|duplicate| duplicate.missing_file));
        self.problems.push(problem);
    }

    /// Opens the next deferred prompt, unless a prompt is open.
    pub fn open_deferred_prompt(&mut self) {
        if self.prompt.is_none() {
            self.prompt = self.deferred_prompts.pop_front().map(Prompt::Recovery);
        }
    }

    /// Removes the problems and deferred prompts that concern the open project.
    pub fn clear_project_items(&mut self) {
        self.problems.clear();
        self.deferred_prompts.retain(|prompt| matches!(prompt, RecoveryPrompt::Recover(_)));
    }
}
